/* The path of steepest ascent of d from a saddle. Which maximum gg_ascend reaches depends on the
 * tiles, and so on the cell. That does not change what is connected, but it would change which
 * cavities a window joins. This path depends on the atoms alone.
 *
 * A growing sphere follows it, in contact with one, two or three atoms: along a line, across a
 * Voronoi face or along a Voronoi edge. Each such piece is a conic, and is taken in one step. */
#ifndef GG_KERNELS_GEOMETRY_PORES_STEEPEST_H
#define GG_KERNELS_GEOMETRY_PORES_STEEPEST_H

#include "kernels/geometry/pores/regions.h"

/* A contact is an atom that touches the sphere. With more contacts or steps than these, gg_ascend
 * takes over. */
enum { GG_MAX_CONTACTS = GG_SEARCHED_ATOMS, GG_MAX_CONICS = 2000 };

/* Å. An atom this near to the sphere touches it. A step ends when a new one is a quarter of that
 * inside, so that atoms which tie by symmetry do not stop it. */
#define GG_CONTACT_GAP (2 * GG_WINDOW_SLACK)

/* A slope of d under this counts as level, since GG_CONTACT_GAP can turn a slope of 0 into as
 * much. */
#define GG_LEVEL_SLOPE 1e-5

typedef struct {
    int count;
    double toward[GG_MAX_CONTACTS][3]; /* unit vectors from the sphere's centre */
    double distance[GG_MAX_CONTACTS];  /* to the atoms' centres */
} gg_contacts;

/* Finds the atoms that touch the sphere of `radius` at the location. False if there are none, or
 * too many. */
GG_SHARED bool gg_find_contacts(const gg_pore_space *space, const gg_location *location,
                                double radius, gg_contacts *contacts)
{
    contacts->count = 0;
    for (int32_t n = 0; n < location->tile->count; n++) {
        const gg_sphere_f64 atom = gg_tile_atom(space, location->tile, n, location->point);
        const double touch = atom.radius + radius + GG_CONTACT_GAP;
        if (gg_dot(atom.centre, atom.centre) > touch * fabs(touch))
            continue;
        if (contacts->count == GG_MAX_CONTACTS)
            return false;
        const double distance = contacts->distance[contacts->count] = gg_length(atom.centre);
        gg_copy(atom.centre, contacts->toward[contacts->count]);
        gg_scale(contacts->toward[contacts->count++], 1 / (distance + GG_TINY));
    }
    return contacts->count > 0;
}

/* True if the contacts lie all round the centre, so that no half of the plane with this `normal` is
 * without one. */
GG_SHARED bool gg_surround_centre(const gg_contacts *contacts, const double normal[3])
{
    for (int n = 0; n < contacts->count; n++) {
        double across[3], furthest = 0;
        gg_cross(normal, contacts->toward[n], across);
        for (int other = 0; other < contacts->count; other++)
            furthest = gg_max_f64(furthest, gg_dot(across, contacts->toward[other]));
        if (furthest < GG_WINDOW_SLACK)
            return false;
    }
    return true;
}

/* Whether the point is a true saddle, whose contacts lie in one plane and all round its centre. The
 * search for windows also accepts some other points, whose two sides are joined by a wider path.
 * Sets the saddle's normal. */
GG_SHARED bool gg_is_saddle(const gg_pore_space *space, const gg_location *location,
                            const gg_contacts *contacts, gg_window *saddle)
{
    /* As a sine. A contact further out of the plane ends the rise within GG_MIN_TILE_RADIUS. */
    const double flat = GG_CONTACT_GAP / GG_MIN_TILE_RADIUS;
    double *normal = saddle->normal, across[3];
    normal[0] = normal[1] = normal[2] = 0;
    for (int n = 1; n < contacts->count; n++) {
        gg_cross(contacts->toward[0], contacts->toward[n], across);
        if (gg_dot(across, across) > gg_dot(normal, normal))
            gg_copy(across, normal);
    }
    gg_scale(normal, 1 / (gg_length(normal) + GG_TINY));
    for (int n = 0; n < contacts->count; n++)
        if (fabs(gg_dot(normal, contacts->toward[n])) > flat)
            return false;
    /* Rounded coordinates can lift the fourth atom of a square just off the sphere. */
    gg_contacts nearly;
    return gg_surround_centre(contacts, normal) ||
           !gg_find_contacts(space, location, saddle->radius + GG_SAME_MAXIMUM, &nearly) ||
           gg_surround_centre(&nearly, normal);
}

/* The contacts that the sphere keeps as it grows, and the point in the convex hull of their unit
 * vectors that is nearest to the origin. The steepest way leads straight away from that point, and
 * the point's distance from the origin is the slope. */
typedef struct {
    int count, contact[3];
    double nearest[3];
} gg_support;

/* Replaces `best` by contacts i, j and k, or by two if j is k, if their hull comes nearer to the
 * origin. */
GG_SHARED void gg_try_support(const gg_contacts *contacts, int i, int j, int k, gg_support *best)
{
    const double *a = contacts->toward[i], *b = contacts->toward[j], *c = contacts->toward[k];
    gg_support trial = {j == k ? 2 : 3, {i, j, k}, {0, 0, 0}};
    double ab[3], ac[3], bc[3];
    gg_subtract(b, a, ab);
    gg_subtract(c, a, ac);
    gg_subtract(c, b, bc);
    if (j == k) {
        gg_add_scaled(a, 0.5, ab, trial.nearest);
    } else if (gg_dot(ab, ac) > 0 && gg_dot(ab, bc) < 0 && gg_dot(ac, bc) > 0) {
        /* The centre of their circle, which lies inside an acute triangle. */
        gg_cross(ab, ac, trial.nearest);
        gg_scale(trial.nearest, gg_dot(trial.nearest, a) / gg_dot(trial.nearest, trial.nearest));
    } else {
        return;
    }
    if (gg_dot(trial.nearest, trial.nearest) < gg_dot(best->nearest, best->nearest))
        *best = trial;
}

/* False if d rises in no direction. Starts from one contact, and adds one by one those that the way
 * would run into. */
GG_SHARED bool gg_find_support(const gg_contacts *contacts, gg_support *support)
{
    support->count = 1;
    support->contact[0] = 0;
    gg_copy(contacts->toward[0], support->nearest);
    for (;;) {
        const gg_support before = *support;
        const double slope = gg_length(before.nearest);
        if (slope < GG_LEVEL_SLOPE)
            return false;
        int added = -1;
        double lowest = slope * (slope - GG_LEVEL_SLOPE / 10);
        for (int n = 0; n < contacts->count; n++) {
            const double rise = gg_dot(contacts->toward[n], before.nearest);
            added = rise < lowest ? n : added;
            lowest = gg_min_f64(rise, lowest);
        }
        if (added < 0)
            return true;
        for (int j = 0; j < before.count; j++)
            for (int k = j; k < before.count; k++)
                gg_try_support(contacts, added, before.contact[j], before.contact[k], support);
        if (support->count == 1 || !(gg_length(support->nearest) < slope))
            return false;
    }
}

/* A change of the sphere: the `move` of its centre, the `growth` of its radius, and the `lift`,
 * which is (move² - growth²) / 2. The condition that the changed sphere touches an atom is linear
 * in these. */
typedef struct {
    double move[3], growth, lift;
} gg_change;

/* A piece of the path, as the changes (tangent + p * bend) * 2p / (constant + quadratic * p²), for
 * p from 0 to 1 / `end`. */
typedef struct {
    gg_change tangent, bend;
    double constant, quadratic, end;
} gg_conic;

/* The path on which the sphere keeps the contacts of `support`. It has no end yet. */
GG_SHARED gg_conic gg_conic_of(const gg_contacts *contacts, const gg_support *support)
{
    gg_conic conic = {{{0, 0, 0}, gg_length(support->nearest), 0}, {{0, 0, 0}, 0, 0}, 1, 0, 0};
    gg_change *tangent = &conic.tangent, *bend = &conic.bend;
    gg_add_scaled(tangent->move, -1 / tangent->growth, support->nearest, tangent->move);
    if (support->count == 1)
        return conic;

    /* With a lift of 1, a contact is kept if move . toward + growth = 1 / distance. The bend solves
     * this for every contact, by Gram-Schmidt. */
    const double *first = contacts->toward[support->contact[0]];
    const double curvature = 1 / contacts->distance[support->contact[0]];
    double sides[2][3];
    for (int n = 1; n < support->count; n++) {
        double *side = sides[n - 1];
        gg_subtract(contacts->toward[support->contact[n]], first, side);
        const double missing =
            1 / contacts->distance[support->contact[n]] - curvature - gg_dot(bend->move, side);
        if (n == 2)
            gg_add_scaled(side, -gg_dot(side, sides[0]) / gg_dot(sides[0], sides[0]), sides[0],
                          side);
        gg_add_scaled(bend->move, missing / gg_dot(side, side), side, bend->move);
    }
    bend->growth = curvature - gg_dot(bend->move, first);
    bend->lift = 1;

    /* Adding this share of the tangent to the bend leaves the denominator without a linear term. */
    conic.constant = 1 - tangent->growth * tangent->growth;
    const double share = tangent->growth * bend->growth / conic.constant;
    gg_add_scaled(bend->move, share, tangent->move, bend->move);
    bend->growth += share * tangent->growth;
    conic.quadratic = gg_dot(bend->move, bend->move) - bend->growth * bend->growth;
    return conic;
}

/* Ends the conic where a linear function of the change first reaches `limit`, which is above 0. The
 * function's values for the tangent and the bend are given. */
GG_SHARED void gg_end_conic(gg_conic *conic, double of_tangent, double of_bend, double limit)
{
    const double scale = limit * conic->constant;
    const double discriminant =
        of_tangent * of_tangent + (2 * of_bend - limit * conic->quadratic) * scale;
    const double needed = conic->end * scale - of_tangent;
    if (discriminant > needed * fabs(needed) && discriminant >= 0)
        conic->end = (of_tangent + sqrt(discriminant)) / scale;
}

/* As the sphere grows between unequal atoms, the triangle of the unit vectors changes its shape.
 * The contact at an angle that becomes obtuse is left behind. */
GG_SHARED void gg_end_at_lost_contact(gg_conic *conic, const gg_contacts *contacts,
                                      const gg_support *support)
{
    double opposite[3], weighted[3], sum = 0, weighted_sum = 0; /* squared sides */
    for (int n = 0; n < 3; n++) {
        opposite[n] = gg_distance_squared(contacts->toward[support->contact[(n + 1) % 3]],
                                          contacts->toward[support->contact[(n + 2) % 3]]);
        weighted[n] = opposite[n] / contacts->distance[support->contact[n]];
        sum += opposite[n];
        weighted_sum += weighted[n];
    }
    for (int n = 0; n < 3; n++) {
        const double rate = 2 * weighted[n] - weighted_sum;
        gg_end_conic(conic, rate * conic->tangent.growth, rate * conic->bend.growth,
                     sum - 2 * opposite[n] + GG_LEVEL_SLOPE);
    }
}

/* Moves the sphere until its contacts change, or it leaves the padded tile. */
GG_SHARED void gg_follow_conic(const gg_pore_space *space, const gg_location *location,
                               gg_conic conic, gg_sphere_f64 *sphere)
{
    const gg_tile *tile = location->tile;
    const gg_change *tangent = &conic.tangent, *bend = &conic.bend;
    double frac_tangent[3], frac_bend[3];
    gg_transform(tangent->move, &space->lattice.inverse, frac_tangent);
    gg_transform(bend->move, &space->lattice.inverse, frac_bend);
    for (int k = 0; k < 3; k++)
        for (int sign = -1; sign < 2; sign += 2)
            gg_end_conic(&conic, sign * frac_tangent[k], sign * frac_bend[k],
                         GG_TILE_PADDING * tile->half[k] +
                             sign * (tile->centre[k] - location->frac[k]));
    for (int32_t n = 0; n < tile->count; n++) {
        const gg_sphere_f64 atom = gg_tile_atom(space, tile, n, location->point);
        const double touch = atom.radius + sphere->radius;
        const double power = gg_dot(atom.centre, atom.centre) - touch * touch;
        if (touch > 0)
            gg_end_conic(&conic, gg_dot(atom.centre, tangent->move) + touch * tangent->growth,
                         gg_dot(atom.centre, bend->move) + touch * bend->growth - bend->lift,
                         gg_max_f64(power / 2, 0) + touch * GG_CONTACT_GAP / 4);
    }
    const double of_bend = 2 / (conic.constant * conic.end * conic.end + conic.quadratic);
    gg_add_scaled(sphere->centre, of_bend * conic.end, tangent->move, sphere->centre);
    gg_add_scaled(sphere->centre, of_bend, bend->move, sphere->centre);
    sphere->radius += of_bend * (conic.end * tangent->growth + bend->growth);
}

/* Takes a step along the saddle's normal, to the side that `way` points to, after which d has a
 * slope. The step is so short that no contact is lost, and ends early at a new one. */
GG_SHARED gg_sphere_f64 gg_leave_saddle(const gg_pore_space *space, const gg_location *location,
                                        const gg_contacts *contacts, gg_window saddle,
                                        const double way[3])
{
    gg_scale(saddle.normal, gg_dot(saddle.normal, way) > 0 ? 1 : -1);
    const double length = gg_min_f64(30 * GG_LEVEL_SLOPE * contacts->distance[0],
                                     gg_free_step(space, location, &saddle, saddle.normal));
    gg_sphere_f64 sphere;
    gg_add_scaled(saddle.point, length, saddle.normal, sphere.centre);
    const gg_location beside = gg_locate(space, sphere.centre, GG_TILE_ASCENDED);
    sphere.radius = gg_signed_distance(space, beside.tile, beside.point);
    return sphere;
}

/* The maximum at the end of the steepest path from side 0 or 1 of a window. Its radius is NaN if
 * the window is no saddle, or lies among too many tied atoms to tell. */
GG_SHARED_CALL gg_sphere_f64 gg_steepest_maximum_beside(const gg_pore_space *space,
                                                        const gg_window *window, int side)
{
    /* Symmetry can lead a path straight into another saddle. Every such path leaves it on the side
     * of this arbitrary direction. */
    const double onward[3] = {0.8132, 0.4719, 0.3406};
    const gg_sphere_f64 none = {{0, 0, 0}, NAN};
    gg_window saddle = *window;
    gg_location location = gg_locate(space, saddle.point, GG_TILE_ASCENDED);
    gg_contacts contacts;
    if (saddle.step > 0 || !gg_find_contacts(space, &location, saddle.radius, &contacts) ||
        !gg_is_saddle(space, &location, &contacts, &saddle))
        return none;
    double way[3];
    gg_copy(window->normal, way);
    gg_scale(way, side ? 1 : -1);
    gg_sphere_f64 sphere = gg_leave_saddle(space, &location, &contacts, saddle, way);

    for (int steps = 0; steps < GG_MAX_CONICS; steps++) {
        gg_sphere_f64 next = sphere;
        gg_support support;
        location = gg_locate(space, sphere.centre, GG_TILE_ASCENDED);
        if (!gg_find_contacts(space, &location, sphere.radius, &contacts))
            break;
        if (gg_find_support(&contacts, &support)) {
            gg_conic conic = gg_conic_of(&contacts, &support);
            if (support.count == 3)
                gg_end_at_lost_contact(&conic, &contacts, &support);
            gg_follow_conic(space, &location, conic, &next);
        } else if (steps > 0) {
            gg_copy(sphere.centre, saddle.point);
            saddle.radius = sphere.radius;
            if (gg_is_saddle(space, &location, &contacts, &saddle))
                next = gg_leave_saddle(space, &location, &contacts, saddle, onward);
        }
        if (!(next.radius > sphere.radius && next.radius < INFINITY))
            break;
        sphere = next;
    }
    return gg_ascend(space, sphere.centre, INFINITY);
}

#endif
