/* SIMD lanes: GG_LANES float32 values that take each step together, such as a tile's atoms or
 * samples. On the host they are a vector register. On the device they are a team of neighbouring
 * threads in a warp if the .cu file defines GG_TEAM_THREADS; otherwise each thread works alone,
 * with one lane. A longer array is held as groups of GG_LANES values.
 *
 * Only values of the types here differ from lane to lane. The threads of a team repeat all other
 * work, and so take the same branches. Every operation but gg_approx_* rounds as IEEE 754 says, and
 * no result may depend on the number of lanes. */
#ifndef GG_KERNELS_GEOMETRY_LANES_H
#define GG_KERNELS_GEOMETRY_LANES_H

#include <string.h>

#include "kernels/geometry/scalar.h"

/* gg_floats and gg_words (uint32) take C's operators, with a scalar on either side. Comparisons
 * give gg_flags, which take & and |. */
#ifdef __CUDACC__
#include "kernels/geometry/lanes_device.h"
#else
#include "kernels/geometry/lanes_host.h"
#endif

/* Both files define these. In a `bits`, bit n stands for lane n.
 *
 *   gg_lane_numbers()          0, 1, 2 and so on
 *   gg_splat(x)                x in every lane
 *   gg_to_floats(words)        the numbers, taken as signed
 *   gg_lanes_sqrt, gg_lanes_abs, gg_lanes_min, gg_lanes_max
 *   gg_approx_sqrt(a), gg_approx_ratio(a, b)
 *                              on the device off by two roundings, so only for filters
 *   gg_select(flags, a, b)     a where the flag is set, and b elsewhere
 *   gg_flag_mask(flags)        a word of ones where the flag is set, and 0 elsewhere
 *   gg_flag_bits(flags)        the flags as `bits`
 *   gg_lowest_lane(floats)     the least value
 *   gg_common_bits(words)      the bitwise and of all lanes
 *
 * For arrays of groups, and plain arrays:
 *
 *   gg_float_at(groups, n), gg_word_at(groups, n), gg_set_word(groups, n, word)
 *                              value n, which on the device is below 32
 *   gg_floats_at(groups, count, numbers)
 *                              in each lane, the value with that lane's number, of `count` values
 *   gg_read_words(from, count) a word for each lane; the first also fills those beyond `count`
 *   gg_write_words(to, words, bits)
 *                              writes the lanes of the set bits, without gaps
 *   gg_append_floats(groups, count, capacity, values, bits)
 *                              the same, after the `count` values that the groups hold
 *
 * For a team of threads. On the host these are a plain loop, or nothing:
 *
 *   gg_sync_lanes()            makes the team's writes visible to all of it
 *   gg_is_writing_lane()       true in just one thread of the team
 *   GG_SHARE_BITS(lane, bits)  a loop over the set bits, in which each thread takes only its own
 *                              lane. Of all the above, its body may use none, but only these:
 *   gg_own_word(words, lane)   that lane's word
 *   gg_claim_index(count)      returns *count and adds 1 to it, atomically within the team */

/* A short list has at most 32 members, so that a uint32_t can hold any set of them. */
enum { GG_SHORT_LIST = 32, GG_SHORT_GROUPS = GG_SHORT_LIST / GG_LANES };

/* A loop over the groups that hold `count` values, in an array with room for `capacity`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define GG_FOR_GROUPS(group, count, capacity)                                                      \
    GG_UNROLL_GROUPS                                                                               \
    for (int group = 0; (group) < (capacity) / GG_LANES && (group)*GG_LANES < (count); (group)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A loop over the numbers of the set bits, lowest first. */
#define GG_FOR_BITS(n, bits)                                                                       \
    for (uint32_t n##_left = (bits), n; n##_left && ((n) = gg_lowest_bit(n##_left), true);         \
         n##_left &= n##_left - 1)

/* The lowest `count` bits, or all 32. `count` is above 0. */
GG_SHARED uint32_t gg_first_bits(int32_t count)
{
    return ~0u >> (32 - gg_min_int(count, 32));
}

/* The flags of one group of a short list, as the bits of its members. */
GG_SHARED uint32_t gg_group_bits(gg_flags flags, int group)
{
    return gg_flag_bits(flags) << group * GG_LANES;
}

/* Adds an amount that every thread of the team has, once for the whole team. */
GG_SHARED void gg_add_once(int64_t *sum, int64_t amount)
{
    if (gg_is_writing_lane())
        gg_atomic_add(sum, amount);
}

/* values[n]. On the device, an index that is known only at run time would take the array out of
 * registers. */
GG_SHARED float gg_one_of_four(const float values[4], int n)
{
#ifdef __CUDA_ARCH__
    return n & 2 ? (n & 1 ? values[3] : values[2]) : (n & 1 ? values[1] : values[0]);
#else
    return values[n];
#endif
}

/* A vector in each lane. */
typedef struct {
    gg_floats x, y, z;
} gg_vectors;

GG_SHARED gg_floats gg_dots(gg_vectors a, gg_vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

GG_SHARED gg_floats gg_dots_with(gg_vectors a, const float b[3])
{
    return a.x * b[0] + a.y * b[1] + a.z * b[2];
}

GG_SHARED gg_vectors gg_crosses(gg_vectors a, gg_vectors b)
{
    const gg_vectors across = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return across;
}

GG_SHARED gg_vectors gg_scaled(gg_vectors a, gg_floats factor)
{
    const gg_vectors scaled = {a.x * factor, a.y * factor, a.z * factor};
    return scaled;
}

/* a + factor * b. */
GG_SHARED gg_vectors gg_moved(gg_vectors a, gg_floats factor, gg_vectors b)
{
    const gg_vectors moved = {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
    return moved;
}

GG_SHARED gg_vectors gg_differences(gg_vectors a, gg_vectors b)
{
    const gg_vectors differences = {a.x - b.x, a.y - b.y, a.z - b.z};
    return differences;
}

GG_SHARED gg_vectors gg_offsets_from(gg_vectors a, const float origin[3])
{
    const gg_vectors offsets = {a.x - origin[0], a.y - origin[1], a.z - origin[2]};
    return offsets;
}

GG_SHARED void gg_to_f32(const double from[3], float to[3])
{
    for (int k = 0; k < 3; k++)
        to[k] = (float)from[k];
}

/* `out` must be neither `a` nor `b`. */
GG_SHARED void gg_cross_f32(const float a[3], const float b[3], float out[3])
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

GG_SHARED float gg_dot_f32(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

#endif
