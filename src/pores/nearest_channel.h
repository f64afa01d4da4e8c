/* The nearest point at which a probe's centre is in a channel. From anywhere else, it lies on an
 * arc, or straight out from the nearest atom. */
#ifndef GG_PORES_NEAREST_CHANNEL_H
#define GG_PORES_NEAREST_CHANNEL_H

#include "kernels/geometry/pores/regions.h"
#include "pores/octree.h"

/* Set the first two members and zero the rest. Arcs are found and kept as they are needed. */
typedef struct {
    const gg_octree *octree;
    const gg_probe_map *map;
    struct gg_searched_tile *tiles;
    gg_array arcs;
} gg_channel_search;

/* Sets `way` to the offset from `point` to that nearest point, if it is within `reach` Å, and
 * otherwise leaves it. False without memory. */
bool gg_find_nearest_channel(gg_channel_search *search, const double point[3], double reach,
                             double way[3]);

void gg_channel_search_free(gg_channel_search *search);

#endif
