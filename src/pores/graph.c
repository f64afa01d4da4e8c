#include "pores/graph.h"

#include <stdlib.h>
#include <string.h>

#include "crystal/periodic_union_find.h"
#include "pores/loops.h"

/* Å. lcd_along_path is for a sphere whose radius is this much less than the limiting one's. */
static const double PATH_MARGIN = 0.005;

/* A total order, so that the graph does not depend on the order in which links were found. */
static int wider_first(const void *left, const void *right)
{
    const gg_link *a = left, *b = right;
    if (a->window.radius != b->window.radius)
        return a->window.radius > b->window.radius ? -1 : 1;
    for (int k = 0; k < 3; k++)
        if (a->window.point[k] != b->window.point[k])
            return a->window.point[k] < b->window.point[k] ? -1 : 1;
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < 3; k++)
            if (a->maximum[side].centre[k] != b->maximum[side].centre[k])
                return a->maximum[side].centre[k] < b->maximum[side].centre[k] ? -1 : 1;
    return 0;
}

/* Returns the maximum's cavity, which is added if it is new. `cells` is set to the image of that
 * cavity in which the maximum lies. */
static int32_t cavity_of(const gg_lattice *lattice, const gg_sphere_f64 *maximum, gg_graph *graph,
                         int32_t cells[3])
{
    int32_t cavity = gg_cavity_at(lattice, &graph->cavities, maximum->centre);
    double frac[3];
    if (cavity < 0) {
        uint64_t slot[3];
        gg_transform(maximum->centre, &lattice->inverse, frac);
        for (int k = 0; k < 3; k++)
            slot[k] = gg_cavity_slot(lattice, k, frac[k], 0);
        int32_t *head = &graph->head[gg_cavity_bucket(&graph->cavities, slot)];
        cavity = graph->cavities.count++;
        graph->spheres[cavity] = *maximum;
        graph->next[cavity] = *head;
        *head = cavity;
    }
    gg_sphere_f64 *sphere = &graph->spheres[cavity];
    sphere->radius = gg_max_f64(sphere->radius, maximum->radius);
    gg_offset_within_cell(lattice, sphere->centre, maximum->centre, frac, cells);
    return cavity;
}

static bool merge_maxima(const gg_lattice *lattice, const gg_link *links, size_t link_count,
                         const gg_progress *progress, gg_graph *graph)
{
    size_t buckets = 16;
    while (buckets < link_count)
        buckets *= 2;
    graph->spheres = calloc(2 * link_count + 1, sizeof *graph->spheres);
    graph->next = calloc(2 * link_count + 1, sizeof *graph->next);
    graph->head = calloc(buckets, sizeof *graph->head);
    graph->edges = calloc(link_count + 1, sizeof *graph->edges);
    if (link_count > INT32_MAX / 2 || !graph->spheres || !graph->next || !graph->head ||
        !graph->edges)
        return false;
    memset(graph->head, -1, buckets * sizeof *graph->head);
    graph->cavities =
        (gg_cavities){graph->spheres, graph->head, graph->next, 0, (uint32_t)buckets - 1};

    for (size_t n = 0; n < link_count; n++) {
        if (gg_is_cancelled(progress))
            return false;
        gg_edge *edge = &graph->edges[graph->edge_count++];
        int32_t from_cells[3];
        edge->radius = links[n].window.radius;
        edge->from = cavity_of(lattice, &links[n].maximum[0], graph, from_cells);
        edge->to = cavity_of(lattice, &links[n].maximum[1], graph, edge->shift);
        for (int k = 0; k < 3; k++)
            edge->shift[k] -= from_cells[k];
    }
    return true;
}

/* Sets it for every cavity in the set of `root`. */
static void set_percolation_radius(const gg_periodic_node *members, int32_t root, double radius,
                                   double *percolation_radius)
{
    int32_t n = root;
    do
        percolation_radius[n] = radius;
    while ((n = members[n].next) != root);
}

/* What is known at the root of a set of cavities. */
typedef struct {
    double largest_radius;
    bool advances[3]; /* it joins an image of itself that lies farther along this axis */
} cavity_set;

/* Updates axis_cavity_radius with a set, after a window of it has been opened. */
static void note_largest_on_paths(gg_graph *graph, const cavity_set *set, double window_radius)
{
    for (int k = 0; k < 3; k++)
        if (set->advances[k] && window_radius > graph->axis_percolation_radius[k] - PATH_MARGIN)
            graph->axis_cavity_radius[k] =
                gg_max_f64(graph->axis_cavity_radius[k], set->largest_radius);
}

/* Opens the windows, widest first, and notes the radius at which each cavity and each axis first
 * percolates: a set then joins its own image (Newman and Ziff, Phys. Rev. E 64, 016706, 2001). */
static void percolate(gg_graph *graph, gg_periodic_node *members, cavity_set *sets,
                      const gg_matrix *to_given, const gg_progress *progress)
{
    for (size_t n = 0; n < graph->edge_count && !gg_is_cancelled(progress); n++) {
        const gg_edge *edge = &graph->edges[n];
        gg_root_edge joined = gg_periodic_root_edge(members, edge->from, edge->to, edge->shift);
        const int32_t *roots = joined.roots, *jump = joined.shift;
        bool closes_loop = roots[0] == roots[1] && (jump[0] || jump[1] || jump[2]);
        for (int end = 0; end < 2; end++)
            if (members[roots[end]].dimensionality == 0 &&
                (closes_loop || members[roots[!end]].dimensionality > 0))
                set_percolation_radius(members, roots[end], edge->radius,
                                       graph->percolation_radius);
        double advance[3] = {jump[0], jump[1], jump[2]};
        gg_transform(advance, to_given, advance);
        cavity_set both = {.largest_radius = gg_max_f64(sets[roots[0]].largest_radius,
                                                        sets[roots[1]].largest_radius)};
        for (int k = 0; k < 3; k++) {
            both.advances[k] = sets[roots[0]].advances[k] || sets[roots[1]].advances[k] ||
                               (closes_loop && fabs(advance[k]) > 0.5);
            if (both.advances[k])
                graph->axis_percolation_radius[k] =
                    gg_max_f64(graph->axis_percolation_radius[k], edge->radius);
        }
        sets[roots[0]] = sets[roots[1]] = both;
        note_largest_on_paths(graph, &both, edge->radius);
        gg_periodic_unite(members, joined);
    }
}

bool gg_graph_build(const gg_lattice *lattice, const gg_matrix *cell, gg_link *links,
                    size_t link_count, gg_thread_pool *pool, gg_graph *graph)
{
    *graph = (gg_graph){.axis_percolation_radius = {-INFINITY, -INFINITY, -INFINITY},
                        .axis_cavity_radius = {-INFINITY, -INFINITY, -INFINITY}};
    if (!gg_parallel_sort(pool, links, link_count, sizeof *links, wider_first) ||
        !merge_maxima(lattice, links, link_count, pool->progress, graph))
        return false;

    int32_t count = graph->cavities.count;
    graph->percolation_radius = calloc((size_t)count + 1, sizeof *graph->percolation_radius);
    gg_periodic_node *members = graph->percolation_radius ? gg_periodic_nodes(count) : NULL;
    cavity_set *sets = members ? calloc((size_t)count + 1, sizeof *sets) : NULL;
    if (!sets) {
        free(members);
        return false;
    }
    for (int32_t n = 0; n < count; n++) {
        graph->percolation_radius[n] = -INFINITY;
        sets[n].largest_radius = graph->spheres[n].radius;
    }
    gg_matrix inverse = gg_matrix_inverse(cell);
    gg_matrix to_given = gg_matrix_product(&lattice->cell, &inverse);
    percolate(graph, members, sets, &to_given, pool->progress);
    free(sets);
    free(members);
    return !gg_is_cancelled(pool->progress);
}

void gg_graph_free(gg_graph *graph)
{
    free(graph->spheres);
    free(graph->head);
    free(graph->next);
    free(graph->edges);
    free(graph->percolation_radius);
    *graph = (gg_graph){0};
}

void gg_graph_diameters(const gg_graph *graph, gg_pores *pores)
{
    pores->lcd = pores->pld = pores->lcd_along_path = -INFINITY;
    for (int k = 0; k < 3; k++) {
        pores->pld_by_axis[k] = 2 * graph->axis_percolation_radius[k];
        pores->lcd_along_path_by_axis[k] = 2 * graph->axis_cavity_radius[k];
        pores->pld = gg_max_f64(pores->pld, pores->pld_by_axis[k]);
    }
    for (int32_t n = 0; n < graph->cavities.count; n++) {
        double diameter = 2 * graph->spheres[n].radius;
        pores->lcd = gg_max_f64(pores->lcd, diameter);
        if (graph->percolation_radius[n] > pores->pld / 2 - PATH_MARGIN)
            pores->lcd_along_path = gg_max_f64(pores->lcd_along_path, diameter);
    }
}

/* Numbers the sets that the probe fits in, channels first, and gives each cavity its set's. */
static void number_regions(const gg_graph *graph, const gg_periodic_node *members, int32_t *region,
                           gg_probe_map *map)
{
    int32_t count = graph->cavities.count, shift[3];
    for (int32_t n = 0; n < count; n++) {
        bool is_channel = members[n].parent == n && members[n].dimensionality > 0;
        region[n] = is_channel ? map->channel_count++ : GG_NO_REGION;
    }
    map->region_count = map->channel_count;
    for (int32_t n = 0; n < count; n++) {
        int32_t root = gg_periodic_root(members, n, shift);
        if (region[root] == GG_NO_REGION && graph->spheres[n].radius > map->radius)
            region[root] = map->region_count++;
    }
    for (int32_t n = 0; n < count; n++)
        region[n] = region[gg_periodic_root(members, n, shift)];
}

static void describe_regions(const gg_graph *graph, const gg_periodic_node *members,
                             const gg_probe_map *map, gg_region *regions)
{
    for (int32_t n = 0; n < map->region_count; n++) {
        double start = n < map->channel_count ? 0 : NAN;
        regions[n] = (gg_region){.number = n, .pld = start, .lcd_along_path = start};
    }
    for (int32_t n = 0; n < graph->cavities.count; n++) {
        if (map->region[n] == GG_NO_REGION)
            continue;
        gg_region *region = &regions[map->region[n]];
        region->lcd = gg_max_f64(region->lcd, 2 * graph->spheres[n].radius);
        if (map->region[n] < map->channel_count)
            region->pld = gg_max_f64(region->pld, 2 * graph->percolation_radius[n]);
        if (members[n].parent == n)
            region->dimensionality = members[n].dimensionality;
    }
    for (int32_t n = 0; n < graph->cavities.count; n++) {
        if (!gg_is_channel(map, map->region[n]))
            continue;
        gg_region *region = &regions[map->region[n]];
        if (graph->percolation_radius[n] > region->pld / 2 - PATH_MARGIN)
            region->lcd_along_path =
                gg_max_f64(region->lcd_along_path, 2 * graph->spheres[n].radius);
    }
}

/* Sets `widest` and `runner_up_radius`. An ascent can stop once it is higher than all regions but
 * the widest. */
static void find_widest_region(const gg_region *regions, gg_probe_map *map)
{
    map->widest = map->region_count > 0 ? 0 : GG_NO_REGION;
    map->runner_up_radius = map->radius;
    for (int32_t n = 1; n < map->region_count; n++) {
        map->runner_up_radius = gg_max_f64(
            map->runner_up_radius, gg_min_f64(regions[n].lcd, regions[map->widest].lcd) / 2);
        if (regions[n].lcd > regions[map->widest].lcd)
            map->widest = n;
    }
}

bool gg_graph_regions(const gg_graph *graph, const gg_progress *progress, int32_t *region,
                      gg_probe_map *map, gg_probe_result *result)
{
    *map = (gg_probe_map){.cavities = graph->cavities, .region = region, .radius = result->radius};
    gg_periodic_node *members = gg_periodic_nodes(graph->cavities.count);
    if (!members)
        return false;
    for (size_t n = 0; n < graph->edge_count && graph->edges[n].radius > map->radius; n++) {
        if (gg_is_cancelled(progress)) {
            free(members);
            return false;
        }
        const gg_edge *edge = &graph->edges[n];
        gg_periodic_unite(members,
                          gg_periodic_root_edge(members, edge->from, edge->to, edge->shift));
    }
    number_regions(graph, members, region, map);

    result->regions = calloc((size_t)map->region_count + 1, sizeof *result->regions);
    if (result->regions) {
        describe_regions(graph, members, map, result->regions);
        find_widest_region(result->regions, map);
        result->region_count = (size_t)map->region_count;
        result->channels = map->channel_count;
        result->pockets = map->region_count - map->channel_count;
        for (int32_t n = 0; n < map->channel_count; n++)
            if (result->regions[n].dimensionality > result->dimensionality)
                result->dimensionality = result->regions[n].dimensionality;
    }
    free(members);
    return result->regions != NULL;
}
