/* The C interface to labels in a GPU's memory. Failures are reported as in kernels/cuda/device.h,
 * and every call needs the same current device. */
#ifndef GG_KERNELS_PORES_LABELS_H
#define GG_KERNELS_PORES_LABELS_H

#include "kernels/cuda/device.h"
#include "kernels/geometry/pores/labels.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gg_cuda_labels gg_cuda_labels;

/* What the host has prepared. The space has no tiles if no table has cells. */
typedef struct {
    gg_pore_space space;
    size_t tile_count, image_count;
    gg_wrapped_grid grid;
    const gg_probe_map *maps; /* for each probe, as the tables are; they share their cavities */
    const gg_label_table *tables;
    size_t probe_count;
} gg_label_source;

/* Uploads it. The caller closes `*labels`, after a failure too. Closing is safe on NULL. */
bool gg_cuda_labels_open(const gg_label_source *source, gg_cuda_labels **labels,
                         gg_cuda_fault *fault);
void gg_cuda_labels_close(gg_cuda_labels *labels);

/* Rows of the grid, counted through its planes, with under 2³¹ points. */
typedef struct {
    uint32_t first, count;
    const float *distance; /* on the device, as `labels` is */
    int32_t *labels;
} gg_label_rows;

/* Labels the rows for one probe on `stream`, which is a cudaStream_t, and waits for it. */
bool gg_cuda_labels_fill(gg_cuda_labels *labels, size_t probe, const gg_label_rows *rows,
                         void *stream, gg_cuda_fault *fault);

#ifdef __cplusplus
}
#endif

#endif
