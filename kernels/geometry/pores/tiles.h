/* Making the octree's tiles: where each lies, what it is for, and whether it is split.
 *
 * A backend makes a tile in these steps:
 *   1. gg_root_tile or gg_child_tile gives it its place and the roles that it inherits.
 *   2. gg_root_list or gg_child_list writes its list, and sets its clearance and count.
 *   3. The backend sets `first` to where it keeps the list.
 *   4. gg_tile_plan sets its other roles and its split.
 *   5. The backend makes room for its children, and sets `child`. */
#ifndef GG_KERNELS_GEOMETRY_PORES_TILES_H
#define GG_KERNELS_GEOMETRY_PORES_TILES_H

#include "kernels/geometry/pores/simplex.h"
#include "kernels/geometry/pores/tile_lists.h"

enum {
    GG_SEARCHED_ATOMS = 32, /* the most whose triples are tried; see GG_TIED_RADIUS */
    GG_SAMPLED_ATOMS = 10,  /* a tile with no more is sampled whatever its size */
};

/* Tile radii, Å. */
#define GG_SAMPLED_RADIUS 2.6 /* the largest to be sampled near the atoms */
#define GG_CROWDED_RADIUS 0.4 /* below it, splitting only serves the search for windows */
#define GG_TIED_RADIUS 0.05   /* below it, up to GG_SEARCHED_ATOMS are searched, not GG_FEW_ATOMS */
#define GG_MIN_TILE_RADIUS 2e-5 /* no tile below it is split; ties.h finds its windows */

GG_SHARED void gg_tile_set_radius(const gg_pore_space *space, gg_tile *tile)
{
    const gg_box box = gg_tile_box(space, tile, 1);
    tile->radius = gg_box_radius(&box);
}

/* Tile `number` of the cell, when that is cut into `along` equal parts on each axis. */
GG_SHARED gg_tile gg_regular_tile(const gg_pore_space *space, const int32_t along[3],
                                  int32_t number)
{
    gg_tile tile = {{0, 0, 0}, {0, 0, 0}, 0, 0, 0, 0, 0, 0, GG_TILE_DEFERRED};
    for (int k = 2; k >= 0; k--) {
        tile.half[k] = 0.5 / along[k];
        tile.centre[k] = (number % along[k] + 0.5) / along[k];
        number /= along[k];
    }
    gg_tile_set_radius(space, &tile);
    return tile;
}

GG_SHARED gg_tile gg_root_tile(const gg_pore_space *space, int32_t number)
{
    return gg_regular_tile(space, space->lattice.bins, number);
}

/* Child `number` of a tile. It starts with its parent's list. */
GG_SHARED gg_tile gg_child_tile(const gg_pore_space *space, const gg_tile *parent, int number)
{
    gg_tile tile = *parent;
    for (int k = 0; k < 3; k++)
        if (parent->split >> k & 1) {
            tile.half[k] /= 2;
            tile.centre[k] += number & 1 ? tile.half[k] : -tile.half[k];
            number >>= 1;
        }
    tile.split = 0;
    tile.roles &= GG_TILE_SAMPLED | GG_TILE_ASCENDED | GG_TILE_DEFERRED;
    gg_tile_set_radius(space, &tile);
    return tile;
}

/* True if one direction leads away from every listed atom, all over the tile. A window has atoms
 * all round it, so the tile then has no window. Without this test, the tiles along the axis of a
 * perfect tube would all be split to the smallest size. */
GG_SHARED bool gg_atoms_to_one_side(const gg_pore_space *space, const gg_tile *tile)
{
    const gg_matrix axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const double low[3] = {-1, -1, -1}, high[3] = {1, 1, 1};
    /* The box and the reach are both widened by more than the slack of the window search. */
    gg_box box = gg_tile_box(space, tile, 1.001);
    gg_planes planes;
    gg_planes_at(&planes, space, tile, box.centre, &axes, true);
    gg_optimum away = gg_maximise_lowest_plane(&planes, low, high, NULL);
    if (!(away.height > 0))
        return false;
    double reach = gg_box_reach(&box, away.move) + 1e-6;
    for (int32_t n = 0; n < tile->count; n++) {
        gg_sphere_f64 atom = gg_tile_atom(space, tile, n, box.centre);
        if (gg_dot(atom.centre, away.move) >= -reach)
            return false;
    }
    return true;
}

/* The axes to halve a tile along, as in gg_tile.split. Only the longer edges are halved, so that
 * the tiles of a needle-shaped cell become compact. */
GG_SHARED int32_t gg_long_axes(const gg_pore_space *space, const gg_tile *tile)
{
    double edge[3];
    for (int k = 0; k < 3; k++)
        edge[k] = tile->half[k] * gg_length(space->lattice.cell.row[k]);
    double limit = 0.6 * gg_max_f64(edge[0], gg_max_f64(edge[1], edge[2]));
    return (edge[0] > limit) | (edge[1] > limit) << 1 | (edge[2] > limit) << 2;
}

/* Sets the roles and the split of a tile that has its list. Neither depends on the probes. */
GG_SHARED void gg_tile_plan(const gg_pore_space *space, gg_tile *tile)
{
    bool short_list = tile->count <= GG_CACHED_PLANES;
    if (!(tile->roles & GG_TILE_SAMPLED)) {
        /* Tiles grow with their distance from the surface, so a vacuum takes few. */
        double largest = gg_max_f64(short_list ? GG_SAMPLED_RADIUS : GG_CROWDED_RADIUS,
                                    fabs(tile->clearance) / 4);
        if (tile->count <= GG_SAMPLED_ATOMS || tile->radius <= largest)
            tile->roles |= GG_TILE_SAMPLED | GG_TILE_MEASURED;
    }

    if (tile->roles & GG_TILE_DEFERRED) {
        bool few =
            tile->count <= (tile->radius > GG_TIED_RADIUS ? (int)GG_FEW_ATOMS : GG_SEARCHED_ATOMS);
        /* Near the atoms, a few more splits shorten the list for less than gg_atoms_to_one_side
         * costs. */
        const bool is_worth_testing =
            tile->radius <= gg_max_f64(GG_CROWDED_RADIUS, tile->clearance / 2);
        /* The tile has no window; or it is searched; or its windows stay deferred to its
         * children. */
        if (tile->count < 3 || (!few && is_worth_testing && gg_atoms_to_one_side(space, tile)))
            tile->roles ^= GG_TILE_DEFERRED;
        else if (few || tile->radius <= GG_MIN_TILE_RADIUS)
            tile->roles ^= GG_TILE_DEFERRED | GG_TILE_SEARCHED;
    }

    bool sampled = tile->roles & GG_TILE_SAMPLED;
    if (!sampled || tile->roles & GG_TILE_DEFERRED)
        tile->split = gg_long_axes(space, tile);
    if (sampled && (!tile->split || short_list || tile->radius <= GG_CROWDED_RADIUS))
        tile->roles |= GG_TILE_ASCENDED;
}

#endif
