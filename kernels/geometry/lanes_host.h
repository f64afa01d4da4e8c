/* The host's side of lanes.h: as many lanes as the file's compiler flags allow. */
#ifndef GG_KERNELS_GEOMETRY_LANES_HOST_H
#define GG_KERNELS_GEOMETRY_LANES_HOST_H

#include <string.h>

#include "kernels/geometry/scalar.h"

#if defined(__AVX2__)
#include <immintrin.h>
#define GG_X86(operation) _mm256_##operation##_ps
enum { GG_LANES = 8 };
#elif defined(__SSE2__)
#include <emmintrin.h>
#define GG_X86(operation) _mm_##operation##_ps
enum { GG_LANES = 4 };
#else
enum { GG_LANES = 4 };
#endif

#define GG_UNROLL_GROUPS

typedef float gg_floats __attribute__((vector_size(4 * GG_LANES)));
typedef uint32_t gg_words __attribute__((vector_size(4 * GG_LANES)));
typedef int32_t gg_flags __attribute__((vector_size(4 * GG_LANES)));

GG_SHARED gg_words gg_lane_numbers(void)
{
    const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    gg_words lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

GG_SHARED gg_floats gg_splat(float x)
{
    return x - (gg_floats){0};
}

GG_SHARED gg_floats gg_to_floats(gg_words words)
{
    return __builtin_convertvector((gg_flags)words, gg_floats);
}

GG_SHARED gg_words gg_flag_mask(gg_flags flags)
{
    return (gg_words)flags;
}

GG_SHARED gg_floats gg_select(gg_flags flags, gg_floats a, gg_floats b)
{
#if defined(__AVX2__)
    return _mm256_blendv_ps(b, a, (gg_floats)flags);
#else
    return (gg_floats)(((gg_flags)a & flags) | ((gg_flags)b & ~flags));
#endif
}

GG_SHARED gg_floats gg_lanes_abs(gg_floats a)
{
    return (gg_floats)((gg_flags)a & INT32_MAX);
}

#ifdef GG_X86
#define gg_lanes_sqrt GG_X86(sqrt)
#define gg_lanes_min GG_X86(min)
#define gg_lanes_max GG_X86(max)
#define gg_flag_bits(flags) ((uint32_t)GG_X86(movemask)((gg_floats)(flags)))
#else
GG_SHARED gg_floats gg_lanes_sqrt(gg_floats a)
{
    return (gg_floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

GG_SHARED gg_floats gg_lanes_min(gg_floats a, gg_floats b)
{
    return gg_select(a < b, a, b);
}

GG_SHARED gg_floats gg_lanes_max(gg_floats a, gg_floats b)
{
    return gg_select(a > b, a, b);
}

GG_SHARED uint32_t gg_flag_bits(gg_flags flags)
{
    return (uint32_t)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

#define gg_approx_sqrt gg_lanes_sqrt
#define gg_approx_ratio(a, b) ((a) / (b))

GG_SHARED float gg_lowest_lane(gg_floats a)
{
#if defined(__AVX2__)
    a = gg_lanes_min(a, _mm256_permute2f128_ps(a, a, 1));
    a = gg_lanes_min(a, _mm256_permute_ps(a, _MM_SHUFFLE(1, 0, 3, 2)));
    return gg_lanes_min(a, _mm256_permute_ps(a, _MM_SHUFFLE(2, 3, 0, 1)))[0];
#else
    return gg_min_f32(gg_min_f32(a[0], a[1]), gg_min_f32(a[2], a[3]));
#endif
}

GG_SHARED uint32_t gg_common_bits(gg_words words)
{
    uint32_t common = ~0u;
    for (int lane = 0; lane < GG_LANES; lane++)
        common &= words[lane];
    return common;
}

GG_SHARED float gg_float_at(const gg_floats *groups, uint32_t n)
{
    return ((const float *)groups)[n];
}

GG_SHARED uint32_t gg_word_at(const gg_words *groups, uint32_t n)
{
    return ((const uint32_t *)groups)[n];
}

GG_SHARED void gg_set_word(gg_words *groups, uint32_t n, uint32_t word)
{
    ((uint32_t *)groups)[n] = word;
}

GG_SHARED gg_floats gg_floats_at(const gg_floats *groups, int32_t count, gg_words numbers)
{
#if defined(__AVX2__)
    gg_floats picked = _mm256_permutevar8x32_ps(groups[0], (__m256i)numbers);
    for (int32_t first = GG_LANES; first < count; first += GG_LANES)
        picked = gg_select((gg_flags)numbers >= first,
                           _mm256_permutevar8x32_ps(*++groups, (__m256i)numbers), picked);
    return picked;
#else
    (void)count;
    return (gg_floats){gg_float_at(groups, numbers[0]), gg_float_at(groups, numbers[1]),
                       gg_float_at(groups, numbers[2]), gg_float_at(groups, numbers[3])};
#endif
}

GG_SHARED gg_words gg_read_words(const uint32_t *from, int32_t count)
{
#if defined(__AVX2__)
    const gg_words is_there = (gg_words)((gg_flags)gg_lane_numbers() < count);
    return (gg_words)_mm256_maskload_epi32((const int *)from, (__m256i)is_there) |
           (from[0] & ~is_there);
#else
    return (gg_words){from[0], from[count > 1], from[count > 2 ? 2 : 0], from[count > 3 ? 3 : 0]};
#endif
}

GG_SHARED void gg_write_words(uint32_t *to, gg_words words, uint32_t bits)
{
    for (; bits; bits &= bits - 1)
        *to++ = gg_word_at(&words, (uint32_t)gg_lowest_bit(bits));
}

GG_SHARED void gg_append_floats(gg_floats *groups, int32_t count, int32_t capacity,
                                gg_floats values, uint32_t bits)
{
    (void)capacity;
    for (; bits; bits &= bits - 1)
        ((float *)groups)[count++] = gg_float_at(&values, (uint32_t)gg_lowest_bit(bits));
}

#define GG_SHARE_BITS GG_FOR_BITS

GG_SHARED uint32_t gg_own_word(gg_words words, uint32_t lane)
{
    return words[lane];
}

GG_SHARED int32_t gg_claim_index(int32_t *count)
{
    return (*count)++;
}

GG_SHARED void gg_sync_lanes(void)
{
}

GG_SHARED bool gg_is_writing_lane(void)
{
    return true;
}

#endif
