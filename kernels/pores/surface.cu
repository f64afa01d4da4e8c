/* One probe's arcs and areas, with a warp for each measured tile. */
#define GG_TEAM_THREADS 32
#include "kernels/pores/workspace.cuh"

namespace
{

constexpr int USUAL_ROOM = 16;

/* Where a warp's threads collect a tile's arcs. */
struct arc_room {
    gg_arc arcs[USUAL_ROOM];
    gg_arc_list list;
};

__device__ __forceinline__ void measure_tile(const gg_measure_work &work, int32_t number,
                                             arc_room &room)
{
    const gg_tile *tile = &work.space.tiles[number];
    const gg_probe_map *map = &work.probe.map;

    /* The arcs are collected in shared memory, and then copied to the pool. If they do not fit
     * there, they are found again, straight into the pool. */
    gg_arc *const own = room.arcs;
    gg_arc_list &list = room.list;
    gg_arc *arcs = own;
    int32_t count = USUAL_ROOM;
    for (bool fits = false; !fits;) {
        if (gg_is_writing_lane())
            list = {arcs, count, 0};
        gg_sync_lanes();
        gg_tile_arcs(&work.space, tile, map->radius, &list);
        fits = list.count <= count;
        count = list.count;
        gg_sync_lanes();
        if (arcs == own)
            arcs = count > 0 ? gg_take_together(work.arcs, count) : work.arcs.items;
        if (!arcs)
            return;
    }
    for (int32_t n = gg_lane_numbers(); count <= USUAL_ROOM && n < count; n += GG_LANES)
        arcs[n] = own[n];
    gg_sync_lanes();
    const int32_t region =
        gg_label_surface(&work.space, map, tile, arcs, count, work.task.sums.areas);
    if (gg_is_writing_lane())
        work.surfaces[number] = {arcs - work.arcs.items, count, region};
}

__global__ void __launch_bounds__(GG_TASK_THREADS, 1)
    surface_kernel(const __grid_constant__ gg_measure_work work)
{
    __shared__ arc_room rooms[GG_BLOCK_WARPS];
    gg_share_tasks(work.measured_count, [&](size_t n) {
        measure_tile(work, work.measured[n], rooms[threadIdx.x / 32]);
    });
}

} // namespace

void gg_launch_surface(const gg_measure_work &work, cudaStream_t stream)
{
    surface_kernel<<<gg_task_blocks(work.measured_count), GG_TASK_THREADS, 0, stream>>>(work);
}
