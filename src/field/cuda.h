/* What the host code shares in its use of kernels/device.h. */
#ifndef GG_FIELD_CUDA_H
#define GG_FIELD_CUDA_H

#include "field/scene.h"
#include "kernels/device.h"

/* Always GG_FAILED. */
gg_status gg_cuda_failure(const gg_cuda_fault *fault, gg_error *err);

/* Fails, with the reason, if there is no such device. */
gg_status gg_cuda_check_device(int device, gg_error *err);

/* The points along each axis that one block of the tiled kernel takes. */
void gg_cuda_tile(const gg_scene *scene, int32_t size[3]);

#endif
