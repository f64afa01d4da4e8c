/* The C interface to the electrostatic potential and to molecules on the GPU. These calls use the
 * stream of a gg_cuda_energy, and fail as those of device.h do. */
#ifndef GG_KERNELS_ENERGY_CHARGES_H
#define GG_KERNELS_ENERGY_CHARGES_H

#include "kernels/energy/device.h"
#include "kernels/geometry/energy/ewald.h"
#include "kernels/geometry/energy/molecule.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { GG_GPU_TILE_SIDE = 8 };

/* Starts copying the arrays of `args` into the buffer, and points `args` to the copies. */
bool gg_cuda_potential_load(gg_cuda_energy *workspace, gg_cuda_buffer **buffer, gg_ewald_args *args,
                            gg_cuda_fault *fault);

/* Computes whole planes into `volts`, which is in `memory`, and waits for them. */
bool gg_cuda_potential_fill(gg_cuda_energy *workspace, const gg_ewald_args *args,
                            int32_t first_plane, int32_t planes, float *volts,
                            const gridgen_gpu_memory *memory, gg_cuda_fault *fault);

/* Starts a stage of making a table. */
bool gg_cuda_table_launch(gg_cuda_energy *workspace, const gg_table_job *job, gg_cuda_fault *fault);

bool gg_cuda_molecules_launch_bricks(const gg_molecule_args *args, const gg_cuda_bricks *bricks,
                                     gg_cuda_fault *fault);

/* Fills the slab's arrays, which are in `memory`, and waits. */
bool gg_cuda_molecules_fill(gg_cuda_energy *workspace, const gg_molecule_args *args,
                            const gg_energy_slab *slab, const gridgen_gpu_memory *memory,
                            gg_cuda_fault *fault);

#ifdef __cplusplus
}
#endif

#endif
