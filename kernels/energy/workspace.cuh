/* The workspace that all launches of energy kernels share. */
#ifndef GG_KERNELS_ENERGY_WORKSPACE_CUH
#define GG_KERNELS_ENERGY_WORKSPACE_CUH

#include "kernels/cuda/staging.cuh"
#include "kernels/energy/device.h"

/* A position as the sum of two floats. Its offset from a point nearby is then as precise as in
 * float64, which is slow on most GPUs. */
struct gg_split_atom {
    float4 high; /* w holds the bits of its type */
    float4 low;
};

/* Kernels take it by value. The pointers are the device's. */
struct gg_device_sum {
    gg_energy_args args;
    const gg_split_atom *split_atoms;
};

struct gg_cuda_energy {
    cudaStream_t stream;
    cudaEvent_t finished;
    gg_device_sum sum;

    gg_staging_buffer atoms, job;
    gg_buffer<float> values;
    gg_buffer<gg_brick_summary> summaries;
    gg_buffer<gg_brick_summary, gg_memory::pinned> fetched;
};

/* Checks the launches so far, and waits until the stream is idle. */
bool gg_energy_wait(gg_cuda_energy *workspace, cudaStream_t stream, const char *stage,
                    gg_cuda_fault *fault);

/* Has `launch` write `count` arrays of a slab on a stream, gets them into `memory`, and waits. */
template <typename Launch>
bool gg_fill_slab(gg_cuda_energy *workspace, const gg_energy_slab &slab, int count,
                  const gridgen_gpu_memory *memory, const char *stage, gg_cuda_fault *fault,
                  Launch launch)
{
    const size_t points = gg_slab_points(&slab);
    cudaStream_t stream =
        workspace->stream; /* not the caller's, on which workers would take turns */
    gg_energy_slab written = slab;
    if (memory) {
        GG_CUDA(cudaEventRecord, workspace->finished, static_cast<cudaStream_t>(memory->stream));
        GG_CUDA(cudaStreamWaitEvent, stream, workspace->finished, 0);
    } else if (!workspace->values.reserve(count * points, fault)) {
        return false;
    }
    for (int n = 0; !memory && n < count; n++)
        written.values[n] = workspace->values.items + n * points;
    launch(written, stream);
    for (int n = 0; !memory && n < count; n++)
        GG_CUDA(cudaMemcpyAsync, slab.values[n], written.values[n], points * sizeof(float),
                cudaMemcpyDeviceToHost, stream);
    return gg_energy_wait(workspace, stream, stage, fault);
}

#endif
