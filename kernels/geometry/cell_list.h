/* Finding the periodic images of atoms near a place, through bins of the reduced cell. */
#ifndef GG_KERNELS_GEOMETRY_CELL_LIST_H
#define GG_KERNELS_GEOMETRY_CELL_LIST_H

#include "kernels/geometry/layout.h"

/* Bin (i, j, k) has number (i * bins[1] + j) * bins[2] + k, and holds the atoms from
 * start[number] up to start[number + 1]. */
typedef struct {
    const int32_t *start;
    const gg_binned_atom *atoms;
} gg_bin_table;

/* A box of bins. Indices outside 0 .. bins - 1 stand for periodic images. */
typedef struct {
    int32_t first[3], count[3];
} gg_bin_box;

/* The bins of every image that lies within `reach` Å of the fractional point `centre` and can be
 * its atom's nearest image to some point within `extent` (fractional) of `centre`. The second
 * condition keeps the box small in a needle-shaped cell, however far the reach. */
GG_SHARED gg_bin_box gg_bins_around(const gg_lattice *lattice, const double centre[3],
                                    const double extent[3], double reach)
{
    gg_bin_box box;
    for (int k = 0; k < 3; k++) {
        double in_reach = reach * lattice->inverse_height[k];
        double nearest = extent[k] + lattice->voronoi_extent[k];
        double half = (in_reach < nearest ? in_reach : nearest) + 1e-9;
        box.first[k] = (int32_t)floor((centre[k] - half) * lattice->bins[k]);
        box.count[k] = (int32_t)floor((centre[k] + half) * lattice->bins[k]) - box.first[k] + 1;
    }
    return box;
}

/* The atoms of bins that follow one another along the last axis, within one image of the cell. */
typedef struct {
    int32_t begin, end; /* in gg_bin_table.atoms */
    int32_t bins;       /* how many bins the run covers */
    int32_t image[3];   /* which cell, in lattice vectors */
    double shift[3];    /* Å; added to an atom's position, gives its offset from the centre */
} gg_bin_run;

/* The run of at most `longest` bins that starts at bin (i, j, k). */
GG_SHARED gg_bin_run gg_bin_run_at(const gg_lattice *lattice, const int32_t *start,
                                   const double centre[3], int32_t i, int32_t j, int32_t k,
                                   int32_t longest)
{
    gg_bin_run run;
    int32_t bin[3] = {i, j, k};
    for (int axis = 0; axis < 3; axis++) {
        /* A box reaches only a few cells away, so stepping is quicker than dividing. */
        for (run.image[axis] = 0; bin[axis] < 0; run.image[axis]--)
            bin[axis] += lattice->bins[axis];
        for (; bin[axis] >= lattice->bins[axis]; run.image[axis]++)
            bin[axis] -= lattice->bins[axis];
        run.shift[axis] = run.image[axis] - centre[axis];
    }
    gg_transform(run.shift, &lattice->cell, run.shift);

    int32_t left = lattice->bins[2] - bin[2];
    int32_t number = (bin[0] * lattice->bins[1] + bin[1]) * lattice->bins[2] + bin[2];
    run.bins = longest < left ? longest : left;
    run.begin = start[number];
    run.end = start[number + run.bins];
    return run;
}

/* Steps through the runs of a box:
 *     for (gg_bin_walk walk = gg_bin_walk_over(box); gg_bin_walk_next(&walk, ...);) use(walk.run)
 */
typedef struct {
    gg_bin_box box;
    int32_t i, j, k; /* of the next run, from the box's corner */
    gg_bin_run run;
} gg_bin_walk;

GG_SHARED gg_bin_walk gg_bin_walk_over(gg_bin_box box)
{
    gg_bin_walk walk = {box, 0, 0, 0, {0, 0, 0, {0, 0, 0}, {0, 0, 0}}};
    return walk;
}

GG_SHARED int gg_bin_walk_next(gg_bin_walk *walk, const gg_lattice *lattice, const int32_t *start,
                               const double centre[3])
{
    const gg_bin_box *box = &walk->box;
    if (walk->i == box->count[0])
        return 0;
    walk->run =
        gg_bin_run_at(lattice, start, centre, box->first[0] + walk->i, box->first[1] + walk->j,
                      box->first[2] + walk->k, box->count[2] - walk->k);
    if ((walk->k += walk->run.bins) == box->count[2]) {
        walk->k = 0;
        if (++walk->j == box->count[1]) {
            walk->j = 0;
            walk->i++;
        }
    }
    return 1;
}

/* The atom's image in `run`, relative to the run's centre. Subtracting in float64 keeps the
 * precision from falling with the size of the cell. */
GG_SHARED gg_sphere_f32 gg_image_in_run(const gg_binned_atom *atom, const gg_bin_run *run)
{
    gg_sphere_f32 image = {(float)(atom->position[0] + run->shift[0]),
                           (float)(atom->position[1] + run->shift[1]),
                           (float)(atom->position[2] + run->shift[2]), atom->radius};
    return image;
}

#endif
