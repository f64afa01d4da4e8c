/* One probe's pore sizes: the Voronoi edges, with a warp for each tile; then the samples, with a
 * warp for each block of the cell. */
#include "kernels/pores/workspace.cuh"

namespace
{

constexpr unsigned WHOLE_WARP = ~0u;
static_assert(GG_PORE_THREADS == 32 && GG_PORE_THREADS * GG_SAMPLE_BATCH == GG_BLOCK_SAMPLES,
              "each thread of a warp takes one batch of a block");

struct size_work {
    gg_pore_space space;
    gg_probe_surface probe;
    gg_size_task task;
    const int32_t *measured;
    gg_pool<gg_segment> segments;
};

__global__ void __launch_bounds__(GG_PORE_THREADS)
    edge_kernel(const __grid_constant__ size_work work)
{
    const gg_tile *tile = &work.space.tiles[work.measured[blockIdx.x]];
    int32_t along[3];
    const int32_t box_count = gg_edge_boxes(&work.space, &work.probe, tile, along);
    for (int32_t box = int32_t(threadIdx.x); box < box_count; box += GG_PORE_THREADS) {
        constexpr int USUAL_ROOM = 16;
        gg_segment own[USUAL_ROOM];
        const int32_t count =
            gg_box_segments(&work.space, &work.probe, tile, along, box, own, USUAL_ROOM);
        gg_segment *kept = count > 0 ? work.segments.take(count) : nullptr;
        if (kept && count > USUAL_ROOM)
            gg_box_segments(&work.space, &work.probe, tile, along, box, kept, count);
        else
            for (int32_t n = 0; kept && n < count; n++)
                kept[n] = own[n];
    }
}

/* The threads share out the search for the segments that are near their block of the cell, and then
 * each compares those with its own samples. All 32 must call it. */
__device__ __forceinline__ void compare_with_near_segments(const size_work &work, bool wants_them,
                                                           gg_size_starts *starts)
{
    const gg_segment *segments = work.segments.items;
    const int32_t count = int32_t(*work.segments.requested);
    for (int32_t first = 0; first < count; first += GG_PORE_THREADS) {
        const int32_t own = first + int32_t(threadIdx.x);
        gg_near_images images;
        const bool is_near =
            own < count && gg_find_near_images(&starts->block, &segments[own], &images);
        for (unsigned near = __ballot_sync(WHOLE_WARP, is_near); wants_them && near;
             near &= near - 1) {
            const int32_t number = first + gg_lowest_bit(near);
            gg_compare_with_segment(starts, &segments[number], number);
        }
    }
}

__global__ void __launch_bounds__(GG_PORE_THREADS)
    size_kernel(const __grid_constant__ size_work work)
{
    if (work.segments.overflowed())
        return;
    gg_size_batch batch;
    const bool wants_segments =
        gg_begin_sizes(&work.space, &work.probe, &work.task, int32_t(blockIdx.x),
                       int32_t(threadIdx.x) * GG_SAMPLE_BATCH, &batch);
    if (__any_sync(WHOLE_WARP, wants_segments))
        compare_with_near_segments(work, wants_segments, &batch.starts);
    gg_count_sizes(&work.space, &work.probe, &work.task, work.segments.items, &batch);
}

bool try_to_count(gg_cuda_pores *pores, const gg_size_task *task, size_work &work,
                  gg_cuda_fault *fault)
{
    work = {pores->space, pores->probe, *task, pores->measured.items, {}};
    gg_staging_buffer &staging = pores->stage;
    /* What comes back is packed first, and ends with the count of segments. */
    auto pack = [&] {
        work.task.covered = staging.put<int64_t>(nullptr, task->bin_count);
        work.task.centres = staging.put<int64_t>(nullptr, task->bin_count);
        work.segments = gg_pool_in(pores->segments, staging.put<gg_counter>(nullptr, 1));
        work.probe.map = gg_put_map(staging, pores->probe.map);
    };
    if (!staging.send(pack, pores->stream, fault))
        return false;
    edge_kernel<<<unsigned(pores->measured_count), GG_PORE_THREADS, 0, pores->stream>>>(work);
    size_kernel<<<unsigned(gg_block_count(task)), GG_PORE_THREADS, 0, pores->stream>>>(work);
    return gg_finish_stage(pores, "the kernels for pore sizes", work.segments.requested + 1, fault);
}

} // namespace

bool gg_cuda_pores_count_sizes(gg_cuda_pores *pores, const gg_size_task *task, gg_cuda_fault *fault)
{
    size_work work;
    size_t segments = 4 * pores->measured_count;
    do {
        if (!pores->segments.reserve(segments, fault) || !try_to_count(pores, task, work, fault))
            return false;
        segments = *pores->stage.host_pointer(work.segments.requested);
    } while (segments > work.segments.capacity);

    const size_t bytes = size_t(task->bin_count) * sizeof *task->covered;
    memcpy(task->covered, pores->stage.host_pointer(work.task.covered), bytes);
    memcpy(task->centres, pores->stage.host_pointer(work.task.centres), bytes);
    return true;
}
