/* Quasi-random sample points in a tile, and which of them are free. Each tile shifts its samples by
 * a hash of its position, so the errors of tiles do not add up, however symmetric the crystal. */
#ifndef GG_KERNELS_GEOMETRY_PORES_SAMPLES_H
#define GG_KERNELS_GEOMETRY_PORES_SAMPLES_H

#include "kernels/geometry/pores/atom_lanes.h"

/* Samples are taken in batches. Any multiple of GG_LANES will do as their size, and gives the same
 * sums. */
#ifdef __CUDACC__ /* few enough to stay in registers */
enum { GG_SAMPLE_BATCH = GG_LANES == 1 ? 8 : 64 };
#else
enum { GG_SAMPLE_BATCH = 256 };
#endif
enum { GG_SAMPLE_GROUPS = GG_SAMPLE_BATCH / GG_LANES };

/* The tile's share of the cell's volume. */
GG_SHARED double gg_tile_share(const gg_tile *tile)
{
    return 8 * tile->half[0] * tile->half[1] * tile->half[2];
}

/* How many of the cell's `total` samples the tile takes, rounded up to a multiple of 8. */
GG_SHARED int32_t gg_sample_count(const gg_tile *tile, int32_t total)
{
    return ((int32_t)(gg_tile_share(tile) * total / 8) + 1) * 8;
}

GG_SHARED uint64_t gg_hash_point(const double point[3])
{
    uint64_t hash = 0, bits;
    for (int k = 0; k < 3; k++) {
        memcpy(&bits, &point[k], sizeof bits);
        hash = gg_mix(hash + bits);
    }
    return hash;
}

typedef struct {
    uint32_t start[3];
    gg_edges_f32 edges;
} gg_sampler;

GG_SHARED gg_sampler gg_sampler_of(const gg_tile *tile, const gg_box *box)
{
    const uint64_t seed = gg_hash_point(tile->centre);
    const gg_sampler sampler = {
        {(uint32_t)gg_mix(seed), (uint32_t)gg_mix(seed + 1), (uint32_t)gg_mix(seed + 2)},
        gg_edges_of(box)};
    return sampler;
}

/* A group of samples, from number `first` on, as seen from the tile's centre. They are a Kronecker
 * sequence. Its steps were chosen by a search, such that n points find a curved body's share of a
 * box to about 0.4 / n^(2/3), for any n up to 400,000. */
GG_SHARED gg_vectors gg_samples_from(const gg_sampler *sampler, int32_t first)
{
    const uint32_t step[3] = {0x4F7E501Du, 0x951EF783u, 0xC648D997u};
    gg_floats at[3], point[3];
    for (int k = 0; k < 3; k++)
        at[k] = gg_to_floats(gg_lane_numbers() * step[k] +
                             (sampler->start[k] + (uint32_t)first * step[k]));
    for (int k = 0; k < 3; k++)
        point[k] = at[0] * (sampler->edges.row[0][k] * 0x1p-31f) +
                   at[1] * (sampler->edges.row[1][k] * 0x1p-31f) +
                   at[2] * (sampler->edges.row[2][k] * 0x1p-31f);
    const gg_vectors points = {point[0], point[1], point[2]};
    return points;
}

/* The lanes of a group that hold one of `count` values. */
GG_SHARED uint32_t gg_lanes_in_use(int32_t count, int group)
{
    return gg_first_bits(gg_min_int(count - group * GG_LANES, GG_LANES));
}

/* Sets `bits`, group by group, for those of `count` points of a tile that are over `probe` from
 * every atom. The arrays have room for `capacity` points. `lowest` is scratch space, for the lowest
 * gg_power of any atom at each point. */
GG_SHARED void gg_find_free_samples(const gg_pore_space *space, const gg_tile *tile,
                                    const gg_box *box, double probe, const gg_vectors *points,
                                    int32_t count, int32_t capacity, gg_floats *lowest,
                                    uint32_t *bits)
{
    const gg_edges_f32 edges = gg_edges_of(box);
    GG_FOR_GROUPS (group, count, capacity)
        lowest[group] = gg_splat(INFINITY);
    for (int32_t first = 0; first < tile->count; first += GG_LANES) {
        gg_atom_lanes atoms = gg_tile_atoms(space, tile, first, box->centre);
        atoms.radius += (float)probe;
        const gg_floats powers =
            (gg_dots(atoms.centre, atoms.centre) - atoms.radius * atoms.radius) * 0.5f;
        GG_FOR_BITS (lane, gg_flag_bits(gg_may_reach_box(&edges, atoms.centre, atoms.radius)) &
                               gg_first_bits(tile->count - first)) {
            const float centre[3] = {gg_float_at(&atoms.centre.x, lane),
                                     gg_float_at(&atoms.centre.y, lane),
                                     gg_float_at(&atoms.centre.z, lane)};
            const float power = gg_float_at(&powers, lane);
            GG_FOR_GROUPS (group, count, capacity)
                lowest[group] =
                    gg_lanes_min(power - gg_dots_with(points[group], centre), lowest[group]);
        }
    }
    GG_FOR_GROUPS (group, count, capacity)
        bits[group] = gg_flag_bits(lowest[group] > gg_dots(points[group], points[group]) * -0.5f) &
                      gg_lanes_in_use(count, group);
}

/* The position of the sample in one lane of a group that is seen from `origin`. */
GG_SHARED void gg_sample_point(const gg_vectors *group, uint32_t lane, const double origin[3],
                               double point[3])
{
    point[0] = origin[0] + gg_float_at(&group->x, lane);
    point[1] = origin[1] + gg_float_at(&group->y, lane);
    point[2] = origin[2] + gg_float_at(&group->z, lane);
}

#endif
