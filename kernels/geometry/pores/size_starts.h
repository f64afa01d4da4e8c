/* Where to start the search for each sample's pore size. Comparing a batch of points with cavities
 * and segments gives, for each, the largest sphere known to cover it, and the place on a Voronoi
 * edge from which to grow a larger one. This is float32, with a point in each lane. */
#ifndef GG_KERNELS_GEOMETRY_PORES_SIZE_STARTS_H
#define GG_KERNELS_GEOMETRY_PORES_SIZE_STARTS_H

#include "kernels/geometry/pores/voronoi_edges.h"

/* Å; about as much as a sphere along a straight segment is off the true edge's. */
#define GG_SEGMENT_ERROR 0.03f

/* The block that the points are in, and what it takes to find the periodic images near it. */
typedef struct {
    float centre[3], half[3]; /* fractional */
    float radius;
    float cell[3][3], inverse_height[3], voronoi_extent[3];
} gg_block_f32;

/* Lanes beyond `count` hold any finite point. */
typedef struct {
    gg_block_f32 block;
    int count;
    float min_known; /* at most the `known` of any point */
    /* The points, as seen from the block's centre. */
    gg_floats x[GG_SAMPLE_GROUPS], y[GG_SAMPLE_GROUPS], z[GG_SAMPLE_GROUPS];
    gg_floats known[GG_SAMPLE_GROUPS];    /* the largest radius sure to cover the point; or 0 */
    gg_floats estimate[GG_SAMPLE_GROUPS]; /* the radius that the best segment may give; or 0 */
    gg_floats share[GG_SAMPLE_GROUPS];    /* of the way along that segment, from its smaller end */
    gg_words segment[GG_SAMPLE_GROUPS];   /* its number */
    gg_words key[GG_SAMPLE_GROUPS];       /* and its key */
} gg_size_starts;

GG_SHARED void gg_clear_starts(gg_size_starts *starts, const gg_lattice *lattice,
                               const gg_tile *tile)
{
    memset(starts, 0, sizeof *starts);
    gg_block_f32 *block = &starts->block;
    block->radius = (float)tile->radius;
    for (int k = 0; k < 3; k++) {
        block->centre[k] = (float)tile->centre[k];
        block->half[k] = (float)tile->half[k];
        block->inverse_height[k] = (float)lattice->inverse_height[k];
        block->voronoi_extent[k] = (float)lattice->voronoi_extent[k];
        for (int i = 0; i < 3; i++)
            block->cell[k][i] = (float)lattice->cell.row[k][i];
    }
}

#define GG_FOR_START_GROUPS(group, starts) GG_FOR_GROUPS (group, (starts)->count, GG_SAMPLE_BATCH)

/* Negative where the sphere covers the point. */
GG_SHARED gg_floats gg_powers_of_samples(const gg_size_starts *starts, int group,
                                         gg_sphere_f32 sphere)
{
    const gg_vectors offset = {starts->x[group] - sphere.x, starts->y[group] - sphere.y,
                               starts->z[group] - sphere.z};
    return gg_dots(offset, offset) - sphere.radius * sphere.radius;
}

/* Compares the points with one image of a segment, whose end spheres are seen from the block's
 * centre. Along a segment a point's power is almost linear, and the sphere stops covering the point
 * where that passes 0. Such a place is a local optimum, so GG_SEGMENT_ERROR is added to its
 * estimate. It then wins a near tie against a segment that covers the point right to its end, and
 * so only leads on to another. */
GG_SHARED void gg_compare_with_image(gg_size_starts *starts, gg_sphere_f32 smaller,
                                     gg_sphere_f32 larger, float reach, uint32_t number,
                                     uint32_t key)
{
    const float max_power = GG_SEGMENT_ERROR * smaller.radius; /* bridges gaps between segments */
    const float most = larger.radius + 2 * GG_SEGMENT_ERROR;
    const gg_sphere_f32 bound = {larger.x, larger.y, larger.z, reach + GG_SEGMENT_ERROR};
    GG_FOR_START_GROUPS (group, starts) {
        /* An estimate below the known radius would never be used. */
        const gg_floats known = starts->known[group];
        const gg_flags is_near =
            (gg_powers_of_samples(starts, group, bound) <= 0) & (known <= most);
        if (!gg_flag_bits(is_near))
            continue;
        const gg_floats best = starts->estimate[group];
        const gg_floats from = gg_powers_of_samples(starts, group, smaller);
        const gg_floats to = gg_powers_of_samples(starts, group, larger);
        const gg_flags covers = to <= 0, may_win = is_near & (covers | (from <= max_power));
        starts->known[group] =
            gg_lanes_max(gg_select(covers, gg_splat(larger.radius), known), known);
        if (!gg_flag_bits(may_win & (best <= most)))
            continue;
        const gg_floats share =
            gg_select(covers, gg_splat(1), gg_select(from < 0, from / (from - to), gg_splat(0)));
        const gg_floats estimate = smaller.radius + share * (larger.radius - smaller.radius) +
                                   gg_select(covers, gg_splat(0), gg_splat(GG_SEGMENT_ERROR));
        const gg_flags wins =
            may_win & ((estimate > best) | ((estimate == best) & (starts->key[group] < key)));
        const gg_words mask = gg_flag_mask(wins);
        starts->estimate[group] = gg_select(wins, estimate, best);
        starts->share[group] = gg_select(wins, share, starts->share[group]);
        starts->segment[group] = (number & mask) | (starts->segment[group] & ~mask);
        starts->key[group] = (key & mask) | (starts->key[group] & ~mask);
    }
}

/* Raises the known radius of the points that a free sphere covers. */
GG_SHARED void gg_compare_with_sphere(gg_size_starts *starts, gg_sphere_f32 sphere)
{
    GG_FOR_START_GROUPS (group, starts) {
        const gg_flags covers = gg_powers_of_samples(starts, group, sphere) <= 0;
        starts->known[group] = gg_lanes_max(gg_select(covers, gg_splat(sphere.radius), gg_splat(0)),
                                            starts->known[group]);
    }
}

/* The lattice shifts that may bring a segment near a block. */
typedef struct {
    float offset[3]; /* fractional, from the block's centre to the segment's larger end */
    int32_t first[3], last[3];
} gg_near_images;

/* False if there are none. */
GG_SHARED bool gg_find_near_images(const gg_block_f32 *block, const gg_segment *segment,
                                   gg_near_images *near)
{
    const float reach = segment->reach + GG_SEGMENT_ERROR;
    const float centre[3] = {segment->larger.x, segment->larger.y, segment->larger.z};
    bool are_any = true;
    for (int k = 0; k < 3; k++) {
        const float span =
            block->half[k] + gg_min_f32(reach * block->inverse_height[k], block->voronoi_extent[k]);
        /* The offset is under one cell, so adding 1 makes the conversions round down. */
        near->offset[k] = centre[k] - block->centre[k];
        near->first[k] = 1 - (int32_t)(span - near->offset[k] + 1);
        near->last[k] = (int32_t)(span + near->offset[k] + 1) - 1;
        are_any &= near->first[k] <= near->last[k];
    }
    return are_any;
}

/* Compares the points with each image of the segment that comes near the block. A negative `number`
 * marks a cavity, whose two ends are the same. */
GG_SHARED void gg_compare_with_segment(gg_size_starts *starts, const gg_segment *segment,
                                       int32_t number)
{
    const gg_block_f32 *block = &starts->block;
    gg_near_images near;
    if (segment->larger.radius + 2 * GG_SEGMENT_ERROR < starts->min_known ||
        !gg_find_near_images(block, segment, &near))
        return;
    const float reach = segment->reach + GG_SEGMENT_ERROR + block->radius;
    for (int32_t i = near.first[0]; i <= near.last[0]; i++)
        for (int32_t j = near.first[1]; j <= near.last[1]; j++)
            for (int32_t k = near.first[2]; k <= near.last[2]; k++) {
                float at[3];
                for (int axis = 0; axis < 3; axis++)
                    at[axis] = (near.offset[0] - (float)i) * block->cell[0][axis] +
                               (near.offset[1] - (float)j) * block->cell[1][axis] +
                               (near.offset[2] - (float)k) * block->cell[2][axis];
                if (at[0] * at[0] + at[1] * at[1] + at[2] * at[2] > reach * reach)
                    continue;
                const gg_sphere_f32 back = segment->smaller;
                const gg_sphere_f32 larger = {at[0], at[1], at[2], segment->larger.radius};
                const gg_sphere_f32 smaller = {at[0] + back.x, at[1] + back.y, at[2] + back.z,
                                               back.radius};
                if (number < 0)
                    gg_compare_with_sphere(starts, larger);
                else
                    gg_compare_with_image(starts, smaller, larger, segment->reach, (uint32_t)number,
                                          (uint32_t)segment->key);
            }
}

GG_SHARED void gg_compare_with_cavity(gg_size_starts *starts, const gg_lattice *lattice,
                                      const gg_sphere_f64 *cavity)
{
    const gg_segment both_ends = gg_segment_between(lattice, cavity, cavity);
    gg_compare_with_segment(starts, &both_ends, -1);
}

#endif
