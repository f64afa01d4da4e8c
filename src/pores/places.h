/* Cavities and windows as results give them: in the given cell, and in an order that neither the
 * backend nor the order of the atoms changes. */
#ifndef GG_PORES_PLACES_H
#define GG_PORES_PLACES_H

#include "pores/analysis.h"

/* Å. Radii this near count as equal, as symmetry makes many. Their positions then decide their
 * order. */
#define GG_EQUAL_RADII GG_WINDOW_SLACK

/* Fractional coordinates are rounded to this many steps per cell. That hides the effect of the
 * radii's jitter, so that a special position reads as exactly 0.25. */
#define GG_FRAC_STEPS 1e9

/* From the space of the analysis to the given cell. */
typedef struct {
    gg_matrix inverse;
    double offset[3]; /* Å */
} gg_given_cell;

gg_given_cell gg_given_cell_of(const gg_analysis *analysis);

/* A sphere of the analysis, wrapped into the given cell. */
gg_place gg_place_of(const gg_given_cell *cell, const double centre[3], double radius);

/* For qsort, of items that start with a gg_place: the widest first, and then by position. */
int gg_compare_places(const void *left, const void *right);

/* The end of the run of edges whose radii count as equal to that of edge `first`. */
size_t gg_end_of_equal_edges(const gg_graph *graph, size_t first);

/* Sets lcd_frac and pld_frac of `pores`, which has its diameters. `links` are those of
 * analysis->graph. False without memory, or if cancelled. */
bool gg_place_diameters(gg_analysis *analysis, const gg_link *links, gg_pores *pores);

#endif
