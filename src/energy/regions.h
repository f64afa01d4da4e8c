/* The connected regions of a set of voxels, which are joined through their faces. */
#ifndef GG_ENERGY_REGIONS_H
#define GG_ENERGY_REGIONS_H

#include "crystal/periodic_union_find.h"
#include "energy/lattice.h"

/* A piece is the part of a region that is connected within one brick. */
typedef struct {
    int32_t *first_piece;    /* owned; where each brick's pieces start, and then their count */
    uint64_t *pieces;        /* owned */
    gg_periodic_node *nodes; /* owned; for each piece */
} gg_voxel_regions;

/* Finds the regions of the voxels in `masks`, which has one for each of `count` bricks. False
 * without memory. The caller frees `regions`, after a failure too. */
bool gg_find_voxel_regions(const uint64_t *masks, const gg_brick_links *links, size_t count,
                           gg_voxel_regions *regions);
void gg_voxel_regions_free(gg_voxel_regions *regions);

/* Keeps in `masks` only the regions that run through the crystal. False without memory. */
bool gg_keep_percolating(uint64_t *masks, const gg_brick_links *links, size_t count);

/* The voxels of the mask, and those within the brick that share a face with them. */
uint64_t gg_dilate_mask(uint64_t mask);

#endif
