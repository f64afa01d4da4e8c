/* A result as rows of a table, one for each probe. gridgen_columns gives the columns. */
#ifndef GG_BASE_TABLE_H
#define GG_BASE_TABLE_H

#include "base/result.h"

/* Text, or else a number, which is NaN for an empty cell. */
typedef struct {
    const char *text;
    double number;
} gg_table_cell;

/* The number of probes, or 1 if there are none. */
size_t gg_table_row_count(const gridgen_result *result);

/* `path` is one that gridgen_columns gives. The text belongs to `result`, which may be NULL. */
gg_table_cell gg_table_cell_at(const gridgen_result *result, const char *path, size_t probe);

/* The result's warnings in one text that the caller frees, or NULL without memory. */
char *gg_table_message(const gridgen_result *result);

#endif
