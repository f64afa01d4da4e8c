/* Tiles of 8 x 8 x 8 points of an energy grid.
 *
 * Atoms that are near a tile, or at the edge of the cut-off, are summed at each point. Those
 * between add a smooth function, which is summed at 4 x 4 x 4 nodes and interpolated by cubics. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_TILE_H
#define GG_KERNELS_GEOMETRY_ENERGY_TILE_H

#include "kernels/geometry/energy/sum.h"

enum { GG_TILE_EDGE = 8, GG_TILE_NODES = 4 };

/* kJ/mol. Where the near atoms alone give this much, the others cannot bring it under the cap. */
#define GG_SURELY_CAPPED (2 * GG_ENERGY_CAP)

typedef struct {
    gg_point_box box;
    float near; /* Å from the centre; past the cut-off if nothing is to be interpolated */
    float nodes[GG_TILE_NODES];                /* in steps from the centre */
    float shares[GG_TILE_EDGE][GG_TILE_NODES]; /* a node's weight in a point, along one axis */
} gg_tile_shape;

/* A block of `edge` tiles each way shares one search for atoms. */
GG_SHARED void gg_block_centre(const int32_t block[3], int32_t edge, double index[3])
{
    for (int k = 0; k < 3; k++)
        index[k] = (block[k] + 0.5) * edge * GG_TILE_EDGE - 0.5;
}

GG_SHARED gg_point_box gg_block_box(const gg_matrix *step, int32_t edge)
{
    const double span = edge * GG_TILE_EDGE - 1, spans[3] = {span, span, span};
    return gg_point_box_of(step, spans);
}

/* The blocks that a slab touches: their first layer, and how many there are each way and in all. */
GG_SHARED size_t gg_count_blocks(const gg_energy_slab *slab, int32_t edge, int32_t *first_layer,
                                 int32_t blocks[3])
{
    const int32_t points = edge * GG_TILE_EDGE;
    *first_layer = slab->first_plane / points;
    blocks[0] = GG_DIVIDE_UP(slab->first_plane + slab->planes, points) - *first_layer;
    blocks[1] = GG_DIVIDE_UP(slab->shape[1], points);
    blocks[2] = GG_DIVIDE_UP(slab->shape[2], points);
    return (size_t)blocks[0] * (size_t)blocks[1] * (size_t)blocks[2];
}

#endif
