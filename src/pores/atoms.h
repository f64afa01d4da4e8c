/* A framework's atoms for pore analysis: in a cell list, in float64, none inside another. */
#ifndef GG_PORES_ATOMS_H
#define GG_PORES_ATOMS_H

#include "base/parallel.h"
#include "base/simd.h"
#include "field/cell_list.h"
#include "kernels/geometry/pores/space.h"

typedef struct {
    gg_cell_list cell_list;
    gg_sphere_f64 *spheres; /* owned; in the order of the cell list */
    gg_sphere_f64 shifts[GG_SHIFTS];
    double offset[3]; /* Å; added to every position, to take symmetry planes off the tiles' faces */
    const struct gg_pore_routines *routines; /* for this CPU's vector instructions */
} gg_pore_atoms;

/* False without memory, or if cancelled. The caller frees `atoms` either way. */
bool gg_pore_atoms_build(const gg_framework *framework, gg_thread_pool *pool, gg_simd simd,
                         gg_pore_atoms *atoms);

/* Safe on a zeroed struct. */
void gg_pore_atoms_free(gg_pore_atoms *atoms);

/* A space without tiles yet, which borrows from `atoms`. */
gg_pore_space gg_pore_atoms_space(const gg_pore_atoms *atoms);

#endif
