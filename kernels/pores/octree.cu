/* Builds the octree, with a thread block for every few roots. A block goes down depth by depth: a
 * warp makes each tile's list, and then one thread plans the tile. */
#define GG_TEAM_THREADS 32
#include "kernels/pores/workspace.cuh"

namespace
{

constexpr int THREADS = GG_TASK_THREADS, BLOCK_ROOTS = 8;

/* Each of these three returns false if the pool of images overflows. */
__device__ __forceinline__ bool list_root(const gg_link_work &work, gg_tile &tile)
{
    for (int32_t room = 0, needed = 512; needed > room;) {
        room = needed;
        gg_image *list = gg_take_together(work.images, room);
        if (!list)
            return false;
        needed = gg_root_list(&work.space, &tile, list, room);
        tile.first = list - work.images.items;
    }
    return true;
}

__device__ __forceinline__ bool list_child(const gg_link_work &work, gg_tile &tile)
{
    gg_image *list = gg_take_together(work.images, tile.count);
    if (!list)
        return false;
    gg_child_list(&work.space, &tile, list);
    tile.first = list - work.images.items;
    return true;
}

__device__ __forceinline__ bool list_children(const gg_link_work &work, gg_tile *tiles,
                                              int32_t count)
{
    for (int32_t n = threadIdx.x / GG_LANES; n < count; n += THREADS / GG_LANES) {
        gg_tile tile = tiles[n];
        if (!list_child(work, tile))
            return false;
        if (gg_is_writing_lane()) {
            tiles[n].clearance = tile.clearance;
            tiles[n].first = tile.first;
            tiles[n].count = tile.count;
        }
    }
    return true;
}

/* Plans the tiles and counts their children. Each `child` is left relative to the first tile of the
 * block's next depth, until split_tiles has room for that. */
__device__ __forceinline__ void plan_tiles(const gg_link_work &work, gg_tile *tiles, int32_t count,
                                           int32_t *child_count)
{
    for (int32_t n = threadIdx.x; n < count; n += THREADS) {
        gg_tile *tile = &tiles[n];
        gg_tile_plan(&work.space, tile);
        if (tile->roles & GG_TILE_MEASURED)
            *work.measured.take(1) = int32_t(tile - work.tiles.items);
        if (tile->roles & GG_TILE_SEARCHED)
            *work.searched.take(1) = int32_t(tile - work.tiles.items);
        tile->child = atomicAdd(child_count, gg_child_count(tile));
    }
}

__device__ __forceinline__ void split_tiles(const gg_link_work &work, gg_tile *tiles, int32_t count,
                                            gg_tile *children)
{
    for (int32_t n = threadIdx.x; n < 8 * count; n += THREADS) {
        const gg_tile *tile = &tiles[n / 8];
        if (n % 8 < gg_child_count(tile))
            children[tile->child + n % 8] = gg_child_tile(&work.space, tile, n % 8);
    }
    __syncthreads();
    for (int32_t n = threadIdx.x; n < count; n += THREADS)
        tiles[n].child += int32_t(children - work.tiles.items);
}

__global__ void __launch_bounds__(GG_TASK_THREADS, 1)
    octree_kernel(const __grid_constant__ gg_link_work work, int32_t roots)
{
    __shared__ int32_t child_count;
    __shared__ gg_tile *children;
    const int32_t first = blockIdx.x * BLOCK_ROOTS;
    gg_tile *tiles = &work.tiles.items[first];
    int32_t count = min(BLOCK_ROOTS, roots - first);
    bool is_listed = true;
    for (int32_t n = threadIdx.x / GG_LANES; n < count; n += THREADS / GG_LANES) {
        gg_tile root = gg_root_tile(&work.space, first + n);
        is_listed &= list_root(work, root);
        if (gg_is_writing_lane())
            tiles[n] = root;
    }
    for (;;) {
        if (threadIdx.x == 0)
            child_count = 0;
        if (!__syncthreads_and(is_listed))
            return;
        plan_tiles(work, tiles, count, &child_count);
        __syncthreads();
        const int32_t next_count = child_count;
        if (threadIdx.x == 0)
            children = next_count > 0 ? work.tiles.take(next_count) : nullptr;
        __syncthreads();
        if (!children)
            return;
        split_tiles(work, tiles, count, children);
        tiles = children;
        count = next_count;
        is_listed = list_children(work, tiles, count);
    }
}

} // namespace

void gg_launch_octree(const gg_link_work &work, size_t roots, cudaStream_t stream)
{
    octree_kernel<<<unsigned(GG_DIVIDE_UP(roots, BLOCK_ROOTS)), THREADS, 0, stream>>>(
        work, int32_t(roots));
}
