#include "pores/saddles.h"

#include <stdlib.h>

#include "crystal/periodic_union_find.h"
#include "kernels/geometry/pores/steepest.h"

int gg_compare_images(const gg_node_image *a, const gg_node_image *b)
{
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    for (int k = 0; k < 3; k++)
        if (a->cell[k] != b->cell[k])
            return a->cell[k] < b->cell[k] ? -1 : 1;
    return 0;
}

static int compare_saddles(const void *left, const void *right)
{
    const gg_saddle *a = left, *b = right;
    if (a->place.diameter == b->place.diameter && a->is_fallback != b->is_fallback)
        return a->is_fallback - b->is_fallback;
    return gg_compare_places(a, b);
}

typedef struct {
    const gg_analysis *analysis;
    const gg_link *links;
    gg_given_cell cell;
    const gg_maximum *maxima;
    int32_t *index; /* for each of the graph's cavities, its index in `maxima` */
    double *radius; /* of each link: the same for equal ones */
} saddle_search;

static bool list_maxima(saddle_search *search, gg_thread_pool *pool, gg_array *maxima)
{
    const gg_graph *graph = &search->analysis->graph;
    gg_maximum *listed = gg_array_room(maxima, (size_t)graph->cavities.count + 1);
    search->index = calloc((size_t)graph->cavities.count + 1, sizeof *search->index);
    if (!listed || !search->index)
        return false;
    for (int32_t n = 0; n < graph->cavities.count; n++) {
        const gg_sphere_f64 *sphere = &graph->spheres[n];
        listed[maxima->count++] =
            (gg_maximum){gg_place_of(&search->cell, sphere->centre, sphere->radius), n};
    }
    /* Equal ones get the very same diameter, so that the second sort goes by their positions. */
    if (!gg_parallel_sort(pool, listed, maxima->count, sizeof *listed, gg_compare_places))
        return false;
    for (size_t n = 1; n < maxima->count; n++)
        if (listed[n].place.diameter >= listed[n - 1].place.diameter - 2 * GG_EQUAL_RADII)
            listed[n].place.diameter = listed[n - 1].place.diameter;
    if (!gg_parallel_sort(pool, listed, maxima->count, sizeof *listed, gg_compare_places))
        return false;
    for (size_t n = 0; n < maxima->count; n++)
        search->index[listed[n].number] = (int32_t)n;
    search->maxima = listed;
    return true;
}

/* Gives links whose radii count as equal the very same radius, so that their positions decide their
 * order. */
static bool level_equal_links(saddle_search *search, size_t count)
{
    const gg_graph *graph = &search->analysis->graph;
    search->radius = calloc(count + 1, sizeof *search->radius);
    for (size_t n = 0, first = 0, end = 0; search->radius && n < count; n++) {
        if (n == end)
            end = gg_end_of_equal_edges(graph, first = n);
        search->radius[n] = graph->edges[first].radius;
    }
    return search->radius != NULL;
}

/* Sets `end` to the image of the maximum `top`, which an ascent from the window has reached, as
 * seen from the window's wrapped `place`. False if `top` is none of the listed maxima. */
static bool find_end(const saddle_search *search, const gg_window *window, const gg_place *place,
                     const gg_sphere_f64 *top, gg_node_image *end)
{
    const gg_lattice *lattice = &search->analysis->atoms.cell_list.lattice;
    const gg_cavities *known = &search->analysis->graph.cavities;
    const int32_t number = isnan(top->radius) ? -1 : gg_cavity_at(lattice, known, top->centre);
    if (number < 0)
        return false;
    end->index = search->index[number];
    double way[3];
    gg_offset_within_cell(lattice, top->centre, known->spheres[number].centre, way, end->cell);
    gg_transform(way, &lattice->cell, way);
    for (int k = 0; k < 3; k++)
        way[k] += top->centre[k] - window->point[k];
    gg_transform(way, &search->cell.inverse, way);
    for (int k = 0; k < 3; k++)
        end->cell[k] =
            (int32_t)lrint(place->frac[k] + way[k] - search->maxima[end->index].place.frac[k]);
    return true;
}

/* False unless the two tops are different maxima, or different images of one. */
static bool find_ends(const saddle_search *search, const gg_window *window,
                      const gg_sphere_f64 tops[2], gg_saddle *saddle)
{
    gg_node_image end[2];
    if (!find_end(search, window, &saddle->place, &tops[0], &end[0]) ||
        !find_end(search, window, &saddle->place, &tops[1], &end[1]))
        return false;
    const int order = gg_compare_images(&end[0], &end[1]);
    saddle->end[0] = end[order > 0];
    saddle->end[1] = end[order <= 0];
    return order != 0;
}

/* A link gives a saddle between the ends of its steepest paths, unless its window is no true
 * saddle. If the link's own two maxima differ from those, it also gives a saddle between them, as a
 * fallback. */
static bool add_saddles(void *context, size_t index, gg_array *out)
{
    const saddle_search *search = context;
    const gg_link *link = &search->links[index];
    const gg_window *window = &link->window;
    gg_sphere_f64 tops[2];
    for (int side = 0; side < 2; side++)
        tops[side] = gg_steepest_maximum_beside(&search->analysis->octree.space, window, side);

    gg_saddle *saddles = gg_array_room(out, 2);
    if (!saddles)
        return false;
    gg_saddle steepest = {.place =
                              gg_place_of(&search->cell, window->point, search->radius[index])};
    gg_saddle own = {.place = steepest.place, .is_fallback = window->step == 0};
    const bool has_steepest = find_ends(search, window, tops, &steepest);
    if (has_steepest)
        *saddles++ = steepest;
    if (find_ends(search, window, link->maximum, &own) &&
        !(has_steepest && memcmp(own.end, steepest.end, sizeof own.end) == 0))
        *saddles++ = own;
    out->count = (size_t)(saddles - (gg_saddle *)out->items);
    return true;
}

/* Drops each fallback that joins nothing new, and finds the limiting saddle. In exact arithmetic
 * that would drop them all. Those that stay lead past a maximum so slight that only one of the two
 * kinds of ascent stops at it. */
static bool drop_fallbacks(gg_critical_points *points)
{
    gg_periodic_node *members = gg_periodic_nodes((int32_t)points->maxima.count);
    if (!members)
        return false;
    gg_saddle *saddles = points->saddles.items;
    size_t kept = 0;
    bool percolates = false;
    for (size_t n = 0; n < points->saddles.count; n++) {
        const gg_node_image *end = saddles[n].end;
        int32_t shift[3];
        gg_shift_between(end, shift);
        const gg_root_edge edge = gg_periodic_root_edge(members, end[0].index, end[1].index, shift);
        const int32_t before = members[edge.roots[0]].dimensionality;
        gg_periodic_unite(members, edge);
        const int32_t after = members[edge.roots[0]].dimensionality;
        if (!percolates)
            points->limiting = kept;
        percolates |= after > 0;
        if (!saddles[n].is_fallback || edge.roots[0] != edge.roots[1] || after > before)
            saddles[kept++] = saddles[n];
    }
    points->saddles.count = kept;
    free(members);
    return true;
}

gridgen_status gg_find_critical_points(gg_analysis *analysis, const gg_link *links, double radius,
                                       double pld, gg_critical_points *points, gridgen_error *err)
{
    gg_thread_pool *pool = &analysis->backend->pool;
    points->maxima.item_size = sizeof(gg_maximum);
    points->saddles.item_size = sizeof(gg_saddle);
    const double least = gg_min_f64(radius, pld / 2 - GG_EQUAL_RADII);
    size_t count = 0;
    while (count < analysis->graph.edge_count && links[count].window.radius > least)
        count++;

    GG_TRY(gg_host_octree(analysis, err));
    saddle_search search = {
        .analysis = analysis, .links = links, .cell = gg_given_cell_of(analysis)};
    const bool done =
        list_maxima(&search, pool, &points->maxima) && level_equal_links(&search, count) &&
        gg_parallel_collect(pool, "graph", count, add_saddles, &search, &points->saddles) &&
        gg_parallel_sort(pool, points->saddles.items, points->saddles.count, sizeof(gg_saddle),
                         compare_saddles) &&
        drop_fallbacks(points);
    free(search.radius);
    free(search.index);
    return done ? GRIDGEN_OK : gg_analysis_stopped(analysis, err);
}

void gg_critical_points_free(gg_critical_points *points)
{
    free(points->maxima.items);
    free(points->saddles.items);
    *points = (gg_critical_points){0};
}
