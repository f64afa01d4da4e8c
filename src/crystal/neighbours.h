/* A periodic cell list: the points within a few Å of a place, with all their images.
 *
 * Memory is linear in the points, and so is the time of a search from each of them. Points heaped
 * far more densely than any crystal's would break that, so the list then gives up and says so. */
#ifndef GG_CRYSTAL_NEIGHBOURS_H
#define GG_CRYSTAL_NEIGHBOURS_H

#include <stdbool.h>

#include "crystal/periodic_bins.h"

typedef struct {
    double position[3]; /* Å, wrapped into the reduced cell */
    uint32_t id;        /* the index of its item */
    uint16_t bin[3];
} gg_neighbour_point;

typedef struct {
    gg_periodic_bins bins;
    gg_neighbour_point *points; /* owned; sorted by slot */
    uint32_t count;
    uint32_t *starts;    /* owned; where each slot's points start */
    size_t hash_range;   /* 0 if each bin has a slot of its own */
    int64_t tests_left;  /* the budget of distance tests, which each search tops up */
    bool is_too_crowded; /* a search gave up, and so does every later one */
} gg_neighbours;

typedef struct {
    uint32_t id;
    int32_t shift[3]; /* of its image, in reduced cells, with both ends wrapped into that cell */
    double distance;  /* Å */
} gg_neighbour;

typedef void gg_neighbour_visitor(void *context, const gg_neighbour *neighbour);

typedef enum {
    GG_SEARCH_DONE,
    GG_SEARCH_TOO_CROWDED, /* only some neighbours were found */
    GG_SEARCH_OUT_OF_MEMORY,
} gg_search_outcome;

/* The fractional position of one of the items, or NULL to leave it out. */
typedef const double *gg_point_picker(const void *items, size_t index);

/* Lists the items for which `pick` gives a position. False without memory. The caller calls
 * gg_neighbours_finish either way. */
bool gg_neighbours_build(gg_neighbours *list, const gg_matrix *cell, const void *items,
                         size_t count, gg_point_picker *pick);

/* Frees the list, and says how its searches went. `has_memory` is false if the caller ran out of
 * memory, in building the list or elsewhere. */
gg_search_outcome gg_neighbours_finish(gg_neighbours *list, bool has_memory);

/* Visits each image closer than `reach` Å, in no particular order. */
void gg_neighbours_visit(gg_neighbours *list, const double frac[3], double reach,
                         gg_neighbour_visitor *visit, void *context);

#endif
