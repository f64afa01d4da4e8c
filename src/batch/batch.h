/* Many frameworks in one process, into one folder that a later run can take up. */
#ifndef GG_BATCH_BATCH_H
#define GG_BATCH_BATCH_H

#include "batch/task.h"

/* Start from {0}. */
typedef struct {
    gg_inputs inputs;
    gg_batch_counts counts;
    gg_failures *failures; /* for each input; NULL until work begins */
    const char *reason;    /* why `auto` chose the backend; NULL if the user did */
} gg_batch;

/* Does the settings' shard of the inputs into the folder `settings->output`, and without a shard
 * writes the table. Settles the backend in `settings`. Frameworks that
 * fail do not fail the batch. The caller frees `batch`, after a failure too. */
gridgen_status gg_batch_run(gg_batch *batch, char *const *arguments, int argument_count,
                            gg_settings *settings, gridgen_context *context, gridgen_error *err);

void gg_batch_free(gg_batch *batch);

#endif
