/* A float32 filter for the triples of a tile's atoms that may make a window in it. */
#ifndef GG_KERNELS_GEOMETRY_PORES_TRIPLES_H
#define GG_KERNELS_GEOMETRY_PORES_TRIPLES_H

#include "kernels/geometry/pores/tiles.h"
#include "kernels/geometry/pores/window.h"

static_assert((int)GG_SEARCHED_ATOMS == GG_SHORT_LIST, "each atom of a searched tile has a bit");

/* The atoms whose triples are tried, as seen from the tile's centre. */
typedef struct {
    gg_box box;
    gg_short_list atoms;
    float reach; /* as from gg_list_reach */
    gg_tile_frame frame;
    gg_words beyond[GG_SHORT_GROUPS];   /* as from gg_sides_beyond */
    gg_words partners[GG_SHORT_GROUPS]; /* for each atom, the later ones that may tie with it */
} gg_triples;

/* Outcodes: a bit for each of the 26 planes that touch a box at its faces, edges and corners, which
 * is set if the point is beyond that plane. Coordinates run from -1 to 1 across the box. A triangle
 * whose corners share a bit misses the box. */
GG_SHARED gg_words gg_sides_beyond(gg_vectors point)
{
    const gg_floats a = point.x, b = point.y, c = point.z;
    const gg_floats along[13] = {a,     b,     c,         a + b,     a - b,     a + c,    a - c,
                                 b + c, b - c, a + b + c, a + b - c, a - b + c, a - b - c};
    gg_words bits = gg_lane_numbers() * 0;
    for (int n = 0; n < 13; n++) {
        const float limit = n < 3 ? 1 : n < 9 ? 2 : 3;
        /* A mask is 0 or -1, so each line shifts in one bit. */
        bits = bits + bits - gg_flag_mask(along[n] > limit);
        bits = bits + bits - gg_flag_mask(along[n] < -limit);
    }
    return bits;
}

/* Sets the frame and the atoms' outcodes. False if all the atoms are beyond one plane, so that the
 * tile has no window. */
GG_SHARED bool gg_find_sides(gg_triples *triples, const gg_pore_space *space, const gg_tile *tile)
{
    /* A window may be outside its triangle by the slack times a side, of up to 100 Å. */
    triples->frame = gg_frame_of(&space->lattice, tile,
                                 100 * (float)GG_WINDOW_SLACK + GG_F32_ERROR * triples->reach);
    gg_words shared = ~(gg_lane_numbers() * 0);
    GG_FOR_LIST_GROUPS (group, &triples->atoms) {
        triples->beyond[group] = gg_sides_beyond(
            gg_along_edges(&triples->frame.rows, gg_listed_centres(&triples->atoms, group)));
        shared &= triples->beyond[group];
    }
    return !gg_common_bits(shared);
}

/* Sets each atom's partners: those that may be as near as it is, somewhere in the tile. It takes
 * each atom in turn as the reference of gg_may_be_nearest_f64, but bounds the difference from both
 * sides. Returns the set of visible atoms, leaving out each that another is nearer than all over
 * the tile. */
GG_SHARED uint32_t gg_find_partners(gg_triples *triples, const gg_pore_space *space,
                                    const gg_tile *tile)
{
    const gg_short_list *atoms = &triples->atoms;
    const gg_edges_f32 edges = gg_edges_of(&triples->box);
    const float radius = (float)tile->radius;
    gg_floats squared[GG_SHORT_GROUPS], clearance[GG_SHORT_GROUPS], bend[GG_SHORT_GROUPS];
    gg_floats along[3][GG_SHORT_GROUPS], toward[3][GG_SHORT_GROUPS];
    GG_FOR_LIST_GROUPS (group, atoms) {
        const gg_vectors centre = gg_listed_centres(atoms, group);
        triples->partners[group] = gg_lane_numbers() * 0;
        squared[group] = gg_dots(centre, centre);
        const gg_floats distance = gg_approx_sqrt(squared[group]),
                        inverse = gg_approx_ratio(1, distance + 1e-20f);
        clearance[group] = distance - atoms->radius[group];
        bend[group] = gg_lanes_min(inverse * (radius * radius / 2), gg_splat(2 * radius));
        for (int k = 0; k < 3; k++) {
            along[k][group] = gg_dots_with(centre, edges.row[k]);
            toward[k][group] = along[k][group] * inverse;
        }
    }
    /* Å²; the most that GG_WINDOW_SLACK and rounding can change a difference of two powers. */
    const float reach = triples->reach, largest = space->lattice.largest_radius;
    const float margin =
        4 * (float)GG_WINDOW_SLACK * (reach + 1) + GG_F32_ERROR * reach * (reach + largest);
    uint32_t visible = 0;
    for (int i = 0; i < atoms->count; i++) {
        const float own_clearance = gg_float_at(clearance, i),
                    own_radius = gg_float_at(atoms->radius, i);
        const float half_bend = gg_float_at(bend, i) / 2;
        uint32_t partners = 0, hiding = 0;
        GG_FOR_LIST_GROUPS (group, atoms) {
            const gg_floats tie = own_clearance + atoms->radius[group];
            const gg_floats bent = (atoms->radius[group] - own_radius) * half_bend;
            const gg_floats further = (squared[group] - tie * tie) * 0.5f - bent;
            gg_floats variation = gg_lanes_abs(bent) + margin;
            for (int k = 0; k < 3; k++)
                variation += gg_lanes_abs(along[k][group] - tie * gg_float_at(toward[k], i));
            partners |= gg_group_bits(further <= variation, group);
            hiding |= gg_flag_bits(further < -variation);
        }
        gg_set_word(triples->partners, i, partners & ~gg_first_bits(i + 1));
        visible |= (uint32_t)!hiding << i;
    }
    return visible;
}

/* gg_solve_window for the triple in each lane. Returns the lanes that may have a window in the
 * tile, with no atom nearer. Each test that rules one out is false for a NaN. */
GG_SHARED uint32_t gg_filter_triples(const gg_triples *triples, const gg_tuples *tuples)
{
    const gg_short_list *atoms = &triples->atoms;
    const gg_atom_lanes a = gg_pick_atoms(atoms, tuples->numbers >> 16);
    const gg_atom_lanes b = gg_pick_atoms(atoms, tuples->numbers >> 8 & 0xFF);
    const gg_atom_lanes c = gg_pick_atoms(atoms, tuples->numbers & 0xFF);
    const gg_vectors to_b = gg_differences(b.centre, a.centre),
                     to_c = gg_differences(c.centre, a.centre);
    const gg_floats excess_b = b.radius - a.radius, excess_c = c.radius - a.radius;

    /* The point is on_b * to_b + on_c * to_c, where each is linear in the distance r from a. */
    const gg_floats bb = gg_dots(to_b, to_b), bc = gg_dots(to_b, to_c), cc = gg_dots(to_c, to_c);
    const gg_floats lift_b = (bb - excess_b * excess_b) * 0.5f,
                    lift_c = (cc - excess_c * excess_c) * 0.5f;
    const gg_floats inverse = gg_approx_ratio(1, bb * cc - bc * bc);
    const gg_floats base_b = (lift_b * cc - lift_c * bc) * inverse,
                    base_c = (lift_c * bb - lift_b * bc) * inverse;
    const gg_floats drift_b = (excess_c * bc - excess_b * cc) * inverse,
                    drift_c = (excess_b * bc - excess_c * bb) * inverse;
    const gg_floats constant = base_b * lift_b + base_c * lift_c;
    const gg_floats linear = drift_b * lift_b + drift_c * lift_c;
    const gg_floats drift_squared = -(drift_b * excess_b + drift_c * excess_c);
    const gg_floats discriminant = linear * linear - (drift_squared - 1) * constant;
    const gg_floats root = gg_approx_sqrt(gg_lanes_max(discriminant, gg_splat(0)));
    const gg_floats r = gg_approx_ratio(constant, root - linear);
    const gg_floats on_b = base_b + r * drift_b, on_c = base_c + r * drift_c;
    const gg_vectors point = gg_moved(gg_moved(a.centre, on_b, to_b), on_c, to_c);

    /* Rounding grows as the triangle flattens, as the radii differ, and as the two roots meet. */
    const float reach = triples->reach;
    const gg_floats steepness = gg_approx_sqrt((bb + cc) * inverse); /* at least 1 / any altitude */
    const gg_floats growth = 1 + gg_lanes_abs(drift_squared);
    const gg_floats rounding = GG_F32_ERROR * reach * growth * (1 + reach * steepness) *
                               (1 + (bb + cc) * steepness * steepness);
    const gg_floats error =
        rounding * (1 + gg_approx_ratio(reach, root)) + 100 * (float)GG_WINDOW_SLACK; /* Å */
    const gg_floats slack = 2 * error * steepness;
    const gg_flags misses = (discriminant < -4 * reach * growth * rounding) | (on_b < -slack) |
                            (on_c < -slack) | (on_b + on_c > 1 + slack) |
                            gg_are_outside(&triples->frame, point, error);
    uint32_t lanes = ~gg_flag_bits(misses) & gg_first_bits(tuples->count);

    const gg_floats radius = r - a.radius - 2 * error;
    for (int n = 0; n < atoms->count && lanes; n++) {
        float centre[3];
        gg_listed_centre(atoms, n, centre);
        const gg_vectors offset = gg_offsets_from(point, centre);
        const gg_floats touch = radius + gg_float_at(atoms->radius, n);
        lanes &= ~gg_flag_bits(gg_dots(offset, offset) < touch * gg_lanes_abs(touch));
    }
    return lanes;
}

/* Where a pass through the triples has got to. The sets hold the atoms that are still to come: as
 * the first of a triple, as the second after atom i, and as the third after atoms i and j. */
typedef struct {
    uint32_t visible, firsts, seconds, thirds;
    uint32_t i, j;
} gg_triple_cursor;

/* Fills the lanes with the next triples of partners that their outcodes do not rule out. */
GG_SHARED gg_tuples gg_next_triples(const gg_triples *triples, gg_triple_cursor *next)
{
    gg_tuples tuples = gg_no_tuples();
    for (;;) {
        gg_add_tuples(&tuples, next->i << 8 | next->j, &next->thirds);
        if (next->thirds)
            return tuples;
        /* On to the next first atom, while this one has fewer than two partners left. */
        for (; !(next->seconds & (next->seconds - 1)); next->firsts &= next->firsts - 1) {
            if (!next->firsts)
                return tuples;
            next->i = (uint32_t)gg_lowest_bit(next->firsts);
            next->seconds = gg_word_at(triples->partners, next->i) & next->visible;
        }
        next->j = (uint32_t)gg_lowest_bit(next->seconds);
        next->seconds &= next->seconds - 1;
        const uint32_t sides =
            gg_word_at(triples->beyond, next->i) & gg_word_at(triples->beyond, next->j);
        GG_FOR_LIST_GROUPS (group, &triples->atoms)
            next->thirds |= gg_group_bits((triples->beyond[group] & sides) == 0, group);
        next->thirds &= next->seconds & gg_word_at(triples->partners, next->j);
    }
}

#endif
