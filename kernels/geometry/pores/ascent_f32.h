/* The usual steps of an ascent, in float32. A step counts only if it rises by more than rounding,
 * and a maximum only once float64 has confirmed it. The hard cases, such as ties, level ridges and
 * long lists, are left to ascent.h. */
#ifndef GG_KERNELS_GEOMETRY_PORES_ASCENT_F32_H
#define GG_KERNELS_GEOMETRY_PORES_ASCENT_F32_H

#include "kernels/geometry/pores/simplex_f32.h"

enum { GG_MAX_ASCENT_STEPS_F32 = 100 };

/* One step, as far as the padded tile reaches. False if the tile's list is too long, or the step is
 * not sure to rise. */
GG_SHARED bool gg_ascent_step_f32(const gg_pore_space *space, const gg_location *location,
                                  gg_planes_f32 *planes, gg_optimum_f32 *step)
{
    if (location->tile->count > GG_SHORT_LIST)
        return false;
    gg_planes_at_f32(planes, space, location);
    return gg_maximise_lowest_plane_f32(planes, NULL, step) &&
           step->height > step->clearance + 2 * planes->noise;
}

/* Sets the sphere that touches four atoms. True if its centre is well inside their tetrahedron, so
 * that d falls from there by over 0.001 Å per Å in every direction. The equations are those of
 * gg_solve_equidistant. */
GG_SHARED bool gg_solve_maximum(const gg_sphere_f64 atoms[4], gg_sphere_f64 *maximum)
{
    /* share[n] is the gradient of a barycentric coordinate: of atom n + 1, or for 3 of atom 0. */
    double side[3][3], share[4][3], base[3] = {0, 0, 0}, drift[3] = {0, 0, 0};
    for (int n = 0; n < 3; n++)
        gg_subtract(atoms[n + 1].centre, atoms[0].centre, side[n]);
    for (int n = 0; n < 3; n++)
        gg_cross(side[(n + 1) % 3], side[(n + 2) % 3], share[n]);
    const double inverse = 1 / gg_dot(side[0], share[0]);
    for (int n = 0; n < 3; n++) {
        const double excess = atoms[n + 1].radius - atoms[0].radius;
        gg_scale(share[n], inverse);
        gg_add_scaled(base, (gg_dot(side[n], side[n]) - excess * excess) / 2, share[n], base);
        gg_add_scaled(drift, -excess, share[n], drift);
    }
    const double r = gg_solve_equidistant(base, drift);
    gg_add_scaled(base, r, drift, maximum->centre);
    maximum->radius = r - atoms[0].radius;

    bool is_inside = r > 0;
    double farthest = r;
    for (int k = 0; k < 3; k++) {
        share[3][k] = -(share[0][k] + share[1][k] + share[2][k]);
        farthest = gg_max_f64(farthest, maximum->radius + atoms[k + 1].radius);
    }
    for (int n = 0; n < 4; n++) {
        const double weight = (n == 3) + gg_dot(share[n], maximum->centre);
        is_inside &=
            weight * fabs(weight) > 1e-6 * farthest * farthest * gg_dot(share[n], share[n]);
    }
    gg_add_scaled(maximum->centre, 1, atoms[0].centre, maximum->centre);
    return is_inside;
}

/* Whether the four atoms whose planes end a step make a maximum of d, to which d rises from the
 * planes' point. If so, sets `maximum` as seen from that point. */
GG_SHARED bool gg_confirm_maximum(const gg_pore_space *space, const gg_location *location,
                                  const gg_planes_f32 *planes, const gg_optimum_f32 *step,
                                  gg_sphere_f64 *maximum)
{
    if (step->atoms & GG_NO_ATOM * 0x01010101u)
        return false;
    const gg_tile *tile = location->tile;
    gg_sphere_f64 atoms[4];
    uint32_t own = 0;
    for (int n = 0; n < 4; n++) {
        const int32_t number = step->atoms >> 8 * n & 0xFF;
        atoms[n] = gg_tile_atom(space, tile, number, location->point);
        own |= 1u << number;
    }
    if (!gg_solve_maximum(atoms, maximum))
        return false;

    double frac[3];
    float at[3], centre[3], height;
    gg_transform(maximum->centre, &space->lattice.inverse, frac);
    bool is_in_tile = true;
    for (int k = 0; k < 3; k++) {
        at[k] = (float)frac[k] / (float)tile->half[k];
        is_in_tile &= (at[k] >= planes->low[k]) & (at[k] <= planes->high[k]);
    }
    gg_lowest_plane_f32(planes, at, &height);
    if (!is_in_tile || !(height > step->clearance + 2 * planes->noise))
        return false;

    /* No other atom may be nearer to it. */
    gg_to_f32(maximum->centre, centre);
    uint32_t near = 0;
    GG_FOR_LIST_GROUPS (group, &planes->atoms) {
        const gg_vectors offset = gg_offsets_from(gg_listed_centres(&planes->atoms, group), centre);
        const gg_floats touch =
            planes->atoms.radius[group] + ((float)maximum->radius + planes->noise);
        near |= gg_group_bits(gg_dots(offset, offset) <= touch * touch, group);
    }
    /* Atoms that tie differ by the jitter of their radii. */
    const double least = maximum->radius - 5e-10;
    GG_FOR_BITS (n, near & ~own & gg_first_bits(tile->count)) {
        const gg_sphere_f64 atom = gg_tile_atom(space, tile, (int32_t)n, location->point);
        maximum->radius = gg_min_f64(
            maximum->radius, sqrt(gg_distance_squared(atom.centre, maximum->centre)) - atom.radius);
        if (maximum->radius < least)
            return false;
    }
    return true;
}

/* Moves the sphere uphill for as long as float32 can tell that it rises. True if it has reached a
 * maximum, or a radius above `enough`. */
GG_SHARED bool gg_ascend_f32(const gg_pore_space *space, gg_sphere_f64 *sphere, double enough)
{
    for (int steps = 0; steps < GG_MAX_ASCENT_STEPS_F32; steps++) {
        const gg_location location = gg_locate(space, sphere->centre, GG_TILE_ASCENDED);
        gg_planes_f32 planes;
        gg_optimum_f32 step;
        if (!gg_ascent_step_f32(space, &location, &planes, &step))
            break;
        gg_sphere_f64 end = {{step.move[0], step.move[1], step.move[2]},
                             step.height - planes.noise};
        gg_sphere_f64 top;
        const bool is_done = end.radius > enough;
        const bool is_top = !is_done && gg_confirm_maximum(space, &location, &planes, &step, &top);
        end = is_top ? top : end;
        gg_add_scaled(sphere->centre, 1, end.centre, sphere->centre);
        sphere->radius = end.radius;
        if (is_done || is_top)
            return true;
    }
    return false;
}

#endif
