/* Where a field is sampled: helpers for gridgen_grid. */
#ifndef GG_BASE_GRID_H
#define GG_BASE_GRID_H

#include <string.h>

#include "base/error.h"
#include "kernels/geometry/vector.h"

/* What the user asked for. Lengths are in Å. */
typedef struct {
    double spacing;   /* used when `shape` is 0 */
    int32_t shape[3]; /* of the whole grid */
    int32_t cells[3]; /* used when `size` is 0 */
    double size[3];   /* of a Cartesian box */
    double origin[3];
} gg_grid_request;

/* The grid that `request` gives over `cell`. Refuses one that is over a limit. */
gridgen_status gg_grid_plan(const gg_grid_request *request, const gg_matrix *cell,
                            gridgen_grid *grid, gridgen_error *err);

/* Refuses a grid from elsewhere that gg_grid_plan could not have given: with too many points, or
 * steps that vanish, lie in one plane or reach too far. */
gridgen_status gg_grid_check(const gridgen_grid *grid, gridgen_error *err);

static inline gg_matrix gg_grid_steps(const gridgen_grid *grid)
{
    gg_matrix steps;
    memcpy(&steps, grid->step, sizeof steps);
    return steps;
}

/* The volume of a voxel in Å³; negative if the steps are left-handed. */
static inline double gg_grid_signed_voxel(const gridgen_grid *grid)
{
    double normal[3];
    gg_cross(grid->step[1], grid->step[2], normal);
    return gg_dot(grid->step[0], normal);
}

static inline size_t gg_grid_plane_points(const gridgen_grid *grid)
{
    return (size_t)grid->shape[1] * (size_t)grid->shape[2];
}

static inline int64_t gg_grid_points(const gridgen_grid *grid)
{
    return (int64_t)grid->shape[0] * grid->shape[1] * grid->shape[2];
}

#endif
