/* Unit cells: matrices whose rows are the vectors a, b and c, in Å. */
#ifndef GG_CRYSTAL_CELL_H
#define GG_CRYSTAL_CELL_H

#include <stdint.h>

#include "base/error.h"
#include "kernels/geometry/vector.h"

typedef struct {
    double length[3]; /* a, b, c in Å */
    double angle[3];  /* alpha, beta, gamma in degrees */
} gg_cell_parameters;

/* Lays a along x and b in the xy plane, then applies gg_cell_check. */
gridgen_status gg_cell_from_parameters(const gg_cell_parameters *parameters, gg_matrix *cell,
                                       gridgen_error *err);
gg_cell_parameters gg_cell_to_parameters(const gg_matrix *cell);

/* Refuses a cell that is too large, flat, or has too short a lattice vector. */
gridgen_status gg_cell_check(const gg_matrix *cell, gridgen_error *err);

double gg_cell_volume(const gg_matrix *cell);

/* How many cells along each axis make a supercell that is at least twice `cutoff` Å thick. */
void gg_cell_repeats(const gg_matrix *cell, double cutoff, int32_t repeats[3]);

/* The Minkowski-reduced basis of the same lattice: its three shortest independent vectors,
 * shortest first. In it, the nearest image of a point lies within one cell of the rounded one. */
gg_matrix gg_cell_reduce(const gg_matrix *cell);

/* Negative for a left-handed cell. */
double gg_matrix_determinant(const gg_matrix *m);
gg_matrix gg_matrix_inverse(const gg_matrix *m);
gg_matrix gg_matrix_transpose(const gg_matrix *m);
gg_matrix gg_matrix_product(const gg_matrix *left, const gg_matrix *right);

#endif
