/* The outline of the accessible surface (Lee and Richards, J. Mol. Biol. 55, 379, 1971), tile by
 * tile: the arcs along which the probe touches two atoms, and the free stretches of the tile's
 * edges.
 *
 * Atoms bulge into the free space, so each piece of that space in a tile lies within the convex
 * hull of the ends of its arcs and stretches. A sphere or box that holds those ends holds the
 * piece. */
#ifndef GG_KERNELS_GEOMETRY_PORES_ARCS_H
#define GG_KERNELS_GEOMETRY_PORES_ARCS_H

#include "kernels/geometry/pores/circle.h"
#include "kernels/geometry/pores/inflated_atoms.h"
#include "kernels/geometry/pores/pairs.h"

/* An arc in float32, for testing samples against. Rounding its centre shifts it, but biases no
 * volume. */
typedef struct {
    alignas(16) float centre[3];
    float diameter, middle[3], cos_half, side[3], sin_half;
} gg_arc_f32;

/* Point t of the arc is centre + radius * (middle cos t + side sin t), for t from -half to half. */
typedef struct {
    alignas(16) double centre[3];
    double radius;
    double middle[3], cos_half;
    double side[3], sin_half;
    double area; /* Å²; its term in the area of its region */
    int32_t region;
    gg_arc_f32 rounded;
} gg_arc;

GG_ASSERT_SIZE(gg_arc, 160);
GG_ASSERT_OFFSET(gg_arc, area, 96);
GG_ASSERT_OFFSET(gg_arc, rounded, 112);

/* Edge 0 to 11 of a box is start + s * way, for s from -1 to 1. */
GG_SHARED void gg_edge_of_box(const gg_box *box, int edge, double start[3], double way[3])
{
    int axis = edge / 4;
    gg_add_scaled(box->centre, edge & 1 ? 1 : -1, box->edge.row[(axis + 1) % 3], start);
    gg_add_scaled(start, edge & 2 ? 1 : -1, box->edge.row[(axis + 2) % 3], start);
    gg_copy(box->edge.row[axis], way);
}

/* Cuts from `spans` the s at which the point start + s * way, on an edge of the tile, is not free
 * for the probe's centre. */
GG_SHARED void gg_clip_edge(const gg_pore_space *space, const gg_tile *tile, double probe,
                            const double start[3], const double way[3], gg_spans *spans)
{
    double inverse = 1 / gg_dot(way, way);
    for (int32_t n = 0; n < tile->count && spans->count > 0; n++) {
        gg_sphere_f64 atom = gg_tile_atom(space, tile, n, start);
        double touch = atom.radius + probe, foot = gg_dot(atom.centre, way) * inverse;
        double chord = foot * foot - (gg_dot(atom.centre, atom.centre) - touch * touch) * inverse;
        if (chord > 0)
            gg_spans_cut(spans, foot - sqrt(chord), foot + sqrt(chord));
    }
}

/* The pole: the direction, from every atom's centre, in which the integrand for its area is
 * singular. It is arbitrary, and unlikely to line up with a crystal's symmetry. */
GG_SHARED void gg_pole(double pole[3])
{
    pole[0] = 0.2842367312954071;
    pole[1] = -0.5913578420133829;
    pole[2] = sqrt(1 - pole[0] * pole[0] - pole[1] * pole[1]);
}

/* The solid angle between an arc and the point opposite the pole. By Stokes's theorem (as in Buša
 * et al., Comput. Phys. Commun. 165, 59, 2005), the free area of a unit sphere is 4 pi if its pole
 * is free and otherwise 0, less this for each of its arcs.
 *
 * The arc spans twice the angle `half`, on a circle of radius `rim` that lies at `height` along its
 * axis. `pole_along` and `pole_middle` are the pole's components along that axis and along the
 * arc's `middle`. */
GG_SHARED double gg_arc_solid_angle(const gg_arc *arc, double half, double height, double rim,
                                    double pole_along, double pole_middle)
{
    double across = (1 - pole_along * height) * arc->cos_half - rim * pole_middle;
    return 2 * (atan2((height - pole_along) * arc->sin_half, across) - height * half);
}

/* The arc between pseudo-angles `from` and `to` on the circle where spheres a and b meet, all as
 * seen from `origin`. Its region is left 0. */
GG_SHARED gg_arc gg_arc_on(const gg_circle *circle, const gg_sphere_f64 *a, const gg_sphere_f64 *b,
                           const double origin[3], double from, double to)
{
    double x0, y0, x1, y1, pole[3];
    gg_direction_of_pseudo_angle(from, &x0, &y0);
    gg_direction_of_pseudo_angle(to, &x1, &y1);
    /* The difference of the two ends is 2 sin(half) long, and their sum 2 |cos(half)|. */
    const double chord[2] = {x1 - x0, y1 - y0}, sum[2] = {x0 + x1, y0 + y1};
    const double sign = to - from > 2 ? -1 : 1; /* opposite directions are 2 apart */

    gg_arc arc;
    gg_add_scaled(origin, 1, circle->centre, arc.centre);
    arc.radius = circle->radius;
    arc.cos_half = sign * sqrt(sum[0] * sum[0] + sum[1] * sum[1]) / 2;
    arc.sin_half = sqrt(chord[0] * chord[0] + chord[1] * chord[1]) / 2;
    const double half = atan2(arc.sin_half, arc.cos_half);
    double x = x0 * arc.cos_half - y0 * arc.sin_half, y = y0 * arc.cos_half + x0 * arc.sin_half;
    for (int k = 0; k < 3; k++) {
        arc.middle[k] = x * circle->u[k] + y * circle->v[k];
        arc.side[k] = x * circle->v[k] - y * circle->u[k];
    }
    gg_pole(pole);
    double along = gg_dot(pole, circle->axis), middle = gg_dot(pole, arc.middle);
    arc.area = -a->radius * a->radius *
                   gg_arc_solid_angle(&arc, half, circle->foot / a->radius,
                                      circle->radius / a->radius, along, middle) -
               b->radius * b->radius *
                   gg_arc_solid_angle(&arc, half, (circle->apart - circle->foot) / b->radius,
                                      circle->radius / b->radius, -along, middle);
    arc.region = 0;
    gg_to_f32(arc.centre, arc.rounded.centre);
    gg_to_f32(arc.middle, arc.rounded.middle);
    gg_to_f32(arc.side, arc.rounded.side);
    arc.rounded.diameter = (float)(2 * arc.radius);
    arc.rounded.cos_half = (float)arc.cos_half;
    arc.rounded.sin_half = (float)arc.sin_half;
    return arc;
}

/* An end of the arc for an `end` of -1 or 1, or its middle for 0. */
GG_SHARED void gg_arc_point(const gg_arc *arc, int end, double point[3])
{
    gg_add_scaled(arc->centre, arc->radius * (end ? arc->cos_half : 1), arc->middle, point);
    gg_add_scaled(point, arc->radius * end * arc->sin_half, arc->side, point);
}

/* To the arc from the point that lies at `offset` from its centre. */
GG_SHARED double gg_arc_distance_squared(const gg_arc *arc, const double offset[3])
{
    double x = gg_dot(offset, arc->middle), y = fabs(gg_dot(offset, arc->side));
    double towards = x * arc->sin_half >= y * arc->cos_half ? sqrt(x * x + y * y)
                                                            : x * arc->cos_half + y * arc->sin_half;
    return gg_dot(offset, offset) + arc->radius * (arc->radius - 2 * towards);
}

/* Cuts from the circle what lies in `other`. */
GG_SHARED void gg_clip_by_sphere(const gg_circle *circle, gg_sphere_f64 other, gg_spans *spans)
{
    gg_subtract(other.centre, circle->centre, other.centre);
    double limit = gg_dot(other.centre, other.centre) + circle->radius * circle->radius -
                   other.radius * other.radius;
    gg_circle_clip(circle, other.centre, limit / 2, spans);
}

/* The arcs of a tile, in any order. All are counted, and at most `room` written. */
typedef struct {
    gg_arc *arcs;
    int64_t room;
    int32_t count;
} gg_arc_list;

/* Adds the parts of the spans that lie in the tile. */
GG_SHARED void gg_add_arcs(const gg_inflated_atoms *atoms, const gg_sphere_f64 *a,
                           const gg_sphere_f64 *b, const gg_circle *circle, gg_spans *spans,
                           gg_arc_list *list)
{
    const gg_matrix *inverse = &atoms->space->lattice.inverse;
    for (int face = 0; face < 6 && spans->count > 0; face++) {
        int k = face / 2;
        double normal[3] = {inverse->row[0][k], inverse->row[1][k], inverse->row[2][k]};
        gg_scale(normal, face & 1 ? 1 : -1);
        gg_circle_clip(circle, normal, atoms->tile->half[k] - gg_dot(normal, circle->centre),
                       spans);
    }
    for (int n = 0; n < spans->count; n++) {
        const int32_t place = gg_claim_index(&list->count);
        if (place < list->room)
            list->arcs[place] =
                gg_arc_on(circle, a, b, atoms->box.centre, spans->from[n], spans->to[n]);
    }
}

GG_SHARED void gg_arcs_of_short_list(const gg_inflated_atoms *atoms, gg_arc_list *list)
{
    gg_pairs pairs;
    gg_find_pairs(&pairs, atoms->space, atoms->tile, &atoms->box, atoms->probe);
    gg_pair_cursor next = {pairs.exposed, 0, 0};
    for (gg_tuples tuples; (tuples = gg_next_pairs(&pairs, &next)).count > 0;)
        GG_SHARE_BITS (lane, gg_filter_pairs(&pairs, atoms->tile, &tuples)) {
            const int32_t numbers = (int32_t)gg_own_word(tuples.numbers, lane), i = numbers >> 8,
                          j = numbers & 0xFF;
            const gg_sphere_f64 a = gg_inflated_atom(atoms, i), b = gg_inflated_atom(atoms, j);
            gg_circle circle;
            gg_spans spans;
            if (!gg_circle_between(&a, &b, &atoms->box, atoms->tile->radius, &circle))
                continue;
            gg_spans_start(&spans, -circle.extent, circle.extent);
            do {
                GG_FOR_BITS (n, pairs.exposed & ~(1u << i | 1u << j))
                    gg_clip_by_sphere(&circle, gg_inflated_atom(atoms, (int32_t)n), &spans);
                gg_add_arcs(atoms, &a, &b, &circle, &spans, list);
            } while (gg_spans_resume(&spans));
        }
}

/* The arcs that atom i of a long list has with later atoms. */
GG_SHARED void gg_arcs_of_atom(const gg_inflated_atoms *atoms, int32_t i, gg_arc_list *list)
{
    const int32_t count = atoms->tile->count;
    const gg_sphere_f64 a = gg_inflated_atom(atoms, i);
    gg_neighbours neighbours;
    if (!gg_find_neighbours(atoms, i, &neighbours))
        return;
    for (int32_t j = i + 1; j < count; j++) {
        const gg_sphere_f64 b = gg_inflated_atom(atoms, j);
        gg_circle circle;
        gg_spans spans;
        if (!gg_circle_between(&a, &b, &atoms->box, atoms->tile->radius, &circle))
            continue;
        gg_spans_start(&spans, -circle.extent, circle.extent);
        do {
            for (int n = 0; n < neighbours.count && spans.count > 0; n++)
                if (neighbours.number[n] != j)
                    gg_clip_by_sphere(&circle, neighbours.sphere[n], &spans);
            for (int32_t n = 0; n < count && spans.count > 0; n++)
                if (n != i && n != j)
                    gg_clip_by_sphere(&circle, gg_inflated_atom(atoms, n), &spans);
            if (spans.count > 0)
                gg_add_arcs(atoms, &a, &b, &circle, &spans, list);
        } while (gg_spans_resume(&spans));
    }
}

GG_SHARED_CALL void gg_arcs_of_long_list(const gg_pore_space *space, const gg_tile *tile,
                                         double probe, gg_arc_list *list)
{
    const gg_inflated_atoms atoms = {space, tile, gg_tile_box(space, tile, 1), probe};
    for (int32_t first = 0; first < tile->count; first += GG_LANES)
        GG_SHARE_BITS (lane, gg_first_bits(gg_min_int(tile->count - first, GG_LANES)))
            gg_arcs_of_atom(&atoms, first + (int32_t)lane, list);
}

/* False if the tile is sure to be all free, or all blocked. */
GG_SHARED bool gg_surface_may_cross(const gg_tile *tile, double probe)
{
    return fabs(tile->clearance - probe) <= tile->radius;
}

/* Adds the tile's arcs, without their regions. A team of threads shares one list. */
GG_SHARED void gg_tile_arcs(const gg_pore_space *space, const gg_tile *tile, double probe,
                            gg_arc_list *list)
{
    if (!gg_surface_may_cross(tile, probe))
        return;
    const gg_inflated_atoms atoms = {space, tile, gg_tile_box(space, tile, 1), probe};
    if (tile->count <= GG_SHORT_LIST)
        gg_arcs_of_short_list(&atoms, list);
    else
        gg_arcs_of_long_list(space, tile, probe, list);
    gg_sync_lanes();
}

#endif
