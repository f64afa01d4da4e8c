/* The lattice on which averages are integrated: the bricks of level 0, which tile one cell.
 *
 * A sum over a uniform periodic lattice of points converges very fast, but its error is largest
 * where the lattice lies along the crystal's rows of atoms and shares their symmetry. So this
 * lattice is nearly cubic and rotated to a general direction. It is still periodic, because each
 * vector of the cell is a whole number of bricks along each of the lattice's axes. */
#ifndef GG_ENERGY_LATTICE_H
#define GG_ENERGY_LATTICE_H

#include "crystal/cell.h"
#include "kernels/geometry/energy/brick.h"

/* A brick's neighbour one step up each axis, and the periodic image that the neighbour lies in. */
typedef struct {
    int32_t next[3]; /* -1 if a list of a finer level lacks it */
    int8_t shift[3][3];
} gg_brick_links;

typedef struct {
    gg_matrix step;   /* between points, in Å in the framework's frame */
    double origin[3]; /* the corner of voxel (0, 0, 0) */
    size_t count;
    /* owned; each brick's position, in bricks. Consecutive bricks lie close together. */
    int32_t (*places)[3];
    gg_brick_links *links; /* owned */
} gg_brick_lattice;

/* Planes of points are at most about `spacing` Å apart. `bytes_per_brick` is what the caller will
 * need, so that a cell too large for the machine is refused at once. The caller frees `lattice`,
 * after a failure too. */
gridgen_status gg_brick_lattice_build(gg_brick_lattice *lattice, const gg_matrix *cell,
                                      double spacing, double bytes_per_brick, gridgen_error *err);
void gg_brick_lattice_free(gg_brick_lattice *lattice);

/* A brick's key is the number of its ancestor at level 0, followed by three bits for the octant
 * that is taken at each level. */
gg_brick gg_brick_of_key(const gg_brick_lattice *lattice, uint64_t key, int32_t level);

/* The Cartesian position of a place that is given in steps of level 0. The two arrays may be the
 * same. */
void gg_lattice_position(const gg_brick_lattice *lattice, const double place[3],
                         double position[3]);

/* When an octant becomes a brick of the next level: that brick's voxels which lie in `mask`. */
uint64_t gg_mask_of_child(uint64_t mask, int octant);

#endif
