/* Inflated atoms: a tile's atoms with the probe's radius added to theirs. The probe's centre is
 * free outside them. */
#ifndef GG_KERNELS_GEOMETRY_PORES_INFLATED_ATOMS_H
#define GG_KERNELS_GEOMETRY_PORES_INFLATED_ATOMS_H

#include "kernels/geometry/pores/space.h"

enum { GG_NEIGHBOURS = 16 }; /* enough to hold three shells around an atom of graphene */

/* As seen from the tile's centre. */
typedef struct {
    const gg_pore_space *space;
    const gg_tile *tile;
    gg_box box;
    double probe;
} gg_inflated_atoms;

GG_SHARED gg_sphere_f64 gg_inflated_atom(const gg_inflated_atoms *atoms, int32_t n)
{
    gg_sphere_f64 atom = gg_tile_atom(atoms->space, atoms->tile, n, atoms->box.centre);
    atom.radius += atoms->probe;
    return atom;
}

/* An atom's nearest neighbours, nearest first. Where a probe nearly fills a cage, every two of the
 * cage's inflated atoms meet in the tile. Their neighbours cover nearly all those circles, so
 * trying them first saves a pass over the whole list for each pair. */
typedef struct {
    int count;
    int32_t number[GG_NEIGHBOURS];
    gg_sphere_f64 sphere[GG_NEIGHBOURS];
} gg_neighbours;

/* Whether all of the surface of `atom` in the tile lies inside `other`. That is so if `other` has
 * the lower power all over the tile. */
GG_SHARED bool gg_hides_in_tile(const gg_box *box, const gg_sphere_f64 *other,
                                const gg_sphere_f64 *atom)
{
    double apart[3];
    gg_subtract(atom->centre, other->centre, apart);
    double power = gg_dot(atom->centre, atom->centre) - atom->radius * atom->radius;
    double other_power = gg_dot(other->centre, other->centre) - other->radius * other->radius;
    return power - other_power > 2 * gg_box_reach(box, apart) + 1e-6; /* Å², above rounding */
}

/* Finds the neighbours of atom i, in a tile that lists more than GG_NEIGHBOURS atoms. False if that
 * shows the atom to have no free surface in the tile. */
GG_SHARED bool gg_find_neighbours(const gg_inflated_atoms *atoms, int32_t i, gg_neighbours *found)
{
    found->count = 0;
    const gg_sphere_f64 atom = gg_inflated_atom(atoms, i);
    if (!gg_may_reach(&atoms->box, atom.centre, atom.radius))
        return false;
    double squared[GG_NEIGHBOURS];
    for (int slot = 0; slot < GG_NEIGHBOURS; slot++) {
        found->number[slot] = 0;
        squared[slot] = INFINITY;
    }
    for (int32_t n = 0; n < atoms->tile->count; n++) {
        double own = gg_distance_squared(gg_inflated_atom(atoms, n).centre, atom.centre);
        if (n == i || own >= squared[GG_NEIGHBOURS - 1])
            continue;
        int slot = GG_NEIGHBOURS - 1;
        for (; slot > 0 && squared[slot - 1] > own; slot--) {
            squared[slot] = squared[slot - 1];
            found->number[slot] = found->number[slot - 1];
        }
        squared[slot] = own;
        found->number[slot] = n;
    }
    for (; found->count < GG_NEIGHBOURS; found->count++) {
        found->sphere[found->count] = gg_inflated_atom(atoms, found->number[found->count]);
        if (gg_hides_in_tile(&atoms->box, &found->sphere[found->count], &atom))
            return false;
    }
    return true;
}

#endif
