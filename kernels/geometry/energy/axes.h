/* The directions of a linear molecule's axis, and the energy of its two ends along each.
 *
 * Directions are mapped onto a cube. An axis and its opposite are the same, so three faces are
 * enough. Each face starts as 3 x 3 patches, whose middles are the axes that are tried, and each
 * level splits patches in four. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_AXES_H
#define GG_KERNELS_GEOMETRY_ENERGY_AXES_H

#include <string.h>

#include "kernels/geometry/energy/site_table.h"

enum {
    GG_FIRST_SIDE = 3,
    GG_FIRST_AXES = 3 * GG_FIRST_SIDE * GG_FIRST_SIDE,
    GG_MOST_SPLIT = 48, /* patches, at one level */
    GG_MOST_AXES = 4 * GG_MOST_SPLIT,
};

#define GG_NO_AXIS 1e9f /* the energy of those that pad a list */

/* On the GPU the threads of a warp share a list, and on the CPU the lanes of a vector do.
 * GG_FOR_AXES needs a padded count, and each reduction that it names must be finished with
 * gg_warp_sum or gg_warp_min, which do nothing on the CPU. */
#ifdef __CUDA_ARCH__
enum { GG_AXIS_LANES = 32 };
#define GG_FOR_AXES(n, count, clauses) for (int n = threadIdx.x % 32; n < (count); n += 32)
#else
enum { GG_AXIS_LANES = 16 };
#ifdef __CUDACC__
#define GG_PRAGMA(text)
#else
#define GG_PRAGMA(text) _Pragma(#text)
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `n` is declared */
#define GG_FOR_AXES(n, count, clauses) GG_PRAGMA(omp simd clauses) for (int n = 0; n < (count); n++)
#endif

GG_SHARED bool gg_is_first_lane(void)
{
#ifdef __CUDA_ARCH__
    return threadIdx.x % 32 == 0;
#else
    return true;
#endif
}

GG_SHARED float gg_warp_sum(float own)
{
#ifdef __CUDA_ARCH__
    for (int apart = 16; apart > 0; apart /= 2)
        own += __shfl_xor_sync(~0u, own, apart);
#endif
    return own;
}

GG_SHARED float gg_warp_min(float own)
{
#ifdef __CUDA_ARCH__
    for (int apart = 16; apart > 0; apart /= 2)
        own = fminf(own, __shfl_xor_sync(~0u, own, apart));
#endif
    return own;
}

/* The patches of one level. A patch is face << 16 | row << 8 | column. */
typedef struct {
    alignas(64) int32_t patches[GG_MOST_AXES];
    float energies[GG_MOST_AXES]; /* kJ/mol, of both ends */
    /* each patch's share of all directions, and later its Boltzmann weight */
    float weights[GG_MOST_AXES];
    int32_t parents[GG_MOST_SPLIT + 1];
} gg_axis_list;

GG_SHARED int gg_padded_axes(int count)
{
    return (count + GG_AXIS_LANES - 1) & -GG_AXIS_LANES;
}

/* Where a molecule is, in the table of its ends. */
typedef struct {
    const gg_table_layout *layout;
    const float *origin; /* the table's point next to its centre */
    const float *reach;  /* steps to an end, for an axis along x, y and z in turn */
    float place[3];      /* of its centre, in steps from that point */
} gg_molecule_pose;

/* Sets (a, b, c) to the steps from the centre to an end, and returns the patch's share of all
 * directions. A face is 2 wide, and a patch `width`.
 *
 * The share comes from the midpoint rule. Its error is that of the first Euler-Maclaurin term at a
 * face's rim, which `trim` corrects. */
GG_SHARED float gg_patch_offset(const float *reach, int32_t patch, float width, float *a, float *b,
                                float *c)
{
    const float bend = 0.215f; /* warps a face so that the patches' solid angles are about equal */
    const float rim = 1 - width, trim = 1 - 0.038f * width;
    const float s = ((float)(patch >> 8 & 255) + 0.5f) * width - 1;
    const float t = ((float)(patch & 255) + 0.5f) * width - 1;
    const float u = s * (1 - bend + bend * s * s), v = t * (1 - bend + bend * t * t);
    const float inverse = gg_inverse_f32(gg_sqrt_f32(1 + u * u + v * v));
    const int32_t face = patch >> 16;
    const float x = inverse * (face == 0 ? 1 : face == 1 ? v : u);
    const float y = inverse * (face == 0 ? u : face == 1 ? 1 : v);
    const float z = inverse * (face == 0 ? v : face == 1 ? u : 1);
    *a = x * reach[0] + y * reach[3] + z * reach[6];
    *b = x * reach[1] + y * reach[4] + z * reach[7];
    *c = x * reach[2] + y * reach[5] + z * reach[8];
    const float across = (fabsf(s) > rim ? trim : 1) * (1 - bend + 3 * bend * s * s);
    const float along = (fabsf(t) > rim ? trim : 1) * (1 - bend + 3 * bend * t * t);
    return across * along * inverse * inverse * inverse * (width * width / 6.2831853f);
}

#ifdef __CUDACC__

/* Fills in the energies and shares of the list's patches. */
GG_SHARED void gg_try_axes(const gg_molecule_pose *pose, float width, int count, gg_axis_list *list)
{
    const float *at = pose->place;
    GG_FOR_AXES (n, gg_padded_axes(count), ) {
        float a, b, c;
        list->weights[n] = gg_patch_offset(pose->reach, list->patches[n], width, &a, &b, &c);
        list->energies[n] =
            n < count
                ? gg_site_energy(pose->layout, pose->origin, at[0] + a, at[1] + b, at[2] + c) +
                      gg_site_energy(pose->layout, pose->origin, at[0] - a, at[1] - b, at[2] - c)
                : GG_NO_AXIS;
    }
}

#else

typedef float gg_table_run __attribute__((vector_size(16))); /* four points along c */

/* The spline stencils of a vector of axes: first those of one end, and then those of the other. */
typedef struct {
    alignas(64) float weights[3][3][2 * GG_AXIS_LANES]; /* by axis of the table, and by point */
    int32_t corners[2 * GG_AXIS_LANES];
    float runs[2 * GG_AXIS_LANES][4];
} gg_end_stencils;

GG_SHARED void gg_place_end(const gg_table_layout *layout, float a, float b, float c, int n,
                            gg_end_stencils *ends)
{
    float(*w)[3][2 * GG_AXIS_LANES] = ends->weights;
    ends->corners[n] =
        gg_spline_weights(a, &w[0][0][n], &w[0][1][n], &w[0][2][n]) * layout->stride[0] +
        gg_spline_weights(b, &w[1][0][n], &w[1][1][n], &w[1][2][n]) * layout->stride[1] +
        gg_spline_weights(c, &w[2][0][n], &w[2][1][n], &w[2][2][n]);
}

/* Interpolates along a and b. */
GG_SHARED void gg_read_end(const gg_table_layout *layout, const float *origin, int n,
                           gg_end_stencils *ends)
{
    gg_table_run rows[3], planes[3];
    GG_UNROLL
    for (int i = 0; i < 3; i++) {
        GG_UNROLL
        for (int j = 0; j < 3; j++)
            memcpy(&rows[j],
                   origin + ends->corners[n] + (ptrdiff_t)i * layout->stride[0] +
                       (ptrdiff_t)j * layout->stride[1],
                   sizeof *rows);
        planes[i] = ends->weights[1][0][n] * rows[0] + ends->weights[1][1][n] * rows[1] +
                    ends->weights[1][2][n] * rows[2];
    }
    const gg_table_run run = ends->weights[0][0][n] * planes[0] +
                             ends->weights[0][1][n] * planes[1] +
                             ends->weights[0][2][n] * planes[2];
    memcpy(ends->runs[n], &run, sizeof run);
}

GG_SHARED float gg_end_energy(const gg_end_stencils *ends, int n)
{
    return gg_expand_energy(ends->weights[2][0][n] * ends->runs[n][0] +
                            ends->weights[2][1][n] * ends->runs[n][1] +
                            ends->weights[2][2][n] * ends->runs[n][2]);
}

/* Gives the same as the GPU's version. Vectors run across the axes, except while the table is read:
 * there, loading runs of points is much quicker than gathering them. */
GG_SHARED void gg_try_axes(const gg_molecule_pose *pose, float width, int count, gg_axis_list *list)
{
    const gg_table_layout layout = *pose->layout;
    const float at[3] = {pose->place[0], pose->place[1], pose->place[2]};
    float reach[9];
    gg_end_stencils ends;
    memset(ends.runs, 0, sizeof ends.runs);
    memcpy(reach, pose->reach, sizeof reach);
    for (int first = 0; first < count; first += GG_AXIS_LANES) {
        for (int n = 0; n < GG_AXIS_LANES; n++) {
            float a, b, c;
            list->weights[first + n] =
                gg_patch_offset(reach, list->patches[first + n], width, &a, &b, &c);
            gg_place_end(&layout, at[0] + a, at[1] + b, at[2] + c, n, &ends);
            gg_place_end(&layout, at[0] - a, at[1] - b, at[2] - c, GG_AXIS_LANES + n, &ends);
        }
        for (int n = 0; n < gg_min_int(GG_AXIS_LANES, count - first); n++) {
            gg_read_end(&layout, pose->origin, n, &ends);
            gg_read_end(&layout, pose->origin, GG_AXIS_LANES + n, &ends);
        }
        GG_FOR_AXES (n, GG_AXIS_LANES, ) {
            const float energy = gg_end_energy(&ends, n) + gg_end_energy(&ends, GG_AXIS_LANES + n);
            list->energies[first + n] = first + n < count ? energy : GG_NO_AXIS;
        }
    }
}

#endif

GG_SHARED void gg_list_first_axes(gg_axis_list *list)
{
    const int side = GG_FIRST_SIDE;
    GG_FOR_AXES (n, gg_padded_axes(GG_FIRST_AXES), )
        list->patches[n] = n / (side * side) % 3 << 16 | n / side % side << 8 | n % side;
}

/* Replaces the list with the quarters of its patches under `level`, and returns their count. */
GG_SHARED int gg_split_axes(gg_axis_list *list, int count, float level)
{
    int split = 0;
#ifdef __CUDA_ARCH__
    GG_FOR_AXES (n, gg_padded_axes(count), ) {
        const unsigned chosen = __ballot_sync(~0u, list->energies[n] < level);
        if (list->energies[n] < level)
            list->parents[split + __popc(chosen & ((1u << n % 32) - 1))] = list->patches[n];
        split += __popc(chosen);
    }
    __syncwarp();
#else
    for (int n = 0; n < count; n++) {
        list->parents[split] = list->patches[n];
        split += list->energies[n] < level;
    }
#endif
    GG_FOR_AXES (n, gg_padded_axes(4 * split), ) {
        const int32_t parent = list->parents[gg_min_int(n / 4, split - 1)];
        list->patches[n] = (parent + (parent & 0xFFFF)) | (n & 2) << 7 | (n & 1);
    }
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
    return 4 * split;
}

#endif
