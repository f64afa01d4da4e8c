/* Finished frameworks on their way to the disk. A result counts once its `ok` record is in the
 * journal, and that is written only after its files have been synced. Waiting for the disk takes
 * about as long for many files as for one, so they are gathered into groups. */
#ifndef GG_BATCH_COMMITS_H
#define GG_BATCH_COMMITS_H

#include <pthread.h>
#include <stdatomic.h>

#include "batch/journal.h"
#include "store/outputs.h"

/* Counts of frameworks, or of frames. */
typedef struct {
    atomic_size_t total;        /* with frames, only those found so far */
    _Atomic double share_found; /* of the frames, from 0 to 1 */
    atomic_size_t done, skipped, failed;
    atomic_size_t warned;        /* among the done */
    atomic_size_t out_of_memory; /* among the failed */
} gg_batch_counts;

typedef struct gg_commit {
    gg_outputs outputs;
    char *start_line, *ok_line; /* owned; its records */
    bool has_earlier_record;    /* the journal has a record of files with this stem */
    bool has_warnings;
    struct gg_commit *next;
} gg_commit;

/* Set the first three members and the lock, and zero the rest. Any thread may use it. */
typedef struct {
    const char *folder;
    gg_journal *journal;
    gg_batch_counts *counts;
    pthread_mutex_t lock; /* over the rest */
    gg_commit *first, *last;
    size_t file_count;
    double last_time; /* when a group was last taken, on gg_now's clock */
} gg_commit_queue;

/* Takes `commit`, which is from calloc, after a failure too. Commits the group if that is full, or
 * the last was a while ago. */
gridgen_status gg_commit_queue_add(gg_commit_queue *queue, gg_commit *commit, gridgen_error *err);

/* Commits what is left. */
gridgen_status gg_commit_queue_flush(gg_commit_queue *queue, gridgen_error *err);

/* Safe on NULL. */
void gg_commit_free(gg_commit *commit);

#endif
