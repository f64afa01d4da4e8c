/* Which voxels are open to a guest: a path from them percolates, that is, runs through the whole
 * crystal, below the access limit. The other voxels under the limit are shut.
 *
 * Two flood fills bracket the answer. One takes the points that are surely under the limit, so
 * every path that it finds exists. The other takes the voxels whose floor (the estimated least
 * energy in them) is under the limit, so it misses no path. While the two differ about a
 * significant Boltzmann weight, the pores' walls are sampled at the next finer level. */
#ifndef GG_ENERGY_ACCESS_H
#define GG_ENERGY_ACCESS_H

#include "energy/sampler.h"

typedef enum { GG_ALL_OPEN, GG_PARTLY_OPEN, GG_NONE_OPEN } gg_openness;

/* Set the first three members and zero the rest. */
typedef struct {
    const gg_brick_list *whole; /* every brick of level 0, with gg_access_weighting's masks */
    double limit;               /* kJ/mol; finite */
    double tolerance;           /* the share of the open weight that may be judged wrongly */

    gg_openness openness;
    bool is_limit_far; /* points above the limit would add nothing to the open weight */
    uint64_t *open;    /* owned; the open voxels of each brick; NULL if all are open */
} gg_access;

/* `weighting`, with the thresholds of its masks set for this access limit and level of bricks. */
gg_weighting gg_access_weighting(gg_weighting weighting, double limit, int32_t level);

/* Fills in up to GG_PASS_GUESTS + 1 accesses, which share the bricks' energies. The caller frees
 * each `open`, after a failure too. */
gridgen_status gg_find_access(gg_sampler *sampler, gg_access *const *accesses, int count,
                              gridgen_error *err);

#endif
