#include "base/grid.h"

#include "base/limits.h"

#define REMEDY "use a larger spacing or a smaller shape"

static gridgen_status check_points(const gridgen_grid *grid, gridgen_error *err)
{
    const int32_t *n = grid->shape;
    if ((int64_t)n[1] * n[2] > GG_MAX_PLANE_POINTS)
        return gg_bad_input(err, "a plane of %d x %d points is over the limit of 2^26; " REMEDY,
                            n[1], n[2]);
    if (gg_grid_points(grid) > GG_MAX_GRID_POINTS)
        return gg_bad_input(err, "a grid of %d x %d x %d points is over the limit of 2^37; " REMEDY,
                            n[0], n[1], n[2]);
    return GRIDGEN_OK;
}

gridgen_status gg_grid_plan(const gg_grid_request *request, const gg_matrix *cell,
                            gridgen_grid *grid, gridgen_error *err)
{
    const double *size = request->size;
    const gg_matrix box = {{{size[0], 0, 0}, {0, size[1], 0}, {0, 0, size[2]}}};
    grid->is_periodic = size[0] == 0;
    for (int axis = 0; axis < 3; axis++) {
        const double *edge = grid->is_periodic ? cell->row[axis] : box.row[axis];
        double repeats = grid->is_periodic ? request->cells[axis] : 1;
        double points = request->shape[axis];
        if (points == 0) /* the 1e-6 keeps rounding from adding a point to an exact fit */
            points = repeats * fmax(1, ceil(gg_length(edge) / request->spacing - 1e-6));
        if (points > GG_MAX_AXIS_POINTS)
            return gg_bad_input(err, "%.6g points along %c are over the limit of %d; " REMEDY,
                                points, 'a' + axis, GG_MAX_AXIS_POINTS);
        if (repeats * gg_length(edge) > GG_MAX_COORDINATE)
            return gg_bad_input(err,
                                "the grid reaches past the limit of %g Å for a coordinate; use "
                                "fewer cells along %c",
                                GG_MAX_COORDINATE, 'a' + axis);
        grid->shape[axis] = (int32_t)points;
        grid->origin[axis] = request->origin[axis];
        for (int k = 0; k < 3; k++)
            grid->step[axis][k] = edge[k] * repeats / points;
    }
    return check_points(grid, err);
}

gridgen_status gg_grid_check(const gridgen_grid *grid, gridgen_error *err)
{
    double product = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double length = gg_length(grid->step[axis]);
        if (grid->shape[axis] < 1 || grid->shape[axis] > GG_MAX_AXIS_POINTS)
            return gg_bad_input(err, "a grid needs 1 to %d points along each axis, not %d",
                                GG_MAX_AXIS_POINTS, grid->shape[axis]);
        if (!(length >= 1e-12 && length * grid->shape[axis] <= 2 * GG_MAX_COORDINATE &&
              fabs(grid->origin[axis]) <= GG_MAX_COORDINATE))
            return gg_bad_input(err,
                                "a grid's steps must not vanish, and its points must stay "
                                "within the limit of %g Å for a coordinate",
                                GG_MAX_COORDINATE);
        product *= length;
    }
    if (!(fabs(gg_grid_signed_voxel(grid)) > product * GG_MIN_VOLUME_RATIO / 2))
        return gg_bad_input(err, "a grid's three steps must not lie in one plane");
    return check_points(grid, err);
}
