/* The default kernel. A block gathers the atoms that can be nearest in its tile; each warp then
 * takes leaves of the tile, culls that list again, and tries the few atoms that remain. */
#include "kernels/distance/leaf.cuh"

namespace
{

constexpr int THREADS = 128, WARPS = THREADS / GG_WARP;
constexpr int32_t LIST_SIZE = 512; /* atoms; a power of two, for gg_nearness_key's mask */

constexpr int WHOLE = -1; /* in place of the number of one of a tile's eight parts */

/* A block's shared memory. Atoms are relative to the tile's centre. */
struct tile_state {
    gg_sphere_f32 list[LIST_SIZE];
    int32_t index[LIST_SIZE];
    int32_t count; /* goes on counting when the list is full */
    gg_sphere_f32 warp_best[WARPS];
    gg_sphere_f32 best; /* the tile's reference */
    gg_bin_box box;     /* where its candidates are */
    double centre[3];
};

/* Shares the atoms in a box of bins among the block's threads, a short run of bins each. */
template <typename Visit>
__device__ __forceinline__ void visit_atoms(const gg_lattice &lattice, gg_bin_table table,
                                            const double centre[3], const gg_bin_box &box,
                                            Visit visit)
{
    int32_t rows = box.count[0] * box.count[1];
    int32_t pieces = max(1, min(THREADS / rows, box.count[2])); /* of each row */
    int32_t length = GG_DIVIDE_UP(box.count[2], pieces);
    for (int32_t task = threadIdx.x; task < rows * pieces; task += THREADS) {
        int32_t row = task / pieces, k = task % pieces * length;
        int32_t i = box.first[0] + row / box.count[1], j = box.first[1] + row % box.count[1];
        for (int32_t end = min(k + length, box.count[2]); k < end;) {
            gg_bin_run run =
                gg_bin_run_at(&lattice, table.start, centre, i, j, box.first[2] + k, end - k);
            for (int32_t n = run.begin; n < run.end; n++) {
                gg_binned_atom atom = table.atoms[n];
                visit(gg_image_in_run(&atom, &run), atom.index);
            }
            k += run.bins;
        }
    }
}

__device__ __forceinline__ float surface_distance(gg_sphere_f32 atom)
{
    return gg_centre_distance(atom) - atom.radius;
}

/* An atom that is nearest, or nearly so, to the tile's centre. All threads get the same one. */
__device__ __forceinline__ gg_sphere_f32 find_reference(const gg_lattice &lattice,
                                                        gg_bin_table table, const double centre[3],
                                                        tile_state &state)
{
    const double no_extent[3] = {0, 0, 0};
    for (float reach = 1.5f * lattice.first_reach;;) {
        gg_sphere_f32 best = {INFINITY, 0, 0, 0};
        float least = INFINITY;
        visit_atoms(lattice, table, centre, gg_bins_around(&lattice, centre, no_extent, reach),
                    [&](gg_sphere_f32 atom, int32_t) {
                        float distance = surface_distance(atom);
                        if (distance < least) {
                            least = distance;
                            best = atom;
                        }
                    });
        int32_t key =
            gg_nearness_key(best, lattice.largest_radius, threadIdx.x % GG_WARP, GG_WARP - 1);
        if (key == gg_warp_min(key))
            state.warp_best[threadIdx.x / GG_WARP] = best;
        __syncthreads();
        best = state.warp_best[0];
        for (int warp = 1; warp < WARPS; warp++)
            if (surface_distance(state.warp_best[warp]) < surface_distance(best))
                best = state.warp_best[warp];

        float distance = gg_centre_distance(best);
        if (distance <= 1.5f * reach)
            return best;
        reach = fminf(distance, 2 * reach);
        __syncthreads();
    }
}

__device__ __forceinline__ void gather(const gg_constants &constants, gg_bin_table table,
                                       const gg_grid_tile &tile, tile_state &state)
{
    const gg_lattice &lattice = constants.lattice;
    double centre[3], extent[3];
    gg_tile_centre(&constants.grid, &tile, centre);
    if (threadIdx.x == 0)
        state.count = 0; /* the barrier in find_reference makes this visible */
    gg_sphere_f32 best = find_reference(lattice, table, centre, state);

    gg_tile_extent(&constants.grid, &tile, extent);
    gg_bin_box box = gg_bins_around(&lattice, centre, extent,
                                    gg_tile_reach(&lattice, &tile, surface_distance(best)));
    if (threadIdx.x == 0) {
        state.best = best;
        state.box = box;
        for (int k = 0; k < 3; k++)
            state.centre[k] = centre[k];
    }
    gg_reference_atom_f32 reference = gg_reference_atom_in(&tile, best);
    visit_atoms(lattice, table, centre, box, [&](gg_sphere_f32 atom, int32_t index) {
        if (!gg_may_be_nearest_f32(&tile, &reference, atom))
            return;
        int32_t place = atomicAdd(&state.count, 1);
        if (place < LIST_SIZE) {
            state.list[place] = atom;
            state.index[place] = index;
        }
    });
    __syncthreads();
}

/* `offset` leads from the tile's centre to the leaf's. */
template <typename Points>
__device__ __forceinline__ void try_listed(const gg_constants &constants, const tile_state &state,
                                           const gg_grid_tile &leaf, const float offset[3],
                                           Points &points)
{
    int32_t lane = threadIdx.x % GG_WARP, count = state.count, key = INT32_MAX;
#pragma unroll 1
    for (int32_t n = lane; n < count; n += GG_WARP)
        key = min(key, gg_nearness_key(gg_seen_from(state.list[n], offset),
                                       constants.lattice.largest_radius, n, LIST_SIZE - 1));
    gg_sphere_f32 best = state.list[gg_warp_min(key) & (LIST_SIZE - 1)];
    gg_reference_atom_f32 reference = gg_reference_atom_in(&leaf, gg_seen_from(best, offset));

    for (int32_t first = 0; first < count; first += GG_WARP) {
        int32_t n = min(first + lane, count - 1);
        gg_sphere_f32 atom = state.list[n];
        points.try_offered(n == first + lane &&
                               gg_may_be_nearest_f32(&leaf, &reference, gg_seen_from(atom, offset)),
                           atom, state.index[n]);
    }
}

/* When even an eighth of a tile overflows the list, each leaf reads its atoms from the bins. */
template <typename Points>
__device__ __forceinline__ void try_spilled(const gg_constants &constants, gg_bin_table table,
                                            const tile_state &state, const gg_grid_tile &leaf,
                                            const float offset[3], Points &points)
{
    int32_t lane = threadIdx.x % GG_WARP;
    gg_reference_atom_f32 reference = gg_reference_atom_in(&leaf, gg_seen_from(state.best, offset));
    gg_bin_walk walk = gg_bin_walk_over(state.box);
    while (gg_bin_walk_next(&walk, &constants.lattice, table.start, state.centre)) {
        for (int32_t first = walk.run.begin; first < walk.run.end; first += GG_WARP) {
            int32_t n = min(first + lane, walk.run.end - 1);
            gg_sphere_f32 atom = gg_image_in_run(&table.atoms[n], &walk.run);
            points.try_offered(
                n == first + lane &&
                    gg_may_be_nearest_f32(&leaf, &reference, gg_seen_from(atom, offset)),
                atom, table.atoms[n].index);
        }
    }
}

template <bool WantsNearest, bool HasSpilled>
__device__ __forceinline__ void fill_leaves(const gg_launch &launch, const gg_constants &constants,
                                            const gg_tiling &tiles, const gg_grid_tile &tile,
                                            const tile_state &state)
{
    const gg_sampling &grid = constants.grid;
    int32_t bits[3]; /* of a leaf's number, for each axis */
    for (int k = 0; k < 3; k++)
        bits[k] = GG_WARP - __clz((tile.count[k] - 1) / GG_LEAF);
    int32_t leaves = 1 << (bits[0] + bits[1] + bits[2]);

    float low = INFINITY, high = -INFINITY;
    for (int32_t n = threadIdx.x / GG_WARP; n < leaves; n += WARPS) {
        int32_t first[3] = {tile.first[0] + GG_LEAF * (n >> (bits[1] + bits[2])),
                            tile.first[1] + GG_LEAF * (n >> bits[2] & ((1 << bits[1]) - 1)),
                            tile.first[2] + GG_LEAF * (n & ((1 << bits[2]) - 1))};
        if (first[0] + GG_LEAF <= launch.first_plane ||
            first[0] >= launch.first_plane + launch.planes || first[1] >= grid.shape[1] ||
            first[2] >= grid.shape[2])
            continue;
        float offset[3];
        gg_place_in_tile(&grid, &tile, first, tiles.leaf.half, offset);
        gg_leaf_points<WantsNearest> points(launch, grid, tile, first);
        if (HasSpilled)
            try_spilled(constants, launch.table, state, tiles.leaf, offset, points);
        else
            try_listed(constants, state, tiles.leaf, offset, points);
        points.store(launch, grid, low, high);
    }
    gg_range_include(launch.range, low, high);
}

/* `block` counts tiles along each axis. */
template <bool WantsNearest>
__device__ __forceinline__ void fill_tile(const gg_launch &launch, const gg_constants &constants,
                                          const gg_tiling &tiles, const int32_t block[3])
{
    __shared__ tile_state state;
    /* The whole tile first. If its list overflows, as in a large cage, its eight parts in turn. */
    for (int part = WHOLE; part < 8; part++) {
        int32_t first[3], size[3];
        bool is_empty = false;
        for (int k = 0; k < 3; k++) {
            size[k] = part == WHOLE ? tiles.size[k] : max(tiles.size[k] / 2, GG_LEAF);
            int32_t offset = part == WHOLE ? 0 : (part >> k & 1) * size[k];
            first[k] = block[k] * tiles.size[k] + offset;
            is_empty |= offset == tiles.size[k] || first[k] >= constants.grid.shape[k];
        }
        if (is_empty)
            continue;
        gg_grid_tile tile = gg_tile_at(&constants.grid, first, size);
        gather(constants, launch.table, tile, state);
        if (state.count <= LIST_SIZE) {
            fill_leaves<WantsNearest, false>(launch, constants, tiles, tile, state);
            if (part == WHOLE)
                return;
        } else if (part != WHOLE) {
            fill_leaves<WantsNearest, true>(launch, constants, tiles, tile, state);
        }
        __syncthreads();
    }
}

/* Takes the constants from the symbol or from its argument. Both are in constant memory. */
template <bool WantsNearest, bool InSymbol>
__global__ void __launch_bounds__(THREADS, WantsNearest ? 4 : 6)
    tiled_kernel(gg_launch launch, gg_tiling tiles, const __grid_constant__ gg_constants constants)
{
    const int32_t block[3] = {int32_t(tiles.first_layer + blockIdx.z), int32_t(blockIdx.y),
                              int32_t(blockIdx.x)};
    fill_tile<WantsNearest>(launch, InSymbol ? gg_job_constants : constants, tiles, block);
}

/* A block copies its job to shared memory, a word a thread. */
__global__ void __launch_bounds__(THREADS, 5)
    tiled_jobs_kernel(gg_launch launch, const gg_listed_job *jobs)
{
    static_assert(sizeof(gg_listed_job) == THREADS * sizeof(int32_t), "a word a thread");
    __shared__ gg_listed_job job;
    if (int32_t(blockIdx.x) >= jobs[blockIdx.y].tile_count)
        return;
    memcpy(reinterpret_cast<int32_t *>(&job) + threadIdx.x,
           reinterpret_cast<const int32_t *>(&jobs[blockIdx.y]) + threadIdx.x, sizeof(int32_t));
    __syncthreads();
    int32_t block[3], number = blockIdx.x;
    for (int k = 2; k >= 0; k--) {
        int32_t along = GG_DIVIDE_UP(job.constants.grid.shape[k], job.tiles.size[k]);
        block[k] = number % along;
        number /= along;
    }
    fill_tile<false>(gg_launch_of_job(launch, job), job.constants, job.tiles, block);
}

gg_tiling tiling_of(const gg_sampling &grid, const int32_t tile[3], int32_t first_plane)
{
    return {{tile[0], tile[1], tile[2]}, first_plane / tile[0], gg_first_leaf(&grid)};
}

} // namespace

bool gg_launch_tiled(const gg_launch &launch, const gg_constants &constants, bool in_symbol,
                     const int32_t tile[3], cudaStream_t stream, gg_cuda_fault *fault)
{
    const gg_sampling &grid = constants.grid;
    gg_tiling tiles = tiling_of(grid, tile, launch.first_plane);
    int32_t last_layer = (launch.first_plane + launch.planes - 1) / tile[0];
    dim3 blocks(GG_DIVIDE_UP(grid.shape[2], tile[2]), GG_DIVIDE_UP(grid.shape[1], tile[1]),
                last_layer - tiles.first_layer + 1);
    auto with_nearest = in_symbol ? tiled_kernel<true, true> : tiled_kernel<true, false>;
    auto without_nearest = in_symbol ? tiled_kernel<false, true> : tiled_kernel<false, false>;
    auto kernel = launch.nearest ? with_nearest : without_nearest;
    kernel<<<blocks, THREADS, 0, stream>>>(launch, tiles, in_symbol ? gg_constants{} : constants);
    return gg_cuda_succeeded(cudaGetLastError(), "the tiled kernel", fault);
}

gg_listed_job gg_list_job(const gg_field_job &job, gg_bin_table table)
{
    const gg_constants &constants = job.args->constants;
    int32_t tile_count = 1;
    for (int k = 0; k < 3; k++)
        tile_count *= GG_DIVIDE_UP(constants.grid.shape[k], job.tile[k]);
    return {constants, table, tiling_of(constants.grid, job.tile, 0),
            job.args->method == GG_METHOD_TILED ? tile_count : 0};
}

bool gg_launch_tiled_jobs(const gg_launch &launch, const gg_listed_job *jobs, size_t count,
                          int32_t most_tiles, cudaStream_t stream, gg_cuda_fault *fault)
{
    tiled_jobs_kernel<<<dim3(most_tiles, unsigned(count)), THREADS, 0, stream>>>(launch, jobs);
    return gg_cuda_succeeded(cudaGetLastError(), "the tiled kernel", fault);
}
