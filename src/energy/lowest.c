/* The search starts from the wells that seem deepest. A source with derivatives minimises the
 * energy in each. For any other, each well is sampled with ever smaller bricks, and fewer wells are
 * kept in each round. */
#include "energy/lowest.h"

enum { MOST_WELLS = 12, MOST_DESCENTS = 8, MOST_ROUNDS = 40, FINEST_LEVEL = 9 };

/* kJ/mol. A well is dropped when it cannot be deeper than the best point by this much. */
static const float TOLERANCE = 0.01f;

typedef struct {
    gg_brick brick;
    gg_brick_summary summary;
    bool is_walking; /* its lowest point is on a face and still falling, so the bottom is beyond */
} well;

typedef struct {
    well wells[MOST_WELLS]; /* by their estimated bottoms, the deepest first */
    int count;
} well_list;

/* Inserts in order, and keeps at most `room` wells. */
static void insert_well(well_list *list, const well *offered, int room)
{
    int place = list->count;
    for (; place > 0 && offered->summary.bottom < list->wells[place - 1].summary.bottom; place--)
        if (place < room)
            list->wells[place] = list->wells[place - 1];
    if (place < room)
        list->wells[place] = *offered;
    list->count += list->count < room;
}

static void update_lowest_site(const gg_sampler *sampler, const well *found, gg_lowest_site *site)
{
    if (found->summary.lowest < site->energy) {
        site->energy = found->summary.lowest;
        gg_brick_point(&found->brick, found->summary.lowest_point, site->position);
        gg_lattice_position(sampler->lattice, site->position, site->position);
    }
}

/* Lists the bricks with the deepest estimated bottoms. The integral has resolved every well that
 * matters, so an estimated drop of about RT or more must come from a wall, and is discounted. */
static void list_wells(const gg_sampler *sampler, gg_lowest_site *site, well_list *list)
{
    const gg_brick_list *bricks = site->list;
    const float thermal = 1 / sampler->weightings[bricks->weighting].beta;
    site->energy = INFINITY;
    list->count = 0;
    for (const gg_listed_brick *brick = bricks->items; brick < bricks->items + bricks->count;
         brick++) {
        const gg_brick_summary *summary = &brick->summary;
        const float drop = summary->lowest - summary->bottom;
        const float bottom = summary->lowest - drop / (1 + 4 * drop * drop / (thermal * thermal));
        if (isinf(summary->lowest) ||
            (list->count == MOST_WELLS && summary->lowest >= site->energy &&
             bottom >= list->wells[MOST_WELLS - 1].summary.bottom))
            continue;
        well offered = {gg_brick_of_key(sampler->lattice, brick->key, bricks->level), *summary,
                        false};
        offered.summary.bottom = bottom;
        update_lowest_site(sampler, &offered, site);
        insert_well(list, &offered, MOST_WELLS);
    }
}

static int place_along(int point, int axis)
{
    return point >> 2 * (2 - axis) & 3;
}

/* The next brick to sample around a well's lowest point: one of half the size, or, while the well
 * is walking, one of the same size further downhill. */
static gg_brick next_brick(const well *found)
{
    gg_brick next = {.level = found->brick.level + !found->is_walking};
    for (int k = 0; k < 3; k++) {
        const int place = place_along(found->summary.lowest_point, k);
        const int32_t point = found->brick.first[k] + place;
        next.first[k] = found->is_walking ? point - 1 - (place < 2) : 2 * point - 1;
    }
    return next;
}

/* Keeps the wells that would beat the best point if they dropped twice as far as estimated. */
static void keep_promising_wells(const gg_sampler *sampler, gg_lowest_site *site,
                                 const float *earlier_lowest, int room, well_list *list)
{
    well_list looked_at = *list;
    list->count = 0;
    for (int n = 0; n < looked_at.count; n++)
        update_lowest_site(sampler, &looked_at.wells[n], site);
    for (int n = 0; n < looked_at.count; n++) {
        well *found = &looked_at.wells[n];
        const gg_brick_summary *summary = &found->summary;
        found->is_walking = false;
        for (int k = 0; k < 3; k++)
            found->is_walking |= place_along(summary->lowest_point, k) % 3 == 0;
        found->is_walking &= summary->lowest < earlier_lowest[n] - TOLERANCE / 2;
        if (isfinite(summary->lowest) && found->brick.level < FINEST_LEVEL &&
            (found->is_walking || 2 * summary->bottom - summary->lowest < site->energy - TOLERANCE))
            insert_well(list, found, room);
    }
}

/* Minimises the energy in each well, and empties the list. It skips a well that starts within a
 * step of a minimum already found, or that cannot be deeper than the best. False without memory. */
static bool descend(const gg_sampler *sampler, gg_lowest_site *site, well_list *list)
{
    const int32_t array = sampler->weightings[site->list->weighting].energies;
    double places[MOST_DESCENTS][3];
    site->energy = INFINITY; /* the lattice's energies are less exact than the descent's */
    for (int n = 0, count = 0; n < list->count && count < MOST_DESCENTS; n++) {
        const well *found = &list->wells[n];
        double *place = places[count];
        gg_brick_point(&found->brick, found->summary.lowest_point, place);
        bool is_new = 3 * found->summary.bottom - 2 * found->summary.lowest < site->energy + 0.1;
        for (int earlier = 0; earlier < count; earlier++)
            is_new &= gg_distance_squared(places[earlier], place) > 1;
        if (!is_new)
            continue;
        const double energy = sampler->source.descend(sampler->source.data, array, place);
        if (isnan(energy))
            return false;
        count++;
        if (energy < site->energy) {
            site->energy = energy;
            gg_lattice_position(sampler->lattice, place, site->position);
        }
    }
    list->count = 0;
    return true;
}

gridgen_status gg_find_lowest_sites(gg_sampler *sampler, gg_lowest_site *sites, int count,
                                    gridgen_error *err)
{
    well_list lists[GG_PASS_GUESTS];
    float earlier_lowest[GG_PASS_GUESTS][MOST_WELLS];
    for (int s = 0; s < count; s++) {
        list_wells(sampler, &sites[s], &lists[s]);
        if (sampler->source.descend && !descend(sampler, &sites[s], &lists[s]))
            return gg_out_of_memory(err);
    }
    for (int round = 0; round < MOST_ROUNDS; round++) {
        for (int s = 0; s < count; s++)
            for (int n = 0; n < lists[s].count; n++) {
                well *found = &lists[s].wells[n];
                earlier_lowest[s][n] = found->summary.lowest;
                found->brick = next_brick(found);
                GG_TRY(gg_sampler_request(sampler, found->brick, sites[s].list->weighting,
                                          GG_EVERY_POINT, &found->summary, err));
            }
        GG_TRY(gg_sampler_finish(sampler, err));
        const int wells_kept = round == 0 ? 4 : round == 1 ? 2 : 1;
        for (int s = 0; s < count; s++)
            keep_promising_wells(sampler, &sites[s], earlier_lowest[s], wells_kept, &lists[s]);
    }
    return GRIDGEN_OK;
}
