/* The pore size at a point by exhaustive search, which sphere_search.py compiles. It shares no
 * code or method with the program: cubes of possible centres are halved until one's middle will do,
 * or each is seen to hold none. */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

typedef struct {
    double centre[3], radius;
} sphere;

enum { MAX_HALVINGS = 16 }; /* a sphere with under 1e-4 Å of play may be missed */

static double distance(const double a[3], const double b[3])
{
    double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return sqrt(x * x + y * y + z * z);
}

/* Whether the cube holds a point that is in `allowed` and in none of `forbidden`. The lists of
 * smaller cubes are written after the end of that one. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool has_free_point(const double middle[3], double half, int halvings, const sphere *allowed,
                           sphere *forbidden, size_t count)
{
    const double corner = half * sqrt(3);
    const double outside = distance(middle, allowed->centre) - allowed->radius;
    if (outside > corner)
        return false;
    bool is_free = outside <= 0;
    sphere *near = forbidden + count;
    size_t near_count = 0;
    for (size_t n = 0; n < count; n++) {
        const double gap = distance(middle, forbidden[n].centre) - forbidden[n].radius;
        if (gap < -corner)
            return false;
        is_free &= gap >= 0;
        if (gap < corner)
            near[near_count++] = forbidden[n];
    }
    for (int part = 0; !is_free && halvings < MAX_HALVINGS && part < 8; part++) {
        double inner[3];
        for (int k = 0; k < 3; k++)
            inner[k] = middle[k] + (part >> k & 1 ? half : -half) / 2;
        is_free = has_free_point(inner, half / 2, halvings + 1, allowed, near, near_count);
    }
    return is_free;
}

/* For each point, how many of the rising `radii` a free sphere that covers it can have. Its centre
 * must lie in none of `pockets`. The lists hold every periodic image that matters. */
void count_radii(const sphere *atoms, size_t atom_count, const sphere *pockets, size_t pocket_count,
                 const double *radii, size_t radius_count, const double (*points)[3],
                 size_t point_count, int *counts);

void count_radii(const sphere *atoms, size_t atom_count, const sphere *pockets, size_t pocket_count,
                 const double *radii, size_t radius_count, const double (*points)[3],
                 size_t point_count, int *counts)
{
    sphere *forbidden = calloc((MAX_HALVINGS + 2) * (atom_count + pocket_count), sizeof *forbidden);
    if (!forbidden)
        abort();
    for (size_t p = 0; p < point_count; p++) {
        /* A sphere that covers the point holds one of each smaller size that does. */
        int low = 0, high = (int)radius_count;
        while (low < high) {
            const int tried = low == 0 ? 0 : (low + high) / 2;
            const sphere allowed = {{points[p][0], points[p][1], points[p][2]}, radii[tried]};
            size_t count = 0;
            for (size_t n = 0; n < atom_count + pocket_count; n++) {
                sphere shut = n < atom_count ? atoms[n] : pockets[n - atom_count];
                shut.radius += n < atom_count ? allowed.radius : 0;
                if (distance(shut.centre, allowed.centre) < shut.radius + allowed.radius)
                    forbidden[count++] = shut;
            }
            if (has_free_point(allowed.centre, allowed.radius, 0, &allowed, forbidden, count))
                low = tried + 1;
            else
                high = tried;
        }
        counts[p] = low;
    }
    free(forbidden);
}
