/* The frameworks of a folder's latest run, gathered from all its shards, and the shards that must
 * run again before a table can be written. */
#ifndef GG_BATCH_LATEST_RUN_H
#define GG_BATCH_LATEST_RUN_H

#include <stdatomic.h>

#include "base/slice.h"
#include "batch/history.h"

/* Start from {0}. */
typedef struct {
    const char *folder; /* borrowed */
    gg_history history;
    const gg_record *run; /* the record that began it */
    gg_slice slice;       /* of a run over frames */
    const cJSON *sources; /* of such a run: those of all shards */
    gg_entry **entries;   /* its frameworks, in the order of the table */
    size_t entry_count;
    atomic_bool *is_due;          /* for each shard: it must be run, or run again */
    const char *_Atomic outdated; /* a source whose input or outputs have changed, or NULL */
} gg_latest_run;

/* Bad input, with a message that names them, if some shards have not finished. The caller frees
 * `latest`, after a failure too. */
gridgen_status gg_latest_run_load(gg_latest_run *latest, const char *folder, gridgen_error *err);

/* Marks the framework's shard as due if its input has changed or an output is missing. `record` is
 * the entry's latest. Any thread may call it. */
void gg_latest_run_check_entry(gg_latest_run *latest, const gg_entry *entry,
                               const gg_record *record);

/* For a run over frames: reads its files, and marks the shards of the frames that are new, changed
 * or gone. */
gridgen_status gg_latest_run_check_frames(gg_latest_run *latest, gridgen_error *err);

/* Bad input, with a message that names them, if any shards are due. */
gridgen_status gg_latest_run_refuse_due(const gg_latest_run *latest, gridgen_error *err);

void gg_latest_run_free(gg_latest_run *latest);

#endif
