/* The smooth part of Ewald's sum, as coefficients on a periodic mesh. */
#ifndef GG_ENERGY_EWALD_MESH_H
#define GG_ENERGY_EWALD_MESH_H

#include "field/backend.h"
#include "kernels/geometry/energy/ewald.h"

/* The number of mesh points along an edge that is `length` cut-offs long. */
int32_t gg_mesh_points_along(double length);

/* Computes `args->mesh` from the other members of `args`. The mesh spans `cell`, which may be any
 * basis of the crystal's lattice. The caller frees it. NULL without memory, or if cancelled. */
float *gg_solve_mesh(const gg_ewald_args *args, const gg_matrix *cell, gg_backend *backend);

#endif
