/* The edges of the atoms' Voronoi diagram, along which a free sphere touches three atoms, as short
 * straight segments. They only say where a search should start, so they need not be exact. */
#ifndef GG_KERNELS_GEOMETRY_PORES_VORONOI_EDGES_H
#define GG_KERNELS_GEOMETRY_PORES_VORONOI_EDGES_H

#include "kernels/geometry/pores/samples.h"
#include "kernels/geometry/pores/tile_surface.h"

/* A tile is cut into boxes, in each of which the edges count as straight. Near the atoms a box is
 * at most this long, in Å, and the radius along a segment is then linear to some 0.02 Å. */
#define GG_EDGE_BOX_LENGTH 1.0

enum { GG_MAX_EDGE_BOXES = 12 }; /* along an axis; only the tiles of a vacuum would need more */

/* The free spheres at the ends of a segment. The larger is in a channel. */
typedef struct {
    gg_sphere_f32 larger;  /* its centre is fractional */
    gg_sphere_f32 smaller; /* its centre is in Å from the larger's */
    float reach;           /* of both, from the larger's centre */
    int32_t key;           /* a hash, which settles a tie whatever the segments' order */
} gg_segment;

GG_ASSERT_SIZE(gg_segment, 48);
GG_ASSERT_OFFSET(gg_segment, reach, 32);

GG_SHARED gg_sphere_f32 gg_sphere_to_f32(const double centre[3], double radius)
{
    gg_sphere_f32 sphere = {(float)centre[0], (float)centre[1], (float)centre[2], (float)radius};
    return sphere;
}

GG_SHARED gg_segment gg_segment_between(const gg_lattice *lattice, const gg_sphere_f64 *smaller,
                                        const gg_sphere_f64 *larger)
{
    double frac[3], back[3];
    gg_transform(larger->centre, &lattice->inverse, frac);
    for (int k = 0; k < 3; k++)
        frac[k] -= gg_floor(frac[k]);
    gg_subtract(smaller->centre, larger->centre, back);
    gg_segment segment = {
        gg_sphere_to_f32(frac, larger->radius),
        gg_sphere_to_f32(back, smaller->radius),
        (float)gg_max_f64(larger->radius, smaller->radius + gg_length(back)),
        (int32_t)((gg_hash_point(larger->centre) ^ gg_hash_point(back)) >> 33),
    };
    return segment;
}

/* The image nearest to `near` of the point that is `share` of the way to the larger end. */
GG_SHARED void gg_point_on_segment(const gg_lattice *lattice, const gg_segment *segment,
                                   double share, const double near[3], double point[3])
{
    const double frac[3] = {segment->larger.x, segment->larger.y, segment->larger.z};
    const double back[3] = {segment->smaller.x, segment->smaller.y, segment->smaller.z};
    int32_t cells[3];
    gg_transform(frac, &lattice->cell, point);
    gg_add_scaled(point, 1 - share, back, point);
    gg_offset_within_cell(lattice, near, point, point, cells);
    gg_shortest_image(lattice, point, point);
    gg_add_scaled(near, 1, point, point);
}

/* Sets how many boxes the tile is cut into `along` each axis, and returns their total; or 0 if the
 * tile has no Voronoi edge in a channel. */
GG_SHARED int32_t gg_edge_boxes(const gg_pore_space *space, const gg_probe_surface *probe,
                                const gg_tile *tile, int32_t along[3])
{
    /* Edges bend less with their distance from the atoms. */
    const double length = gg_max_f64(GG_EDGE_BOX_LENGTH, tile->clearance / 6);
    for (int k = 0; k < 3; k++) {
        double edge = 2 * tile->half[k] * gg_length(space->lattice.cell.row[k]);
        along[k] = gg_min_int((int32_t)(edge / length) + 1, GG_MAX_EDGE_BOXES);
    }
    bool may_have_edge = tile->count >= 3 && gg_tile_may_hold_channel(space, probe, tile);
    return may_have_edge ? along[0] * along[1] * along[2] : 0;
}

/* The atoms that may be nearest in a box. Coordinates in it run from -1 to 1. */
typedef struct {
    gg_box box;
    int count;
    gg_floats distance[GG_SHORT_GROUPS], radius[GG_SHORT_GROUPS];
    gg_floats offset[3][GG_SHORT_GROUPS]; /* of the centre from the box's, times each half-edge */
} gg_box_atoms;

/* Finds the atoms for `atoms->box`, or none if the probe fits nowhere in it. False if there are
 * more than GG_SHORT_LIST. */
GG_SHARED bool gg_find_box_atoms(const gg_pore_space *space, const gg_tile *tile, double probe,
                                 gg_box_atoms *atoms)
{
    const gg_box *box = &atoms->box;
    const gg_nearest_lanes nearest =
        gg_nearest_in_list(space, space->images + tile->first, tile->count, box->centre);
    const double reach = gg_box_radius(box);
    atoms->count = 0;
    if (gg_lowest_lane(nearest.clearance) + reach <= probe)
        return true;
    gg_reference_atom_f64 reference;
    reference.box = *box;
    gg_set_reference_atom(&reference, space, reach,
                          gg_image_from(space, gg_nearest_image(&nearest), box->centre));
    const gg_rounded_reference rounded = gg_reference_to_f32(space, &reference);
    for (int32_t first = 0; first < tile->count; first += GG_LANES) {
        const gg_atom_lanes listed = gg_tile_atoms(space, tile, first, box->centre);
        const uint32_t bits = gg_flag_bits(gg_may_be_nearest_lanes(&rounded, listed)) &
                              gg_first_bits(tile->count - first);
        if (!bits)
            continue;
        const int count = atoms->count;
        if ((atoms->count += gg_bit_count(bits)) > GG_SHORT_LIST)
            return false;
        const gg_floats distance = gg_lanes_sqrt(gg_dots(listed.centre, listed.centre)) + 1e-10f;
        const gg_vectors offset = gg_along_edges(&rounded.edges, listed.centre);
        gg_append_floats(atoms->distance, count, GG_SHORT_LIST, distance, bits);
        gg_append_floats(atoms->radius, count, GG_SHORT_LIST, listed.radius, bits);
        gg_append_floats(atoms->offset[0], count, GG_SHORT_LIST, offset.x, bits);
        gg_append_floats(atoms->offset[1], count, GG_SHORT_LIST, offset.y, bits);
        gg_append_floats(atoms->offset[2], count, GG_SHORT_LIST, offset.z, bits);
    }
    return true;
}

/* The faces of one atom's Voronoi cell that cross the box. Each is the other atom's power less this
 * one's, and so is positive inside the cell. */
typedef struct {
    int count, first_later; /* those from this one on are shared with later atoms */
    gg_power plane[GG_SHORT_LIST];
} gg_cell_faces;

/* Finds the faces of atom i. False if its cell misses the box. Two atoms are equally near where
 * their powers are equal, once d has been added to both radii (Aurenhammer, SIAM J. Comput. 16, 78,
 * 1987). That condition is linear in the position and in d, which is taken from the tangent plane
 * of atom i. */
GG_SHARED bool gg_find_cell_faces(const gg_box_atoms *atoms, uint32_t i, gg_cell_faces *faces)
{
    faces->count = faces->first_later = 0;
    const float own = gg_float_at(atoms->distance, i), own_radius = gg_float_at(atoms->radius, i);
    float toward[3];
    for (int k = 0; k < 3; k++)
        toward[k] = gg_float_at(atoms->offset[k], i) / own;
    for (uint32_t n = 0; n < (uint32_t)atoms->count; n++) {
        const float distance = gg_float_at(atoms->distance, n),
                    tie = own + (gg_float_at(atoms->radius, n) - own_radius);
        gg_power plane = {(distance - tie) * (distance + tie) / 2, {0, 0, 0}};
        for (int k = 0; k < 3; k++)
            plane.slope[k] = tie * toward[k] - gg_float_at(atoms->offset[k], n);
        const float change = fabsf(plane.slope[0]) + fabsf(plane.slope[1]) + fabsf(plane.slope[2]);
        faces->plane[faces->count] = plane;
        if (n == i)
            faces->first_later = faces->count;
        else if (plane.value < -change)
            return false;
        else
            faces->count += plane.value < change;
    }
    return true;
}

/* Narrows `range` to the t at which height + slope * t is not negative. */
GG_SHARED void gg_clip_range(float height, float slope, float range[2])
{
    const float root = -height / (slope + (slope >= 0 ? 1e-20f : -1e-20f));
    range[0] = slope >= 0 ? gg_max_f32(range[0], root) : range[0];
    range[1] = slope >= 0 ? range[1] : gg_min_f32(range[1], root);
}

/* The ends, in the box, of the cell's edge between faces j and k. False if it has none there. */
GG_SHARED bool gg_cell_edge(const gg_cell_faces *faces, int j, int k, double ends[2][3])
{
    const gg_power a = faces->plane[j], b = faces->plane[k];
    float way[3], mix[3], foot[3];
    gg_cross_f32(a.slope, b.slope, way);
    for (int axis = 0; axis < 3; axis++)
        mix[axis] = b.value * a.slope[axis] - a.value * b.slope[axis];
    const float squared = gg_dot_f32(way, way);
    if (!(gg_dot_f32(mix, mix) < 3 * squared)) /* the line passes outside the box's corners */
        return false;
    gg_cross_f32(mix, way, foot);

    const float inverse = 1 / squared;
    float range[2] = {-INFINITY, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        foot[axis] *= inverse;
        const float step = 1 / (way[axis] + (way[axis] >= 0 ? 1e-20f : -1e-20f));
        range[0] = gg_max_f32(range[0], -foot[axis] * step - fabsf(step));
        range[1] = gg_min_f32(range[1], -foot[axis] * step + fabsf(step));
    }
    for (int n = 0; n < faces->count && range[0] < range[1]; n++) {
        const gg_power *plane = &faces->plane[n];
        if (n != j && n != k)
            gg_clip_range(plane->value + gg_dot_f32(plane->slope, foot),
                          gg_dot_f32(plane->slope, way), range);
    }
    if (!(range[0] < range[1]))
        return false;
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 3; axis++)
            ends[end][axis] = foot[axis] + range[end] * way[axis];
    return true;
}

/* Makes the segment between two `ends`, in the box's coordinates. False if it is too short, or its
 * larger end is in no channel. */
GG_SHARED_CALL bool gg_make_segment(const gg_pore_space *space, const gg_probe_surface *probe,
                                    const gg_tile *tile, const gg_box *box, double ends[2][3],
                                    gg_segment *segment)
{
    gg_sphere_f64 spheres[2];
    for (int end = 0; end < 2; end++) {
        gg_transform(ends[end], &box->edge, spheres[end].centre);
        gg_add_scaled(spheres[end].centre, 1, box->centre, spheres[end].centre);
    }
    const double min_length = 0.02; /* Å; the segments on either side stand for a shorter one */
    if (!(gg_distance_squared(spheres[0].centre, spheres[1].centre) >= min_length * min_length))
        return false;
    for (int end = 0; end < 2; end++)
        spheres[end].radius = gg_clearance_in_tile(space, tile, spheres[end].centre);
    const bool rises = spheres[1].radius > spheres[0].radius;
    const gg_sphere_f64 *smaller = &spheres[!rises], *larger = &spheres[rises];
    if (!(larger->radius > probe->map.radius + GG_F32_ERROR * gg_list_reach(space, tile)))
        return false;
    *segment = gg_segment_between(&space->lattice, smaller, larger);
    gg_region_cache cache = gg_empty_cache();
    const int32_t region = gg_region_in_tile(space, probe, tile, larger->centre, &cache);
    return gg_is_channel(&probe->map, region);
}

/* Appends the segments among the box's atoms to the `found` so far, and returns the new count. All
 * are counted, but `out` takes at most `room`. */
GG_SHARED_CALL int32_t gg_add_segments(const gg_pore_space *space, const gg_probe_surface *probe,
                                       const gg_tile *tile, const gg_box_atoms *atoms,
                                       gg_segment *out, int32_t found, int32_t room)
{
    gg_cell_faces faces;
    for (int i = 0; i + 2 < atoms->count; i++) {
        if (!gg_find_cell_faces(atoms, (uint32_t)i, &faces))
            continue;
        for (int j = faces.first_later; j < faces.count; j++)
            for (int k = j + 1; k < faces.count; k++) {
                double ends[2][3];
                gg_segment segment;
                if (!gg_cell_edge(&faces, j, k, ends) ||
                    !gg_make_segment(space, probe, tile, &atoms->box, ends, &segment))
                    continue;
                if (found < room)
                    out[found] = segment;
                found++;
            }
    }
    return found;
}

/* Part `number` of a box that is cut into `along` equal parts on each axis. */
GG_SHARED gg_box gg_part_of_box(gg_box box, const int32_t along[3], int32_t number)
{
    for (int k = 0; k < 3; k++) {
        gg_scale(box.edge.row[k], 1.0 / along[k]);
        gg_add_scaled(box.centre, 2 * (number % along[k]) + 1 - along[k], box.edge.row[k],
                      box.centre);
        number /= along[k];
    }
    return box;
}

/* Returns the number of segments in box `number` of the tile, and writes at most `room` of them. A
 * box with too many atoms is cut into 27 parts. A part that still has too many is next to a point
 * where they tie, and is left out: a sphere grows into it from the segments around. */
GG_SHARED_CALL int32_t gg_box_segments(const gg_pore_space *space, const gg_probe_surface *probe,
                                       const gg_tile *tile, const int32_t along[3], int32_t number,
                                       gg_segment *out, int32_t room)
{
    const gg_box whole = gg_part_of_box(gg_tile_box(space, tile, 1), along, number);
    gg_box_atoms atoms;
    atoms.box = whole;
    if (gg_find_box_atoms(space, tile, probe->map.radius, &atoms))
        return gg_add_segments(space, probe, tile, &atoms, out, 0, room);

    const int32_t thirds[3] = {3, 3, 3};
    int32_t found = 0;
    for (int32_t part = 0; part < 27; part++) {
        atoms.box = gg_part_of_box(whole, thirds, part);
        if (gg_find_box_atoms(space, tile, probe->map.radius, &atoms))
            found = gg_add_segments(space, probe, tile, &atoms, out, found, room);
    }
    return found;
}

#endif
