#include "energy/regions.h"

#include <stdlib.h>

#include "base/array.h"

/* The last layer of a brick along each axis, and the bits from one layer to the next. */
static const uint64_t LAST[3] = {0xFFFF000000000000u, 0xF000F000F000F000u, 0x8888888888888888u};
static const int STRIDE[3] = {16, 4, 1};

uint64_t gg_dilate_mask(uint64_t mask)
{
    uint64_t grown = mask;
    for (int axis = 0; axis < 3; axis++)
        grown |= (mask & ~LAST[axis]) << STRIDE[axis] | (mask >> STRIDE[axis] & ~LAST[axis]);
    return grown;
}

/* The voxels of the mask that are connected to its lowest bit. */
static uint64_t first_piece_of(uint64_t mask)
{
    uint64_t piece = mask == GG_EVERY_POINT ? mask : mask & -mask;
    for (uint64_t before = 0; piece != before && piece != mask;) {
        before = piece;
        piece = gg_dilate_mask(piece) & mask;
    }
    return piece;
}

static void join_neighbours(gg_voxel_regions *regions, size_t brick, const gg_brick_links *links)
{
    const int32_t *first = regions->first_piece;
    for (int32_t own = first[brick]; own < first[brick + 1]; own++)
        for (int axis = 0; axis < 3; axis++) {
            const int32_t next = links->next[axis];
            const int8_t *cells = links->shift[axis];
            const uint64_t face = (regions->pieces[own] & LAST[axis]) >> 3 * STRIDE[axis];
            if (next < 0 || !face)
                continue;
            for (int32_t other = first[next]; other < first[next + 1]; other++)
                if (face & regions->pieces[other])
                    gg_periodic_unite(
                        regions->nodes,
                        gg_periodic_root_edge(regions->nodes, own, other,
                                              (const int32_t[]){cells[0], cells[1], cells[2]}));
        }
}

bool gg_find_voxel_regions(const uint64_t *masks, const gg_brick_links *links, size_t count,
                           gg_voxel_regions *regions)
{
    size_t piece_count = 0, capacity = 0;
    *regions = (gg_voxel_regions){.first_piece = calloc(count + 1, sizeof(int32_t))};
    if (!regions->first_piece || !gg_array_reserve(regions->pieces, capacity, count + 1))
        return false;
    for (size_t n = 0; n < count; n++) {
        for (uint64_t rest = masks[n]; rest; rest &= ~regions->pieces[piece_count++]) {
            if (piece_count == INT32_MAX ||
                !gg_array_reserve(regions->pieces, capacity, piece_count + 1))
                return false;
            regions->pieces[piece_count] = first_piece_of(rest);
        }
        regions->first_piece[n + 1] = (int32_t)piece_count;
    }
    if (!(regions->nodes = gg_periodic_nodes((int32_t)piece_count)))
        return false;
    for (size_t n = 0; n < count; n++)
        join_neighbours(regions, n, &links[n]);
    return true;
}

void gg_voxel_regions_free(gg_voxel_regions *regions)
{
    free(regions->first_piece);
    free(regions->pieces);
    free(regions->nodes);
}

bool gg_keep_percolating(uint64_t *masks, const gg_brick_links *links, size_t count)
{
    gg_voxel_regions regions;
    int32_t shift[3];
    const bool has_memory = gg_find_voxel_regions(masks, links, count, &regions);
    for (size_t n = 0; has_memory && n < count; n++)
        for (int32_t piece = regions.first_piece[n]; piece < regions.first_piece[n + 1]; piece++)
            if (regions.nodes[gg_periodic_root(regions.nodes, piece, shift)].dimensionality == 0)
                masks[n] &= ~regions.pieces[piece];
    gg_voxel_regions_free(&regions);
    return has_memory;
}
