/* One probe's areas, and then its volumes, with a warp for each batch of samples. */
#define GG_TEAM_THREADS 32
#include "kernels/pores/workspace.cuh"

namespace
{

/* A tile's batches of samples are shared among `parts` tasks. Task n takes every `parts`-th batch
 * of measured tile n / parts. */
template <int32_t Samples, int32_t Batch>
__global__ void __launch_bounds__(GG_TASK_THREADS, 1)
    volume_kernel(const __grid_constant__ gg_measure_work work, uint32_t parts)
{
    gg_share_tasks(work.arcs.overflowed() ? 0 : work.measured_count * parts, [&](size_t n) {
        const gg_tile *tile = &work.space.tiles[work.measured[uint32_t(n) / parts]];
        const int32_t count = gg_sample_count(tile, Samples);
        for (int32_t first = uint32_t(n) % parts * Batch; first < count; first += parts * Batch) {
            if (Samples == GG_CENTRE_SAMPLES)
                gg_count_centres(&work.space, &work.probe, tile, first, &work.task);
            else
                gg_count_cover(&work.space, &work.probe, tile, first, &work.task);
        }
    });
}

/* `parts` is about the number of batches in a tile of mean size. */
template <int32_t Samples, int32_t Batch>
void count_volumes(const gg_measure_work &work, cudaStream_t stream)
{
    uint32_t parts = 1;
    while (2 * parts * work.measured_count * Batch <= Samples)
        parts *= 2;
    volume_kernel<Samples, Batch>
        <<<gg_task_blocks(work.measured_count * parts), GG_TASK_THREADS, 0, stream>>>(work, parts);
}

/* Calls `visit` with each array of sums in the task, its place in `work`, and its length. */
template <typename Visit>
void each_sum(const gg_probe_task *task, gg_measure_work &work, Visit visit)
{
    visit(task->sums.void_volume, work.task.sums.void_volume, 1);
    visit(task->sums.shell, work.task.sums.shell, 3);
    visit(task->sums.volumes, work.task.sums.volumes, task->map.region_count);
    visit(task->sums.areas, work.task.sums.areas, task->map.region_count);
}

/* What comes back is packed first, and ends with the count of arcs. */
void pack(gg_cuda_pores *pores, const gg_probe_task *task, gg_measure_work &work)
{
    gg_staging_buffer &staging = pores->stage;
    each_sum(task, work, [&](const int64_t *sums, int64_t *&on_device, int32_t count) {
        on_device = staging.put(sums, count);
    });
    work.arcs = gg_pool_in(pores->arcs, staging.put<gg_counter>(nullptr, 1));
    work.probe.map = gg_put_map(staging, task->map);
}

bool try_to_measure(gg_cuda_pores *pores, const gg_probe_task *task, gg_measure_work &work,
                    gg_cuda_fault *fault)
{
    pores->probe = {task->map, pores->surfaces.items, pores->arcs.items};
    work = {pores->space,          pores->probe,          *task, pores->measured.items,
            pores->measured_count, pores->surfaces.items, {}};
    cudaStream_t stream = pores->stream;
    if (!pores->stage.send([&] { pack(pores, task, work); }, stream, fault))
        return false;
    gg_launch_surface(work, stream);
    count_volumes<GG_CENTRE_SAMPLES, GG_CENTRE_BATCH>(work, stream);
    if (task->wants_cover)
        count_volumes<GG_COVER_SAMPLES, GG_SAMPLE_BATCH>(work, stream);
    return gg_finish_stage(pores, "the kernels for areas and volumes", work.arcs.requested + 1,
                           fault);
}

} // namespace

bool gg_cuda_pores_measure(gg_cuda_pores *pores, const gg_probe_task *task, gg_cuda_fault *fault)
{
    if (!pores->surfaces.reserve(pores->tile_count, fault))
        return false;
    gg_measure_work work;
    size_t arcs = 2 * pores->measured_count;
    do {
        if (!pores->arcs.reserve(arcs, fault) || !try_to_measure(pores, task, work, fault))
            return false;
        arcs = *pores->stage.host_pointer(work.arcs.requested);
    } while (arcs > work.arcs.capacity);

    each_sum(task, work, [&](int64_t *sums, int64_t *on_device, int32_t count) {
        for (int32_t n = 0; n < count; n++)
            sums[n] = pores->stage.host_pointer(on_device)[n];
    });
    return true;
}
