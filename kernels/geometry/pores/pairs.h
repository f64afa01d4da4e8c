/* A float32 filter for the pairs of a short list that may have an arc in the tile. The probe's
 * radius is added to the atoms'. A point on one of these spheres is free if no other sphere has a
 * lower power there. */
#ifndef GG_KERNELS_GEOMETRY_PORES_PAIRS_H
#define GG_KERNELS_GEOMETRY_PORES_PAIRS_H

#include "kernels/geometry/pores/atom_lanes.h"

typedef struct {
    gg_short_list atoms; /* as seen from the tile's centre */
    gg_tile_frame frame;
    float reach;                        /* Å; no sphere extends further from the tile's centre */
    float probe, margin;                /* Å and Å²; the second is for rounding in a power */
    uint32_t exposed;                   /* the atoms whose surfaces may be free in the tile */
    gg_words partners[GG_SHORT_GROUPS]; /* for each atom, the later ones that it may meet there */
} gg_pairs;

/* Finds the exposed atoms and their partners. If one sphere contains the whole tile, none is
 * exposed. Nor is an atom that another hides, by having the lower power all over the tile. */
GG_SHARED void gg_find_pairs(gg_pairs *pairs, const gg_pore_space *space, const gg_tile *tile,
                             const gg_box *box, double probe)
{
    gg_short_list *atoms = &pairs->atoms;
    gg_load_short_list(atoms, space, tile, 0, box->centre);
    gg_powers powers;
    pairs->probe = (float)probe;
    gg_find_powers(&powers, atoms, box, pairs->probe);
    const gg_edges_f32 edges = gg_edges_of(box);
    const float reach = pairs->reach =
        gg_list_reach(space, tile) + (float)probe + space->lattice.largest_radius;
    const float margin = pairs->margin = GG_F32_ERROR * reach * reach;
    pairs->frame = gg_frame_of(&space->lattice, tile, 0);
    const float corner = (float)(tile->radius * tile->radius / 2);
    const gg_power none = {0, {0, 0, 0}};
    uint32_t reaching = 0, containing = 0;
    GG_FOR_LIST_GROUPS (group, atoms) {
        const gg_floats radius = atoms->radius[group] + pairs->probe;
        pairs->partners[group] = gg_lane_numbers() * 0;
        reaching |=
            gg_group_bits(gg_may_reach_box(&edges, gg_listed_centres(atoms, group), radius), group);
        containing |= gg_flag_bits(
            powers.value[group] + gg_power_variation(&powers, group, none) + corner < -margin);
    }
    pairs->exposed = 0;
    GG_FOR_BITS (i, containing ? 0 : reaching & gg_first_bits(atoms->count)) {
        const gg_power own = gg_power_at(&powers, i);
        uint32_t partners = 0, hiding = 0;
        GG_FOR_LIST_GROUPS (group, atoms) {
            const gg_floats variation = gg_power_variation(&powers, group, own) + margin;
            const gg_floats higher = powers.value[group] - own.value;
            partners |= gg_group_bits(higher <= variation, group);
            hiding |= gg_flag_bits(higher < -variation);
        }
        gg_set_word(pairs->partners, i, partners & ~gg_first_bits((int32_t)i + 1));
        pairs->exposed |= (uint32_t)!hiding << i;
    }
}

/* The circle of a pair in each lane. Its points are centre + u cos t + v sin t. */
typedef struct {
    gg_vectors centre, u, v;
    gg_floats from, to; /* pseudo-angles, outside which it is cut away */
} gg_circle_lanes;

/* gg_pseudo_angle for each lane. */
GG_SHARED gg_floats gg_pseudo_angles(gg_floats x, gg_floats y)
{
    const gg_floats size = 1 - gg_approx_ratio(x, gg_lanes_abs(x) + gg_lanes_abs(y));
    return gg_select(y < 0, -size, size);
}

/* Cuts from the ends of each circle's range the angles t at which x cos t + y sin t > limit. A cut
 * from the middle of a range leaves the range as it is, and so does a NaN. */
GG_SHARED void gg_narrow_circles(gg_circle_lanes *circles, gg_floats x, gg_floats y,
                                 gg_floats limit)
{
    const gg_floats root = gg_approx_sqrt(gg_lanes_max(x * x + y * y - limit * limit, gg_splat(0)));
    const gg_floats from = gg_pseudo_angles(x * limit + y * root, y * limit - x * root);
    const gg_floats to = gg_pseudo_angles(x * limit - y * root, y * limit + x * root);
    /* The seam is where the angles jump from 2 to -2. With a limit above 0, under half of the
     * circle is cut. */
    const gg_flags crosses_seam = from - to > gg_select(limit > 0, gg_splat(1), gg_splat(-1));
    const gg_flags cuts_start = crosses_seam | (from < circles->from),
                   cuts_end = crosses_seam | (to > circles->to);
    circles->from = gg_select(cuts_start, gg_lanes_max(circles->from, to), circles->from);
    circles->to = gg_select(cuts_end, gg_lanes_min(circles->to, from), circles->to);
}

/* The lanes whose pairs may have an arc in the tile: some of their circle is left after the tile's
 * bounding sphere, its faces and the exposed atoms have cut it. */
GG_SHARED uint32_t gg_filter_pairs(const gg_pairs *pairs, const gg_tile *tile,
                                   const gg_tuples *tuples)
{
    const gg_atom_lanes a = gg_pick_atoms(&pairs->atoms, tuples->numbers >> 8);
    const gg_atom_lanes b = gg_pick_atoms(&pairs->atoms, tuples->numbers & 0xFF);
    const gg_floats own = a.radius + pairs->probe, other = b.radius + pairs->probe;
    gg_vectors axis = gg_differences(b.centre, a.centre);
    const gg_floats apart_squared = gg_dots(axis, axis),
                    inverse = gg_approx_ratio(1, gg_approx_sqrt(apart_squared));
    const gg_floats foot = (apart_squared + (own - other) * (own + other)) * 0.5f * inverse;
    const gg_floats radius_squared = (own - foot) * (own + foot);
    const gg_floats radius = gg_approx_sqrt(gg_lanes_max(radius_squared, gg_splat(0)));
    axis = gg_scaled(axis, inverse);

    gg_circle_lanes circles; /* as in gg_circle_between, u points at the tile's centre */
    circles.centre = gg_moved(a.centre, foot, axis);
    circles.v = gg_crosses(circles.centre, axis);
    const gg_floats aside = gg_approx_sqrt(gg_dots(circles.v, circles.v));
    circles.v = gg_scaled(circles.v, gg_approx_ratio(radius, aside));
    circles.u = gg_crosses(circles.v, axis);
    circles.from = gg_splat(-2);
    circles.to = gg_splat(2);

    /* Rounding grows as the atoms come together, as the circle shrinks, and near its axis. */
    const gg_floats rounding = pairs->margin * (1 + 2 * own * inverse); /* Å² */
    const gg_floats error =
        gg_approx_ratio(rounding, radius) + gg_approx_ratio(pairs->margin, aside); /* Å */
    const gg_floats tile_reach = (float)tile->radius + error;
    gg_narrow_circles(&circles, -radius * aside, gg_splat(0),
                      (tile_reach * tile_reach + pairs->margin -
                       gg_dots(circles.centre, circles.centre) - radius_squared) *
                          0.5f);
    for (int k = 0; k < 3; k++) {
        const float *row = pairs->frame.rows.row[k];
        const gg_floats x = gg_dots_with(circles.u, row), y = gg_dots_with(circles.v, row);
        const gg_floats at = gg_dots_with(circles.centre, row),
                        half = 1 + error * pairs->frame.per_angstrom[k];
        gg_narrow_circles(&circles, x, y, half - at);
        gg_narrow_circles(&circles, -x, -y, half + at);
    }
    const gg_floats slack = error * pairs->reach + pairs->margin; /* Å² */
    GG_FOR_BITS (n, pairs->exposed) {
        float centre[3];
        gg_listed_centre(&pairs->atoms, n, centre);
        const gg_vectors away = gg_offsets_from(circles.centre, centre);
        const float touch = gg_float_at(pairs->atoms.radius, n) + pairs->probe;
        const gg_floats limit = (gg_dots(away, away) + radius_squared - touch * touch) * 0.5f;
        gg_narrow_circles(&circles, -gg_dots(away, circles.u), -gg_dots(away, circles.v),
                          limit + slack);
    }
    return ~gg_flag_bits((radius_squared < -rounding) | (circles.from >= circles.to)) &
           gg_first_bits(tuples->count);
}

/* Where a pass through the pairs has got to. `firsts` is the set of atoms that are still to come as
 * the first of a pair, and `seconds` the set of those still to be paired with atom i. */
typedef struct {
    uint32_t firsts, seconds, i;
} gg_pair_cursor;

/* Fills the lanes with the next pairs of partners. */
GG_SHARED gg_tuples gg_next_pairs(const gg_pairs *pairs, gg_pair_cursor *next)
{
    gg_tuples tuples = gg_no_tuples();
    for (;; next->firsts &= next->firsts - 1) {
        gg_add_tuples(&tuples, next->i, &next->seconds);
        if (next->seconds || !next->firsts)
            return tuples;
        next->i = (uint32_t)gg_lowest_bit(next->firsts);
        next->seconds = gg_word_at(pairs->partners, next->i) & pairs->exposed;
    }
}

#endif
