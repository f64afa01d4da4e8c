/* Finding the windows in a tile, by trying the triples of its atoms.
 *
 * A point that is taken for a window by mistake does no harm, since the ascents from it are real
 * paths for a sphere of its radius. A window that is missed would. So every test here leans towards
 * accepting. */
#ifndef GG_KERNELS_GEOMETRY_PORES_WINDOW_SEARCH_H
#define GG_KERNELS_GEOMETRY_PORES_WINDOW_SEARCH_H

#include "kernels/geometry/pores/ties.h"
#include "kernels/geometry/pores/triples.h"

/* Finds the point inside the atoms' triangle that is equally far from all three surfaces. False if
 * there is none. Its position is as seen from wherever the atoms are seen from. */
GG_SHARED bool gg_solve_window(const gg_sphere_f64 *a, const gg_sphere_f64 *b,
                               const gg_sphere_f64 *c, gg_window *window)
{
    const double slack = GG_WINDOW_SLACK;
    double to_b[3], to_c[3], share_b[3], share_c[3], normal[3];
    gg_subtract(b->centre, a->centre, to_b);
    gg_subtract(c->centre, a->centre, to_c);
    gg_cross(to_b, to_c, normal);
    const double area_squared = gg_dot(normal, normal);
    double b_squared = gg_dot(to_b, to_b), c_squared = gg_dot(to_c, to_c);
    /* In a triangle flatter than 1e-10 radians, the normal is mostly rounding. */
    if (!(area_squared > 1e-20 * b_squared * c_squared))
        return false;
    /* The gradients of the barycentric coordinates of b and c. */
    gg_cross(to_c, normal, share_b);
    gg_cross(normal, to_b, share_c);
    gg_scale(share_b, 1 / area_squared);
    gg_scale(share_c, 1 / area_squared);

    double excess_b = b->radius - a->radius, excess_c = c->radius - a->radius, base[3], drift[3];
    for (int k = 0; k < 3; k++) {
        base[k] = (b_squared - excess_b * excess_b) / 2 * share_b[k] +
                  (c_squared - excess_c * excess_c) / 2 * share_c[k];
        drift[k] = -excess_b * share_b[k] - excess_c * share_c[k];
    }
    double r = gg_solve_equidistant(base, drift), point[3];
    gg_add_scaled(base, r, drift, point);
    double in_b = gg_dot(point, share_b), in_c = gg_dot(point, share_c);
    if (!((r >= 0) & (in_b >= -slack) & (in_c >= -slack) & (in_b + in_c <= 1 + slack)))
        return false;
    gg_add_scaled(a->centre, 1, point, window->point);
    gg_copy(normal, window->normal);
    gg_scale(window->normal, 1 / sqrt(area_squared));
    window->radius = r - a->radius;
    return true;
}

/* Whether a solution, as seen from the tile's centre `origin`, lies in the tile and has no atom
 * nearer. If so, its position becomes one in the cell. */
GG_SHARED bool gg_confirm_window(const gg_pore_space *space, const gg_tile *tile,
                                 const double origin[3], gg_window *window)
{
    const double slack = GG_WINDOW_SLACK;
    double frac[3];
    gg_transform(window->point, &space->lattice.inverse, frac);
    for (int k = 0; k < 3; k++)
        if (fabs(frac[k]) > tile->half[k] + slack * space->lattice.inverse_height[k])
            return false;
    gg_add_scaled(window->point, 1, origin, window->point);

    double min_clearance = INFINITY;
    /* If atoms that tie lie this far out of the plane (as a sine) on both sides, the point is the
     * centre of a cage, and no window. Any real saddle there is within a few times the slack of
     * that maximum, and leads nowhere. */
    const double steep = 0.3;
    bool shut_ahead = false, shut_behind = false;
    for (int32_t n = 0; n < tile->count; n++) {
        gg_sphere_f64 atom = gg_tile_atom(space, tile, n, window->point);
        double distance = gg_length(atom.centre), clearance = distance - atom.radius;
        if (clearance < window->radius - slack)
            return false;
        min_clearance = gg_min_f64(min_clearance, clearance);
        if (clearance < window->radius + slack) {
            shut_ahead |= gg_dot(atom.centre, window->normal) > steep * distance;
            shut_behind |= gg_dot(atom.centre, window->normal) < -steep * distance;
        }
    }
    window->radius = min_clearance;
    window->step = 0;
    return !(shut_ahead && shut_behind);
}

/* The triples of a symmetric ring all give the same window. Normals count as the same within 5e-5
 * radians; a repeat that is missed only costs time. */
GG_SHARED bool gg_window_is_among(const gg_window *window, const gg_window *others, int count)
{
    for (int n = 0; n < count; n++)
        if (gg_distance_squared(window->point, others[n].point) <
                GG_WINDOW_SLACK * GG_WINDOW_SLACK &&
            fabs(gg_dot(window->normal, others[n].normal)) > 1 - 1e-9)
            return true;
    return false;
}

/* The windows of a tile that has GG_TILE_SEARCHED. Returns how many it wrote, or room + 1 if they
 * do not fit. */
GG_SHARED int gg_tile_windows(const gg_pore_space *space, const gg_tile *tile, gg_window *out,
                              int room)
{
    if (tile->count > GG_SEARCHED_ATOMS)
        return gg_tie_windows(space, tile, out, room);
    gg_triples triples;
    triples.box = gg_tile_box(space, tile, 1);
    triples.reach = gg_list_reach(space, tile);
    const double *origin = triples.box.centre;
    gg_load_short_list(&triples.atoms, space, tile, 0, origin);
    if (!gg_find_sides(&triples, space, tile))
        return 0;
    const uint32_t visible = gg_find_partners(&triples, space, tile);

    int found = 0;
    gg_triple_cursor next = {visible, visible, 0, 0, 0, 0};
    for (gg_tuples tuples; (tuples = gg_next_triples(&triples, &next)).count > 0;)
        GG_FOR_BITS (lane, gg_filter_triples(&triples, &tuples)) {
            const int32_t numbers = (int32_t)gg_word_at(&tuples.numbers, lane);
            const gg_sphere_f64 a = gg_tile_atom(space, tile, numbers >> 16, origin);
            const gg_sphere_f64 b = gg_tile_atom(space, tile, numbers >> 8 & 0xFF, origin);
            const gg_sphere_f64 c = gg_tile_atom(space, tile, numbers & 0xFF, origin);
            gg_window window;
            if (!gg_solve_window(&a, &b, &c, &window) ||
                !gg_confirm_window(space, tile, origin, &window) ||
                gg_window_is_among(&window, out, found))
                continue;
            if (found == room)
                return room + 1;
            out[found++] = window;
        }
    return found;
}

#endif
