/* Grids and bricks on the backend's GPU. */
#ifndef GG_ENERGY_CUDA_H
#define GG_ENERGY_CUDA_H

#include "energy/grid.h"
#include "energy/sampler.h"

/* Opens the workspace `gpu->energy`, unless it is open. */
gridgen_status gg_open_energy_gpu(gg_gpu *gpu, gridgen_error *err);

/* Takes the buffer that the context keeps for this use, which is NULL if there is none yet. The
 * caller returns it when done, so that the next call need not allocate. Returning to a NULL `gpu`
 * does nothing: a forked child has lost its GPU. */
struct gg_cuda_buffer *gg_take_gpu_buffer(gg_gpu *gpu, gg_buffer_use use);
void gg_return_gpu_buffer(gg_gpu *gpu, gg_buffer_use use, struct gg_cuda_buffer *buffer);

/* gg_energy_grid_fill for a backend with a GPU. */
gridgen_status gg_energy_grid_fill_on_gpu(const gg_energy_grid *energies, gg_backend *backend,
                                          const gg_energy_slab *slab,
                                          const gridgen_gpu_memory *memory, gridgen_error *err);

/* Computes the summaries that the sampler has queued, and stores them at their targets. */
gridgen_status gg_sample_on_gpu(gg_sampler *sampler, gridgen_error *err);

#endif
