/* A widest endless path, by a breadth-first search from one end of the limiting saddle to another
 * image of its other end. */
#include <stdlib.h>

#include "pores/pore_graph.h"

enum { NONE = -1, FULL = -2 };

/* An image of a maximum that the search has reached, through the image of a saddle. */
typedef struct {
    gg_node_image maximum, saddle;
    int32_t previous;
} visit;

/* Side s of saddle n is number 2n + s. */
typedef struct {
    const gg_saddle *saddles;
    int32_t *first_side, *next_side; /* lists the sides at each maximum, widest first */
    /* For each maximum: NONE, then the number of its first visit, then FULL. Two visits are enough,
     * since of two different images at least one leads on to another image of the start. */
    int32_t *visited;
    visit *visits;
    int32_t visit_count;
} path_search;

static bool are_parallel(const gg_saddle *a, const gg_saddle *b)
{
    int32_t shift[2][3];
    gg_shift_between(a->end, shift[0]);
    gg_shift_between(b->end, shift[1]);
    return a->end[0].index == b->end[0].index && a->end[1].index == b->end[1].index &&
           memcmp(shift[0], shift[1], sizeof shift[0]) == 0;
}

/* Lists the sides of the saddles that are at least as wide as the limiting one. It leaves out that
 * one, and any between the same two images, so that the path never turns back. */
static void list_sides(const path_search *search, const gg_critical_points *points)
{
    const gg_saddle *limiting = &search->saddles[points->limiting];
    for (size_t n = 0; n < points->maxima.count; n++)
        search->first_side[n] = search->visited[n] = NONE;
    for (int32_t side = 2 * (int32_t)points->saddles.count; side-- > 0;) {
        const gg_saddle *saddle = &search->saddles[side / 2];
        if (saddle->place.diameter < limiting->place.diameter || are_parallel(saddle, limiting))
            continue;
        int32_t *first = &search->first_side[saddle->end[side % 2].index];
        search->next_side[side] = *first;
        *first = side;
    }
}

static void add_visit(path_search *search, visit added)
{
    int32_t *visited = &search->visited[added.maximum.index];
    if (*visited == FULL || (*visited >= 0 && gg_compare_images(&search->visits[*visited].maximum,
                                                                &added.maximum) == 0))
        return;
    *visited = *visited == NONE ? search->visit_count : FULL;
    search->visits[search->visit_count++] = added;
}

/* Returns the visit that ends the path. There is one, since the limiting saddle completes an
 * endless path. */
static int32_t search_from(path_search *search, size_t limiting)
{
    const gg_node_image *ends = search->saddles[limiting].end;
    add_visit(search, (visit){.maximum = ends[0], .previous = NONE});
    add_visit(search, (visit){ends[1], {.index = (int32_t)limiting}, 0});
    for (int32_t n = 1; n < search->visit_count; n++) {
        const gg_node_image here = search->visits[n].maximum;
        if (here.index == ends[0].index)
            return n;
        for (int32_t side = search->first_side[here.index]; side != NONE;
             side = search->next_side[side]) {
            const gg_node_image *end = search->saddles[side / 2].end;
            visit next = {end[!(side % 2)], {.index = side / 2}, n};
            for (int k = 0; k < 3; k++) {
                next.saddle.cell[k] = here.cell[k] - end[side % 2].cell[k];
                next.maximum.cell[k] += next.saddle.cell[k];
            }
            add_visit(search, next);
        }
    }
    return NONE;
}

static gg_place moved(gg_place place, const int32_t cell[3])
{
    for (int k = 0; k < 3; k++)
        place.frac[k] = rint((place.frac[k] + cell[k]) * GG_FRAC_STEPS) / GG_FRAC_STEPS;
    return place;
}

/* Makes the path run the other way, still with the limiting saddle as its second row. */
static void reverse(gg_place *path, size_t rows, const int32_t period[3])
{
    const int32_t back[3] = {-period[0], -period[1], -period[2]};
    const gg_place first = path[0];
    path[0] = path[2];
    path[2] = first;
    for (size_t low = 3, high = rows - 2; low <= high; low++, high--) {
        const gg_place held = path[low];
        path[low] = moved(path[high], back);
        path[high] = moved(held, back);
    }
    path[rows - 1] = moved(path[0], back);
}

static bool list_rows(const path_search *search, const gg_maximum *maxima, int32_t last,
                      gg_pore_graph *graph)
{
    size_t rows = 1;
    for (int32_t n = last; n > 0; n = search->visits[n].previous)
        rows += 2;
    if (!(graph->path = calloc(rows, sizeof *graph->path)))
        return false;
    graph->path_length = rows;
    for (int32_t n = last; n != NONE; n = search->visits[n].previous) {
        const visit *step = &search->visits[n];
        graph->path[--rows] = moved(maxima[step->maximum.index].place, step->maximum.cell);
        if (n > 0)
            graph->path[--rows] =
                moved(search->saddles[step->saddle.index].place, step->saddle.cell);
    }
    const gg_node_image ends[2] = {search->visits[0].maximum, search->visits[last].maximum};
    int32_t period[3];
    gg_shift_between(ends, period);
    if (gg_compare_images(&ends[0], &ends[1]) > 0)
        reverse(graph->path, graph->path_length, period);
    return true;
}

bool gg_find_path(const gg_critical_points *points, gg_pore_graph *graph)
{
    const size_t maxima = points->maxima.count, saddles = points->saddles.count;
    path_search search = {
        .saddles = points->saddles.items,
        .first_side = calloc(maxima, sizeof *search.first_side),
        .next_side = calloc(2 * saddles, sizeof *search.next_side),
        .visited = calloc(maxima, sizeof *search.visited),
        .visits = calloc(2 * maxima, sizeof *search.visits),
    };
    bool done = search.first_side && search.next_side && search.visited && search.visits &&
                points->limiting < saddles && saddles < INT32_MAX / 2 && maxima < INT32_MAX / 2;
    if (done) {
        list_sides(&search, points);
        const int32_t last = search_from(&search, points->limiting);
        done = last != NONE && list_rows(&search, points->maxima.items, last, graph);
    }
    free(search.visits);
    free(search.visited);
    free(search.next_side);
    free(search.first_side);
    return done;
}
