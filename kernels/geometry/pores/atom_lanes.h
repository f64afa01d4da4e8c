/* A tile's atoms in float32, one in each lane. They serve floating-point filters: tests with a
 * margin for rounding, which rule out what cannot matter. The few atoms that pass are taken again
 * in float64. */
#ifndef GG_KERNELS_GEOMETRY_PORES_ATOM_LANES_H
#define GG_KERNELS_GEOMETRY_PORES_ATOM_LANES_H

#include "kernels/geometry/lanes.h"
#include "kernels/geometry/pores/space.h"

/* A bound on the error of a short float32 calculation, as a share of its largest term. It allows
 * for 16 roundings. */
#define GG_F32_ERROR 1e-6f

typedef struct {
    gg_vectors centre;
    gg_floats radius;
} gg_atom_lanes;

/* gg_image_from for each lane. Subtracting in float64 keeps the precision in a large cell. */
GG_SHARED gg_atom_lanes gg_images_from(const gg_pore_space *space, gg_words images,
                                       const double origin[3])
{
    gg_atom_lanes atoms;
#if defined(__CUDACC__)
    const gg_sphere_f64 atom = gg_image_from(space, images, origin);
    atoms = {{(float)atom.centre[0], (float)atom.centre[1], (float)atom.centre[2]},
             (float)atom.radius};
#elif defined(__AVX2__)
    const __m256d from = {origin[0], origin[1], origin[2], 0};
    __m128 spheres[GG_LANES];
    for (int lane = 0; lane < GG_LANES; lane++)
        spheres[lane] =
            _mm256_cvtpd_ps(_mm256_loadu_pd(space->atoms[images[lane] / GG_SHIFTS].centre) +
                            _mm256_loadu_pd(space->shifts[images[lane] % GG_SHIFTS].centre) - from);
    /* From a sphere in each register to a coordinate in each. */
    __m256 rows[4];
    for (int n = 0; n < 4; n++)
        rows[n] = _mm256_set_m128(spheres[n + 4], spheres[n]);
    const __m256 xy[2] = {_mm256_unpacklo_ps(rows[0], rows[1]),
                          _mm256_unpacklo_ps(rows[2], rows[3])};
    const __m256 zr[2] = {_mm256_unpackhi_ps(rows[0], rows[1]),
                          _mm256_unpackhi_ps(rows[2], rows[3])};
    atoms.centre.x = _mm256_shuffle_ps(xy[0], xy[1], _MM_SHUFFLE(1, 0, 1, 0));
    atoms.centre.y = _mm256_shuffle_ps(xy[0], xy[1], _MM_SHUFFLE(3, 2, 3, 2));
    atoms.centre.z = _mm256_shuffle_ps(zr[0], zr[1], _MM_SHUFFLE(1, 0, 1, 0));
    atoms.radius = _mm256_shuffle_ps(zr[0], zr[1], _MM_SHUFFLE(3, 2, 3, 2));
#else
    for (int lane = 0; lane < GG_LANES; lane++) {
        const gg_sphere_f64 atom = gg_image_from(space, images[lane], origin);
        atoms.centre.x[lane] = (float)atom.centre[0];
        atoms.centre.y[lane] = (float)atom.centre[1];
        atoms.centre.z[lane] = (float)atom.centre[2];
        atoms.radius[lane] = (float)atom.radius;
    }
#endif
    return atoms;
}

/* A group of the tile's atoms, from number `first` on, as seen from `origin`. Atom `first` also
 * fills any lanes beyond the end of the list. */
GG_SHARED gg_atom_lanes gg_tile_atoms(const gg_pore_space *space, const gg_tile *tile,
                                      int32_t first, const double origin[3])
{
    return gg_images_from(
        space, gg_read_words(space->images + tile->first + first, tile->count - first), origin);
}

/* Up to GG_SHORT_LIST of a tile's atoms. */
typedef struct {
    int count;
    gg_floats x[GG_SHORT_GROUPS], y[GG_SHORT_GROUPS], z[GG_SHORT_GROUPS], radius[GG_SHORT_GROUPS];
} gg_short_list;

#define GG_FOR_LIST_GROUPS(group, list) GG_FOR_GROUPS (group, (list)->count, GG_SHORT_LIST)

/* Loads the tile's atoms from number `first` on, as seen from `origin`. */
GG_SHARED void gg_load_short_list(gg_short_list *list, const gg_pore_space *space,
                                  const gg_tile *tile, int32_t first, const double origin[3])
{
    list->count = gg_min_int(tile->count - first, GG_SHORT_LIST);
    GG_FOR_LIST_GROUPS (group, list) {
        const gg_atom_lanes atoms = gg_tile_atoms(space, tile, first + group * GG_LANES, origin);
        list->x[group] = atoms.centre.x;
        list->y[group] = atoms.centre.y;
        list->z[group] = atoms.centre.z;
        list->radius[group] = atoms.radius;
    }
}

GG_SHARED gg_vectors gg_listed_centres(const gg_short_list *list, int group)
{
    const gg_vectors centres = {list->x[group], list->y[group], list->z[group]};
    return centres;
}

GG_SHARED void gg_listed_centre(const gg_short_list *list, uint32_t n, float centre[3])
{
    centre[0] = gg_float_at(list->x, n);
    centre[1] = gg_float_at(list->y, n);
    centre[2] = gg_float_at(list->z, n);
}

/* In each lane, the atom of the list that has that lane's number. */
GG_SHARED gg_atom_lanes gg_pick_atoms(const gg_short_list *list, gg_words numbers)
{
    const gg_atom_lanes atoms = {{gg_floats_at(list->x, list->count, numbers),
                                  gg_floats_at(list->y, list->count, numbers),
                                  gg_floats_at(list->z, list->count, numbers)},
                                 gg_floats_at(list->radius, list->count, numbers)};
    return atoms;
}

/* Pairs or triples of a short list's atoms, one in each of the first `count` lanes. A lane has a
 * byte for each atom's number, with the last atom's lowest. */
typedef struct {
    gg_words numbers;
    int count;
} gg_tuples;

GG_SHARED gg_tuples gg_no_tuples(void)
{
    const gg_tuples none = {gg_lane_numbers() * 0, 0};
    return none;
}

/* Adds tuples until the lanes are full. Each has the atoms in the bytes of `others`, and then one
 * from the set `*lasts`, which is taken out of that set. */
GG_SHARED void gg_add_tuples(gg_tuples *tuples, uint32_t others, uint32_t *lasts)
{
    for (; *lasts && tuples->count < GG_LANES; *lasts &= *lasts - 1)
        gg_set_word(&tuples->numbers, (uint32_t)tuples->count++,
                    others << 8 | (uint32_t)gg_lowest_bit(*lasts));
}

/* A box's half-edges. */
typedef struct {
    float row[3][3];
} gg_edges_f32;

GG_SHARED gg_edges_f32 gg_edges_of(const gg_box *box)
{
    gg_edges_f32 edges;
    for (int k = 0; k < 3; k++)
        gg_to_f32(box->edge.row[k], edges.row[k]);
    return edges;
}

/* Each vector's products with the three rows. */
GG_SHARED gg_vectors gg_along_edges(const gg_edges_f32 *edges, gg_vectors v)
{
    const gg_vectors along = {gg_dots_with(v, edges->row[0]), gg_dots_with(v, edges->row[1]),
                              gg_dots_with(v, edges->row[2])};
    return along;
}

GG_SHARED gg_floats gg_l1_norms(gg_vectors v)
{
    return gg_lanes_abs(v.x) + gg_lanes_abs(v.y) + gg_lanes_abs(v.z);
}

/* Turns an offset from a tile's centre into coordinates that run from -1 to 1 across the tile. */
typedef struct {
    gg_edges_f32 rows;
    float per_angstrom[3]; /* the rows' lengths */
} gg_tile_frame;

/* The frame of the tile after each of its faces has been moved out by `slack` Å. */
GG_SHARED gg_tile_frame gg_frame_of(const gg_lattice *lattice, const gg_tile *tile, float slack)
{
    gg_tile_frame frame;
    for (int k = 0; k < 3; k++) {
        const float inverse_height = (float)lattice->inverse_height[k];
        const float scale = 1 / ((float)tile->half[k] + slack * inverse_height);
        frame.per_angstrom[k] = inverse_height * scale;
        for (int i = 0; i < 3; i++)
            frame.rows.row[k][i] = (float)lattice->inverse.row[i][k] * scale;
    }
    return frame;
}

/* Flags the points that are over `slack` Å outside the frame's tile. */
GG_SHARED gg_flags gg_are_outside(const gg_tile_frame *frame, gg_vectors points, gg_floats slack)
{
    const gg_vectors at = gg_along_edges(&frame->rows, points);
    return (gg_lanes_abs(at.x) > 1 + slack * frame->per_angstrom[0]) |
           (gg_lanes_abs(at.y) > 1 + slack * frame->per_angstrom[1]) |
           (gg_lanes_abs(at.z) > 1 + slack * frame->per_angstrom[2]);
}

/* gg_may_reach for each lane. */
GG_SHARED gg_flags gg_may_reach_box(const gg_edges_f32 *edges, gg_vectors centre, gg_floats radius)
{
    const gg_floats squared = gg_dots(centre, centre);
    const gg_floats gap = squared * (1 - GG_F32_ERROR) - gg_l1_norms(gg_along_edges(edges, centre));
    return gap * gg_lanes_abs(gap) <= radius * radius * squared * (1 + 2 * GG_F32_ERROR);
}

/* The power of a point with respect to a sphere is its squared distance from the centre, less the
 * squared radius; it is negative inside. This is half of that, for the points of a box, less the
 * term |point|² / 2 that all spheres share. What is left is linear in the point's coordinates,
 * which run from -1 to 1 across the box. */
typedef struct {
    float value, slope[3];
} gg_power;

typedef struct {
    gg_floats value[GG_SHORT_GROUPS], slope[3][GG_SHORT_GROUPS];
} gg_powers;

/* For the atoms, as seen from the box's centre, with `growth` added to their radii. */
GG_SHARED void gg_find_powers(gg_powers *powers, const gg_short_list *atoms, const gg_box *box,
                              float growth)
{
    const gg_edges_f32 edges = gg_edges_of(box);
    GG_FOR_LIST_GROUPS (group, atoms) {
        const gg_vectors centre = gg_listed_centres(atoms, group);
        const gg_vectors along = gg_along_edges(&edges, centre);
        const gg_floats radius = atoms->radius[group] + growth;
        powers->value[group] = (gg_dots(centre, centre) - radius * radius) * 0.5f;
        powers->slope[0][group] = -along.x;
        powers->slope[1][group] = -along.y;
        powers->slope[2][group] = -along.z;
    }
}

GG_SHARED gg_power gg_power_at(const gg_powers *powers, uint32_t n)
{
    gg_power power = {gg_float_at(powers->value, n), {0, 0, 0}};
    for (int k = 0; k < 3; k++)
        power.slope[k] = gg_float_at(powers->slope[k], n);
    return power;
}

/* For each sphere of a group: the most that its power less `other` changes between the box's centre
 * and a corner. */
GG_SHARED gg_floats gg_power_variation(const gg_powers *powers, int group, gg_power other)
{
    const gg_vectors slopes = {powers->slope[0][group], powers->slope[1][group],
                               powers->slope[2][group]};
    return gg_l1_norms(gg_offsets_from(slopes, other.slope));
}

/* How far from a point of the padded tile the centre of a listed atom can be, in Å. */
GG_SHARED float gg_list_reach(const gg_pore_space *space, const gg_tile *tile)
{
    return (float)(tile->clearance + 3.3 * tile->radius) + space->lattice.largest_radius;
}

#endif
