/* The table's columns from `atoms` on, and a framework's values in them, as CSV text. */
#ifndef GG_BATCH_ROWS_H
#define GG_BATCH_ROWS_H

#include "job/job.h"

/* A new string, or NULL without memory. */
char *gg_rows_header(bool has_pores);

/* A new array with a text for each probe, or one without pores; NULL without memory. */
cJSON *gg_rows_of(const gg_job *job, bool has_field);

#endif
