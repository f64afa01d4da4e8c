/* What labels need to keep of an analysis: the cavities, and for each probe the index of each
 * cavity's region in the results. */
#ifndef GG_PORES_REGION_MAPS_H
#define GG_PORES_REGION_MAPS_H

#include "kernels/geometry/pores/regions.h"
#include "pores/pores.h"

typedef struct gg_region_maps {
    uint64_t key; /* from gg_region_maps_key */
    size_t probe_count;
    /* They share one copy of the cavities. Their regions are numbered as in the results, so the
     * channels need not come first. */
    gg_probe_map maps[GG_MAX_PROBES];
} gg_region_maps;

/* A hash of all that decides the maps. It tells whether kept ones fit another call. */
uint64_t gg_region_maps_key(const gg_framework *framework, const gg_pore_options *options);

/* Adds a copy of `map`, numbered as the sorted regions of `result`, to `*maps`, which starts as
 * NULL. False without memory. */
bool gg_region_maps_add(gg_region_maps **maps, const gg_probe_map *map,
                        const gg_probe_result *result);

/* Safe on NULL. */
void gg_region_maps_free(gg_region_maps *maps);

#endif
