/* The C interface to energies on the GPU. Failures are reported as in kernels/cuda/device.h, and
 * every call needs the same current device. */
#ifndef GG_KERNELS_ENERGY_DEVICE_H
#define GG_KERNELS_ENERGY_DEVICE_H

#include "gridgen.h"
#include "kernels/cuda/device.h"
#include "kernels/geometry/energy/brick.h"
#include "kernels/geometry/energy/tile.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A workspace: a stream, and buffers that grow to fit. One thread at a time may use it. */
typedef struct gg_cuda_energy gg_cuda_energy;

/* The caller closes `*workspace`, after a failure too. Closing is safe on NULL. A thread that
 * `sleeps` while it waits leaves its core to others, but wakes late. */
bool gg_cuda_energy_open(gg_cuda_energy **workspace, bool sleeps, gg_cuda_fault *fault);
void gg_cuda_energy_close(gg_cuda_energy *workspace);

/* Memory on the GPU that grows to fit, and lasts from call to call. */
typedef struct gg_cuda_buffer gg_cuda_buffer;

/* Gives the address of at least `bytes`, and makes `*buffer` if it is NULL. The caller closes it,
 * after a failure too. */
bool gg_cuda_buffer_reserve(gg_cuda_buffer **buffer, size_t bytes, void **address,
                            gg_cuda_fault *fault);

/* Safe on NULL. */
void gg_cuda_buffer_close(gg_cuda_buffer *buffer);

/* The workspace's cudaStream_t. */
void *gg_cuda_energy_stream(const gg_cuda_energy *workspace);

/* Starts uploading the Lennard-Jones sum that the next launches take. `args` is not needed after
 * the call. */
bool gg_cuda_energy_load(gg_cuda_energy *workspace, const gg_energy_args *args,
                         gg_cuda_fault *fault);

/* Fills the slab's arrays, which are in `memory`, and waits. Without a `tile`, each point is summed
 * alone. */
bool gg_cuda_energy_fill(gg_cuda_energy *workspace, const gg_energy_slab *slab,
                         const gg_tile_shape *tile, const gridgen_gpu_memory *memory,
                         gg_cuda_fault *fault);

/* ---- Bricks are sent, computed and summarised. Molecules have their own second step. ---- */

/* A sampler's queue, in the CPU's memory. */
typedef struct {
    const gg_brick *bricks;
    const gg_summary_request *requests;
    const gg_weighting *weightings;
    size_t brick_count, request_count, weighting_count;
    int32_t array_count; /* for each brick */
    float ceiling;
} gg_brick_job;

/* The same on the GPU, and where a source of energies writes its values. */
typedef struct {
    gg_brick_job job;
    float *values;
    void *stream; /* a cudaStream_t */
} gg_cuda_bricks;

bool gg_cuda_energy_send_bricks(gg_cuda_energy *workspace, const gg_brick_job *job,
                                gg_cuda_bricks *bricks, gg_cuda_fault *fault);

/* Starts the loaded Lennard-Jones sum on the bricks. */
bool gg_cuda_energy_launch_bricks(gg_cuda_energy *workspace, const gg_cuda_bricks *bricks,
                                  gg_cuda_fault *fault);

/* Waits for a summary of each request, in memory that lasts until the next call. */
bool gg_cuda_energy_summarise(gg_cuda_energy *workspace, const gg_cuda_bricks *bricks,
                              const gg_brick_summary **summaries, gg_cuda_fault *fault);

#ifdef __cplusplus
}
#endif

#endif
