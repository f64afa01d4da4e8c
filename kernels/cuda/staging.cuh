/* Packing several arrays into one copy to the device, since a copy costs more in calls than in
 * bytes. */
#ifndef GG_KERNELS_CUDA_STAGING_CUH
#define GG_KERNELS_CUDA_STAGING_CUH

#include <string.h>

#include "kernels/cuda/runtime.cuh"
#include "kernels/geometry/scalar.h"

/* Starts zeroed. The last copy must have ended before the next `send`. */
struct gg_staging_buffer {
    gg_buffer<char, gg_memory::pinned> host;
    gg_buffer<char> device;
    size_t used; /* bytes */
    bool is_measuring;

    /* `pack` calls put for each array. It runs twice, first to measure them. */
    template <typename Pack> bool send(Pack pack, cudaStream_t stream, gg_cuda_fault *fault)
    {
        used = 0;
        is_measuring = true;
        pack();
        is_measuring = false;
        if (!host.reserve(used, fault) || !device.reserve(used, fault))
            return false;
        used = 0;
        pack();
        GG_CUDA(cudaMemcpyAsync, device.items, host.items, used, cudaMemcpyHostToDevice, stream);
        return true;
    }

    /* Copies an array, or zeros if `values` is null. Returns where it will be on the device, or
     * null while the arrays are only measured. */
    template <typename T> T *put(const T *values, size_t count)
    {
        size_t start = used, bytes = count * sizeof(T);
        used += GG_DIVIDE_UP(bytes, 16) * 16;
        if (is_measuring)
            return nullptr;
        if (values)
            memcpy(host.items + start, values, bytes);
        else
            memset(host.items + start, 0, bytes);
        return reinterpret_cast<T *>(device.items + start);
    }

    /* The host's copy of an array. */
    template <typename T> T *host_pointer(T *on_device) const
    {
        return reinterpret_cast<T *>(host.items +
                                     (reinterpret_cast<char *>(on_device) - device.items));
    }

    /* Starts bringing back the arrays up to `end`, an address on the device. */
    bool fetch(const void *end, cudaStream_t stream, gg_cuda_fault *fault) const
    {
        GG_CUDA(cudaMemcpyAsync, host.items, device.items,
                static_cast<const char *>(end) - device.items, cudaMemcpyDeviceToHost, stream);
        return true;
    }
};

#endif
