/* Each piece of a region's outline marks the table's cells that its bounding box touches. Only
 * tiles that hold a region besides the widest are visited. Atoms lie between regions, so the boxes
 * of two regions seldom overlap. */
#include "pores/label_table.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/geometry/pores/tile_surface.h"
#include "pores/outline.h"

/* The bins of the cell list, halved until there are enough. */
static void choose_shape(const gg_lattice *lattice, double points, uint32_t shape[3])
{
    const double cells_per_bin = 64, points_per_cell = 16, most_cells = 1 << 22;
    const double finest = gg_cell_volume(&lattice->cell) / (0.3 * 0.3 * 0.3);
    double cells = 1;
    for (int k = 0; k < 3; k++)
        cells *= shape[k] = (uint32_t)lattice->bins[k];
    const double wanted =
        fmax(cells_per_bin * cells, fmin(fmin(points / points_per_cell, finest), most_cells));
    while ((cells *= 2) <= wanted) {
        int longest = 0;
        for (int k = 1; k < 3; k++)
            if (gg_length(lattice->cell.row[k]) / shape[k] >
                gg_length(lattice->cell.row[longest]) / shape[longest])
                longest = k;
        shape[longest] *= 2;
    }
}

static void mark_piece(const gg_outline *outline, const gg_corner *piece, size_t length,
                       const uint32_t shape[3], int32_t *cells)
{
    const gg_lattice *lattice = &outline->octree->space.lattice;
    int32_t first[3], last[3], region = piece->region;
    double low[3], high[3];
    gg_piece_bounds(lattice, piece, length, low, high);
    for (int k = 0; k < 3; k++) {
        /* This keeps the box within its tile. A point that is surely free lies far deeper. */
        const double inset = 1e-6 * lattice->inverse_height[k];
        first[k] = gg_max_int(gg_floor((low[k] + inset) * shape[k]), 0);
        last[k] = gg_min_int(gg_floor((high[k] - inset) * shape[k]), (int32_t)shape[k] - 1);
        /* If a cell is larger than the tile, the rest of it may hold the widest region
         * unvisited. */
        if (2 * outline->octree->space.tiles[piece->tile].half[k] * shape[k] < 0.99 &&
            region != outline->map.widest)
            region = GG_MIXED_REGIONS;
    }
    for (int32_t i = first[0]; i <= last[0]; i++)
        for (int32_t j = first[1]; j <= last[1]; j++) {
            int32_t *row = &cells[((size_t)i * shape[1] + (size_t)j) * shape[2]];
            for (int32_t k = first[2]; k <= last[2]; k++)
                row[k] = gg_merge_regions(row[k], region);
        }
}

bool gg_label_table_build(const gg_octree *octree, const gg_probe_map *map, double points,
                          gg_thread_pool *pool, gg_label_table *table)
{
    choose_shape(&octree->space.lattice, points, table->shape);
    const size_t bytes = sizeof *table->cells * table->shape[0] * table->shape[1] * table->shape[2];
    int32_t *cells = malloc(bytes);
    if (!cells)
        return false;
    table->cells = memset(cells, GG_NO_REGION, bytes);

    const gg_outline outline = {.octree = octree, .map = *map};
    gg_array found = {.item_size = sizeof(gg_corner)};
    const bool done = gg_trace_outlines(&outline, pool, &found);
    const gg_corner *corners = found.items;
    for (size_t next = 0, length; done && next < found.count; next += length) {
        length = gg_piece_length(&corners[next], &corners[found.count]);
        mark_piece(&outline, &corners[next], length, table->shape, cells);
    }
    free(found.items);
    return done;
}
