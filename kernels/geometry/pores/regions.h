/* Which region (channel or pocket) a free point belongs to: that of the cavity which an ascent from
 * it reaches. Here every maximum of d is a cavity. */
#ifndef GG_KERNELS_GEOMETRY_PORES_REGIONS_H
#define GG_KERNELS_GEOMETRY_PORES_REGIONS_H

#include "kernels/geometry/pores/ascent.h"

/* Å; maxima nearer than this are one cavity. It is wider than a smallest tile, whose maxima are not
 * told apart, and d dips by under 1e-8 Å between two so near. */
#define GG_SAME_MAXIMUM 2e-4

#define GG_CAVITY_SLOT 0.125 /* Å; width of the hash table's cells */

enum { GG_NO_REGION = -1, GG_MIXED_REGIONS = -2 };

/* The cavities, hashed by position. */
typedef struct {
    const gg_sphere_f64 *spheres;
    const int32_t *head; /* per bucket: a cavity, or -1 */
    const int32_t *next; /* per cavity: another in its bucket, or -1 */
    int32_t count;
    uint32_t bucket_mask;
} gg_cavities;

/* The regions of one probe, as the graph gives them. They are numbered with the channels first. The
 * arrays are borrowed. */
typedef struct {
    gg_cavities cavities;
    const int32_t *region;   /* per cavity; GG_NO_REGION where the probe does not fit */
    double radius;           /* the probe's */
    double runner_up_radius; /* above this d there is only the region `widest` */
    int32_t widest;          /* the region with the largest cavity */
    int32_t region_count, channel_count;
} gg_probe_map;

static_assert(sizeof(gg_probe_map) == 72, "it must be as large on host and device");

/* False for a pocket, for GG_NO_REGION and for GG_MIXED_REGIONS. */
GG_SHARED bool gg_is_channel(const gg_probe_map *map, int32_t region)
{
    return region >= 0 && region < map->channel_count;
}

/* A point whose d is above this is sure to be in the widest region. */
GG_SHARED double gg_only_widest_above(const gg_probe_map *map)
{
    return map->runner_up_radius + GG_SAME_MAXIMUM;
}

/* The hash cell along axis k of the fractional coordinate `frac`, moved by `offset` Å. */
GG_SHARED uint64_t gg_cavity_slot(const gg_lattice *lattice, int k, double frac, double offset)
{
    int32_t slots = (int32_t)(1 / (lattice->inverse_height[k] * GG_CAVITY_SLOT)) + 1;
    frac += offset * lattice->inverse_height[k];
    return (uint64_t)((int32_t)((frac - gg_floor(frac)) * slots) % slots);
}

GG_SHARED uint32_t gg_cavity_bucket(const gg_cavities *cavities, const uint64_t slot[3])
{
    return (uint32_t)gg_mix(slot[0] << 40 | slot[1] << 20 | slot[2]) & cavities->bucket_mask;
}

/* The fractional offset from `from` to `to`, less the whole cells, which go to `cells`. */
GG_SHARED void gg_offset_within_cell(const gg_lattice *lattice, const double from[3],
                                     const double to[3], double offset[3], int32_t cells[3])
{
    gg_subtract(to, from, offset);
    gg_transform(offset, &lattice->inverse, offset);
    for (int k = 0; k < 3; k++) {
        cells[k] = gg_floor(offset[k] + 0.5);
        offset[k] -= cells[k];
    }
}

/* The squared distance between two points, after rounding their fractional offset. That finds the
 * nearest image of a point that is close. */
GG_SHARED double gg_gap_squared(const gg_lattice *lattice, const double a[3], const double b[3])
{
    double offset[3];
    int32_t cells[3];
    gg_offset_within_cell(lattice, a, b, offset, cells);
    gg_transform(offset, &lattice->cell, offset);
    return gg_dot(offset, offset);
}

/* The lowest-numbered cavity that has an image at `maximum`, or -1. Taking the lowest keeps the
 * answer the same while more cavities are added. */
GG_SHARED int32_t gg_cavity_at(const gg_lattice *lattice, const gg_cavities *cavities,
                               const double maximum[3])
{
    double frac[3];
    uint64_t below[3], above[3];
    int straddled = 0;
    gg_transform(maximum, &lattice->inverse, frac);
    for (int k = 0; k < 3; k++) {
        below[k] = gg_cavity_slot(lattice, k, frac[k], -GG_SAME_MAXIMUM);
        above[k] = gg_cavity_slot(lattice, k, frac[k], GG_SAME_MAXIMUM);
        straddled |= (below[k] != above[k]) << k;
    }
    /* A maximum near the border of a hash cell is sought on both sides of it. */
    int32_t found = -1;
    for (int corner = 0; corner <= straddled; corner++) {
        if (corner & ~straddled)
            continue;
        uint64_t slot[3];
        for (int k = 0; k < 3; k++)
            slot[k] = corner >> k & 1 ? above[k] : below[k];
        int32_t n = cavities->head[gg_cavity_bucket(cavities, slot)];
        for (; n >= 0; n = cavities->next[n])
            if ((found < 0 || n < found) &&
                gg_gap_squared(lattice, cavities->spheres[n].centre, maximum) <
                    GG_SAME_MAXIMUM * GG_SAME_MAXIMUM)
                found = n;
    }
    return found;
}

/* The region of a point where d is at least the probe's radius. */
GG_SHARED_CALL int32_t gg_region_by_ascent(const gg_pore_space *space, const gg_probe_map *map,
                                           const double point[3])
{
    gg_sphere_f64 maximum = gg_ascend(space, point, gg_only_widest_above(map));
    if (maximum.radius > gg_only_widest_above(map))
        return map->widest;
    int32_t cavity = gg_cavity_at(&space->lattice, &map->cavities, maximum.centre);
    if (cavity >= 0)
        return map->region[cavity];

    /* This maximum is too slight for any window to have led to it, as inside a nearly perfect ring.
     * It takes the region of the cavity whose sphere is nearest. */
    int32_t region = GG_NO_REGION;
    double min_gap = INFINITY;
    for (int32_t n = 0; n < map->cavities.count; n++) {
        const gg_sphere_f64 *sphere = &map->cavities.spheres[n];
        double gap = sqrt(gg_gap_squared(&space->lattice, sphere->centre, maximum.centre));
        if (map->region[n] >= 0 && gap - sphere->radius < min_gap) {
            min_gap = gap - sphere->radius;
            region = map->region[n];
        }
    }
    return region;
}

/* The last point whose region was found. Another point of its tile needs no ascent if it is in
 * sight: if the probe can go between the two in a straight line. */
typedef struct {
    const gg_tile *tile; /* NULL at first */
    double point[3];
    int32_t region;
    float sight_squared; /* Å²; every free point within this squared distance is in sight */
} gg_region_cache;

GG_SHARED gg_region_cache gg_empty_cache(void)
{
    const gg_region_cache empty = {NULL, {0, 0, 0}, GG_NO_REGION, 0};
    return empty;
}

/* A lower bound on the power of each atom, with the probe's radius added to its own, at the point
 * that it is seen from. */
GG_SHARED gg_floats gg_powers_at_most(gg_atom_lanes atoms, double probe)
{
    const gg_floats touch = atoms.radius + (float)probe;
    return gg_dots(atoms.centre, atoms.centre) * (1 - GG_F32_ERROR) - touch * touch;
}

/* The lowest of those over a tile's atoms; negative if the point may not be free. A sphere's power
 * is the squared length of its tangents from the point, and it hides nothing that is nearer than
 * that. */
GG_SHARED float gg_lowest_power(const gg_pore_space *space, const gg_tile *tile, double probe,
                                const double point[3])
{
    gg_floats lowest = gg_splat(INFINITY);
    for (int32_t first = 0; first < tile->count; first += GG_LANES)
        lowest = gg_lanes_min(lowest,
                              gg_powers_at_most(gg_tile_atoms(space, tile, first, point), probe));
    return gg_lowest_lane(lowest);
}

GG_SHARED bool gg_is_in_sight(const gg_region_cache *cache, const double point[3])
{
    return gg_distance_squared(point, cache->point) < cache->sight_squared;
}

/* Whether the probe is sure to go straight from one free point of the padded tile to another. */
GG_SHARED bool gg_segment_is_free(const gg_pore_space *space, const gg_tile *tile, double probe,
                                  const double from[3], const double to[3])
{
    const float way[3] = {(float)(to[0] - from[0]), (float)(to[1] - from[1]),
                          (float)(to[2] - from[2])};
    const float length_squared = gg_dot_f32(way, way);
    uint32_t blocked = 0;
    for (int32_t first = 0; first < tile->count; first += GG_LANES) {
        const gg_atom_lanes atoms = gg_tile_atoms(space, tile, first, from);
        const gg_floats ahead = gg_dots_with(atoms.centre, way);
        blocked |= gg_flag_bits((ahead > 0) & (ahead < length_squared) &
                                (ahead * ahead > gg_powers_at_most(atoms, probe) * length_squared));
    }
    return !blocked;
}

/* gg_region_at for a point that is not sure to be in sight of the cached one. Updates the cache. */
GG_SHARED_CALL int32_t gg_region_out_of_sight(const gg_pore_space *space, const gg_probe_map *map,
                                              const gg_tile *tile, const double point[3],
                                              gg_region_cache *cache)
{
    const bool known = cache->tile == tile;
    if (known && gg_segment_is_free(space, tile, map->radius, point, cache->point))
        return cache->region;

    /* A point further from the atoms has free paths to more others, so one step is taken first. */
    gg_location location = {tile, {0, 0, 0}, {point[0], point[1], point[2]}};
    gg_transform(point, &space->lattice.inverse, location.frac);
    gg_planes_f32 planes;
    gg_optimum_f32 step;
    const bool rises = gg_ascent_step_f32(space, &location, &planes, &step);
    double higher[3];
    for (int k = 0; k < 3; k++)
        higher[k] = point[k] + (rises ? step.move[k] : 0);
    if (rises && step.height - planes.noise > gg_only_widest_above(map))
        cache->region = map->widest;
    else if (!known || !gg_segment_is_free(space, tile, map->radius, higher, cache->point))
        cache->region = gg_region_by_ascent(space, map, higher);
    cache->tile = tile;
    gg_copy(higher, cache->point);
    cache->sight_squared = gg_lowest_power(space, tile, map->radius, higher);
    return cache->region;
}

/* The region of a free point of `tile`. The cache saves time and does not change the answer. */
GG_SHARED int32_t gg_region_at(const gg_pore_space *space, const gg_probe_map *map,
                               const gg_tile *tile, const double point[3], gg_region_cache *cache)
{
    if (map->region_count <= 1)
        return map->region_count - 1;
    if (cache->tile == tile && gg_is_in_sight(cache, point))
        return cache->region;
    return gg_region_out_of_sight(space, map, tile, point, cache);
}

#endif
