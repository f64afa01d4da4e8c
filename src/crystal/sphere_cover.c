#include "crystal/sphere_cover.h"

#include <stdlib.h>

#include "crystal/enclosing_sphere.h"
#include "crystal/neighbours.h"

/* Å. */
static const double PADDING = 2e-5; /* of a radius, for its rounding in a file */
static const double GAP = 1e-4;     /* the least between a sphere and what stays open */
static const double STEP = 3;       /* how far beyond its surface a sphere looks for more */

enum {
    MAX_FITTING_STEPS = 100,
    MAX_SEARCHES = 12, /* for open points, in one fit; most that succeed take one or two */
    KNOWN_OPEN_POINTS = 16,
};

#define NONE SIZE_MAX

typedef struct {
    double centre[3], radius; /* of a sphere around its corners */
    size_t first_corner, corner_count, tag;
    size_t next;     /* in the list of its sphere, or of the pieces on trial */
    size_t tried_by; /* the index of the last sphere that was offered it */
    bool is_covered;
} piece;

typedef struct {
    gg_enclosing_sphere shape; /* around its pieces, which are moved to lie beside it */
    double radius;             /* that blocks them under RASPA's images */
    size_t pieces;             /* the first; NONE once it has been joined to another */
    double frac[3];            /* of its centre, before any joining */
} sphere;

typedef struct {
    double distance;
    size_t number;
} candidate;

struct gg_sphere_cover {
    gg_cover_client client;
    const gg_progress *progress;
    gg_matrix cell;
    gg_rounding rounding;
    bool has_failed; /* without memory, or cancelled */

    double (*corners)[3];
    size_t corner_count, corner_capacity;
    piece *pieces;
    size_t piece_count, piece_capacity, bounded_count;
    sphere *spheres;
    size_t sphere_count, sphere_capacity;
    candidate *candidates;
    size_t candidate_count, candidate_capacity;

    double open[KNOWN_OPEN_POINTS][3]; /* the latest open points; they spare searches */
    size_t open_count;
};

/* ---- One sphere ---- */

/* The corner in a list of pieces that is farthest from `centre`, or NULL if none is beyond
 * `*distance`. Raises `*distance` to that corner's. */
static const double *farthest_corner(const gg_sphere_cover *cover, size_t list,
                                     const double centre[3], double *distance)
{
    const double *farthest = NULL;
    for (; list != NONE; list = cover->pieces[list].next) {
        const piece *own = &cover->pieces[list];
        const double room = *distance - own->radius;
        if (room > 0 && gg_distance_squared(own->centre, centre) <= room * room)
            continue;
        double max_squared = *distance * *distance;
        for (size_t n = own->first_corner; n < own->first_corner + own->corner_count; n++) {
            const double squared = gg_distance_squared(cover->corners[n], centre);
            farthest = squared > max_squared ? cover->corners[n] : farthest;
            max_squared = gg_max_f64(squared, max_squared);
        }
        *distance = sqrt(max_squared);
    }
    return farthest;
}

static const double *corner_outside(const gg_sphere_cover *cover, size_t list,
                                    const gg_enclosing_sphere *shape)
{
    return farthest_corner(cover, list, shape->centre,
                           &(double){shape->radius + GG_ENCLOSING_SLACK});
}

static const double *known_open_point_inside(const gg_sphere_cover *cover,
                                             const gg_enclosing_sphere *shape)
{
    const double limit = gg_max_f64(shape->radius - GG_ENCLOSING_SLACK, 0);
    for (size_t n = 0; n < cover->open_count && n < KNOWN_OPEN_POINTS; n++)
        if (gg_distance_squared(cover->open[n], shape->centre) < limit * limit)
            return cover->open[n];
    return NULL;
}

/* The radius with which `shape` blocks a list of pieces under RASPA's images. */
static double radius_to_block(const gg_sphere_cover *cover, size_t list,
                              const gg_enclosing_sphere *shape)
{
    double radius = shape->radius;
    for (; shape->radius > 0.999 * cover->rounding.safe_radius && list != NONE;
         list = cover->pieces[list].next) {
        const piece *own = &cover->pieces[list];
        radius = gg_max_f64(radius,
                            gg_radius_to_block(&cover->rounding, &cover->corners[own->first_corner],
                                               own->corner_count, shape->centre));
    }
    return radius;
}

/* The distance to the nearest open point, or infinity if none is within `reach`. Remembers the
 * point, moved a little towards `centre`, so that a sphere which avoids it keeps at least GAP from
 * the true one. */
static double distance_to_open(gg_sphere_cover *cover, const double centre[3], double reach)
{
    double offset[3] = {INFINITY, 0, 0};
    cover->has_failed |= !cover->client.find_open(cover->client.data, centre, reach, offset);
    const double distance = gg_length(offset);
    if (distance < reach && distance > 3 * GAP)
        gg_add_scaled(centre, 1 - 3 * GAP / distance, offset,
                      cover->open[cover->open_count++ % KNOWN_OPEN_POINTS]);
    return distance;
}

/* Refits `holder` to cover the list `added` too; false, and unchanged, if it cannot. Each step adds
 * one broken condition to the enclosing sphere: a corner outside it, or an open point inside. */
static bool refit(gg_sphere_cover *cover, sphere *holder, size_t added)
{
    gg_enclosing_sphere shape = holder->shape;
    double max_radius = shape.radius;
    farthest_corner(cover, added, shape.centre, &max_radius);
    /* Far beyond the radius that it would need without moving, two spheres do better than one. */
    max_radius *= 1.25;

    for (int step = 0, searches = 0; step < MAX_FITTING_STEPS && !cover->has_failed; step++) {
        const double *open = NULL, *corner = corner_outside(cover, added, &shape);
        if (corner || (open = known_open_point_inside(cover, &shape)) ||
            (corner = corner_outside(cover, holder->pieces, &shape))) {
            if (!gg_enclosing_sphere_add(&shape, open ? open : corner, !open) ||
                shape.radius > max_radius)
                return false;
            continue;
        }
        double radius = radius_to_block(cover, added, &shape);
        radius = gg_max_f64(radius, step ? radius_to_block(cover, holder->pieces, &shape) : 0);
        if (step == 0 && holder->pieces != NONE && radius <= holder->radius)
            return true;
        if (radius > max_radius || searches++ == MAX_SEARCHES)
            return false;
        const double room = distance_to_open(cover, shape.centre, radius + GAP);
        if (room >= radius + GAP) {
            holder->shape = shape;
            holder->radius = radius;
            return true;
        }
        if (!known_open_point_inside(cover, &shape))
            return false;
    }
    return false;
}

/* Moves the list `added` into `holder`, if it can be refitted to cover them. */
static bool try_to_cover(gg_sphere_cover *cover, sphere *holder, size_t added)
{
    cover->has_failed |= gg_is_cancelled(cover->progress);
    if (!refit(cover, holder, added))
        return false;
    piece *last = NULL;
    for (size_t n = added; n != NONE; n = last->next)
        (last = &cover->pieces[n])->is_covered = true;
    if (last)
        last->next = holder->pieces;
    holder->pieces = added;
    return true;
}

static void move_piece(gg_sphere_cover *cover, piece *moved, const double shift[3])
{
    gg_add_scaled(moved->centre, 1, shift, moved->centre);
    for (size_t n = moved->first_corner; n < moved->first_corner + moved->corner_count; n++)
        gg_add_scaled(cover->corners[n], 1, shift, cover->corners[n]);
}

/* ---- One group ---- */

static bool add_candidate(gg_sphere_cover *cover, size_t number, double distance)
{
    cover->has_failed |=
        !gg_array_reserve(cover->candidates, cover->candidate_capacity, cover->candidate_count + 1);
    if (!cover->has_failed)
        cover->candidates[cover->candidate_count++] = (candidate){distance, number};
    return !cover->has_failed;
}

static int nearer_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static void sort_candidates(gg_sphere_cover *cover)
{
    if (cover->candidate_count > 0)
        qsort(cover->candidates, cover->candidate_count, sizeof *cover->candidates, nearer_first);
}

/* Lists the uncovered pieces near the newest sphere that it has not tried, nearest first, and moves
 * each to its image beside the sphere. False if there are none. */
static bool find_candidates(gg_sphere_cover *cover, size_t first)
{
    const gg_enclosing_sphere *shape = &cover->spheres[cover->sphere_count].shape;
    cover->candidate_count = 0;
    for (size_t n = first; n < cover->piece_count; n++) {
        piece *own = &cover->pieces[n];
        if (own->is_covered || own->tried_by == cover->sphere_count)
            continue;
        double shift[3], centre[3];
        gg_rounding_shift(&cover->rounding, own->centre, shape->centre, shift);
        gg_add_scaled(own->centre, 1, shift, centre);
        const double distance = sqrt(gg_distance_squared(centre, shape->centre));
        if (distance - own->radius > 2 * shape->radius + STEP)
            continue;
        move_piece(cover, own, shift);
        own->tried_by = cover->sphere_count;
        if (!add_candidate(cover, n, distance + own->radius))
            return false;
    }
    sort_candidates(cover);
    return cover->candidate_count > 0;
}

/* Offers `holder` all the candidates at once, and if they do not fit, each half in turn. */
static void offer(gg_sphere_cover *cover, sphere *holder, const candidate *offered, size_t count)
{
    for (size_t n = 0; n < count; n++)
        cover->pieces[offered[n].number].next = n + 1 < count ? offered[n + 1].number : NONE;
    if (try_to_cover(cover, holder, offered[0].number) || count == 1 || cover->has_failed)
        return;
    offer(cover, holder, offered, count / 2);
    offer(cover, holder, offered + count / 2, count - count / 2);
}

/* Grows a new sphere from the piece `seed`, or has the client split a piece that no sphere can
 * cover. False after a failure. */
static bool start_sphere(gg_sphere_cover *cover, size_t seed)
{
    if (!gg_array_reserve(cover->spheres, cover->sphere_capacity, cover->sphere_count + 1))
        return false;
    piece *own = &cover->pieces[seed];
    sphere *newest = &cover->spheres[cover->sphere_count];
    *newest = (sphere){gg_sphere_of_point(cover->corners[own->first_corner]), .pieces = NONE};
    own->next = NONE;
    cover->open_count = 0;
    if (!try_to_cover(cover, newest, seed))
        return !cover->has_failed &&
               (!cover->client.split || cover->client.split(cover->client.data, cover, own->tag));
    while (!cover->has_failed && find_candidates(cover, seed))
        offer(cover, newest, cover->candidates, cover->candidate_count);
    gg_transform(newest->shape.centre, &cover->rounding.inverse, newest->frac);
    cover->sphere_count++;
    return !cover->has_failed;
}

/* Gives each new piece its bounding sphere. */
static void bound_new_pieces(gg_sphere_cover *cover)
{
    for (; cover->bounded_count < cover->piece_count; cover->bounded_count++) {
        piece *own = &cover->pieces[cover->bounded_count];
        double(*corners)[3] = &cover->corners[own->first_corner], max_squared = 0;
        for (size_t n = 0; n < own->corner_count; n++)
            gg_add_scaled(own->centre, 1.0 / (double)own->corner_count, corners[n], own->centre);
        for (size_t n = 0; n < own->corner_count; n++)
            max_squared = gg_max_f64(max_squared, gg_distance_squared(corners[n], own->centre));
        own->radius = sqrt(max_squared);
    }
}

bool gg_cover_end_group(gg_sphere_cover *cover)
{
    for (size_t seed = cover->bounded_count; seed < cover->piece_count; seed++) {
        bound_new_pieces(cover);
        if (!cover->pieces[seed].is_covered && !start_sphere(cover, seed))
            return false;
    }
    return true;
}

double (*gg_cover_add_piece(gg_sphere_cover *cover, size_t corner_count, size_t tag))[3]
{
    const size_t first = cover->corner_count;
    if (!gg_array_reserve(cover->corners, cover->corner_capacity, first + corner_count) ||
        !gg_array_reserve(cover->pieces, cover->piece_capacity, cover->piece_count + 1))
        return NULL;
    cover->pieces[cover->piece_count++] =
        (piece){.first_corner = first, .corner_count = corner_count, .tag = tag, .tried_by = NONE};
    cover->corner_count += corner_count;
    return &cover->corners[first];
}

/* ---- All groups ---- */

static int larger_first(const void *left, const void *right)
{
    const sphere *a = left, *b = right;
    if (a->radius != b->radius)
        return a->radius > b->radius ? -1 : 1;
    return a->pieces < b->pieces ? -1 : 1;
}

static const double *centre_of_sphere(const void *spheres, size_t index)
{
    return ((const sphere *)spheres)[index].frac;
}

static void note_neighbour(void *cover, const gg_neighbour *neighbour)
{
    add_candidate(cover, neighbour->id, neighbour->distance);
}

static void try_to_join(gg_sphere_cover *cover, sphere *holder, sphere *other)
{
    double shift[3];
    gg_rounding_shift(&cover->rounding, other->shape.centre, holder->shape.centre, shift);
    for (size_t n = other->pieces; n != NONE; n = cover->pieces[n].next)
        move_piece(cover, &cover->pieces[n], shift);
    gg_enclosing_sphere *shape = &other->shape;
    gg_add_scaled(shape->centre, 1, shift, shape->centre);
    for (int n = 0; n < shape->support_count; n++)
        gg_add_scaled(shape->support[n].position, 1, shift, shape->support[n].position);
    if (try_to_cover(cover, holder, other->pieces))
        other->pieces = NONE;
}

/* Each sphere tries to take over the smaller ones near it. */
static bool join_spheres(gg_sphere_cover *cover)
{
    if (cover->sphere_count < 2)
        return true;
    qsort(cover->spheres, cover->sphere_count, sizeof *cover->spheres, larger_first);
    gg_neighbours list;
    cover->has_failed |= !gg_neighbours_build(&list, &cover->rounding.cell, cover->spheres,
                                              cover->sphere_count, centre_of_sphere);
    for (size_t n = 0; n < cover->sphere_count && !cover->has_failed; n++) {
        sphere *holder = &cover->spheres[n];
        if (holder->pieces == NONE)
            continue;
        cover->candidate_count = cover->open_count = 0;
        gg_neighbours_visit(&list, holder->frac, 2 * holder->radius + STEP, note_neighbour, cover);
        sort_candidates(cover);
        for (size_t m = 0; m < cover->candidate_count; m++) {
            sphere *other = &cover->spheres[cover->candidates[m].number];
            if (other > holder && other->pieces != NONE)
                try_to_join(cover, holder, other);
        }
    }
    gg_neighbours_finish(&list, true);
    qsort(cover->spheres, cover->sphere_count, sizeof *cover->spheres, larger_first);
    return !cover->has_failed;
}

bool gg_cover_finish(gg_sphere_cover *cover, const double origin[3], gg_blocking_sphere **spheres,
                     size_t *count)
{
    *count = 0;
    if (!join_spheres(cover) || !(*spheres = calloc(cover->sphere_count + 1, sizeof **spheres)))
        return false;
    const gg_matrix inverse = gg_matrix_inverse(&cover->cell);
    for (size_t n = 0; n < cover->sphere_count; n++) {
        const sphere *kept = &cover->spheres[n];
        if (kept->pieces == NONE)
            continue;
        gg_blocking_sphere *listed = &(*spheres)[(*count)++];
        gg_subtract(kept->shape.centre, origin, listed->frac);
        gg_transform(listed->frac, &inverse, listed->frac);
        for (int k = 0; k < 3; k++) /* rounding must not turn 0 into nearly 1 */
            listed->frac[k] = gg_wrap(rint(listed->frac[k] * 1e10) / 1e10);
        listed->radius = kept->radius + PADDING;
    }
    return true;
}

static bool is_too_oblique(const gg_matrix *cell)
{
    const double thinnest = 0.5; /* Å */
    const gg_matrix reduced = gg_cell_reduce(cell);
    return gg_rounding_in(cell).safe_radius <
           fmin(thinnest, gg_rounding_in(&reduced).safe_radius / 2);
}

void gg_warn_if_too_oblique_to_block(const gg_matrix *cell, gg_warnings *warnings)
{
    if (is_too_oblique(cell))
        gg_warn(warnings, "the cell is too oblique for RASPA's way of finding images, so the "
                          "blocking spheres will not hold there; give the crystal in its reduced "
                          "cell");
}

gg_sphere_cover *gg_cover_new(const gg_matrix *cell, gg_cover_client client,
                              const gg_progress *progress)
{
    const gg_matrix rounded = is_too_oblique(cell) ? gg_cell_reduce(cell) : *cell;
    gg_sphere_cover *cover = malloc(sizeof *cover);
    if (cover)
        *cover = (gg_sphere_cover){client, progress, *cell, .rounding = gg_rounding_in(&rounded)};
    return cover;
}

void gg_cover_free(gg_sphere_cover *cover)
{
    if (!cover)
        return;
    free(cover->corners);
    free(cover->pieces);
    free(cover->spheres);
    free(cover->candidates);
    free(cover);
}

gg_blocking_sphere gg_sphere_over_whole_cell(const gg_matrix *cell)
{
    gg_blocking_sphere whole = {{0.5, 0.5, 0.5}, 0};
    for (int signs = 0; signs < 4; signs++) {
        double corner[3] = {signs & 1 ? 0.5 : -0.5, signs & 2 ? 0.5 : -0.5, 0.5};
        gg_transform(corner, cell, corner);
        whole.radius = fmax(whole.radius, gg_length(corner) + PADDING);
    }
    return whole;
}
