/* The electrostatic potential on a grid, by Ewald's sum: with a conducting boundary, a uniform
 * background that cancels any net charge, and a mean of zero. */
#ifndef GG_ENERGY_POTENTIAL_H
#define GG_ENERGY_POTENTIAL_H

#include "field/backend.h"
#include "field/field_plan.h"
#include "kernels/geometry/energy/ewald.h"

typedef struct {
    gg_ewald_args args;
    gg_cell_list bins;
    float *mesh;                   /* owned */
    struct gg_cuda_buffer *on_gpu; /* taken from the backend until it is closed */
    int32_t slab_planes;           /* a good number to fill at a time */
} gg_potential;

/* Solves the mesh, and prepares to fill `grid`. `charges` has one for each atom, in e, already
 * weighted. The caller closes `potential`, after a failure too. */
gridgen_status gg_potential_open(gg_potential *potential, const gg_framework *framework,
                                 const double *charges, const gridgen_grid *grid, gg_kernel kernel,
                                 gg_backend *backend, gridgen_error *err);

/* Fills whole planes with volts, clipped to GG_MOST_VOLTS. `memory` is as in gridgen_plan_fill. */
gridgen_status gg_potential_fill(gg_potential *potential, gg_backend *backend, int32_t first_plane,
                                 int32_t planes, float *volts, const gridgen_gpu_memory *memory,
                                 gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_potential_close(gg_potential *potential, gg_backend *backend);

#endif
