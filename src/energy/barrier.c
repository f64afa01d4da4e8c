/* As in Kruskal's algorithm, basins are joined through their crossings, lowest first, until they
 * run through the crystal. A crossing's exact saddle is traced only when it could be the next. */
#include "energy/barrier.h"

#include <stdlib.h>

#include "base/machine.h"
#include "energy/basins.h"
#include "energy/lj_source.h"
#include "energy/regions.h"
#include "energy/saddle.h"

/* All energies here are scaled by this, so that the points beside a saddle that is just under
 * GG_ENERGY_CAP are not capped. */
static const float SCALE = 0.125f;

/* kJ/mol: the accuracy of a saddle, and the difference within which two saddles count as equal. */
static const double TOLERANCE = 0.02, SAME_LEVEL = 0.1;

/* Å: how far a path's end may move downhill off the lattice, and the least distance between the
 * points that a path starts with. */
static const double END_REACH = 0.4, PATH_STEP = 0.6;

enum { BYTES_PER_POINT = 32 };

typedef struct {
    double level; /* a lower bound, until it is traced */
    const gg_crossing *crossing;
    bool is_traced;
} queued_crossing;

typedef struct {
    gg_landscape landscape;
    gg_basins basins;
    gg_periodic_node *sets; /* of basins */
    queued_crossing *queue;
    gg_array path;
} barrier_search;

static gridgen_status sample_points(gg_sampler *sampler, float *energies, gridgen_error *err)
{
    const gg_brick_lattice *lattice = sampler->lattice;
    gg_brick bricks[1024];
    for (size_t first = 0, count; first < lattice->count; first += count) {
        for (count = 0; count < GG_COUNT(bricks) && first + count < lattice->count; count++)
            bricks[count] = gg_brick_of_key(lattice, first + count, 0);
        gg_progress_report(sampler->backend->pool.progress, "barrier",
                           (double)first / (double)lattice->count);
        GG_TRY(
            gg_sampler_values(sampler, bricks, count, 0, &energies[first * GG_BRICK_POINTS], err));
    }
    return GRIDGEN_OK;
}

/* An energy well above one at which the lattice's points percolate. Higher points belong to no
 * basin. NaN without memory. */
static float choose_ceiling(const gg_brick_lattice *lattice, const float *energies)
{
    uint64_t *masks = calloc(lattice->count, sizeof *masks), percolating = 0;
    bool has_memory = masks != NULL;
    float level = 10 * SCALE;
    while (has_memory && !percolating && level < GG_ENERGY_CAP) {
        for (size_t n = 0; n < lattice->count; n++)
            masks[n] = gg_mask_below(&energies[n * GG_BRICK_POINTS], level);
        has_memory = gg_keep_percolating(masks, lattice->links, lattice->count);
        for (size_t n = 0; n < lattice->count; n++)
            percolating |= masks[n];
        level *= 3;
    }
    free(masks);
    return has_memory ? fminf(level + 50 * SCALE, GG_ENERGY_CAP) : NAN;
}

static void find_position(const barrier_search *work, const int32_t place[3], double position[3])
{
    gg_transform((const double[]){place[0] + 0.5, place[1] + 0.5, place[2] + 0.5},
                 &work->landscape.args->step, position);
    gg_add_scaled(position, 1, work->landscape.args->origin, position);
}

/* Appends the steepest descent from a point to the path, until it reaches the basin's bottom or is
 * under `level`. False without memory. */
static bool add_descent(barrier_search *work, int32_t point, int32_t place[3], double level)
{
    const gg_basins *basins = &work->basins;
    for (;;) {
        gg_path_point *added = gg_array_room(&work->path, 1);
        if (!added)
            return false;
        work->path.count++;
        find_position(work, place, added->position);
        const int direction = basins->descents[point].direction;
        if (direction == GG_NO_DIRECTION || basins->energies[point] < level) {
            *added = gg_descend(&work->landscape, added->position, END_REACH);
            return true;
        }
        point = gg_next_point(basins, point, direction, place);
    }
}

/* Keeps points that are PATH_STEP apart, and returns their count. Points are relaxed in planes
 * across the path, which the lattice's zigzags would tilt. */
static size_t thin_path(gg_path_point *points, size_t count)
{
    const gg_path_point end = points[count - 1];
    size_t kept = 1;
    for (size_t n = 1; n + 1 < count; n++)
        if (fmin(gg_distance_squared(points[n].position, points[kept - 1].position),
                 gg_distance_squared(points[n].position, end.position)) > PATH_STEP * PATH_STEP)
            points[kept++] = points[n];
    points[kept] = end;
    return kept + 1;
}

/* Sets a crossing's level to that of its saddle. The path runs from one basin, over the crossing,
 * into the other. False without memory. */
static bool trace(barrier_search *work, queued_crossing *queued)
{
    const gg_crossing *crossing = queued->crossing;
    int32_t place[3], next_place[3];
    gg_place_of_point(&work->basins, crossing->point, place);
    memcpy(next_place, place, sizeof place);
    const int32_t next =
        gg_next_point(&work->basins, crossing->point, crossing->direction, next_place);
    work->path.count = 0;
    if (!add_descent(work, crossing->point, place, queued->level))
        return false;
    gg_path_point *points = work->path.items;
    for (size_t n = 0, last = work->path.count - 1; n < last; n++, last--) {
        const gg_path_point held = points[n];
        points[n] = points[last];
        points[last] = held;
    }
    if (!add_descent(work, next, next_place, queued->level))
        return false;
    const size_t count = thin_path(work->path.items, work->path.count);
    queued->level = gg_top_of_path(&work->landscape, work->path.items, count, TOLERANCE * SCALE);
    queued->is_traced = true;
    return true;
}

/* The queue is a heap, with its lowest level first. */
static void sift_down(queued_crossing *queue, size_t count, size_t n)
{
    for (size_t child; (child = 2 * n + 1) < count; n = child) {
        child += child + 1 < count && queue[child + 1].level < queue[child].level;
        if (!(queue[child].level < queue[n].level))
            return;
        const queued_crossing held = queue[n];
        queue[n] = queue[child];
        queue[child] = held;
    }
}

/* Lowers `level`, which starts infinite, to the percolation energy, if that is under the cap. It
 * goes on through saddles of the same level, so that all equivalent channels are found. False
 * without memory, or if cancelled. */
static bool join_basins(barrier_search *work, double *level)
{
    const gg_crossing *crossings = work->basins.crossings.items;
    queued_crossing *queue = work->queue;
    size_t count = work->basins.crossings.count;
    for (size_t n = count; n-- > 0;) {
        queue[n] =
            (queued_crossing){crossings[n].energy - crossings[n].margin, &crossings[n], false};
        sift_down(queue, count, n);
    }
    for (; count > 0 && queue->level < fmin(*level + SAME_LEVEL * SCALE, GG_ENERGY_CAP * SCALE);
         sift_down(queue, count, 0)) {
        const gg_crossing *crossing = queue->crossing;
        const gg_root_edge edge = gg_periodic_root_edge(
            work->sets, crossing->basins[0], crossing->basins[1],
            (const int32_t[]){crossing->shift[0], crossing->shift[1], crossing->shift[2]});
        const bool is_loop = edge.roots[0] == edge.roots[1];
        if (is_loop && (work->sets[edge.roots[0]].dimensionality > 0 ||
                        !(edge.shift[0] | edge.shift[1] | edge.shift[2]))) {
            *queue = queue[--count];
        } else if (queue->is_traced) {
            gg_periodic_unite(work->sets, edge);
            *level = is_loop ? fmin(*level, queue->level) : *level;
            *queue = queue[--count];
        } else if (gg_is_cancelled(work->basins.progress) || !trace(work, queue)) {
            return false;
        }
    }
    return true;
}

static double lowest_of_percolating_basins(barrier_search *work, double level)
{
    const gg_basins *basins = &work->basins;
    const int32_t *bottoms = basins->bottoms.items;
    double lowest = level, position[3];
    for (int32_t n = 0; (size_t)n < basins->bottoms.count; n++) {
        int32_t place[3];
        if (work->sets[gg_periodic_root(work->sets, n, place)].dimensionality == 0 ||
            basins->energies[bottoms[n]] - gg_margin_at(basins, bottoms[n]) > lowest)
            continue;
        gg_place_of_point(basins, bottoms[n], place);
        find_position(work, place, position);
        lowest = fmin(lowest, gg_descend(&work->landscape, position, INFINITY).energy);
    }
    return lowest;
}

static bool search(barrier_search *work, gg_barrier *barrier)
{
    gg_basins *basins = &work->basins;
    const float ceiling = choose_ceiling(basins->lattice, basins->energies);
    double level = INFINITY;
    if (isnan(ceiling) || !gg_find_basins(basins, ceiling) ||
        !(work->sets = gg_periodic_nodes((int32_t)basins->bottoms.count)) ||
        !(work->queue = calloc(basins->crossings.count + 1, sizeof *work->queue)) ||
        !join_basins(work, &level))
        return false;
    if (isfinite(level))
        *barrier = (gg_barrier){level / SCALE, lowest_of_percolating_basins(work, level) / SCALE};
    return !work->landscape.has_failed;
}

gridgen_status gg_find_barrier(const gg_host *host, const gg_guest *guest,
                               const gg_brick_lattice *lattice, gg_backend *backend,
                               gg_barrier *barrier, gridgen_error *err)
{
    const size_t points = lattice->count * GG_BRICK_POINTS;
    float *energies = gg_machine_has_memory((double)points * BYTES_PER_POINT)
                          ? calloc(points, sizeof *energies)
                          : NULL;
    gg_sampler sampler = {.lattice = lattice, .backend = backend};
    gg_lj_source source = {0};
    barrier_search work = {
        .basins = {.lattice = lattice, .energies = energies, .progress = backend->pool.progress},
        .path.item_size = sizeof(gg_path_point)};
    *barrier = (gg_barrier){NAN, NAN};
    gridgen_status status = energies ? gg_lj_source_open(&source, host, guest, 1, &sampler, err)
                                     : gg_out_of_memory(err);
    if (status == GRIDGEN_OK) {
        gg_lj_sum_scale(&source.sum, SCALE);
        work.landscape = gg_lj_landscape(&source);
        status = sample_points(&sampler, energies, err);
    }
    if (status == GRIDGEN_OK && !search(&work, barrier))
        status = gg_stopped(backend->pool.progress, err);
    free(work.path.items);
    free(work.queue);
    free(work.sets);
    gg_basins_free(&work.basins);
    gg_lj_source_free(&source);
    gg_sampler_free(&sampler);
    free(energies);
    return status;
}
