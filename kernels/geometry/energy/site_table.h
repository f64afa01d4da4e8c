/* One site's energy over a cell, as the coefficients of quadratic B-splines.
 *
 * Repulsion is too steep to interpolate, so the table holds about its eighth root. A margin repeats
 * the cell periodically, so that a molecule centred in the cell reads no index that has to wrap. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_SITE_TABLE_H
#define GG_KERNELS_GEOMETRY_ENERGY_SITE_TABLE_H

#include "kernels/geometry/energy/args.h"

#define GG_ROOT_SCALE 300.0f /* kJ/mol; energies well below it are kept almost as they are */

enum { GG_FILTER_REACH = 4 };

typedef struct {
    int32_t shape[3];  /* points in the cell */
    int32_t margin[3]; /* on each side; its outer GG_FILTER_REACH only serve to make the table */
    int32_t stride[3];
} gg_table_layout;

GG_SHARED int32_t gg_table_extent(const gg_table_layout *layout, int axis)
{
    return layout->shape[axis] + 2 * layout->margin[axis];
}

GG_SHARED float gg_compress_energy(float energy)
{
    const float root = sqrtf(sqrtf(sqrtf(1 + gg_max_f32(energy, 0) * (1 / GG_ROOT_SCALE))));
    return gg_min_f32(energy, 0) + 8 * GG_ROOT_SCALE * (root - 1);
}

/* The inverse of gg_compress_energy. Each step turns y into (1 + y)² - 1. */
GG_SHARED float gg_expand_energy(float value)
{
    float y = gg_max_f32(value, 0) * (1 / (8 * GG_ROOT_SCALE));
    y *= 2 + y;
    y *= 2 + y;
    y *= 2 + y;
    return gg_min_f32(value, 0) + GG_ROOT_SCALE * y;
}

/* ---- Making a table ---- */

typedef enum {
    GG_ADD_CHARGE, /* adds the charge's energy to `to`, and compresses the sum */
    GG_ADD_MARGIN, /* the stages from here on write arrays with a margin */
    GG_FILTER_A,
    GG_FILTER_B,
    GG_FILTER_C,
} gg_table_stage;

typedef struct {
    gg_table_layout layout;
    gg_table_stage stage;
    const float *from; /* for the first stage, the potential in volts or NULL */
    float *to;
    float per_volt;  /* kJ/mol */
    bool has_energy; /* else `to` starts as zeros, and is not read */
} gg_table_job;

/* How many points a stage writes along an axis. */
GG_SHARED int32_t gg_stage_extent(const gg_table_job *job, int axis)
{
    return job->stage == GG_ADD_CHARGE ? job->layout.shape[axis]
                                       : gg_table_extent(&job->layout, axis);
}

GG_SHARED float gg_charged_value(const gg_table_job *job, size_t at)
{
    const float energy = job->has_energy ? job->to[at] : 0;
    const float total = energy + (job->from ? job->per_volt * job->from[at] : 0);
    return gg_compress_energy(energy < GG_ENERGY_CAP ? gg_min_f32(total, GG_ENERGY_CAP)
                                                     : GG_ENERGY_CAP);
}

/* The point of the cell that an index of the table, with its margin, is an image of. */
GG_SHARED size_t gg_repeated_point(const gg_table_layout *layout, int axis, int32_t index)
{
    for (index -= layout->margin[axis]; index < 0;)
        index += layout->shape[axis];
    while (index >= layout->shape[axis])
        index -= layout->shape[axis];
    return (size_t)index;
}

/* The B-spline's prefilter along one axis: it undoes the spline's smoothing, up to the ninth order
 * in the step. The taps are the series of 1 / sinc³ in second differences, so the remaining error
 * averages to 0 over a step. */
GG_SHARED float gg_prefiltered(const float *value, ptrdiff_t stride)
{
    return *value - 0.286898406f * (value[-stride] + value[stride] - 2 * *value) +
           0.0566730996f * (value[-2 * stride] + value[2 * stride] - 2 * *value) -
           0.00830289972f * (value[-3 * stride] + value[3 * stride] - 2 * *value) +
           0.000620756603f * (value[-4 * stride] + value[4 * stride] - 2 * *value);
}

/* Does a stage for the points of row (i, j) from `begin` up to `end`. */
GG_SHARED void gg_table_row(const gg_table_job *job, int32_t i, int32_t j, int32_t begin,
                            int32_t end)
{
    const gg_table_layout *layout = &job->layout;
    const size_t row = ((size_t)i * gg_stage_extent(job, 1) + j) * gg_stage_extent(job, 2);
    float *to = job->to + row;
    if (job->stage == GG_ADD_CHARGE) {
        for (int32_t k = begin; k < end; k++)
            to[k] = gg_charged_value(job, row + k);
    } else if (job->stage == GG_ADD_MARGIN) {
        const size_t same =
            gg_repeated_point(layout, 0, i) * layout->shape[1] + gg_repeated_point(layout, 1, j);
        for (int32_t k = begin; k < end; k++)
            to[k] = job->from[same * layout->shape[2] + gg_repeated_point(layout, 2, k)];
    } else if (i < GG_FILTER_REACH || i >= gg_table_extent(layout, 0) - GG_FILTER_REACH) {
        for (int32_t k = begin; k < end; k++)
            to[k] = 0;
    } else {
        const int32_t stride = job->stage == GG_FILTER_A   ? layout->stride[0]
                               : job->stage == GG_FILTER_B ? layout->stride[1]
                                                           : 1;
        const float *from = job->from + row;
        GG_EACH_LANE
        for (int32_t k = begin; k < end; k++)
            to[k] = gg_prefiltered(from + k, stride);
    }
}

/* ---- Reading one ---- */

/* Along one axis: the weights of three points for a place, and the first of those points. */
GG_SHARED int32_t gg_spline_weights(float place, float *before, float *at, float *after)
{
    const int32_t lift = 64; /* over any molecule's reach, so that a cast rounds down */
    const int32_t nearest = (int32_t)(place + ((float)lift + 0.5f)) - lift;
    const float t = place - (float)nearest;
    *before = 0.5f * (0.5f - t) * (0.5f - t);
    *after = *before + t;
    *at = 0.75f - t * t;
    return nearest - 1;
}

/* The energy at a place that is (a, b, c) steps from the point `origin` of a table. */
GG_SHARED float gg_site_energy(const gg_table_layout *layout, const float *origin, float a, float b,
                               float c)
{
    float wa[3], wb[3], wc[3], sum = 0;
    const int32_t corner = gg_spline_weights(a, &wa[0], &wa[1], &wa[2]) * layout->stride[0] +
                           gg_spline_weights(b, &wb[0], &wb[1], &wb[2]) * layout->stride[1] +
                           gg_spline_weights(c, &wc[0], &wc[1], &wc[2]);
    GG_UNROLL
    for (int i = 0; i < 3; i++) {
        GG_UNROLL
        for (int j = 0; j < 3; j++) {
            const float *row = origin + (corner + i * layout->stride[0] + j * layout->stride[1]);
            sum += wa[i] * wb[j] * (wc[0] * row[0] + wc[1] * row[1] + wc[2] * row[2]);
        }
    }
    return gg_expand_energy(sum);
}

#endif
