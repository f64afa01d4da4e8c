/* Loops over the CPU's threads whose output is in the loop's order, however they share it. */
#ifndef GG_PORES_CREW_H
#define GG_PORES_CREW_H

#include <stdbool.h>

#include "base/progress.h"
#include "pores/pile.h"

typedef struct {
    int threads; /* up to 1: no OpenMP region is entered */
    const gg_progress *progress;
} gg_crew;

/* One turn of a loop. It may add to `out`, and returns false without memory. */
typedef bool gg_turn(void *context, size_t index, gg_pile *out);

/* Runs turns 0 to count - 1, and then appends what they made to `out`, which may be NULL if they
 * make nothing. Progress is reported under `stage` unless that is NULL. False without memory. */
bool gg_crew_run(const gg_crew *crew, const char *stage, size_t count, gg_turn *turn, void *context,
                 gg_pile *out);

#endif
