#include "energy/integral.h"

#include <stdlib.h>

enum { LAST_LEVEL = 8, BINS_PER_RT = 2, BINS = 48 * BINS_PER_RT };

/* A level is fine enough if it meets all three bounds. The spread can be small by chance, but the
 * roughness cannot. Over 1,600 integrals in real MOFs, the worst error was 0.35 %. */
static const double MOST_SPREAD = 0.03, LEAST_POINTS = 200, MOST_ROUGHNESS = 0.28;
/* The share of the weight that may be dropped with each refinement. */
static const double LEFT_OUT = 1e-3;

/* How well the points of a level resolve the weight. */
typedef struct {
    double spread;    /* relative standard deviation of the sums over the eight sublattices */
    double points;    /* the effective sample size: (Σw)² / Σw² */
    double roughness; /* 0 for a smooth weight, and 1 if each point's is unlike its neighbours' */
} resolution;

double gg_brick_weight(const gg_brick_summary *summary, double beta, double reference)
{
    double sum = 0;
    for (int n = 0; n < 8; n++)
        sum += summary->weights[n];
    return sum > 0 ? sum * exp(beta * (reference - summary->lowest)) : 0;
}

/* Sets the integral's results from its summaries. Weights that are independent at each point have
 * squared differences of 4.5 times their squares in a brick, which scales the roughness. */
static resolution add_up(gg_integral *integral, double beta)
{
    const gg_listed_brick *begin = integral->list.items, *end = begin + integral->list.count;
    double lowest = INFINITY, sums[8] = {0}, total = 0, excess = 0, squares = 0, differences = 0,
           spread = 0;
    for (const gg_listed_brick *brick = begin; brick < end; brick++)
        lowest = gg_min_f64(lowest, brick->summary.lowest);
    for (const gg_listed_brick *brick = begin; brick < end; brick++) {
        const gg_brick_summary *summary = &brick->summary;
        const double height = summary->lowest - lowest;
        if (!(beta * height < 40))
            continue;
        const double factor = exp(-beta * height);
        double own = 0;
        for (int n = 0; n < 8; n++) {
            sums[n] += factor * summary->weights[n];
            own += factor * summary->weights[n];
        }
        total += own;
        excess += factor * summary->excess + own * height;
        squares += factor * factor * summary->squares;
        differences += factor * factor * summary->differences;
    }
    for (int n = 0; n < 8; n++)
        spread += pow(8 * sums[n] / total - 1, 2) / 8;
    integral->lowest = lowest;
    integral->weight = total * pow(gg_level_scale(integral->list.level), 3);
    integral->energy = lowest + excess / total;
    return (resolution){sqrt(spread), total * total / squares, differences / squares / 4.5};
}

static bool is_resolved(resolution found)
{
    return found.spread < MOST_SPREAD && found.points > LEAST_POINTS &&
           found.roughness < MOST_ROUGHNESS;
}

/* Octants whose floor is at or above the returned energy are dropped. Even if each of their voxels
 * lay at its octant's floor, they would hold under LEFT_OUT of the weight. The share is cut where
 * few points carry the weight: one of them may sit at the bottom of a narrow well, which overstates
 * the total. */
static double choose_highest_floor(const gg_integral *integral, double beta, resolution found)
{
    const gg_brick_list *list = &integral->list;
    double counts[BINS + 1] = {0};
    for (size_t n = 0; n < list->count; n++)
        for (int octant = 0; octant < 8; octant++) {
            const double height = (list->items[n].summary.floors[octant] - integral->lowest) * beta;
            counts[(int)gg_max_f64(0, gg_min_f64(BINS, height * BINS_PER_RT))]++;
        }
    double allowed = LEFT_OUT * integral->weight / pow(gg_level_scale(list->level), 3) *
                     fmin(1, found.points / 50);
    int bin = BINS;
    while (bin > 1 && (allowed -= 8 * counts[bin - 1] * exp((1.0 - bin) / BINS_PER_RT)) > 0)
        bin--;
    return integral->lowest + bin / beta / BINS_PER_RT;
}

static gridgen_status refine(gg_brick_list *list, double highest_floor, gridgen_error *err)
{
    gg_brick_list finer = {.level = list->level + 1, .weighting = list->weighting};
    bool has_memory = true;
    for (const gg_listed_brick *brick = list->items; brick < list->items + list->count; brick++)
        for (int octant = 0; has_memory && octant < 8; octant++)
            if (brick->summary.floors[octant] < highest_floor)
                has_memory = gg_brick_list_add(&finer, brick->key << 3 | (uint64_t)octant,
                                               gg_mask_of_child(brick->mask, octant));
    free(list->items);
    *list = finer;
    return has_memory ? GRIDGEN_OK : gg_out_of_memory(err);
}

/* Finishes the integral, or replaces its list with the next level's. A list without any weight is
 * refined up to level 2, since a well under the limit may lie between its points. */
static gridgen_status advance(const gg_sampler *sampler, gg_integral *integral, gridgen_error *err)
{
    gg_brick_list *list = &integral->list;
    const gg_weighting *weighting = &sampler->weightings[list->weighting];
    const resolution found = add_up(integral, weighting->beta);
    const bool has_weight = integral->weight > 0;
    integral->is_done = has_weight ? list->level == LAST_LEVEL || is_resolved(found)
                                   : list->level >= 2 || weighting->limit > GG_ENERGY_CAP;
    if (integral->is_done)
        return GRIDGEN_OK;
    return refine(
        list,
        fmin(weighting->limit,
             has_weight ? choose_highest_floor(integral, weighting->beta, found) : INFINITY),
        err);
}

gridgen_status gg_integrate(gg_sampler *sampler, gg_integral *const *integrals, int count,
                            gridgen_error *err)
{
    for (;;) {
        gg_brick_list *lists[GG_MOST_WEIGHTINGS];
        int unfinished = 0;
        for (int n = 0; n < count; n++)
            if (!integrals[n]->is_done)
                lists[unfinished++] = &integrals[n]->list;
        if (unfinished == 0)
            return GRIDGEN_OK;
        GG_TRY(gg_sample_lists(sampler, lists, unfinished, err));
        for (int n = 0; n < count; n++)
            if (!integrals[n]->is_done)
                GG_TRY(advance(sampler, integrals[n], err));
    }
}

double gg_log_mean_weight(const gg_sampler *sampler, const gg_integral *integral)
{
    if (!(integral->weight > 0))
        return -INFINITY;
    return log(integral->weight / GG_BRICK_POINTS / (double)sampler->lattice->count) -
           sampler->weightings[integral->list.weighting].beta * integral->lowest;
}
