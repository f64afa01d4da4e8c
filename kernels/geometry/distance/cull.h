/* Which atoms can be the nearest anywhere in a tile of grid points. docs/field.md has the proof. */
#ifndef GG_KERNELS_GEOMETRY_DISTANCE_CULL_H
#define GG_KERNELS_GEOMETRY_DISTANCE_CULL_H

#include <string.h>

#include "kernels/geometry/layout.h"
#include "kernels/geometry/scalar.h"

/* Points along each edge of the smallest tile. */
enum { GG_LEAF = 8, GG_LEAF_POINTS = GG_LEAF * GG_LEAF * GG_LEAF };

/* Rounds up to a multiple of GG_LEAF. */
GG_SHARED int32_t gg_whole_leaves(int32_t points)
{
    return GG_DIVIDE_UP(points, GG_LEAF) * GG_LEAF;
}

GG_SHARED float gg_centre_squared(gg_sphere_f32 s)
{
    return gg_multiply_add_f32(s.z, s.z, gg_multiply_add_f32(s.y, s.y, s.x * s.x));
}

/* Distance from the origin to the sphere's centre. */
GG_SHARED float gg_centre_distance(gg_sphere_f32 s)
{
    return gg_sqrt_f32(gg_centre_squared(s));
}

GG_SHARED gg_sphere_f32 gg_seen_from(gg_sphere_f32 s, const float place[3])
{
    gg_sphere_f32 moved = {s.x - place[0], s.y - place[1], s.z - place[2], s.radius};
    return moved;
}

/* Where (i, j, k) steps lead, in Å. In gg_sampling's frame, three of the nine terms are zero. */
GG_SHARED void gg_step_offset(const gg_sampling *grid, float i, float j, float k, float out[3])
{
    out[0] = i * grid->step[0][0];
    out[1] = gg_multiply_add_f32(k, grid->step[2][1], i * grid->step[0][1]);
    out[2] = gg_multiply_add_f32(k, grid->step[2][2], i * grid->step[0][2]) + j * grid->step[1][2];
}

/* A block of grid points. Tiles are anchored to the grid's indices and cut off at its ends, so
 * that no value depends on how the work is divided. */
typedef struct {
    int32_t first[3], count[3];
    float half[3];                      /* steps from the centre to the outermost points */
    float radius;                       /* Å; the longest half-diagonal */
    float edge_a[3], edge_b, edge_c[2]; /* Å, without the terms that the frame makes zero */
} gg_grid_tile;

GG_SHARED gg_grid_tile gg_tile_at(const gg_sampling *grid, const int32_t first[3],
                                  const int32_t size[3])
{
    gg_grid_tile tile;
    for (int k = 0; k < 3; k++) {
        tile.first[k] = first[k];
        tile.count[k] = gg_min_int(size[k], grid->shape[k] - first[k]);
        tile.half[k] = 0.5f * (float)(tile.count[k] - 1);
    }
    float a = tile.half[0], b = tile.half[1], c = tile.half[2];
    const float *gram = grid->gram;
    float ab = a * b * gram[3], ac = a * c * gram[4], bc = b * c * gram[5];
    tile.radius = gg_sqrt_f32(a * a * gram[0] + b * b * gram[1] + c * c * gram[2] +
                              2 * gg_max_f32(fabsf(ac + bc) + ab, fabsf(ac - bc) - ab));
    for (int k = 0; k < 3; k++)
        tile.edge_a[k] = 2 * a * grid->step[0][k];
    tile.edge_b = 2 * b * grid->step[1][2];
    tile.edge_c[0] = 2 * c * grid->step[2][1];
    tile.edge_c[1] = 2 * c * grid->step[2][2];
    return tile;
}

/* The grid's first leaf. No other is larger, so its shape, moved there, serves to cull for any. */
GG_SHARED gg_grid_tile gg_first_leaf(const gg_sampling *grid)
{
    const int32_t first[3] = {0, 0, 0}, size[3] = {GG_LEAF, GG_LEAF, GG_LEAF};
    return gg_tile_at(grid, first, size);
}

/* The fractional position, wrapped into the cell, of the grid point (i, j, k). */
GG_SHARED void gg_point_in_cell(const gg_sampling *grid, double i, double j, double k,
                                double frac[3])
{
    double index[3] = {i, j, k};
    gg_transform(index, &grid->frac_step, frac);
    for (int axis = 0; axis < 3; axis++)
        frac[axis] = gg_wrap(grid->frac_origin[axis] + frac[axis]);
}

GG_SHARED void gg_tile_centre(const gg_sampling *grid, const gg_grid_tile *tile, double frac[3])
{
    gg_point_in_cell(grid, tile->first[0] + (double)tile->half[0],
                     tile->first[1] + (double)tile->half[1], tile->first[2] + (double)tile->half[2],
                     frac);
}

/* How far the tile reaches from its centre along each fractional axis. */
GG_SHARED void gg_tile_extent(const gg_sampling *grid, const gg_grid_tile *tile, double extent[3])
{
    for (int k = 0; k < 3; k++)
        extent[k] = tile->half[0] * fabs(grid->frac_step.row[0][k]) +
                    tile->half[1] * fabs(grid->frac_step.row[1][k]) +
                    tile->half[2] * fabs(grid->frac_step.row[2][k]);
}

/* No atom whose centre is further than this from the tile's can be nearest in it.
 * `bound` is at least the field at the tile's centre. */
GG_SHARED float gg_tile_reach(const gg_lattice *lattice, const gg_grid_tile *tile, float bound)
{
    return bound + lattice->largest_radius + 2 * tile->radius;
}

/* The place `steps` past the grid point `first`, in Å from the centre of `outer`. */
GG_SHARED void gg_place_in_tile(const gg_sampling *grid, const gg_grid_tile *outer,
                                const int32_t first[3], const float steps[3], float place[3])
{
    float from_centre[3];
    for (int k = 0; k < 3; k++)
        from_centre[k] = (float)(first[k] - outer->first[k]) + (steps[k] - outer->half[k]);
    gg_step_offset(grid, from_centre[0], from_centre[1], from_centre[2], place);
}

/* Sorts spheres roughly by the distance of their surface from the origin, and carries `index` in
 * the bits of `index_mask`: an integer minimum then finds a near one. */
GG_SHARED int32_t gg_nearness_key(gg_sphere_f32 s, float largest_radius, int32_t index,
                                  int32_t index_mask)
{
    float positive = gg_centre_distance(s) + (largest_radius - s.radius);
    int32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return (bits & ~index_mask) | index;
}

/* The atom that the others must beat somewhere in a tile. Any atom is correct; the one nearest to
 * the tile's centre culls most. */
typedef struct {
    float towards[3]; /* unit vector from the tile's centre; 0 if the atom is there */
    float distance;   /* between the two centres */
    float radius;
    float bulge; /* Å; twice the most by which its distance exceeds that of its tangent plane */
} gg_reference_atom_f32;

/* `atom` is relative to the tile's centre. */
GG_SHARED gg_reference_atom_f32 gg_reference_atom_in(const gg_grid_tile *tile, gg_sphere_f32 atom)
{
    float distance = gg_centre_distance(atom), radius = tile->radius;
    float inverse = distance > 1e-12f ? gg_inverse_f32(distance) : 0;
    gg_reference_atom_f32 reference = {
        {atom.x * inverse, atom.y * inverse, atom.z * inverse},
        distance,
        atom.radius,
        4 * distance > radius ? radius * radius * inverse : 4 * radius,
    };
    return reference;
}

/* False only if `atom`, relative to the tile's centre, loses to the reference at every point of the
 * tile by more than rounding. It has no branches or roots, so that it vectorises. In the inequality
 * of docs/field.md, `larger_by` is δ and `level` is t. */
GG_SHARED int gg_may_be_nearest_f32(const gg_grid_tile *tile,
                                    const gg_reference_atom_f32 *reference, gg_sphere_f32 atom)
{
    float larger_by = atom.radius - reference->radius;
    float level = reference->distance + larger_by; /* at this distance the two tie at the centre */
    float scale = fabsf(level) + reference->distance + tile->radius;
    float excess = gg_multiply_add_f32(-2e-6f * scale, scale, gg_centre_squared(atom));

    float x = gg_multiply_add_f32(-level, reference->towards[0], atom.x);
    float y = gg_multiply_add_f32(-level, reference->towards[1], atom.y);
    float z = gg_multiply_add_f32(-level, reference->towards[2], atom.z);
    float along_a = gg_multiply_add_f32(y, tile->edge_a[1], x * tile->edge_a[0]);
    along_a = gg_multiply_add_f32(z, tile->edge_a[2], along_a);
    float along_c = gg_multiply_add_f32(z, tile->edge_c[1], y * tile->edge_c[0]);
    float gain = gg_multiply_add_f32(gg_max_f32(larger_by, 0), reference->bulge,
                                     fabsf(along_a) + fabsf(z * tile->edge_b) + fabsf(along_c));
    float reach = level + 2 * tile->radius;
    return (excess <= gg_multiply_add_f32(level, level, gain)) & (excess <= reach * fabsf(reach));
}

#endif
