/* The CPU backend's inner loops, each written once and built for every vector width. */
#ifndef GG_FIELD_CPU_LOOPS_H
#define GG_FIELD_CPU_LOOPS_H

#include "base/simd.h"
#include "kernels/geometry/distance/args.h"
#include "kernels/geometry/distance/cull.h"

/* Lanes of the widest vector. Lists have this much room past their end. */
enum { GG_WIDEST_VECTOR = 16 };

/* Atom images relative to the centre of a worker's outermost tile, one array per member. */
typedef struct {
    float *x, *y, *z, *radius;
    int32_t *index;
    int32_t *scratch;
    int32_t count, capacity;
} gg_candidates;

static inline gg_sphere_f32 gg_candidate_at(const gg_candidates *list, int32_t n)
{
    return (gg_sphere_f32){list->x[n], list->y[n], list->z[n], list->radius[n]};
}

/* The first sheet of a leaf: where its points with j = 0 lie, in Å from its first point. */
typedef struct {
    alignas(64) float x[GG_LEAF * GG_LEAF]; /* indexed by i * GG_LEAF + k */
    float y[GG_LEAF * GG_LEAF], z[GG_LEAF * GG_LEAF];
} gg_leaf_sheet;

typedef struct {
    /* Appends the images in a run of bins to `to`, which has room. */
    void (*gather)(const gg_binned_atom *atoms, const gg_bin_run *run, gg_candidates *to);

    /* Keeps in `to`, which has room for all, those that may be nearest in a tile centred at
     * `offset`. */
    void (*cull)(const gg_constants *constants, const gg_grid_tile *tile, const float offset[3],
                 gg_candidates *from, gg_candidates *to);

    /* Stores the points of a leaf that lie in the slab, and widens the slab's range.
     * `leaf` is the index of its first point, and `corner` its position in Å. It overwrites
     * `atoms`. */
    void (*fill_leaf)(const gg_sampling *grid, const gg_leaf_sheet *sheet, const int32_t leaf[3],
                      const float corner[3], gg_candidates *atoms, gg_slab *slab);
} gg_cpu_loops;

extern const gg_cpu_loops gg_cpu_loop_sets[GG_SIMD_COUNT];

#endif
