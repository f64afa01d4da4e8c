/* The pore size at a point: the largest free sphere, centred in a channel, that covers it. */
#ifndef GG_KERNELS_PORES_SIZES_H
#define GG_KERNELS_PORES_SIZES_H

#include "kernels/pores/volumes.h"

#define GG_SIZE_BIN 0.1 /* Å of diameter */
enum { GG_SIZE_SAMPLES = 32768 };

typedef struct {
    const gg_ball *cavities; /* of the channels, largest first; at least one */
    int32_t cavity_count, bin_count;
    int64_t *covered; /* per bin: samples that a probe in a channel covers */
    int64_t *centres; /* per bin: those of them that its centre can reach */
} gg_size_sums;

/* Swells a free ball that covers `point` for as long as it can go on covering it. */
GG_SHARED_CALL gg_ball gg_swell(const gg_pore_space *space, gg_ball ball, const double point[3])
{
    for (int steps = 0; steps < GG_MOST_CLIMB_STEPS; steps++) {
        gg_place place = gg_locate(space, ball.centre, GG_TILE_CLIMBED);
        double held[3], clearance;
        gg_subtract(point, ball.centre, held);
        gg_peak peak = gg_step_holding(space, &place, held, &clearance);
        ball.radius = clearance;
        if (!(peak.height > clearance))
            break;
        gg_add_scaled(ball.centre, 1, peak.move, ball.centre);
        ball.radius = peak.height;
        if (peak.height < clearance + 2e-3)
            break;
    }
    return ball;
}

/* Moves a ball straight towards `point`, shrinking it to fit, until it covers the point. False if
 * its radius falls to `smallest` first. */
GG_SHARED bool gg_approach(const gg_pore_space *space, gg_ball *ball, const double point[3],
                           double smallest)
{
    for (int steps = 0; steps < 12 && ball->radius > smallest; steps++) {
        double way[3];
        gg_subtract(point, ball->centre, way);
        double distance = gg_length(way), gap = distance - ball->radius;
        if (gap <= 0)
            return true;
        gg_add_scaled(ball->centre, gg_least((1.5 * gap + 0.02) / distance, 1), way, ball->centre);
        gg_place place = gg_locate(space, ball->centre, GG_TILE_CLIMBED);
        ball->radius = gg_clearance(space, place.tile, place.point);
    }
    return false;
}

GG_SHARED bool gg_is_in_channel(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                const double point[3])
{
    gg_place place = gg_locate(space, point, GG_TILE_SAMPLED);
    gg_landmark landmark = {NULL, {0, 0, 0}, GG_NO_REGION};
    int32_t region = gg_surveyed_region(space, probe, place.tile, place.point, &landmark);
    return gg_cover_by(&probe->map, region) == GG_CHANNEL_COVERED;
}

/* The radius of the swollen ball, if that is more than `best` and it sits in a channel. */
GG_SHARED double gg_better_radius(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                  gg_ball ball, const double point[3], double best)
{
    ball = gg_swell(space, ball, point);
    return ball.radius > best && gg_is_in_channel(space, probe, ball.centre) ? ball.radius : best;
}

/* The nearest image of a cavity, unless its surface is further from `point` than `reach`. */
GG_SHARED bool gg_cavity_near(const gg_lattice *lattice, const gg_ball *cavity,
                              const double point[3], double reach, gg_ball *image)
{
    double offset[3];
    int32_t cells[3];
    reach += cavity->radius;
    gg_offset_within_cell(lattice, point, cavity->centre, offset, cells);
    for (int k = 0; k < 3; k++)
        if (fabs(offset[k]) > reach * lattice->inverse_height[k])
            return false;
    gg_shortest_image(lattice, offset, offset);
    gg_add_scaled(point, 1, offset, image->centre);
    image->radius = cavity->radius;
    return gg_dot(offset, offset) <= reach * reach;
}

/* For a point that a probe in a channel covers. Swelling finds a local best, so it is tried from
 * the point itself and from each larger cavity that comes near. */
GG_SHARED double gg_pore_radius(const gg_pore_space *space, const gg_surveyed_probe *probe,
                                const gg_size_sums *sums, const double point[3], double clearance)
{
    double best = probe->map.radius;
    gg_ball ball = {{point[0], point[1], point[2]}, clearance}, image;
    int32_t covering = 0;
    while (covering < sums->cavity_count &&
           !gg_cavity_near(&space->lattice, &sums->cavities[covering], point, 0, &image))
        covering++;
    best = covering < sums->cavity_count ? sums->cavities[covering].radius
                                         : gg_better_radius(space, probe, ball, point, best);

    /* Only a cavity that reaches into a higher bin can matter. */
    for (int32_t n = 0; n < covering; n++) {
        const gg_ball *cavity = &sums->cavities[n];
        if ((int32_t)(2 * cavity->radius / GG_SIZE_BIN) <= (int32_t)(2 * best / GG_SIZE_BIN))
            break;
        if (gg_cavity_near(&space->lattice, cavity, point, cavity->radius / 2, &image) &&
            gg_approach(space, &image, point, gg_most(0.7 * best, probe->map.radius)))
            best = gg_better_radius(space, probe, image, point, best);
    }
    return best;
}

/* Adds sample `number`, of GG_SIZE_SAMPLES over the cell, to the histograms. */
GG_SHARED void gg_count_size(const gg_pore_space *space, const gg_surveyed_probe *probe,
                             uint32_t number, const gg_size_sums *sums)
{
    double point[3], clearance = INFINITY;
    for (int k = 0; k < 3; k++)
        point[k] = gg_sample_coordinate(0, k, number) / 2;
    gg_transform(point, &space->lattice.cell, point);
    gg_place place = gg_locate(space, point, GG_TILE_SAMPLED);
    int32_t nearest = 0;
    for (int32_t n = 0; n < place.tile->count; n++) {
        gg_ball atom = gg_tile_atom(space, place.tile, n, place.point);
        double own = gg_length(atom.centre) - atom.radius;
        nearest = own < clearance ? n : nearest;
        clearance = gg_least(own, clearance);
    }
    if (clearance <= 0)
        return;

    gg_landmark landmark = {NULL, {0, 0, 0}, GG_NO_REGION};
    bool is_free = clearance > probe->map.radius;
    bool is_centre = is_free && gg_is_in_channel(space, probe, place.point);
    if (!is_centre &&
        (is_free || gg_cover_from_above(space, probe, place.tile, nearest, place.point,
                                        &landmark) != GG_CHANNEL_COVERED)) {
        const double no_extent[3] = {0, 0, 0};
        gg_fringe fringe;
        fringe.count = 1;
        fringe.x[0] = fringe.y[0] = fringe.z[0] = 0;
        fringe.cover[0] = GG_UNCOVERED;
        gg_cover_by_arcs(space, probe, place.frac, no_extent, 0, &fringe);
        if (fringe.cover[0] != GG_CHANNEL_COVERED)
            return;
    }

    double radius = gg_pore_radius(space, probe, sums, place.point, clearance);
    int32_t bin = (int32_t)gg_least(2 * radius / GG_SIZE_BIN, sums->bin_count - 1);
    gg_tally(&sums->covered[bin], 1);
    if (is_centre)
        gg_tally(&sums->centres[bin], 1);
}

#endif
