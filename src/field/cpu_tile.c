#include "field/cpu_tile.h"

#include <stdlib.h>

#include "field/field_plan.h"
#include "kernels/geometry/distance/point.h"

void gg_cpu_worker_start(gg_cpu_worker *worker, const gg_field_args *args,
                         const gg_cpu_loops *loops, const gg_slab *slab)
{
    *worker = (gg_cpu_worker){.args = args, .loops = loops, .slab = *slab};
    worker->leaf = gg_first_leaf(&args->constants.grid);
    for (int i = 0, lane = 0; i < GG_LEAF; i++) {
        for (int k = 0; k < GG_LEAF; k++, lane++) {
            float place[3];
            gg_step_offset(&args->constants.grid, (float)i, 0, (float)k, place);
            worker->sheet.x[lane] = place[0];
            worker->sheet.y[lane] = place[1];
            worker->sheet.z[lane] = place[2];
        }
    }
}

void gg_cpu_worker_release(gg_cpu_worker *worker)
{
    for (int level = 0; level < GG_CPU_LISTS; level++)
        free(worker->lists[level].x);
}

/* Makes room for `count` atoms and a vector of padding, in one block. Keeps the list's atoms. */
static bool reserve(gg_candidates *list, int64_t count)
{
    enum { KEPT_ARRAYS = 5, ARRAYS = 6 };
    if (count + GG_WIDEST_VECTOR <= list->capacity)
        return true;
    int64_t capacity = (2 * count + 256) & -GG_WIDEST_VECTOR;
    float *block =
        capacity < INT32_MAX ? aligned_alloc(64, ARRAYS * (size_t)capacity * sizeof(float)) : NULL;
    if (!block)
        return false;
    for (int array = 0; list->x && array < KEPT_ARRAYS; array++)
        memcpy(block + array * capacity, list->x + (int64_t)array * list->capacity,
               (size_t)list->count * sizeof(float));
    free(list->x);
    *list = (gg_candidates){block,
                            block + capacity,
                            block + 2 * capacity,
                            block + 3 * capacity,
                            (int32_t *)(block + 4 * capacity),
                            (int32_t *)(block + 5 * capacity),
                            list->count,
                            (int32_t)capacity};
    return true;
}

/* The bins that hold every atom that may be nearest in the outer tile. Also gives its fractional
 * `centre`, and the bins that a search from that point alone would look at. */
static gg_bin_box bins_of_tile(const gg_cpu_worker *worker, double centre[3], gg_bin_box *of_centre)
{
    const gg_constants *constants = &worker->args->constants;
    const gg_lattice *lattice = &constants->lattice;
    double extent[3];
    gg_tile_centre(&constants->grid, &worker->outer, centre);
    gg_tile_extent(&constants->grid, &worker->outer, extent);
    const float field = gg_nearest_atom(lattice, worker->args->table, centre).distance;
    *of_centre =
        gg_bins_around(lattice, centre, (const double[3]){0}, field + lattice->largest_radius);
    return gg_bins_around(lattice, centre, extent, gg_tile_reach(lattice, &worker->outer, field));
}

static bool gather(gg_cpu_worker *worker, gg_bin_box bins, const double centre[3])
{
    const gg_lattice *lattice = &worker->args->constants.lattice;
    const gg_bin_table table = worker->args->table;
    gg_candidates *list = &worker->lists[0];
    list->count = 0;
    gg_bin_walk walk = gg_bin_walk_over(bins);
    while (gg_bin_walk_next(&walk, lattice, table.start, centre)) {
        if (!reserve(list, (int64_t)list->count + walk.run.end - walk.run.begin))
            return false;
        worker->loops->gather(table.atoms, &walk.run, list);
    }
    return true;
}

static bool has_points(const gg_cpu_worker *worker, const int32_t first[3], const int32_t size[3])
{
    const int32_t *shape = worker->args->constants.grid.shape;
    return first[0] + size[0] > worker->slab.first_plane &&
           first[0] < worker->slab.first_plane + worker->slab.planes && first[1] < shape[1] &&
           first[2] < shape[2];
}

/* Culls the list of `level` into the next, for a tile of this shape that starts at `first`. */
static bool cull(gg_cpu_worker *worker, int level, const int32_t first[3],
                 const gg_grid_tile *shape)
{
    const gg_constants *constants = &worker->args->constants;
    gg_candidates *from = &worker->lists[level], *kept = from + 1;
    if (from->count + GG_WIDEST_VECTOR > kept->capacity && !reserve(kept, from->count))
        return false;
    float centre[3];
    gg_place_in_tile(&constants->grid, &worker->outer, first, shape->half, centre);
    worker->loops->cull(constants, shape, centre, from, kept);
    return true;
}

static bool fill_leaf(gg_cpu_worker *worker, int level, const int32_t first[3])
{
    const gg_sampling *grid = &worker->args->constants.grid;
    float corner[3];
    gg_place_in_tile(grid, &worker->outer, first, (const float[3]){0}, corner);
    if (!cull(worker, level, first, &worker->leaf))
        return false;
    worker->loops->fill_leaf(grid, &worker->sheet, first, corner, &worker->lists[level + 1],
                             &worker->slab);
    return true;
}

static gg_nearest nearest_listed(const gg_cpu_worker *worker, const gg_candidates *list,
                                 const int32_t index[3])
{
    float place[3];
    gg_place_in_tile(&worker->args->constants.grid, &worker->outer, index, (const float[3]){0},
                     place);
    gg_nearest best = gg_nearest_none();
    for (int32_t n = 0; n < list->count; n++) {
        const gg_sphere_f32 atom = gg_seen_from(gg_candidate_at(list, n), place);
        gg_nearest_try(&best.distance, &best.index, gg_centre_distance(atom) - atom.radius,
                       list->index[n]);
    }
    return best;
}

static gg_nearest nearest_of_all(const gg_field_args *args, const int32_t index[3])
{
    const gg_lattice *lattice = &args->constants.lattice;
    double frac[3];
    gg_point_in_cell(&args->constants.grid, index[0], index[1], index[2], frac);
    return args->method == GG_METHOD_DIRECT
               ? gg_try_every_atom(lattice, frac, args->direct_atoms, 0, args->direct_count,
                                   gg_nearest_none())
               : gg_nearest_atom(lattice, args->table, frac);
}

/* `list` has all atoms that matter in the tile, or is NULL. */
static void fill_point_by_point(gg_cpu_worker *worker, const gg_grid_tile *tile,
                                const gg_candidates *list)
{
    const int32_t *first = tile->first, *count = tile->count;
    const int32_t *shape = worker->args->constants.grid.shape;
    gg_slab *slab = &worker->slab;
    int32_t at[3], end = gg_min_int(first[0] + count[0], slab->first_plane + slab->planes);
    for (at[0] = gg_max_int(first[0], slab->first_plane); at[0] < end; at[0]++)
        for (at[1] = first[1]; at[1] < first[1] + count[1]; at[1]++)
            for (at[2] = first[2]; at[2] < first[2] + count[2]; at[2]++) {
                const gg_nearest best =
                    list ? nearest_listed(worker, list, at) : nearest_of_all(worker->args, at);
                const int64_t place =
                    ((int64_t)(at[0] - slab->first_plane) * shape[1] + at[1]) * shape[2] + at[2];
                slab->distance[place] = best.distance;
                if (slab->nearest)
                    slab->nearest[place] = best.index;
                slab->min = gg_min_f32(slab->min, best.distance);
                slab->max = gg_max_f32(slab->max, best.distance);
            }
}

/* Fills a part of the outer tile, half by half, down to leaves or on a coarse grid to 2³ points.
 * The list of `level` has all atoms that matter. */
static bool descend(gg_cpu_worker *worker, int level, const int32_t first[3], const int32_t size[3])
{
    const int32_t least = worker->args->method == GG_METHOD_TILED ? GG_LEAF : 2;
    const bool is_least = size[0] * size[1] * size[2] == least * least * least;
    if (is_least && least == GG_LEAF)
        return fill_leaf(worker, level, first);
    gg_grid_tile tile = gg_tile_at(&worker->args->constants.grid, first, size);
    if (!cull(worker, level, first, &tile))
        return false;
    if (is_least) {
        fill_point_by_point(worker, &tile, &worker->lists[level + 1]);
        return true;
    }
    int32_t part[3], at[3];
    for (int k = 0; k < 3; k++)
        part[k] = gg_max_int(least, size[k] / 2);
    for (at[0] = first[0]; at[0] < first[0] + size[0]; at[0] += part[0])
        for (at[1] = first[1]; at[1] < first[1] + size[1]; at[1] += part[1])
            for (at[2] = first[2]; at[2] < first[2] + size[2]; at[2] += part[2])
                if (has_points(worker, at, part) && !descend(worker, level + 1, at, part))
                    return false;
    return true;
}

static double product(const int32_t count[3])
{
    return (double)count[0] * count[1] * count[2];
}

/* On a coarse grid, culling pays only far from all atoms, where each point would search widely. */
bool gg_cpu_fill_tile(gg_cpu_worker *worker, const int32_t first[3], const int32_t size[3])
{
    const gg_field_args *args = worker->args;
    worker->outer = gg_tile_at(&args->constants.grid, first, size);
    const bool is_tiled = args->method == GG_METHOD_TILED;
    const bool may_cull = is_tiled || (args->method == GG_METHOD_POINTWISE &&
                                       gg_keeps_precision(&args->constants, &worker->outer));
    if (may_cull) {
        double centre[3];
        gg_bin_box of_centre;
        const gg_bin_box bins = bins_of_tile(worker, centre, &of_centre);
        const double bins_point_by_point = product(of_centre.count) * product(worker->outer.count);
        if (is_tiled || product(bins.count) < bins_point_by_point)
            return gather(worker, bins, centre) && descend(worker, 0, first, size);
    }
    fill_point_by_point(worker, &worker->outer, NULL);
    return true;
}
