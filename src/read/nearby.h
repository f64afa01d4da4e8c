/* A periodic spatial hash: a growing set of points that tells, in constant time, which of them lie
 * near a place.
 *
 * The time stays constant as long as the points of one kind keep `reach` apart, so add a point only
 * when none was found. Unlike the cell list of crystal/neighbours.h, it then copes with any number
 * of atoms at one place. */
#ifndef GG_READ_NEARBY_H
#define GG_READ_NEARBY_H

#include <stdbool.h>
#include <stdint.h>

#include "crystal/periodic_bins.h"

/* A place, prepared by gg_nearby_locate. */
typedef struct {
    double bin[3]; /* coordinates in units of bins, wrapped into the reduced cell */
    uint64_t kind; /* only points of one kind find each other */
} gg_nearby_point;

typedef struct {
    uint32_t tag;   /* the low bits of the hash of the point's bin and kind */
    uint32_t point; /* from 1; 0 in an empty slot */
} gg_nearby_slot;

typedef struct {
    gg_periodic_bins bins;
    double reach;            /* Å */
    gg_nearby_point *points; /* owned; in the order added */
    size_t count;
    gg_nearby_slot *slots; /* owned; a hash table with linear probing */
    size_t slot_count;
} gg_nearby;

typedef struct {
    uint32_t point; /* from 0, in the order added */
    double distance;
} gg_nearby_hit;

/* More than can lie within reach of one place, unless the cell is thinner than the reach. Further
 * hits are left out. */
enum { GG_NEARBY_MOST_HITS = 16 };

/* Makes room for `capacity` points. False without memory; the caller frees `set` even then. */
bool gg_nearby_init(gg_nearby *set, const gg_matrix *cell, double reach, size_t capacity);
void gg_nearby_free(gg_nearby *set);

/* Also starts to fetch the memory that a search there will read, so it pays to locate several
 * places before searching the first. */
gg_nearby_point gg_nearby_locate(const gg_nearby *set, const double frac[3], uint64_t kind);

/* The points closer than `reach`, the nearest first. Returns how many. */
size_t gg_nearby_find(const gg_nearby *set, const gg_nearby_point *place,
                      gg_nearby_hit hits[GG_NEARBY_MOST_HITS]);

void gg_nearby_add(gg_nearby *set, const gg_nearby_point *place);

#endif
