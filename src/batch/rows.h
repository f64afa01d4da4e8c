/* Records of the journal as lines of summary.csv and results.jsonl. */
#ifndef GG_BATCH_ROWS_H
#define GG_BATCH_ROWS_H

#include <stdio.h>

#include "batch/record.h"

/* The first line of the table for the `run` record. */
void gg_print_table_header(FILE *out, const gg_record *run);

/* The rows of an `ok` or `error` record, under the columns of `run`. */
gridgen_status gg_print_rows(FILE *out, const gg_record *record, const gg_record *run,
                             gridgen_error *err);

/* The line of an `ok` record that has a result. False without memory. */
bool gg_print_result_line(FILE *out, const gg_record *record);

#endif
