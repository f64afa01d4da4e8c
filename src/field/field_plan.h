/* A framework and a grid, made ready for any backend. */
#ifndef GG_FIELD_FIELD_PLAN_H
#define GG_FIELD_FIELD_PLAN_H

#include "base/grid.h"
#include "field/cell_list.h"
#include "kernels/geometry/distance/args.h"
#include "kernels/geometry/distance/cull.h"

typedef enum { GG_KERNEL_TILED, GG_KERNEL_DIRECT } gg_kernel;

typedef struct {
    gg_field_args args; /* points into the members below */
    gg_cell_list bins;
    gg_sphere_f32 *direct_atoms;
} gg_field_plan;

/* The rotation that lays one vector along z and another in the yz plane. */
gg_matrix gg_frame_along(const double along_z[3], const double in_yz[3]);

/* The caller frees `plan`, after a failure too. */
gridgen_status gg_field_plan_build(const gg_framework *framework, const gridgen_grid *grid,
                                   gg_kernel kernel, bool wants_nearest, gg_field_plan *plan,
                                   gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_field_plan_free(gg_field_plan *plan);

/* The points along each axis of the largest tile, a leaf times powers of two, that has at most
 * `most_points` and for which about `most_images` atoms are gathered. */
void gg_field_plan_tile(const gg_field_plan *plan, int32_t most_points, double most_images,
                        int32_t size[3]);

/* Whether the tile is small enough for float32 offsets within it to keep the precision that
 * docs/field.md promises. */
bool gg_keeps_precision(const gg_constants *constants, const gg_grid_tile *tile);

/* On a grid that is too coarse for tiling, gives the largest tile of 8³, 4³ or 2³ points that keeps
 * that precision. Otherwise `size` stays as it is. */
void gg_field_plan_shrink_tile(const gg_field_plan *plan, int32_t size[3]);

/* How many planes to compute at a time, for slabs of about `wanted_bytes` that hold whole layers of
 * tiles if memory allows. */
int32_t gg_field_plan_slab_planes(const gg_field_plan *plan, int32_t tile_planes,
                                  size_t wanted_bytes);

#endif
