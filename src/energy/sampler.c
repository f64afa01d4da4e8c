#include "energy/sampler.h"

#include <stdlib.h>

#include "energy/cuda.h"

/* A full queue takes one core about a tenth of a second. With fewer than LEAST_FOR_GPU bricks, the
 * CPU is done before a GPU would have answered. */
enum { BRICKS_AT_ONCE = 1 << 14, LEAST_FOR_GPU = 24 };

/* Å: the longest diagonal of the box around a run's bricks. */
static const double RUN_DIAGONAL = 12;

void gg_sampler_free(gg_sampler *sampler)
{
    free(sampler->bricks.items);
    free(sampler->requests.items);
    free(sampler->targets.items);
    free(sampler->runs.items);
    free(sampler->values);
}

int32_t gg_sampler_add_weighting(gg_sampler *sampler, gg_weighting weighting)
{
    sampler->weightings[sampler->weighting_count] = weighting;
    return sampler->weighting_count++;
}

static bool append(gg_array *array, const void *item, size_t size)
{
    array->item_size = size;
    void *room = gg_array_room(array, 1);
    if (room) {
        memcpy(room, item, size);
        array->count++;
    }
    return room != NULL;
}

/* ---- On the CPU ---- */

/* Where a run starts, among the bricks and the requests. */
typedef struct {
    size_t brick, request;
} run_start;

typedef struct {
    gg_sampler *sampler;
    const gg_brick *bricks;
    int32_t array; /* for gg_sampler_values, as is `values` */
    float *values;
} run_loop;

/* Divides the bricks into runs, and ends the list with a start past the last. The runs depend on
 * the bricks alone, so the number of threads changes no result. */
static bool cut_runs(gg_sampler *sampler, const gg_brick *bricks, size_t count)
{
    const gg_summary_request *requests = sampler->requests.items;
    const double step = cbrt(fabs(gg_matrix_determinant(&sampler->lattice->step)));
    const double longest = RUN_DIAGONAL * RUN_DIAGONAL / (step * step);
    double low[3] = {0}, high[3] = {0}, centre[3];
    run_start start = {0, 0};
    sampler->runs.count = 0;
    for (size_t n = 0; n <= count; n++) {
        gg_brick_centre(&bricks[n - (n == count)], centre);
        for (int k = 0; k < 3; k++) {
            low[k] = gg_min_f64(low[k], centre[k]);
            high[k] = gg_max_f64(high[k], centre[k]);
        }
        if (n > 0 && n < count && n - start.brick < GG_RUN_BRICKS &&
            gg_distance_squared(low, high) <= longest)
            continue;
        start.brick = n;
        while (start.request < sampler->requests.count && (size_t)requests[start.request].brick < n)
            start.request++;
        if (!append(&sampler->runs, &start, sizeof start))
            return false;
        gg_copy(centre, low);
        gg_copy(centre, high);
    }
    return true;
}

static size_t values_of_brick(const gg_sampler *sampler)
{
    return (size_t)sampler->source.array_count * GG_BRICK_POINTS;
}

#define DEFINE_SUMMARY(set, attributes, lanes)                                                     \
    __attribute__(attributes) static void set##_summarise(                                         \
        const float *values, uint64_t mask, const gg_weighting *weighting, gg_brick_summary *out)  \
    {                                                                                              \
        gg_summarise_brick(values, mask, weighting, out);                                          \
    }
#define LIST_SUMMARY(set, attributes, lanes) set##_summarise,

GG_FOR_EACH_SIMD(DEFINE_SUMMARY)

static void (*const SUMMARISE[])(const float *, uint64_t, const gg_weighting *,
                                 gg_brick_summary *) = {GG_FOR_EACH_SIMD(LIST_SUMMARY)};

static bool do_run(void *data, size_t index, int thread)
{
    const run_loop *loop = data;
    const gg_sampler *sampler = loop->sampler;
    const run_start *run = (const run_start *)sampler->runs.items + index;
    const gg_summary_request *requests = sampler->requests.items;
    gg_brick_summary *const *targets = sampler->targets.items;
    const size_t stride = values_of_brick(sampler), count = run[1].brick - run->brick;
    float *values = &sampler->values[(size_t)thread * GG_RUN_BRICKS * stride];
    if (!sampler->source.fill(sampler->source.data, thread, &loop->bricks[run->brick], count,
                              gg_sampler_ceiling(sampler), values))
        return false;
    for (size_t n = run->request; n < run[1].request; n++)
        SUMMARISE[sampler->backend->simd](
            &values[((size_t)requests[n].brick - run->brick) * stride], requests[n].mask,
            &sampler->weightings[requests[n].weighting], targets[n]);
    for (size_t n = 0; loop->values && n < count; n++)
        memcpy(&loop->values[(run->brick + n) * GG_BRICK_POINTS],
               &values[n * stride + (size_t)loop->array * GG_BRICK_POINTS],
               GG_BRICK_POINTS * sizeof *values);
    return true;
}

static gridgen_status run_on_cpu(run_loop loop, size_t count, gridgen_error *err)
{
    gg_sampler *sampler = loop.sampler;
    gg_thread_pool *pool = &sampler->backend->pool;
    const size_t bytes = GG_RUN_BRICKS * values_of_brick(sampler) * sizeof(float);
    if (count == 0)
        return GRIDGEN_OK;
    if (!sampler->values)
        sampler->values = aligned_alloc(64, (size_t)gg_max_int(1, pool->threads) * bytes);
    if (!sampler->values || !cut_runs(sampler, loop.bricks, count) ||
        !gg_parallel_for(pool, NULL, sampler->runs.count - 1, do_run, &loop))
        return gg_stopped(pool->progress, err);
    return GRIDGEN_OK;
}

gridgen_status gg_sampler_values(gg_sampler *sampler, const gg_brick *bricks, size_t count,
                                 int32_t array, float *values, gridgen_error *err)
{
    return run_on_cpu((run_loop){sampler, bricks, array, values}, count, err);
}

/* ---- On either backend ---- */

gridgen_status gg_sampler_finish(gg_sampler *sampler, gridgen_error *err)
{
    const size_t count = sampler->bricks.count;
    const size_t least = sampler->source.fill ? LEAST_FOR_GPU : 1;
    const gridgen_status status =
        sampler->backend->gpu && sampler->source.launch && count >= least
            ? gg_sample_on_gpu(sampler, err)
            : run_on_cpu((run_loop){sampler, sampler->bricks.items, 0, NULL}, count, err);
    sampler->bricks.count = sampler->requests.count = sampler->targets.count = 0;
    return status;
}

gridgen_status gg_sampler_request(gg_sampler *sampler, gg_brick brick, int32_t weighting,
                                  uint64_t mask, gg_brick_summary *target, gridgen_error *err)
{
    gg_array *bricks = &sampler->bricks;
    if (bricks->count == 0 ||
        memcmp((gg_brick *)bricks->items + bricks->count - 1, &brick, sizeof brick) != 0) {
        if (bricks->count == BRICKS_AT_ONCE)
            GG_TRY(gg_sampler_finish(sampler, err));
        if (!append(bricks, &brick, sizeof brick))
            return gg_out_of_memory(err);
    }
    const gg_summary_request request = {mask, (int32_t)bricks->count - 1, weighting};
    if (!append(&sampler->requests, &request, sizeof request) ||
        !append(&sampler->targets, &target, sizeof(gg_brick_summary *)))
        return gg_out_of_memory(err);
    return GRIDGEN_OK;
}

gg_listed_brick *gg_brick_list_add(gg_brick_list *list, uint64_t key, uint64_t mask)
{
    if (!gg_array_reserve(list->items, list->capacity, list->count + 1))
        return NULL;
    gg_listed_brick *added = &list->items[list->count++];
    added->key = key;
    added->mask = mask;
    added->is_known = false;
    return added;
}

gridgen_status gg_sample_lists(gg_sampler *sampler, gg_brick_list *const *lists, int count,
                               gridgen_error *err)
{
    size_t done[GG_MOST_WEIGHTINGS] = {0};
    for (size_t merged = 0;; merged++) {
        uint64_t key = UINT64_MAX;
        for (int n = 0; n < count; n++)
            if (done[n] < lists[n]->count && lists[n]->items[done[n]].key < key)
                key = lists[n]->items[done[n]].key;
        if (key == UINT64_MAX)
            return gg_sampler_finish(sampler, err);
        const int32_t level = lists[0]->level;
        const gg_brick brick = gg_brick_of_key(sampler->lattice, key, level);
        if (merged % BRICKS_AT_ONCE == 0)
            gg_progress_report(sampler->backend->pool.progress, level ? "refining" : "adsorption",
                               (double)(key >> 3 * level) / (double)sampler->lattice->count);
        for (int n = 0; n < count; n++) {
            if (done[n] == lists[n]->count || lists[n]->items[done[n]].key != key)
                continue;
            gg_listed_brick *listed = &lists[n]->items[done[n]++];
            if (!listed->is_known)
                GG_TRY(gg_sampler_request(sampler, brick, lists[n]->weighting, listed->mask,
                                          &listed->summary, err));
            listed->is_known = true;
        }
    }
}
