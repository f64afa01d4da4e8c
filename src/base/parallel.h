/* Loops over the CPU's threads. A pool lasts for one call of the library, so no thread outlives the
 * call and a forked child starts clean. */
#ifndef GG_BASE_PARALLEL_H
#define GG_BASE_PARALLEL_H

#include <pthread.h>

#include "base/progress.h"

/* Set the first two members and zero the rest. One thread runs its loops, and then stops it. */
typedef struct {
    int threads; /* the caller's included; up to 1, no other is started */
    const gg_progress *progress;
    struct gg_pool_state *state; /* made by the first loop that is shared */
} gg_thread_pool;

/* One index of a loop. `thread` is below the pool's `threads`, and 0 for the caller's own.
 * False stops the loop. */
typedef bool gg_loop_body(void *data, size_t index, int thread);

/* Runs indices 0 to count - 1, each on the next free thread; so give each some microseconds of
 * work. If a thread cannot be started, the others do its share. Progress is reported under `stage`
 * unless that is NULL. Returns false if a body did, or if the work was cancelled. */
bool gg_parallel_for(gg_thread_pool *pool, const char *stage, size_t count, gg_loop_body *body,
                     void *data);

/* The first failure among a loop's bodies, for those that fail with a message. Start from {0}. */
typedef struct {
    atomic_bool has_failed;
    gridgen_status status;
    gridgen_error err;
} gg_first_failure;

/* Keeps a failure if it is the first. Returns whether `status` is GRIDGEN_OK, as a body should. */
bool gg_note_failure(gg_first_failure *first, gridgen_status status, const gridgen_error *err);

/* Why a loop gave false: that failure, or else as gg_stopped says. */
gridgen_status gg_loop_failure(const gg_first_failure *first, const gg_progress *progress,
                               gridgen_error *err);

/* Joins the threads. The pool may be used again. */
void gg_thread_pool_stop(gg_thread_pool *pool);

/* pthread_create with a small stack, so that many threads fit under `ulimit -v`. */
int gg_thread_start(pthread_t *thread, void *(*run)(void *), void *data);

#endif
