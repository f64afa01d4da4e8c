#include "field/cell_list.h"

#include <float.h>
#include <stdlib.h>

#include "kernels/geometry/scalar.h"

enum {
    DROPPED = -1,    /* in place of a binned atom's index */
    CROWDED_BIN = 8, /* atoms; in a bin with fewer, dropping would cost more than it saves */
};

static const double ATOMS_PER_BIN = 2;

/* How far inside another an atom must lie to be dropped, in Å. The first is more than float32
 * rounding can undo. The second also drops atoms that touch from inside or coincide. */
static const double BURIED_DEPTH[] = {
    [GG_DROP_IN_CROWDED_BINS] = 1e-3, [GG_DROP_ALL_BURIED] = -1e-7};

/* The Voronoi cell lies within |x . b| <= |b|² / 2 for each basis vector b, which bounds its
 * fractional coordinates. In a Minkowski-reduced basis they are also under 3/2 (Nguyen and Stehlé,
 * ACM Transactions on Algorithms 5, 2009). */
static void measure_extents(gg_lattice *lattice)
{
    gg_matrix reciprocal = gg_matrix_transpose(&lattice->inverse);
    for (int i = 0; i < 3; i++) {
        double extent = 0;
        for (int k = 0; k < 3; k++)
            extent += fabs(gg_dot(reciprocal.row[i], reciprocal.row[k])) *
                      gg_dot(lattice->cell.row[k], lattice->cell.row[k]) / 2;
        lattice->voronoi_extent[i] = fmin(extent, 1.5);
        lattice->inverse_height[i] = gg_length(reciprocal.row[i]);
    }
}

/* Cuts the cell into about `wanted` bins, as near to cubes as it allows. The shortest axis comes
 * first, so that if it has room for only one bin, the longer axes get more. */
static void choose_bins(gg_lattice *lattice, double wanted)
{
    double span =
        1 / (lattice->inverse_height[0] * lattice->inverse_height[1] * lattice->inverse_height[2]);
    for (int k = 0; k < 3; k++) {
        double height = 1 / lattice->inverse_height[k];
        double width = pow(span / wanted, 1.0 / (3 - k));
        lattice->bins[k] = (int32_t)fmax(1, rint(height / width));
        wanted /= lattice->bins[k];
        span /= height;
    }
}

/* The atom's bin, and its position wrapped into the reduced cell. */
static size_t find_bin(const gg_lattice *lattice, const gg_matrix *to_reduced, const gg_atom *atom,
                       double position[3])
{
    double frac[3];
    size_t number = 0;
    gg_transform(atom->frac, to_reduced, frac);
    for (int k = 0; k < 3; k++) {
        frac[k] = gg_wrap(frac[k]);
        number = number * (size_t)lattice->bins[k] + (size_t)(frac[k] * lattice->bins[k]);
    }
    gg_transform(frac, &lattice->cell, position);
    return number;
}

/* A counting sort of the atoms that block, by bin. */
static void sort_atoms(const gg_framework *framework, const gg_matrix *cell, gg_cell_list *bins)
{
    gg_matrix to_reduced = gg_matrix_product(cell, &bins->lattice.inverse);
    double position[3];
    for (size_t i = 0; i < framework->atom_count; i++)
        if (framework->atoms[i].blocks)
            bins->start[find_bin(&bins->lattice, &to_reduced, &framework->atoms[i], position)]++;
    for (size_t number = 0; number < gg_bin_count(bins); number++)
        bins->start[number + 1] += bins->start[number];

    /* Each start is now its bin's end, and moves down as the bin fills from the back. */
    for (size_t i = framework->atom_count; i-- > 0;) {
        const gg_atom *atom = &framework->atoms[i];
        if (!atom->blocks)
            continue;
        size_t number = find_bin(&bins->lattice, &to_reduced, atom, position);
        bins->atoms[--bins->start[number]] = (gg_binned_atom){
            {position[0], position[1], position[2]}, (float)atom->radius, (int32_t)i};
    }
}

gridgen_status gg_cell_list_build(const gg_framework *framework, const gg_matrix *cell,
                                  gg_cell_list *bins, gridgen_error *err)
{
    return gg_cell_list_build_with(framework, cell, 0, bins, err);
}

gridgen_status gg_cell_list_build_with(const gg_framework *framework, const gg_matrix *cell,
                                       double bin_count, gg_cell_list *bins, gridgen_error *err)
{
    *bins = (gg_cell_list){0};
    gg_lattice *lattice = &bins->lattice;
    lattice->cell = gg_cell_reduce(cell);
    lattice->inverse = gg_matrix_inverse(&lattice->cell);
    for (const gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count;
         atom++) {
        if (!atom->blocks)
            continue;
        lattice->atom_count++;
        lattice->largest_radius = gg_max_f32(lattice->largest_radius, (float)atom->radius);
    }
    lattice->first_reach = (float)(1.25 * cbrt(gg_cell_volume(cell) / lattice->atom_count));
    measure_extents(lattice);
    choose_bins(lattice, bin_count > 0 ? bin_count : lattice->atom_count / ATOMS_PER_BIN);

    bins->start = calloc(gg_bin_count(bins) + 1, sizeof *bins->start);
    bins->atoms = calloc((size_t)lattice->atom_count, sizeof *bins->atoms);
    if (!bins->start || !bins->atoms)
        return gg_out_of_memory(err);
    sort_atoms(framework, cell, bins);
    return GRIDGEN_OK;
}

/* Whether `atom` lies `depth` inside `other`, whose centre is at `offset` from its own. Only the
 * larger of two, or else the earlier, can bury the other. */
static bool is_inside(const gg_atom *atom, const gg_atom *other, const double offset[3],
                      double depth)
{
    const double room = other->radius - atom->radius - depth;
    const bool may_bury =
        other->radius > atom->radius || (other->radius == atom->radius && other < atom);
    return may_bury & (room > 0) & (gg_dot(offset, offset) < room * room);
}

static bool is_inside_any(const gg_cell_list *bins, const gg_atom *atoms,
                          const gg_binned_atom *atom, double depth)
{
    const gg_lattice *lattice = &bins->lattice;
    const gg_atom *own = &atoms[atom->index];
    const double no_extent[3] = {0, 0, 0};
    double frac[3], offset[3];
    gg_transform(atom->position, &lattice->inverse, frac);
    const double reach = lattice->largest_radius * (1.0 + FLT_EPSILON) - own->radius - depth;
    gg_bin_walk walk = gg_bin_walk_over(gg_bins_around(lattice, frac, no_extent, reach));
    while (gg_bin_walk_next(&walk, lattice, bins->start, frac))
        for (int32_t n = walk.run.begin; n < walk.run.end; n++) {
            const gg_binned_atom *other = &bins->atoms[n];
            gg_add_scaled(other->position, 1, walk.run.shift, offset);
            if (other->index != DROPPED && is_inside(own, &atoms[other->index], offset, depth))
                return true;
        }
    return false;
}

/* Marks the buried atoms of a bin, and returns whether there are any. Each is first tried against
 * the largest of the bin, so that many atoms at one place take one comparison each. */
static bool mark_buried(gg_cell_list *bins, size_t number, const gg_atom *atoms,
                        gg_buried_atoms which, const gg_progress *progress)
{
    gg_binned_atom *begin = &bins->atoms[bins->start[number]];
    gg_binned_atom *end = &bins->atoms[bins->start[number + 1]];
    if (end - begin < (which == GG_DROP_IN_CROWDED_BINS ? CROWDED_BIN : 1))
        return false;
    gg_binned_atom largest = *begin;
    for (const gg_binned_atom *atom = begin; atom < end; atom++)
        if (atom->radius > largest.radius)
            largest = *atom;
    const double depth = BURIED_DEPTH[which];
    bool is_any_buried = false;
    for (gg_binned_atom *atom = begin; atom < end; atom++) {
        double offset[3];
        gg_subtract(largest.position, atom->position, offset);
        if (is_inside(&atoms[atom->index], &atoms[largest.index], offset, depth) ||
            (which == GG_DROP_ALL_BURIED && !gg_is_cancelled(progress) &&
             is_inside_any(bins, atoms, atom, depth))) {
            atom->index = DROPPED;
            is_any_buried = true;
        }
    }
    return is_any_buried;
}

void gg_cell_list_drop_buried(gg_cell_list *bins, const gg_framework *framework,
                              gg_buried_atoms which, const gg_progress *progress)
{
    const size_t bin_count = gg_bin_count(bins);
    bool is_any_buried = false;
    for (size_t number = 0; number < bin_count; number++)
        is_any_buried |= mark_buried(bins, number, framework->atoms, which, progress);
    if (!is_any_buried)
        return;

    int32_t kept = 0;
    for (size_t number = 0; number < bin_count; number++) {
        const int32_t begin = bins->start[number], end = bins->start[number + 1];
        bins->start[number] = kept;
        for (int32_t n = begin; n < end; n++)
            if (bins->atoms[n].index != DROPPED)
                bins->atoms[kept++] = bins->atoms[n];
    }
    bins->lattice.atom_count = bins->start[bin_count] = kept;
}

void gg_cell_list_free(gg_cell_list *bins)
{
    free(bins->start);
    free(bins->atoms);
    *bins = (gg_cell_list){0};
}
