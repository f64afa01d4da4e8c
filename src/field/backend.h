/* Where one call of the library computes: on the CPU's threads, or also on a GPU. The field, the
 * pores and every other quantity take the same backend. */
#ifndef GG_FIELD_BACKEND_H
#define GG_FIELD_BACKEND_H

#include "base/parallel.h"
#include "base/simd.h"
#include "kernels/cuda/device.h"

/* What a buffer on the GPU is kept for: the potential's mesh, or the tables of energies. */
typedef enum { GG_MESH_BUFFER, GG_TABLES_BUFFER, GG_BUFFER_USES } gg_buffer_use;

/* What a context keeps on its GPU from call to call. Each part is opened on first use. */
typedef struct {
    int device;
    bool is_shared;              /* with the other workers of a batch */
    struct gg_cuda_field *field; /* NULL also while a plan has it */
    struct gg_cuda_pores *pores;
    struct gg_cuda_energy *energy;
    struct gg_cuda_buffer *buffers[GG_BUFFER_USES]; /* each NULL also while it is taken */
} gg_gpu;

typedef struct {
    gg_thread_pool pool; /* also carries progress and cancelling */
    gg_simd simd;
    gg_gpu *gpu; /* NULL for the CPU; else its device is the thread's current one */
} gg_backend;

/* GRIDGEN_OUT_OF_MEMORY or GRIDGEN_DEVICE_ERROR. */
gridgen_status gg_cuda_failure(const gg_cuda_fault *fault, gridgen_error *err);

/* Fails, with the reason, if there is no such device. */
gridgen_status gg_cuda_check_device(int device, gridgen_error *err);

#endif
