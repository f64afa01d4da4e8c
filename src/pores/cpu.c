/* The parallel stages on the CPU. */
#include <stdlib.h>

#include "pores/analysis.h"

static bool search_tile(void *context, size_t index, gg_array *out)
{
    const gg_octree *octree = context;
    const gg_tile *tile = gg_octree_tile(octree, &octree->searched, index);
    for (int room = 64;; room *= 2) {
        gg_window *windows = gg_array_room(out, (size_t)room);
        if (!windows)
            return false;
        int count = octree->routines->tile_windows(&octree->space, tile, windows, room);
        if (count <= room) {
            out->count += (size_t)count;
            return true;
        }
    }
}

typedef struct {
    const gg_octree *octree;
    const gg_window *windows;
    gg_link *links;
} linking;

static bool link_window(void *context, size_t index, gg_array *out)
{
    (void)out;
    const linking *work = context;
    work->links[index].window = work->windows[index];
    for (int side = 0; side < 2; side++)
        work->links[index].maximum[side] = work->octree->routines->maximum_beside(
            &work->octree->space, &work->windows[index], side);
    return true;
}

gridgen_status gg_cpu_find_links(gg_analysis *analysis, gg_link **links, size_t *count,
                                 gridgen_error *err)
{
    GG_TRY(gg_host_octree(analysis, err));
    gg_thread_pool *pool = &analysis->backend->pool;
    gg_octree *octree = &analysis->octree;
    gg_array windows = {.item_size = sizeof(gg_window)};
    bool done =
        gg_parallel_collect(pool, "windows", octree->searched.count, search_tile, octree, &windows);
    *count = windows.count;
    *links = done ? calloc(*count + 1, sizeof **links) : NULL;
    linking work = {octree, windows.items, *links};
    done = *links && gg_parallel_collect(pool, "cavities", *count, link_window, &work, NULL);
    free(windows.items);
    return done ? GRIDGEN_OK : gg_analysis_stopped(analysis, err);
}

typedef struct {
    const gg_octree *octree;
    const gg_probe_surface *probe;
    const gg_probe_task *volumes;
    const gg_size_task *sizes;
    gg_segment_runs runs;
} sampling;

/* Makes gg_segment_runs.run_bounds, which the caller frees. NULL without memory. */
static gg_segment *bound_runs(const gg_lattice *lattice, const gg_array *found)
{
    const gg_segment *segments = found->items;
    gg_segment *bounds = calloc(found->count / GG_SEGMENT_RUN + 1, sizeof *bounds);
    for (size_t n = 0; bounds && n < found->count; n++) {
        gg_segment *bound = &bounds[n / GG_SEGMENT_RUN];
        if (n % GG_SEGMENT_RUN == 0)
            *bound = segments[n];
        const gg_sphere_f32 from = bound->larger, to = segments[n].larger;
        double apart[3] = {to.x - from.x, to.y - from.y, to.z - from.z};
        gg_transform(apart, &lattice->cell, apart);
        const float reach = (float)gg_length(apart) + segments[n].reach + GG_SEGMENT_ERROR;
        bound->reach = gg_max_f32(bound->reach, reach);
    }
    return bounds;
}

static bool sample_tile(void *context, size_t index, gg_array *out)
{
    (void)out;
    const sampling *work = context;
    const gg_octree *octree = work->octree;
    const gg_tile *tile = gg_octree_tile(octree, &octree->measured, index);
    for (int32_t n = 0; n < gg_sample_count(tile, GG_CENTRE_SAMPLES); n += GG_CENTRE_BATCH)
        octree->routines->count_centres(&octree->space, work->probe, tile, n, work->volumes);
    if (work->volumes->wants_cover)
        for (int32_t n = 0; n < gg_sample_count(tile, GG_COVER_SAMPLES); n += GG_SAMPLE_BATCH)
            octree->routines->count_cover(&octree->space, work->probe, tile, n, work->volumes);
    return true;
}

static bool sample_block(void *context, size_t index, gg_array *out)
{
    (void)out;
    const sampling *work = context;
    work->octree->routines->count_block(&work->octree->space, work->probe, work->sizes, &work->runs,
                                        (int32_t)index);
    return true;
}

gridgen_status gg_cpu_measure(gg_analysis *analysis, const gg_probe_task *task, gridgen_error *err)
{
    gg_thread_pool *pool = &analysis->backend->pool;
    const gg_octree *octree = &analysis->octree;
    gg_surface *surface = &analysis->surface;
    gg_surface_free(surface);
    bool done = gg_surface_build(octree, pool, &task->map, task->sums.areas, surface);

    sampling work = {.octree = octree, .probe = &surface->probe, .volumes = task};
    done = done &&
           gg_parallel_collect(pool, "volumes", octree->measured.count, sample_tile, &work, NULL);
    return done ? GRIDGEN_OK : gg_analysis_stopped(analysis, err);
}

static bool find_segments(void *context, size_t index, gg_array *out)
{
    const sampling *work = context;
    const gg_pore_space *space = &work->octree->space;
    const gg_tile *tile = gg_octree_tile(work->octree, &work->octree->measured, index);
    int32_t along[3];
    const int32_t box_count = gg_edge_boxes(space, work->probe, tile, along);
    for (int32_t box = 0, room = 64; box < box_count;) {
        gg_segment *segments = gg_array_room(out, (size_t)room);
        if (!segments)
            return false;
        const int32_t count = work->octree->routines->box_segments(space, work->probe, tile, along,
                                                                   box, segments, room);
        if (count <= room) {
            out->count += (size_t)count;
            box++;
        }
        room = gg_max_int(room, count);
    }
    return true;
}

gridgen_status gg_cpu_count_sizes(gg_analysis *analysis, const gg_size_task *task,
                                  gridgen_error *err)
{
    gg_thread_pool *pool = &analysis->backend->pool;
    gg_array segments = {.item_size = sizeof(gg_segment)};
    sampling work = {.octree = &analysis->octree, .probe = &analysis->surface.probe, .sizes = task};
    bool done = gg_parallel_collect(pool, "Voronoi edges", analysis->octree.measured.count,
                                    find_segments, &work, &segments) &&
                segments.count < INT32_MAX - GG_SEGMENT_RUN;
    gg_segment *bounds = done ? bound_runs(&analysis->octree.space.lattice, &segments) : NULL;
    work.runs = (gg_segment_runs){segments.items, bounds, (int32_t)segments.count};
    done = bounds && gg_parallel_collect(pool, "pore sizes", (size_t)gg_block_count(task),
                                         sample_block, &work, NULL);
    free(bounds);
    free(segments.items);
    return done ? GRIDGEN_OK : gg_analysis_stopped(analysis, err);
}
