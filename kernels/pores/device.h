/* The C interface to pore analysis on the GPU. Failures are reported as in kernels/cuda/device.h.
 * Arcs and tiles stay on the card: only the links and a probe's sums come back, unless the octree
 * is fetched. All pointers here are the host's. */
#ifndef GG_KERNELS_PORES_DEVICE_H
#define GG_KERNELS_PORES_DEVICE_H

#include "kernels/cuda/device.h"
#include "kernels/geometry/pores/sizes.h"
#include "kernels/geometry/pores/volumes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A workspace: a stream, and buffers that grow to fit. One thread at a time may use it, and sleeps
 * while it waits for the card. */
typedef struct gg_cuda_pores gg_cuda_pores;

/* On the current device. The caller closes `*pores`, after a failure too. */
bool gg_cuda_pores_open(gg_cuda_pores **pores, gg_cuda_fault *fault);
void gg_cuda_pores_close(gg_cuda_pores *pores);

/* Starts on a framework: uploads a space that has no tiles yet, and builds them. Gives every window
 * with its maxima, in any order, in memory that lasts until the next call. */
bool gg_cuda_pores_link(gg_cuda_pores *pores, const gg_pore_space *space, const gg_link **links,
                        size_t *count, gg_cuda_fault *fault);

typedef struct {
    const gg_tile *tiles; /* the roots first, and the rest in any order */
    const gg_image *images;
    size_t tile_count;
} gg_cuda_octree;

/* A copy of the framework's octree, in memory that lasts until the next framework. */
bool gg_cuda_pores_fetch_octree(gg_cuda_pores *pores, gg_cuda_octree *octree, gg_cuda_fault *fault);

/* Fills the task's sums, for the framework that was linked last. */
bool gg_cuda_pores_measure(gg_cuda_pores *pores, const gg_probe_task *task, gg_cuda_fault *fault);

/* Fills the task's histograms, for the probe that was measured last. The arrays of that probe's map
 * must be unchanged. */
bool gg_cuda_pores_count_sizes(gg_cuda_pores *pores, const gg_size_task *task,
                               gg_cuda_fault *fault);

#ifdef __cplusplus
}
#endif

#endif
