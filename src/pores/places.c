#include "pores/places.h"

#include <stdlib.h>

#include "crystal/periodic_union_find.h"

gg_given_cell gg_given_cell_of(const gg_analysis *analysis)
{
    gg_given_cell cell = {.inverse = gg_matrix_inverse(&analysis->framework->cell)};
    gg_copy(analysis->atoms.offset, cell.offset);
    return cell;
}

gg_place gg_place_of(const gg_given_cell *cell, const double centre[3], double radius)
{
    gg_place place = {.diameter = 2 * radius};
    gg_subtract(centre, cell->offset, place.frac);
    gg_transform(place.frac, &cell->inverse, place.frac);
    for (int k = 0; k < 3; k++) {
        const double steps = rint(gg_wrap(place.frac[k]) * GG_FRAC_STEPS);
        /* The jitter can move a shallow maximum further, and must not turn 0 into nearly 1. */
        place.frac[k] = steps < GG_FRAC_STEPS - 10 ? steps / GG_FRAC_STEPS : 0;
    }
    return place;
}

/* By a, then b, then c. Coordinates that symmetry makes equal may differ in their last decimals, so
 * at first only six count. They are rounded with 0.43 and not 0.5, which keeps short decimals off
 * the boundary. */
static int compare_positions(const double a[3], const double b[3])
{
    for (int k = 0; k < 3; k++) {
        const int32_t apart = (int32_t)(a[k] * 1e6 + 0.43) - (int32_t)(b[k] * 1e6 + 0.43);
        if (apart != 0)
            return apart;
    }
    for (int k = 0; k < 3; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

int gg_compare_places(const void *left, const void *right)
{
    const gg_place *a = left, *b = right;
    if (a->diameter != b->diameter)
        return a->diameter > b->diameter ? -1 : 1;
    return compare_positions(a->frac, b->frac);
}

size_t gg_end_of_equal_edges(const gg_graph *graph, size_t first)
{
    size_t end = first;
    while (end < graph->edge_count &&
           graph->edges[end].radius >= graph->edges[first].radius - GG_EQUAL_RADII)
        end++;
    return end;
}

static void place_largest_cavity(const gg_graph *graph, const gg_given_cell *cell, gg_pores *pores)
{
    gg_place first = {.diameter = -INFINITY};
    for (int32_t n = 0; n < graph->cavities.count; n++) {
        if (graph->spheres[n].radius < pores->lcd / 2 - GG_EQUAL_RADII)
            continue;
        const gg_place place = gg_place_of(cell, graph->spheres[n].centre, pores->lcd / 2);
        if (gg_compare_places(&place, &first) < 0)
            first = place;
    }
    gg_copy(first.frac, pores->lcd_frac);
}

/* Joins the edge's two cavities. True if it closes a loop that makes their set percolate; the
 * answer only counts up to the first such edge. */
static bool open_edge(gg_periodic_node *members, const gg_edge *edge)
{
    const gg_root_edge joined = gg_periodic_root_edge(members, edge->from, edge->to, edge->shift);
    gg_periodic_unite(members, joined);
    return members[joined.roots[0]].dimensionality > 0;
}

typedef struct {
    gg_place place;
    const gg_edge *edge;
} placed_edge;

/* Not every window as wide as `pld` lies on an endless path. So the wider ones are opened, and then
 * those of that width in the order of their positions. The first to complete an endless path is the
 * limiting one. */
static bool place_limiting_window(gg_analysis *analysis, const gg_link *links,
                                  const gg_given_cell *cell, gg_pores *pores)
{
    const gg_graph *graph = &analysis->graph;
    const double radius = pores->pld / 2;
    size_t wider = 0, end;
    while ((end = gg_end_of_equal_edges(graph, wider)) < graph->edge_count &&
           graph->edges[end].radius >= radius)
        wider = end;
    const size_t count = end - wider;

    gg_periodic_node *members = gg_periodic_nodes(graph->cavities.count);
    placed_edge *equal = calloc(count + 1, sizeof *equal);
    bool done = members && equal;
    for (size_t n = 0; done && n < wider; n++)
        open_edge(members, &graph->edges[n]);
    for (size_t n = 0; done && n < count; n++)
        equal[n] = (placed_edge){gg_place_of(cell, links[wider + n].window.point, radius),
                                 &graph->edges[wider + n]};
    done = done && gg_parallel_sort(&analysis->backend->pool, equal, count, sizeof *equal,
                                    gg_compare_places);
    for (size_t n = 0; done && n < count; n++) {
        gg_copy(equal[n].place.frac, pores->pld_frac);
        if (open_edge(members, equal[n].edge))
            break;
    }
    free(equal);
    free(members);
    return done;
}

bool gg_place_diameters(gg_analysis *analysis, const gg_link *links, gg_pores *pores)
{
    const gg_given_cell cell = gg_given_cell_of(analysis);
    place_largest_cavity(&analysis->graph, &cell, pores);
    return place_limiting_window(analysis, links, &cell, pores);
}
