/* One warp's work on a leaf of 8³ points. A lane holds 4 × 4 points of one plane along a. */
#ifndef GG_KERNELS_DISTANCE_LEAF_CUH
#define GG_KERNELS_DISTANCE_LEAF_CUH

#include "kernels/distance/launch.cuh"

template <bool WantsNearest> class gg_leaf_points
{
  public:
    /* Coordinates are relative to the centre of `tile`, as those of the atoms will be. Points
     * outside the grid or the slab repeat the closest one inside, so the range needs no mask. */
    __device__ __forceinline__ gg_leaf_points(const gg_launch &launch, const gg_sampling &grid,
                                              const gg_grid_tile &tile, const int32_t leaf_first[3])
    {
        int lane = threadIdx.x % GG_WARP;
        first[0] = leaf_first[0] + lane / 4;
        first[1] = leaf_first[1] + lane / 2 % 2 * SIDE;
        first[2] = leaf_first[2] + lane % 2 * SIDE;

        int32_t plane =
            min(max(first[0], launch.first_plane), launch.first_plane + launch.planes - 1);
        float i = float(plane - tile.first[0]) - tile.half[0];
        float j = float(first[1] - tile.first[1]) - tile.half[1];
        float k = float(first[2] - tile.first[2]) - tile.half[2];
#pragma unroll
        for (int n = 0; n < SIDE; n++) {
            float column[3];
            gg_step_offset(&grid, i, 0, fminf(k + n, tile.half[2]), column);
            x = column[0];
            y[n] = column[1];
            z[n] = column[2];
            rise[n] = fminf(j + n, tile.half[1]) * grid.step[1][2];
        }
#pragma unroll
        for (int n = 0; n < SIDE * SIDE; n++) {
            distance[n] = INFINITY;
            nearest[n] = -1;
        }
    }

    /* Each lane offers an atom; the warp tries those whose lane says that they may be nearest. */
    __device__ __forceinline__ void try_offered(bool may_be_nearest, gg_sphere_f32 atom,
                                                int32_t index)
    {
        for (unsigned lanes = __ballot_sync(GG_ALL_LANES, may_be_nearest); lanes != 0;) {
            int lane = GG_WARP - 1 - __clz(lanes);
            lanes ^= 1u << lane;
            try_atom({__shfl_sync(GG_ALL_LANES, atom.x, lane),
                      __shfl_sync(GG_ALL_LANES, atom.y, lane),
                      __shfl_sync(GG_ALL_LANES, atom.z, lane),
                      __shfl_sync(GG_ALL_LANES, atom.radius, lane)},
                     WantsNearest ? __shfl_sync(GG_ALL_LANES, index, lane) : 0);
        }
    }

    __device__ __forceinline__ void store(const gg_launch &launch, const gg_sampling &grid,
                                          float &low, float &high) const
    {
#pragma unroll
        for (int n = 0; n < SIDE * SIDE; n++) {
            low = fminf(low, distance[n]);
            high = fmaxf(high, distance[n]);
        }
        int32_t plane = first[0] - launch.first_plane;
        if (plane < 0 || plane >= launch.planes)
            return;
        size_t place = (size_t(plane) * grid.shape[1] + first[1]) * launch.pitch + first[2];
#pragma unroll
        for (int j = 0; j < SIDE; j++, place += launch.pitch) {
            if (first[1] + j >= grid.shape[1])
                break;
            const float *d = &distance[j * SIDE];
            const int32_t *n = &nearest[j * SIDE];
            *reinterpret_cast<float4 *>(launch.distance + place) = {d[0], d[1], d[2], d[3]};
            if (WantsNearest)
                *reinterpret_cast<int4 *>(launch.nearest + place) = {n[0], n[1], n[2], n[3]};
        }
    }

  private:
    static constexpr int SIDE = 4;

    /* Step b lies along z, so the four points of a column differ in z alone. */
    __device__ __forceinline__ void try_atom(gg_sphere_f32 atom, int32_t index)
    {
        float dx = x - atom.x, dx_squared = __fmul_rn(dx, dx);
#pragma unroll
        for (int k = 0; k < SIDE; k++) {
            float dy = y[k] - atom.y, across = fmaf(dy, dy, dx_squared), along = z[k] - atom.z;
#pragma unroll
            for (int j = 0; j < SIDE; j++) {
                float dz = along + rise[j];
                float surface = gg_sqrt_f32(fmaf(dz, dz, across)) - atom.radius;
                int n = j * SIDE + k;
                if (WantsNearest)
                    gg_nearest_try(&distance[n], &nearest[n], surface, index);
                else
                    distance[n] = fminf(distance[n], surface);
            }
        }
    }

    int32_t first[3]; /* the lane's first point, in the grid's indices */
    /* In Å. The lane's point (j, k) lies at (x, y[k], z[k] + rise[j]). */
    float x, y[SIDE], z[SIDE], rise[SIDE];
    float distance[SIDE * SIDE];
    int32_t nearest[SIDE * SIDE];
};

#endif
