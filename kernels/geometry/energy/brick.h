/* Bricks of 4 x 4 x 4 points, over which averages are integrated, and the summaries that their
 * energies are reduced to. Nothing here depends on where the energies come from.
 *
 * Each point stands for the voxel around it. Point (i, j, k) of a brick has the number 16 i + 4 j +
 * k, which is also its bit in a mask. Each level halves the step, so an octant of a brick, 2 x 2 x
 * 2 voxels, becomes a whole brick of the next level.
 *
 * The floor of a voxel is an estimate of the least energy anywhere in it. The eight sublattices of
 * a brick each take every other point along each axis. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_BRICK_H
#define GG_KERNELS_GEOMETRY_ENERGY_BRICK_H

#include <string.h>

#include "kernels/geometry/energy/sum.h"

enum { GG_BRICK_EDGE = 4, GG_BRICK_POINTS = 64 };

#define GG_EVERY_POINT UINT64_MAX

typedef struct {
    alignas(16) int32_t first[3]; /* its first voxel, in steps of its level */
    int32_t level;
} gg_brick;

GG_ASSERT_SIZE(gg_brick, 16);

GG_SHARED double gg_level_scale(int32_t level)
{
    return 1.0 / (1 << level);
}

/* A place in a brick, from (0, 0, 0) for its first point, in steps of level 0. */
GG_SHARED void gg_brick_place(const gg_brick *brick, double i, double j, double k, double index[3])
{
    const double scale = gg_level_scale(brick->level);
    index[0] = (brick->first[0] + i + 0.5) * scale;
    index[1] = (brick->first[1] + j + 0.5) * scale;
    index[2] = (brick->first[2] + k + 0.5) * scale;
}

/* The same for the point with this number. */
GG_SHARED void gg_brick_point(const gg_brick *brick, int point, double index[3])
{
    gg_brick_place(brick, point >> 4, point >> 2 & 3, point & 3, index);
}

GG_SHARED void gg_brick_centre(const gg_brick *brick, double index[3])
{
    gg_brick_place(brick, 1.5, 1.5, 1.5, index);
}

GG_SHARED gg_point_box gg_brick_box(const gg_matrix *step, int32_t level)
{
    const double span = (GG_BRICK_EDGE - 1) * gg_level_scale(level), spans[3] = {span, span, span};
    return gg_point_box_of(step, spans);
}

/* How one guest's energies are to be summarised. Energies are in kJ/mol. */
typedef struct {
    int32_t energies;  /* which of a brick's arrays gives the weights */
    int32_t averaged;  /* which is averaged; another only if those are free energies */
    float beta;        /* 1 / RT */
    float limit;       /* points at or above it have no weight */
    float low_level;   /* for `is_low` */
    float sure_level;  /* for `is_below` */
    float floor_level; /* for `may_be_below` */
} gg_weighting;

typedef struct {
    alignas(16) uint64_t mask; /* the points that count */
    int32_t brick, weighting;  /* in the lists that go with it */
} gg_summary_request;

GG_ASSERT_SIZE(gg_summary_request, 16);

/* Covers only the points in the request's mask. A point's weight is exp(-beta (U - lowest)). */
typedef struct {
    alignas(16) float weights[8]; /* their sum over each sublattice */
    float floors[8];              /* the lowest floor in each octant */
    uint64_t is_below;            /* points under the `sure_level` */
    uint64_t may_be_below;        /* voxels whose floor is under the `floor_level` */
    uint64_t is_low;              /* points under the `low_level` */
    float lowest;                 /* infinite if no point has weight */
    float excess;                 /* the sum of weight times (U - lowest) */
    float squares;                /* the sum of squared weights */
    float bottom;                 /* a guess at the least energy near the lowest point */
    int32_t lowest_point;
    float differences; /* the sum of squared differences between neighbours' weights */
} gg_brick_summary;

GG_ASSERT_SIZE(gg_brick_summary, 112);
GG_ASSERT_OFFSET(gg_brick_summary, is_below, 64);
GG_ASSERT_OFFSET(gg_brick_summary, lowest_point, 104);

/* The number of an octant's first point. Octant (i, j, k) is 4 i + 2 j + k. */
GG_SHARED int gg_octant_start(int octant)
{
    return (octant & 4) * 8 + (octant & 2) * 4 + (octant & 1) * 2;
}

GG_SHARED uint64_t gg_octant_mask(int octant)
{
    return (uint64_t)0x330033 << gg_octant_start(octant);
}

/* exp(-x) for x >= 0, within 4e-6 of itself; 0 from 40 on. Unlike expf, it vectorises. So that it
 * does, it rounds by adding 2²³: gcc turns a cast and its inverse into a scalar instruction. */
GG_SHARED float gg_exp_minus(float x)
{
    const float power = gg_min_f32(x, 40) * 1.44269504f, rounded = power + 0x1p23f;
    const float y = ((rounded - 0x1p23f) - power) * 0.69314718f;
    union {
        float value;
        uint32_t bits;
    } scale = {rounded};
    scale.bits = (127 - (scale.bits & 255)) << 23;
    const float series =
        1 + y * (1 + y * (0.5f + y * (1 / 6.f + y * (1 / 24.f + y * (1 / 120.f)))));
    return scale.value * series * (x < 40 ? 1.f : 0.f);
}

#ifdef __CUDACC__
#define GG_VECTOR_LOOP
#else
#define GG_VECTOR_LOOP _Pragma("omp simd")
#endif

/* For point `n` and the axis whose stride is 1 << `shift`: multiplies `low / high` by the point's
 * height over that of its higher neighbour, or by 1 if neither is higher. On a face only one
 * neighbour is known, and the other is extrapolated. Factors of 0 and 1 stand in for branches,
 * which would keep the loop from being vectorised. */
GG_SHARED void gg_multiply_slope_ratio(const float *heights, int n, int shift, float *low,
                                       float *high)
{
    const int place = n >> shift & 3;
    const float has_before = (float)((place + 3) >> 2), has_after = (float)((6 - place) >> 2);
    const float most =
        gg_max_f32(has_before * heights[n - (1 << shift)], has_after * heights[n + (1 << shift)]);
    *low *= gg_min_f32(heights[n], most + has_before * has_after * 1e9f);
    *high *= gg_max_f32(heights[n], most);
}

/* Estimates each voxel's floor. Repulsion falls about exponentially, with a convex logarithm. So
 * over half a step it falls by at most the square root of the ratio by which it rises over a whole
 * step the other way. `heights` are the energies above a base that is below them all, padded with a
 * plane of zeros at each end. */
GG_SHARED void gg_find_floors(const float *heights, float *floors)
{
    GG_VECTOR_LOOP
    for (int n = 0; n < GG_BRICK_POINTS; n++) {
        float low = 1, high = 1;
        gg_multiply_slope_ratio(heights, n, 0, &low, &high);
        gg_multiply_slope_ratio(heights, n, 2, &low, &high);
        gg_multiply_slope_ratio(heights, n, 4, &low, &high);
        floors[n] = heights[n] * sqrtf(low / high);
    }
}

/* Estimates the least energy near a point, by a parabola through three points along each axis. */
GG_SHARED float gg_guess_bottom(const float *energies, int point)
{
    float bottom = energies[point];
    for (int shift = 0; shift <= 4; shift += 2) {
        const int place = point >> shift & 3, stride = 1 << shift;
        const int inward = place == 0 ? 1 : place == 3 ? -1 : 0;
        const float *middle = &energies[point + inward * stride];
        const float bend = middle[stride] + middle[-stride] - 2 * middle[0];
        const float slope = fabsf((middle[stride] - middle[-stride]) / 2 - (float)inward * bend);
        const float rise = gg_max_f32(middle[inward ? 0 : stride], middle[inward ? 0 : -stride]);
        const float drop = bend > 2 * slope ? slope * slope / (2 * bend) : slope / 2 - bend / 8;
        /* a parabola dips too far at a wall */
        bottom -= gg_min_f32(drop, (rise - energies[point]) / 4);
    }
    return bottom;
}

/* Over the points whose coordinates are odd or even as the three bits of `parity` are. */
GG_SHARED float gg_sum_of_sublattice(const float *values, int parity)
{
    const float *v = &values[gg_octant_start(parity) / 2];
    return ((v[0] + v[2]) + (v[8] + v[10])) + ((v[32] + v[34]) + (v[40] + v[42]));
}

/* The sum of squared differences between the weights of neighbouring points. `weights` needs room
 * for one more plane, which is overwritten. */
GG_SHARED float gg_sum_of_differences(float *weights)
{
    float sums[16], sum = 0;
    GG_VECTOR_LOOP
    for (int n = 0; n < 16; n++)
        sums[n] = weights[GG_BRICK_POINTS + n] = 0;
    for (int plane = 0; plane < GG_BRICK_POINTS; plane += 16) {
        GG_VECTOR_LOOP
        for (int n = 0; n < 16; n++) {
            const float *own = &weights[plane + n];
            const float a = own[16] - *own, b = own[4] - *own, c = own[1] - *own;
            sums[n] += (plane < 48 ? a * a : 0) + (n < 12 ? b * b : 0) + (n % 4 < 3 ? c * c : 0);
        }
    }
    for (int n = 0; n < 16; n++)
        sum += sums[n];
    return sum;
}

GG_SHARED float gg_least_of_octant(const float *values, int octant)
{
    const float *v = &values[gg_octant_start(octant)];
    return gg_min_f32(gg_min_f32(gg_min_f32(v[0], v[1]), gg_min_f32(v[4], v[5])),
                      gg_min_f32(gg_min_f32(v[16], v[17]), gg_min_f32(v[20], v[21])));
}

GG_SHARED float gg_least_of_brick(const float *values)
{
    float least[8];
    GG_VECTOR_LOOP
    for (int n = 0; n < 8; n++) {
        least[n] = values[n];
        for (int row = 1; row < 8; row++)
            least[n] = gg_min_f32(least[n], values[8 * row + n]);
    }
    return gg_min_f32(gg_min_f32(gg_min_f32(least[0], least[4]), gg_min_f32(least[1], least[5])),
                      gg_min_f32(gg_min_f32(least[2], least[6]), gg_min_f32(least[3], least[7])));
}

GG_SHARED uint64_t gg_mask_below(const float *values, float level)
{
    uint32_t halves[2] = {0, 0};
    for (int half = 0; half < 2; half++)
        for (int n = 0; n < 32; n++)
            halves[half] |= (uint32_t)(values[32 * half + n] < level) << n;
    return (uint64_t)halves[1] << 32 | halves[0];
}

/* `values` with infinity outside the mask. */
GG_SHARED void gg_keep_masked(const float *values, uint64_t mask, float *kept)
{
    for (int half = 0; half < 2; half++) {
        const uint32_t bits = (uint32_t)(mask >> 32 * half);
        GG_VECTOR_LOOP
        for (int n = 0; n < 32; n++)
            kept[32 * half + n] = bits >> n & 1 ? values[32 * half + n] : INFINITY;
    }
}

GG_SHARED void gg_summarise_floors(const float *energies, uint64_t mask,
                                   const gg_weighting *weighting, gg_brick_summary *summary)
{
    /* Heights should be the repulsion alone, and the attraction is about twice a well's depth. */
    const float base = 2 * gg_min_f32(gg_least_of_brick(energies), 0) - 20;
    float heights[16 + GG_BRICK_POINTS + 16], floors[GG_BRICK_POINTS];
    GG_VECTOR_LOOP
    for (int n = 0; n < 16; n++)
        heights[n] = heights[16 + GG_BRICK_POINTS + n] = 0;
    GG_VECTOR_LOOP
    for (int n = 0; n < GG_BRICK_POINTS; n++)
        heights[16 + n] = energies[n] - base;
    gg_find_floors(&heights[16], floors);
    if (mask != GG_EVERY_POINT)
        gg_keep_masked(floors, mask, floors);
    for (int octant = 0; octant < 8; octant++)
        summary->floors[octant] = gg_least_of_octant(floors, octant) + base;
    summary->is_low = gg_mask_below(energies, weighting->low_level) & mask;
    summary->is_below = gg_mask_below(energies, weighting->sure_level) & mask;
    summary->may_be_below = gg_mask_below(floors, weighting->floor_level - base);
}

/* `arrays` are one brick's, as a source of energies writes them. */
GG_SHARED void gg_summarise_brick(const float *arrays, uint64_t mask, const gg_weighting *weighting,
                                  gg_brick_summary *summary)
{
    const float *energies = &arrays[weighting->energies * GG_BRICK_POINTS];
    const float *averaged = &arrays[weighting->averaged * GG_BRICK_POINTS];
    float kept[GG_BRICK_POINTS], weights[GG_BRICK_POINTS + 16], excess[8], squares[8];
    gg_summarise_floors(energies, mask, weighting, summary);
    const float *counted = energies;
    if (mask != GG_EVERY_POINT) {
        gg_keep_masked(energies, mask, kept);
        counted = kept;
    }
    const float lowest = gg_least_of_brick(counted), beta = weighting->beta;
    const float limit = gg_min_f32(weighting->limit, GG_ENERGY_CAP);
    summary->lowest = summary->bottom = INFINITY;
    summary->excess = summary->squares = summary->differences = 0;
    summary->lowest_point = 0;
    for (int n = 0; n < 8; n++)
        summary->weights[n] = 0;
    if (!(lowest < limit))
        return;

    GG_VECTOR_LOOP
    for (int n = 0; n < GG_BRICK_POINTS; n++)
        weights[n] = gg_exp_minus(counted[n] < limit ? (counted[n] - lowest) * beta : 40);
    GG_VECTOR_LOOP
    for (int n = 0; n < 8; n++) {
        excess[n] = squares[n] = 0;
        for (int row = 0; row < 8; row++) {
            excess[n] += weights[8 * row + n] * (averaged[8 * row + n] - lowest);
            squares[n] += weights[8 * row + n] * weights[8 * row + n];
        }
    }
    for (int n = 0; n < 8; n++) {
        summary->weights[n] = gg_sum_of_sublattice(weights, n);
        summary->excess += excess[n];
        summary->squares += squares[n];
    }
    summary->differences = gg_sum_of_differences(weights);
    int32_t point = GG_BRICK_POINTS;
    for (int32_t n = 0; n < GG_BRICK_POINTS; n++)
        point = gg_min_int(point, counted[n] == lowest ? n : GG_BRICK_POINTS);
    summary->lowest = lowest;
    summary->lowest_point = point;
    summary->bottom = gg_guess_bottom(energies, point);
}

#endif
