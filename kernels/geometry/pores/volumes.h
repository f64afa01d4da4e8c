/* Volumes, by counting the samples of each measured tile. */
#ifndef GG_KERNELS_GEOMETRY_PORES_VOLUMES_H
#define GG_KERNELS_GEOMETRY_PORES_VOLUMES_H

#include "kernels/geometry/pores/cover.h"

#define GG_VOLUME_UNIT 0x1p-62 /* of the cell */

/* Samples per cell. */
enum {
    GG_CENTRE_SAMPLES = 400000, /* for the void, and the space open to the probe's centre */
    GG_COVER_SAMPLES = 64000,   /* for the costlier test of what else the probe covers */
};

enum { GG_CENTRE_BATCH = 4 * GG_SAMPLE_BATCH }; /* such samples need less memory each */

/* A probe's sums, in units of GG_VOLUME_UNIT and GG_AREA_UNIT. */
typedef struct {
    int64_t *void_volume; /* one sum */
    int64_t *shell;       /* three sums, indexed by cover (see gg_shell_samples) */
    int64_t *volumes;     /* per region */
    int64_t *areas;       /* per region */
} gg_probe_sums;

/* What a backend is asked to measure for one probe. The sums start at zero. */
typedef struct {
    gg_probe_map map;
    gg_probe_sums sums;
    bool wants_void, wants_cover; /* fill sums.void_volume, and sums.shell */
} gg_probe_task;

GG_ASSERT_OFFSET(gg_probe_task, wants_void, 104);

/* Some of a tile's samples, as seen from its centre. */
typedef struct {
    const gg_tile *tile;
    gg_box box;
    int32_t count, capacity;
    int64_t weight;     /* of each, in GG_VOLUME_UNIT */
    gg_vectors *points; /* with room for the capacity */
} gg_sample_batch;

/* The batch that starts at sample `first` of the tile's share of the cell's `total`.
 * gg_place_samples then fills its points. */
GG_SHARED gg_sample_batch gg_batch_of(const gg_pore_space *space, const gg_tile *tile,
                                      int32_t total, int32_t first, int32_t capacity,
                                      gg_vectors *points)
{
    const int32_t own = gg_sample_count(tile, total);
    const gg_sample_batch batch = {tile,
                                   gg_tile_box(space, tile, 1),
                                   gg_min_int(own - first, capacity),
                                   capacity,
                                   (int64_t)(gg_tile_share(tile) / own / GG_VOLUME_UNIT),
                                   points};
    return batch;
}

GG_SHARED void gg_place_samples(const gg_sample_batch *batch, int32_t first)
{
    const gg_sampler sampler = gg_sampler_of(batch->tile, &batch->box);
    GG_FOR_GROUPS (group, batch->count, batch->capacity)
        batch->points[group] = gg_samples_from(&sampler, first + group * GG_LANES);
}

/* Sets bits for the samples that are over `probe` from every atom, and returns how many are. */
GG_SHARED int32_t gg_find_free(const gg_pore_space *space, const gg_sample_batch *batch,
                               double probe, uint32_t *bits)
{
    gg_floats lowest[GG_CENTRE_BATCH / GG_LANES];
    gg_find_free_samples(space, batch->tile, &batch->box, probe, batch->points, batch->count,
                         batch->capacity, lowest, bits);
    int32_t count = 0;
    GG_FOR_GROUPS (group, batch->count, batch->capacity)
        count += gg_bit_count(bits[group]);
    return count;
}

/* For a tile with several regions: adds the point in each of `lanes` to the volume of its own
 * region. */
GG_SHARED_CALL void gg_count_mixed(const gg_pore_space *space, const gg_probe_map *map,
                                   const gg_tile *tile, gg_vectors points, uint32_t lanes,
                                   int64_t weight, gg_region_cache *cache, int64_t *volumes)
{
    const gg_box box = gg_tile_box(space, tile, 1);
    GG_FOR_BITS (lane, lanes) {
        double point[3];
        gg_sample_point(&points, lane, box.centre, point);
        const int32_t region = gg_region_at(space, map, tile, point, cache);
        if (region >= 0)
            gg_add_once(&volumes[region], weight);
    }
}

/* Adds one batch of the tile's GG_CENTRE_SAMPLES to the void and to the regions' volumes. */
GG_SHARED void gg_count_centres(const gg_pore_space *space, const gg_probe_surface *probe,
                                const gg_tile *tile, int32_t first, const gg_probe_task *task)
{
    const int32_t region = probe->surfaces[tile - space->tiles].region;
    const bool has_void = task->wants_void && tile->clearance >= -tile->radius;
    if (!has_void && region == GG_NO_REGION)
        return;
    gg_vectors points[GG_CENTRE_BATCH / GG_LANES];
    uint32_t bits[GG_CENTRE_BATCH / GG_LANES];
    const gg_sample_batch batch =
        gg_batch_of(space, tile, GG_CENTRE_SAMPLES, first, GG_CENTRE_BATCH, points);
    const double least = tile->clearance - tile->radius, radius = probe->map.radius;
    if (least <= radius)
        gg_place_samples(&batch, first);
    if (has_void)
        gg_add_once(task->sums.void_volume,
                    batch.weight *
                        (least > 0 ? batch.count : gg_find_free(space, &batch, 0, bits)));
    if (region == GG_NO_REGION)
        return;
    const int32_t in_regions =
        least > radius ? batch.count : gg_find_free(space, &batch, radius, bits);
    if (region >= 0) {
        gg_add_once(&task->sums.volumes[region], batch.weight * in_regions);
        return;
    }
    gg_region_cache cache = gg_empty_cache();
    GG_FOR_GROUPS (group, batch.count, GG_CENTRE_BATCH)
        gg_count_mixed(space, &probe->map, tile, points[group], bits[group], batch.weight, &cache,
                       task->sums.volumes);
}

/* Those of `lanes`, whose points are free, that lie in a channel. */
GG_SHARED_CALL uint32_t gg_lanes_in_channels(const gg_pore_space *space, const gg_probe_map *map,
                                             const gg_tile *tile, gg_vectors points, uint32_t lanes,
                                             gg_region_cache *cache)
{
    const gg_box box = gg_tile_box(space, tile, 1);
    GG_FOR_BITS (lane, lanes) {
        double point[3];
        gg_sample_point(&points, lane, box.centre, point);
        if (!gg_is_channel(map, gg_region_at(space, map, tile, point, cache)))
            lanes ^= 1u << lane;
    }
    return lanes;
}

/* Marks the points of a group that are free themselves, and those that a probe straight out from
 * their nearest atom covers. */
GG_SHARED void gg_cover_radially(const gg_pore_space *space, const gg_probe_surface *probe,
                                 const gg_sample_batch *batch, gg_shell_samples *shell, int group,
                                 gg_region_cache *cache)
{
    const gg_tile *tile = batch->tile;
    const gg_vectors points = gg_shell_points(shell, group);
    const float radius = (float)probe->map.radius;
    /* Each point's nearest atom: how far its surface and its centre are, and the way from that
     * centre. */
    gg_short_list atoms;
    atoms.count = 0;
    gg_floats clearance = gg_splat(INFINITY), distance = clearance;
    gg_vectors outward = points;
    for (int32_t first = 0; first < tile->count; first += GG_SHORT_LIST) {
        gg_load_short_list(&atoms, space, tile, first, batch->box.centre);
        for (int n = 0; n < atoms.count; n++) {
            float centre[3];
            gg_listed_centre(&atoms, n, centre);
            const gg_vectors offset = gg_offsets_from(points, centre);
            const gg_floats length = gg_lanes_sqrt(gg_dots(offset, offset)),
                            own = length - gg_float_at(atoms.radius, n);
            const gg_flags is_nearer = own < clearance;
            clearance = gg_lanes_min(own, clearance);
            distance = gg_select(is_nearer, length, distance);
            outward.x = gg_select(is_nearer, offset.x, outward.x);
            outward.y = gg_select(is_nearer, offset.y, outward.y);
            outward.z = gg_select(is_nearer, offset.z, outward.z);
        }
    }
    const int32_t own_cover = gg_cover_by(&probe->map, probe->surfaces[tile - space->tiles].region);
    const uint32_t are_free = own_cover == GG_UNCOVERED ? 0 : gg_flag_bits(clearance > radius);
    gg_mark_covered(shell, group, clearance > radius, own_cover);
    uint32_t lanes = gg_open_lanes(shell, &probe->map, group) & ~are_free;

    /* Most places out there that are not free lie in one of this tile's own atoms, which is quick
     * to test. */
    const float further = 2 * GG_F32_ERROR * (gg_list_reach(space, tile) + radius);
    const gg_vectors above = gg_moved(
        points, gg_lanes_max(radius + further - clearance, gg_splat(0)) / (distance + 1e-20f),
        outward);
    for (int n = 0; n < atoms.count && lanes; n++) {
        float centre[3];
        gg_listed_centre(&atoms, n, centre);
        const gg_vectors offset = gg_offsets_from(above, centre);
        const float touch = gg_float_at(atoms.radius, n) + radius;
        lanes &= ~gg_flag_bits(gg_dots(offset, offset) < touch * touch);
    }
    GG_FOR_BITS (lane, lanes) {
        double point[3];
        gg_sample_point(&above, lane, batch->box.centre, point);
        gg_mark_covered(shell, group, gg_lane_numbers() == lane,
                        gg_cover_from(space, probe, point, cache));
    }
}

/* Adds one batch of the tile's GG_COVER_SAMPLES to the sums of the shell. */
GG_SHARED void gg_count_cover(const gg_pore_space *space, const gg_probe_surface *probe,
                              const gg_tile *tile, int32_t first, const gg_probe_task *task)
{
    const gg_probe_map *map = &probe->map;
    const int32_t region = probe->surfaces[tile - space->tiles].region;
    const bool is_channel = gg_is_channel(map, region);
    if (tile->clearance < -tile->radius ||
        (is_channel && tile->clearance - tile->radius > map->radius))
        return;
    gg_vectors points[GG_SAMPLE_GROUPS];
    uint32_t in_void[GG_SAMPLE_GROUPS], in_channels[GG_SAMPLE_GROUPS] = {0};
    const gg_sample_batch batch =
        gg_batch_of(space, tile, GG_COVER_SAMPLES, first, GG_SAMPLE_BATCH, points);
    gg_place_samples(&batch, first);
    if (gg_find_free(space, &batch, 0, in_void) == 0)
        return;
    if (is_channel || region == GG_MIXED_REGIONS)
        gg_find_free(space, &batch, map->radius, in_channels);

    gg_region_cache cache = gg_empty_cache();
    gg_shell_samples shell;
    gg_clear_shell(&shell, batch.count);
    GG_FOR_GROUPS (group, batch.count, GG_SAMPLE_BATCH) {
        if (region == GG_MIXED_REGIONS)
            in_channels[group] =
                gg_lanes_in_channels(space, map, tile, points[group], in_channels[group], &cache);
        gg_add_to_shell(&shell, points[group], in_void[group] & ~in_channels[group]);
    }
    if (shell.count == 0)
        return;
    gg_cover_by_arcs(space, probe, tile, &shell);

    int32_t uncovered = 0, not_by_channel = 0;
    GG_FOR_SHELL_GROUPS (group, &shell) {
        if (gg_open_lanes(&shell, map, group))
            gg_cover_radially(space, probe, &batch, &shell, group, &cache);
        uncovered += gg_bit_count(gg_lanes_below(&shell, group, GG_POCKET_COVERED));
        not_by_channel += gg_bit_count(gg_lanes_below(&shell, group, GG_CHANNEL_COVERED));
    }
    const int32_t counts[3] = {uncovered, not_by_channel - uncovered, shell.count - not_by_channel};
    for (int cover = 0; cover < 3; cover++)
        if (counts[cover] > 0)
            gg_add_once(&task->sums.shell[cover], counts[cover] * batch.weight);
}

#endif
