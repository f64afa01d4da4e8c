/* The inner loops of Ewald's sum on the CPU, for each set of vector instructions. */
#ifndef GG_ENERGY_EWALD_LOOPS_H
#define GG_ENERGY_EWALD_LOOPS_H

#include "base/parallel.h"
#include "base/simd.h"
#include "kernels/geometry/energy/ewald.h"

enum {
    GG_STRIP = 16, /* outputs that are summed side by side */
    GG_TASK_COLUMNS = 48,
    GG_COLUMN_SLACK = 8, /* values past the end of `in` that may be read */
    GG_CPU_TILE_SIDE = 4,
};

/* out[part][column][output] = the sum over rows of in[row][column] times a factor. */
typedef struct {
    const float *in;
    const float *factors; /* [strip][row][GG_STRIP]; strips run on from part to part */
    float *out;
    size_t rows, columns, parts, outputs;
} gg_matrix_job;

/* Whole planes of a grid's potential. */
typedef struct {
    const gg_ewald_args *args;
    int32_t first_plane, planes;
    float *volts;
} gg_potential_slab;

typedef struct {
    gg_loop_body *multiply;   /* does GG_TASK_COLUMNS columns of a gg_matrix_job */
    gg_loop_body *fill_tiles; /* fills one line of tiles along c of a gg_potential_slab */
    gg_loop_body *fill_row;   /* fills one row of it, point by point */
} gg_ewald_loops;

extern const gg_ewald_loops gg_ewald_loop_sets[GG_SIMD_COUNT];

#endif
