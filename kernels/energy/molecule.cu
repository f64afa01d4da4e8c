/* The kernels that make the sites' tables, and those that average molecules over them. A warp takes
 * one point, with one direction of the molecule's axis in each lane. */
#include "kernels/energy/charges.h"
#include "kernels/energy/workspace.cuh"

namespace
{

constexpr int TABLE_THREADS = 256, WARPS = 4, THREADS = 32 * WARPS;

__global__ void __launch_bounds__(TABLE_THREADS)
    table_kernel(const __grid_constant__ gg_table_job job)
{
    const int32_t point = blockIdx.x * TABLE_THREADS + threadIdx.x,
                  width = gg_stage_extent(&job, 2);
    if (point / width < gg_stage_extent(&job, 1))
        gg_table_row(&job, blockIdx.y, point / width, point % width, point % width + 1);
}

__global__ void __launch_bounds__(THREADS, 6)
    brick_kernel(const __grid_constant__ gg_molecule_args args, const gg_brick *bricks,
                 float ceiling, float *values)
{
    __shared__ gg_axis_list lists[WARPS];
    const unsigned warp = threadIdx.x / 32, point = blockIdx.x * WARPS + warp;
    const size_t brick = point / GG_BRICK_POINTS;
    gg_molecule_in_brick(&args, blockIdx.y, &bricks[brick], point % GG_BRICK_POINTS, ceiling,
                         &lists[warp], values + brick * 2 * args.count * GG_BRICK_POINTS);
}

__global__ void __launch_bounds__(THREADS, 6)
    slab_kernel(const __grid_constant__ gg_molecule_args args,
                const __grid_constant__ gg_energy_slab slab, unsigned points)
{
    __shared__ gg_axis_list lists[WARPS];
    const unsigned warp = threadIdx.x / 32, point = blockIdx.x * WARPS + warp;
    if (point < points)
        gg_molecule_in_slab(&args, blockIdx.y, &slab, point / slab.shape[2], point % slab.shape[2],
                            &lists[warp]);
}

} // namespace

bool gg_cuda_table_launch(gg_cuda_energy *workspace, const gg_table_job *job, gg_cuda_fault *fault)
{
    const dim3 blocks(
        GG_DIVIDE_UP(gg_stage_extent(job, 1) * gg_stage_extent(job, 2), TABLE_THREADS),
        gg_stage_extent(job, 0));
    table_kernel<<<blocks, TABLE_THREADS, 0, workspace->stream>>>(*job);
    return gg_cuda_succeeded(cudaGetLastError(), "a site's table", fault);
}

bool gg_cuda_molecules_launch_bricks(const gg_molecule_args *args, const gg_cuda_bricks *bricks,
                                     gg_cuda_fault *fault)
{
    const dim3 blocks(unsigned(bricks->job.brick_count * GG_BRICK_POINTS / WARPS), args->count);
    brick_kernel<<<blocks, THREADS, 0, static_cast<cudaStream_t>(bricks->stream)>>>(
        *args, bricks->job.bricks, bricks->job.ceiling, bricks->values);
    return gg_cuda_succeeded(cudaGetLastError(), "the molecules' energies", fault);
}

bool gg_cuda_molecules_fill(gg_cuda_energy *workspace, const gg_molecule_args *args,
                            const gg_energy_slab *slab, const gridgen_gpu_memory *memory,
                            gg_cuda_fault *fault)
{
    const unsigned points = unsigned(slab->planes) * slab->shape[1] * slab->shape[2];
    const dim3 blocks(GG_DIVIDE_UP(points, WARPS), args->count);
    return gg_fill_slab(workspace, *slab, args->count, memory, "the molecules' grid", fault,
                        [&](const gg_energy_slab &written, cudaStream_t stream) {
                            slab_kernel<<<blocks, THREADS, 0, stream>>>(*args, written, points);
                        });
}
