/* The windows, with a warp for each searched tile. */
#define GG_TEAM_THREADS 32
#include "kernels/pores/workspace.cuh"

namespace
{

__device__ __forceinline__ void search_tile(const gg_link_work &work, const gg_tile *tile)
{
    constexpr int USUAL_ROOM = 16;
    gg_window own[USUAL_ROOM], *found = own;
    int room = USUAL_ROOM, count;
    while ((count = gg_tile_windows(&work.space, tile, found, room)) > room) {
        room *= 8;
        found = gg_take_together(work.scratch, room);
        if (!found)
            return;
    }
    gg_window *kept = count > 0 ? gg_take_together(work.windows, count) : nullptr;
    for (int n = gg_lane_numbers(); kept && n < count; n += GG_LANES)
        kept[n] = found[n];
}

__global__ void __launch_bounds__(GG_TASK_THREADS, 1)
    window_kernel(const __grid_constant__ gg_link_work work)
{
    gg_share_tasks(work.has_all_tiles() ? *work.searched.requested : 0,
                   [&](size_t n) { search_tile(work, &work.space.tiles[work.searched.items[n]]); });
}

} // namespace

void gg_launch_windows(const gg_link_work &work, size_t expected_tiles, cudaStream_t stream)
{
    window_kernel<<<gg_task_blocks(expected_tiles), GG_TASK_THREADS, 0, stream>>>(work);
}
