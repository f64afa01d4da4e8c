/* From maxima and saddles to cavities and windows. */
#include "pores/pore_graph.h"

#include <stdlib.h>

#include "crystal/periodic_union_find.h"

/* Two cavities merge across a saddle that has at least this share of the smaller one's diameter. */
static const double MERGING_SHARE = 0.9;

static bool is_too_wide_to_part(const gg_place *saddle, const gg_place *cavity)
{
    return saddle->diameter >= MERGING_SHARE * cavity->diameter - 2 * GG_EQUAL_RADII;
}

typedef struct {
    const gg_matrix *cell;
    gg_thread_pool *pool;
    const gg_maximum *maxima;
    const gg_saddle *saddles;
    int32_t maximum_count; /* these two count what is wider than the probe */
    size_t saddle_count;
    gg_periodic_node *members; /* a set of maxima for each cavity */
    int32_t *largest;          /* at a set's root, its largest maximum: the lowest index */
    gg_node_image *holder;     /* of each maximum, the cavity that it is part of */
} merger;

static void merge_maxima(const merger *work)
{
    int32_t *largest = work->largest;
    for (int32_t n = 0; n < work->maximum_count; n++)
        largest[n] = n;
    for (size_t n = 0; n < work->saddle_count; n++) {
        const gg_node_image *end = work->saddles[n].end;
        int32_t shift[3];
        gg_shift_between(end, shift);
        const gg_root_edge edge =
            gg_periodic_root_edge(work->members, end[0].index, end[1].index, shift);
        int32_t *one = &largest[edge.roots[0]], *other = &largest[edge.roots[1]];
        const gg_maximum *smaller = &work->maxima[gg_max_int(*one, *other)];
        if (one == other || !is_too_wide_to_part(&work->saddles[n].place, &smaller->place))
            continue;
        gg_periodic_unite(work->members, edge);
        *one = *other = gg_min_int(*one, *other);
    }
}

static bool list_cavities(const merger *work, gg_pore_graph *graph)
{
    if (!(graph->cavities = calloc((size_t)work->maximum_count + 1, sizeof *graph->cavities)))
        return false;
    for (int32_t n = 0; n < work->maximum_count; n++) {
        gg_node_image *holder = &work->holder[n];
        int32_t own_cell[3];
        const int32_t largest = work->largest[gg_periodic_root(work->members, n, own_cell)];
        gg_periodic_root(work->members, largest, holder->cell);
        for (int k = 0; k < 3; k++)
            holder->cell[k] -= own_cell[k];
        holder->index = largest < n ? work->holder[largest].index : (int32_t)graph->cavity_count;
        if (largest == n)
            graph->cavities[graph->cavity_count++] =
                (gg_pore_cavity){.place = work->maxima[n].place, .is_cage = true};
    }
    return true;
}

/* A saddle that leads from one cavity to another, or to another image. */
typedef struct {
    int32_t from;
    gg_node_image to;
    size_t saddle;
    double position[3]; /* Å, beside the listed image of `from` */
} passage;

static int compare_ends(const passage *a, const passage *b)
{
    return a->from != b->from ? a->from - b->from : gg_compare_images(&a->to, &b->to);
}

static int widest_first(const void *left, const void *right)
{
    const passage *a = left, *b = right;
    return (a->saddle > b->saddle) - (a->saddle < b->saddle);
}

static int by_ends(const void *left, const void *right)
{
    const int order = compare_ends(left, right);
    return order ? order : widest_first(left, right);
}

static size_t list_passages(const merger *work, passage *passages)
{
    size_t count = 0;
    for (size_t n = 0; n < work->saddle_count; n++) {
        const gg_saddle *saddle = &work->saddles[n];
        gg_node_image end[2];
        for (int side = 0; side < 2; side++) {
            end[side] = work->holder[saddle->end[side].index];
            for (int k = 0; k < 3; k++)
                end[side].cell[k] += saddle->end[side].cell[k];
        }
        const int order = gg_compare_images(&end[0], &end[1]);
        if (order == 0)
            continue;
        const gg_node_image *from = &end[order > 0];
        passage *added = &passages[count++];
        *added = (passage){.from = from->index, .to = end[order < 0], .saddle = n};
        for (int k = 0; k < 3; k++) {
            added->to.cell[k] -= from->cell[k];
            added->position[k] = saddle->place.frac[k] - from->cell[k];
        }
        gg_transform(added->position, work->cell, added->position);
    }
    return count;
}

/* Whether the centre of one lies inside the sphere of the wider. */
static bool are_one_opening(const merger *work, const passage *a, const passage *b)
{
    const size_t wider = a->saddle < b->saddle ? a->saddle : b->saddle;
    const double radius = work->saddles[wider].place.diameter / 2;
    return sqrt(gg_distance_squared(a->position, b->position)) <
           gg_max_f64(radius - GG_EQUAL_RADII, GG_SAME_MAXIMUM);
}

/* Of `count` passages with the same ends, moves those that form one opening with the first to the
 * front. Returns how many that opening has. */
static size_t gather_opening(const merger *work, passage *passages, size_t count)
{
    size_t gathered = 1;
    for (size_t n = 0; n < gathered && !gg_is_cancelled(work->pool->progress); n++)
        for (size_t other = gathered; other < count; other++)
            if (are_one_opening(work, &passages[n], &passages[other])) {
                const passage held = passages[other];
                passages[other] = passages[gathered];
                passages[gathered++] = held;
            }
    return gathered;
}

/* Leaves the widest passage of each opening, and returns how many there are. */
static size_t keep_one_per_opening(const merger *work, passage *passages, size_t count)
{
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count;) {
        while (end < count && compare_ends(&passages[first], &passages[end]) == 0)
            end++;
        const size_t next = first + gather_opening(work, &passages[first], end - first);
        for (passages[kept] = passages[first]; first < next; first++)
            if (passages[first].saddle < passages[kept].saddle)
                passages[kept] = passages[first];
        kept++;
    }
    return kept;
}

static bool list_windows(const merger *work, passage *passages, gg_pore_graph *graph)
{
    size_t count = list_passages(work, passages);
    if (!gg_parallel_sort(work->pool, passages, count, sizeof *passages, by_ends))
        return false;
    count = keep_one_per_opening(work, passages, count);
    if (!gg_parallel_sort(work->pool, passages, count, sizeof *passages, widest_first) ||
        !(graph->windows = calloc(count + 1, sizeof *graph->windows)))
        return false;
    for (const passage *kept = passages; kept < passages + count; kept++) {
        gg_pore_window *window = &graph->windows[graph->window_count++];
        *window = (gg_pore_window){.place = work->saddles[kept->saddle].place,
                                   .cavities = {kept->from, kept->to.index}};
        memcpy(window->shift, kept->to.cell, sizeof window->shift);
        gg_pore_cavity *cavity = &graph->cavities[kept->from];
        if (kept->from == kept->to.index && is_too_wide_to_part(&window->place, &cavity->place))
            cavity->is_cage = false;
    }
    return true;
}

static bool find_cavities(gg_analysis *analysis, const gg_critical_points *points, double radius,
                          gg_pore_graph *graph)
{
    merger work = {.cell = &analysis->framework->cell,
                   .pool = &analysis->backend->pool,
                   .maxima = points->maxima.items,
                   .saddles = points->saddles.items};
    while ((size_t)work.maximum_count < points->maxima.count &&
           work.maxima[work.maximum_count].place.diameter > 2 * radius)
        work.maximum_count++;
    for (; work.saddle_count < points->saddles.count; work.saddle_count++) {
        const gg_saddle *saddle = &work.saddles[work.saddle_count];
        if (saddle->place.diameter <= 2 * radius)
            break;
        /* Rounding can leave a very slight maximum lower than its saddle. */
        work.maximum_count = gg_max_int(work.maximum_count, saddle->end[1].index + 1);
    }
    work.members = gg_periodic_nodes(work.maximum_count);
    work.largest = calloc((size_t)work.maximum_count + 1, sizeof *work.largest);
    work.holder = calloc((size_t)work.maximum_count + 1, sizeof *work.holder);
    passage *passages = calloc(work.saddle_count + 1, sizeof *passages);
    bool done = work.members && work.largest && work.holder && passages;
    if (done)
        merge_maxima(&work);
    done = done && list_cavities(&work, graph) && list_windows(&work, passages, graph);
    free(passages);
    free(work.holder);
    free(work.largest);
    free(work.members);
    return done;
}

static double smallest_probe(const gg_pore_options *options)
{
    double radius = INFINITY;
    for (size_t n = 0; n < options->probe_count; n++)
        radius = gg_min_f64(radius, options->probes[n]);
    return radius;
}

gridgen_status gg_find_pore_graph(gg_analysis *analysis, const gg_link *links, gg_pores *pores,
                                  gridgen_error *err)
{
    const double radius = smallest_probe(analysis->options);
    gg_critical_points points = {0};
    gg_pore_graph *graph = &pores->graph;
    gridgen_status status =
        gg_find_critical_points(analysis, links, radius, pores->pld, &points, err);
    if (status == GRIDGEN_OK &&
        !(find_cavities(analysis, &points, radius, graph) && gg_find_path(&points, graph) &&
          gg_find_linings(analysis->framework, &analysis->backend->pool, graph)))
        status = gg_analysis_stopped(analysis, err);
    gg_critical_points_free(&points);
    return status;
}

void gg_warn_of_empty_graph(const gg_pore_options *options, const gg_pores *pores,
                            gg_warnings *warnings)
{
    if (options->graph && pores->graph.cavity_count == 0)
        gg_warn(warnings,
                "the graph has no cavities or windows: the largest cavity is %.2f Å across, and "
                "the smallest probe %g Å%s",
                pores->lcd, 2 * smallest_probe(options),
                pores->lcd > 0 ? "; give a smaller `probe` to see some" : "");
}

void gg_pore_graph_free(gg_pore_graph *graph)
{
    free(graph->cavities);
    free(graph->windows);
    free(graph->path);
    free(graph->lining);
    free(graph->lining_counts);
    *graph = (gg_pore_graph){0};
}
