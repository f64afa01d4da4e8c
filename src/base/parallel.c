#include "base/parallel.h"

#include <locale.h>
#include <stdlib.h>

typedef struct {
    gg_loop_body *body;
    void *data;
    size_t count;
    atomic_size_t next;
    atomic_bool has_stopped;
} loop;

struct gg_pool_state {
    const gg_progress *progress;
    locale_t locale;      /* the caller's */
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t loop_began, loop_ended;
    loop *open;                  /* the loop that threads may still join, or NULL */
    size_t loops_run;            /* tells a thread whether it has already joined the open loop */
    int started, numbered, busy; /* threads: created, running, and inside the open loop */
    bool is_stopping;
    pthread_t threads[];
};

static void take_indices(loop *work, const gg_progress *progress, const char *stage, int thread)
{
    for (size_t index; !work->has_stopped && (index = work->next++) < work->count;) {
        if (stage)
            gg_progress_report(progress, stage, (double)index / (double)work->count);
        if (gg_is_cancelled(progress) || !work->body(work->data, index, thread))
            work->has_stopped = true;
    }
}

static void *serve_loops(void *data)
{
    struct gg_pool_state *state = data;
    uselocale(state->locale);
    pthread_mutex_lock(&state->lock);
    const int thread = ++state->numbered;
    for (size_t last_joined = 0; !state->is_stopping;) {
        loop *work = state->open;
        if (!work || last_joined == state->loops_run) {
            pthread_cond_wait(&state->loop_began, &state->lock);
            continue;
        }
        last_joined = state->loops_run;
        state->busy++;
        pthread_mutex_unlock(&state->lock);
        take_indices(work, state->progress, NULL, thread);
        pthread_mutex_lock(&state->lock);
        if (--state->busy == 0)
            pthread_cond_signal(&state->loop_ended);
    }
    pthread_mutex_unlock(&state->lock);
    return NULL;
}

int gg_thread_start(pthread_t *thread, void *(*run)(void *), void *data)
{
    const size_t stack_bytes = 2 << 20; /* the deepest use, nested JSON, takes 0.2 MiB */
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure)
        return failure;
    pthread_attr_setstacksize(&attributes, stack_bytes);
    failure = pthread_create(thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    return failure;
}

static struct gg_pool_state *new_state(const gg_thread_pool *pool)
{
    struct gg_pool_state *state = malloc(sizeof *state + (size_t)pool->threads * sizeof(pthread_t));
    if (state)
        *state = (struct gg_pool_state){
            .progress = pool->progress,
            .locale = uselocale((locale_t)0),
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .loop_began = PTHREAD_COND_INITIALIZER,
            .loop_ended = PTHREAD_COND_INITIALIZER,
        };
    return state;
}

static void open_loop(gg_thread_pool *pool, loop *work)
{
    struct gg_pool_state *state = pool->state;
    pthread_mutex_lock(&state->lock);
    state->open = work;
    state->loops_run++;
    pthread_mutex_unlock(&state->lock);
    pthread_cond_broadcast(&state->loop_began);
    while (state->started + 1 < pool->threads && work->next + 1 < work->count &&
           gg_thread_start(&state->threads[state->started], serve_loops, state) == 0)
        state->started++;
}

static void close_loop(struct gg_pool_state *state)
{
    pthread_mutex_lock(&state->lock);
    state->open = NULL;
    while (state->busy > 0)
        pthread_cond_wait(&state->loop_ended, &state->lock);
    pthread_mutex_unlock(&state->lock);
}

bool gg_parallel_for(gg_thread_pool *pool, const char *stage, size_t count, gg_loop_body *body,
                     void *data)
{
    loop work = {.body = body, .data = data, .count = count};
    const bool is_shared =
        pool->threads > 1 && count > 1 && (pool->state || (pool->state = new_state(pool)));
    if (is_shared)
        open_loop(pool, &work);
    take_indices(&work, pool->progress, stage, 0);
    if (is_shared)
        close_loop(pool->state);
    return !work.has_stopped;
}

bool gg_note_failure(gg_first_failure *first, gridgen_status status, const gridgen_error *err)
{
    if (status != GRIDGEN_OK && !atomic_exchange(&first->has_failed, true)) {
        first->status = status;
        first->err = *err;
    }
    return status == GRIDGEN_OK;
}

gridgen_status gg_loop_failure(const gg_first_failure *first, const gg_progress *progress,
                               gridgen_error *err)
{
    if (!first->has_failed)
        return gg_stopped(progress, err);
    *err = first->err;
    return first->status;
}

void gg_thread_pool_stop(gg_thread_pool *pool)
{
    struct gg_pool_state *state = pool->state;
    if (!state)
        return;
    pthread_mutex_lock(&state->lock);
    state->is_stopping = true;
    pthread_mutex_unlock(&state->lock);
    pthread_cond_broadcast(&state->loop_began);
    for (int n = 0; n < state->started; n++)
        pthread_join(state->threads[n], NULL);
    free(state);
    pool->state = NULL;
}
