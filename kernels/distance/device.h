/* The C interface to the distance field on the GPU. Failures are reported as in
 * kernels/cuda/device.h, and every call needs the same current device. */
#ifndef GG_KERNELS_DISTANCE_DEVICE_H
#define GG_KERNELS_DISTANCE_DEVICE_H

#include "gridgen.h"
#include "kernels/cuda/device.h"
#include "kernels/geometry/distance/args.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A stream, and buffers that grow to fit. One thread at a time may use it. */
typedef struct gg_cuda_field gg_cuda_field;

/* The caller closes `*field`, after a failure too. Closing is safe on NULL. */
bool gg_cuda_field_open(gg_cuda_field **field, gg_cuda_fault *fault);
void gg_cuda_field_close(gg_cuda_field *field);

/* Uploads `args`, which must last until the field is unloaded. `tile` is the points along each axis
 * that one block takes, in whole leaves. With `wants_symbol`, the constants go to the __constant__
 * symbol unless another field holds it; otherwise they travel as the kernel's argument. */
bool gg_cuda_field_load(gg_cuda_field *field, const gg_field_args *args, const int32_t tile[3],
                        bool wants_symbol, gg_cuda_fault *fault);
void gg_cuda_field_unload(gg_cuda_field *field);

/* Starts computing the slab into its arrays, which are in `memory`. If they are NULL, the values
 * stay in the field's own memory. */
bool gg_cuda_field_launch(gg_cuda_field *field, const gg_slab *slab,
                          const gridgen_gpu_memory *memory, gg_cuda_fault *fault);

/* Starts filling the field's own memory with a constant. For benchmarks: no kernel that writes that
 * memory can be quicker. */
bool gg_cuda_field_clear(gg_cuda_field *field, gg_cuda_fault *fault);

/* Waits for all that has been started. */
bool gg_cuda_field_wait(gg_cuda_field *field, gg_cuda_fault *fault);

/* Waits, and widens `*min` and `*max` to hold the values launched since the last call. */
bool gg_cuda_field_finish(gg_cuda_field *field, float *min, float *max, gg_cuda_fault *fault);

/* One of many fields in a launch. */
typedef struct {
    const gg_field_args *args; /* tiled or pointwise, without the nearest atoms */
    int32_t tile[3];
} gg_field_job;

/* Waits for the launch before, and starts one for up to 65,535 whole grids of one shape, which go
 * to `out` one after the other. The jobs are not needed after the call. */
bool gg_cuda_fields_launch(gg_cuda_field *field, const gg_field_job *jobs, size_t count, float *out,
                           const gridgen_gpu_memory *memory, gg_cuda_fault *fault);

/* The distances at Cartesian points in the frame of the lattice. Both arrays are the host's. */
bool gg_cuda_field_at_points(gg_cuda_field *field, const gg_field_args *args, const double *points,
                             size_t count, float *distances, gg_cuda_fault *fault);

#ifdef __cplusplus
}
#endif

#endif
