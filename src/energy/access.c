#include "energy/access.h"

#include <stdlib.h>

#include "energy/integral.h"
#include "energy/regions.h"

/* kJ/mol: a typical attraction in a window. The repulsion there is the energy plus this. */
static const double ATTRACTION = 50;

/* How far the energy between the points of level 0 can deviate from theirs, as a share of the
 * repulsion. It rises where a step passes an atom, and dips in a well that is narrow in every
 * direction. Both shrink with the square of the step. */
static const double RISE_SHARE = 0.1, DIP_SHARE = 0.4;

/* In RT. Points above this energy have little weight, even at the rim of a narrow well. */
static const double LOW_ENERGY = 14;

static double largest_deviation(double share, double limit, int32_t level)
{
    return share * (fabs(limit) + ATTRACTION) * pow(gg_level_scale(level), 2);
}

/* A step between two points under this energy surely stays within 20 % of the limit, which is the
 * promised accuracy of a window. */
static double sure_level(double limit, int32_t level)
{
    return limit + 0.2 * fabs(limit) - largest_deviation(RISE_SHARE, limit, level);
}

/* The finest level of bricks. Its floors are within those 20 %, so they decide alone. Level 1 is
 * never enough: in a tight window its floors can be a third too low. */
static int32_t last_level(double limit)
{
    int32_t level = 2;
    while (level < 3 && largest_deviation(DIP_SHARE, limit, level) > 0.2 * fabs(limit))
        level++;
    return level;
}

gg_weighting gg_access_weighting(gg_weighting weighting, double limit, int32_t level)
{
    weighting.sure_level = (float)sure_level(limit, level);
    weighting.low_level = fminf(weighting.sure_level, (float)LOW_ENERGY / weighting.beta);
    weighting.floor_level = (float)(level > 0 ? limit - 0.1 * fabs(limit) : limit);
    return weighting;
}

typedef struct {
    gg_access *access;
    gg_weighting weighting;
    bool is_settled;

    gg_brick_list finer; /* the bricks of the current level; empty at level 0 */
    gg_brick_links *finer_links;

    /* `log_open` is the best estimate so far of the open points' Boltzmann weight, and `log_shut`
     * an upper bound on that of the surely shut ones. Both are logarithms of sums over voxels of
     * level 0. `lowest` is the energy of the lowest open point, in kJ/mol. */
    double lowest, log_open, log_shut;
    uint64_t *shut; /* owned; the surely shut voxels of each brick of level 0 */
} access_search;

static const gg_brick_list *current_list(const access_search *work)
{
    return work->finer.level > 0 ? &work->finer : work->access->whole;
}

/* log(exp(a) + exp(b)) */
static double log_sum(double a, double b)
{
    return isinf(a) && a < 0 ? b : fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* The logarithm of a voxel's volume, in voxels of level 0. */
static double log_voxel(int32_t level)
{
    return 3 * log(gg_level_scale(level));
}

/* Raises `log_open`. A summary has only the weight of a whole brick, so this counts just the bricks
 * in which all points that are surely under the limit are open. */
static void estimate_open_weight(access_search *work, const uint64_t *open)
{
    const gg_brick_list *list = current_list(work);
    const double beta = work->weighting.beta;
    double lowest = INFINITY, weight = 0;
    for (size_t n = 0; n < list->count; n++)
        if (open[n] && open[n] == list->items[n].summary.is_below)
            lowest = gg_min_f64(lowest, list->items[n].summary.lowest);
    for (size_t n = 0; n < list->count; n++) {
        const gg_brick_summary *summary = &list->items[n].summary;
        if (open[n] && open[n] == summary->is_below && (summary->lowest - lowest) * beta < 10)
            weight += gg_brick_weight(summary, beta, lowest);
    }
    if (weight > 0) {
        work->lowest = fmin(work->lowest, lowest);
        work->log_open = fmax(work->log_open, log(weight) + log_voxel(list->level) - beta * lowest);
    }
}

/* The logarithm of an upper bound on the weight of the voxels in `masks`, with room for wells that
 * are deeper than their points. A summary tells little about single points, so each is taken to be
 * as low as the brick's lowest; or, if none of them is in `is_low`, as low as that mask's
 * threshold. */
static double bound_weight(const access_search *work, const uint64_t *masks)
{
    const gg_brick_list *list = current_list(work);
    const double beta = work->weighting.beta, scale = gg_level_scale(list->level);
    const double low =
        gg_access_weighting(work->weighting, work->access->limit, list->level).low_level;
    double bound = -INFINITY;
    for (size_t n = 0; n < list->count; n++) {
        const gg_brick_summary *summary = &list->items[n].summary;
        if (!masks[n])
            continue;
        const double least = isinf(summary->lowest)       ? summary->floors[0]
                             : masks[n] & summary->is_low ? summary->lowest
                                                          : gg_max_f64(low, summary->lowest);
        const double log_each = -beta * (least - 0.25 * (fabs(least) + 20) * scale * scale);
        if (log_each > bound - 20)
            bound = log_sum(bound, log(__builtin_popcountll(masks[n])) + log_each);
    }
    return bound + log_voxel(list->level);
}

/* The same for wells that no point shows. It assumes one such voxel in every hundred bricks. */
static double bound_hidden_weight(const access_search *work)
{
    const gg_brick_list *list = current_list(work);
    const double limit = work->access->limit;
    const double least =
        sure_level(limit, list->level) - largest_deviation(DIP_SHARE, limit, list->level);
    return log(1 + (double)list->count / 100) + log_voxel(list->level) -
           work->weighting.beta * least;
}

/* A weight is negligible if it is within the tolerance, and also too small to hide a site that is
 * deeper than the open ones. */
static bool is_negligible(const access_search *work, double log_weight)
{
    return log_weight <
           fmin(log(work->access->tolerance) + work->log_open,
                log_voxel(current_list(work)->level) - work->weighting.beta * work->lowest);
}

/* Marks the voxels of level 0 that hold any of these. */
static void mark_coarse(const gg_brick_lattice *lattice, const gg_brick_list *list,
                        const uint64_t *masks, uint64_t *coarse)
{
    for (size_t n = 0; n < list->count; n++) {
        if (list->level == 0 || !masks[n]) {
            coarse[list->items[n].key >> 3 * list->level] |= masks[n];
            continue;
        }
        const gg_brick brick = gg_brick_of_key(lattice, list->items[n].key, list->level);
        for (int octant = 0; octant < 8; octant++) {
            int point = 0;
            for (int k = 0; k < 3; k++)
                point =
                    4 * point + ((brick.first[k] + (octant >> (2 - k) & 1) * 2) >> list->level & 3);
            if (masks[n] & gg_octant_mask(octant))
                coarse[list->items[n].key >> 3 * list->level] |= (uint64_t)1 << point;
        }
    }
}

/* True if the shut voxels, the doubtful ones and those above the limit all weigh too little to
 * matter. Sets `is_limit_far`. */
static bool counts_as_all_open(const gg_brick_lattice *lattice, access_search *work,
                               double log_doubtful)
{
    gg_access *access = work->access;
    const double log_above =
        log(GG_BRICK_POINTS * (double)lattice->count) - work->weighting.beta * access->limit;
    access->is_limit_far = log_above < log(1e-4) + work->log_open;
    return access->is_limit_far && is_negligible(work, log_sum(work->log_shut, log_doubtful));
}

/* Gives the answer as masks of level 0. Voxels that are neither open nor shut lie above the limit,
 * so they may join either side. They join the open ones where they can, since a brick that is open
 * throughout needs no new summary. False without memory. */
static bool store_open_voxels(const gg_brick_lattice *lattice, access_search *work,
                              const uint64_t *open)
{
    gg_access *access = work->access;
    if (!(access->open = calloc(lattice->count, sizeof *access->open)))
        return false;
    mark_coarse(lattice, current_list(work), open, access->open);
    access->openness = GG_NONE_OPEN;
    for (size_t n = 0; n < lattice->count; n++) {
        uint64_t *mask = &access->open[n];
        const uint64_t shut = work->shut[n] & ~*mask;
        if (*mask) {
            *mask = shut ? gg_dilate_mask(*mask) & ~shut : GG_EVERY_POINT;
            access->openness = GG_PARTLY_OPEN;
        }
    }
    return true;
}

static int32_t child_of(const int32_t *first_child, const uint8_t *octants, int32_t parent,
                        int octant)
{
    if (parent < 0 || !(octants[parent] >> octant & 1))
        return -1;
    return first_child[parent] + __builtin_popcount(octants[parent] & ((1u << octant) - 1));
}

/* Appends an octant as a brick of the next level. If all its points are surely under the limit, it
 * is taken as free space and needs no energies. False without memory. */
static bool add_child(gg_brick_list *finer, const gg_listed_brick *parent, int octant)
{
    gg_listed_brick *child =
        gg_brick_list_add(finer, parent->key << 3 | (uint64_t)octant, GG_EVERY_POINT);
    if (child && !(gg_octant_mask(octant) & ~parent->summary.is_below)) {
        child->is_known = true;
        child->summary = (gg_brick_summary){
            .is_below = GG_EVERY_POINT, .may_be_below = GG_EVERY_POINT, .lowest = INFINITY};
        for (int n = 0; n < 8; n++)
            child->summary.floors[n] = parent->summary.floors[octant];
    }
    return child != NULL;
}

static void link_children(const gg_brick_links *links, size_t count, const int32_t *first_child,
                          const uint8_t *octants, gg_brick_links *finer)
{
    for (int32_t parent = 0; (size_t)parent < count; parent++)
        for (int octant = 0; octant < 8; octant++) {
            if (!(octants[parent] >> octant & 1))
                continue;
            for (int axis = 0; axis < 3; axis++) {
                const int bit = 4 >> axis;
                const int32_t next = octant & bit ? links[parent].next[axis] : parent;
                finer->next[axis] = child_of(first_child, octants, next, octant ^ bit);
                if (octant & bit)
                    memcpy(finer->shift[axis], links[parent].shift[axis], sizeof finer->shift[0]);
            }
            finer++;
        }
}

/* Replaces the current list with the octants that hold any of `voxels`, as linked bricks of the
 * next level. False without memory. */
static bool refine_bricks(gg_sampler *sampler, access_search *work, const gg_brick_links *links,
                          const uint64_t *voxels)
{
    const gg_brick_list *list = current_list(work);
    const int32_t level = list->level + 1;
    gg_brick_list finer = {
        .level = level,
        .weighting = gg_sampler_add_weighting(
            sampler, gg_access_weighting(work->weighting, work->access->limit, level))};
    int32_t *first_child = calloc(list->count, sizeof *first_child);
    uint8_t *octants = calloc(list->count, sizeof *octants);
    bool has_memory = first_child && octants && list->count < INT32_MAX / 8;
    for (size_t n = 0; has_memory && n < list->count; n++) {
        first_child[n] = (int32_t)finer.count;
        for (int octant = 0; has_memory && octant < 8; octant++)
            if (voxels[n] & gg_octant_mask(octant)) {
                octants[n] |= (uint8_t)(1 << octant);
                has_memory = add_child(&finer, &list->items[n], octant);
            }
    }
    gg_brick_links *finer_links = has_memory ? calloc(finer.count + 1, sizeof *finer_links) : NULL;
    if (finer_links)
        link_children(links, list->count, first_child, octants, finer_links);
    free(first_child);
    free(octants);
    free(work->finer.items);
    free(work->finer_links);
    work->finer = finer;
    work->finer_links = finer_links;
    return finer_links != NULL;
}

/* Runs the flood fills of the current level, and then either settles the answer or moves on to the
 * next level. The three arrays are scratch, with a mask for each brick. False without memory. */
static bool classify_voxels(gg_sampler *sampler, access_search *work, uint64_t *sure,
                            uint64_t *possible, uint64_t *rest)
{
    const gg_brick_lattice *lattice = sampler->lattice;
    const gg_brick_list *list = current_list(work);
    const gg_brick_links *links = list->level > 0 ? work->finer_links : lattice->links;
    for (size_t n = 0; n < list->count; n++) {
        sure[n] = list->items[n].summary.is_below;
        possible[n] = list->items[n].summary.may_be_below | sure[n];
    }
    if (!gg_keep_percolating(sure, links, list->count))
        return false;
    estimate_open_weight(work, sure);
    for (size_t n = 0; n < list->count; n++)
        rest[n] = list->items[n].summary.is_below & ~sure[n];
    const double log_hidden = bound_hidden_weight(work);
    const double log_doubtful = log_sum(bound_weight(work, rest), log_hidden);
    work->is_settled = counts_as_all_open(lattice, work, log_doubtful);
    if (work->is_settled) /* the common case, which needs no second flood fill */
        return true;

    if (!gg_keep_percolating(possible, links, list->count))
        return false;
    bool is_any_possible = false;
    for (size_t n = 0; n < list->count; n++) {
        const gg_brick_summary *summary = &list->items[n].summary;
        /* `rest` becomes the surely shut voxels, and `sure` those on which the fills differ. */
        rest[n] = (summary->may_be_below | summary->is_below) & ~possible[n];
        sure[n] = summary->is_below & ~sure[n] & possible[n];
        is_any_possible |= possible[n] != 0;
    }
    work->log_shut = log_sum(work->log_shut, bound_weight(work, rest));
    mark_coarse(lattice, list, rest, work->shut);
    work->is_settled = !is_any_possible || list->level == last_level(work->access->limit) ||
                       is_negligible(work, log_sum(bound_weight(work, sure), log_hidden));
    if (!work->is_settled)
        return refine_bricks(sampler, work, links, possible);
    return counts_as_all_open(lattice, work, -INFINITY) ||
           store_open_voxels(lattice, work, possible);
}

static gridgen_status run_searches(gg_sampler *sampler, access_search *searches, int count,
                                   gridgen_error *err)
{
    for (;;) {
        gg_brick_list *lists[GG_PASS_GUESTS + 1];
        int unsettled = 0;
        for (access_search *work = searches; work < searches + count; work++) {
            if (work->is_settled)
                continue;
            const size_t size = current_list(work)->count;
            uint64_t *masks = calloc(3 * size, sizeof *masks);
            const bool has_memory =
                masks && work->shut &&
                classify_voxels(sampler, work, masks, masks + size, masks + 2 * size);
            free(masks);
            if (!has_memory || gg_is_cancelled(sampler->backend->pool.progress))
                return gg_stopped(sampler->backend->pool.progress, err);
            if (!work->is_settled)
                lists[unsettled++] = &work->finer;
        }
        if (unsettled == 0)
            return GRIDGEN_OK;
        GG_TRY(gg_sample_lists(sampler, lists, unsettled, err));
    }
}

gridgen_status gg_find_access(gg_sampler *sampler, gg_access *const *accesses, int count,
                              gridgen_error *err)
{
    access_search searches[GG_PASS_GUESTS + 1];
    const int32_t weighting_count = sampler->weighting_count;
    for (int n = 0; n < count; n++)
        searches[n] =
            (access_search){.access = accesses[n],
                            .weighting = sampler->weightings[accesses[n]->whole->weighting],
                            .lowest = INFINITY,
                            .log_open = -INFINITY,
                            .log_shut = -INFINITY,
                            .shut = calloc(sampler->lattice->count, sizeof(uint64_t))};
    const gridgen_status status = run_searches(sampler, searches, count, err);
    for (int n = 0; n < count; n++) {
        free(searches[n].finer.items);
        free(searches[n].finer_links);
        free(searches[n].shut);
    }
    sampler->weighting_count = weighting_count;
    return status;
}
