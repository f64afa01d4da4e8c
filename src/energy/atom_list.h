/* The atoms within the cut-off of a box of points, sorted by type, for the CPU's vector loops. */
#ifndef GG_ENERGY_ATOM_LIST_H
#define GG_ENERGY_ATOM_LIST_H

#include "base/simd.h"
#include "kernels/geometry/energy/sum.h"

/* Each thread has its own. After the last atom comes a dummy, too far away to add any energy, which
 * pads an odd count to pairs. */
typedef struct {
    alignas(64) float *x; /* Å from the box's centre. The arrays are parts of one allocation */
    float *y, *z;
    float *found[3]; /* the same before they are sorted */
    /* `picked` holds the numbers of the atoms in each zone, from gg_pick_atoms. */
    int32_t *found_type, *picked[GG_OUTSIDE];
    uint32_t *zones; /* scratch of gg_pick_atoms: two bits for each of 16 atoms */
    int32_t count, capacity;

    int32_t *type_end; /* where each type's atoms end in x, y and z */
    int32_t type_capacity;
} gg_atom_list;

/* An empty list for each thread, or NULL without memory. Freeing is safe on NULL. */
gg_atom_list *gg_atom_lists_new(int threads);
void gg_atom_lists_free(gg_atom_list *lists, int threads);

/* Lists the atoms for a box around the grid's point `centre`. False without memory. */
bool gg_gather_atoms(gg_simd simd, const gg_energy_args *args, const double centre[3],
                     const gg_point_box *box, gg_atom_list *list);

/* For each value of a byte, the positions of its set bits in rising order. */
extern int32_t gg_set_bits[256][8];

/* Sorts the numbers of `count` atoms into `list->picked` by their zone (gg_zone_of_atom), for a box
 * that lies at `offset` Å from the origin of `from`. `counts` gets each zone's length. With
 * `is_one_list`, all atoms that are not outside go into the first. */
static inline __attribute__((always_inline)) void
gg_pick_atoms(gg_atom_list *list, float *const from[3], int32_t count, const float offset[3],
              const gg_point_box *given, float near, float cutoff, bool is_one_list,
              int32_t counts[GG_OUTSIDE])
{
    const gg_point_box box = *given;
    const float *x = from[0], *y = from[1], *z = from[2];
    const float ox = offset[0], oy = offset[1], oz = offset[2];
    uint32_t *restrict zones = list->zones;
    for (int32_t n = 0; n < count; n += 16) {
        /* each zone's low bit in the lower half, and its high bit in the upper */
        uint32_t bits = 0;
#pragma omp simd reduction(| : bits)
        for (int k = 0; k < 16; k++) {
            const int32_t zone =
                gg_zone_of_atom(&box, x[n + k] - ox, y[n + k] - oy, z[n + k] - oz, near, cutoff);
            bits |= (uint32_t)((zone | zone << 15) & 0x10001) << k;
        }
        zones[n / 16] = bits;
    }
    zones[count / 16] |= (0xFFFFu << count % 16 & 0xFFFF) * 0x10001; /* the rest are outside */

    int32_t *ends[GG_OUTSIDE] = {list->picked[0], list->picked[1], list->picked[2]};
    const int list_count = is_one_list ? 1 : GG_OUTSIDE;
    for (int32_t n = 0; n < count; n += 8) {
        const unsigned odd = zones[n / 16] >> (n & 8) & 255,
                       high = zones[n / 16] >> (16 + (n & 8)) & 255;
        const unsigned masks[] = {~(is_one_list ? odd & high : odd | high) & 255, odd & ~high,
                                  high & ~odd};
#pragma GCC unroll 3
        for (int zone = 0; zone < list_count; zone++) {
            const int32_t *bits = gg_set_bits[masks[zone]];
#pragma omp simd
            for (int k = 0; k < 8; k++)
                ends[zone][k] = n + bits[k];
            ends[zone] += __builtin_popcount(masks[zone]);
        }
    }
    for (int zone = 0; zone < GG_OUTSIDE; zone++)
        counts[zone] = (int32_t)(ends[zone] - list->picked[zone]);
}

#endif
