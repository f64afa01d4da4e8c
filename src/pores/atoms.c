#include "pores/atoms.h"

#include <stdlib.h>

#include "base/limits.h"
#include "pores/loops.h"
#include "pores/routines.h"

static_assert((uint64_t)GG_MAX_ATOMS * GG_SHIFTS <= UINT32_MAX, "every image needs a number");

/* Added to every position. It is arbitrary, and unrelated to the symmetry of any crystal. */
static const double OFFSET[3] = {0.0731946283, 0.1186452917, 0.0419573861}; /* Å */

/* The jitter, in Å: each radius grows by one to two times this, by a hash. Then no three spheres
 * share a circle exactly, and a window exactly as wide as the probe is shut, as d > radius
 * demands. */
static const double RADIUS_JITTER = 1e-10;

/* A total order, so that the order of the atoms in the file does not matter. */
static int larger_first(const void *left, const void *right)
{
    const gg_atom *a = left, *b = right;
    if (a->radius != b->radius)
        return a->radius > b->radius ? -1 : 1;
    for (int k = 0; k < 3; k++)
        if (a->frac[k] != b->frac[k])
            return a->frac[k] < b->frac[k] ? -1 : 1;
    return 0;
}

/* Removes from `exposed` the atoms that are buried in others, and makes the cell list of the rest.
 * The list is built again without them, so that buried atoms change neither its bins nor any
 * result. */
static bool bin_exposed_atoms(gg_framework *exposed, const gg_progress *progress,
                              gg_cell_list *cell_list)
{
    gridgen_error ignored;
    if (gg_cell_list_build(exposed, &exposed->cell, cell_list, &ignored) != GRIDGEN_OK)
        return false;
    gg_cell_list_drop_buried(cell_list, exposed, GG_DROP_ALL_BURIED, progress);
    if ((size_t)cell_list->lattice.atom_count == exposed->atom_count)
        return true;

    for (size_t n = 0; n < exposed->atom_count; n++)
        exposed->atoms[n].blocks = false;
    for (int32_t n = 0; n < cell_list->lattice.atom_count; n++)
        exposed->atoms[cell_list->atoms[n].index].blocks = true;
    size_t kept = 0;
    for (size_t n = 0; n < exposed->atom_count; n++)
        if (exposed->atoms[n].blocks)
            exposed->atoms[kept++] = exposed->atoms[n];
    exposed->atom_count = kept;
    gg_cell_list_free(cell_list);
    return gg_cell_list_build(exposed, &exposed->cell, cell_list, &ignored) == GRIDGEN_OK;
}

static bool make_spheres(const gg_framework *exposed, gg_pore_atoms *atoms)
{
    gg_lattice *lattice = &atoms->cell_list.lattice;
    atoms->spheres = calloc((size_t)lattice->atom_count, sizeof *atoms->spheres);
    if (!atoms->spheres)
        return false;
    for (int32_t n = 0; n < lattice->atom_count; n++) {
        const gg_binned_atom *atom = &atoms->cell_list.atoms[n];
        double share = (double)(gg_mix((uint64_t)atom->index) >> 11) * 0x1p-53;
        gg_copy(atom->position, atoms->spheres[n].centre);
        atoms->spheres[n].radius = exposed->atoms[atom->index].radius + RADIUS_JITTER * (1 + share);
    }
    lattice->largest_radius += 1e-4f; /* a bound, with room for the jitter and for float32 */

    for (int n = 0; n < GG_SHIFTS; n++) {
        const int whole[3] = {n / 64, n / 8 % 8, n % 8};
        double cells[3];
        for (int k = 0; k < 3; k++)
            cells[k] = whole[k] + GG_MIN_SHIFT;
        gg_transform(cells, &lattice->cell, atoms->shifts[n].centre);
    }
    return true;
}

static const gg_pore_routines *routines_for(gg_simd simd)
{
#ifdef __x86_64__
    if (simd != GG_SIMD_baseline)
        return &gg_routines_avx2;
#endif
    (void)simd;
    return &gg_routines_baseline;
}

bool gg_pore_atoms_build(const gg_framework *framework, gg_thread_pool *pool, gg_simd simd,
                         gg_pore_atoms *atoms)
{
    *atoms = (gg_pore_atoms){.routines = routines_for(simd)};
    gg_framework exposed = {.cell = framework->cell, .atom_count = framework->atom_count};
    exposed.atoms = calloc(exposed.atom_count, sizeof *exposed.atoms);
    if (!exposed.atoms)
        return false;

    double offset[3];
    gg_matrix inverse = gg_matrix_inverse(&framework->cell);
    gg_copy(OFFSET, atoms->offset);
    gg_transform(OFFSET, &inverse, offset);
    exposed.atom_count = 0;
    for (size_t n = 0; n < framework->atom_count; n++) {
        if (!framework->atoms[n].blocks)
            continue;
        gg_atom *atom = &exposed.atoms[exposed.atom_count++];
        *atom = framework->atoms[n];
        for (int k = 0; k < 3; k++)
            atom->frac[k] = gg_wrap(atom->frac[k] + offset[k]);
    }
    bool built = gg_parallel_sort(pool, exposed.atoms, exposed.atom_count, sizeof *exposed.atoms,
                                  larger_first) &&
                 bin_exposed_atoms(&exposed, pool->progress, &atoms->cell_list) &&
                 make_spheres(&exposed, atoms);
    free(exposed.atoms);
    return built;
}

void gg_pore_atoms_free(gg_pore_atoms *atoms)
{
    gg_cell_list_free(&atoms->cell_list);
    free(atoms->spheres);
    atoms->spheres = NULL;
}

gg_pore_space gg_pore_atoms_space(const gg_pore_atoms *atoms)
{
    const gg_lattice *lattice = &atoms->cell_list.lattice;
    return (gg_pore_space){
        .lattice = *lattice,
        /* Some 50 units in the last place of the largest coordinate. */
        .rounding = 1e-14 * (100 + gg_length(lattice->cell.row[2])),
        .bin_start = atoms->cell_list.start,
        .atoms = atoms->spheres,
        .shifts = atoms->shifts,
    };
}
