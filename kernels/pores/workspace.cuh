/* The workspace of pore analysis on the GPU, and what else its stages share.
 *
 * How many tiles, windows, arcs or segments there will be is not known in advance. Threads take
 * room for them from pools, and a stage whose pool has overflowed is run again with a larger one.
 * Where they land in a pool varies from run to run; no result depends on it. */
#ifndef GG_KERNELS_PORES_WORKSPACE_CUH
#define GG_KERNELS_PORES_WORKSPACE_CUH

#include "kernels/cuda/staging.cuh"
#include "kernels/pores/device.h"

/* The launch sizes of kernels that give each task a warp. One block fills a multiprocessor, so that
 * its instruction cache serves a single kernel. That limits a thread to 128 registers, which only
 * rare paths, such as those for ties, would exceed. */
constexpr int GG_BLOCK_WARPS = 16, GG_TASK_THREADS = 32 * GG_BLOCK_WARPS, GG_TASKS_PER_WARP = 4;

/* Kernels with a thread for each task have one warp in a block. Their threads take very unequal
 * times, and a block keeps its resources until the last has ended. */
constexpr int GG_PORE_THREADS = 32;

using gg_counter = unsigned long long;

/* An array on the device, from which threads take room with an atomic counter. */
template <typename T> struct gg_pool {
    T *items;
    gg_counter capacity;
    gg_counter *requested; /* goes on counting past the capacity */

    /* Null if there is no room. */
    __device__ T *take(gg_counter count) const
    {
        gg_counter first = atomicAdd(requested, count);
        return first + count <= capacity ? items + first : nullptr;
    }

    __device__ bool overflowed() const
    {
        return *requested > capacity;
    }
};

/* gg_pool::take for a team of threads, which all get the same room. */
template <typename T>
static __device__ __forceinline__ T *gg_take_together(const gg_pool<T> &pool, gg_counter count)
{
    const gg_counter first =
        gg_from_lane(gg_is_writing_lane() ? atomicAdd(pool.requested, count) : 0, 0);
    return first + count <= pool.capacity ? pool.items + first : nullptr;
}

template <typename T, gg_memory Where>
gg_pool<T> gg_pool_in(const gg_buffer<T, Where> &buffer, gg_counter *requested)
{
    return {buffer.items, buffer.capacity, requested};
}

/* Each puts the arrays in the buffer, and returns the struct with the device's pointers. */
inline gg_cavities gg_put_cavities(gg_staging_buffer &staging, gg_cavities cavities)
{
    cavities.spheres = staging.put(cavities.spheres, cavities.count);
    cavities.head = staging.put(cavities.head, size_t(cavities.bucket_mask) + 1);
    cavities.next = staging.put(cavities.next, cavities.count);
    return cavities;
}

inline gg_probe_map gg_put_map(gg_staging_buffer &staging, gg_probe_map map)
{
    map.cavities = gg_put_cavities(staging, map.cavities);
    map.region = staging.put(map.region, map.cavities.count);
    return map;
}

/* How many items the search for links has requested from each pool. */
struct gg_link_counts {
    gg_counter tiles, images, measured, searched, windows, scratch_windows;
};

struct gg_link_work {
    gg_pore_space space;
    gg_pool<gg_tile> tiles;
    gg_pool<gg_image> images;
    gg_pool<int32_t> measured, searched; /* each with room for every tile */
    gg_pool<gg_window> windows;
    gg_pool<gg_window> scratch; /* room to work in, for the rare tile with many windows */

    __device__ bool has_all_tiles() const
    {
        return !tiles.overflowed() && !images.overflowed();
    }
};

/* Each launches one kernel, which takes its counts from the card's memory. */
void gg_launch_octree(const gg_link_work &work, size_t roots, cudaStream_t stream);
void gg_launch_windows(const gg_link_work &work, size_t expected_tiles, cudaStream_t stream);

struct gg_measure_work {
    gg_pore_space space;
    gg_probe_surface probe;
    gg_probe_task task;
    const int32_t *measured;
    size_t measured_count;
    gg_tile_surface *surfaces;
    gg_pool<gg_arc> arcs;
};

void gg_launch_surface(const gg_measure_work &work, cudaStream_t stream);

struct gg_cuda_pores {
    cudaStream_t stream;
    cudaEvent_t finished;

    gg_pore_space space;    /* with the device's pointers */
    gg_probe_surface probe; /* the last to be measured; its map has the host's pointers */
    size_t tile_count, image_count, measured_count;

    gg_staging_buffer atoms, stage; /* the first lasts for a framework, the second for a stage */
    gg_buffer<gg_tile> tiles;
    gg_buffer<gg_image> images;
    gg_buffer<int32_t> measured, searched; /* numbers of the tiles with these roles */
    gg_buffer<gg_window> windows, scratch_windows;
    gg_buffer<gg_link, gg_memory::pinned> links;
    gg_buffer<char, gg_memory::pinned> octree; /* the tiles and their lists, if the host asks */
    gg_buffer<gg_tile_surface> surfaces;
    gg_buffer<gg_arc> arcs;
    gg_buffer<gg_segment> segments;
};

/* Checks the launches so far, and sleeps until they have ended. */
bool gg_await_stage(gg_cuda_pores *pores, const char *stage, gg_cuda_fault *fault);

/* The same, but first fetches the staging buffer `stage` up to `end`, an address on the device. */
bool gg_finish_stage(gg_cuda_pores *pores, const char *stage, const void *end,
                     gg_cuda_fault *fault);

inline unsigned gg_task_blocks(size_t tasks)
{
    return unsigned(tasks / (GG_BLOCK_WARPS * GG_TASKS_PER_WARP) + 1);
}

/* Runs tasks 0 to count - 1, each on a whole warp. They take very unequal times, so each warp takes
 * the block's next task when it becomes free. */
template <typename Task>
static __device__ __forceinline__ void gg_share_tasks(size_t count, Task task)
{
    __shared__ unsigned taken;
    if (threadIdx.x == 0)
        taken = 0;
    __syncthreads();
    for (;;) {
        const size_t turn = gg_from_lane(gg_is_writing_lane() ? atomicAdd(&taken, 1) : 0, 0);
        if (turn * gridDim.x + blockIdx.x >= count)
            return;
        task(turn * gridDim.x + blockIdx.x);
    }
}

__device__ __forceinline__ size_t gg_pore_thread()
{
    return size_t(blockIdx.x) * GG_PORE_THREADS + threadIdx.x;
}

#endif
