/* The Lennard-Jones sum on the CPU, over a brick or a tile at a time, in vector code. */
#ifndef GG_ENERGY_CPU_SUMS_H
#define GG_ENERGY_CPU_SUMS_H

#include "energy/atom_list.h"
#include "kernels/geometry/energy/brick.h"
#include "kernels/geometry/energy/tile.h"

enum { GG_TILE_POINTS = GG_TILE_EDGE * GG_TILE_EDGE * GG_TILE_EDGE };

typedef struct {
    /* Each fills `values` with every guest's capped energies, for a brick or a tile whose centre is
     * `offset` Å from that of the list's box. If the atoms that are not interpolated already give
     * over `ceiling` at every point of a brick, the rest are left out. */
    void (*sum_brick)(const gg_energy_args *args, gg_atom_list *list, const float offset[3],
                      int32_t level, float ceiling, float *values);
    void (*sum_tile)(const gg_energy_args *args, gg_atom_list *list, const float offset[3],
                     const gg_tile_shape *shape, float *values);
} gg_energy_loops;

extern const gg_energy_loops gg_energy_loop_sets[GG_SIMD_COUNT];

#endif
