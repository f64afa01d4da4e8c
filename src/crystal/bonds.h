/* Covalent bonds and the fragments that they make, in time and memory linear in the atoms.
 * Every atom takes part, whether it blocks or not. X has no bonds. */
#ifndef GG_CRYSTAL_BONDS_H
#define GG_CRYSTAL_BONDS_H

#include "crystal/framework.h"
#include "crystal/neighbours.h"
#include "crystal/periodic_union_find.h"

#define GG_BOND_TOLERANCE 0.4 /* Å */

/* Atoms of two elements are bonded if they are closer than this, in Å. */
static inline double gg_bond_limit(int first, int second)
{
    return gg_elements[first].covalent_radius + gg_elements[second].covalent_radius +
           GG_BOND_TOLERANCE;
}

/* `to` is an image of another atom, or of `from` itself. */
typedef void gg_bond_visitor(void *context, uint32_t from, const gg_neighbour *to);

/* Visits each bond of one cell exactly once, from one of its two atoms. */
gg_search_outcome gg_visit_bonds(const gg_framework *framework, gg_bond_visitor *visit,
                                 void *context);

typedef struct {
    /* Owned; one for each atom. A fragment's root is its own parent, and has its size and its
     * dimensionality: 0 for a molecule, 1 for a chain, 2 for a layer and 3 for a net. */
    gg_periodic_node *nodes;
    double shortest_bond;       /* Å; infinite without any */
    double shortest_heavy_bond; /* the same without hydrogen */
} gg_fragments;

/* The caller frees `fragments->nodes`, whatever the outcome. */
gg_search_outcome gg_find_fragments(const gg_framework *framework, gg_fragments *fragments);

#endif
