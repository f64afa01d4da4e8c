#include "energy/cuda.h"

gridgen_status gg_open_energy_gpu(gg_gpu *gpu, gridgen_error *err)
{
    gg_cuda_fault fault;
    if (gpu->energy || gg_cuda_energy_open(&gpu->energy, gpu->is_shared, &fault))
        return GRIDGEN_OK;
    gg_cuda_energy_close(gpu->energy);
    gpu->energy = NULL;
    return gg_cuda_failure(&fault, err);
}

struct gg_cuda_buffer *gg_take_gpu_buffer(gg_gpu *gpu, gg_buffer_use use)
{
    gg_cuda_buffer *buffer = gpu->buffers[use];
    gpu->buffers[use] = NULL;
    return buffer;
}

void gg_return_gpu_buffer(gg_gpu *gpu, gg_buffer_use use, struct gg_cuda_buffer *buffer)
{
    if (!gpu || !buffer)
        return;
    gg_cuda_buffer_close(gpu->buffers[use]);
    gpu->buffers[use] = buffer;
}

/* How many planes one launch takes: about a tenth of a second's work on a small GPU. That bounds
 * the scratch memory, and lets the work be cancelled. */
static int32_t planes_at_once(const gg_energy_grid *energies)
{
    const double most_pairs = energies->is_tiled ? 4e10 : 1e9, most_points = 1 << 25;
    const double tried = gg_lj_sum_neighbours(&energies->sum) +
                         (energies->is_tiled ? 1 : energies->sum.args.lattice.atom_count);
    const double planes =
        fmin(most_points, most_pairs / tried) / energies->shape[1] / energies->shape[2];
    const int32_t layer = 2 * GG_TILE_EDGE;
    return planes < layer ? (int32_t)fmax(1, planes)
                          : (int32_t)fmin(planes, 1 << 16) / layer * layer;
}

gridgen_status gg_energy_grid_fill_on_gpu(const gg_energy_grid *energies, gg_backend *backend,
                                          const gg_energy_slab *slab,
                                          const gridgen_gpu_memory *memory, gridgen_error *err)
{
    gg_cuda_fault fault;
    GG_TRY(gg_open_energy_gpu(backend->gpu, err));
    if (!gg_cuda_energy_load(backend->gpu->energy, &energies->sum.args, &fault))
        return gg_cuda_failure(&fault, err);
    const int32_t end = slab->first_plane + slab->planes, most = planes_at_once(energies);
    for (gg_energy_slab part = *slab; part.first_plane < end; part.first_plane += part.planes) {
        part.planes = gg_min_int(most, end - part.first_plane);
        if (!gg_cuda_energy_fill(backend->gpu->energy, &part,
                                 energies->is_tiled ? &energies->tile : NULL, memory, &fault))
            return gg_cuda_failure(&fault, err);
        if (gg_is_cancelled(backend->pool.progress))
            return gg_cancelled(err);
        for (int g = 0; g < energies->sum.args.guest_count; g++)
            part.values[g] += gg_slab_points(&part);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_sample_on_gpu(gg_sampler *sampler, gridgen_error *err)
{
    const gg_energy_source *source = &sampler->source;
    const gg_brick_job job = {.bricks = sampler->bricks.items,
                              .requests = sampler->requests.items,
                              .weightings = sampler->weightings,
                              .brick_count = sampler->bricks.count,
                              .request_count = sampler->requests.count,
                              .weighting_count = (size_t)sampler->weighting_count,
                              .array_count = source->array_count,
                              .ceiling = gg_sampler_ceiling(sampler)};
    if (gg_is_cancelled(sampler->backend->pool.progress))
        return gg_cancelled(err);
    GG_TRY(gg_open_energy_gpu(sampler->backend->gpu, err));
    gg_cuda_energy *gpu = sampler->backend->gpu->energy;
    gg_cuda_bricks on_gpu;
    gg_cuda_fault fault;
    const gg_brick_summary *summaries;
    if (!gg_cuda_energy_send_bricks(gpu, &job, &on_gpu, &fault) ||
        !source->launch(source->data, gpu, &on_gpu, &fault) ||
        !gg_cuda_energy_summarise(gpu, &on_gpu, &summaries, &fault))
        return gg_cuda_failure(&fault, err);
    gg_brick_summary *const *targets = sampler->targets.items;
    for (size_t n = 0; n < job.request_count; n++)
        *targets[n] = summaries[n];
    return GRIDGEN_OK;
}
