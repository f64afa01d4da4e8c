/* RASPA's way of finding the image of a blocking sphere: it rounds the fractional difference in the
 * given cell. In an oblique cell that need not be the nearest image, so a sphere is sure to block
 * only what lies within half a cell of its centre along each axis. */
#ifndef GG_CRYSTAL_ROUNDED_IMAGES_H
#define GG_CRYSTAL_ROUNDED_IMAGES_H

#include <stddef.h>

#include "crystal/cell.h"

typedef struct {
    gg_matrix cell, inverse;
    double safe_radius; /* Å; half the cell's least height. A smaller sphere blocks whole */
} gg_rounding;

gg_rounding gg_rounding_in(const gg_matrix *cell);

/* The lattice vector that takes `point` to the image which RASPA compares with `centre`. */
void gg_rounding_shift(const gg_rounding *rounding, const double point[3], const double centre[3],
                       double shift[3]);

/* A radius with which a sphere at `centre` blocks the whole convex hull of the Cartesian corners,
 * under RASPA's images. It is the least such radius if the whole hull rounds to one image. */
double gg_radius_to_block(const gg_rounding *rounding, double (*corners)[3], size_t count,
                          const double centre[3]);

#endif
