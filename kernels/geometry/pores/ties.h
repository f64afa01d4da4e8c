/* Windows in a tile of the smallest size that still lists too many atoms to try their triples.
 * Those atoms tie: they are almost equally near, as at the centre of a perfect arc, ring, band or
 * cage.
 *
 * Across so small a tile, d equals the lowest of the atoms' tangent planes to some 1e-10 Å. That is
 * a concave function, so all saddles and maxima lie in the one convex set where it is at its top. A
 * path that ascends from one of them leaves the tile through this set, which meets each face in one
 * piece. So the tile's highest point is joined to the highest point of each face that the set
 * meets. These short paths connect all that the true windows would, at the same radius. */
#ifndef GG_KERNELS_GEOMETRY_PORES_TIES_H
#define GG_KERNELS_GEOMETRY_PORES_TIES_H

#include "kernels/geometry/pores/tiles.h"
#include "kernels/geometry/pores/window.h"

/* How far below the top of the tangent planes a saddle, or a path that ascends from one, can lie.
 * Within `reach` of the point of contact, a plane's slope is off by at most reach / distance. */
GG_SHARED double gg_tangent_plane_error(const gg_pore_space *space, const gg_tile *tile,
                                        const double centre[3])
{
    double min_squared = INFINITY, reach = GG_TILE_PADDING * tile->radius;
    for (int32_t n = 0; n < tile->count; n++) {
        gg_sphere_f64 atom = gg_tile_atom(space, tile, n, centre);
        min_squared = gg_min_f64(min_squared, gg_dot(atom.centre, atom.centre));
    }
    return 4 * reach * reach / (sqrt(min_squared) + reach) + 100 * space->rounding;
}

/* As gg_tile_windows. The padded tile is used, so that no side starts on a saddle in the tile. */
GG_SHARED_CALL int gg_tie_windows(const gg_pore_space *space, const gg_tile *tile, gg_window *out,
                                  int room)
{
    gg_box box = gg_tile_box(space, tile, GG_TILE_PADDING);
    double half[3];
    for (int k = 0; k < 3; k++) { /* variables in Å keep the slopes clear of the solver's limits */
        half[k] = gg_length(box.edge.row[k]);
        gg_scale(box.edge.row[k], 1 / half[k]);
    }
    gg_planes planes;
    gg_planes_at(&planes, space, tile, box.centre, &box.edge, false);
    const double thickness = gg_tangent_plane_error(space, tile, box.centre);

    gg_optimum top = {{0, 0, 0}, 0, false, 0};
    int found = 0;
    /* The first turn finds the top of the whole tile, and the others that of each face. */
    for (int face = -1; face < 6; face++) {
        double low[3] = {-half[0], -half[1], -half[2]}, high[3] = {half[0], half[1], half[2]};
        if (face >= 0)
            low[face / 2] = high[face / 2] = face % 2 ? half[face / 2] : -half[face / 2];
        gg_optimum optimum = gg_maximise_lowest_plane(&planes, low, high, NULL);
        if (face < 0)
            top = optimum;
        gg_window window;
        gg_subtract(optimum.move, top.move, window.normal);
        window.step = gg_length(window.normal) / 2;
        /* A shorter step is rounding: the highest point is on this face. */
        if (window.step < 1e-9 || optimum.height < top.height - thickness)
            continue;
        gg_add_scaled(box.centre, 1, top.move, window.point);
        gg_add_scaled(window.point, 0.5, window.normal, window.point);
        gg_scale(window.normal, 0.5 / window.step);
        window.radius = gg_min_f64(optimum.height, top.height);
        if (found == room)
            return room + 1;
        out[found++] = window;
    }
    return found;
}

#endif
