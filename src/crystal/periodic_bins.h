/* A cell cut into bins, for finding what lies near a place. The bins follow the reduced cell, so
 * any cell will do, however thin, vast or unreduced. */
#ifndef GG_CRYSTAL_PERIODIC_BINS_H
#define GG_CRYSTAL_PERIODIC_BINS_H

#include <stdint.h>

#include "crystal/cell.h"
#include "kernels/geometry/scalar.h"

typedef struct {
    gg_matrix to_reduced;   /* fractional coordinates, from the given cell to the reduced one */
    gg_matrix edges;        /* of a bin, in Å */
    double per_angstrom[3]; /* bins per Å, at right angles to each pair of faces */
    int count[3];           /* each under 2²⁰, by the limit on a cell's edges */
} gg_periodic_bins;

/* Bins at least `width` Å thick, unless the cell is thinner. `width` is 0.05 or more. */
gg_periodic_bins gg_periodic_bins_of(const gg_matrix *cell, double width);

/* A fractional position in units of bins, wrapped into the reduced cell. All places are shifted
 * alike, so only their differences are distances. */
static inline void gg_bin_place(const gg_periodic_bins *bins, const double frac[3], double place[3])
{
    const double offset = 0.382; /* keeps atoms on special positions off the bins' faces */
    gg_transform(frac, &bins->to_reduced, place);
    for (int k = 0; k < 3; k++) {
        place[k] = gg_wrap(place[k]) * bins->count[k] + offset;
        if (place[k] >= bins->count[k])
            place[k] -= bins->count[k];
    }
}

/* The bins within `reach` Å of a place. They may lie outside the cell, and then stand for images of
 * a bin inside. */
static inline void gg_bins_in_reach(const gg_periodic_bins *bins, const double place[3],
                                    double reach, int low[3], int high[3])
{
    for (int k = 0; k < 3; k++) {
        double least = place[k] - reach * bins->per_angstrom[k];
        low[k] = (int)least - (least < 0);
        high[k] = (int)(place[k] + reach * bins->per_angstrom[k]);
    }
}

/* Wraps a bin's index along one axis into the cell. `*shift` is how many cells away it was. */
static inline int gg_bin_inside(const gg_periodic_bins *bins, int axis, int bin, int32_t *shift)
{
    const int count = bins->count[axis];
    *shift = (bin >= count) - (bin < 0);
    while (bin - *shift * count < 0 || bin - *shift * count >= count)
        *shift += *shift > 0 ? 1 : -1;
    return bin - *shift * count;
}

static inline uint64_t gg_bin_key(int a, int b, int c)
{
    return (uint64_t)a << 40 | (uint64_t)b << 20 | (uint64_t)c;
}

#endif
