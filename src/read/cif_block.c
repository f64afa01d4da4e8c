#include "read/cif_block.h"

#include <ctype.h>
#include <string.h>

#include "read/scan.h"

/* Spelt as by `normalise`, which makes the dotted names of mmCIF and DDLm the same. */
static const struct {
    const char *name;
    int tag;
} TAGS[] = {
    {"_atom_site_fract_x", GG_CIF_FRACT},
    {"_atom_site_fract_y", GG_CIF_FRACT + 1},
    {"_atom_site_fract_z", GG_CIF_FRACT + 2},
    {"_atom_site_cartn_x", GG_CIF_CARTESIAN},
    {"_atom_site_cartn_y", GG_CIF_CARTESIAN + 1},
    {"_atom_site_cartn_z", GG_CIF_CARTESIAN + 2},
    {"_atom_site_label", GG_CIF_LABEL},
    {"_atom_site_label_atom_id", GG_CIF_LABEL},
    {"_atom_site_type_symbol", GG_CIF_TYPE},
    {"_atom_site_occupancy", GG_CIF_OCCUPANCY},
    {"_atom_site_calc_flag", GG_CIF_CALC_FLAG},
    {"_atom_site_pdbx_pdb_model_num", GG_CIF_MODEL},
    {"_cell_length_a", GG_CIF_CELL},
    {"_cell_length_b", GG_CIF_CELL + 1},
    {"_cell_length_c", GG_CIF_CELL + 2},
    {"_cell_angle_alpha", GG_CIF_CELL + 3},
    {"_cell_angle_beta", GG_CIF_CELL + 4},
    {"_cell_angle_gamma", GG_CIF_CELL + 5},
    {"_symmetry_space_group_name_h_m", GG_CIF_SYMBOL},
    {"_space_group_name_h_m_alt", GG_CIF_SYMBOL + 1},
    {"_symmetry_space_group_name_h_m_alt", GG_CIF_SYMBOL + 1},
    {"_space_group_name_h_m", GG_CIF_SYMBOL + 2},
    {"_space_group_name", GG_CIF_SYMBOL + 2},
    {"_symmetry_space_group_name", GG_CIF_SYMBOL + 2},
    {"_space_group_name_h_m_full", GG_CIF_SYMBOL + 2},
    {"_symmetry_space_group_name_hm", GG_CIF_SYMBOL + 2},
    {"_symmetry_space_group", GG_CIF_SYMBOL + 2},
    {"_space_group_name_h_m_ref", GG_CIF_REFERENCE_SYMBOL},
    {"_symmetry_int_tables_number", GG_CIF_GROUP_NUMBER},
    {"_space_group_it_number", GG_CIF_GROUP_NUMBER},
    {"_space_group_number", GG_CIF_GROUP_NUMBER},
    {"_symmetry_space_group_number", GG_CIF_GROUP_NUMBER},
    {"_symmetry_space_group_it_number", GG_CIF_GROUP_NUMBER},
    {"_symmetry_space_group_name_hall", GG_CIF_HALL},
    {"_space_group_name_hall", GG_CIF_HALL},
    {"_space_group_it_coordinate_system_code", GG_CIF_SETTING},
    {"_chemical_formula_sum", GG_CIF_FORMULA},
    {"_chemical_formula_moiety", GG_CIF_MOIETY},
    {"_atom_type_symbol", GG_CIF_ATOM_TYPES},
    {"_symmetry_equiv_pos", GG_CIF_OPERATOR},
};

static void normalise(char *name)
{
    char *c = name;
    for (; *c; c++)
        *c = *c == '.' || *c == '-' || *c == ' ' ? '_' : (char)tolower((unsigned char)*c);
    if (c > name + 1 && c[-1] == '_')
        c[-1] = '\0';
}

/* For names that go on like "_matrix_12", "sf_matrix[1][2]" or "_vector_3". */
static int matrix_tag(const char *rest, int first)
{
    const char *row = strpbrk(rest, "123"), *column = row ? strpbrk(row + 1, "123") : NULL;
    if (column && strstr(rest, "matrix"))
        return first + 3 * (*row - '1') + (*column - '1');
    return row && strstr(rest, "vector") ? first + 9 + (*row - '1') : GG_CIF_UNKNOWN_TAG;
}

static int tag_of(const gg_cif_token *token)
{
    char text[GG_CIF_TEXT_SIZE], *name = gg_cif_text(token, text);
    normalise(name);
    for (size_t i = 0; i < GG_COUNT(TAGS); i++)
        if (name[1] == TAGS[i].name[1] && strcmp(name, TAGS[i].name) == 0)
            return TAGS[i].tag;
    if (gg_starts_with(name, "_atom_sites_fract_tran"))
        return matrix_tag(name, GG_CIF_FRACT_MATRIX);
    if (gg_starts_with(name, "_atom_sites_cartn_tran"))
        return matrix_tag(name, GG_CIF_CARTESIAN_MATRIX);
    if (!gg_starts_with(name, "_symmetry_equiv") && !gg_starts_with(name, "_space_group_symop"))
        return GG_CIF_UNKNOWN_TAG;
    if (strstr(name, "_magn") || strstr(name, "_ssg"))
        return GG_CIF_OTHER_SYMMETRY;
    return strstr(name, "xyz") ? GG_CIF_OPERATOR : GG_CIF_UNKNOWN_TAG;
}

static bool is_cell_tag(int tag)
{
    return tag >= GG_CIF_CELL && tag < GG_CIF_CELL + 6;
}

static bool is_same_value(const gg_cif_token *a, const gg_cif_token *b)
{
    double first, second;
    if (gg_cif_is_number(a, &first) && gg_cif_is_number(b, &second))
        return first == second;
    for (uint32_t i = 0, k = 0;; i++, k++) {
        while (i < a->length && gg_is_blank(a->text[i]))
            i++;
        while (k < b->length && gg_is_blank(b->text[k]))
            k++;
        if (i == a->length || k == b->length)
            return i == a->length && k == b->length;
        if (tolower((unsigned char)a->text[i]) != tolower((unsigned char)b->text[k]))
            return false;
    }
}

static void note_item(gg_cif_block *block, int tag, const gg_cif_token *value)
{
    gg_cif_token *item = &block->items[tag];
    if (gg_cif_is_null(item))
        *item = *value;
    else if (gg_cif_is_null(value) || is_same_value(item, value))
        return;
    else if (is_cell_tag(tag))
        block->cell_conflict_line = value->line;
    else if (tag >= GG_CIF_SYMBOL && tag <= GG_CIF_SETTING)
        block->symbol_conflict_line = value->line;
    else if (tag < GG_CIF_ATOM_TAG_COUNT)
        block->second_atoms_line = value->line;
}

static size_t skip_values(gg_cif_scanner *scanner)
{
    size_t count = 0;
    for (; scanner->token.kind == GG_CIF_VALUE; count++)
        gg_cif_advance(scanner);
    return count;
}

/* Templates leave a loop with one row of question marks. */
static bool has_values(const gg_cif_loop *loop)
{
    gg_cif_scanner scanner = loop->values;
    for (size_t i = 0; i < loop->value_count; i++, gg_cif_advance(&scanner))
        if (!gg_cif_is_null(&scanner.token))
            return true;
    return false;
}

/* Files with both the old and the new tag list the same operators twice. */
static void note_operators(gg_cif_block *block, const gg_cif_loop *loop, size_t column)
{
    const gg_cif_loop *first = &block->operators;
    if (!has_values(loop))
        return;
    if (first->value_count == 0) {
        block->operators = *loop;
        block->operator_column = column;
    } else if (first->value_count / first->column_count != loop->value_count / loop->column_count) {
        block->second_operators_line = loop->line;
    }
}

/* The scanner stands after the tag. Names keep the rest of their line, for want of quotes; so does
 * a cell value that another number follows, which then is no number. */
static void read_item(gg_cif_scanner *scanner, int tag, uint32_t line, gg_cif_block *block)
{
    if (tag == GG_CIF_OPERATOR) {
        gg_cif_loop loop = {.values = *scanner, .column_count = 1, .line = line};
        loop.value_count = skip_values(scanner);
        note_operators(block, &loop, 0);
        return;
    }
    if (tag == GG_CIF_OTHER_SYMMETRY)
        block->other_symmetry_line = line;
    if (tag >= GG_CIF_ITEM_COUNT)
        return;
    gg_cif_token value = {.text = "", .line = line};
    if (scanner->token.kind == GG_CIF_VALUE) {
        value = scanner->token;
        gg_cif_advance(scanner);
    }
    while (!value.is_quoted && gg_cif_line_goes_on(scanner) &&
           (tag >= GG_CIF_SYMBOL || strchr("0123456789.,", *scanner->token.text)))
        gg_cif_join(&value, scanner);
    note_item(block, tag, &value);
}

/* Cell and group tags may be columns of a loop, as a rule with one row. */
static void note_looped_items(gg_cif_block *block, const gg_cif_loop *loop,
                              const size_t columns[GG_CIF_UNKNOWN_TAG])
{
    for (int tag = GG_CIF_CELL; tag < GG_CIF_ITEM_COUNT; tag++) {
        if (!columns[tag])
            continue;
        gg_cif_scanner scanner = loop->values;
        for (size_t i = 0; i < loop->value_count; i++, gg_cif_advance(&scanner))
            if (i % loop->column_count + 1 == columns[tag])
                note_item(block, tag, &scanner.token);
    }
}

static bool is_decimal(const gg_cif_token *token)
{
    double number;
    return memchr(token->text, '.', token->length) && gg_cif_is_number(token, &number);
}

/* A stray tag among the rows, or a label that starts with _, ends the loop before its last atoms.
 * They then look like a tag with a row's worth of values, three coordinates among them. */
static uint32_t line_of_interruption(gg_cif_scanner scanner, size_t column_count)
{
    const gg_cif_token tag = scanner.token;
    if (tag.kind != GG_CIF_TAG)
        return 0;
    size_t count = 0, decimals = 0;
    for (gg_cif_advance(&scanner); scanner.token.kind == GG_CIF_VALUE; gg_cif_advance(&scanner)) {
        count++;
        decimals = decimals >= 3 || is_decimal(&scanner.token) ? decimals + 1 : 0;
    }
    return decimals >= 3 && count + 1 >= column_count ? tag.line : 0;
}

static void note_atoms(gg_cif_block *block, const gg_cif_loop *loop,
                       const size_t columns[GG_CIF_UNKNOWN_TAG])
{
    bool has_coordinates = false;
    for (int tag = GG_CIF_FRACT; tag < GG_CIF_LABEL; tag++)
        has_coordinates = has_coordinates || columns[tag];
    if (!has_coordinates)
        return;
    if (!has_values(loop)) {
        block->empty_atoms_line = loop->line;
        return;
    }
    if (block->atoms.value_count > 0) {
        block->second_atoms_line = loop->line;
        return;
    }
    block->atoms = *loop;
    memcpy(block->atom_columns, columns, sizeof block->atom_columns);
}

/* The scanner stands after "loop_". */
static void read_loop(gg_cif_scanner *scanner, uint32_t line, gg_cif_block *block)
{
    size_t columns[GG_CIF_UNKNOWN_TAG] = {0}; /* from 1 */
    gg_cif_loop loop = {.line = line};
    while (scanner->token.kind == GG_CIF_TAG) {
        int tag = tag_of(&scanner->token);
        bool starts_line = scanner->token.starts_line;
        uint32_t tag_line = scanner->token.line;
        gg_cif_advance(scanner);
        /* A loop without values has run into the items after it. */
        if (tag >= GG_CIF_CELL && tag <= GG_CIF_OPERATOR && starts_line &&
            scanner->token.kind == GG_CIF_VALUE && !scanner->token.starts_line) {
            read_item(scanner, tag, tag_line, block);
            return;
        }
        loop.column_count++;
        if (tag != GG_CIF_UNKNOWN_TAG && !columns[tag])
            columns[tag] = loop.column_count;
    }
    loop.values = *scanner;
    loop.value_count = skip_values(scanner);
    note_atoms(block, &loop, columns);
    if (block->atoms.value_count > 0 && block->atoms.values.rest == loop.values.rest)
        block->interrupted_atoms_line = line_of_interruption(*scanner, loop.column_count);
    note_looped_items(block, &loop, columns);
    if (columns[GG_CIF_ATOM_TYPES]) {
        block->types = loop;
        block->type_column = columns[GG_CIF_ATOM_TYPES] - 1;
    }
    if (columns[GG_CIF_OPERATOR])
        note_operators(block, &loop, columns[GG_CIF_OPERATOR] - 1);
    if (columns[GG_CIF_OTHER_SYMMETRY])
        block->other_symmetry_line = line;
}

void gg_cif_read_block(gg_cif_scanner *scanner, gg_cif_block *block)
{
    *block = (gg_cif_block){.name = {.text = ""}};
    if (scanner->token.kind == GG_CIF_BLOCK) {
        block->name = scanner->token;
        gg_cif_advance(scanner);
    }
    while (scanner->token.kind != GG_CIF_END && scanner->token.kind != GG_CIF_BLOCK) {
        gg_cif_token token = scanner->token;
        gg_cif_advance(scanner);
        if (token.kind == GG_CIF_LOOP)
            read_loop(scanner, token.line, block);
        else if (token.kind == GG_CIF_TAG)
            read_item(scanner, tag_of(&token), token.line, block);
    }
}

bool gg_cif_block_has_atoms(const gg_cif_block *block)
{
    return block->atoms.value_count > 0 || !gg_cif_is_null(&block->items[GG_CIF_FRACT]) ||
           !gg_cif_is_null(&block->items[GG_CIF_CARTESIAN]);
}
