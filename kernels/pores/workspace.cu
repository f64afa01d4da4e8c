/* Opening and closing the workspace, and waiting for its stream. */
#include "kernels/pores/workspace.cuh"

#include <stdlib.h>

bool gg_cuda_pores_open(gg_cuda_pores **opened, gg_cuda_fault *fault)
{
    if (!gg_host_allocate(*opened, 1, fault))
        return false;
    gg_cuda_pores *pores = *opened;
    GG_CUDA(cudaStreamCreateWithFlags, &pores->stream, cudaStreamNonBlocking);
    GG_CUDA(cudaEventCreateWithFlags, &pores->finished,
            cudaEventBlockingSync | cudaEventDisableTiming);
    return true;
}

/* Every result has been fetched and checked by now, so a failure here loses nothing. */
void gg_cuda_pores_close(gg_cuda_pores *pores)
{
    if (!pores)
        return;
    gg_cuda_fault fault;
    gg_release_all(&fault, pores->atoms.host, pores->atoms.device, pores->stage.host,
                   pores->stage.device, pores->tiles, pores->images, pores->measured,
                   pores->searched, pores->windows, pores->scratch_windows, pores->links,
                   pores->octree, pores->surfaces, pores->arcs, pores->segments);
    if (pores->finished)
        gg_cuda_succeeded(cudaEventDestroy(pores->finished), "cudaEventDestroy", &fault);
    if (pores->stream)
        gg_cuda_succeeded(cudaStreamDestroy(pores->stream), "cudaStreamDestroy", &fault);
    free(pores);
}

bool gg_await_stage(gg_cuda_pores *pores, const char *stage, gg_cuda_fault *fault)
{
    if (!gg_cuda_succeeded(cudaGetLastError(), stage, fault))
        return false;
    GG_CUDA(cudaEventRecord, pores->finished, pores->stream);
    return gg_cuda_succeeded(cudaEventSynchronize(pores->finished), stage, fault);
}

bool gg_finish_stage(gg_cuda_pores *pores, const char *stage, const void *end, gg_cuda_fault *fault)
{
    return gg_cuda_succeeded(cudaGetLastError(), stage, fault) &&
           pores->stage.fetch(end, pores->stream, fault) && gg_await_stage(pores, stage, fault);
}
