#include "read/cif_block.h"

#include <ctype.h>
#include <string.h>

#include "crystal/space_group_symbol.h"
#include "read/scan.h"

static bool is_cell_tag(int tag)
{
    return tag >= GG_CIF_CELL && tag < GG_CIF_CELL + 6;
}

/* As numbers, or else as text without regard to blanks and case. */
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

/* Keeps a tag's first value, and notes a later one that differs where that matters. */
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
    else if (tag < GG_CIF_ATOM_TAG_COUNT && tag != GG_CIF_CHARGE && tag != GG_CIF_TYPE_CHARGE)
        block->second_atoms_line = value->line;
}

static size_t skip_values(gg_cif_scanner *scanner)
{
    size_t count = 0;
    for (; scanner->token.kind == GG_CIF_VALUE; count++)
        gg_cif_advance(scanner);
    return count;
}

/* False for a loop of nothing but question marks, as templates leave. */
static bool has_values(const gg_cif_loop *loop)
{
    gg_cif_scanner scanner = loop->values;
    for (size_t i = 0; i < loop->value_count; i++, gg_cif_advance(&scanner))
        if (!gg_cif_is_null(&scanner.token))
            return true;
    return false;
}

static void note_operators(gg_cif_block *block, const gg_cif_loop *loop, size_t column)
{
    if (!has_values(loop))
        return;
    if (block->operator_list_count == GG_CIF_MOST_OPERATOR_LISTS)
        block->excess_operators_line = loop->line;
    else
        block->operators[block->operator_list_count++] = (gg_cif_operators){*loop, column};
}

/* Schoenflies's name for P1 is C1. */
static bool says_more_than_p1(const gg_cif_token *value)
{
    char buffer[GG_CIF_TEXT_SIZE];
    const char *text = gg_cif_text(value, buffer);
    return value->kind == GG_CIF_VALUE && !gg_cif_is_null(value) && !gg_symbol_is_p1(text) &&
           !(gg_starts_with(text, "C1") && strchr(".^", text[2]));
}

/* True for a text field that was left open and has swallowed tags of symmetry. Such a field runs to
 * the semicolon that opens the next one, so its last word is a tag. */
static bool swallows_symmetry(const gg_cif_token *value)
{
    const char *start = value->text, *end = start + value->length;
    if (!value->is_quoted || start[-1] != ';')
        return false;
    while (end > start && gg_is_blank(end[-1]))
        end--;
    while (end > start && !gg_is_blank(end[-1]))
        end--;
    const size_t length = (size_t)(end - start);
    return *end == '_' &&
           (memmem(start, length, "_space_group", 12) || memmem(start, length, "_symmetry_", 10));
}

/* Reads the value of a tag outside a loop. The scanner stands after the tag. A name without quotes
 * takes the rest of its line. So does a cell value that another number follows, so that "9 .5" is
 * refused and not read as 9. */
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
    if ((tag == GG_CIF_UNREAD_SYMMETRY && says_more_than_p1(&scanner->token)) ||
        swallows_symmetry(&scanner->token))
        block->unread_symmetry_line = line;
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
    for (int tag = GG_CIF_CELL; tag < GG_CIF_COPY_MATRIX; tag++) {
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

static void note_charges(gg_cif_block *block, const gg_cif_loop *loop,
                         const size_t columns[GG_CIF_UNKNOWN_TAG])
{
    const size_t charge = columns[columns[GG_CIF_CHARGE] ? GG_CIF_CHARGE : GG_CIF_TYPE_CHARGE];
    const size_t name = columns[columns[GG_CIF_LABEL] ? GG_CIF_LABEL : GG_CIF_ATOM_TYPES];
    if (charge && name && block->atoms.values.rest != loop->values.rest)
        block->charges = (gg_cif_charge_loop){*loop, name, charge, columns[GG_CIF_LABEL] > 0};
}

/* The token's gg_cif_tag. Also notes the signs of mmCIF: tags of residues, or Cartesian coordinates
 * under a dotted tag. Other files may have dotted tags too, but they list fractions. */
static int read_tag(gg_cif_block *block, const gg_cif_token *token)
{
    int tag = gg_cif_tag_of(token);
    block->is_macromolecular |=
        (tag >= GG_CIF_RESIDUE && tag <= GG_CIF_PDB_RECORD) ||
        (tag == GG_CIF_CARTESIAN && memchr(token->text, '.', token->length));
    return tag;
}

/* The scanner stands after "loop_". */
static void read_loop(gg_cif_scanner *scanner, uint32_t line, gg_cif_block *block)
{
    size_t columns[GG_CIF_UNKNOWN_TAG] = {0}; /* from 1 */
    gg_cif_loop loop = {.line = line};
    while (scanner->token.kind == GG_CIF_TAG) {
        int tag = read_tag(block, &scanner->token);
        bool starts_line = scanner->token.starts_line;
        uint32_t tag_line = scanner->token.line;
        gg_cif_advance(scanner);
        /* A known tag with a value on the same line is an item, after a loop without values. */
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
    note_charges(block, &loop, columns);
    if (columns[GG_CIF_ATOM_TYPES]) {
        block->types = loop;
        block->type_column = columns[GG_CIF_ATOM_TYPES] - 1;
    }
    if (columns[GG_CIF_COPY_CODE]) {
        block->copies = loop;
        memcpy(block->copy_columns, columns + GG_CIF_COPY_MATRIX, sizeof block->copy_columns);
    }
    if (columns[GG_CIF_UNREAD_SYMMETRY] && has_values(&loop))
        block->unread_symmetry_line = line;
    if (columns[GG_CIF_OPERATOR])
        note_operators(block, &loop, columns[GG_CIF_OPERATOR] - 1);
    if (columns[GG_CIF_OTHER_SYMMETRY])
        block->other_symmetry_line = line;
}

static bool is_save_mark(const gg_cif_token *token)
{
    return token->kind == GG_CIF_TAG && gg_starts_with(token->text, "save_");
}

/* Skips a save frame. The scanner stands after "save_NAME". If no "save_" closes it, that was only
 * a stray word, and nothing is skipped. */
static void skip_save_frame(gg_cif_scanner *scanner, gg_cif_block *block)
{
    uint32_t symmetry_line = 0;
    gg_cif_scanner ahead = *scanner;
    const gg_cif_token *token = &ahead.token;
    for (; token->kind != GG_CIF_END && token->kind != GG_CIF_BLOCK && !is_save_mark(token);
         gg_cif_advance(&ahead)) {
        int tag = token->kind == GG_CIF_TAG ? gg_cif_tag_of(token) : GG_CIF_UNKNOWN_TAG;
        if ((tag >= GG_CIF_SYMBOL && tag <= GG_CIF_HALL) || tag == GG_CIF_OPERATOR)
            symmetry_line = token->line;
    }
    if (!is_save_mark(token))
        return;
    *scanner = ahead;
    if (symmetry_line)
        block->unread_symmetry_line = symmetry_line;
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
        else if (is_save_mark(&token) && token.length > 5)
            skip_save_frame(scanner, block);
        else if (token.kind == GG_CIF_TAG)
            read_item(scanner, read_tag(block, &token), token.line, block);
    }
}

bool gg_cif_block_has_atoms(const gg_cif_block *block)
{
    return block->atoms.value_count > 0 || gg_cif_single_atom_line(block);
}

uint32_t gg_cif_single_atom_line(const gg_cif_block *block)
{
    for (int tag = GG_CIF_FRACT; tag < GG_CIF_LABEL; tag += tag < GG_CIF_FRACT_LIST ? 3 : 1)
        if (!gg_cif_is_null(&block->items[tag]))
            return block->items[tag].line;
    return 0;
}
