/* Finding the tiles near a place. */
#ifndef GG_KERNELS_GEOMETRY_PORES_TILE_WALK_H
#define GG_KERNELS_GEOMETRY_PORES_TILE_WALK_H

#include "kernels/geometry/pores/space.h"

/* The tiles that a walk has still to visit. Each depth leaves at most 7, and 18 halvings take the
 * largest cell below the size of any measured tile. The stack is no member of the walk, so that a
 * GPU can keep the walk in registers. */
typedef int32_t gg_tile_stack[128];

/* Steps through the measured tiles that may hold the nearest image of something within `reach` of
 * a box:
 *     for (gg_tile_walk_start(&walk, ...); gg_tile_walk_next(&walk, space);) use(walk.tile) */
typedef struct {
    int32_t tile;
    double shift[3]; /* added to a position in the tile, gives its offset from the box's centre */

    /* The walk's own state. Lengths are fractional. */
    double centre[3], span[3]; /* the box, widened by the reach */
    double seen_from[3]; /* its centre, moved into the image of the cell that is being visited */
    gg_bin_box roots;
    int32_t at[3]; /* the next root, from the corner of `roots` */
    int32_t depth; /* of the stack */
    int32_t *stack;
} gg_tile_walk;

/* The box's `centre` and `half` edges are fractional, and `reach` is in Å. */
GG_SHARED void gg_tile_walk_start(gg_tile_walk *walk, gg_tile_stack stack,
                                  const gg_lattice *lattice, const double centre[3],
                                  const double half[3], double reach)
{
    for (int k = 0; k < 3; k++) {
        double span =
            half[k] + gg_min_f64(reach * lattice->inverse_height[k], lattice->voronoi_extent[k]);
        walk->centre[k] = centre[k];
        walk->span[k] = span;
        walk->roots.first[k] = gg_floor((centre[k] - span) * lattice->bins[k]);
        walk->roots.count[k] =
            gg_floor((centre[k] + span) * lattice->bins[k]) - walk->roots.first[k] + 1;
        walk->at[k] = 0;
        walk->shift[k] = walk->seen_from[k] = 0;
    }
    walk->stack = stack;
    walk->depth = 0;
}

/* Puts the next root on the stack. False if none is left. */
GG_SHARED bool gg_tile_walk_enter_root(gg_tile_walk *walk, const gg_lattice *lattice)
{
    if (walk->at[0] == walk->roots.count[0])
        return false;
    int32_t root = 0;
    for (int k = 0; k < 3; k++) {
        int32_t bin = walk->roots.first[k] + walk->at[k], image = 0;
        for (; bin < 0; image--)
            bin += lattice->bins[k];
        for (; bin >= lattice->bins[k]; image++)
            bin -= lattice->bins[k];
        root = root * lattice->bins[k] + bin;
        walk->seen_from[k] = walk->centre[k] - image;
    }
    gg_transform(walk->seen_from, &lattice->cell, walk->shift);
    gg_scale(walk->shift, -1);
    walk->stack[walk->depth++] = root;
    if (++walk->at[2] == walk->roots.count[2]) {
        walk->at[2] = 0;
        if (++walk->at[1] == walk->roots.count[1]) {
            walk->at[1] = 0;
            walk->at[0]++;
        }
    }
    return true;
}

GG_SHARED bool gg_tile_walk_next(gg_tile_walk *walk, const gg_pore_space *space)
{
    while (walk->depth > 0 || gg_tile_walk_enter_root(walk, &space->lattice)) {
        walk->tile = walk->stack[--walk->depth];
        const gg_tile *tile = &space->tiles[walk->tile];
        if (tile->roles & GG_TILE_SAMPLED)
            return true;
        uint32_t near = 1; /* bit n for child n */
        for (int k = 0, halves = 1; k < 3; k++)
            if (tile->split >> k & 1) {
                const double offset = walk->seen_from[k] - tile->centre[k];
                const uint32_t lower = near * (offset <= walk->span[k]);
                const uint32_t upper = near * (offset >= -walk->span[k]);
                near = lower | upper << halves;
                halves *= 2;
            }
        for (; near; near &= near - 1)
            walk->stack[walk->depth++] = tile->child + gg_lowest_bit(near);
    }
    return false;
}

#endif
