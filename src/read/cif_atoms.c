#include "read/cif_atoms.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "read/cif_charges.h"
#include "read/scan.h"
#include "read/type_symbol.h"

typedef struct {
    gg_cif_token values[GG_CIF_ATOM_TAG_COUNT]; /* zeroed where the column is absent */
    size_t value_count;
    size_t first_line_count; /* how many stand on its first line */
    uint32_t line;
    bool is_ragged; /* it runs into another line, and starts or ends in the middle of one */
    bool has_digit;
} atom_row;

/* A column that is read, from 1. A list of them runs from left to right, and ends with column 0. */
typedef struct {
    size_t column;
    int tag;
} wanted_column;

static int coordinate_count(const gg_cif_token *values)
{
    return !gg_cif_is_null(&values[0]) + !gg_cif_is_null(&values[1]) + !gg_cif_is_null(&values[2]);
}

/* Adds the name of a disorder group or assembly to `key`. The name 0 means none. */
static uint32_t add_to_key(uint32_t key, const gg_cif_token *name)
{
    if (gg_cif_is_null(name) || (name->length == 1 && *name->text == '0'))
        return key;
    return gg_disorder_key(key * 65599, name->text, name->length);
}

static gridgen_status read_amounts(const gg_cif_token values[GG_CIF_ATOM_TAG_COUNT], gg_site *site,
                                   gridgen_error *err)
{
    char text[GG_CIF_TEXT_SIZE];
    const gg_cif_token *occupancy = &values[GG_CIF_OCCUPANCY],
                       *hydrogens = &values[GG_CIF_HYDROGENS];
    if (!gg_cif_is_null(occupancy) && !gg_cif_is_number(occupancy, &site->occupancy))
        GG_TRY(gg_read_occupancy(gg_cif_text(occupancy, text), site, err));
    if (!gg_cif_is_null(hydrogens) && !(gg_cif_is_number(hydrogens, &site->hydrogens) &&
                                        site->hydrogens >= 0 && site->hydrogens <= 99))
        return gg_bad_input(err, "the attached hydrogens are \"%.40s\"; give their number",
                            gg_cif_text(hydrogens, text));
    site->group = add_to_key(0, &values[GG_CIF_GROUP]);
    site->assembly = add_to_key(0, &values[GG_CIF_ASSEMBLY]);
    for (int k = 0; k < 3 && site->group; k++)
        site->assembly = add_to_key(site->assembly, &values[GG_CIF_RESIDUE + k]);
    return GRIDGEN_OK;
}

static bool is_number_or_ratio(const gg_cif_token *token, double *value)
{
    char text[GG_CIF_TEXT_SIZE];
    return gg_cif_is_number(token, value) || gg_is_ratio(gg_cif_text(token, text), value);
}

/* Reads the fractional position, or else the Cartesian one. A row without any coordinate is a
 * placeholder, unless it has an occupancy above 0. */
static gridgen_status read_position(const gg_cif_token row[GG_CIF_ATOM_TAG_COUNT], gg_site *site,
                                    gridgen_error *err)
{
    char text[GG_CIF_TEXT_SIZE];
    gg_cif_token values[GG_CIF_FRACT_LIST];
    memcpy(values, row, sizeof values);
    for (size_t kind = 0; kind < 2; kind++) {
        const gg_cif_token *list = &row[GG_CIF_FRACT_LIST + kind];
        if (!gg_cif_is_null(list) && !gg_cif_split_triple(list, &values[3 * kind]))
            return gg_bad_input(err, "the position must be a list such as [0.1 0.2 0.3]");
    }
    const int fractional = coordinate_count(&values[GG_CIF_FRACT]);
    const int cartesian = coordinate_count(&values[GG_CIF_CARTESIAN]);
    site->lacks_position = fractional < 3 && cartesian < 3;
    if (fractional + cartesian == 0 && !(site->occupancy > 0 && isfinite(site->occupancy)))
        site->number = GG_SPECIES_DUMMY;
    site->is_cartesian = fractional < 3;
    const gg_cif_token *position = &values[site->is_cartesian ? GG_CIF_CARTESIAN : GG_CIF_FRACT];
    for (int k = 0; k < 3 && !site->lacks_position; k++)
        if (!is_number_or_ratio(&position[k], &site->position[k]))
            GG_TRY(gg_expect_number(gg_cif_text(&position[k], text), "a coordinate",
                                    &site->position[k], err));
    return GRIDGEN_OK;
}

static gridgen_status add_site(const gg_cif_token values[GG_CIF_ATOM_TAG_COUNT], uint32_t line,
                               const gg_cif_charges *charges, gg_listing *listing,
                               gridgen_error *err)
{
    char text[GG_CIF_TEXT_SIZE], label_text[GG_CIF_TEXT_SIZE];
    gg_site site = {.occupancy = NAN, .place = line, .number = GG_SPECIES_FROM_LABEL};
    const gg_cif_token *flag = &values[GG_CIF_CALC_FLAG], *name = &values[GG_CIF_LABEL];
    const gg_cif_token *type = &values[GG_CIF_TYPE];
    const char *label = gg_cif_is_null(name) ? "" : gg_cif_text(name, label_text);
    if (flag->text && gg_starts_with(gg_cif_text(flag, text), "dum")) {
        site.number = GG_SPECIES_DUMMY;
    } else {
        GG_TRY(read_amounts(values, &site, err));
        GG_TRY(read_position(values, &site, err));
        gg_cif_set_charge(charges, values, &site);
    }
    if (site.number == GG_SPECIES_DUMMY)
        return gg_listing_add_site(listing, &site, label, err);
    if (gg_cif_is_null(type) && !*label)
        return gg_bad_input(err, "the atom has no species; give it an _atom_site_type_symbol");
    if (type->text && memchr(type->text, '.', type->length) &&
        gg_gives_shares(gg_cif_text(type, text)))
        return gg_list_shares(gg_cif_text(type, text), &site, label, listing, err);
    if (!gg_cif_is_null(type) &&
        gg_species_of_symbol(gg_cif_text(type, text), &site, err) != GRIDGEN_OK) {
        /* A type such as 1.5 is no element, and leaves the choice to the label. */
        double number;
        if (!*label || !gg_cif_is_number(type, &number))
            return GRIDGEN_BAD_INPUT;
    }
    if (!*label && site.number == GG_SPECIES_FROM_LABEL)
        label = gg_cif_text(type, label_text);
    return gg_listing_add_site(listing, &site, label, err);
}

static void order_columns(const gg_cif_block *block,
                          wanted_column wanted[GG_CIF_ATOM_TAG_COUNT + 1])
{
    size_t count = 0;
    for (int tag = 0; tag < GG_CIF_ATOM_TAG_COUNT; tag++) {
        if (!block->atom_columns[tag])
            continue;
        size_t at = count++;
        for (; at > 0 && wanted[at - 1].column > block->atom_columns[tag]; at--)
            wanted[at] = wanted[at - 1];
        wanted[at] = (wanted_column){block->atom_columns[tag], tag};
    }
    wanted[count] = (wanted_column){0};
}

static void scan_row(gg_cif_scanner *scanner, size_t column_count, const wanted_column *wanted,
                     atom_row *row)
{
    const gg_cif_token *token = &scanner->token;
    bool starts_line = token->starts_line;
    row->line = token->line;
    row->value_count = row->first_line_count = 0;
    row->has_digit = false;
    while (row->value_count < column_count && token->kind == GG_CIF_VALUE) {
        if (++row->value_count == wanted->column)
            row->values[wanted++->tag] = *token;
        row->first_line_count += token->line == row->line;
        for (uint32_t i = 0; i < token->length && !row->has_digit; i++)
            row->has_digit = gg_is_digit(token->text[i]);
        gg_cif_advance(scanner);
    }
    bool ends_line = token->starts_line || token->kind != GG_CIF_VALUE;
    row->is_ragged = row->first_line_count < row->value_count && !(starts_line && ends_line);
}

/* True if names stand where numbers belong, or the reverse. CIF lets rows break anywhere, so this
 * tells whether a ragged row really lacks a value. */
static bool is_shifted(const atom_row *row)
{
    double number;
    const gg_cif_token *type = &row->values[GG_CIF_TYPE], *label = &row->values[GG_CIF_LABEL];
    for (int tag = 0; tag < GG_CIF_ATOM_TAG_COUNT; tag++)
        if ((tag < GG_CIF_FRACT_LIST || tag == GG_CIF_OCCUPANCY) &&
            !gg_cif_is_null(&row->values[tag]) && !is_number_or_ratio(&row->values[tag], &number))
            return true;
    return gg_cif_is_number(type->text ? type : label, &number);
}

/* The error for `suspect_line`, the first whose values do not make whole rows. */
static gridgen_status miscounted(const gg_cif_loop *loop, uint32_t suspect_line, gridgen_error *err)
{
    gg_cif_scanner scanner = loop->values;
    size_t count = 0;
    for (; scanner.token.kind == GG_CIF_VALUE; gg_cif_advance(&scanner))
        count += scanner.token.line == suspect_line;
    return gg_bad_input(
        err,
        "line %u: the atom_site loop has %zu columns, but this row has %zu value%s; "
        "give each column one, ? if it is unknown",
        suspect_line, loop->column_count, count, gg_plural(count));
}

static gridgen_status check_columns(const gg_cif_block *block, gridgen_error *err)
{
    if (block->atom_columns[GG_CIF_FRACT_LIST] || block->atom_columns[GG_CIF_CARTESIAN_LIST])
        return GRIDGEN_OK;
    for (int first = GG_CIF_FRACT; first < GG_CIF_FRACT_LIST; first += 3)
        if (block->atom_columns[first] && block->atom_columns[first + 1] &&
            block->atom_columns[first + 2])
            return GRIDGEN_OK;
    return gg_bad_input(err, "the atom_site loop needs all of _atom_site_fract_x, _y and _z");
}

static gridgen_status check_one_model(const atom_row *row, double *model, gridgen_error *err)
{
    double number;
    if (!gg_cif_is_number(&row->values[GG_CIF_MODEL], &number))
        return GRIDGEN_OK;
    if (!isnan(*model) && number != *model)
        return gg_bad_input(err, "a second model starts here; keep one structure in the block");
    *model = number;
    return GRIDGEN_OK;
}

static gridgen_status read_loop(const gg_cif_block *block, const gg_cif_charges *charges,
                                gg_listing *listing, gridgen_error *err)
{
    const gg_cif_loop *loop = &block->atoms;
    size_t row_count = loop->value_count / loop->column_count;
    GG_TRY(gg_at_line(check_columns(block, err), loop->line, err));
    GG_TRY(gg_at_line(gg_check_atom_count(row_count, err), loop->line, err));
    wanted_column wanted[GG_CIF_ATOM_TAG_COUNT + 1];
    order_columns(block, wanted);

    gg_cif_scanner scanner = loop->values;
    atom_row row = {0};
    uint32_t first_ragged_line = 0;
    double model = NAN;
    while (scanner.token.kind == GG_CIF_VALUE) {
        bool starts_line = scanner.token.starts_line;
        scan_row(&scanner, loop->column_count, wanted, &row);
        bool is_short = row.value_count < loop->column_count;
        if (!row.has_digit && starts_line && is_short)
            break; /* a word such as END after the last row */
        if (!first_ragged_line && (row.is_ragged || is_short))
            first_ragged_line = row.line;
        if (first_ragged_line && (loop->value_count % loop->column_count != 0 || is_shifted(&row)))
            return miscounted(loop, first_ragged_line, err);
        gridgen_status status = check_one_model(&row, &model, err);
        if (status == GRIDGEN_OK)
            status = add_site(row.values, row.line, charges, listing, err);
        if (status != GRIDGEN_OK) {
            gg_error_prefix(err, "line %u, in the atom_site loop", row.line);
            return status;
        }
    }
    return GRIDGEN_OK;
}

gridgen_status gg_cif_list_atoms(const gg_cif_block *block, gg_listing *listing, gridgen_error *err)
{
    if (block->second_atoms_line)
        return gg_bad_input(err,
                            "line %u: a second atom_site list starts here; join the two, or give "
                            "each structure its own data_ line and pick one with `block`",
                            block->second_atoms_line);
    if (block->interrupted_atoms_line)
        return gg_bad_input(err,
                            "line %u: a word that starts with _ ends the atom_site loop, but more "
                            "atoms follow; move it, or put it in quotes if it is a label",
                            block->interrupted_atoms_line);
    listing->follows_pdb = block->is_macromolecular;
    gg_cif_charges charges;
    if (!gg_cif_read_charges(block, &charges))
        return gg_out_of_memory(err);
    const uint32_t line = gg_cif_single_atom_line(block);
    gridgen_status status =
        block->atoms.value_count > 0
            ? read_loop(block, &charges, listing, err)
            : gg_at_line(add_site(block->items, line, &charges, listing, err), line, err);
    free(charges.rows);
    return status;
}
