/* Cells and frameworks to test with. */
#ifndef GG_TESTS_CRYSTALS_H
#define GG_TESTS_CRYSTALS_H

#include <stdint.h>

#include "crystal/framework.h"

gg_matrix box(double a, double b, double c);

/* The same lattice in another basis: `count` times, one row gains up to `most` times another. */
gg_matrix sheared(uint64_t *seed, gg_matrix cell, int count, double most);

/* `count` atoms anywhere in the cell, with radii drawn from `radii`. The caller frees it. */
gg_framework scattered_atoms(uint64_t *seed, gg_matrix cell, size_t count, const double *radii,
                             size_t radius_count);

#endif
