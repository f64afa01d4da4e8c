/* A warp computes each brick's energies, and a thread each summary. Only the summaries are copied
 * back. */
#include "kernels/energy/warp_sum.cuh"
#include "kernels/geometry/energy/brick_nodes.h"

namespace
{

constexpr int SUMMARY_THREADS = 32;

/* A lane holds the points `lane` and `lane + 32`, and a node for every other atom. */
template <int Guests, bool IsQuantum>
__global__ void __launch_bounds__(GG_ENERGY_WARPS *GG_WARP, 8)
    brick_kernel(const __grid_constant__ gg_device_sum sum, const gg_brick *bricks, size_t count,
                 float ceiling, float *values)
{
    __shared__ gg_atom_queues queues[GG_ENERGY_WARPS];
    const gg_energy_args &args = sum.args;
    const int lane = threadIdx.x % GG_WARP;
    if (gg_warp_number() >= count)
        return;
    const gg_brick brick = bricks[gg_warp_number()];
    const float scale = 1.f / (1 << brick.level), middle = (GG_BRICK_EDGE - 1) / 2.f;
    double frac[3];
    gg_brick_centre(&brick, frac);
    gg_energy_point(&args, frac, frac);

    gg_thread_points<Guests, IsQuantum, 1, 2> points;
    points.place_column(args.step, scale, 0, lane / 4 % 4 - middle, lane % 4 - middle);
    for (int row = 0; row < 2; row++)
        points.rise[row] = (2 * row + lane / 16 - middle) * scale * float(args.step.row[0][2]);
    gg_thread_points<Guests, IsQuantum, 1, 1, GG_WARP / GG_NODE_LANES> nodes;
    const int node = lane % GG_NODE_LANES;
    nodes.place_column(args.step, scale, 0, gg_node_place(node, 1), gg_node_place(node, 2));
    nodes.z[0] += gg_node_place(node, 0) * scale * float(args.step.row[0][2]);
    nodes.rise[0] = 0;

    const gg_point_box box = gg_brick_box(&args.step, brick.level);
#pragma unroll 1
    for (int round = isinf(ceiling) ? 1 : 0; round < 2; round++) {
        const float cutoff = round == 0 ? fminf(GG_CORE_CUTOFF, args.cutoff) : args.cutoff;
        points.for_each([&](int g, int, int, float &value) { value = args.tail[g]; });
        nodes.for_each([](int, int, int, float &value) { value = 0; });
        gg_visit_atoms(sum, frac, box, gg_brick_near(&args, brick.level), cutoff,
                       queues[threadIdx.x / GG_WARP],
                       [&](int zone, const float4 *atoms, int taken) {
                           if (zone == GG_NEAR)
                               points.template add<false>(args, atoms, taken, cutoff);
                           else if (zone == GG_INSIDE)
                               nodes.template add<false>(args, atoms, taken, cutoff);
                           else
                               points.template add<true>(args, atoms, taken, cutoff);
                       });
        if (round == 0 && points.are_all_above(args, 2 * ceiling))
            break;
    }
    nodes.for_each([](int, int, int, float &value) {
        value += __shfl_xor_sync(GG_ALL_LANES, value, GG_NODE_LANES);
    });
#pragma unroll
    for (int from = 0; from < GG_BRICK_NODES; from++) {
        const float shares[2] = {gg_node_share(from, lane), gg_node_share(from, GG_WARP + lane)};
        nodes.for_each([&](int g, int, int, float value) {
            value = __shfl_sync(GG_ALL_LANES, value, from);
            points.sums[g][0][0] += shares[0] * value;
            points.sums[g][0][1] += shares[1] * value;
        });
    }
    values += gg_warp_number() * args.guest_count * GG_BRICK_POINTS;
    points.for_each([&](int g, int, int row, float value) {
        if (g < args.guest_count)
            values[g * GG_BRICK_POINTS + row * GG_WARP + lane] = gg_capped(value);
    });
}

__global__ void __launch_bounds__(SUMMARY_THREADS)
    summary_kernel(gg_brick_job job, const float *values, gg_brick_summary *summaries)
{
    const size_t n = size_t(blockIdx.x) * SUMMARY_THREADS + threadIdx.x;
    if (n >= job.request_count)
        return;
    const gg_summary_request request = job.requests[n];
    const gg_weighting weighting = job.weightings[request.weighting];
    gg_brick_summary summary = {};
    gg_summarise_brick(values + size_t(request.brick) * job.array_count * GG_BRICK_POINTS,
                       request.mask, &weighting, &summary);
    summaries[n] = summary;
}

} // namespace

bool gg_cuda_energy_send_bricks(gg_cuda_energy *workspace, const gg_brick_job *job,
                                gg_cuda_bricks *bricks, gg_cuda_fault *fault)
{
    if (!workspace->values.reserve(job->brick_count * job->array_count * GG_BRICK_POINTS, fault))
        return false;
    *bricks = {*job, workspace->values.items, workspace->stream};
    const auto pack = [&] {
        bricks->job.bricks = workspace->job.put(job->bricks, job->brick_count);
        bricks->job.requests = workspace->job.put(job->requests, job->request_count);
        bricks->job.weightings = workspace->job.put(job->weightings, job->weighting_count);
    };
    return workspace->job.send(pack, workspace->stream, fault);
}

bool gg_cuda_energy_launch_bricks(gg_cuda_energy *workspace, const gg_cuda_bricks *bricks,
                                  gg_cuda_fault *fault)
{
    GG_LAUNCH_FOR_GUESTS(brick_kernel, workspace, bricks->job.brick_count, workspace->stream,
                         bricks->job.bricks, bricks->job.brick_count, bricks->job.ceiling,
                         bricks->values);
    return gg_cuda_succeeded(cudaGetLastError(), "the bricks' energies", fault);
}

bool gg_cuda_energy_summarise(gg_cuda_energy *workspace, const gg_cuda_bricks *bricks,
                              const gg_brick_summary **summaries, gg_cuda_fault *fault)
{
    const size_t count = bricks->job.request_count;
    if (!workspace->summaries.reserve(count, fault) || !workspace->fetched.reserve(count, fault))
        return false;
    summary_kernel<<<unsigned(GG_DIVIDE_UP(count, SUMMARY_THREADS)), SUMMARY_THREADS, 0,
                     workspace->stream>>>(bricks->job, bricks->values, workspace->summaries.items);
    GG_CUDA(cudaMemcpyAsync, workspace->fetched.items, workspace->summaries.items,
            count * sizeof **summaries, cudaMemcpyDeviceToHost, workspace->stream);
    *summaries = workspace->fetched.items;
    return gg_energy_wait(workspace, workspace->stream, "the bricks' summaries", fault);
}
