/* The maxima and saddles of d in the given cell, from which the cavities and the path are made. */
#ifndef GG_PORES_SADDLES_H
#define GG_PORES_SADDLES_H

#include "pores/places.h"

typedef struct {
    gg_place place;
    int32_t number; /* in the analysis's graph */
} gg_maximum;

/* The image of a maximum or a cavity that lies `cell` from where it is listed. */
typedef struct {
    int32_t index, cell[3];
} gg_node_image;

typedef struct {
    gg_place place;
    gg_node_image end[2]; /* the maxima on its two sides; in order, and never the same */
    bool is_fallback;     /* its ends are from gg_ascend, not from the steepest paths */
} gg_saddle;

/* Both in the order of gg_compare_places. Start from {0}. */
typedef struct {
    gg_array maxima, saddles;
    size_t limiting; /* the first saddle that completes an endless path */
} gg_critical_points;

/* Finds every maximum, and the saddles that are wider than a sphere of `radius` Å or at least as
 * wide as `pld`. `links` are those of analysis->graph. The caller frees `points`, after a failure
 * too.
 */
gridgen_status gg_find_critical_points(gg_analysis *analysis, const gg_link *links, double radius,
                                       double pld, gg_critical_points *points, gridgen_error *err);

void gg_critical_points_free(gg_critical_points *points);

/* By index, and then by cell. */
int gg_compare_images(const gg_node_image *a, const gg_node_image *b);

/* The cell of the second end, as seen from the first. */
static inline void gg_shift_between(const gg_node_image end[2], int32_t shift[3])
{
    for (int k = 0; k < 3; k++)
        shift[k] = end[1].cell[k] - end[0].cell[k];
}

#endif
