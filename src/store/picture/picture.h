/* A picture of slices through the field: side by side, in their true shape and to one scale, over a
 * colour bar. */
#ifndef GG_STORE_PICTURE_PICTURE_H
#define GG_STORE_PICTURE_PICTURE_H

#include "base/grid.h"
#include "store/pending.h"

/* Every stride-th point along one of the grid's axes, from the first. */
typedef struct {
    int axis;
    int32_t stride, count;
} gg_slice_side;

typedef struct {
    int axis;              /* the one that it cuts */
    int32_t plane;         /* its index along that axis */
    gg_slice_side side[2]; /* the first is drawn to the right */
    float *values;         /* finite; the second side varies fastest */
} gg_field_slice;

typedef struct {
    const char *caption;
    double limit; /* values further from 0 take the colour of this one */
} gg_colour_scale;

/* Draws one to three slices, and writes them as PNG to a file from gg_pending_open. */
gridgen_status gg_picture_write(gg_pending *file, const gridgen_grid *grid,
                                const gg_field_slice *slices, int count, gg_colour_scale scale,
                                gridgen_error *err);

#endif
