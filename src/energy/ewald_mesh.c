/* The reciprocal part of smooth particle mesh Ewald: charges are spread on the mesh, Fourier
 * transformed, multiplied by the influence function, and transformed back.
 *
 * The transform separates by axis, so it is three products of matrices, and needs no FFT. These
 * skip the waves that the screening has damped, and take far less time than the grid's points. */
#include "energy/ewald_mesh.h"

#include <stdlib.h>

#include "crystal/cell.h"
#include "energy/ewald_loops.h"

/* With these, the mesh errs by about as much as the cut-off does. */
static const double POINTS_PER_CUTOFF = 9.2;
static const double LONGEST_WAVE_VECTOR = 2 * GG_EWALD_ALPHA * GG_EWALD_ALPHA;

static int32_t highest_wave_along(double length)
{
    return (int32_t)(LONGEST_WAVE_VECTOR * length / (2 * M_PI));
}

int32_t gg_mesh_points_along(double length)
{
    return gg_max_int((int32_t)ceil(POINTS_PER_CUTOFF * length),
                      2 * highest_wave_along(length) + 1);
}

typedef struct {
    int32_t points;
    int32_t lowest_wave, waves; /* along c only those from 0, since the values are real */
    double *spline_factors;     /* owned; for each wave, undoes spreading and interpolating */
} mesh_axis;

/* Complex values are all real parts, and then all imaginary ones. */
typedef struct {
    const gg_ewald_args *args;
    gg_backend *backend;
    gg_matrix inverse; /* of the mesh's cell */
    mesh_axis axes[3];
    float *values, *spare; /* owned */
} solver;

static void swap_buffers(solver *work)
{
    float *values = work->spare;
    work->spare = work->values;
    work->values = values;
}

static bool set_up_axis(mesh_axis *axis, int32_t points, double length, bool is_halved)
{
    const int32_t highest = highest_wave_along(length), lowest = is_halved ? 0 : -highest;
    *axis = (mesh_axis){points, lowest, highest - lowest + 1, NULL};
    axis->spline_factors = calloc((size_t)axis->waves, sizeof *axis->spline_factors);
    for (int32_t n = 0; axis->spline_factors && n < axis->waves; n++) {
        const double angle = M_PI * (lowest + n) / points;
        axis->spline_factors[n] = angle == 0 ? 1 : pow(angle / sin(angle), 2 * GG_MESH_ORDER);
    }
    return axis->spline_factors != NULL;
}

/* Adds a charge to the mesh, which is laid out as [c][a][b] so that c is transformed first. */
static void spread_charge(solver *work, const gg_binned_atom *atom)
{
    const int32_t *shape = work->args->mesh_shape;
    double frac[3];
    gg_mesh_stencil along[3];
    int32_t indices[3][GG_MESH_ORDER];
    gg_transform(atom->position, &work->inverse, frac);
    for (int k = 0; k < 3; k++) {
        along[k] = gg_mesh_stencil_at(frac[k] * shape[k], shape[k]);
        indices[k][0] = along[k].first;
        for (int n = 1; n < GG_MESH_ORDER; n++)
            indices[k][n] = gg_next_periodic(indices[k][n - 1], shape[k]);
    }
    const bool wraps = along[1].first + GG_MESH_ORDER > shape[1];
    for (int c = 0; c < GG_MESH_ORDER; c++) {
        for (int a = 0; a < GG_MESH_ORDER; a++) {
            float *row =
                work->values + ((size_t)indices[2][c] * shape[0] + indices[0][a]) * shape[1];
            const float share = atom->radius * along[2].weights[c] * along[0].weights[a];
            for (int b = 0; wraps && b < GG_MESH_ORDER; b++)
                row[indices[1][b]] += share * along[1].weights[b];
            for (int b = 0; !wraps && b < GG_MESH_ORDER; b++)
                row[along[1].first + b] += share * along[1].weights[b];
        }
    }
}

/* The input or output of a transform along one axis. That reads [part][from][column] and writes
 * [part][column][to], so after three of them the axes are in their first order again. */
typedef struct {
    int32_t count, lowest;
    int parts; /* 1 for real values, 2 for complex */
} transform_side;

/* The matrix of a discrete Fourier transform, laid out as gg_matrix_job takes it. The caller frees
 * it; NULL without memory. */
static float *make_factors(const gg_matrix_job *job, transform_side from, transform_side to,
                           int32_t period, int sign)
{
    const size_t strips = GG_DIVIDE_UP(job->parts * job->outputs, GG_STRIP);
    float *factors = calloc(strips * job->rows * GG_STRIP, sizeof *factors);
    float(*twiddles)[2] = calloc((size_t)period, sizeof *twiddles);
    for (int32_t n = 0; twiddles && n < period; n++) {
        twiddles[n][0] = (float)cos(2 * M_PI * n / period);
        twiddles[n][1] = (float)sin(2 * M_PI * n / period) * (float)sign;
    }
    for (size_t output = 0; twiddles && factors && output < job->parts * job->outputs; output++) {
        float *factor = factors + output / GG_STRIP * job->rows * GG_STRIP + output % GG_STRIP;
        const bool is_imaginary = output >= job->outputs;
        const int32_t stride = ((int32_t)(output % job->outputs) + to.lowest + period) % period;
        int32_t twiddle = stride * (from.lowest + period) % period;
        for (int32_t n = 0; n < from.count; n++) {
            factor[n * GG_STRIP] = twiddles[twiddle][is_imaginary];
            if (from.parts == 2)
                factor[(from.count + n) * GG_STRIP] =
                    is_imaginary ? twiddles[twiddle][0] : -twiddles[twiddle][1];
            twiddle += twiddle + stride < period ? stride : stride - period;
        }
    }
    if (!twiddles) {
        free(factors);
        factors = NULL;
    }
    free(twiddles);
    return factors;
}

static bool transform_axis(solver *work, int k, bool is_forward, size_t columns)
{
    const mesh_axis *axis = &work->axes[k];
    const int32_t padding = k == 2 && !is_forward ? GG_MESH_SPAN : 0;
    const transform_side points = {axis->points + padding, 0, k == 2 ? 1 : 2};
    const transform_side waves = {axis->waves, axis->lowest_wave, 2};
    const transform_side from = is_forward ? points : waves, to = is_forward ? waves : points;
    gg_matrix_job job = {.in = work->values,
                         .out = work->spare,
                         .rows = (size_t)from.parts * (size_t)from.count,
                         .columns = columns,
                         .parts = (size_t)to.parts,
                         .outputs = (size_t)to.count};
    float *factors = make_factors(&job, from, to, axis->points, is_forward ? -1 : 1);
    job.factors = factors;
    const bool is_done =
        factors &&
        gg_parallel_for(&work->backend->pool, NULL, GG_DIVIDE_UP(columns, GG_TASK_COLUMNS),
                        gg_ewald_loop_sets[work->backend->simd].multiply, &job);
    free(factors);
    swap_buffers(work);
    return is_done;
}

/* Turns one plane of structure factors, as [l][h][k], into the potential's waves, as [h][k][l]. */
static bool weight_waves(void *data, size_t h, int thread)
{
    (void)thread;
    const solver *work = data;
    const mesh_axis *a = &work->axes[0], *b = &work->axes[1], *c = &work->axes[2];
    const size_t part = (size_t)a->waves * (size_t)b->waves * (size_t)c->waves;
    const gg_matrix reciprocal = gg_matrix_transpose(&work->inverse);
    const double inverse_volume = fabs(gg_matrix_determinant(&work->inverse));
    const double alpha_squared = GG_EWALD_ALPHA * GG_EWALD_ALPHA;
    for (int32_t k = 0; k < b->waves; k++) {
        for (int32_t l = 0; l < c->waves; l++) {
            double wave[3] = {a->lowest_wave + (double)h, b->lowest_wave + k, l}, weight = 0;
            gg_transform(wave, &reciprocal, wave);
            const double squared = 4 * M_PI * M_PI * gg_dot(wave, wave);
            if (squared == 0) /* the background, with the screened part's mean taken off */
                weight = -M_PI / alpha_squared;
            else if (squared < LONGEST_WAVE_VECTOR * LONGEST_WAVE_VECTOR)
                weight = 4 * M_PI * expf((float)(-squared / (4 * alpha_squared))) / squared;
            weight *= (l > 0 ? 2 : 1) * work->args->volts * inverse_volume * a->spline_factors[h] *
                      b->spline_factors[k] * c->spline_factors[l];
            const size_t from = ((size_t)l * a->waves + h) * b->waves + k;
            const size_t to = (h * b->waves + k) * c->waves + l;
            work->spare[to] = (float)(weight * work->values[from]);
            work->spare[part + to] = (float)(weight * work->values[part + from]);
        }
    }
    return true;
}

static bool solve(solver *work)
{
    const gg_ewald_args *args = work->args;
    const size_t na = (size_t)args->mesh_shape[0], nb = (size_t)args->mesh_shape[1];
    const size_t h = (size_t)work->axes[0].waves, k = (size_t)work->axes[1].waves,
                 l = (size_t)work->axes[2].waves;
    for (int32_t n = 0; n < args->lattice.atom_count; n++) {
        if (gg_is_cancelled(work->backend->pool.progress))
            return false;
        spread_charge(work, &args->table.atoms[n]);
    }
    if (!transform_axis(work, 2, true, na * nb) || !transform_axis(work, 0, true, nb * l) ||
        !transform_axis(work, 1, true, l * h) ||
        !gg_parallel_for(&work->backend->pool, NULL, h, weight_waves, work))
        return false;
    swap_buffers(work);
    return transform_axis(work, 0, false, k * l) && transform_axis(work, 1, false, l * na) &&
           transform_axis(work, 2, false, na * nb);
}

float *gg_solve_mesh(const gg_ewald_args *args, const gg_matrix *cell, gg_backend *backend)
{
    /* No stage needs more room than the last. */
    const size_t size = gg_mesh_values(args->mesh_shape) + GG_COLUMN_SLACK;
    solver work = {.args = args,
                   .backend = backend,
                   .inverse = gg_matrix_inverse(cell),
                   .values = calloc(size, sizeof(float)),
                   .spare = calloc(size, sizeof(float))};
    bool is_done = work.values && work.spare;
    for (int k = 0; is_done && k < 3; k++)
        is_done = set_up_axis(&work.axes[k], args->mesh_shape[k], gg_length(cell->row[k]), k == 2);
    is_done = is_done && solve(&work);
    for (int k = 0; k < 3; k++)
        free(work.axes[k].spline_factors);
    free(work.spare);
    if (is_done)
        return work.values;
    free(work.values);
    return NULL;
}
