#include "energy/ewald_loops.h"

enum { SIDE = GG_CPU_TILE_SIDE, ROW = GG_TILE_ROW, BLOCK_COLUMNS = 4, LISTED_CHARGES = 512 };

GG_SIMD_LOOP void multiply_block(const gg_matrix_job *job, size_t column, size_t strip)
{
    float sums[BLOCK_COLUMNS][GG_STRIP] = {{0}};
    const float *in = job->in + column, *factors = job->factors + strip * job->rows * GG_STRIP;
    for (size_t row = 0; row < job->rows; row++, in += job->columns, factors += GG_STRIP) {
        GG_UNROLL
        for (int n = 0; n < BLOCK_COLUMNS; n++) {
            GG_EACH_LANE
            for (int lane = 0; lane < GG_STRIP; lane++)
                sums[n][lane] += in[n] * factors[lane];
        }
    }
    for (size_t lane = 0; lane < GG_STRIP; lane++) {
        const size_t flat = strip * GG_STRIP + lane, part = flat >= job->outputs;
        float *out = job->out + (part * job->columns + column) * job->outputs;
        for (size_t n = 0; flat < job->parts * job->outputs && n < BLOCK_COLUMNS; n++)
            if (column + n < job->columns)
                out[n * job->outputs + flat - part * job->outputs] = sums[n][lane];
    }
}

GG_SIMD_LOOP void multiply(const gg_matrix_job *job, size_t task)
{
    const size_t first = task * GG_TASK_COLUMNS;
    for (size_t strip = 0; strip * GG_STRIP < job->parts * job->outputs; strip++)
        for (size_t column = first; column < first + GG_TASK_COLUMNS && column < job->columns;
             column += BLOCK_COLUMNS)
            multiply_block(job, column, strip);
}

/* The rows of a tile that lie in the slab and the grid. */
typedef struct {
    int32_t first[3]; /* the tile's first point */
    int begin_i, end_i, end_j, length;
} tile_part;

GG_SIMD_LOOP void add_charges(const gg_ewald_args *args, int i, int j, const gg_sphere_f32 *charges,
                              int32_t count, float screened[ROW])
{
    const float start = gg_row_start(args, SIDE, i, j, 0), y = gg_row_start(args, SIDE, i, j, 1),
                z = gg_row_start(args, SIDE, i, j, 2);
    float x[ROW], sums[ROW];
    for (int k = 0; k < ROW; k++) {
        x[k] = start + (float)k * args->step[2][0];
        sums[k] = screened[k];
    }
    for (int32_t n = 0; n < count; n++) {
        const gg_sphere_f32 charge = charges[n];
        const float off_line = gg_off_line_squared(charge, y, z);
        GG_EACH_LANE
        for (int k = 0; k < ROW; k++) {
            const float along = x[k] - charge.x;
            sums[k] += charge.radius * gg_screened_inverse(along * along + off_line);
        }
    }
    for (int k = 0; k < ROW; k++)
        screened[k] = sums[k];
}

GG_SIMD_LOOP void sum_screened(const gg_ewald_args *args, const tile_part *part,
                               float screened[SIDE][SIDE][ROW])
{
    const gg_charge_tile tile = gg_charge_tile_at(args, part->first, SIDE, ROW);
    gg_sphere_f32 charges[LISTED_CHARGES];
    for (int32_t done = 0, left = 1; left > 0; done += LISTED_CHARGES, left -= LISTED_CHARGES) {
        left = gg_gather_charges(args, &tile, tile.bins, -done, charges, LISTED_CHARGES);
        for (int i = part->begin_i; i < part->end_i; i++)
            for (int j = 0; j < part->end_j; j++)
                add_charges(args, i, j, charges, gg_min_int(left, LISTED_CHARGES), screened[i][j]);
    }
}

GG_SIMD_LOOP void interpolate_aligned(const gg_ewald_args *args, const tile_part *part, int span,
                                      float smooth[SIDE][SIDE][ROW])
{
    float weights[GG_MESH_SPAN][ROW];
    gg_mesh_stencil along[2][SIDE];
    int32_t first = 0;
    for (int k = 0; k < ROW; k++)
        first = gg_span_weights(args, part->first[2], k, weights);
    for (int axis = 0; axis < 2; axis++)
        for (int n = 0; n < SIDE; n++)
            along[axis][n] = gg_mesh_stencil_at(
                gg_mesh_place(args, axis, part->first[0] + n, part->first[1] + n, 0),
                args->mesh_shape[axis]);
    for (int i = part->begin_i; i < part->end_i; i++) {
        for (int j = 0; j < part->end_j; j++) {
            float line[GG_MESH_SPAN], sums[ROW] = {0};
            gg_mesh_line(args, &along[0][i], &along[1][j], first, span, line);
            for (int c = 0; c < span; c++) {
                GG_EACH_LANE
                for (int k = 0; k < ROW; k++)
                    sums[k] += line[c] * weights[c][k];
            }
            for (int k = 0; k < ROW; k++)
                smooth[i][j][k] = sums[k];
        }
    }
}

GG_SIMD_LOOP void fill_tile(const gg_potential_slab *slab, const tile_part *part)
{
    const gg_ewald_args *args = slab->args;
    float screened[SIDE][SIDE][ROW] = {{{0}}}, smooth[SIDE][SIDE][ROW];
    sum_screened(args, part, screened);
    if (args->is_aligned && gg_span_length(args) <= ROW)
        interpolate_aligned(args, part, ROW, smooth);
    else if (args->is_aligned)
        interpolate_aligned(args, part, GG_MESH_SPAN, smooth);
    for (int i = part->begin_i; i < part->end_i; i++) {
        for (int j = 0; j < part->end_j; j++) {
            const int32_t a = part->first[0] + i, b = part->first[1] + j, c = part->first[2];
            float *row = slab->volts + c +
                         ((size_t)(a - slab->first_plane) * args->shape[1] + b) * args->shape[2];
            for (int k = 0; !args->is_aligned && k < part->length; k++)
                smooth[i][j][k] = gg_smooth_potential(args, a, b, c + k);
            for (int k = 0; k < part->length; k++)
                row[k] = gg_clipped_volts(args, screened[i][j][k], smooth[i][j][k]);
        }
    }
}

/* Tiles lie where they do in the whole grid, so that no value depends on the slabs. */
GG_SIMD_LOOP void fill_tiles(const gg_potential_slab *slab, size_t index)
{
    const int32_t *shape = slab->args->shape, across = GG_DIVIDE_UP(shape[1], SIDE);
    tile_part part = {.first = {(slab->first_plane / SIDE + (int32_t)(index / across)) * SIDE,
                                (int32_t)(index % across) * SIDE}};
    part.begin_i = gg_max_int(slab->first_plane - part.first[0], 0);
    part.end_i = gg_min_int(slab->first_plane + slab->planes - part.first[0], SIDE);
    part.end_j = gg_min_int(shape[1] - part.first[1], SIDE);
    for (; part.first[2] < shape[2]; part.first[2] += ROW) {
        part.length = gg_min_int(shape[2] - part.first[2], ROW);
        fill_tile(slab, &part);
    }
}

GG_SIMD_LOOP void fill_row(const gg_potential_slab *slab, size_t row)
{
    const int32_t *shape = slab->args->shape;
    for (int32_t k = 0; k < shape[2]; k++)
        slab->volts[row * shape[2] + k] =
            gg_potential_at(slab->args, slab->first_plane + (int32_t)(row / shape[1]),
                            (int32_t)(row % shape[1]), k);
}

#define DEFINE_BODY(set, attributes, loop)                                                         \
    __attribute__(attributes) static bool set##_##loop(void *data, size_t index, int thread)       \
    {                                                                                              \
        (void)thread;                                                                              \
        loop(data, index);                                                                         \
        return true;                                                                               \
    }
#define DEFINE_LOOPS(set, attributes, lanes)                                                       \
    DEFINE_BODY(set, attributes, multiply)                                                         \
    DEFINE_BODY(set, attributes, fill_tiles)                                                       \
    DEFINE_BODY(set, attributes, fill_row)
#define LIST_LOOPS(set, attributes, lanes) {set##_multiply, set##_fill_tiles, set##_fill_row},

GG_FOR_EACH_SIMD(DEFINE_LOOPS)

const gg_ewald_loops gg_ewald_loop_sets[GG_SIMD_COUNT] = {GG_FOR_EACH_SIMD(LIST_LOOPS)};
