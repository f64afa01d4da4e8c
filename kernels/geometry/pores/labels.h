/* The label of a grid point: its region, or GG_NO_REGION. The field's value settles most points,
 * and a table over the reduced cell nearly all others. The rest take an ascent, so every label is
 * exact. */
#ifndef GG_KERNELS_GEOMETRY_PORES_LABELS_H
#define GG_KERNELS_GEOMETRY_PORES_LABELS_H

#include "kernels/geometry/pores/regions.h"

/* A grid in fixed point. The unit is 2⁻⁶⁴ of a vector of the reduced cell, so that integer overflow
 * wraps a point into the cell. */
typedef struct {
    uint64_t origin[3], step[3][3];
    int32_t shape[3];
} gg_wrapped_grid;

/* The table of one probe. Its cells line up with the tiles. */
typedef struct {
    /* For each cell, the region of all its free points, or GG_MIXED_REGIONS. A cell that no other
     * region has marked holds GG_NO_REGION, which here stands for the widest. NULL if there are
     * fewer than two regions. */
    const int32_t *cells;
    uint32_t shape[3];
    int32_t widest;
    float radius;      /* the probe's */
    float surely_free; /* above this d, a point is free whatever the field's error */
    float only_widest; /* above this d there is no other region */
} gg_label_table;

static_assert(sizeof(gg_wrapped_grid) == 112 && sizeof(gg_label_table) == 40,
              "they must be as large on host and device");

typedef struct {
    uint64_t frac[3];
} gg_wrapped_point;

GG_SHARED gg_wrapped_point gg_row_start_of(const gg_wrapped_grid *grid, uint32_t i, uint32_t j)
{
    gg_wrapped_point start;
    for (int axis = 0; axis < 3; axis++)
        start.frac[axis] = grid->origin[axis] + i * grid->step[0][axis] + j * grid->step[1][axis];
    return start;
}

GG_SHARED gg_wrapped_point gg_along_row(const gg_wrapped_grid *grid, gg_wrapped_point start,
                                        uint32_t k)
{
    for (int axis = 0; axis < 3; axis++)
        start.frac[axis] += k * grid->step[2][axis];
    return start;
}

/* The label that d gives, or GG_MIXED_REGIONS if d alone does not tell. */
GG_SHARED int32_t gg_label_by_distance(const gg_label_table *table, float distance)
{
    const int32_t if_free = distance > table->only_widest ? table->widest : GG_MIXED_REGIONS;
    return distance > table->radius ? if_free : GG_NO_REGION;
}

/* The label of a point that d has not settled, or GG_MIXED_REGIONS if the table does not tell
 * either. */
GG_SHARED int32_t gg_label_by_table(const gg_label_table *table, float distance,
                                    gg_wrapped_point point)
{
    uint32_t cell = 0;
    for (int axis = 0; axis < 3; axis++)
        cell = cell * table->shape[axis] +
               (uint32_t)((point.frac[axis] >> 32) * table->shape[axis] >> 32);
    const int32_t region = distance > table->surely_free ? table->cells[cell] : GG_MIXED_REGIONS;
    return region == GG_NO_REGION ? table->widest : region;
}

GG_SHARED gg_location gg_locate_wrapped(const gg_pore_space *space, gg_wrapped_point point)
{
    double place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = (double)point.frac[axis] * 0x1p-64;
    gg_transform(place, &space->lattice.cell, place);
    return gg_locate(space, place, GG_TILE_SAMPLED);
}

/* The label of a point that neither has settled. `cache` may be NULL. A point that may be free only
 * through the field's error bypasses it, so that the cache changes no label. */
GG_SHARED int32_t gg_label_by_ascent(const gg_pore_space *space, const gg_probe_map *map,
                                     const gg_label_table *table, float distance,
                                     gg_wrapped_point point, gg_region_cache *cache)
{
    const gg_location location = gg_locate_wrapped(space, point);
    return cache && distance > table->surely_free
               ? gg_region_at(space, map, location.tile, location.point, cache)
               : gg_region_by_ascent(space, map, location.point);
}

#endif
