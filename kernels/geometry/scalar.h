/* Arithmetic that is quick in the inner loops of both host and device. */
#ifndef GG_KERNELS_GEOMETRY_SCALAR_H
#define GG_KERNELS_GEOMETRY_SCALAR_H

#include <stdbool.h>
#include <stdint.h>

#include "kernels/geometry/vector.h"

/* Go before a short loop. Both unroll it, but on the host GG_EACH_LANE vectorises it instead. */
#ifdef __CUDA_ARCH__
#define GG_UNROLL _Pragma("unroll")
#define GG_EACH_LANE _Pragma("unroll")
#elif defined __CUDACC__
#define GG_UNROLL
#define GG_EACH_LANE
#else
#define GG_UNROLL _Pragma("GCC unroll 16")
#define GG_EACH_LANE _Pragma("omp simd")
#endif

/* On the device this and gg_inverse_f32 are good to two units in the last place. */
GG_SHARED float gg_sqrt_f32(float x)
{
#ifdef __CUDA_ARCH__
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
#else
    return sqrtf(x);
#endif
}

GG_SHARED float gg_inverse_f32(float x)
{
#ifdef __CUDA_ARCH__
    return __fdividef(1, x);
#else
    return 1 / x;
#endif
}

/* a b + c. The device always fuses the two, even under -fmad=false; the host's compiler may. */
GG_SHARED float gg_multiply_add_f32(float a, float b, float c)
{
#ifdef __CUDA_ARCH__
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

/* On the host fminf and fmaxf stay library calls, which stop a loop from being vectorised. */
GG_SHARED float gg_min_f32(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

GG_SHARED float gg_max_f32(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

GG_SHARED double gg_min_f64(double a, double b)
{
    return a < b ? a : b;
}

GG_SHARED double gg_max_f64(double a, double b)
{
    return a > b ? a : b;
}

GG_SHARED int32_t gg_min_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

GG_SHARED int32_t gg_max_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* Rounds down without the library call that floor is on plain x86-64. `x` must fit int32_t. */
GG_SHARED int32_t gg_floor(double x)
{
    int32_t whole = (int32_t)x;
    return whole - (x < whole);
}

/* How many parts it takes to hold `count`, for integers of any type that are not negative. */
#define GG_DIVIDE_UP(count, part) (((count) + (part)-1) / (part))

/* Well-mixed bits, the same everywhere (the finaliser of SplitMix64). */
GG_SHARED uint64_t gg_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

/* The number of the lowest bit that is set. `bits` is not 0. */
GG_SHARED int gg_lowest_bit(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __ffs((int)bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

GG_SHARED int gg_bit_count(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/* Threads sum in integers, so that the result does not depend on which adds first. */
GG_SHARED void gg_atomic_add(int64_t *sum, int64_t amount)
{
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
#else
    __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

#endif
