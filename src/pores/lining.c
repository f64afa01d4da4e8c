/* The atoms that line each cavity and window. They come from a cell list of their own, since that
 * of the analysis has its own order, and lacks the atoms that lie inside others. */
#include <stdlib.h>

#include "pores/pore_graph.h"

static const double LINING_GAP = 0.1; /* Å, from the sphere to an atom's surface */

typedef struct {
    const gg_framework *framework;
    gg_cell_list cell_list;
    gg_pore_graph *graph;
} lining_search;

/* The lining can hold several images of an atom, not only its nearest. This sets how far, in
 * fractions, such an image can lie outside the lattice's Voronoi cell around the place. It matters
 * in a needle-shaped cell. */
static void widen_for_gap(const gg_lattice *lattice, double reach, double extent[3])
{
    const gg_matrix reciprocal = gg_matrix_transpose(&lattice->inverse);
    for (int i = 0; i < 3; i++) {
        extent[i] = 0;
        for (int k = 0; k < 3; k++)
            extent[i] += fabs(gg_dot(reciprocal.row[i], reciprocal.row[k])) *
                         gg_length(lattice->cell.row[k]) * sqrt(2 * LINING_GAP * reach);
    }
}

static int smaller_first(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

static bool add_atoms(const lining_search *search, const gg_place *place, gg_array *out)
{
    const gg_lattice *lattice = &search->cell_list.lattice;
    const double radius = place->diameter / 2 + LINING_GAP;
    const double reach = radius + lattice->largest_radius + 1e-4; /* that radius is in float32 */
    double centre[3], extent[3];
    gg_transform(place->frac, &search->framework->cell, centre);
    gg_transform(centre, &lattice->inverse, centre);
    for (int k = 0; k < 3; k++)
        centre[k] = gg_wrap(centre[k]);
    widen_for_gap(lattice, reach, extent);
    gg_bin_walk walk = gg_bin_walk_over(gg_bins_around(lattice, centre, extent, reach));
    while (gg_bin_walk_next(&walk, lattice, search->cell_list.start, centre))
        for (int32_t n = walk.run.begin; n < walk.run.end; n++) {
            const gg_binned_atom *atom = &search->cell_list.atoms[n];
            double offset[3];
            gg_add_scaled(atom->position, 1, walk.run.shift, offset);
            if (gg_dot(offset, offset) > reach * reach ||
                gg_length(offset) > radius + search->framework->atoms[atom->index].radius)
                continue;
            int32_t *added = gg_array_room(out, 1);
            if (!added)
                return false;
            *added = atom->index;
            out->count++;
        }
    return true;
}

/* The cavities come first, and then the windows. */
static bool line_place(void *context, size_t index, gg_array *out)
{
    const lining_search *search = context;
    gg_pore_graph *graph = search->graph;
    const gg_place *place = index < graph->cavity_count
                                ? &graph->cavities[index].place
                                : &graph->windows[index - graph->cavity_count].place;
    const size_t first = out->count;
    if (!add_atoms(search, place, out))
        return false;
    graph->lining_counts[index] = out->count - first;
    if (out->count > first)
        qsort((int32_t *)out->items + first, out->count - first, sizeof(int32_t), smaller_first);
    return true;
}

bool gg_find_linings(const gg_framework *framework, gg_thread_pool *pool, gg_pore_graph *graph)
{
    const size_t count = graph->cavity_count + graph->window_count;
    lining_search search = {.framework = framework, .graph = graph};
    gg_array atoms = {.item_size = sizeof(int32_t)};
    gridgen_error ignored;
    graph->lining_counts = calloc(count + 1, sizeof *graph->lining_counts);
    const bool done = graph->lining_counts &&
                      gg_cell_list_build(framework, &framework->cell, &search.cell_list,
                                         &ignored) == GRIDGEN_OK &&
                      gg_parallel_collect(pool, NULL, count, line_place, &search, &atoms);
    graph->lining = atoms.items;
    gg_cell_list_free(&search.cell_list);
    return done;
}
