/* The parallel stages on a GPU: an adapter to kernels/pores/device.h. */
#include <stdlib.h>

#include "kernels/pores/device.h"
#include "pores/analysis.h"

static gridgen_status failure(const gg_analysis *analysis, const gg_cuda_fault *fault,
                              gridgen_error *err)
{
    if (fault->bytes_wanted == 0)
        return gg_cuda_failure(fault, err);
    gg_pores_memory_message(analysis->framework->atom_count, fault->bytes_wanted, err);
    gg_error_prefix(err, "on the GPU");
    return GRIDGEN_OUT_OF_MEMORY;
}

/* A stage on the card cannot be stopped, so cancelling takes effect before the next. */
static gridgen_status begin_stage(const gg_analysis *analysis, double share_done,
                                  gridgen_error *err)
{
    const gg_progress *progress = analysis->backend->pool.progress;
    gg_progress_report(progress, "pores", share_done);
    return gg_is_cancelled(progress) ? gg_cancelled(err) : GRIDGEN_OK;
}

/* Opens the GPU's workspace on first use. It keeps its stream and buffers from one analysis to the
 * next. */
static gridgen_status open_workspace(gg_gpu *gpu, gridgen_error *err)
{
    gg_cuda_fault fault;
    if (gpu->pores || gg_cuda_pores_open(&gpu->pores, &fault))
        return GRIDGEN_OK;
    gg_cuda_pores_close(gpu->pores);
    gpu->pores = NULL;
    return gg_cuda_failure(&fault, err);
}

gridgen_status gg_gpu_find_links(gg_analysis *analysis, gg_link **links, size_t *count,
                                 gridgen_error *err)
{
    gg_gpu *gpu = analysis->backend->gpu;
    GG_TRY(open_workspace(gpu, err));
    GG_TRY(begin_stage(analysis, 0, err));
    const gg_pore_space space = gg_pore_atoms_space(&analysis->atoms);
    gg_cuda_fault fault;
    const gg_link *found;
    if (!gg_cuda_pores_link(gpu->pores, &space, &found, count, &fault))
        return failure(analysis, &fault, err);
    *links = calloc(*count + 1, sizeof **links);
    if (!*links)
        return gg_analysis_stopped(analysis, err);
    memcpy(*links, found, *count * sizeof **links);
    return GRIDGEN_OK;
}

gridgen_status gg_gpu_fetch_octree(gg_analysis *analysis, gridgen_error *err)
{
    gg_cuda_octree copy;
    gg_cuda_fault fault;
    if (!gg_cuda_pores_fetch_octree(analysis->backend->gpu->pores, &copy, &fault))
        return failure(analysis, &fault, err);
    gg_octree *octree = &analysis->octree;
    *octree = (gg_octree){.space = gg_pore_atoms_space(&analysis->atoms),
                          .routines = analysis->atoms.routines,
                          .tiles.count = copy.tile_count};
    octree->space.tiles = copy.tiles;
    octree->space.images = copy.images;
    return GRIDGEN_OK;
}

gridgen_status gg_gpu_measure(gg_analysis *analysis, const gg_probe_task *task, gridgen_error *err)
{
    GG_TRY(begin_stage(analysis, 2.0 / 3, err));
    gg_cuda_fault fault;
    return gg_cuda_pores_measure(analysis->backend->gpu->pores, task, &fault)
               ? GRIDGEN_OK
               : failure(analysis, &fault, err);
}

gridgen_status gg_gpu_count_sizes(gg_analysis *analysis, const gg_size_task *task,
                                  gridgen_error *err)
{
    GG_TRY(begin_stage(analysis, 2.0 / 3, err));
    gg_cuda_fault fault;
    return gg_cuda_pores_count_sizes(analysis->backend->gpu->pores, task, &fault)
               ? GRIDGEN_OK
               : failure(analysis, &fault, err);
}
