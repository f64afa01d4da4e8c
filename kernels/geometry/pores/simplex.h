/* The linear program behind every ascent: within a box, find where the lowest of the atoms' tangent
 * planes is highest. An atom's tangent plane is the linear approximation, at a point, of the
 * distance to its surface. Distance is convex and so lies above that plane, which makes d at least
 * as high as the optimum. The solver is the dual simplex method. */
#ifndef GG_KERNELS_GEOMETRY_PORES_SIMPLEX_H
#define GG_KERNELS_GEOMETRY_PORES_SIMPLEX_H

#include "kernels/geometry/pores/space.h"

enum { GG_CACHED_PLANES = 32, GG_MAX_PIVOTS = 200 };

typedef struct {
    double slope[3]; /* per unit of each variable */
    double height;
} gg_plane;

/* The tangent planes of a tile's atoms at a point. Those that do not fit in the cache are computed
 * again as they are needed. */
typedef struct {
    const gg_pore_space *space;
    const gg_tile *tile;
    double point[3];
    gg_matrix axes;    /* the move that a unit of each variable stands for */
    bool slopes_only;  /* take every height as 0 */
    uint32_t replaced; /* how many cached planes have been; they take turns */
    gg_plane lowest;   /* at the point */
    gg_plane cached[GG_CACHED_PLANES];
} gg_planes;

GG_SHARED gg_plane gg_tangent_plane(const gg_planes *planes, int32_t n)
{
    gg_sphere_f64 atom = gg_tile_atom(planes->space, planes->tile, n, planes->point);
    double distance = gg_length(atom.centre), outward = -1 / (distance + GG_TINY);
    gg_plane plane;
    for (int k = 0; k < 3; k++)
        plane.slope[k] = gg_dot(atom.centre, planes->axes.row[k]) * outward;
    plane.height = planes->slopes_only ? 0 : distance - atom.radius;
    return plane;
}

GG_SHARED void gg_planes_at(gg_planes *planes, const gg_pore_space *space, const gg_tile *tile,
                            const double point[3], const gg_matrix *axes, bool slopes_only)
{
    const gg_plane none = {{0, 0, 0}, INFINITY};
    planes->space = space;
    planes->tile = tile;
    gg_copy(point, planes->point);
    planes->axes = *axes;
    planes->slopes_only = slopes_only;
    planes->replaced = 0;
    planes->lowest = none;
    for (int32_t n = 0; n < tile->count; n++) {
        gg_plane plane = gg_tangent_plane(planes, n);
        gg_plane *cached = &planes->cached[n % GG_CACHED_PLANES];
        if (n < GG_CACHED_PLANES || plane.height < cached->height)
            *cached = plane;
        if (plane.height < planes->lowest.height)
            planes->lowest = plane;
    }
}

/* A vertex of the dual simplex method, in the three variables and the height. */
typedef struct {
    double at[4];
    double edge[4][4]; /* edge[i] tightens constraint i alone; edge[i][3] is its multiplier */
} gg_vertex;

/* One pivot: replaces one of the vertex's four constraints by a new one, normal . at <= bound,
 * which the vertex violates by `excess`. False if the program is infeasible. */
GG_SHARED bool gg_pivot(gg_vertex *vertex, const double normal[4], double excess)
{
    double along[4], leaving_multiplier = 1, leaving_along = 0;
    int leaving = -1;
    for (int i = 0; i < 4; i++) {
        along[i] = gg_dot(normal, vertex->edge[i]) + normal[3] * vertex->edge[i][3];
        /* The ratio test. Adding 1e-14, just above rounding, settles ties in favour of the largest
         * pivot. A pivot under 1e-12 may be a rounded 0. */
        double multiplier = gg_max_f64(vertex->edge[i][3], 0) + 1e-14;
        if (along[i] > 1e-12 && multiplier * leaving_along < leaving_multiplier * along[i]) {
            leaving_multiplier = multiplier;
            leaving_along = along[i];
            leaving = i;
        }
    }
    if (leaving < 0)
        return false;
    double entering[4], scale = 1 / leaving_along;
    for (int k = 0; k < 4; k++) {
        entering[k] = vertex->edge[leaving][k] * scale;
        vertex->at[k] -= excess * entering[k];
    }
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            vertex->edge[i][k] -= along[i] * entering[k];
    for (int k = 0; k < 4; k++)
        vertex->edge[leaving][k] = entering[k];
    return true;
}

/* Each gg_excess_over_* returns by how much the vertex `at` violates a constraint, and sets that
 * constraint's `normal`. Here the height must not be above the plane. */
GG_SHARED double gg_excess_over_plane(const gg_plane *plane, const double at[4], double normal[4])
{
    for (int k = 0; k < 3; k++)
        normal[k] = -plane->slope[k];
    normal[3] = 1;
    return at[3] - (plane->height + gg_dot(plane->slope, at));
}

/* For the cached plane that is lowest at the vertex. */
GG_SHARED double gg_excess_over_cached(const gg_planes *planes, const double at[4],
                                       double normal[4])
{
    const gg_plane *lowest = &planes->lowest;
    double min_height = INFINITY;
    for (int32_t n = 0; n < planes->tile->count && n < GG_CACHED_PLANES; n++) {
        double height = planes->cached[n].height + gg_dot(planes->cached[n].slope, at);
        lowest = height < min_height ? &planes->cached[n] : lowest;
        min_height = gg_min_f64(height, min_height);
    }
    return gg_excess_over_plane(lowest, at, normal);
}

/* For the lowest of all the planes of a long list, which then takes the place of a cached one. */
GG_SHARED double gg_excess_over_all(gg_planes *planes, const double at[4], double normal[4])
{
    double move[3], min_height = INFINITY;
    gg_transform(at, &planes->axes, move);
    int32_t number = 0;
    for (int32_t n = 0; n < planes->tile->count; n++) {
        gg_sphere_f64 atom = gg_tile_atom(planes->space, planes->tile, n, planes->point);
        double distance = gg_length(atom.centre);
        double height = (planes->slopes_only ? 0 : distance - atom.radius) -
                        gg_dot(atom.centre, move) / (distance + GG_TINY);
        if (height < min_height) {
            min_height = height;
            number = n;
        }
    }
    const gg_plane lowest = gg_tangent_plane(planes, number);
    planes->cached[planes->replaced++ % GG_CACHED_PLANES] = lowest;
    return gg_excess_over_plane(&lowest, at, normal);
}

/* For the face of the box that the vertex is furthest beyond. */
GG_SHARED double gg_excess_over_box(const double low[3], const double high[3], const double at[4],
                                    double normal[4])
{
    double max_excess = 0;
    int axis = 0;
    for (int k = 0; k < 3; k++) {
        double excess = gg_max_f64(at[k] - high[k], low[k] - at[k]);
        axis = excess > max_excess ? k : axis;
        max_excess = gg_max_f64(excess, max_excess);
    }
    for (int k = 0; k < 4; k++)
        normal[k] = k != axis ? 0 : at[k] > high[k] ? 1 : -1;
    return max_excess;
}

/* For the sphere at the vertex, whose radius is the height, and which must hold the point
 * `covered`. That constraint is a cone, and `normal` is that of a plane which touches it. */
GG_SHARED double gg_excess_over_cone(const gg_planes *planes, const double covered[3],
                                     const double at[4], double normal[4])
{
    double away[3];
    gg_transform(at, &planes->axes, away);
    gg_subtract(away, covered, away);
    double distance = gg_length(away);
    for (int k = 0; k < 3; k++)
        normal[k] = gg_dot(away, planes->axes.row[k]) / (distance + GG_TINY);
    normal[3] = -1;
    return distance - at[3];
}

/* Whether the height falls by over 1e-4 Å per Å along every edge. Curvature then cannot turn the
 * fall into a rise within the 1e-5 Å of an ascent's last move. */
GG_SHARED bool gg_is_sharp(const gg_vertex *vertex, const gg_matrix *axes)
{
    bool sharp = true;
    for (int i = 0; i < 4; i++) {
        double run[3], fall = vertex->edge[i][3];
        gg_transform(vertex->edge[i], axes, run);
        sharp &= fall * fabs(fall) > 1e-8 * gg_dot(run, run);
    }
    return sharp;
}

typedef struct {
    double move[3]; /* from the planes' point */
    double height;  /* of the lowest plane there; -infinity if there is no solution */
    bool sharp;     /* the height falls in every direction from there */
    int faces;      /* how many faces of the box it lies on */
} gg_optimum;

/* Solves the program for variables between `low` and `high`. `covered` may be NULL. Otherwise it is
 * a point, as seen from the planes' point, that the sphere whose radius is the height must hold to
 * within 1e-3 Å. */
GG_SHARED gg_optimum gg_maximise_lowest_plane(gg_planes *planes, const double low[3],
                                              const double high[3], const double *covered)
{
    /* The start is the best corner for the lowest plane alone. */
    gg_vertex vertex = {{0, 0, 0, 0}, {{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1}}};
    const gg_plane *first = &planes->lowest;
    for (int k = 0; k < 3; k++) {
        vertex.at[k] = first->slope[k] > 0 ? high[k] : low[k];
        vertex.edge[k][k] = first->slope[k] > 0 ? 1 : -1;
        vertex.edge[k][3] = fabs(first->slope[k]);
    }
    vertex.at[3] = first->height + gg_dot(first->slope, vertex.at);

    const double on_face = 1e-9; /* more than rounding moves a vertex off a face of the box */
    double normal[4], noise = planes->space->rounding / 4;
    bool solved = false, rough = false;
    for (int pivots = 0; pivots < GG_MAX_PIVOTS; pivots++) {
        double excess = gg_excess_over_box(low, high, vertex.at, normal);
        if (excess <= on_face) {
            excess = gg_excess_over_cached(planes, vertex.at, normal);
            solved = excess <= noise;
        }
        if (solved && planes->tile->count > GG_CACHED_PLANES) {
            /* Each pass over a long list is costly. Far from its maximum, where a step rises by
             * over 0.01 Å, an ascent does as well with four fifths of the best rise. */
            excess = gg_excess_over_all(planes, vertex.at, normal);
            double rise = vertex.at[3] - first->height;
            rough = !covered && !planes->slopes_only && rise > 0.01 && excess < 0.2 * rise;
            solved = excess <= noise || rough;
            vertex.at[3] -= rough ? excess : 0;
        }
        if (solved && covered) {
            excess = gg_excess_over_cone(planes, covered, vertex.at, normal);
            solved = excess <= 1e-3;
        }
        if (solved || !gg_pivot(&vertex, normal, excess))
            break;
    }

    gg_optimum optimum = {{0, 0, 0}, -INFINITY, false, 0};
    if (solved) {
        gg_transform(vertex.at, &planes->axes, optimum.move);
        optimum.height = vertex.at[3];
        optimum.sharp = !rough && gg_is_sharp(&vertex, &planes->axes);
        for (int k = 0; k < 3; k++)
            optimum.faces += gg_min_f64(vertex.at[k] - low[k], high[k] - vertex.at[k]) <= on_face;
    }
    return optimum;
}

#endif
