/* Building trees of results, which gridgen.h shows how to read.
 *
 * A tree remembers that memory ran out, and each function here accepts and may return a NULL node.
 * So a builder is a plain list of steps, and gg_result_finish checks once at the end. Names and
 * units must be static unless a function says that it copies them. */
#ifndef GG_BASE_RESULT_H
#define GG_BASE_RESULT_H

#include "base/json.h"

struct gridgen_result {
    gridgen_value value;
    /* Of a list. In HDF5 its items are the groups ITEM_0 and so on, or go by their "name". */
    const char *item_name;
    gridgen_result *first, *last; /* children */
    gridgen_result *next;         /* sibling */
    struct gg_arena *arena;       /* holds the nodes and their data */
};

/* The root of a new tree: a record or a list. */
gridgen_result *gg_result_new(gridgen_kind kind);

/* Hands the tree to `*out` if `status` is GRIDGEN_OK and memory never ran out. Otherwise it frees
 * the tree, and returns the failure. */
gridgen_status gg_result_finish(gridgen_status status, gridgen_result *root, gridgen_result **out,
                                gridgen_error *err);

/* Each adds a last child to `parent`. In a list, `name` is NULL. */
gridgen_result *gg_add_record(gridgen_result *parent, const char *name);
gridgen_result *gg_add_list(gridgen_result *parent, const char *name, const char *item_name);
gridgen_result *gg_add_table(gridgen_result *parent, const char *name);
gridgen_result *gg_add_number(gridgen_result *parent, const char *name, double number,
                              const char *units);
gridgen_result *gg_add_integer(gridgen_result *parent, const char *name, int32_t integer);
gridgen_result *gg_add_boolean(gridgen_result *parent, const char *name, bool is_true);

/* Copies the text, less any bytes that are not UTF-8. NULL adds a NaN, which JSON shows as null. */
gridgen_result *gg_add_text(gridgen_result *parent, const char *name, const char *text);

/* Adds `rows` numbers of a kind, or with `columns` above 0 that many in each row. They are copied
 * from `values` unless that is NULL. Returns them, for the caller to fill, or NULL. */
void *gg_add_array(gridgen_result *parent, const char *name, gridgen_kind kind, size_t rows,
                   size_t columns, const void *values, const char *units);

/* Adds a table's column whose rows are integer arrays of these `lengths`, as a list. They are
 * copied from `*values`, which moves on past them. Row n is the node `first + n`. */
void gg_add_ragged(gridgen_result *table, const char *name, size_t rows, const size_t *lengths,
                   const int32_t **values);

/* Each of these three takes over the tree `root`, after a failure too, and frees it with the tree
 * of `parent`. The first adds it as a child, the second adds its children, and the third adds
 * nothing and returns false if either tree is NULL. */
void gg_add_tree(gridgen_result *parent, const char *name, gridgen_result *root);
void gg_add_children(gridgen_result *parent, gridgen_result *root);
bool gg_result_keep(gridgen_result *parent, gridgen_result *root);

/* Adds a child that shares the data and children of `node`, which must last as long as `parent`'s
 * tree and grow no more. A NULL `node` adds nothing. */
void gg_add_reference(gridgen_result *parent, const char *name, const gridgen_result *node);

/* Adds a copy of parsed JSON. Every array becomes a list, and null a NaN. */
void gg_add_json(gridgen_result *parent, const char *name, const cJSON *item);

/* Adds the warnings to the record's list "warnings", which it makes if need be. */
void gg_add_warnings(gridgen_result *record, const gg_warnings *warnings);

/* Formatted text that lasts as long as the node's tree, for a name that is not static. */
const char *gg_result_format(gridgen_result *node, const char *format, ...) GG_PRINTF(2);

/* gridgen_result_find for a tree that the caller may change. */
gridgen_result *gg_result_at(gridgen_result *node, const char *path);

/* The text at a path, or NULL. */
const char *gg_result_text(const gridgen_result *node, const char *path);

/* How many children the node at a path has, or rows if it is a table or an array; 0 if absent. */
size_t gg_result_length(const gridgen_result *node, const char *path);

/* The numbers at a path if they are float64, or NULL. */
const double *gg_result_numbers(const gridgen_result *node, const char *path);

/* Number `index` of a node of numbers, counted row by row. */
static inline double gg_value_number(const gridgen_value *value, size_t index)
{
    if (value->kind == GRIDGEN_FLOAT64)
        return ((const double *)value->data)[index];
    return ((const int32_t *)value->data)[index];
}

static inline bool gg_value_has_numbers(const gridgen_value *value)
{
    return value->kind >= GRIDGEN_FLOAT64;
}

/* The number in a row of a table's column, which must be there. */
static inline double gg_result_cell(const gridgen_result *table, const char *column, size_t row)
{
    return gg_value_number(&gridgen_result_find(table, column)->value, row);
}

/* The node as JSON text that the caller frees, or NULL without memory. */
char *gg_result_json(const gridgen_result *node);

#endif
