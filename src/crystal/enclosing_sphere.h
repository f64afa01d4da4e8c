/* The smallest sphere that holds some points and keeps others out. Each point is a condition that
 * is linear in the centre and in radius² − |centre|². So at most four points on the surface, its
 * support, decide the sphere. */
#ifndef GG_CRYSTAL_ENCLOSING_SPHERE_H
#define GG_CRYSTAL_ENCLOSING_SPHERE_H

#include <stdbool.h>

/* Å; how far on the wrong side of the surface a point may lie. */
#define GG_ENCLOSING_SLACK 1e-7

typedef struct {
    double position[3];
    bool is_inside;
} gg_sphere_condition;

typedef struct {
    double centre[3], radius;
    gg_sphere_condition support[4]; /* the points that decide it */
    int support_count;
} gg_enclosing_sphere;

gg_enclosing_sphere gg_sphere_of_point(const double position[3]);

/* Replaces the sphere by the smallest that meets a new condition and those of its support. The
 * result may break other earlier conditions, which the caller adds again; that comes to an end,
 * because the radius only grows. False if no sphere meets them. */
bool gg_enclosing_sphere_add(gg_enclosing_sphere *sphere, const double position[3], bool is_inside);

#endif
