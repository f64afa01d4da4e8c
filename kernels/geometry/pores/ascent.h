/* Ascending d to a local maximum by sequential linear programming. The path never descends, so the
 * maxima on the two sides of a window are joined for any sphere that passes it. */
#ifndef GG_KERNELS_GEOMETRY_PORES_ASCENT_H
#define GG_KERNELS_GEOMETRY_PORES_ASCENT_H

#include "kernels/geometry/pores/ascent_f32.h"
#include "kernels/geometry/pores/window_search.h"

enum { GG_MAX_ASCENT_STEPS = 100000 };

/* Å; a step from a window that is sure to leave it, being 100 times GG_WINDOW_SLACK. */
#define GG_MIN_STEP 1e-5

/* A window and the maxima on its two sides, each with d there as its radius. Their positions are
 * not wrapped into the cell, so they tell which images the window joins. */
typedef struct {
    gg_sphere_f64 maximum[2];
    gg_window window;
} gg_link;

GG_ASSERT_SIZE(gg_link, 128);
GG_ASSERT_OFFSET(gg_link, window, 64);

/* One step, as far as the padded tile reaches. Sets `clearance` to d at its start. `covered` is as
 * for gg_maximise_lowest_plane. */
GG_SHARED gg_optimum gg_ascent_step_covering(const gg_pore_space *space,
                                             const gg_location *location, const double *covered,
                                             double *clearance)
{
    const gg_tile *tile = location->tile;
    gg_box box = gg_tile_box(space, tile, 1);
    double low[3], high[3];
    for (int k = 0; k < 3; k++) {
        double middle = (tile->centre[k] - location->frac[k]) / tile->half[k];
        low[k] = middle - GG_TILE_PADDING;
        high[k] = middle + GG_TILE_PADDING;
    }
    gg_planes planes;
    gg_planes_at(&planes, space, tile, location->point, &box.edge, false);
    *clearance = planes.lowest.height;
    return gg_maximise_lowest_plane(&planes, low, high, covered);
}

GG_SHARED_CALL gg_optimum gg_ascent_step(const gg_pore_space *space, const gg_location *location,
                                         double *clearance)
{
    return gg_ascent_step_covering(space, location, NULL, clearance);
}

/* Where an ascent has stalled, d may still rise: along tangent planes that are level, or beyond a
 * dip too short to matter. At a point a little to that side, the planes tilt upwards. So the ascent
 * is tried again from each corner of a small tetrahedron. Whatever the direction, one corner lies
 * at least 1e-4 Å along it. That is further than a smallest tile is wide, and d dips by under 1e-7
 * Å on the way. */
enum { GG_NUDGES = 4 };

/* Sets `point` to corner `number` of that tetrahedron. */
GG_SHARED void gg_nudge(const gg_sphere_f64 *stalled, int number, double point[3])
{
    /* Turned away from the axes, where symmetry may keep a ridge flat. */
    const gg_matrix turned = {{{0.8, 0.36, -0.48}, {-0.6, 0.48, -0.64}, {0, 0.8, 0.6}}};
    double corner[3] = {number & 1 ? 1.0 : -1.0, number & 2 ? 1.0 : -1.0, 0};
    corner[2] = corner[0] * corner[1];
    gg_transform(corner, &turned, corner);
    /* Distant atoms' planes tilt less, so a large sphere needs more to rise above rounding. */
    gg_add_scaled(stalled->centre, 1.8e-4 * (1 + fabs(stalled->radius) / 300), corner, point);
}

/* Far from the atoms, a step within one tile is short for the room that there is, and costly
 * because the tile's list is long. So a steep `move` is lengthened as far as d is sure not to fall
 * on the way. That is so between two free spheres if the plane in which they meet lies behind the
 * first one's centre. `end` is changed only if a longer step is found. */
GG_SHARED_CALL void gg_stretch_step(const gg_pore_space *space, const gg_sphere_f64 *from,
                                    const double move[3], double end[3])
{
    const double length = gg_length(move);
    double longer = from->radius;
    while (longer > 4 * length) {
        double point[3];
        gg_add_scaled(from->centre, longer / length, move, point);
        gg_location location = gg_locate(space, point, GG_TILE_ASCENDED);
        double radius = gg_signed_distance(space, location.tile, location.point);
        if (radius > 0 && radius * radius >= from->radius * from->radius + longer * longer) {
            gg_copy(point, end);
            return;
        }
        longer /= 2;
    }
}

/* gg_ascend in float64. */
GG_SHARED_CALL gg_sphere_f64 gg_ascend_f64(const gg_pore_space *space, const double start[3],
                                           double enough)
{
    const double arrived = 1e-10; /* Å²; a move of 1e-5 Å leaves d about 1e-10 Å short */
    gg_sphere_f64 best = {{start[0], start[1], start[2]}, -INFINITY};
    double trial[3] = {start[0], start[1], start[2]}, clearance;
    int nudges = 0;
    bool is_nudged = false;
    for (int steps = 0; steps < GG_MAX_ASCENT_STEPS && best.radius <= enough; steps++) {
        gg_location location = gg_locate(space, trial, GG_TILE_ASCENDED);
        gg_optimum optimum = gg_ascent_step(space, &location, &clearance);
        if (clearance > best.radius + space->rounding) {
            gg_copy(trial, best.centre);
            best.radius = clearance;
            gg_add_scaled(trial, 1, optimum.move, trial);
            /* Near a sharp maximum this is Newton's method: what is left is the move squared. */
            if (optimum.height > enough ||
                (optimum.sharp && gg_dot(optimum.move, optimum.move) < arrived)) {
                gg_copy(trial, best.centre);
                best.radius = optimum.height;
                break;
            }
            /* A step is steep if it rises by half its length. The 0.01 Å leaves out the last
             * steps. */
            if (location.tile->count > GG_CACHED_PLANES &&
                optimum.height > clearance + gg_length(optimum.move) / 2 + 0.01)
                gg_stretch_step(space, &best, optimum.move, trial);
            nudges = 0;
            is_nudged = false;
            continue;
        }
        gg_add_scaled(trial, 1, optimum.move, trial);
        if (is_nudged && gg_distance_squared(trial, best.centre) > arrived) {
            is_nudged = false; /* the step led elsewhere, so see whether d is higher there */
        } else if (nudges < GG_NUDGES) {
            gg_nudge(&best, nudges++, trial);
            is_nudged = true;
        } else {
            break;
        }
    }
    return best;
}

/* The maximum that an ascent from `start` reaches, or the first point on the way that is higher
 * than `enough`. The sphere's radius is d there, or for such a point a lower bound on it. */
GG_SHARED gg_sphere_f64 gg_ascend(const gg_pore_space *space, const double start[3], double enough)
{
    gg_sphere_f64 sphere = {{start[0], start[1], start[2]}, -INFINITY};
    return gg_ascend_f32(space, &sphere, enough) ? sphere
                                                 : gg_ascend_f64(space, sphere.centre, enough);
}

/* How far the window's sphere can move along the unit vector `way`, within the padded tile, and be
 * sure to meet no other atom. At least GG_MIN_STEP. */
GG_SHARED double gg_free_step(const gg_pore_space *space, const gg_location *location,
                              const gg_window *window, const double way[3])
{
    const gg_tile *tile = location->tile;
    double frac_way[3], length = INFINITY;
    gg_transform(way, &space->lattice.inverse, frac_way);
    for (int k = 0; k < 3; k++) {
        double behind = (frac_way[k] > 0 ? 1 : -1) * (location->frac[k] - tile->centre[k]);
        length = gg_min_f64(length, (GG_TILE_PADDING * tile->half[k] - behind) /
                                        (fabs(frac_way[k]) + GG_TINY));
    }
    for (int32_t n = 0; n < tile->count; n++) {
        gg_sphere_f64 atom = gg_tile_atom(space, tile, n, location->point);
        double ahead = gg_dot(atom.centre, way),
               touch = gg_max_f64(atom.radius + window->radius, 0);
        if (ahead > 1e-6) /* the window's own atoms lie in its plane, but for rounding */
            length = gg_min_f64(length,
                                (gg_dot(atom.centre, atom.centre) - touch * touch) / (2 * ahead));
    }
    return gg_max_f64(length, GG_MIN_STEP);
}

/* The maximum on side 0 or 1 of a window. */
GG_SHARED gg_sphere_f64 gg_maximum_beside(const gg_pore_space *space, const gg_window *window,
                                          int side)
{
    gg_location location = gg_locate(space, window->point, GG_TILE_ASCENDED);
    double way[3], start[3];
    gg_copy(window->normal, way);
    gg_scale(way, side ? 1 : -1);
    double step = window->step > 0 ? window->step : gg_free_step(space, &location, window, way);
    gg_add_scaled(window->point, step, way, start);
    return gg_ascend(space, start, INFINITY);
}

#endif
