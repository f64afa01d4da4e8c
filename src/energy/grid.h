/* Guests' Lennard-Jones energies on a grid, on any backend. */
#ifndef GG_ENERGY_GRID_H
#define GG_ENERGY_GRID_H

#include "energy/host.h"
#include "field/backend.h"
#include "field/field_plan.h"
#include "kernels/geometry/energy/tile.h"

/* What fills one grid for the guests of one pass. */
typedef struct {
    gg_lj_sum sum;
    int32_t shape[3];
    bool is_tiled; /* else each point is summed alone */
    gg_tile_shape tile;
} gg_energy_grid;

/* The caller frees `energies`, after a failure too. */
gridgen_status gg_energy_grid_build(gg_energy_grid *energies, const gg_host *host,
                                    const gg_guest *guests, int count, const gridgen_grid *grid,
                                    gg_kernel kernel, gridgen_error *err);
void gg_energy_grid_free(gg_energy_grid *energies);

/* A good number of planes to fill at a time, for this many guests. */
int32_t gg_energy_slab_planes(const gridgen_grid *grid, int guest_count, const gg_backend *backend);

/* Fills an array for each guest, in `memory`. No value depends on how the grid is cut up. */
gridgen_status gg_energy_grid_fill(const gg_energy_grid *energies, gg_backend *backend,
                                   int32_t first_plane, int32_t planes, void *const *arrays,
                                   const gridgen_gpu_memory *memory, gridgen_error *err);

#endif
