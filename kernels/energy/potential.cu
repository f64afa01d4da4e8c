/* A block takes a tile of the grid. It lists the charges near the tile in shared memory, in a fixed
 * order, and each thread sums them along half a row. */
#include "kernels/energy/charges.h"
#include "kernels/energy/workspace.cuh"

namespace
{

constexpr int SIDE = GG_GPU_TILE_SIDE, RUN = 8; /* a thread's points */
constexpr int THREADS = SIDE * SIDE * GG_TILE_ROW / RUN, LISTED_CHARGES = 768;

struct slab {
    int32_t first_plane, planes;
    float *volts;
};

/* A thread's row of the tile, and its first point in that. */
struct run {
    int i, j, k;
};

__device__ __forceinline__ void add_charges(const gg_ewald_args &args, run own,
                                            const gg_sphere_f32 *charges, int32_t count,
                                            float screened[RUN])
{
    const float step = args.step[2][0];
    const float x = gg_row_start(&args, SIDE, own.i, own.j, 0) + own.k * step,
                y = gg_row_start(&args, SIDE, own.i, own.j, 1),
                z = gg_row_start(&args, SIDE, own.i, own.j, 2);
    for (int32_t n = 0; n < count; n++) {
        const gg_sphere_f32 charge = charges[n];
        const float off_line = gg_off_line_squared(charge, y, z), start = x - charge.x;
        const float nearest = fmaxf(fmaxf(start, -start - (RUN - 1) * step), 0);
        if (nearest * nearest + off_line >= 1)
            continue;
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            const float along = start + k * step;
            screened[k] += charge.radius * gg_screened_inverse(along * along + off_line);
        }
    }
}

/* Each thread gathers from one column of bins at a time. */
__device__ __forceinline__ void sum_screened(const gg_ewald_args &args, const gg_charge_tile &tile,
                                             run own, float screened[RUN])
{
    __shared__ int32_t counts[THREADS];
    __shared__ gg_sphere_f32 charges[LISTED_CHARGES];
    const int32_t columns = tile.bins.count[0] * tile.bins.count[1];
    for (int32_t first = 0; first < columns; first += THREADS) {
        const int32_t column = first + threadIdx.x;
        const gg_bin_box bins = {{tile.bins.first[0] + column / tile.bins.count[1],
                                  tile.bins.first[1] + column % tile.bins.count[1],
                                  tile.bins.first[2]},
                                 {column < columns, 1, tile.bins.count[2]}};
        const int32_t count = gg_gather_charges(&args, &tile, bins, 0, charges, 0);
        counts[threadIdx.x] = count;
        __syncthreads();
        int32_t number = 0, total = 0;
        for (int n = 0; n < min(columns - first, THREADS); n++) {
            number = n == threadIdx.x ? total : number;
            total += counts[n];
        }
        for (int32_t done = 0; done < total; done += LISTED_CHARGES) {
            if (count > 0 && number + count > done && number < done + LISTED_CHARGES)
                gg_gather_charges(&args, &tile, bins, number - done, charges, LISTED_CHARGES);
            __syncthreads();
            add_charges(args, own, charges, min(total - done, LISTED_CHARGES), screened);
            __syncthreads();
        }
        __syncthreads();
    }
}

/* Interpolates along a, b and c in turn, each for the whole tile. */
__device__ __forceinline__ void
interpolate_aligned(const gg_ewald_args &args, const int32_t first[3], run own, float smooth[RUN])
{
    __shared__ float weights[GG_MESH_SPAN][GG_TILE_ROW], lines[SIDE * SIDE][GG_MESH_SPAN + 1];
    __shared__ gg_mesh_stencil along[2][SIDE];
    __shared__ int32_t span_start;
    if (threadIdx.x < GG_TILE_ROW) {
        const int32_t start = gg_span_weights(&args, first[2], threadIdx.x, weights);
        if (threadIdx.x == 0)
            span_start = start;
    } else if (threadIdx.x >= 32 && threadIdx.x < 32 + 2 * SIDE) {
        const int axis = threadIdx.x / SIDE % 2, n = threadIdx.x % SIDE;
        along[axis][n] = gg_mesh_stencil_at(
            gg_mesh_place(&args, axis, first[0] + n, first[1] + n, 0), args.mesh_shape[axis]);
    }
    __syncthreads();
    const int span = gg_span_length(&args);
    for (int n = threadIdx.x; n < SIDE * SIDE * span; n += THREADS) {
        const int row = n / span, c = n % span;
        float value;
        gg_mesh_line(&args, &along[0][row / SIDE], &along[1][row % SIDE], span_start + c, 1,
                     &value);
        lines[row][c] = value;
    }
    __syncthreads();
    for (int c = 0; c < span; c++) {
        const float value = lines[own.i * SIDE + own.j][c];
#pragma unroll
        for (int k = 0; k < RUN; k++)
            smooth[k] += value * weights[c][own.k + k];
    }
}

/* Not inlined, since RUN copies of it would not fit the instruction cache. It is still declared
 * inline, or nvcc would give it a host stub that calls exit. */
inline __device__ __noinline__ float smooth_at(const gg_ewald_args &args, int32_t i, int32_t j,
                                               int32_t k)
{
    return gg_smooth_potential(&args, i, j, k);
}

template <bool IsAligned>
__global__ void __launch_bounds__(THREADS, 6)
    fill_tiles(const __grid_constant__ gg_ewald_args args, slab out)
{
    __shared__ gg_charge_tile tile;
    const int32_t first[3] = {(out.first_plane / SIDE + int32_t(blockIdx.z)) * SIDE,
                              int32_t(blockIdx.y) * SIDE, int32_t(blockIdx.x) * GG_TILE_ROW};
    /* A warp's runs lie close together, so that it passes over the same charges. */
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const run own = {warp % 2 * 4 + lane / SIDE, lane % SIDE, warp / 2 * RUN};
    if (threadIdx.x == 0)
        tile = gg_charge_tile_at(&args, first, SIDE, GG_TILE_ROW);
    __syncthreads();
    float screened[RUN] = {}, smooth[RUN] = {};
    sum_screened(args, tile, own, screened);
    if (IsAligned)
        interpolate_aligned(args, first, own, smooth);

    const int32_t i = first[0] + own.i, j = first[1] + own.j, k = first[2] + own.k;
    if (i < out.first_plane || i >= out.first_plane + out.planes || j >= args.shape[1])
        return;
    float *row = out.volts + (size_t(i - out.first_plane) * args.shape[1] + j) * args.shape[2];
#pragma unroll
    for (int n = 0; n < RUN; n++)
        if (k + n < args.shape[2])
            row[k + n] = gg_clipped_volts(&args, screened[n],
                                          IsAligned ? smooth[n] : smooth_at(args, i, j, k + n));
}

__global__ void __launch_bounds__(THREADS)
    fill_points(const __grid_constant__ gg_ewald_args args, slab out)
{
    const int32_t point = blockIdx.x * THREADS + threadIdx.x, width = args.shape[2];
    const int32_t plane_points = args.shape[1] * width;
    if (point < plane_points)
        out.volts[size_t(blockIdx.y) * plane_points + point] =
            gg_potential_at(&args, out.first_plane + blockIdx.y, point / width, point % width);
}

void launch(const gg_ewald_args &args, slab out, cudaStream_t stream)
{
    const dim3 tiles(GG_DIVIDE_UP(args.shape[2], GG_TILE_ROW), GG_DIVIDE_UP(args.shape[1], SIDE),
                     GG_DIVIDE_UP(out.first_plane % SIDE + out.planes, SIDE));
    const dim3 points(GG_DIVIDE_UP(args.shape[1] * args.shape[2], THREADS), out.planes);
    if (!args.is_tiled)
        fill_points<<<points, THREADS, 0, stream>>>(args, out);
    else if (args.is_aligned)
        fill_tiles<true><<<tiles, THREADS, 0, stream>>>(args, out);
    else
        fill_tiles<false><<<tiles, THREADS, 0, stream>>>(args, out);
}

/* Starts copying an array to `*place`, which moves past it, and points to the copy. */
template <typename T>
bool send(const T *&array, size_t count, char **place, cudaStream_t stream, gg_cuda_fault *fault)
{
    GG_CUDA(cudaMemcpyAsync, *place, array, count * sizeof(T), cudaMemcpyHostToDevice, stream);
    array = reinterpret_cast<const T *>(*place);
    *place += count * sizeof(T);
    return true;
}

} // namespace

bool gg_cuda_potential_load(gg_cuda_energy *workspace, gg_cuda_buffer **buffer, gg_ewald_args *args,
                            gg_cuda_fault *fault)
{
    const int32_t *bins = args->lattice.bins;
    const size_t atoms = args->lattice.atom_count, starts = size_t(bins[0]) * bins[1] * bins[2] + 1;
    const size_t values = gg_mesh_values(args->mesh_shape);
    void *address;
    if (!gg_cuda_buffer_reserve(buffer,
                                atoms * sizeof(gg_binned_atom) + starts * sizeof(int32_t) +
                                    values * sizeof(float),
                                &address, fault))
        return false;
    char *place = static_cast<char *>(address);
    return send(args->table.atoms, atoms, &place, workspace->stream, fault) &&
           send(args->table.start, starts, &place, workspace->stream, fault) &&
           send(args->mesh, values, &place, workspace->stream, fault);
}

bool gg_cuda_potential_fill(gg_cuda_energy *workspace, const gg_ewald_args *args,
                            int32_t first_plane, int32_t planes, float *volts,
                            const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    gg_energy_slab wanted = {
        {args->shape[0], args->shape[1], args->shape[2]}, first_plane, planes, {volts}};
    return gg_fill_slab(workspace, wanted, 1, memory, "the potential", fault,
                        [&](const gg_energy_slab &written, cudaStream_t stream) {
                            launch(*args, {first_plane, planes, written.values[0]}, stream);
                        });
}
