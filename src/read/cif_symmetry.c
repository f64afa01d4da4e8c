#include "read/cif_symmetry.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "crystal/operator_list.h"
#include "crystal/space_group_symbol.h"
#include "read/scan.h"

/* True if the blank after an operator without quotes lies inside it, as in `x, y, z + 1/2`. */
static bool operator_goes_on(const gg_cif_token *start, const gg_cif_scanner *scanner)
{
    if (start->is_quoted || !gg_cif_line_goes_on(scanner) || start->length >= GG_CIF_TEXT_SIZE)
        return false;
    const gg_cif_token *next = &scanner->token;
    int commas = 0;
    for (uint32_t i = 0; i < start->length; i++)
        commas += start->text[i] == ',';
    return commas < 2 || strchr(",+-", start->text[start->length - 1]) ||
           (strchr("+-", *next->text) && !memchr(next->text, ',', next->length));
}

/* In a loop of one or two columns, every value but a whole number is an operator. That holds even
 * if the loop has serial numbers without their tag, or their tag without the numbers. */
static gridgen_status read_operators(const gg_cif_operators *list, gg_listing *listing,
                                     gridgen_error *err)
{
    const gg_cif_loop *loop = &list->loop;
    gg_cif_scanner scanner = loop->values;
    for (size_t i = 0; scanner.token.kind == GG_CIF_VALUE; i++) {
        char text[GG_CIF_TEXT_SIZE];
        double serial;
        gg_cif_token token = scanner.token;
        gg_cif_advance(&scanner);
        bool is_operator = loop->column_count > 2
                               ? i % loop->column_count == list->column
                               : !gg_cif_is_number(&token, &serial) || serial != rint(serial);
        if (!is_operator || gg_cif_is_null(&token))
            continue;
        while (operator_goes_on(&token, &scanner))
            gg_cif_join(&token, &scanner);
        GG_TRY(gg_listing_add_triplet(listing, gg_cif_text(&token, text), token.line, err));
    }
    return GRIDGEN_OK;
}

static gridgen_status compare_list(const gg_cif_operators *list, gg_listing *listing, bool *differs,
                                   gridgen_error *err)
{
    gg_listing other = {0};
    gridgen_status status = read_operators(list, &other, err);
    if (status == GRIDGEN_OK)
        status = gg_listing_tidy_operators(&other, err);
    if (status == GRIDGEN_OK)
        status = gg_listing_tidy_operators(listing, err);
    *differs = status == GRIDGEN_OK &&
               (other.operator_count != listing->operator_count ||
                !other.broken_operator.message[0] != !listing->broken_operator.message[0] ||
                !gg_operators_are_same(other.operators, listing->operators, other.operator_count));
    gg_listing_free(&other);
    return status;
}

/* Files with both the old and the new tag list the same operators twice. */
static gridgen_status read_lists(const gg_cif_block *block, gg_listing *listing, gridgen_error *err)
{
    uint32_t differing_line = block->excess_operators_line;
    if (block->operator_list_count > 0)
        GG_TRY(read_operators(&block->operators[0], listing, err));
    for (size_t i = 1; !differing_line && i < block->operator_list_count; i++) {
        bool differs;
        GG_TRY(compare_list(&block->operators[i], listing, &differs, err));
        differing_line = differs ? block->operators[i].loop.line : 0;
    }
    if (differing_line)
        gg_error_set(&listing->differing_list,
                     "line %u: a second, different list of symmetry operators starts here; keep "
                     "one, or give `space_group`",
                     differing_line);
    return GRIDGEN_OK;
}

static void read_group_names(const gg_cif_block *block, gg_listing *listing)
{
    gg_group_names *names = &listing->group;
    for (int tag = GG_CIF_SYMBOL; tag <= GG_CIF_SETTING; tag++) {
        char buffer[GG_CIF_TEXT_SIZE];
        const gg_cif_token *item = &block->items[tag];
        const char *text = gg_cif_text(item, buffer);
        if (gg_cif_is_null(item))
            continue;
        if (tag == GG_CIF_HALL)
            snprintf(names->hall, sizeof names->hall, "%.63s", text);
        else if (tag == GG_CIF_SETTING)
            snprintf(names->setting, sizeof names->setting, "%.15s", text);
        else if (tag == GG_CIF_REFERENCE_SYMBOL) /* it does not tell the file's setting */
            gg_group_names_add_number_of(names, text);
        else
            gg_group_names_add(names, text);
        if (listing->group_line == 0)
            listing->group_line = item->line;
    }
}

/* True unless it is absent, or "a,b,c" or "x,y,z". */
static bool changes_axes(const gg_cif_token *transform)
{
    char buffer[GG_CIF_TEXT_SIZE], *text = gg_cif_text(transform, buffer), *out = text;
    for (const char *in = text; *in; in++)
        if (!gg_is_blank(*in) && *in != '+')
            *out++ = *in;
    *out = '\0';
    return !gg_cif_is_null(transform) && strcasecmp(text, "a,b,c") != 0 &&
           strcasecmp(text, "a,b,c;0,0,0") != 0 && strcasecmp(text, "x,y,z") != 0;
}

gridgen_status gg_cif_list_symmetry(const gg_cif_block *block, gg_listing *listing,
                                    gridgen_error *err)
{
    gridgen_error *doubt = &listing->doubtful_name;
    read_group_names(block, listing);
    for (int tag = GG_CIF_TRANSFORM; tag <= GG_CIF_INVERSE_TRANSFORM; tag++)
        if (changes_axes(&block->items[tag]))
            gg_error_set(
                doubt,
                "line %u: a transformation of the space group's setting is not applied; "
                "list the operators, or give `space_group` the symbol of the file's setting",
                block->items[tag].line);
    if (block->symbol_conflict_line)
        gg_error_set(doubt,
                     "line %u: the space group gets a second, different name; keep one, or give "
                     "`space_group`",
                     block->symbol_conflict_line);
    if (block->other_symmetry_line)
        gg_error_set(doubt,
                     "line %u: the symmetry is magnetic or modulated; export the structure with an "
                     "ordinary space group or in P1, or give `space_group`",
                     block->other_symmetry_line);
    return read_lists(block, listing, err);
}

uint32_t gg_cif_symmetry_line(const gg_cif_block *block)
{
    for (int tag = GG_CIF_SYMBOL; tag <= GG_CIF_HALL; tag++) {
        char text[GG_CIF_TEXT_SIZE];
        const gg_cif_token *item = &block->items[tag];
        if (!gg_cif_is_null(item) && !gg_symbol_is_p1(gg_cif_text(item, text)))
            return item->line;
    }
    const gg_cif_loop *list = &block->operators[0].loop;
    return list->value_count > list->column_count ? list->line : 0;
}
