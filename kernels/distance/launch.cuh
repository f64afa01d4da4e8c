/* What the field kernels share: their arguments, and how they report a slab's range. */
#ifndef GG_KERNELS_DISTANCE_LAUNCH_CUH
#define GG_KERNELS_DISTANCE_LAUNCH_CUH

#include "kernels/distance/constants.cuh"
#include "kernels/distance/device.h"
#include "kernels/geometry/distance/point.h"
#include "kernels/geometry/distance/range.h"

constexpr unsigned GG_ALL_LANES = 0xFFFFFFFFu;
constexpr int GG_WARP = 32;

/* The pointers are to device memory. */
struct gg_launch {
    gg_bin_table table;
    int32_t first_plane, planes;
    int32_t pitch; /* values from one row to the next: whole leaves, so that stores are aligned */
    float *distance;
    int32_t *nearest; /* null unless wanted */
    gg_range *range;  /* null unless wanted */
};

struct gg_tiling {
    int32_t size[3];     /* points along each axis; powers of two */
    int32_t first_layer; /* of tiles along a */
    gg_grid_tile leaf;   /* worked out on the host, so that it costs no registers */
};

/* One of the many fields of a launch, in device memory. Block y of the launch works on job y. */
struct gg_listed_job {
    gg_constants constants;
    gg_bin_table table;
    gg_tiling tiles;
    int32_t tile_count; /* 0 if it is computed point by point */
};

GG_ASSERT_SIZE(gg_listed_job, 512);

/* `table` is the job's cell list on the device. */
gg_listed_job gg_list_job(const gg_field_job &job, gg_bin_table table);

__device__ __forceinline__ gg_launch gg_launch_of_job(gg_launch launch, const gg_listed_job &job)
{
    launch.table = job.table;
    launch.distance +=
        size_t(blockIdx.y) * launch.planes * job.constants.grid.shape[1] * launch.pitch;
    return launch;
}

/* `in_symbol` says that gg_job_constants holds the constants. */
bool gg_launch_tiled(const gg_launch &launch, const gg_constants &constants, bool in_symbol,
                     const int32_t tile[3], cudaStream_t stream, gg_cuda_fault *fault);
bool gg_launch_tiled_jobs(const gg_launch &launch, const gg_listed_job *jobs, size_t count,
                          int32_t most_tiles, cudaStream_t stream, gg_cuda_fault *fault);
bool gg_launch_pointwise(const gg_launch &launch, const gg_constants &constants,
                         cudaStream_t stream, gg_cuda_fault *fault);
bool gg_launch_pointwise_jobs(const gg_launch &launch, const gg_listed_job *jobs, size_t count,
                              const int32_t shape[3], cudaStream_t stream, gg_cuda_fault *fault);
bool gg_launch_points(const gg_lattice &lattice, gg_bin_table table, const double *points,
                      size_t count, float *distances, cudaStream_t stream, gg_cuda_fault *fault);
bool gg_launch_direct(const gg_launch &launch, const gg_field_args *args, cudaStream_t stream,
                      gg_cuda_fault *fault);

__device__ __forceinline__ int32_t gg_warp_min(int32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(GG_ALL_LANES, value);
#else
    for (int other = GG_WARP / 2; other > 0; other /= 2)
        value = min(value, __shfl_xor_sync(GG_ALL_LANES, value, other));
    return value;
#endif
}

/* Every lane of a warp must call this together. */
__device__ __forceinline__ void gg_range_include(gg_range *range, float low, float high)
{
    gg_range own = {gg_warp_min(gg_ordered_bits(low)), gg_warp_min(gg_ordered_bits(-high))};
    if (range && threadIdx.x % GG_WARP == 0) {
        atomicMin(&range->min, own.min);
        atomicMin(&range->negated_max, own.negated_max);
    }
}

/* For the kernels that give each point a thread. */
constexpr int GG_POINT_THREADS = 128;

inline unsigned gg_point_blocks(const gg_launch &launch, const int32_t shape[3])
{
    size_t points = size_t(launch.planes) * shape[1] * shape[2];
    return unsigned(GG_DIVIDE_UP(points, GG_POINT_THREADS));
}

struct gg_thread_point {
    double frac[3];
    size_t place;    /* in the slab's arrays */
    bool is_in_slab; /* threads past the end repeat the last point, and store nothing */
};

__device__ __forceinline__ gg_thread_point gg_point_of_thread(const gg_launch &launch,
                                                              const gg_sampling &grid)
{
    size_t points = size_t(launch.planes) * grid.shape[1] * grid.shape[2];
    size_t thread = size_t(blockIdx.x) * GG_POINT_THREADS + threadIdx.x;
    size_t number = thread < points ? thread : points - 1;
    size_t row = number / grid.shape[2], k = number % grid.shape[2];

    gg_thread_point point;
    gg_point_in_cell(&grid, launch.first_plane + row / grid.shape[1], row % grid.shape[1], k,
                     point.frac);
    point.place = row * launch.pitch + k;
    point.is_in_slab = thread < points;
    return point;
}

__device__ __forceinline__ void gg_store_point(const gg_launch &launch,
                                               const gg_thread_point &point, gg_nearest best)
{
    if (point.is_in_slab)
        launch.distance[point.place] = best.distance;
    if (point.is_in_slab && launch.nearest)
        launch.nearest[point.place] = best.index;
}

#endif
