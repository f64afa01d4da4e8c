/* Python's slices, which pick frames. */
#ifndef GG_BASE_SLICE_H
#define GG_BASE_SLICE_H

#include <stdint.h>

#include "base/error.h"

typedef struct {
    int64_t start, stop, step; /* an end that was left out is 0, or beyond any file's frames */
} gg_slice;

/* Reads "all" or START:STOP[:STEP], where any number may be left out. */
gridgen_status gg_slice_read(const char *text, gg_slice *slice, gridgen_error *err);

/* True if what it picks depends on how many there are. */
static inline bool gg_slice_counts_from_end(gg_slice slice)
{
    return slice.start < 0 || slice.stop < 0 || slice.step < 0;
}

/* The slice with no negative member that picks the same of `count` items, in rising order. */
gg_slice gg_slice_resolve(gg_slice slice, int64_t count);

#endif
