/* Crystallographic Information Files: picks the block, and reads all but its symmetry and atoms. */
#include <stdio.h>
#include <string.h>

#include "read/choice.h"
#include "read/cif_atoms.h"
#include "read/cif_symmetry.h"
#include "read/formats.h"
#include "read/scan.h"
#include "read/type_symbol.h"
#include "read/users_cell.h"

typedef struct {
    gg_cif_block chosen;
    size_t structure_count;
    uint32_t other_symmetry_line; /* in a block without atoms; 0 if there is none */
} found_blocks;

static gridgen_status choose_block(const char *text, const gg_read_options *options,
                                   found_blocks *found, gridgen_error *err)
{
    gg_choice choice = {.wanted = options->block};
    uint32_t empty_loop_line = 0;
    gg_cif_scanner scanner = gg_cif_scan(text, (uint32_t)options->numbering.gap + 1);
    while (scanner.token.kind != GG_CIF_END) {
        gg_cif_block block;
        gg_cif_read_block(&scanner, &block);
        if (!gg_cif_block_has_atoms(&block)) {
            empty_loop_line = block.empty_atoms_line ? block.empty_atoms_line : empty_loop_line;
            if (!found->other_symmetry_line)
                found->other_symmetry_line = gg_cif_symmetry_line(&block);
        } else if (gg_choice_offer(&choice, block.name.text, block.name.length)) {
            found->chosen = block;
        }
    }
    if (choice.count == 0 && empty_loop_line)
        return gg_bad_input(err, "line %u: the atom_site loop has no rows; list at least one atom",
                            empty_loop_line);
    if (choice.count == 0)
        return gg_bad_input(err, "there are no atoms; a CIF needs a loop_ with _atom_site_fract_x, "
                                 "_y and _z, and another kind of file needs `format`");
    found->structure_count = choice.count;
    return gg_choice_check(&choice, err);
}

/* Where angles are missing, the cell gets right angles until gg_fill_missing_angles has the
 * symmetry. */
static gridgen_status read_cell(const gg_cif_block *block, const gg_cell_parameters *users_cell,
                                gg_listing *listing, gridgen_error *err)
{
    static const char *const NAMES[] = {"_cell_length_a",   "_cell_length_b",
                                        "_cell_length_c",   "_cell_angle_alpha",
                                        "_cell_angle_beta", "_cell_angle_gamma"};
    const gg_cif_token *items = &block->items[GG_CIF_CELL];
    if (block->cell_conflict_line)
        return gg_bad_input(err, "line %u: the cell gets a second, different value; keep one",
                            block->cell_conflict_line);
    gg_cell_parameters *parameters = &listing->parameters;
    for (int i = 0; i < 6; i++) {
        char text[GG_CIF_TEXT_SIZE];
        double *value = i < 3 ? &parameters->length[i] : &parameters->angle[i - 3];
        if (!gg_cif_is_null(&items[i])) {
            GG_TRY(gg_at_line(gg_expect_number(gg_cif_text(&items[i], text), NAMES[i], value, err),
                              items[i].line, err));
        } else if (i < 3) {
            snprintf(text, sizeof text,
                     "there is no cell: the block with the atoms lacks %s; add it", NAMES[i]);
            return gg_use_users_cell(listing, users_cell, text, err);
        }
    }
    bool is_cartesian = !block->atom_columns[GG_CIF_FRACT] && !block->items[GG_CIF_FRACT].text &&
                        !block->atom_columns[GG_CIF_FRACT_LIST];
    if (gg_is_placeholder_cell(parameters) && (is_cartesian || users_cell))
        return gg_at_line(gg_use_users_cell(listing, users_cell, GG_PLACEHOLDER_CELL, err),
                          items[0].line, err);
    gg_cell_parameters provisional = *parameters;
    for (int k = 0; k < 3; k++)
        listing->lacks_angle[k] = gg_cif_is_null(&items[3 + k]);
    if (memchr(listing->lacks_angle, true, sizeof listing->lacks_angle))
        provisional.angle[0] = provisional.angle[1] = provisional.angle[2] = 90;
    return gg_at_line(gg_cell_from_parameters(&provisional, &listing->cell, err), items[0].line,
                      err);
}

/* For a file without symmetry: warns if a comment or a text field mentions some. */
static void warn_of_mentioned_symmetry(const char *text, gg_warnings *warnings)
{
    static const char *const SIGNS[] = {"space_group_name", "space_group.", "symmetry_equiv",
                                        "space_group_symop"};
    /* Each has an underscore, which is rare among the atoms and quick to find. */
    for (const char *c = text; (c = strchr(c, '_')); c++) {
        for (size_t i = 0; i < GG_COUNT(SIGNS); i++) {
            const ptrdiff_t lead = (ptrdiff_t)strcspn(SIGNS[i], "_");
            if (c - text < lead || !gg_starts_with(c - lead, SIGNS[i]))
                continue;
            gg_warn(warnings,
                    "applied no symmetry, though the file mentions %.*s; if atoms are missing, "
                    "give `space_group`",
                    (int)strcspn(c - lead, " \t\r\n"), c - lead);
            return;
        }
    }
}

static bool has_group_tag(const gg_cif_block *block)
{
    for (int tag = GG_CIF_SYMBOL; tag <= GG_CIF_HALL; tag++)
        if (block->items[tag].text)
            return true;
    return false;
}

/* For a block that gives no symmetry: notes any that stands where it is not read. */
static void look_for_lost_symmetry(const char *text, const found_blocks *found, gg_listing *listing,
                                   gg_warnings *warnings)
{
    const uint32_t unread_line = found->chosen.unread_symmetry_line;
    if (listing->operator_count > 0 || gg_group_names_first(&listing->group))
        return;
    if (found->other_symmetry_line || unread_line)
        gg_error_set(
            &listing->doubtful_name,
            "line %u: the only symmetry is %s; put it with the atoms, or give "
            "`space_group` (P1 if every atom is listed)",
            unread_line ? unread_line : found->other_symmetry_line,
            unread_line
                ? "under an unknown tag, in a save frame or in a text field that is left open"
                : "in another block");
    else if (found->structure_count == 1 && !has_group_tag(&found->chosen))
        warn_of_mentioned_symmetry(text, warnings);
}

/* Marks the elements of the sum formula. Without one, it takes those of the moiety formula and the
 * atom types. */
static void note_elements(const gg_cif_block *block, gg_listing *listing)
{
    char text[GG_CIF_TEXT_SIZE];
    const gg_cif_token *sum = &block->items[GG_CIF_FORMULA];
    gg_note_formula(gg_cif_text(gg_cif_is_null(sum) ? &block->items[GG_CIF_MOIETY] : sum, text),
                    listing->in_formula);
    listing->formula_has_hydrogen = listing->in_formula[GG_HYDROGEN];
    const gg_cif_loop *types = &block->types;
    gg_cif_scanner scanner = types->values;
    for (size_t i = 0; gg_cif_is_null(sum) && i < types->value_count;
         i++, gg_cif_advance(&scanner)) {
        gg_site site = {0};
        gridgen_error unused;
        if (i % types->column_count == block->type_column &&
            gg_species_of_symbol(gg_cif_text(&scanner.token, text), &site, &unused) == GRIDGEN_OK &&
            (site.number > 0 || site.fallback))
            listing->in_formula[site.number > 0 ? site.number : site.fallback] = true;
    }
}

static void note_density(const gg_cif_block *block, gg_listing *listing)
{
    if (!gg_cif_is_number(&block->items[GG_CIF_DENSITY], &listing->density) &&
        !gg_cif_is_number(&block->items[GG_CIF_MEASURED_DENSITY], &listing->density))
        listing->density = 0;
}

/* Reads twelve items: three rows, then a shift that may be left out. `*is_given` is false if an
 * entry of the rows is missing. */
static gridgen_status read_matrix(const gg_cif_token *items, gg_matrix *matrix, double shift[3],
                                  bool *is_given, gridgen_error *err)
{
    *is_given = true;
    for (int i = 0; i < 12; i++) {
        char text[GG_CIF_TEXT_SIZE];
        double *value = i < 9 ? &matrix->row[i / 3][i % 3] : &shift[i - 9];
        *value = 0;
        if (gg_cif_is_null(&items[i]))
            *is_given = *is_given && i >= 9;
        else
            GG_TRY(gg_at_line(
                gg_expect_number(gg_cif_text(&items[i], text), "a matrix entry", value, err),
                items[i].line, err));
    }
    return GRIDGEN_OK;
}

/* Applies the block's matrix from Cartesian to fractional coordinates, or else the inverse of its
 * opposite one. */
static gridgen_status apply_own_matrix(const gg_cif_block *block, gg_listing *listing,
                                       gridgen_error *err)
{
    gg_matrix matrix;
    double shift[3];
    bool has_cartesian = false, is_given;
    for (size_t i = 0; !has_cartesian && i < listing->site_count; i++)
        has_cartesian = listing->sites[i].is_cartesian;
    if (!has_cartesian)
        return GRIDGEN_OK;
    GG_TRY(read_matrix(&block->items[GG_CIF_FRACT_MATRIX], &matrix, shift, &is_given, err));
    if (is_given) {
        gg_listing_apply_scale(listing, &matrix, shift);
        return GRIDGEN_OK;
    }
    GG_TRY(read_matrix(&block->items[GG_CIF_CARTESIAN_MATRIX], &matrix, shift, &is_given, err));
    if (is_given) {
        gg_matrix inverse = gg_matrix_inverse(&matrix);
        const double back[3] = {-gg_dot(inverse.row[0], shift), -gg_dot(inverse.row[1], shift),
                                -gg_dot(inverse.row[2], shift)};
        gg_listing_apply_scale(listing, &inverse, back);
    }
    return GRIDGEN_OK;
}

/* `row` holds a matrix, and then whether its copy is given or to be generated. */
static gridgen_status add_copy(const gg_cif_token row[GG_CIF_COPY_TAG_COUNT], size_t listed,
                               gg_listing *listing, gridgen_error *err)
{
    char text[GG_CIF_TEXT_SIZE];
    gg_matrix matrix;
    double shift[3];
    bool is_given;
    const gg_cif_token *code = &row[GG_CIF_COPY_CODE - GG_CIF_COPY_MATRIX];
    if (!gg_starts_with(gg_cif_text(code, text), "generate"))
        return GRIDGEN_OK;
    GG_TRY(read_matrix(row, &matrix, shift, &is_given, err));
    if (!is_given)
        return gg_bad_input(err, "line %u: a copy to generate lacks its matrix; complete it",
                            code->line);
    return gg_at_line(gg_listing_add_copy(listing, listed, &matrix, shift, err), code->line, err);
}

/* Adds the copies by non-crystallographic symmetry that mmCIF's _struct_ncs_oper asks for, as
 * single items or in a loop. */
static gridgen_status add_copies(const gg_cif_block *block, gg_listing *listing,
                                 gg_warnings *warnings, gridgen_error *err)
{
    const size_t listed = listing->site_count;
    const gg_cif_loop *loop = &block->copies;
    gg_cif_token row[GG_CIF_COPY_TAG_COUNT] = {0};
    gg_cif_scanner scanner = loop->values;
    GG_TRY(add_copy(&block->items[GG_CIF_COPY_MATRIX], listed, listing, err));
    if (loop->value_count > 0 && loop->value_count % loop->column_count != 0)
        return gg_bad_input(err,
                            "line %u: a row of the struct_ncs_oper loop lacks a value; complete it",
                            loop->line);
    for (size_t i = 0; i < loop->value_count; i++, gg_cif_advance(&scanner)) {
        const size_t column = i % loop->column_count + 1;
        for (int tag = 0; tag < GG_CIF_COPY_TAG_COUNT; tag++)
            if (block->copy_columns[tag] == column)
                row[tag] = scanner.token;
        if (column == loop->column_count)
            GG_TRY(add_copy(row, listed, listing, err));
    }
    gg_warn_of_copies(listing, listed, "struct_ncs_oper rows", warnings);
    return GRIDGEN_OK;
}

gridgen_status gg_list_cif(char *text, const gg_read_options *options, gg_listing *listing,
                           gg_warnings *warnings, gridgen_error *err)
{
    found_blocks found = {0};
    const gg_cif_block *block = &found.chosen;
    GG_TRY(choose_block(text, options, &found, err));
    GG_TRY(read_cell(block, options->cell, listing, err));
    GG_TRY(gg_cif_list_symmetry(block, listing, err));
    if (!options->space_group || options->space_group[0] == ':')
        look_for_lost_symmetry(text, &found, listing, warnings);
    listing->way_to_cartesian = "list them under _atom_site_Cartn_x, _y and _z";
    GG_TRY(gg_cif_list_atoms(block, listing, err));
    GG_TRY(add_copies(block, listing, warnings, err));
    note_elements(block, listing);
    note_density(block, listing);
    return apply_own_matrix(block, listing, err);
}
