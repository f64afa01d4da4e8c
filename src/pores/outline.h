/* The outlines of regions, found without visiting the rest of the cell. A region's piece of a tile
 * lies within the hull of a few corners: the ends of its arcs, and of the free stretches of the
 * tile's edges (kernels/geometry/pores/arcs.h). */
#ifndef GG_PORES_OUTLINE_H
#define GG_PORES_OUTLINE_H

#include "kernels/geometry/pores/regions.h"
#include "pores/octree.h"

typedef struct {
    double point[3];
    int32_t region;
    int32_t tile; /* its number, where the tile is one of the octree's */
} gg_corner;

typedef struct {
    const gg_octree *octree;
    gg_probe_map map;
    bool regions_touch; /* the map divides connected space, so each corner needs an ascent */
} gg_outline;

/* Appends a gg_corner for each corner of any tile, ordered by region. False without memory. */
bool gg_add_tile_corners(const gg_outline *outline, const gg_tile *tile, gg_array *corners);

/* Appends, tile by tile, those of every measured tile that holds a region besides the widest. False
 * without memory, or if cancelled. */
bool gg_trace_outlines(const gg_outline *outline, gg_thread_pool *pool, gg_array *corners);

/* How many corners, from `first` on, are of one tile and region. */
size_t gg_piece_length(const gg_corner *first, const gg_corner *end);

/* The bounding box of `count` corners, in fractions of the reduced cell. */
void gg_piece_bounds(const gg_lattice *lattice, const gg_corner *first, size_t count, double low[3],
                     double high[3]);

/* Cuts a tile into parts that share its list. Gives only those in which the probe may fit, and
 * returns how many they are. */
int gg_split_tile(const gg_outline *outline, const gg_tile *tile, gg_tile parts[8]);

#endif
