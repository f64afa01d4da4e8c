#include "field/distance.h"

#include <stdlib.h>

#include "field/cpu_tile.h"
#include "kernels/distance/device.h"
#include "kernels/geometry/distance/point.h"

/* The most atom images that a tile should gather. */
static const double CPU_TILE_IMAGES = 4000, GPU_TILE_IMAGES = 1200;

enum { SMALLEST_GPU_TILE = 16 * 16 * 16, LARGEST_GPU_TILE = 32 * 32 * 32 }; /* points */
enum { GPU_SLAB_BYTES = 16 << 20, SLAB_BYTES_PER_THREAD = 2 << 20 };

static gridgen_status open_gpu_field(gg_gpu *gpu, gridgen_error *err)
{
    gg_cuda_fault fault;
    if (gpu->field || gg_cuda_field_open(&gpu->field, &fault))
        return GRIDGEN_OK;
    gg_cuda_field_close(gpu->field);
    gpu->field = NULL;
    return gg_cuda_failure(&fault, err);
}

static gridgen_status load_on_gpu(gg_distance_field *field, const gridgen_grid *grid, gg_gpu *gpu,
                                  gridgen_error *err)
{
    /* Large tiles gather less often, but a small grid must still give the card enough blocks. */
    const double wanted_blocks = 400, points = (double)gg_grid_points(grid) / wanted_blocks;
    gg_field_plan_tile(&field->plan,
                       (int32_t)fmax(SMALLEST_GPU_TILE, fmin(points, LARGEST_GPU_TILE)),
                       GPU_TILE_IMAGES, field->tile);
    field->slab_planes = gg_field_plan_slab_planes(&field->plan, field->tile[0], GPU_SLAB_BYTES);

    GG_TRY(open_gpu_field(gpu, err));
    field->on_gpu = gpu->field;
    gpu->field = NULL;
    gg_cuda_fault fault;
    if (!gg_cuda_field_load(field->on_gpu, &field->plan.args, field->tile, !gpu->is_shared, &fault))
        return gg_cuda_failure(&fault, err);
    return GRIDGEN_OK;
}

gridgen_status gg_distance_open(gg_distance_field *field, const gg_framework *framework,
                                const gridgen_grid *grid, gg_kernel kernel, bool wants_nearest,
                                gg_backend *backend, gridgen_error *err)
{
    *field = (gg_distance_field){0};
    GG_TRY(gg_field_plan_build(framework, grid, kernel, wants_nearest, &field->plan, err));
    if (backend->gpu)
        return load_on_gpu(field, grid, backend->gpu, err);
    gg_field_plan_tile(&field->plan, GG_CPU_TILE_POINTS, CPU_TILE_IMAGES, field->tile);
    gg_field_plan_shrink_tile(&field->plan, field->tile);
    /* Small slabs stay in the cache until they are written; each thread still gets many tiles. */
    field->slab_planes = gg_field_plan_slab_planes(
        &field->plan, field->tile[0], (size_t)backend->pool.threads * SLAB_BYTES_PER_THREAD);
    return GRIDGEN_OK;
}

/* Works in parts, which bounds the card's scratch memory and lets the work be cancelled. */
static gridgen_status fill_on_gpu(gg_distance_field *field, const gg_progress *progress,
                                  gg_slab *slab, const gridgen_gpu_memory *memory,
                                  gridgen_error *err)
{
    const int32_t *shape = field->plan.args.constants.grid.shape;
    /* With no copy to the host, the tiled kernel is so quick that parts can be larger. */
    const bool is_quick = memory && field->plan.args.method == GG_METHOD_TILED;
    const int32_t part_planes = field->slab_planes * (is_quick ? 16 : 1);
    gg_cuda_fault fault;
    for (int32_t done = 0; done < slab->planes; done += part_planes) {
        if (gg_is_cancelled(progress))
            return gg_cancelled(err);
        const size_t skipped = (size_t)done * (size_t)shape[1] * (size_t)shape[2];
        const gg_slab part = {.first_plane = slab->first_plane + done,
                              .planes = gg_min_int(part_planes, slab->planes - done),
                              .distance = slab->distance + skipped,
                              .nearest = slab->nearest ? slab->nearest + skipped : NULL};
        if (!gg_cuda_field_launch(field->on_gpu, &part, memory, &fault) ||
            !gg_cuda_field_finish(field->on_gpu, &slab->min, &slab->max, &fault))
            return gg_cuda_failure(&fault, err);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_distance_fill(gg_distance_field *field, gg_backend *backend, gg_slab *slab,
                                const gridgen_gpu_memory *memory, gridgen_error *err)
{
    slab->min = INFINITY;
    slab->max = -INFINITY;
    if (field->on_gpu)
        return fill_on_gpu(field, backend->pool.progress, slab, memory, err);
    if (!gg_cpu_fill_slab(&field->plan.args, field->tile, backend, slab))
        return gg_stopped(backend->pool.progress, err);
    return GRIDGEN_OK;
}

void gg_distance_close(gg_distance_field *field, gg_backend *backend)
{
    if (field->on_gpu && backend->gpu) { /* a forked child has no GPU to give it back to */
        gg_cuda_field_unload(field->on_gpu);
        gg_cuda_field_close(backend->gpu->field);
        backend->gpu->field = field->on_gpu;
    }
    gg_field_plan_free(&field->plan);
}

/* ---- Many frameworks in a launch ---- */

/* The frameworks of one launch. The host prepares the next while the card works on this. */
typedef struct {
    gg_field_source *source;
    void *data;
    size_t first;
    gg_field_plan *plans;
    gg_field_job *jobs;
    gg_first_failure failure;
} launch_group;

static bool plan_job(void *data, size_t index, int thread)
{
    (void)thread;
    launch_group *group = data;
    gg_field_plan *plan = &group->plans[index];
    const gg_framework *framework;
    gridgen_grid grid;
    gridgen_error err;
    gg_field_plan_free(plan);
    gridgen_status status =
        group->source(group->data, group->first + index, &framework, &grid, &err);
    if (status == GRIDGEN_OK)
        status = gg_field_plan_build(framework, &grid, GG_KERNEL_TILED, false, plan, &err);
    if (status == GRIDGEN_OK) {
        group->jobs[index].args = &plan->args;
        gg_field_plan_tile(plan, LARGEST_GPU_TILE, GPU_TILE_IMAGES, group->jobs[index].tile);
    }
    return gg_note_failure(&group->failure, status, &err);
}

static gridgen_status launch_groups(gg_backend *backend, launch_group *group, size_t group_size,
                                    size_t count, size_t points, float *out,
                                    const gridgen_gpu_memory *memory, gridgen_error *err)
{
    gg_cuda_fault fault;
    for (; group->first < count; group->first += group_size) {
        const size_t left = count - group->first, size = left < group_size ? left : group_size;
        gg_progress_report(backend->pool.progress, "fields", (double)group->first / (double)count);
        if (!gg_parallel_for(&backend->pool, NULL, size, plan_job, group))
            return gg_loop_failure(&group->failure, backend->pool.progress, err);
        if (!gg_cuda_fields_launch(backend->gpu->field, group->jobs, size,
                                   out + group->first * points, memory, &fault))
            return gg_cuda_failure(&fault, err);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_distance_fill_many(gg_backend *backend, gg_field_source *source, void *data,
                                     size_t count, size_t points, float *out,
                                     const gridgen_gpu_memory *memory, gridgen_error *err)
{
    const double most_frameworks = 512;
    const size_t size =
        (size_t)fmax(1, fmin(most_frameworks, GG_MOST_LAUNCH_POINTS / (double)points));
    GG_TRY(open_gpu_field(backend->gpu, err));
    launch_group group = {.source = source,
                          .data = data,
                          .plans = calloc(size, sizeof *group.plans),
                          .jobs = calloc(size, sizeof *group.jobs)};
    gridgen_status status = group.plans && group.jobs ? launch_groups(backend, &group, size, count,
                                                                      points, out, memory, err)
                                                      : gg_out_of_memory(err);
    gg_cuda_fault fault;
    if (!gg_cuda_field_wait(backend->gpu->field, &fault) && status == GRIDGEN_OK)
        status = gg_cuda_failure(&fault, err);
    for (size_t n = 0; group.plans && n < size; n++)
        gg_field_plan_free(&group.plans[n]);
    free(group.plans);
    free(group.jobs);
    return status;
}

/* ---- Single points ---- */

enum { POINTS_PER_INDEX = 256, POINTS_PER_LAUNCH = 1 << 22 };

typedef struct {
    const gg_cell_list *bins;
    const double *points;
    size_t count;
    float *distances;
} point_loop;

static bool fill_points(void *data, size_t index, int thread)
{
    (void)thread;
    const point_loop *loop = data;
    for (size_t n = index * POINTS_PER_INDEX; n < loop->count && n / POINTS_PER_INDEX == index; n++)
        loop->distances[n] = gg_distance_at(&loop->bins->lattice, gg_cell_list_table(loop->bins),
                                            &loop->points[3 * n]);
    return true;
}

static gridgen_status fill_points_on_gpu(const point_loop *loop, gg_backend *backend,
                                         gridgen_error *err)
{
    GG_TRY(open_gpu_field(backend->gpu, err));
    const gg_field_args args = {.constants.lattice = loop->bins->lattice,
                                .table = gg_cell_list_table(loop->bins),
                                .bin_count = gg_bin_count(loop->bins)};
    gg_cuda_fault fault;
    for (size_t first = 0; first < loop->count; first += POINTS_PER_LAUNCH) {
        const size_t left = loop->count - first;
        if (gg_is_cancelled(backend->pool.progress))
            return gg_cancelled(err);
        if (!gg_cuda_field_at_points(backend->gpu->field, &args, &loop->points[3 * first],
                                     left < POINTS_PER_LAUNCH ? left : POINTS_PER_LAUNCH,
                                     &loop->distances[first], &fault))
            return gg_cuda_failure(&fault, err);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_distance_at_points(const gg_framework *framework, gg_backend *backend,
                                     const double *points, size_t count, float *distances,
                                     gridgen_error *err)
{
    gg_cell_list bins;
    point_loop loop = {&bins, points, count, distances};
    gridgen_status status = gg_cell_list_build(framework, &framework->cell, &bins, err);
    if (status == GRIDGEN_OK) {
        gg_cell_list_drop_buried(&bins, framework, GG_DROP_IN_CROWDED_BINS, NULL);
        if (backend->gpu)
            status = fill_points_on_gpu(&loop, backend, err);
        else if (!gg_parallel_for(&backend->pool, "distances",
                                  GG_DIVIDE_UP(count, POINTS_PER_INDEX), fill_points, &loop))
            status = gg_cancelled(err);
    }
    gg_cell_list_free(&bins);
    return status;
}
