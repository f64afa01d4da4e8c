/* The C interface to the CUDA code. Functions that return bool give false, and fill `fault`, when a
 * CUDA call fails. In a build without nvcc, absent.c stands in, and all of them fail. */
#ifndef GG_KERNELS_CUDA_DEVICE_H
#define GG_KERNELS_CUDA_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The strings are static. */
typedef struct {
    const char *call; /* NULL when the cause says all */
    const char *cause;
    size_t bytes_wanted; /* by an allocation that found too little memory; else 0 */
} gg_cuda_fault;

typedef struct {
    char name[256];
    int major, minor; /* compute capability */
    int multiprocessors;
    size_t memory; /* bytes */
} gg_cuda_device;

/* 1000 * major + 10 * minor of the toolkit that built the program; 0 without one. */
int gg_cuda_runtime_version(void);

/* False, with the reason, unless there is at least one device. A forked child has none if its
 * parent had used them. */
bool gg_cuda_count_devices(int *count, gg_cuda_fault *fault);
bool gg_cuda_describe_device(int device, gg_cuda_device *description, gg_cuda_fault *fault);

/* Makes `device` the thread's current one. Afterwards the caller passes `*earlier` to
 * gg_cuda_leave, which gives the thread back the device that it had. */
bool gg_cuda_enter(int device, void **earlier, gg_cuda_fault *fault);
void gg_cuda_leave(void *earlier);

#ifdef __cplusplus
}
#endif

#endif
