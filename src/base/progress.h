/* How long work tells a client how far it has come, and learns that it is to stop. */
#ifndef GG_BASE_PROGRESS_H
#define GG_BASE_PROGRESS_H

#include <stdatomic.h>

#include "base/error.h"

/* Every member may be NULL, and so may a pointer to the whole. */
typedef struct {
    /* `share` runs from 0 to 1 within each stage. Called by the thread that began the work. */
    void (*report)(void *data, const char *stage, double share);
    void *data;
    const atomic_bool *is_cancelled;
} gg_progress;

static inline void gg_progress_report(const gg_progress *progress, const char *stage, double share)
{
    if (progress && progress->report)
        progress->report(progress->data, stage, share);
}

/* Work should ask at least ten times a second. gg_parallel_for does, before each index. */
static inline bool gg_is_cancelled(const gg_progress *progress)
{
    return progress && progress->is_cancelled &&
           atomic_load_explicit(progress->is_cancelled, memory_order_relaxed);
}

#define gg_cancelled(err) (gg_error_set(err, "the work was cancelled"), GRIDGEN_CANCELLED)

/* The failure of work that can stop only by being cancelled or by running out of memory. */
static inline gridgen_status gg_stopped(const gg_progress *progress, gridgen_error *err)
{
    return gg_is_cancelled(progress) ? gg_cancelled(err) : gg_out_of_memory(err);
}

#endif
