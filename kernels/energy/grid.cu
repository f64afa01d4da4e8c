/* Energy grids: a warp for each tile, or a thread for each point. */
#include "kernels/energy/warp_sum.cuh"

namespace
{

constexpr int POINT_THREADS = 128;

__global__ void __launch_bounds__(POINT_THREADS)
    point_kernel(const __grid_constant__ gg_energy_args args,
                 const __grid_constant__ gg_energy_slab slab)
{
    const size_t point = size_t(blockIdx.x) * POINT_THREADS + threadIdx.x;
    if (point < gg_slab_points(&slab))
        gg_fill_point(&args, &slab, point);
}

/* A lane holds the points (every i, j, k) and (every i, j + 4, k), and two nodes. */
template <int Guests, bool IsQuantum> struct tile_sum {
    gg_thread_points<Guests, IsQuantum, 2, GG_TILE_EDGE> points;
    gg_thread_points<Guests, IsQuantum, 1, 2> nodes;
    int lane = threadIdx.x % GG_WARP, j = lane / GG_TILE_EDGE, k = lane % GG_TILE_EDGE;

    __device__ __forceinline__ tile_sum(const gg_energy_args &args, const gg_tile_shape &shape)
    {
        const float middle = (GG_TILE_EDGE - 1) / 2.f, rise = float(args.step.row[0][2]);
        points.place_column(args.step, 1, 0, j - middle, k - middle);
        points.place_column(args.step, 1, 1, j + 4 - middle, k - middle);
        nodes.place_column(args.step, 1, 0, shape.nodes[lane / 4 % 4], shape.nodes[lane % 4]);
        for (int row = 0; row < GG_TILE_EDGE; row++)
            points.rise[row] = (row - middle) * rise;
        for (int row = 0; row < 2; row++)
            nodes.rise[row] = shape.nodes[2 * row + lane / 16] * rise;
    }

    /* `shared` has room for one guest's nodes. */
    __device__ __forceinline__ void interpolate(const gg_tile_shape &shape, float *shared)
    {
        constexpr int N = GG_TILE_NODES;
#pragma unroll
        for (int g = 0; g < Guests; g++) {
            shared[lane] = nodes.sums[g][0][0];
            shared[GG_WARP + lane] = nodes.sums[g][0][1];
            __syncwarp();
#pragma unroll
            for (int a = 0; a < N; a++) {
                float sheet[2] = {0, 0};
                for (int b = 0; b < N; b++) {
                    float line = 0;
                    for (int c = 0; c < N; c++)
                        line += shape.shares[k][c] * shared[(a * N + b) * N + c];
                    sheet[0] += shape.shares[j][b] * line;
                    sheet[1] += shape.shares[j + 4][b] * line;
                }
#pragma unroll
                for (int row = 0; row < GG_TILE_EDGE; row++) {
                    points.sums[g][0][row] += shape.shares[row][a] * sheet[0];
                    points.sums[g][1][row] += shape.shares[row][a] * sheet[1];
                }
            }
            __syncwarp();
        }
    }

    __device__ __forceinline__ void store(const gg_energy_args &args, const gg_energy_slab &slab,
                                          const int32_t tile[3])
    {
        const int32_t c = tile[2] * GG_TILE_EDGE + k;
        points.for_each([&](int g, int column, int row, float sum) {
            const int32_t a = tile[0] * GG_TILE_EDGE + row - slab.first_plane;
            const int32_t b = tile[1] * GG_TILE_EDGE + j + 4 * column;
            if (g < args.guest_count && a >= 0 && a < slab.planes && b < slab.shape[1] &&
                c < slab.shape[2])
                slab.values[g][(size_t(a) * slab.shape[1] + b) * slab.shape[2] + c] =
                    gg_capped(sum + args.tail[g]);
        });
    }
};

template <int Guests, bool IsQuantum>
__global__ void __launch_bounds__(GG_ENERGY_WARPS *GG_WARP, Guests == 1 ? 8 : 4)
    tile_kernel(const __grid_constant__ gg_device_sum sum,
                const __grid_constant__ gg_energy_slab slab,
                const __grid_constant__ gg_tile_shape shape)
{
    __shared__ gg_atom_queues all_queues[GG_ENERGY_WARPS];
    gg_atom_queues &queues = all_queues[threadIdx.x / GG_WARP];
    const gg_energy_args &args = sum.args;
    int32_t first_layer, tiles[3];
    if (gg_warp_number() >= gg_count_blocks(&slab, 1, &first_layer, tiles))
        return;
    const int32_t number = int32_t(gg_warp_number());
    const int32_t tile[3] = {first_layer + number / tiles[2] / tiles[1],
                             number / tiles[2] % tiles[1], number % tiles[2]};
    double frac[3];
    gg_block_centre(tile, 1, frac);
    gg_energy_point(&args, frac, frac);

    tile_sum<Guests, IsQuantum> own(args, shape);
#pragma unroll 1
    for (int round = 0; round < 2; round++) {
        const float cutoff = round == 0 ? fminf(GG_CORE_CUTOFF, args.cutoff) : args.cutoff;
        own.points.for_each([](int, int, int, float &value) { value = 0; });
        own.nodes.for_each([](int, int, int, float &value) { value = 0; });
        gg_visit_atoms(sum, frac, shape.box, shape.near, cutoff, queues,
                       [&](int zone, const float4 *atoms, int count) {
                           if (zone == GG_NEAR)
                               own.points.template add<false>(args, atoms, count, cutoff);
                           else if (zone == GG_INSIDE)
                               own.nodes.template add<false>(args, atoms, count, cutoff);
                           else
                               own.points.template add<true>(args, atoms, count, cutoff);
                       });
        if (round == 0 && own.points.are_all_above(args, GG_SURELY_CAPPED))
            break;
    }
    own.interpolate(shape, reinterpret_cast<float *>(queues.atoms));
    own.store(args, slab, tile);
}

} // namespace

bool gg_cuda_energy_fill(gg_cuda_energy *workspace, const gg_energy_slab *slab,
                         const gg_tile_shape *tile, const gridgen_gpu_memory *memory,
                         gg_cuda_fault *fault)
{
    const auto launch = [&](const gg_energy_slab &written, cudaStream_t stream) {
        int32_t first_layer, tiles[3];
        if (tile)
            GG_LAUNCH_FOR_GUESTS(tile_kernel, workspace,
                                 gg_count_blocks(slab, 1, &first_layer, tiles), stream, written,
                                 *tile);
        else
            point_kernel<<<unsigned(GG_DIVIDE_UP(gg_slab_points(slab), POINT_THREADS)),
                           POINT_THREADS, 0, stream>>>(workspace->sum.args, written);
    };
    return gg_fill_slab(workspace, *slab, workspace->sum.args.guest_count, memory,
                        "the energy grid", fault, launch);
}
