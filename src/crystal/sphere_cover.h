/* Blocking spheres that cover the inaccessible part of a crystal. They are few, each is the
 * smallest for what it covers, none touches an open (accessible) point, and they hold under RASPA's
 * way of finding images. Positions are Cartesian, in Å.
 *
 * The caller gives that part as convex pieces, which may be single points, in groups such as
 * pockets. The cover is greedy: a sphere starts on a group's first uncovered piece, and takes in
 * the nearest ones while it can. At the end, neighbouring spheres are joined where one can do for
 * two. */
#ifndef GG_CRYSTAL_SPHERE_COVER_H
#define GG_CRYSTAL_SPHERE_COVER_H

#include <assert.h>

#include "base/array.h"
#include "base/progress.h"
#include "crystal/rounded_images.h"

typedef struct {
    double frac[3]; /* in [0, 1) of the given cell */
    double radius;  /* Å */
} gg_blocking_sphere;

static_assert(sizeof(gg_blocking_sphere) == 4 * sizeof(double), "spheres are written as rows");

typedef struct gg_sphere_cover gg_sphere_cover;

/* What the cover asks of its caller. Both functions give false without memory. */
typedef struct {
    void *data;

    /* Sets `offset` to the vector from `centre` to the nearest open point, in any image. If there
     * is none within `reach`, it leaves `offset` as it is. */
    bool (*find_open)(void *data, const double centre[3], double reach, double offset[3]);

    /* Adds smaller pieces in place of one that no sphere can hold. Without it, or if it adds none,
     * that piece stays open. */
    bool (*split)(void *data, gg_sphere_cover *cover, size_t tag);
} gg_cover_client;

/* NULL without memory. The functions below give false then, or if cancelled. */
gg_sphere_cover *gg_cover_new(const gg_matrix *cell, gg_cover_client client,
                              const gg_progress *progress);

/* Adds a piece to the current group: the convex hull of one or more corners. Returns the corners,
 * which the caller fills at once, or NULL without memory. `tag` is what `split` gets for this
 * piece. */
double (*gg_cover_add_piece(gg_sphere_cover *cover, size_t corner_count, size_t tag))[3];

/* Covers the current group, and starts another. */
bool gg_cover_end_group(gg_sphere_cover *cover);

/* Gives the spheres, largest first, which the caller frees. `origin` is where the cell starts. */
bool gg_cover_finish(gg_sphere_cover *cover, const double origin[3], gg_blocking_sphere **spheres,
                     size_t *count);

/* Safe on NULL. */
void gg_cover_free(gg_sphere_cover *cover);

/* In a very oblique cell, RASPA's images would need countless spheres. The cover then works in the
 * reduced cell, and is right only for a program that does too. This warns of it. */
void gg_warn_if_too_oblique_to_block(const gg_matrix *cell, gg_warnings *warnings);

/* One sphere that blocks everything. */
gg_blocking_sphere gg_sphere_over_whole_cell(const gg_matrix *cell);

#endif
