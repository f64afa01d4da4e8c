#include "crystal/enclosing_sphere.h"

#include "kernels/geometry/vector.h"

gg_enclosing_sphere gg_sphere_of_point(const double position[3])
{
    gg_enclosing_sphere sphere = {.support[0].is_inside = true, .support_count = 1};
    gg_copy(position, sphere.centre);
    gg_copy(position, sphere.support[0].position);
    return sphere;
}

/* Sets the smallest sphere through the support, by Gram-Schmidt: each point moves the centre at
 * right angles to the earlier points' offsets, so that those stay on the surface. False if a point
 * adds no new direction. */
static bool pass_through_support(gg_enclosing_sphere *sphere)
{
    const double *first = sphere->support[0].position;
    double directions[3][3], squared[3], centre[3] = {0, 0, 0};
    for (int n = 0; n < sphere->support_count - 1; n++) {
        double point[3];
        gg_subtract(sphere->support[n + 1].position, first, point);
        gg_copy(point, directions[n]);
        for (int m = 0; m < n; m++)
            gg_add_scaled(directions[n], -gg_dot(directions[n], directions[m]) / squared[m],
                          directions[m], directions[n]);
        squared[n] = gg_dot(directions[n], directions[n]);
        if (!(squared[n] > 1e-18 * gg_dot(point, point))) /* the rest would be rounding */
            return false;
        gg_add_scaled(centre, (gg_dot(point, point) / 2 - gg_dot(point, centre)) / squared[n],
                      directions[n], centre);
    }
    sphere->radius = gg_length(centre);
    gg_add_scaled(first, 1, centre, sphere->centre);
    return true;
}

static bool meets(const gg_enclosing_sphere *sphere, const gg_sphere_condition *condition)
{
    const double beyond =
        sqrt(gg_distance_squared(condition->position, sphere->centre)) - sphere->radius;
    return (condition->is_inside ? beyond : -beyond) <= GG_ENCLOSING_SLACK / 2;
}

/* The new point lies on the new surface. Tries it with each subset of up to three old support
 * points, which are the bits of `kept`. */
bool gg_enclosing_sphere_add(gg_enclosing_sphere *sphere, const double position[3], bool is_inside)
{
    const gg_enclosing_sphere old = *sphere;
    gg_enclosing_sphere trial = {.support[0].is_inside = is_inside};
    gg_copy(position, trial.support[0].position);
    bool is_found = false;
    for (unsigned kept = 1; kept < 1u << old.support_count && kept != 0xF; kept++) {
        trial.support_count = 1;
        for (int n = 0; n < old.support_count; n++)
            if (kept >> n & 1)
                trial.support[trial.support_count++] = old.support[n];
        bool is_better =
            pass_through_support(&trial) && (!is_found || trial.radius < sphere->radius);
        for (int n = 0; is_better && n < old.support_count; n++)
            is_better = kept >> n & 1 || meets(&trial, &old.support[n]);
        if (is_better)
            *sphere = trial;
        is_found |= is_better;
    }
    return is_found;
}
