#include "crystal/neighbours.h"

#include <stdlib.h>

/* Å. A search for a carbon's bonds looks into at most two bins along each axis. */
static const double BIN_WIDTH = 4;

/* The budget of distance tests. A search in a dense metal takes about 100. */
enum { TESTS_AT_START = 50000000, TESTS_PER_SEARCH = 300 };

/* Points that are tested before their hits are visited. */
enum { BATCH = 64 };

/* A slot is a bin's range in `points`. The bins of a row along c have consecutive slots, so a row's
 * points are contiguous. Where most bins are empty, a row starts at a hashed slot instead, and rows
 * may share slots. */
static size_t first_slot_of_row(const gg_neighbours *list, int a, int b)
{
    const int *count = list->bins.count;
    return list->hash_range ? (gg_mix(gg_bin_key(a, b, 0)) >> 32) * list->hash_range >> 32
                            : ((size_t)a * (size_t)count[1] + (size_t)b) * (size_t)count[2];
}

static size_t slot_of(const gg_neighbours *list, const gg_neighbour_point *point)
{
    return first_slot_of_row(list, point->bin[0], point->bin[1]) + point->bin[2];
}

/* A counting sort. */
static void sort_into_slots(gg_neighbours *list, const gg_neighbour_point *points,
                            size_t slot_count)
{
    for (size_t i = 0; i < list->count; i++)
        list->starts[slot_of(list, &points[i])]++;
    for (size_t slot = 1; slot <= slot_count; slot++)
        list->starts[slot] += list->starts[slot - 1];
    for (size_t i = list->count; i-- > 0;)
        list->points[--list->starts[slot_of(list, &points[i])]] = points[i];
}

bool gg_neighbours_build(gg_neighbours *list, const gg_matrix *cell, const void *items,
                         size_t count, gg_point_picker *pick)
{
    *list =
        (gg_neighbours){.bins = gg_periodic_bins_of(cell, BIN_WIDTH), .tests_left = TESTS_AT_START};
    const int *bins = list->bins.count;
    size_t slot_count = (size_t)bins[0] * (size_t)bins[1] * (size_t)bins[2];
    if (slot_count > 4 * count + (size_t)bins[2]) {
        list->hash_range = 4 * count + 1;
        slot_count = list->hash_range + (size_t)bins[2];
    }
    gg_neighbour_point *unsorted = reallocarray(NULL, count + 1, sizeof *unsorted);
    list->points = reallocarray(NULL, count + 1, sizeof *list->points);
    list->starts = calloc(slot_count + 1, sizeof *list->starts);
    const bool has_memory = unsorted && list->points && list->starts;
    for (size_t i = 0; has_memory && i < count; i++) {
        const double *frac = pick(items, i);
        if (!frac)
            continue;
        gg_neighbour_point *point = &unsorted[list->count++];
        double place[3];
        gg_bin_place(&list->bins, frac, place);
        gg_transform(place, &list->bins.edges, point->position);
        point->id = (uint32_t)i;
        for (int k = 0; k < 3; k++)
            point->bin[k] = (uint16_t)place[k];
    }
    if (has_memory)
        sort_into_slots(list, unsorted, slot_count);
    free(unsorted);
    return has_memory;
}

gg_search_outcome gg_neighbours_finish(gg_neighbours *list, bool has_memory)
{
    const bool is_too_crowded = list->is_too_crowded;
    free(list->points);
    free(list->starts);
    *list = (gg_neighbours){0};
    return !has_memory      ? GG_SEARCH_OUT_OF_MEMORY
           : is_too_crowded ? GG_SEARCH_TOO_CROWDED
                            : GG_SEARCH_DONE;
}

typedef struct {
    double place[3]; /* in bins */
    double reach_squared;
    gg_neighbour_visitor *visit;
    void *context;
} search;

/* Consecutive bins along c, from `first` to `last_c` inside the cell, whose image `shift` cells
 * away is searched. */
typedef struct {
    int first[3], last_c;
    int32_t shift[3];
} run;

/* A branch on the distance would be unpredictable, so the hits are gathered without one. */
static void search_run(gg_neighbours *list, const search *from, const run *bins)
{
    const uint32_t *starts = list->starts + first_slot_of_row(list, bins->first[0], bins->first[1]);
    uint32_t at = starts[bins->first[2]];
    const uint32_t end = starts[bins->last_c + 1];
    double centre[3];
    for (int k = 0; k < 3; k++)
        centre[k] = from->place[k] - bins->shift[k] * list->bins.count[k];
    gg_transform(centre, &list->bins.edges, centre);
    list->tests_left -= end - at;
    while (at < end) {
        uint32_t hits[BATCH], count = 0;
        double squares[BATCH];
        for (const uint32_t stop = end - at < BATCH ? end : at + BATCH; at < stop; at++) {
            const double *position = list->points[at].position;
            const double offset[3] = {position[0] - centre[0], position[1] - centre[1],
                                      position[2] - centre[2]};
            const double square = gg_dot(offset, offset);
            hits[count] = at;
            squares[count] = square;
            count += square < from->reach_squared;
        }
        for (uint32_t n = 0; n < count; n++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.*): the first `count` hits are set */
            const gg_neighbour_point *point = &list->points[hits[n]];
            const gg_neighbour found = {
                point->id, {bins->shift[0], bins->shift[1], bins->shift[2]}, sqrt(squares[n])};
            if (!list->hash_range ||
                (point->bin[0] == bins->first[0] && point->bin[1] == bins->first[1]))
                from->visit(from->context, &found);
        }
    }
}

void gg_neighbours_visit(gg_neighbours *list, const double frac[3], double reach,
                         gg_neighbour_visitor *visit, void *context)
{
    /* The factor keeps out points that are exactly `reach` apart, however they round. */
    search from = {.reach_squared = reach * reach * (1 - 1e-9), .visit = visit, .context = context};
    int low[3], high[3];
    run bins;
    if (list->is_too_crowded)
        return;
    list->tests_left += TESTS_PER_SEARCH;
    gg_bin_place(&list->bins, frac, from.place);
    gg_bins_in_reach(&list->bins, from.place, reach, low, high);
    for (int a = low[0]; a <= high[0]; a++) {
        bins.first[0] = gg_bin_inside(&list->bins, 0, a, &bins.shift[0]);
        for (int b = low[1]; b <= high[1]; b++) {
            bins.first[1] = gg_bin_inside(&list->bins, 1, b, &bins.shift[1]);
            for (int c = low[2]; c <= high[2]; c += bins.last_c - bins.first[2] + 1) {
                bins.first[2] = gg_bin_inside(&list->bins, 2, c, &bins.shift[2]);
                const int last = bins.first[2] + high[2] - c;
                bins.last_c = last < list->bins.count[2] ? last : list->bins.count[2] - 1;
                search_run(list, &from, &bins);
                list->is_too_crowded = list->tests_left < 0;
                if (list->is_too_crowded)
                    return;
            }
        }
    }
}
