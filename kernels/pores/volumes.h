/* Volumes, by counting evenly spread samples in each measured tile. Every tile shifts its samples
 * its own way, so the errors of tiles do not add up, however symmetric the crystal. */
#ifndef GG_KERNELS_PORES_VOLUMES_H
#define GG_KERNELS_PORES_VOLUMES_H

#include <string.h>

#include "kernels/pores/survey.h"
#include "kernels/pores/walk.h"

#define GG_VOLUME_UNIT 0x1p-62 /* of the cell */

/* Samples go through in batches, and within one in lanes that the host compiler vectorises. The
 * sums do not depend on the size of a batch, which any multiple of GG_LANES may be. */
enum { GG_LANES = 8 };
#ifndef GG_BATCH
#define GG_BATCH 128
#endif

enum {
    GG_CENTRE_SAMPLES = 400000, /* a cell, for the void and the space open to the probe's centre */
    GG_COVER_SAMPLES = 64000,   /* a cell, for the dearer test of what else the probe covers */
};

/* What covers a point; the greater wins. */
enum { GG_UNCOVERED, GG_POCKET_COVERED, GG_CHANNEL_COVERED };

/* A probe's sums, in units of GG_VOLUME_UNIT and GG_AREA_UNIT. */
typedef struct {
    int64_t *void_volume; /* one */
    int64_t *fringe;      /* three: the void outside the channels' centres, by what covers it */
    int64_t *volumes;     /* per region */
    int64_t *areas;       /* per region */
} gg_probe_sums;

/* A probe after gg_survey_tile has seen every measured tile. */
typedef struct {
    gg_probe_map map;
    const gg_tile_survey *surveys; /* by tile number */
    const gg_arc *arcs;
    int32_t least_cover; /* GG_POCKET_COVERED if pockets count too, else GG_CHANNEL_COVERED */
} gg_surveyed_probe;

GG_SHARED double gg_tile_share(const gg_tile *tile)
{
    return 8 * tile->half[0] * tile->half[1] * tile->half[2];
}

/* A tile's part of the cell's `total`, in whole lanes. */
GG_SHARED int32_t gg_sample_count(const gg_tile *tile, int32_t total)
{
    return ((int32_t)(gg_tile_share(tile) * total / GG_LANES) + 1) * GG_LANES;
}

/* Coordinate k, from -1 to 1, of point n of a Kronecker sequence. The steps were searched for: n
 * points find a curved body's share of a box to about 0.4 / n^(2/3), for any n up to 400,000. */
GG_SHARED float gg_sample_coordinate(uint32_t start, int k, uint32_t n)
{
    uint32_t step = k == 0 ? 0x4F7E501Du : k == 1 ? 0x951EF783u : 0xC648D997u;
    return (float)(int32_t)(start + n * step) * 0x1p-31f;
}

/* Points, as seen from a tile's centre. */
typedef struct {
    int count;
    float x[GG_BATCH], y[GG_BATCH], z[GG_BATCH];
    float clearance[GG_BATCH];
    int32_t nearest[GG_BATCH]; /* in the tile's list */
} gg_batch;

/* Fills the batch with the tile's samples from `first`, but not beyond `end`. Clearances above
 * `ceiling` may come out too high. */
GG_SHARED void gg_batch_fill(gg_batch *batch, const gg_pore_space *space, const gg_tile *tile,
                             const gg_box *box, int32_t first, int32_t end, double ceiling)
{
    uint64_t seed = 0, bits;
    uint32_t start[3];
    float edge[3][3];
    for (int k = 0; k < 3; k++) {
        memcpy(&bits, &tile->centre[k], sizeof bits);
        seed = gg_mix(seed + bits);
    }
    for (int k = 0; k < 3; k++) {
        start[k] = (uint32_t)gg_mix(seed + (uint64_t)k);
        for (int i = 0; i < 3; i++)
            edge[k][i] = (float)box->edge.row[k][i];
    }

    int count = end - first < GG_BATCH ? end - first : GG_BATCH;
    batch->count = count;
    for (int group = 0; group < count; group += GG_LANES)
        for (int lane = 0; lane < GG_LANES; lane++) {
            int n = group + lane;
            float a = gg_sample_coordinate(start[0], 0, (uint32_t)(first + n));
            float b = gg_sample_coordinate(start[1], 1, (uint32_t)(first + n));
            float c = gg_sample_coordinate(start[2], 2, (uint32_t)(first + n));
            batch->x[n] = a * edge[0][0] + b * edge[1][0] + c * edge[2][0];
            batch->y[n] = a * edge[0][1] + b * edge[1][1] + c * edge[2][1];
            batch->z[n] = a * edge[0][2] + b * edge[1][2] + c * edge[2][2];
            batch->clearance[n] = INFINITY;
            batch->nearest[n] = 0;
        }
    for (int32_t listed = 0; listed < tile->count; listed++) {
        gg_ball atom = gg_tile_atom(space, tile, listed, box->centre);
        if (!gg_may_reach(box, atom.centre, atom.radius + ceiling))
            continue;
        float x = (float)atom.centre[0], y = (float)atom.centre[1], z = (float)atom.centre[2];
        float radius = (float)atom.radius;
        for (int group = 0; group < count; group += GG_LANES)
            for (int lane = 0; lane < GG_LANES; lane++) {
                int n = group + lane;
                float dx = batch->x[n] - x, dy = batch->y[n] - y, dz = batch->z[n] - z;
                float clearance = sqrtf(dx * dx + dy * dy + dz * dz) - radius;
                float least = batch->clearance[n];
                int32_t nearer = -(int32_t)(clearance < least);
                batch->nearest[n] = (listed & nearer) | (batch->nearest[n] & ~nearer);
                batch->clearance[n] = clearance < least ? clearance : least;
            }
    }
}

GG_SHARED void gg_batch_point(const gg_batch *batch, int n, const double origin[3], double point[3])
{
    point[0] = origin[0] + batch->x[n];
    point[1] = origin[1] + batch->y[n];
    point[2] = origin[2] + batch->z[n];
}

/* The region of a free point of a measured tile. */
GG_SHARED int32_t gg_surveyed_region(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                     const gg_tile *tile, const double point[3],
                                     gg_landmark *landmark)
{
    int32_t region = probe->surveys[tile - space->tiles].region;
    return region == GG_MIXED_REGIONS ? gg_region_at(space, &probe->map, tile, point, landmark)
                                      : region;
}

/* Adds one batch of the tile's GG_CENTRE_SAMPLES to the void and to the regions' volumes. */
GG_SHARED void gg_count_centres(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                const gg_tile *tile, int32_t first, const gg_probe_sums *sums)
{
    int32_t total = gg_sample_count(tile, GG_CENTRE_SAMPLES);
    int32_t region = probe->surveys[tile - space->tiles].region;
    int64_t weight = (int64_t)(gg_tile_share(tile) / total / GG_VOLUME_UNIT);
    int32_t in_void = total - first < GG_BATCH ? total - first : GG_BATCH, in_region = in_void;
    if (tile->clearance < -tile->radius)
        return;

    if (tile->clearance - tile->radius <= probe->map.radius) {
        gg_box box = gg_tile_box(space, tile, 1);
        gg_batch batch;
        gg_batch_fill(&batch, space, tile, &box, first, total, probe->map.radius);
        float radius = (float)probe->map.radius;
        in_void = in_region = 0;
        for (int group = 0; group < batch.count; group += GG_LANES)
            for (int lane = 0; lane < GG_LANES; lane++) {
                in_void += batch.clearance[group + lane] > 0;
                in_region += batch.clearance[group + lane] > radius;
            }
        gg_landmark landmark = {NULL, {0, 0, 0}, GG_NO_REGION};
        for (int n = 0; region == GG_MIXED_REGIONS && n < batch.count; n++)
            if (batch.clearance[n] > radius) {
                double point[3];
                gg_batch_point(&batch, n, box.centre, point);
                int32_t own = gg_region_at(space, &probe->map, tile, point, &landmark);
                if (own >= 0)
                    gg_tally(&sums->volumes[own], weight);
            }
    }
    gg_tally(sums->void_volume, in_void * weight);
    if (region >= 0)
        gg_tally(&sums->volumes[region], in_region * weight);
}

GG_SHARED int32_t gg_cover_by(const gg_probe_map *map, int32_t region)
{
    if (region < 0)
        return GG_UNCOVERED;
    return region < map->channel_count ? GG_CHANNEL_COVERED : GG_POCKET_COVERED;
}

/* The nearest free place to a point that is not free lies straight out from the point's nearest
 * atom, or else on an arc. This is the first case: what the probe out there belongs to. */
GG_SHARED int32_t gg_cover_from_above(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                      const gg_tile *tile, int32_t nearest, const double point[3],
                                      gg_landmark *landmark)
{
    gg_ball atom = gg_tile_atom(space, tile, nearest, point);
    double above[3], touch = atom.radius + probe->map.radius + 1e-7;
    gg_add_scaled(point, 1 - touch / (gg_length(atom.centre) + 1e-300), atom.centre, above);
    gg_place place = gg_locate(space, above, GG_TILE_SAMPLED);
    if (probe->surveys[place.tile - space->tiles].region == GG_NO_REGION)
        return GG_UNCOVERED;
    bool blocked = false;
    for (int32_t n = 0; n < place.tile->count; n++) {
        gg_ball other = gg_tile_atom(space, place.tile, n, place.point);
        double reach = other.radius + probe->map.radius;
        blocked |= gg_dot(other.centre, other.centre) < reach * reach;
    }
    if (blocked)
        return GG_UNCOVERED;
    return gg_cover_by(&probe->map,
                       gg_surveyed_region(space, probe, place.tile, place.point, landmark));
}

/* Points of the void whose cover is still open. Lanes beyond `count` hold any finite point. */
typedef struct {
    int count;
    float x[GG_BATCH], y[GG_BATCH], z[GG_BATCH];
    int32_t cover[GG_BATCH];
} gg_fringe;

/* gg_arc_distance_squared for a whole batch, in whose frame the arc's centre is at `centre`. */
GG_SHARED void gg_cover_by_arc(gg_fringe *fringe, const gg_arc *arc, const double centre[3],
                               double probe, int32_t cover)
{
    float c[3], middle[3], side[3];
    for (int k = 0; k < 3; k++) {
        c[k] = (float)centre[k];
        middle[k] = (float)arc->middle[k];
        side[k] = (float)arc->side[k];
    }
    float cos_half = (float)arc->cos_half, sin_half = (float)arc->sin_half;
    float diameter = (float)(2 * arc->radius);
    float limit = (float)(probe * probe - arc->radius * arc->radius);
    for (int group = 0, count = fringe->count; group < count; group += GG_LANES)
        for (int lane = 0; lane < GG_LANES; lane++) {
            int n = group + lane;
            float dx = fringe->x[n] - c[0], dy = fringe->y[n] - c[1], dz = fringe->z[n] - c[2];
            float x = dx * middle[0] + dy * middle[1] + dz * middle[2];
            float y = fabsf(dx * side[0] + dy * side[1] + dz * side[2]);
            float within = sqrtf(x * x + y * y), beyond = x * cos_half + y * sin_half;
            float towards = x * sin_half >= y * cos_half ? within : beyond;
            int32_t hit = dx * dx + dy * dy + dz * dz - diameter * towards <= limit ? cover : 0;
            fringe->cover[n] = hit > fringe->cover[n] ? hit : fringe->cover[n];
        }
}

/* The second case, for points within `radius` Å and `half` (fractional) of the fractional `centre`,
 * from which they are seen. */
GG_SHARED void gg_cover_by_arcs(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                const double centre[3], const double half[3], double radius,
                                gg_fringe *fringe)
{
    for (int n = fringe->count; n % GG_LANES; n++) {
        fringe->x[n] = fringe->y[n] = fringe->z[n] = 0;
        fringe->cover[n] = GG_UNCOVERED;
    }
    double reach = radius + probe->map.radius;
    gg_tile_walk walk;
    gg_tile_walk_start(&walk, &space->lattice, centre, half, probe->map.radius);
    while (gg_tile_walk_next(&walk, space)) {
        const gg_tile_survey *survey = &probe->surveys[walk.tile];
        for (int32_t n = 0; n < survey->arc_count; n++) {
            const gg_arc *arc = &probe->arcs[survey->first_arc + n];
            int32_t cover = gg_cover_by(&probe->map, arc->region);
            double at[3], from_arc[3];
            gg_add_scaled(arc->centre, 1, walk.shift, at);
            gg_copy(at, from_arc);
            gg_scale(from_arc, -1);
            if (cover >= probe->least_cover &&
                gg_arc_distance_squared(arc, from_arc) <= reach * reach)
                gg_cover_by_arc(fringe, arc, at, probe->map.radius, cover);
        }
    }
}

/* Adds one batch of the tile's GG_COVER_SAMPLES to the sums of the fringe. */
GG_SHARED void gg_count_cover(const gg_pore_space *space, const gg_surveyed_probe *probe,
                              const gg_tile *tile, int32_t first, const gg_probe_sums *sums)
{
    int32_t own_cover = gg_cover_by(&probe->map, probe->surveys[tile - space->tiles].region);
    bool all_free = tile->clearance - tile->radius > probe->map.radius;
    if (tile->clearance < -tile->radius || (all_free && own_cover == GG_CHANNEL_COVERED))
        return;
    int32_t total = gg_sample_count(tile, GG_COVER_SAMPLES), counts[3] = {0, 0, 0};
    gg_box box = gg_tile_box(space, tile, 1);
    gg_batch batch;
    gg_batch_fill(&batch, space, tile, &box, first, total, probe->map.radius);

    /* The void, less the centres that are sure to be a channel's. */
    gg_fringe fringe;
    int32_t sample[GG_BATCH] = {0}, count = 0;
    float radius = (float)probe->map.radius;
    float ceiling = own_cover == GG_CHANNEL_COVERED ? radius : INFINITY;
    for (int n = 0; n < batch.count; n++) {
        sample[count] = n;
        fringe.x[count] = batch.x[n];
        fringe.y[count] = batch.y[n];
        fringe.z[count] = batch.z[n];
        fringe.cover[count] = GG_UNCOVERED;
        count += (batch.clearance[n] > 0) & (batch.clearance[n] <= ceiling);
    }
    if (count == 0)
        return;
    fringe.count = count;
    gg_cover_by_arcs(space, probe, tile->centre, tile->half, tile->radius, &fringe);

    gg_landmark landmark = {NULL, {0, 0, 0}, GG_NO_REGION};
    for (int n = 0; n < count; n++) {
        double point[3];
        gg_batch_point(&batch, sample[n], box.centre, point);
        int32_t cover = fringe.cover[n], other = GG_UNCOVERED;
        if (batch.clearance[sample[n]] > radius) {
            other =
                gg_cover_by(&probe->map, gg_surveyed_region(space, probe, tile, point, &landmark));
            if (other == GG_CHANNEL_COVERED)
                continue;
        } else if (cover != GG_CHANNEL_COVERED) {
            other =
                gg_cover_from_above(space, probe, tile, batch.nearest[sample[n]], point, &landmark);
        }
        counts[other > cover ? other : cover]++;
    }

    int64_t weight = (int64_t)(gg_tile_share(tile) / total / GG_VOLUME_UNIT);
    for (int cover = 0; cover < 3; cover++)
        if (counts[cover] > 0)
            gg_tally(&sums->fringe[cover], counts[cover] * weight);
}

#endif
