/* The circle in which two spheres meet, and the parts of it that planes cut away. */
#ifndef GG_KERNELS_GEOMETRY_PORES_CIRCLE_H
#define GG_KERNELS_GEOMETRY_PORES_CIRCLE_H

#include "kernels/geometry/pores/space.h"
#include "kernels/geometry/pores/spans.h"

/* A pseudo-angle: a number from -2 to 2 that rises as the angle of (x, y) goes from -pi to pi. It
 * costs far less than atan2. */
GG_SHARED double gg_pseudo_angle(double x, double y)
{
    return copysign(1 - x / (fabs(x) + fabs(y)), y);
}

/* The unit vector that has this pseudo-angle. */
GG_SHARED void gg_direction_of_pseudo_angle(double angle, double *x, double *y)
{
    double along = 1 - fabs(angle), across = copysign(1 - fabs(along), angle);
    double inverse = 1 / sqrt(along * along + across * across);
    *x = along * inverse;
    *y = across * inverse;
}

/* Where two spheres meet, as seen from a tile's centre. Angles start at u, and turn towards v. */
typedef struct {
    double centre[3], radius;
    double axis[3], u[3], v[3];
    double foot, apart; /* from the first sphere's centre to the circle's and the second's */
    double extent;      /* only pseudo-angles from -extent to extent may be in the tile */
    double cos_extent, sin_extent;
} gg_circle;

/* False if the spheres cannot meet in the box, whose corners are within `reach` of its centre. */
GG_SHARED bool gg_circle_between(const gg_sphere_f64 *a, const gg_sphere_f64 *b, const gg_box *box,
                                 double reach, gg_circle *circle)
{
    gg_subtract(b->centre, a->centre, circle->axis);
    double apart_squared = gg_dot(circle->axis, circle->axis), sum = a->radius + b->radius;
    double foot_apart = (apart_squared + (a->radius - b->radius) * sum) / 2;
    double height = gg_dot(a->centre, circle->axis) + foot_apart;
    if ((apart_squared >= sum * sum) | (fabs(height) > gg_box_reach(box, circle->axis)))
        return false;
    circle->apart = sqrt(apart_squared);
    double inverse = 1 / circle->apart;
    gg_scale(circle->axis, inverse);
    circle->foot = foot_apart * inverse;
    double radius_squared = (a->radius - circle->foot) * (a->radius + circle->foot);
    if (!(radius_squared > 0))
        return false;
    gg_add_scaled(a->centre, circle->foot, circle->axis, circle->centre);
    circle->radius = sqrt(radius_squared);

    /* u points towards the tile's centre, so that the jump in angle from pi to -pi lies away from
     * the tile. */
    gg_cross(circle->centre, circle->axis, circle->v);
    double aside = gg_length(circle->v);
    circle->cos_extent = (gg_dot(circle->centre, circle->centre) + radius_squared - reach * reach) /
                         (2 * circle->radius * aside + GG_TINY);
    if (circle->cos_extent >= 1)
        return false;
    if (aside < 1e-3 * reach) { /* the tile is on the axis, where v would be mostly rounding */
        bool along_x = fabs(circle->axis[0]) > 0.7;
        double across[3] = {along_x ? 0.0 : 1.0, along_x ? 1.0 : 0.0, 0};
        gg_cross(across, circle->axis, circle->v);
        aside = gg_length(circle->v);
        circle->cos_extent = -1;
    }
    circle->cos_extent = gg_max_f64(circle->cos_extent, -1);
    circle->sin_extent = sqrt(1 - circle->cos_extent * circle->cos_extent);
    circle->extent = gg_pseudo_angle(circle->cos_extent, circle->sin_extent);
    gg_scale(circle->v, 1 / aside);
    gg_cross(circle->v, circle->axis, circle->u);
    return true;
}

/* Cuts from `spans` the pseudo-angles of the circle's points at which (point - centre) . normal >
 * limit. */
GG_SHARED void gg_circle_clip(const gg_circle *circle, const double normal[3], double limit,
                              gg_spans *spans)
{
    double x = circle->radius * gg_dot(normal, circle->u);
    double y = circle->radius * gg_dot(normal, circle->v);
    double room = x * x + y * y - limit * limit;
    /* If the extent is under a half circle, it lies in the triangle of its two ends and the apex
     * where their tangents meet. With all three on one side of the plane, nothing or everything is
     * cut. */
    double ends = x * circle->cos_extent - limit, spread = fabs(y) * circle->sin_extent;
    double apex = x - limit * circle->cos_extent;
    if ((circle->cos_extent > 0) & (fabs(ends) > spread) & (ends * apex > 0)) {
        spans->count = ends > 0 ? 0 : spans->count;
        return;
    }
    if (room <= 0) {
        spans->count = limit < 0 ? 0 : spans->count;
        return;
    }
    double root = sqrt(room);
    double from = gg_pseudo_angle(x * limit + y * root, y * limit - x * root);
    double to = gg_pseudo_angle(x * limit - y * root, y * limit + x * root);
    if (from <= to) {
        gg_spans_cut(spans, from, to);
    } else {
        gg_spans_cut(spans, from, 2);
        gg_spans_cut(spans, -2, to);
    }
}

#endif
