/* Sharing many inputs among threads. Small ones run side by side, each on a worker with a context
 * of its own. Large ones follow, one at a time on all the threads. */
#include <stdlib.h>

#include "api/context.h"
#include "api/entry.h"
#include "kernels/geometry/scalar.h"

/* Below these, a framework takes some tens of MiB at most, and every worker may hold one. */
static const size_t LARGE_FILE = 4 << 20, LARGE_ATOMS = 8000;
static const double LARGE_GRID = 1 << 25, LARGE_PORE_VOLUME = 5e5; /* points; Å³ */

/* This many streams keep a card busy. More hardware queues than CUDA's default of 8 gain nothing,
 * and 32 of them add 0.6 s to its start and end. */
enum { GPU_STREAMS = 32 };

struct gg_task_state {
    const gridgen_options *options;
    bool is_postponed;
};

typedef struct {
    gridgen_context *context;
    gridgen_task *task;
    void *data;
    size_t count;
    const gridgen_options *shares; /* two sets of options; the first has one thread more */
    int larger_shares;             /* how many workers get the first */
    bool *is_postponed;            /* for each input; NULL for a worker that is alone */
    atomic_size_t finished;
    gg_first_failure failure;
} task_loop;

bool gridgen_postpone(gridgen_context *worker, size_t file_bytes,
                      const gridgen_structure *structure, const gridgen_grid *grid)
{
    if (!worker || !worker->task)
        return false;
    const gg_framework *framework = structure ? &structure->framework : NULL;
    worker->task->is_postponed =
        file_bytes > LARGE_FILE ||
        (grid && (double)grid->shape[0] * grid->shape[1] * grid->shape[2] > LARGE_GRID) ||
        (framework &&
         (framework->atom_count > LARGE_ATOMS ||
          (worker->task->options->pores && gg_cell_volume(&framework->cell) > LARGE_PORE_VOLUME)));
    return worker->task->is_postponed;
}

/* The first worker runs on the caller's thread, so it may call back. Instead of its own task's
 * progress, it reports the share of all tasks that have finished. */
static void report_finished_tasks(void *data, const char *stage, double share)
{
    (void)stage;
    (void)share;
    task_loop *loop = data;
    gg_progress_report(&loop->context->progress, "structures",
                       (double)loop->finished / (double)loop->count);
}

static bool run_task(void *data, size_t index, int thread)
{
    task_loop *loop = data;
    gridgen_context *worker = &loop->context->workers[thread];
    struct gg_task_state state = {&loop->shares[thread >= loop->larger_shares], false};
    gridgen_error err = {"a task has failed"};
    worker->task = loop->is_postponed ? &state : NULL;
    const gridgen_status status = loop->task(loop->data, index, worker, state.options, &err);
    worker->task = NULL;
    if (state.is_postponed && loop->is_postponed)
        loop->is_postponed[index] = true;
    else
        loop->finished++;
    if (thread == 0)
        report_finished_tasks(loop, NULL, 0);
    return gg_note_failure(&loop->failure, status, &err);
}

static bool provide_workers(task_loop *loop, int count)
{
    gridgen_context *context = loop->context;
    if (count > context->worker_count) {
        gridgen_context *workers = reallocarray(context->workers, (size_t)count, sizeof *workers);
        if (!workers)
            return false;
        context->workers = workers;
    }
    while (context->worker_count < count)
        context->workers[context->worker_count++] = (gridgen_context){
            .progress.is_cancelled = context->progress.is_cancelled, .gpu.is_shared = true};
    context->workers[0].progress.report = report_finished_tasks;
    context->workers[0].progress.data = loop;
    return true;
}

/* A worker whose pores or energies the card computes sleeps much of the time, so there are then two
 * workers for each thread that is allowed. */
static int most_workers(const gridgen_options *options, bool has_grids, int threads)
{
    if (options->backend != GG_BACKEND_CUDA)
        return threads;
    const bool sleeps = (options->pores || options->energy.guests[0]) && !has_grids;
    return sleeps ? gg_min_int(2 * threads, GPU_STREAMS) : gg_min_int(threads, 2 * GPU_STREAMS);
}

/* Runs all tasks side by side, and then the postponed ones in turn, each with all the threads. */
static gridgen_status run_rounds(task_loop *loop, gridgen_options shares[2], int threads,
                                 int workers, gridgen_error *err)
{
    const gg_progress *progress = &loop->context->progress;
    gg_thread_pool pool = {.threads = workers, .progress = progress};
    shares[0].threads = threads / workers + 1;
    shares[1].threads = gg_max_int(1, threads / workers);
    loop->shares = shares;
    loop->larger_shares = threads % workers;
    bool is_done = gg_parallel_for(&pool, NULL, loop->count, run_task, loop);
    gg_thread_pool_stop(&pool);

    const bool *is_postponed = loop->is_postponed;
    shares[0].threads = shares[1].threads = threads;
    loop->is_postponed = NULL;
    for (size_t index = 0; is_done && is_postponed && index < loop->count; index++)
        if (is_postponed[index])
            is_done = !gg_is_cancelled(progress) && run_task(loop, index, 0);
    return is_done ? GRIDGEN_OK : gg_loop_failure(&loop->failure, progress, err);
}

gridgen_status gridgen_for_each(gridgen_context *context, const gridgen_options *options,
                                size_t count, bool has_grids, gridgen_task *task, void *data,
                                gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(context, err);
    GG_REQUIRE(task, err);
    if (count == 0)
        return GRIDGEN_OK;
    gridgen_options shares[2] = {*gg_options_or_defaults(options)};
    GG_TRY(gridgen_choose_backend(&shares[0], NULL, NULL, count, NULL, err));
    shares[1] = shares[0];

    const int threads = gg_options_threads(&shares[0]);
    const int workers = (int)fmin((double)count, most_workers(&shares[0], has_grids, threads));
    bool *is_postponed = workers > 1 ? calloc(count, sizeof *is_postponed) : NULL;
    task_loop loop = {context, task, data, count, .is_postponed = is_postponed};
    gridgen_status status = (workers == 1 || is_postponed) && provide_workers(&loop, workers)
                                ? run_rounds(&loop, shares, threads, workers, err)
                                : gg_out_of_memory(err);
    free(is_postponed);
    return status;
}
