/* From a framework's atoms to its links in three kernels, with one wait. The last makes the ascents
 * from the windows, with a thread for each side. */
#include "kernels/pores/workspace.cuh"

namespace
{

constexpr int ASCENT_THREADS = 128;

/* It writes the links and the counts straight to the host's pinned memory, which saves two
 * copies. */
__global__ void __launch_bounds__(ASCENT_THREADS, GG_TASK_THREADS / ASCENT_THREADS)
    ascent_kernel(const __grid_constant__ gg_link_work work, gg_link *links,
                  const gg_link_counts *counts, gg_link_counts *host_counts)
{
    const size_t thread = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (thread == 0)
        *host_counts = *counts;
    const size_t sides = work.windows.overflowed() ? 0 : 2 * counts->windows;
    for (size_t n = thread; n < sides; n += gridDim.x * blockDim.x) {
        const gg_window *window = &work.windows.items[n / 2];
        links[n / 2].maximum[n % 2] = gg_maximum_beside(&work.space, window, n % 2);
        if (n % 2 == 0)
            links[n / 2].window = *window;
    }
}

/* Copies the tiles and their lists to the host's pinned memory. The lists fill only part of their
 * pool, and the rest is left out. */
__global__ void __launch_bounds__(GG_PORE_THREADS)
    copy_kernel(const __grid_constant__ gg_pore_space space, size_t count, gg_tile *tiles,
                gg_image *images)
{
    const size_t first = size_t(blockIdx.x) * GG_PORE_THREADS;
    if (gg_pore_thread() < count)
        tiles[gg_pore_thread()] = space.tiles[gg_pore_thread()];
    for (size_t number = first; number < min(first + GG_PORE_THREADS, count); number++) {
        const gg_tile *tile = &space.tiles[number];
        for (int64_t n = tile->first + threadIdx.x; n < tile->first + tile->count;
             n += GG_PORE_THREADS)
            images[n] = space.images[n];
    }
}

bool reserve_pools(gg_cuda_pores *pores, const gg_link_counts &wanted, gg_cuda_fault *fault)
{
    if (wanted.tiles > INT32_MAX)
        return gg_cuda_succeeded(cudaErrorMemoryAllocation, "the kernel for tiles", fault);
    return pores->tiles.reserve(wanted.tiles, fault) &&
           pores->images.reserve(wanted.images, fault) &&
           pores->measured.reserve(pores->tiles.capacity, fault) &&
           pores->searched.reserve(pores->tiles.capacity, fault) &&
           pores->windows.reserve(wanted.windows, fault) &&
           pores->links.reserve(pores->windows.capacity, fault) &&
           pores->scratch_windows.reserve(wanted.scratch_windows, fault);
}

/* Runs the three kernels with the pools as they are. If `requested` exceeds a pool's capacity, the
 * links are incomplete. */
bool try_to_link(gg_cuda_pores *pores, const gg_pore_space *space, size_t roots, gg_link_work *work,
                 gg_link_counts *requested, gg_cuda_fault *fault)
{
    const gg_link_counts start = {roots, 0, 0, 0, 0, 0};
    gg_link_counts *counts = nullptr;
    pores->space = *space;
    auto pack = [&] {
        counts = pores->atoms.put(&start, 1);
        pores->space.bin_start = pores->atoms.put(space->bin_start, roots + 1);
        pores->space.atoms = pores->atoms.put(space->atoms, space->lattice.atom_count);
        pores->space.shifts = pores->atoms.put(space->shifts, GG_SHIFTS);
    };
    if (!pores->atoms.send(pack, pores->stream, fault))
        return false;
    pores->space.tiles = pores->tiles.items;
    pores->space.images = pores->images.items;
    *work = {pores->space,
             gg_pool_in(pores->tiles, &counts->tiles),
             gg_pool_in(pores->images, &counts->images),
             gg_pool_in(pores->measured, &counts->measured),
             gg_pool_in(pores->searched, &counts->searched),
             gg_pool_in(pores->windows, &counts->windows),
             gg_pool_in(pores->scratch_windows, &counts->scratch_windows)};
    work->tiles.capacity = std::min<gg_counter>(work->tiles.capacity, INT32_MAX);

    /* The launches are sized for real frameworks. If there are more tiles or windows, the threads
     * loop. */
    const size_t atoms = space->lattice.atom_count, tiles = 8 * atoms + 256,
                 sides = 8 * atoms + 256;
    gg_launch_octree(*work, roots, pores->stream);
    gg_launch_windows(*work, tiles, pores->stream);
    ascent_kernel<<<unsigned(sides / ASCENT_THREADS + 1), ASCENT_THREADS, 0, pores->stream>>>(
        *work, pores->links.items, counts, pores->atoms.host_pointer(counts));
    if (!gg_await_stage(pores, "the kernels for tiles, windows and ascents", fault))
        return false;
    *requested = *pores->atoms.host_pointer(counts);
    return true;
}

} // namespace

bool gg_cuda_pores_link(gg_cuda_pores *pores, const gg_pore_space *space, const gg_link **links,
                        size_t *count, gg_cuda_fault *fault)
{
    const int32_t *bins = space->lattice.bins;
    const size_t roots = size_t(bins[0]) * bins[1] * bins[2], atoms = space->lattice.atom_count;
    /* The first try has pools that are large enough for most real frameworks. */
    gg_link_counts wanted = {};
    wanted.tiles = roots + 40 * atoms;
    wanted.images = 512 * roots + 32 * wanted.tiles;
    wanted.windows = 8 * atoms;
    wanted.scratch_windows = 1;
    for (;;) {
        gg_link_work work;
        gg_link_counts requested;
        if (!reserve_pools(pores, wanted, fault) ||
            !try_to_link(pores, space, roots, &work, &requested, fault))
            return false;
        if (requested.tiles > work.tiles.capacity || requested.images > work.images.capacity) {
            wanted.tiles = 2 * requested.tiles;
            wanted.images = 2 * requested.images;
        } else if (requested.windows > work.windows.capacity ||
                   requested.scratch_windows > work.scratch.capacity) {
            wanted = requested;
        } else {
            pores->tile_count = requested.tiles;
            pores->image_count = requested.images;
            pores->measured_count = requested.measured;
            *links = pores->links.items;
            *count = requested.windows;
            return true;
        }
    }
}

bool gg_cuda_pores_fetch_octree(gg_cuda_pores *pores, gg_cuda_octree *octree, gg_cuda_fault *fault)
{
    const size_t tile_bytes = pores->tile_count * sizeof(gg_tile),
                 image_bytes = pores->image_count * sizeof(gg_image);
    if (!pores->octree.reserve(tile_bytes + image_bytes, fault))
        return false;
    gg_tile *tiles = reinterpret_cast<gg_tile *>(pores->octree.items);
    gg_image *images = reinterpret_cast<gg_image *>(pores->octree.items + tile_bytes);
    *octree = {tiles, images, pores->tile_count};
    copy_kernel<<<unsigned(GG_DIVIDE_UP(pores->tile_count, GG_PORE_THREADS)), GG_PORE_THREADS, 0,
                  pores->stream>>>(pores->space, pores->tile_count, tiles, images);
    return gg_await_stage(pores, "the kernel that copies tiles", fault);
}
