/* Grids and bricks on the backend's GPU. */
#ifndef GG_ENERGY_CUDA_H
#define GG_ENERGY_CUDA_H

#include "energy/grid.h"
#include "energy/sampler.h"

/* Opens its `energy`, unless that is open. */
gridgen_status gg_open_energy_gpu(gg_gpu *gpu, gridgen_error *err);

/* The memory that the context has kept for this use, or NULL. The caller gives back what it then
 * has. In a forked child, which has lost its GPU, `gpu` is NULL by then. */
struct gg_cuda_buffer *gg_take_gpu_buffer(gg_gpu *gpu, gg_buffer_use use);
void gg_return_gpu_buffer(gg_gpu *gpu, gg_buffer_use use, struct gg_cuda_buffer *buffer);

gridgen_status gg_energy_grid_fill_on_gpu(const gg_energy_grid *energies, gg_backend *backend,
                                          const gg_energy_slab *slab,
                                          const gridgen_gpu_memory *memory, gridgen_error *err);

/* Answers what the sampler has been asked. */
gridgen_status gg_sample_on_gpu(gg_sampler *sampler, gridgen_error *err);

#endif
