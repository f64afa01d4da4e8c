/* One framework is skipped, or is read, computed, written and recorded in the journal. */
#ifndef GG_BATCH_TASK_H
#define GG_BATCH_TASK_H

#include "batch/commits.h"
#include "batch/history.h"
#include "batch/inputs.h"
#include "job/job.h"

/* The failures of one input: one for a whole file, or any number for its frames. */
typedef struct {
    char *message; /* owned; of its first frame that has failed, or NULL */
    size_t frame, count;
} gg_failures;

/* What the tasks of a run share. */
typedef struct {
    const gg_settings *settings;
    gg_inputs *inputs;
    const gg_history *history;
    gg_commit_queue commits; /* also has the journal and the counts */
    gg_failures *failures;   /* for each input; under the queue's lock */
    int64_t run;
    uint64_t settings_hash;
} gg_task_context;

/* Does a whole input, or if `frame` is not NULL that frame of it. A framework that fails is
 * counted; the status is not GRIDGEN_OK only when the batch cannot go on. */
gridgen_status gg_task_do(gg_task_context *context, const gg_input *input,
                          const gridgen_frame *frame, gg_job_hardware hardware, bool *is_postponed,
                          gridgen_error *err);

/* The same as a gridgen_task over the shard's whole inputs, whose `data` is a gg_task_context. */
gridgen_task gg_task_run;

/* Records the failure in `err` for a file that yields no frame. */
gridgen_status gg_task_refuse_file(gg_task_context *context, const gg_input *input,
                                   gridgen_error *err);

/* True if writing `path` would replace a file that the batch reads. */
bool gg_task_would_overwrite(const gg_task_context *context, const char *path);

#endif
