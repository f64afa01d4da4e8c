/* A window is a saddle of d: the narrowest place on an edge of the atoms' Voronoi diagram. It lies
 * in the plane of three atoms, inside their triangle, as far from all three surfaces, with no atom
 * nearer. */
#ifndef GG_KERNELS_GEOMETRY_PORES_WINDOW_H
#define GG_KERNELS_GEOMETRY_PORES_WINDOW_H

#include "kernels/geometry/layout.h"

/* The tolerance of the tests for a window, in Å or as a share of its triangle. Symmetry puts
 * windows on the edges of triangles and the faces of tiles, where rounding must not lose them. This
 * is far above rounding and the radii's jitter, and a tenth of the precision of diameters. */
#define GG_WINDOW_SLACK 1e-7

/* d is ascended from a point on either side of the window. Where many atoms tie, a short free path
 * stands in for the saddles (ties.h), and those two points are its ends. */
typedef struct {
    alignas(16) double point[3];
    double normal[3]; /* a unit vector, towards one of the sides */
    double radius;    /* of the largest sphere that passes */
    double step;      /* half the length of such a path; 0 for a saddle */
} gg_window;

GG_ASSERT_SIZE(gg_window, 64);
GG_ASSERT_OFFSET(gg_window, radius, 48);

#endif
