/* Labels in two kernels. The first needs few registers: it labels the points that their distance or
 * the table settles, and lists the others. The second makes an ascent from each listed point, with
 * a thread for each. */
#include "kernels/pores/labels.h"

#include <stdlib.h>

#include "kernels/pores/workspace.cuh"

struct gg_cuda_labels {
    gg_staging_buffer staging;
    gg_pore_space space; /* this and the probes have the device's pointers */
    gg_wrapped_grid grid;
    gg_buffer<uint32_t> listed; /* their count, and then the points that need an ascent */
    struct probe {
        gg_probe_map map;
        gg_label_table table;
    } * probes;
};

namespace
{

constexpr int TABLE_THREADS = 256, POINTS_PER_THREAD = 8, ASCENT_BLOCKS = 4096;

struct label_work {
    gg_wrapped_grid grid;
    gg_label_table table;
    gg_label_rows rows;
    uint32_t points;
    uint32_t *listed_count, *listed, capacity; /* the count goes on past the capacity */
};

__device__ __forceinline__ gg_wrapped_point point_at(const label_work &work, uint32_t number)
{
    const uint32_t plane_rows = work.grid.shape[1], width = work.grid.shape[2];
    const uint32_t row = work.rows.first + number / width;
    return gg_along_row(&work.grid, gg_row_start_of(&work.grid, row / plane_rows, row % plane_rows),
                        number % width);
}

__global__ void __launch_bounds__(TABLE_THREADS)
    table_kernel(const __grid_constant__ label_work work)
{
    const uint32_t first = blockIdx.x * TABLE_THREADS * POINTS_PER_THREAD + threadIdx.x;
    float distance[POINTS_PER_THREAD];
#pragma unroll
    for (int n = 0; n < POINTS_PER_THREAD; n++) {
        const uint32_t number = first + n * TABLE_THREADS;
        distance[n] = number < work.points ? work.rows.distance[number] : -INFINITY;
    }
#pragma unroll
    for (int n = 0; n < POINTS_PER_THREAD; n++) {
        const uint32_t number = first + n * TABLE_THREADS;
        int32_t label = gg_label_by_distance(&work.table, distance[n]);
        if (label == GG_MIXED_REGIONS)
            label = gg_label_by_table(&work.table, distance[n], point_at(work, number));
        if (label == GG_MIXED_REGIONS) {
            const uint32_t place = atomicAdd(work.listed_count, 1);
            if (place < work.capacity)
                work.listed[place] = number;
        }
        if (number < work.points)
            work.rows.labels[number] = label;
    }
}

/* If the list has overflowed, it looks at every point. */
__global__ void __launch_bounds__(GG_PORE_THREADS)
    ascent_kernel(const __grid_constant__ label_work work,
                  const __grid_constant__ gg_pore_space space,
                  const __grid_constant__ gg_probe_map map)
{
    const bool is_listed = *work.listed_count <= work.capacity;
    const uint32_t count = is_listed ? *work.listed_count : work.points;
    for (uint32_t n = gg_pore_thread(); n < count; n += gridDim.x * GG_PORE_THREADS) {
        const uint32_t number = is_listed ? work.listed[n] : n;
        if (work.rows.labels[number] == GG_MIXED_REGIONS)
            work.rows.labels[number] =
                gg_label_by_ascent(&space, &map, &work.table, work.rows.distance[number],
                                   point_at(work, number), nullptr);
    }
}

void pack(const gg_label_source *source, gg_cuda_labels *labels)
{
    gg_staging_buffer &staging = labels->staging;
    const gg_pore_space &space = source->space;
    labels->space.atoms = staging.put(space.atoms, space.lattice.atom_count);
    labels->space.shifts = staging.put(space.shifts, GG_SHIFTS);
    labels->space.tiles = staging.put(space.tiles, source->tile_count);
    labels->space.images = staging.put(space.images, source->image_count);
    const gg_cavities cavities = gg_put_cavities(staging, source->maps[0].cavities);
    for (size_t n = 0; n < source->probe_count; n++) {
        gg_cuda_labels::probe &probe = labels->probes[n];
        const uint32_t *shape = probe.table.shape;
        probe.map.cavities = cavities;
        probe.map.region = staging.put(source->maps[n].region, cavities.count);
        if (source->tables[n].cells)
            probe.table.cells =
                staging.put(source->tables[n].cells, size_t(shape[0]) * shape[1] * shape[2]);
    }
}

} // namespace

bool gg_cuda_labels_open(const gg_label_source *source, gg_cuda_labels **opened,
                         gg_cuda_fault *fault)
{
    if (!gg_host_allocate(*opened, 1, fault) ||
        !gg_host_allocate((*opened)->probes, source->probe_count, fault))
        return false;
    gg_cuda_labels *labels = *opened;
    labels->space = source->space;
    labels->space.bin_start = nullptr; /* only the making of tiles reads it */
    labels->grid = source->grid;
    for (size_t n = 0; n < source->probe_count; n++)
        labels->probes[n] = {source->maps[n], source->tables[n]};
    if (!source->space.tiles)
        return true;
    if (!labels->staging.send([&] { pack(source, labels); }, cudaStreamPerThread, fault))
        return false;
    GG_CUDA(cudaStreamSynchronize, cudaStreamPerThread);
    return true;
}

/* Every result has been checked by now, so a failure here loses nothing. */
void gg_cuda_labels_close(gg_cuda_labels *labels)
{
    if (!labels)
        return;
    gg_cuda_fault fault;
    gg_release_all(&fault, labels->staging.host, labels->staging.device, labels->listed);
    free(labels->probes);
    free(labels);
}

bool gg_cuda_labels_fill(gg_cuda_labels *labels, size_t probe, const gg_label_rows *rows,
                         void *callers_stream, gg_cuda_fault *fault)
{
    const cudaStream_t stream = static_cast<cudaStream_t>(callers_stream);
    const gg_cuda_labels::probe &own = labels->probes[probe];
    const uint32_t points = rows->count * labels->grid.shape[2];
    const uint32_t capacity = own.table.cells ? points / 64 : 0;
    if (!labels->listed.reserve(1 + capacity, fault))
        return false;
    const label_work work = {
        labels->grid, own.table, *rows, points, labels->listed.items, labels->listed.items + 1,
        capacity};
    GG_CUDA(cudaMemsetAsync, work.listed_count, 0, sizeof *work.listed_count, stream);
    table_kernel<<<GG_DIVIDE_UP(points, TABLE_THREADS * POINTS_PER_THREAD), TABLE_THREADS, 0,
                   stream>>>(work);
    if (own.table.cells)
        ascent_kernel<<<ASCENT_BLOCKS, GG_PORE_THREADS, 0, stream>>>(work, labels->space, own.map);
    return gg_cuda_succeeded(cudaGetLastError(), "the kernels for labels", fault) &&
           gg_cuda_succeeded(cudaStreamSynchronize(stream), "the kernels for labels", fault);
}
