/* The device's side of lanes.h: a team of GG_TEAM_THREADS neighbouring threads of a warp. */
#ifndef GG_KERNELS_GEOMETRY_LANES_DEVICE_H
#define GG_KERNELS_GEOMETRY_LANES_DEVICE_H

#include "kernels/geometry/scalar.h"

#ifndef GG_TEAM_THREADS
#define GG_TEAM_THREADS 1
#endif
enum { GG_LANES = GG_TEAM_THREADS };

/* GG_IN_TEAM picks the form for a team, or for a thread alone. nvcc also compiles shared geometry
 * for the host, where no .cu file calls it; that gets the second. */
#if defined(__CUDA_ARCH__) && GG_TEAM_THREADS > 1
#define GG_IN_TEAM(together, alone) (together)
#define GG_UNROLL_GROUPS _Pragma("unroll")
#elif defined(__CUDA_ARCH__)
#define GG_IN_TEAM(together, alone) (alone)
#define GG_UNROLL_GROUPS _Pragma("unroll 2") /* all 32 would crowd the cache of instructions */
#else
#define GG_IN_TEAM(together, alone) (alone)
#define GG_UNROLL_GROUPS
#endif

typedef float gg_floats;
typedef uint32_t gg_words;
typedef int gg_flags;

GG_SHARED gg_words gg_lane_numbers(void)
{
    return GG_IN_TEAM(threadIdx.x % GG_LANES, 0);
}

/* The team's first thread in its warp, and the bits of all its threads. */
#define GG_TEAM_START (threadIdx.x % 32 / GG_LANES * GG_LANES)
#define GG_TEAM_MASK (~0u >> (32 - GG_LANES) << GG_TEAM_START)

/* What the team has written to memory before this, all of it sees after. */
GG_SHARED void gg_sync_lanes(void)
{
    GG_IN_TEAM(__syncwarp(GG_TEAM_MASK), (void)0);
}

/* The value that thread `lane` of the team has as its `own`. Lanes count modulo GG_LANES. */
template <typename T> GG_SHARED T gg_from_lane(T own, uint32_t lane)
{
    return GG_IN_TEAM(__shfl_sync(GG_TEAM_MASK, own, lane, GG_LANES), ((void)lane, own));
}

GG_SHARED uint32_t gg_flag_bits(gg_flags flags)
{
    return GG_IN_TEAM(__ballot_sync(GG_TEAM_MASK, flags) >> GG_TEAM_START & ~0u >> (32 - GG_LANES),
                      uint32_t(flags));
}

GG_SHARED gg_floats gg_splat(float x)
{
    return x;
}

GG_SHARED gg_floats gg_to_floats(gg_words words)
{
    return float(int32_t(words));
}

GG_SHARED gg_words gg_flag_mask(gg_flags flags)
{
    return flags ? ~0u : 0;
}

GG_SHARED gg_floats gg_select(gg_flags flags, gg_floats a, gg_floats b)
{
    return flags ? a : b;
}

#define gg_lanes_abs fabsf
#define gg_lanes_sqrt sqrtf
#define gg_approx_sqrt gg_sqrt_f32
#define gg_approx_ratio(a, b) ((a)*gg_inverse_f32(b))
#define gg_lanes_min fminf
#define gg_lanes_max fmaxf

GG_SHARED float gg_lowest_lane(gg_floats a)
{
    for (uint32_t apart = GG_LANES / 2; apart > 0; apart /= 2)
        a = fminf(a, GG_IN_TEAM(__shfl_xor_sync(GG_TEAM_MASK, a, apart), a));
    return a;
}

GG_SHARED uint32_t gg_common_bits(gg_words words)
{
    for (uint32_t apart = GG_LANES / 2; apart > 0; apart /= 2)
        words &= GG_IN_TEAM(__shfl_xor_sync(GG_TEAM_MASK, words, apart), words);
    return words;
}

/* If the team is a whole warp there is only one group, which a fixed index keeps in a register. */
GG_SHARED float gg_float_at(const gg_floats *groups, uint32_t n)
{
    return gg_from_lane(groups[GG_LANES == 32 ? 0 : n / GG_LANES], n);
}

GG_SHARED uint32_t gg_word_at(const gg_words *groups, uint32_t n)
{
    return gg_from_lane(groups[GG_LANES == 32 ? 0 : n / GG_LANES], n);
}

GG_SHARED void gg_set_word(gg_words *groups, uint32_t n, uint32_t word)
{
    if (n % GG_LANES == gg_lane_numbers())
        groups[GG_LANES == 32 ? 0 : n / GG_LANES] = word;
}

GG_SHARED gg_floats gg_floats_at(const gg_floats *groups, int32_t count, gg_words numbers)
{
    if (GG_LANES == 1)
        return groups[numbers];
    float picked = gg_from_lane(groups[0], numbers);
    GG_UNROLL_GROUPS
    for (int group = 1; group < 32 / GG_LANES && group * GG_LANES < count; group++) {
        const float other = gg_from_lane(groups[group], numbers);
        picked = int(numbers / GG_LANES) == group ? other : picked;
    }
    return picked;
}

GG_SHARED gg_words gg_read_words(const uint32_t *from, int32_t count)
{
    return from[int32_t(gg_lane_numbers()) < count ? gg_lane_numbers() : 0];
}

GG_SHARED void gg_write_words(uint32_t *to, gg_words words, uint32_t bits)
{
    gg_sync_lanes();
    if (bits >> gg_lane_numbers() & 1)
        to[gg_bit_count(bits & ~(~0u << gg_lane_numbers()))] = words;
    gg_sync_lanes();
}

GG_SHARED void gg_append_floats(gg_floats *groups, int32_t count, int32_t capacity,
                                gg_floats values, uint32_t bits)
{
    if (GG_LANES == 1) {
        if (bits)
            groups[count] = values;
        return;
    }
    /* Each lane receives at most one value: that of the set bit with `rank` others below it. */
    const int rank = int((gg_lane_numbers() - count) % GG_LANES);
    uint32_t source = 0;
    for (uint32_t step = GG_LANES / 2; step > 0; step /= 2)
        source += gg_bit_count(bits & ~(~0u << (source + step))) <= rank ? step : 0;
    const float value = gg_from_lane(values, source);
    GG_UNROLL
    for (int group = 0; group < capacity / GG_LANES; group++)
        if (rank < gg_bit_count(bits) && (count + rank) / GG_LANES == group)
            groups[group] = value;
}

#define GG_SHARE_BITS(lane, bits)                                                                  \
    for (uint32_t lane = gg_lane_numbers(), lane##_left = (bits) >> lane & 1; lane##_left;         \
         lane##_left = 0)

GG_SHARED uint32_t gg_own_word(gg_words words, uint32_t)
{
    return words;
}

/* For a team, `count` must be in shared or global memory. */
GG_SHARED int32_t gg_claim_index(int32_t *count)
{
    return GG_IN_TEAM(atomicAdd(count, 1), (*count)++);
}

GG_SHARED bool gg_is_writing_lane(void)
{
    return gg_lane_numbers() == 0;
}

#endif
