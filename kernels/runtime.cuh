/* Checked calls and growing buffers, for the host side of the CUDA code. */
#ifndef GG_KERNELS_RUNTIME_CUH
#define GG_KERNELS_RUNTIME_CUH

#include <cuda_runtime.h>

#include "kernels/device.h"

inline bool gg_cuda_succeeded(cudaError_t code, const char *call, gg_cuda_fault *fault)
{
    if (code != cudaSuccess)
        *fault = {call, cudaGetErrorString(code), 0};
    return code == cudaSuccess;
}

/* Calls a CUDA function, and returns false from the caller, which has a `fault`, if it fails. */
#define GG_CUDA(function, ...)                                                                     \
    do {                                                                                           \
        if (!gg_cuda_succeeded(function(__VA_ARGS__), #function, fault))                           \
            return false;                                                                          \
    } while (0)

enum class gg_memory { device, pinned };

/* Starts zeroed. Growing does not keep the content. */
template <typename T, gg_memory Where = gg_memory::device> struct gg_buffer {
    T *items;
    size_t capacity;

    bool release(gg_cuda_fault *fault)
    {
        T *held = items;
        *this = {};
        if (held && Where == gg_memory::device)
            GG_CUDA(cudaFree, held);
        if (held && Where == gg_memory::pinned)
            GG_CUDA(cudaFreeHost, held);
        return true;
    }

    bool reserve(size_t count, gg_cuda_fault *fault)
    {
        if (count <= capacity)
            return true;
        /* Freeing stalls every stream, so a buffer that has to grow takes some room to spare. */
        size_t grown = capacity ? count + count / 2 : count;
        if (!release(fault))
            return false;
        size_t bytes = grown * sizeof(T);
        cudaError_t code =
            Where == gg_memory::device ? cudaMalloc(&items, bytes) : cudaMallocHost(&items, bytes);
        if (!gg_cuda_succeeded(code, "allocating memory", fault)) {
            fault->bytes_wanted = code == cudaErrorMemoryAllocation ? bytes : 0;
            return false;
        }
        capacity = grown;
        return true;
    }

    bool upload(const T *source, size_t count, cudaStream_t stream, gg_cuda_fault *fault)
    {
        if (!reserve(count, fault))
            return false;
        GG_CUDA(cudaMemcpyAsync, items, source, count * sizeof(T), cudaMemcpyHostToDevice, stream);
        return true;
    }
};

template <typename... Buffers> void gg_release_all(gg_cuda_fault *fault, Buffers &...buffers)
{
    (buffers.release(fault), ...);
}

#endif
