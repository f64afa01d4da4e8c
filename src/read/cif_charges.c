#include "read/cif_charges.h"

#include <stdlib.h>
#include <strings.h>

#include "base/ascii.h"

static int by_name(const void *left, const void *right)
{
    const gg_cif_token *a = left, *b = right;
    return a->length != b->length ? (a->length > b->length ? 1 : -1)
                                  : strncasecmp(a->text, b->text, a->length);
}

/* Where rows give one name different charges, sets all of those to "nan". */
static void mark_conflicts(gg_cif_charges *table)
{
    for (size_t first = 0, end; first < table->count; first = end) {
        const gg_cif_named_charge *row = &table->rows[first];
        bool is_agreed = true;
        for (end = first + 1; end < table->count && by_name(row, &table->rows[end]) == 0; end++) {
            double a, b;
            is_agreed &= gg_cif_is_number(&row->charge, &a) &&
                         gg_cif_is_number(&table->rows[end].charge, &b) && a == b;
        }
        for (size_t n = first; !is_agreed && n < end; n++)
            table->rows[n].charge = (gg_cif_token){.text = "nan", .length = 3};
    }
}

bool gg_cif_read_charges(const gg_cif_block *block, gg_cif_charges *table)
{
    const gg_cif_charge_loop *found = &block->charges;
    const gg_cif_loop *loop = &found->loop;
    *table = (gg_cif_charges){.is_by_label = found->is_by_label};
    if (loop->column_count == 0 || loop->value_count < loop->column_count)
        return true;
    table->count = loop->value_count / loop->column_count;
    if (!(table->rows = calloc(table->count, sizeof *table->rows)))
        return false;
    gg_cif_scanner scanner = loop->values;
    for (size_t i = 0; i < table->count * loop->column_count; i++, gg_cif_advance(&scanner)) {
        const size_t column = i % loop->column_count + 1;
        if (column == found->name_column)
            table->rows[i / loop->column_count].name = scanner.token;
        if (column == found->charge_column)
            table->rows[i / loop->column_count].charge = scanner.token;
    }
    qsort(table->rows, table->count, sizeof *table->rows, by_name);
    mark_conflicts(table);
    return true;
}

static const gg_cif_token *look_up(const gg_cif_charges *table, const gg_cif_token *name)
{
    const gg_cif_named_charge *row =
        gg_cif_is_null(name) ? NULL
                             : bsearch(name, table->rows, table->count, sizeof *row, by_name);
    return row ? &row->charge : NULL;
}

/* The site's charge in the table, or NULL. It is looked up by the whole label. A table of types is
 * then tried with the type symbol, or without one, with the letters that start the label. */
static const gg_cif_token *find_charge(const gg_cif_charges *table, const gg_cif_token *row)
{
    const gg_cif_token *label = &row[GG_CIF_LABEL], *charge = look_up(table, label);
    if (charge || table->is_by_label)
        return charge;
    gg_cif_token start = {.text = label->text};
    while (start.length < label->length && gg_is_letter(label->text[start.length]))
        start.length++;
    return look_up(table, gg_cif_is_null(&row[GG_CIF_TYPE]) ? &start : &row[GG_CIF_TYPE]);
}

void gg_cif_set_charge(const gg_cif_charges *table, const gg_cif_token row[GG_CIF_ATOM_TAG_COUNT],
                       gg_site *site)
{
    const gg_cif_token *charge = &row[GG_CIF_CHARGE];
    if (gg_cif_is_null(charge))
        charge = &row[GG_CIF_TYPE_CHARGE];
    if (gg_cif_is_null(charge) && table->count > 0)
        charge = find_charge(table, row);
    site->has_charge = charge && !gg_cif_is_null(charge);
    if (site->has_charge && !gg_cif_is_number(charge, &site->charge))
        site->charge = NAN;
}
