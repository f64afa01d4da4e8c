/* The watershed of an energy on the points of level 0. A basin is the points from which steepest
 * descent leads to one local minimum, its bottom. A crossing leads from one basin to another.
 *
 * Point n of brick b has the number 64 b + n. Direction 2 k is down axis k, and 2 k + 1 is up. */
#ifndef GG_ENERGY_BASINS_H
#define GG_ENERGY_BASINS_H

#include "base/array.h"
#include "base/progress.h"
#include "energy/lattice.h"

enum { GG_NO_DIRECTION = 6 };

/* Where steepest descent leads from a point. */
typedef struct {
    int32_t basin;   /* -1 for a point over the ceiling */
    int8_t shift[3]; /* the periodic image that the basin's bottom lies in */
    uint8_t direction;
} gg_descent;

/* The locally lowest step from one basin into another, or into its own image. */
typedef struct {
    int32_t basins[2];
    int8_t shift[3];   /* the periodic image of the second basin */
    uint8_t direction; /* of the step */
    int32_t point;     /* where the step starts, in the first basin */
    int32_t place[3];  /* of that point, in steps from its basin's bottom */
    float energy;      /* of its higher end */
    float margin;      /* how far the saddle nearby may differ from `energy` */
} gg_crossing;

/* Set the first three members and zero the rest. */
typedef struct {
    const gg_brick_lattice *lattice;
    const float *energies; /* of every point */
    const gg_progress *progress;

    int32_t (*previous)[3]; /* owned; each brick's neighbours down the axes */
    gg_descent *descents;   /* owned; for each point */
    gg_array bottoms;       /* each basin's lowest point, as int32_t */
    gg_array crossings;
} gg_basins;

/* Finds the basins and crossings of the points under `ceiling`. False without memory, or if
 * cancelled. The caller frees `basins`, after a failure too. */
bool gg_find_basins(gg_basins *basins, float ceiling);
void gg_basins_free(gg_basins *basins);

/* The next point in a direction. It also moves `place`, which is in steps and does not wrap. */
int32_t gg_next_point(const gg_basins *basins, int32_t point, int direction, int32_t place[3]);

void gg_place_of_point(const gg_basins *basins, int32_t point, int32_t place[3]);

/* How far a minimum or saddle within a step of a point may differ from the point's energy. It is
 * estimated from the second differences along the three axes. */
float gg_margin_at(const gg_basins *basins, int32_t point);

#endif
