/* The spheres cover the shut voxels below one energy, and keep clear of the open voxels below
 * another. Each energy is so high that even a whole cell of voxels at it would hold only a set
 * share of the weight. */
#include "energy/shut_sites.h"

#include <stdlib.h>

#include "crystal/neighbours.h"
#include "energy/integral.h"
#include "energy/regions.h"

/* The shares of the weight that may be left unblocked, and that may be blocked wrongly. The first
 * is so small because a guest under pressure climbs the walls. */
static const double LEFT_SHUT = 1e-6, LOST_OPEN = 1e-3;

/* Shut points with a smaller share of the cell's weight get no spheres. */
static const double LEAST_SHUT = 1e-9;

typedef struct {
    double frac[3];
    uint64_t mask;
} open_brick;

/* A voxel of level 0, as an octant of a brick of level 1. */
typedef struct {
    int32_t pocket, octant;
    const gg_listed_brick *brick;
} shut_voxel;

typedef struct {
    gg_sampler *sampler;
    const gg_matrix *cell;
    gg_matrix inverse;
    gg_brick_list open, shut, fine; /* `fine` is `shut` at level 1 */

    open_brick *open_bricks;
    gg_neighbours neighbours; /* finds the open bricks near a point */
    shut_voxel *voxels;
    size_t voxel_count;
} blocking_work;

/* ---- What to block, and what to spare ---- */

static bool list_voxels(const gg_brick_lattice *lattice, const gg_access *access, bool is_open,
                        gg_brick_list *list)
{
    for (size_t key = 0; key < lattice->count; key++) {
        const uint64_t mask = access->whole->items[key].summary.may_be_below &
                              (is_open ? access->open[key] : ~access->open[key]);
        if (mask && !gg_brick_list_add(list, key, mask))
            return false;
    }
    return true;
}

static gridgen_status weigh_shut_voxels(gg_sampler *sampler, const gg_access *access,
                                        gg_weighting weighting, double *log_shut,
                                        gridgen_error *err)
{
    weighting.limit = (float)access->limit;
    gg_integral shut = {.list.weighting = gg_sampler_add_weighting(sampler, weighting)};
    const gridgen_status status = list_voxels(sampler->lattice, access, false, &shut.list)
                                      ? gg_integrate(sampler, &(gg_integral *){&shut}, 1, err)
                                      : gg_out_of_memory(err);
    *log_shut = gg_log_mean_weight(sampler, &shut);
    free(shut.list.items);
    return status;
}

/* Adds a weighting whose `may_be_below` marks the voxels that can have a Boltzmann factor over
 * exp(log_weight), and returns its number. */
static int32_t weighting_for_level(gg_sampler *sampler, gg_weighting weighting, double log_weight)
{
    weighting.floor_level = fminf(weighting.floor_level, (float)-log_weight / weighting.beta);
    return gg_sampler_add_weighting(sampler, weighting);
}

static gridgen_status sample_voxels(blocking_work *work, const gg_access *access,
                                    gridgen_error *err)
{
    gg_sampler *sampler = work->sampler;
    if (!list_voxels(sampler->lattice, access, true, &work->open) ||
        !list_voxels(sampler->lattice, access, false, &work->shut))
        return gg_out_of_memory(err);
    GG_TRY(gg_sample_lists(sampler, (gg_brick_list *[]){&work->open, &work->shut}, 2, err));
    work->fine = (gg_brick_list){.level = 1, .weighting = work->shut.weighting};
    for (size_t n = 0; n < work->shut.count; n++) {
        const gg_listed_brick *brick = &work->shut.items[n];
        for (int octant = 0; octant < 8; octant++) {
            const uint64_t mask = gg_mask_of_child(brick->summary.may_be_below, octant);
            if (mask && !gg_brick_list_add(&work->fine, brick->key << 3 | (uint64_t)octant, mask))
                return gg_out_of_memory(err);
        }
    }
    return gg_sample_lists(sampler, &(gg_brick_list *){&work->fine}, 1, err);
}

static int32_t pocket_of(const gg_voxel_regions *regions, uint64_t key, int octant)
{
    const int point = gg_octant_start((int)(key & 7)) + gg_octant_start(octant) / 2;
    int32_t piece = regions->first_piece[key >> 3];
    while (!(regions->pieces[piece] >> point & 1))
        piece++;
    return gg_periodic_root(regions->nodes, piece, (int32_t[3]){0});
}

static int by_pocket_and_depth(const void *left, const void *right)
{
    const shut_voxel *a = left, *b = right;
    const float first = a->brick->summary.floors[a->octant];
    const float second = b->brick->summary.floors[b->octant];
    if (a->pocket != b->pocket)
        return a->pocket - b->pocket;
    if (first != second)
        return first < second ? -1 : 1;
    return a->brick != b->brick ? (a->brick < b->brick ? -1 : 1) : a->octant - b->octant;
}

/* Lists the voxels to block by pocket, and the deepest first in each. False without memory. */
static bool sort_shut_voxels(blocking_work *work)
{
    const gg_brick_lattice *lattice = work->sampler->lattice;
    gg_voxel_regions regions = {0};
    uint64_t *masks = calloc(lattice->count, sizeof *masks);
    for (size_t n = 0; masks && n < work->shut.count; n++)
        masks[work->shut.items[n].key] = work->shut.items[n].summary.may_be_below;
    const bool has_memory =
        masks && gg_find_voxel_regions(masks, lattice->links, lattice->count, &regions) &&
        (work->voxels = calloc(8 * work->fine.count + 1, sizeof *work->voxels));
    for (size_t n = 0; has_memory && n < work->fine.count; n++) {
        const gg_listed_brick *brick = &work->fine.items[n];
        for (int octant = 0; octant < 8; octant++)
            if (brick->summary.may_be_below & gg_octant_mask(octant))
                work->voxels[work->voxel_count++] =
                    (shut_voxel){pocket_of(&regions, brick->key, octant), octant, brick};
    }
    if (has_memory)
        qsort(work->voxels, work->voxel_count, sizeof *work->voxels, by_pocket_and_depth);
    gg_voxel_regions_free(&regions);
    free(masks);
    return has_memory;
}

/* ---- The nearest open voxel ---- */

static void brick_position(const gg_brick_lattice *lattice, const gg_brick *brick,
                           const double place[3], double position[3])
{
    gg_brick_place(brick, place[0], place[1], place[2], position);
    gg_lattice_position(lattice, position, position);
}

static const double *centre_of_brick(const void *bricks, size_t index)
{
    return ((const open_brick *)bricks)[index].frac;
}

static bool index_open_voxels(blocking_work *work)
{
    const gg_brick_lattice *lattice = work->sampler->lattice;
    size_t count = 0;
    if (!(work->open_bricks = calloc(work->open.count + 1, sizeof *work->open_bricks)))
        return false;
    for (size_t n = 0; n < work->open.count; n++) {
        const gg_listed_brick *listed = &work->open.items[n];
        const gg_brick brick = gg_brick_of_key(lattice, listed->key, 0);
        open_brick *added = &work->open_bricks[count];
        brick_position(lattice, &brick, (const double[]){1.5, 1.5, 1.5}, added->frac);
        gg_transform(added->frac, &work->inverse, added->frac);
        added->mask = listed->summary.may_be_below;
        count += added->mask != 0;
    }
    const bool has_memory = gg_neighbours_build(&work->neighbours, work->cell, work->open_bricks,
                                                count, centre_of_brick);
    work->neighbours.tests_left = INT64_MAX / 2; /* no limit, since bricks never crowd */
    return has_memory;
}

typedef struct {
    const blocking_work *work;
    double brick_radius, distance, way[3];
    double place[3]; /* of the point that is searched from, in bins */
} open_search;

static void try_brick(void *data, const gg_neighbour *neighbour)
{
    open_search *search = data;
    if (neighbour->distance - search->brick_radius >= search->distance)
        return;
    const open_brick *brick = &search->work->open_bricks[neighbour->id];
    const gg_periodic_bins *bins = &search->work->neighbours.bins;
    double offset[3];
    gg_bin_place(bins, brick->frac, offset);
    for (int k = 0; k < 3; k++)
        offset[k] += neighbour->shift[k] * bins->count[k] - search->place[k];
    gg_transform(offset, &bins->edges, offset);
    for (uint64_t rest = brick->mask; rest; rest &= rest - 1) {
        const int point = __builtin_ctzll(rest);
        double way[3] = {(point >> 4) - 1.5, (point >> 2 & 3) - 1.5, (point & 3) - 1.5};
        gg_transform(way, &search->work->sampler->lattice->step, way);
        gg_add_scaled(way, 1, offset, way);
        if (gg_dot(way, way) < search->distance * search->distance) {
            search->distance = gg_length(way);
            gg_copy(way, search->way);
        }
    }
}

/* For the sphere cover: sets `way` to the vector from `centre` to the nearest open voxel, if one is
 * within `reach`. A voxel counts as its inscribed sphere. */
static bool find_open(void *data, const double centre[3], double reach, double way[3])
{
    blocking_work *work = data;
    const gg_matrix *step = &work->sampler->lattice->step;
    const double ball = cbrt(fabs(gg_matrix_determinant(step))) / 2;
    open_search search = {work, gg_brick_box(step, 0).radius, .distance = reach + ball};
    double frac[3];
    gg_transform(centre, &work->inverse, frac);
    gg_bin_place(&work->neighbours.bins, frac, search.place);
    gg_neighbours_visit(&work->neighbours, frac, search.distance + search.brick_radius, try_brick,
                        &search);
    if (search.distance < reach + ball) {
        gg_copy(search.way, way);
        gg_scale(way, search.distance > ball ? 1 - ball / search.distance : 0);
    }
    return true;
}

/* ---- The spheres ---- */

/* Adds a piece to the cover: the bounding box of those eighths of a voxel that are to be
 * blocked. */
static bool add_voxel(const blocking_work *work, gg_sphere_cover *cover, const shut_voxel *voxel)
{
    const gg_brick_lattice *lattice = work->sampler->lattice;
    const gg_brick brick = gg_brick_of_key(lattice, voxel->brick->key, 1);
    double ends[2][3] = {{4, 4, 4}, {-1, -1, -1}};
    for (uint64_t rest = voxel->brick->summary.may_be_below & gg_octant_mask(voxel->octant); rest;
         rest &= rest - 1)
        for (int k = 0; k < 3; k++) {
            const int place = __builtin_ctzll(rest) >> (4 - 2 * k) & 3;
            ends[0][k] = fmin(ends[0][k], place - 0.5);
            ends[1][k] = fmax(ends[1][k], place + 0.5);
        }
    double(*corners)[3] = gg_cover_add_piece(cover, 8, 0);
    for (int n = 0; corners && n < 8; n++)
        brick_position(lattice, &brick,
                       (const double[]){ends[n >> 2][0], ends[n >> 1 & 1][1], ends[n & 1][2]},
                       corners[n]);
    return corners != NULL;
}

static bool cover_voxels(blocking_work *work, gg_blocking_sphere **spheres, size_t *count)
{
    gg_sphere_cover *cover = gg_cover_new(work->cell, (gg_cover_client){work, find_open, NULL},
                                          work->sampler->backend->pool.progress);
    bool is_done = cover && sort_shut_voxels(work) && index_open_voxels(work);
    for (size_t n = 0; is_done && n < work->voxel_count; n++) {
        const shut_voxel *voxel = &work->voxels[n];
        const bool ends_pocket = n + 1 == work->voxel_count || voxel[1].pocket != voxel->pocket;
        is_done = add_voxel(work, cover, voxel) && (!ends_pocket || gg_cover_end_group(cover));
    }
    is_done = is_done && gg_cover_finish(cover, (const double[3]){0}, spheres, count);
    gg_cover_free(cover);
    return gg_neighbours_finish(&work->neighbours, is_done) == GG_SEARCH_DONE;
}

static gridgen_status block_beside_open_pores(blocking_work *work, const gg_access *access,
                                              double log_open, gg_blocking_sphere **spheres,
                                              size_t *count, gridgen_error *err)
{
    gg_sampler *sampler = work->sampler;
    const gg_weighting weighting = sampler->weightings[access->whole->weighting];
    double log_shut;
    GG_TRY(weigh_shut_voxels(sampler, access, weighting, &log_shut, err));
    if (!(log_shut > log(LEAST_SHUT) + log_open))
        return GRIDGEN_OK;
    work->open.weighting = weighting_for_level(sampler, weighting, log(LOST_OPEN) + log_open);
    work->shut.weighting =
        weighting_for_level(sampler, weighting, log(LEFT_SHUT) + fmin(log_shut, log_open));
    GG_TRY(sample_voxels(work, access, err));
    return cover_voxels(work, spheres, count) ? GRIDGEN_OK
                                              : gg_stopped(sampler->backend->pool.progress, err);
}

gridgen_status gg_block_shut_sites(gg_sampler *sampler, const gg_matrix *cell,
                                   const gg_access *access, double log_open,
                                   gg_blocking_sphere **spheres, size_t *count, gridgen_error *err)
{
    *spheres = NULL;
    *count = 0;
    if (access->openness == GG_ALL_OPEN)
        return GRIDGEN_OK;
    if (isinf(log_open)) {
        if (!(*spheres = malloc(sizeof **spheres)))
            return gg_out_of_memory(err);
        (*spheres)[(*count)++] = gg_sphere_over_whole_cell(cell);
        return GRIDGEN_OK;
    }
    const int32_t weighting_count = sampler->weighting_count;
    blocking_work work = {sampler, cell, .inverse = gg_matrix_inverse(cell)};
    const gridgen_status status =
        block_beside_open_pores(&work, access, log_open, spheres, count, err);
    sampler->weighting_count = weighting_count;
    free(work.open.items);
    free(work.shut.items);
    free(work.fine.items);
    free(work.open_bricks);
    free(work.voxels);
    return status;
}
