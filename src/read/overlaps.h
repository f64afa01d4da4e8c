/* Counting the atoms that lie too close to another. */
#ifndef GG_READ_OVERLAPS_H
#define GG_READ_OVERLAPS_H

#include "crystal/framework.h"

typedef struct {
    size_t count;   /* of atoms */
    size_t pair[2]; /* two of them, if there are any */
} gg_overlaps;

/* Counts the atoms that are closer than `reach` to another: among all, or only among the full atoms
 * other than H, which it also marks as doubled. It is exact and linear even for a heap of them at
 * one point. */
gridgen_status gg_count_overlaps(gg_framework *framework, double reach, bool only_full,
                                 gg_overlaps *overlaps, gridgen_error *err);

#endif
