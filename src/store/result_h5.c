#include "store/result_h5.h"

#include <errno.h>
#include <stdlib.h>

/* The enumeration that h5py reads as NumPy's bool. The caller closes it. */
static hid_t boolean_type(gg_h5 *h5, hid_t base)
{
    hid_t type = gg_h5_check(h5, H5Tenum_create(base));
    const bool is_narrow = H5Tget_size(base) == 1;
    for (int32_t value = 0; value < 2; value++)
        gg_h5_check(h5, H5Tenum_insert(type, value ? "TRUE" : "FALSE",
                                       is_narrow ? (void *)&(int8_t){(int8_t)value} : &value));
    return type;
}

static void put_numbers(gg_h5 *h5, hid_t parent, const gridgen_value *value, hid_t stored,
                        hid_t given)
{
    if (value->rank == 0) {
        gg_h5_put_attribute_as(h5, parent, value->name, stored, given, value->data);
        return;
    }
    const gg_h5_shape shape = {value->rank, {value->shape[0], value->shape[1]}};
    hid_t dataset = gg_h5_dataset(h5, parent, value->name, stored, shape, H5P_DEFAULT);
    if (value->shape[0] > 0 && !h5->has_failed)
        gg_h5_check(h5, H5Dwrite(dataset, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, value->data));
    if (value->units)
        gg_h5_put_text(h5, dataset, "units", value->units);
    gg_h5_close(h5, dataset);
}

/* As a dataset of variable length, whose entries h5py reads as arrays. */
static void put_ragged(gg_h5 *h5, hid_t table, const gridgen_result *column)
{
    const size_t count = column->value.shape[0];
    hvl_t *rows = calloc(count + 1, sizeof *rows);
    if (!rows) {
        errno = ENOMEM;
        gg_h5_check(h5, -1);
        return;
    }
    for (size_t n = 0; n < count; n++)
        rows[n] = (hvl_t){column->first[n].value.shape[0], (void *)column->first[n].value.data};
    hid_t type = gg_h5_check(h5, H5Tvlen_create(H5T_NATIVE_INT32));
    const gridgen_value all = {
        .name = column->value.name, .rank = 1, .shape = {count}, .data = rows};
    put_numbers(h5, table, &all, type, type);
    gg_h5_close(h5, type);
    free(rows);
}

static void put_group(gg_h5 *h5, hid_t parent, const char *name, const gridgen_result *node)
{
    hid_t group = gg_h5_group(h5, parent, name);
    for (const gridgen_result *child = node->first; child; child = child->next)
        if (node->value.kind == GRIDGEN_TABLE && child->value.kind == GRIDGEN_LIST)
            put_ragged(h5, group, child);
        else
            gg_h5_put_result(h5, group, child);
    gg_h5_close(h5, group);
}

static void put_list(gg_h5 *h5, hid_t parent, const gridgen_result *list)
{
    size_t index = 0;
    for (const gridgen_result *item = list->first; item && list->item_name; item = item->next) {
        char name[64];
        snprintf(name, sizeof name, "%s_%zu", list->item_name, index++);
        put_group(h5, parent, gg_result_text(item, "name") ? gg_result_text(item, "name") : name,
                  item);
    }
}

void gg_h5_put_result(gg_h5 *h5, hid_t parent, const gridgen_result *node)
{
    if (!node)
        return;
    const gridgen_value *value = &node->value;
    if (value->kind == GRIDGEN_RECORD || value->kind == GRIDGEN_TABLE) {
        put_group(h5, parent, value->name, node);
    } else if (value->kind == GRIDGEN_LIST) {
        put_list(h5, parent, node);
    } else if (value->kind == GRIDGEN_TEXT) {
        gg_h5_put_text(h5, parent, value->name, value->data);
    } else if (value->kind == GRIDGEN_BOOLEAN) {
        hid_t stored = boolean_type(h5, H5T_NATIVE_INT8),
              given = boolean_type(h5, H5T_NATIVE_INT32);
        put_numbers(h5, parent, value, stored, given);
        gg_h5_close(h5, given);
        gg_h5_close(h5, stored);
    } else {
        hid_t type = value->kind == GRIDGEN_INT32 ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE;
        put_numbers(h5, parent, value, type, type);
    }
}
