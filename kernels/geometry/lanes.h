/* Lanes: several float32 values that take each step together, such as a tile's atoms or samples.
 * On the host they are a vector register. On the device they are a team of threads in a warp, if
 * the file defines GG_TEAM_THREADS, and otherwise each thread is one lane on its own.
 *
 * Only values of the types here differ from lane to lane. The threads of a team repeat all other
 * work, and so take the same branches. Every operation rounds as IEEE 754 says, and no result may
 * depend on the number of lanes. */
#ifndef GG_KERNELS_GEOMETRY_LANES_H
#define GG_KERNELS_GEOMETRY_LANES_H

#include <string.h>

#include "kernels/geometry/scalar.h"

/* The types take C's operators, with a scalar on either side. Comparisons give gg_flags, which take
 * & and |. */
#ifdef __CUDACC__
#include "kernels/geometry/lanes_device.h"
#else
#include "kernels/geometry/lanes_host.h"
#endif

/* Both files define:
 *
 *   gg_lane_numbers()             0, 1, 2 and so on
 *   gg_splat(x)                   x in every lane
 *   gg_to_floats(ints)            the numbers, taken as signed
 *   gg_lanes_sqrt, _abs, _min and _max
 *   gg_approx_sqrt, gg_approx_ratio(a, b)       on the device off by two roundings; only for
 * sifting gg_select(flags, a, b)        a where the flag is set, and b elsewhere
 *   gg_flag_mask(flags)           all bits where the flag is set, and none elsewhere
 *   gg_flag_bits(flags)           bit n for lane n
 *   gg_lowest_lane(floats)        the least value
 *   gg_common_bits(words)         the bits that are set in every lane
 *   gg_float_at(groups, n)        value n of an array of groups of lanes; gg_word_at likewise
 *   gg_set_word(groups, n, word)  sets one
 *   gg_floats_at(groups, count, numbers)      the value of each lane's number, of `count` values
 *   gg_read_words(from, count)    as many as there are lanes; beyond `count` the first repeats
 *   gg_write_words(to, words, bits)           those of the set bits, without gaps
 *   gg_append_floats(groups, count, capacity, values, bits)   the same, after `count` values
 *   GG_SHARE_BITS(lane, bits)     a loop over the set bits, in which each thread takes its own lane
 *   gg_own_word(words, lane)      that lane's word; nothing else of these may be used in such a
 * loop gg_claim_index(count)          returns *count and adds 1, in such a loop gg_sync_lanes()
 * makes the team's writes visible to all of it gg_is_writing_lane()          true in one of the
 * threads that repeat each other's work */

/* A short list has a bit for each member, and fills at most so many groups of lanes. */
enum { GG_SHORT_LIST = 32, GG_SHORT_GROUPS = GG_SHORT_LIST / GG_LANES };

/* The groups that hold `count` values, in an array with room for `capacity`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define GG_FOR_GROUPS(group, count, capacity)                                                      \
    GG_UNROLL_GROUPS                                                                               \
    for (int group = 0; (group) < (capacity) / GG_LANES && (group)*GG_LANES < (count); (group)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The numbers of the set bits, lowest first. */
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

GG_SHARED void gg_add_once(int64_t *sum, int64_t amount)
{
    if (gg_is_writing_lane())
        gg_atomic_add(sum, amount);
}

/* On the device, an index that is known only at run time would take the array out of registers. */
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
