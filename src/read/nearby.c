#include "read/nearby.h"

#include <stdlib.h>
#include <sys/mman.h>

/* In units of the reach. In a bin this wide, most searches need no neighbouring bin, and the number
 * of points is still bounded. */
static const double WIDEST_BIN = 12;

enum { CACHED_BYTES = 1 << 20 };

/* A large table is read at random, and with small pages each read would also miss the TLB.
 * This is only advice, so its failure does not matter. */
static void ask_for_huge_pages(char *memory, size_t size)
{
    const size_t page = (size_t)2 << 20, lead = -(uintptr_t)memory % page;
    if (memory && size >= lead + page)
        madvise(memory + lead, (size - lead) / page * page, MADV_HUGEPAGE);
}

bool gg_nearby_init(gg_nearby *set, const gg_matrix *cell, double reach, size_t capacity)
{
    *set = (gg_nearby){.reach = reach, .slot_count = 3 * capacity + 1};
    double spacing = cbrt(gg_cell_volume(cell) / (double)capacity);
    set->bins = gg_periodic_bins_of(cell, fmax(2 * reach, fmin(spacing, WIDEST_BIN * reach)));
    set->points = reallocarray(NULL, capacity, sizeof *set->points);
    set->slots = calloc(set->slot_count, sizeof *set->slots);
    ask_for_huge_pages((char *)set->slots, set->slot_count * sizeof *set->slots);
    return set->points && set->slots;
}

void gg_nearby_free(gg_nearby *set)
{
    free(set->points);
    free(set->slots);
    *set = (gg_nearby){0};
}

static uint64_t hash_of(int a, int b, int c, uint64_t kind)
{
    return gg_mix(gg_bin_key(a, b, c) + (kind ^ kind >> 32) * 0x9E3779B97F4A7C15u);
}

static uint64_t hash_of_point(const gg_nearby_point *point)
{
    return hash_of((int)point->bin[0], (int)point->bin[1], (int)point->bin[2], point->kind);
}

static size_t first_slot(const gg_nearby *set, uint64_t hash)
{
    return (hash >> 32) * set->slot_count >> 32;
}

static size_t next_slot(const gg_nearby *set, size_t slot)
{
    return slot + 1 < set->slot_count ? slot + 1 : 0;
}

/* Prefetching helps only a table that outgrows the cache. Bins outside the cell are not wrapped,
 * and so fetch a wrong slot, but they are few. Inlined, because gcc drops a call that does nothing
 * but prefetch. */
static inline __attribute__((always_inline)) void prefetch_slots(const gg_nearby *set,
                                                                 const gg_nearby_point *place)
{
    if (set->slot_count * sizeof *set->slots < CACHED_BYTES)
        return;
    int low[3], high[3];
    gg_bins_in_reach(&set->bins, place->bin, set->reach, low, high);
    for (int a = low[0]; a <= high[0]; a++)
        for (int b = low[1]; b <= high[1]; b++)
            for (int c = low[2]; c <= high[2]; c++)
                __builtin_prefetch(&set->slots[first_slot(set, hash_of(a, b, c, place->kind))]);
}

gg_nearby_point gg_nearby_locate(const gg_nearby *set, const double frac[3], uint64_t kind)
{
    gg_nearby_point point = {.kind = kind};
    gg_bin_place(&set->bins, frac, point.bin);
    prefetch_slots(set, &point);
    return point;
}

static size_t insert_hit(gg_nearby_hit *hits, size_t count, gg_nearby_hit hit)
{
    if (count == GG_NEARBY_MOST_HITS)
        return count;
    size_t at = count;
    for (; at > 0 && hits[at - 1].distance > hit.distance; at--)
        hits[at] = hits[at - 1];
    hits[at] = hit;
    return count + 1;
}

static size_t search_bin(const gg_nearby *set, const gg_nearby_point *place, const int bin[3],
                         gg_nearby_hit *hits, size_t count)
{
    int inside[3];
    int32_t shift;
    for (int k = 0; k < 3; k++)
        inside[k] = gg_bin_inside(&set->bins, k, bin[k], &shift);
    uint64_t hash = hash_of(inside[0], inside[1], inside[2], place->kind);
    for (size_t at = first_slot(set, hash); set->slots[at].point; at = next_slot(set, at)) {
        uint32_t index = set->slots[at].point - 1;
        const gg_nearby_point *point = &set->points[index];
        if (set->slots[at].tag != (uint32_t)hash || point->kind != place->kind)
            continue;
        double offset[3];
        for (int k = 0; k < 3; k++)
            offset[k] = point->bin[k] - place->bin[k] + (bin[k] - inside[k]);
        gg_transform(offset, &set->bins.edges, offset);
        /* The factor keeps out points that are exactly `reach` apart, however they round. */
        if (gg_dot(offset, offset) < set->reach * set->reach * (1 - 1e-9))
            count = insert_hit(hits, count, (gg_nearby_hit){index, gg_length(offset)});
    }
    return count;
}

size_t gg_nearby_find(const gg_nearby *set, const gg_nearby_point *place,
                      gg_nearby_hit hits[GG_NEARBY_MOST_HITS])
{
    int low[3], high[3], bin[3];
    gg_bins_in_reach(&set->bins, place->bin, set->reach, low, high);
    size_t count = 0;
    for (bin[0] = low[0]; bin[0] <= high[0]; bin[0]++)
        for (bin[1] = low[1]; bin[1] <= high[1]; bin[1]++)
            for (bin[2] = low[2]; bin[2] <= high[2]; bin[2]++)
                count = search_bin(set, place, bin, hits, count);
    return count;
}

void gg_nearby_add(gg_nearby *set, const gg_nearby_point *place)
{
    uint64_t hash = hash_of_point(place);
    size_t at = first_slot(set, hash);
    while (set->slots[at].point)
        at = next_slot(set, at);
    set->points[set->count++] = *place;
    set->slots[at] = (gg_nearby_slot){(uint32_t)hash, (uint32_t)set->count};
}
