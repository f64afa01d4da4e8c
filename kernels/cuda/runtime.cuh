/* Checked calls and growing buffers, for the host side of the CUDA code. */
#ifndef GG_KERNELS_CUDA_RUNTIME_CUH
#define GG_KERNELS_CUDA_RUNTIME_CUH

#include <algorithm>
#include <cstdlib>
#include <cuda_runtime.h>

#include "kernels/cuda/device.h"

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

/* Points `items` at `count` zeroed items in the host's memory, which the caller frees. */
template <typename T> bool gg_host_allocate(T *&items, size_t count, gg_cuda_fault *fault)
{
    items = static_cast<T *>(calloc(count, sizeof(T)));
    if (!items)
        *fault = {"calloc", "out of memory", count * sizeof(T)};
    return items != nullptr;
}

enum class gg_memory { device, pinned };

/* Starts zeroed. Growing does not keep the content. */
template <typename T, gg_memory Where = gg_memory::device> struct gg_buffer {
    /* In bytes. Freeing waits for every stream on the card, so small blocks are freed last. */
    static constexpr size_t SMALLEST = 1 << 18, LARGEST_KEPT = 1 << 26;

    T *items;
    size_t capacity;
    T *outgrown[9]; /* each at least twice the one before */
    int outgrown_count;

    static bool free_block(T *block, gg_cuda_fault *fault)
    {
        if (block && Where == gg_memory::device)
            GG_CUDA(cudaFree, block);
        if (block && Where == gg_memory::pinned)
            GG_CUDA(cudaFreeHost, block);
        return true;
    }

    bool release(gg_cuda_fault *fault)
    {
        bool is_freed = free_block(items, fault);
        while (outgrown_count > 0)
            is_freed &= free_block(outgrown[--outgrown_count], fault);
        *this = {};
        return is_freed;
    }

    bool reserve(size_t count, gg_cuda_fault *fault)
    {
        if (count <= capacity)
            return true;
        size_t held = capacity * sizeof(T), bytes = count * sizeof(T);
        bytes = std::max({bytes, SMALLEST, held < LARGEST_KEPT ? 2 * held : held + held / 2});
        if (items && held < LARGEST_KEPT)
            outgrown[outgrown_count++] = items;
        else if (!release(fault))
            return false;
        items = nullptr;
        capacity = 0;
        cudaError_t code =
            Where == gg_memory::device ? cudaMalloc(&items, bytes) : cudaMallocHost(&items, bytes);
        if (!gg_cuda_succeeded(code, "allocating memory", fault)) {
            fault->bytes_wanted = code == cudaErrorMemoryAllocation ? bytes : 0;
            return false;
        }
        capacity = bytes / sizeof(T);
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
