/* Which atoms a tile lists: those that may be nearer, somewhere in it, than a reference atom is. */
#ifndef GG_KERNELS_GEOMETRY_PORES_TILE_LISTS_H
#define GG_KERNELS_GEOMETRY_PORES_TILE_LISTS_H

#include "kernels/geometry/pores/atom_lanes.h"

enum { GG_FEW_ATOMS = 24 }; /* with no more, trying all triples costs less than a split */

/* The reference atom: one near a tile's centre, against which the others are tested. */
typedef struct {
    gg_box box;       /* the padded tile */
    double toward[3]; /* the unit vector to the atom, dotted with each half-edge */
    double clearance; /* from the box's centre to the atom's surface */
    double radius;
    double farthest; /* no atom whose surface is further from the centre can be nearer */
    double bend;     /* the most that its distance rises above its tangent plane */
    double margin;   /* Å², for rounding */
} gg_reference_atom_f64;

/* `reference->box` must be set already, and `reach` is its radius. `nearest` is the atom, as seen
 * from the box's centre. */
GG_SHARED void gg_set_reference_atom(gg_reference_atom_f64 *reference, const gg_pore_space *space,
                                     double reach, gg_sphere_f64 nearest)
{
    double distance = gg_length(nearest.centre) + GG_TINY;
    for (int k = 0; k < 3; k++)
        reference->toward[k] = gg_dot(nearest.centre, reference->box.edge.row[k]) / distance;
    reference->clearance = distance - nearest.radius;
    reference->radius = nearest.radius;
    /* Atoms that tie with the reference must stay listed. So a length gets a margin of 100 times
     * the rounding, and a squared length one of twice that margin times the length. */
    reference->farthest = reference->clearance + 2 * reach + 100 * space->rounding;
    reference->bend = gg_min_f64(reach * reach / (2 * distance), 2 * reach);
    reference->margin = 200 * space->rounding * (distance + reach + space->lattice.largest_radius);
}

/* False only if the reference's surface is nearer than the atom's all over the box. The atom is the
 * nearer where the distance to its centre is under that to the reference's, plus the difference of
 * their radii. Squared, this is a half-space, except for one term: that difference times the
 * distance to the reference. The term is bounded with the reference's tangent plane and `bend`. */
GG_SHARED bool gg_may_be_nearest_f64(const gg_reference_atom_f64 *reference, gg_sphere_f64 atom)
{
    double squared = gg_dot(atom.centre, atom.centre), tie = reference->clearance + atom.radius;
    double farthest = reference->farthest + atom.radius, tilt = 0;
    for (int k = 0; k < 3; k++)
        tilt += fabs(gg_dot(atom.centre, reference->box.edge.row[k]) - tie * reference->toward[k]);
    double larger = gg_max_f64(atom.radius - reference->radius, 0);
    return (squared <= farthest * farthest) &
           (squared - tie * tie <= 2 * (tilt + larger * reference->bend) + reference->margin);
}

/* The reference atom in float32, with margins that are wide enough for that. */
typedef struct {
    gg_edges_f32 edges;
    float toward[3], clearance, radius, farthest, bend, margin;
} gg_rounded_reference;

GG_SHARED gg_rounded_reference gg_reference_to_f32(const gg_pore_space *space,
                                                   const gg_reference_atom_f64 *reference)
{
    const float largest = space->lattice.largest_radius;
    const float reach = (float)reference->farthest + largest;
    const gg_rounded_reference rounded = {
        gg_edges_of(&reference->box),
        {(float)reference->toward[0], (float)reference->toward[1], (float)reference->toward[2]},
        (float)reference->clearance,
        (float)reference->radius,
        (float)reference->farthest + GG_F32_ERROR * (reach + largest),
        (float)reference->bend,
        2 * GG_F32_ERROR * reach * (reach + largest),
    };
    return rounded;
}

/* gg_may_be_nearest_f64 for each lane. */
GG_SHARED gg_flags gg_may_be_nearest_lanes(const gg_rounded_reference *reference,
                                           gg_atom_lanes atoms)
{
    const gg_floats squared = gg_dots(atoms.centre, atoms.centre);
    const gg_floats tie = reference->clearance + atoms.radius;
    const gg_floats farthest = reference->farthest + atoms.radius;
    gg_vectors tilt = gg_along_edges(&reference->edges, atoms.centre);
    tilt.x -= tie * reference->toward[0];
    tilt.y -= tie * reference->toward[1];
    tilt.z -= tie * reference->toward[2];
    const gg_floats larger = gg_lanes_max(atoms.radius - reference->radius, gg_splat(0));
    const gg_floats variation = gg_l1_norms(tilt) + larger * reference->bend;
    return (squared <= farthest * farthest) &
           (squared - tie * tie <= 2 * variation + reference->margin);
}

/* Whether the tile is so small, for its distance from the atoms, that the margins of float32 would
 * keep too many of them. */
GG_SHARED bool gg_needs_f64(const gg_pore_space *space, const gg_tile *tile)
{
    return 100 * tile->radius < fabs(tile->clearance) + space->lattice.largest_radius;
}

/* Writes to `out` the atoms of `list` that may be nearer than `atom` somewhere in `box`, and
 * updates the tile's count. `box` is the padded tile, and `atom` is as seen from its centre. `out`
 * may be `list`. Returns the distance from that centre to the surface of `atom`. */
GG_SHARED double gg_cull_list(const gg_pore_space *space, gg_tile *tile, const gg_box *box,
                              gg_sphere_f64 atom, const gg_image *list, gg_image *out)
{
    gg_reference_atom_f64 reference;
    reference.box = *box;
    gg_set_reference_atom(&reference, space, GG_TILE_PADDING * tile->radius, atom);
    const gg_rounded_reference rounded = gg_reference_to_f32(space, &reference);
    const bool needs_f64 = gg_needs_f64(space, tile);
    const int32_t count = tile->count;
    int32_t kept = 0;
    for (int32_t first = 0; first < count; first += GG_LANES) {
        const gg_words images = gg_read_words(list + first, count - first);
        uint32_t bits = gg_flag_bits(gg_may_be_nearest_lanes(
                            &rounded, gg_images_from(space, images, box->centre))) &
                        gg_first_bits(count - first);
        if (needs_f64)
            GG_FOR_BITS (n, bits)
                if (!gg_may_be_nearest_f64(&reference,
                                           gg_image_from(space, list[first + n], box->centre)))
                    bits ^= 1u << n;
        gg_write_words(out + kept, images, bits);
        kept += gg_bit_count(bits);
    }
    tile->count = kept;
    return reference.clearance;
}

/* The nearest atom so far, in each lane. Of equally near images the one with the lowest number is
 * kept, so that the choice does not depend on the number of lanes. */
typedef struct {
    gg_floats clearance;
    gg_words image;
} gg_nearest_lanes;

GG_SHARED gg_nearest_lanes gg_no_nearest(void)
{
    const gg_nearest_lanes none = {gg_splat(INFINITY), gg_lane_numbers()};
    return none;
}

/* From the point that the atoms are seen from to their surfaces. */
GG_SHARED gg_floats gg_clearances(gg_atom_lanes atoms)
{
    return gg_lanes_sqrt(gg_dots(atoms.centre, atoms.centre)) - atoms.radius;
}

GG_SHARED void gg_update_nearest(gg_nearest_lanes *nearest, gg_words images, gg_floats clearance)
{
    const gg_words wins =
        gg_flag_mask((clearance < nearest->clearance) |
                     ((clearance == nearest->clearance) & (images < nearest->image)));
    nearest->image = (images & wins) | (nearest->image & ~wins);
    nearest->clearance = gg_lanes_min(clearance, nearest->clearance);
}

/* The nearest over all lanes. */
GG_SHARED gg_image gg_nearest_image(const gg_nearest_lanes *nearest)
{
    gg_image lowest = ~0u;
    GG_FOR_BITS (lane, gg_flag_bits(nearest->clearance == gg_lowest_lane(nearest->clearance))) {
        const gg_image image = gg_word_at(&nearest->image, lane);
        lowest = image < lowest ? image : lowest;
    }
    return lowest;
}

GG_SHARED gg_nearest_lanes gg_nearest_in_list(const gg_pore_space *space, const gg_image *list,
                                              int32_t count, const double point[3])
{
    gg_nearest_lanes nearest = gg_no_nearest();
    for (int32_t first = 0; first < count; first += GG_LANES) {
        const gg_words images = gg_read_words(list + first, count - first);
        gg_update_nearest(&nearest, images, gg_clearances(gg_images_from(space, images, point)));
    }
    return nearest;
}

/* gg_signed_distance in float32. */
GG_SHARED float gg_clearance_in_tile(const gg_pore_space *space, const gg_tile *tile,
                                     const double point[3])
{
    return gg_lowest_lane(
        gg_nearest_in_list(space, space->images + tile->first, tile->count, point).clearance);
}

/* A reference atom culls little of a wall that faces its own, as across a wide slit. So a list that
 * is still long is culled again, by the nearest atom on the other side of the tile. Walls face each
 * other only across a tile that is clear of them. */
GG_SHARED void gg_cull_from_opposite(const gg_pore_space *space, gg_tile *tile, const gg_box *box,
                                     const double nearest[3], gg_image *list)
{
    if (tile->count <= GG_FEW_ATOMS || tile->clearance <= tile->radius)
        return;
    float toward[3];
    gg_to_f32(nearest, toward);
    gg_nearest_lanes opposite = gg_no_nearest();
    for (int32_t first = 0; first < tile->count; first += GG_LANES) {
        const gg_words images = gg_read_words(list + first, tile->count - first);
        const gg_atom_lanes atoms = gg_images_from(space, images, box->centre);
        gg_update_nearest(&opposite, images,
                          gg_select(gg_dots_with(atoms.centre, toward) < 0, gg_clearances(atoms),
                                    gg_splat(INFINITY)));
    }
    if (gg_lowest_lane(opposite.clearance) < INFINITY)
        gg_cull_list(space, tile, box,
                     gg_image_from(space, gg_nearest_image(&opposite), box->centre), list, list);
}

/* Thins out `list`, which has the tile's count, and sets the tile's clearance. `out` has room for
 * all of the list, and may be it. */
GG_SHARED void gg_thin_list(const gg_pore_space *space, gg_tile *tile, const gg_image *list,
                            gg_image *out)
{
    const gg_box box = gg_tile_box(space, tile, GG_TILE_PADDING);
    const gg_nearest_lanes lanes = gg_nearest_in_list(space, list, tile->count, box.centre);
    tile->clearance = gg_lowest_lane(lanes.clearance);
    const gg_image image = gg_needs_f64(space, tile)
                               ? list[gg_nearest_among(space, list, tile->count, box.centre)]
                               : gg_nearest_image(&lanes);
    const gg_sphere_f64 nearest = gg_image_from(space, image, box.centre);
    tile->clearance = gg_cull_list(space, tile, &box, nearest, list, out);
    gg_cull_from_opposite(space, tile, &box, nearest.centre, out);
}

/* Thins out the list that the tile has from its parent. `out` has room for all of that. */
GG_SHARED void gg_child_list(const gg_pore_space *space, gg_tile *tile, gg_image *out)
{
    gg_thin_list(space, tile, space->images + tile->first, out);
}

/* The images of a group of a run's atoms, from atom `first` on. The run's last atom fills any lanes
 * that are left. */
GG_SHARED gg_words gg_run_images(const gg_bin_run *run, int32_t first)
{
    const gg_words last = gg_lane_numbers() * 0 + (uint32_t)(run->end - 1 - first);
    const gg_words beyond = gg_flag_mask(gg_lane_numbers() > last);
    return gg_image_of(first, run->image) +
           ((last & beyond) | (gg_lane_numbers() & ~beyond)) * (uint32_t)GG_SHIFTS;
}

/* The atom nearest to the centre of a root, to float32's precision. The search widens until no atom
 * beyond it can be nearer. `extent` is the fractional half-edges of the padded tile, and `centre`
 * is Cartesian. */
GG_SHARED gg_image gg_nearest_to_root(const gg_pore_space *space, const gg_tile *tile,
                                      const double extent[3], const double centre[3])
{
    const gg_lattice *lattice = &space->lattice;
    gg_nearest_lanes nearest = gg_no_nearest();
    for (double enough = INFINITY, reach = 0; enough > reach;) {
        reach = gg_min_f64(2 * reach + lattice->first_reach, enough);
        gg_bin_walk walk = gg_bin_walk_over(gg_bins_around(lattice, tile->centre, extent, reach));
        while (gg_bin_walk_next(&walk, lattice, space->bin_start, tile->centre))
            for (int32_t first = walk.run.begin; first < walk.run.end; first += GG_LANES) {
                const gg_words images = gg_run_images(&walk.run, first);
                gg_update_nearest(&nearest, images,
                                  gg_clearances(gg_images_from(space, images, centre)));
            }
        enough = (double)gg_lowest_lane(nearest.clearance) + lattice->largest_radius;
    }
    return gg_nearest_image(&nearest);
}

/* Writes a root's list to `out`, and returns how many entries that needs room for. If that is more
 * than `room`, the caller must try again with more. Otherwise the tile's count and clearance are
 * set. */
GG_SHARED int32_t gg_root_list(const gg_pore_space *space, gg_tile *tile, gg_image *out,
                               int32_t room)
{
    const gg_lattice *lattice = &space->lattice;
    double extent[3];
    gg_copy(tile->half, extent);
    gg_scale(extent, GG_TILE_PADDING);
    gg_reference_atom_f64 reference;
    reference.box = gg_tile_box(space, tile, GG_TILE_PADDING);
    const double *centre = reference.box.centre;
    gg_set_reference_atom(
        &reference, space, GG_TILE_PADDING * tile->radius,
        gg_image_from(space, gg_nearest_to_root(space, tile, extent, centre), centre));
    const gg_rounded_reference rounded = gg_reference_to_f32(space, &reference);

    int32_t count = 0;
    const double reach = reference.farthest + lattice->largest_radius;
    gg_bin_walk walk = gg_bin_walk_over(gg_bins_around(lattice, tile->centre, extent, reach));
    while (gg_bin_walk_next(&walk, lattice, space->bin_start, tile->centre))
        for (int32_t first = walk.run.begin; first < walk.run.end; first += GG_LANES) {
            const gg_words images = gg_run_images(&walk.run, first);
            const uint32_t bits = gg_flag_bits(gg_may_be_nearest_lanes(
                                      &rounded, gg_images_from(space, images, centre))) &
                                  gg_first_bits(walk.run.end - first);
            if (count + gg_bit_count(bits) <= room)
                gg_write_words(out + count, images, bits);
            count += gg_bit_count(bits);
        }
    if (count <= room) {
        tile->count = count;
        gg_thin_list(space, tile, out, out);
    }
    return count;
}

#endif
