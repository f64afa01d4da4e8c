/* Symmetry operators, which act on fractional coordinates. */
#ifndef GG_CRYSTAL_SYMMETRY_H
#define GG_CRYSTAL_SYMMETRY_H

#include <stdbool.h>

#include "base/error.h"
#include "kernels/geometry/vector.h"

/* x' = rotation x + translation, with x as a column. */
typedef struct {
    int rotation[3][3];
    double translation[3];
} gg_operator;

extern const gg_operator gg_identity;

/* Reads a triplet such as "-y, x-y, z+1/3". A decimal such as 0.333 stands for its fraction. */
gridgen_status gg_operator_parse(const char *text, gg_operator *op, gridgen_error *err);

/* The same for any map x' = matrix x + shift, such as "x/2, y, z-1/2*x". False if it is none. */
bool gg_triplet_parse(const char *text, gg_matrix *matrix, double shift[3]);

/* False unless the matrix holds small whole numbers. */
bool gg_operator_set_rotation(gg_operator *op, const gg_matrix *matrix);

/* `out` must not be `frac`. */
void gg_operator_apply(const gg_operator *op, const double frac[3], double out[3]);

/* `second` after `first`. */
gg_operator gg_operator_product(const gg_operator *second, const gg_operator *first);

/* True if the two differ by no more than a lattice translation and `tolerance`. */
bool gg_operator_near(const gg_operator *a, const gg_operator *b, double tolerance);

/* The same, allowing for translations that are rounded to three decimals. */
bool gg_operator_equal(const gg_operator *a, const gg_operator *b);

/* True if `ops` holds an operator equal to `op`. */
bool gg_operators_contain(const gg_operator *ops, size_t count, const gg_operator *op);

/* How much the operators distort the cell: the largest change in a dot product of two cell vectors,
 * divided by their lengths. 0 if the cell has the operators' symmetry. */
double gg_operators_misfit(const gg_operator *ops, size_t count, const gg_matrix *cell);

/* The axis, from 0, whose angle is the farthest from 90 degrees; -1 if none stands out. */
int gg_unique_axis(const gg_matrix *cell);

/* The largest misfit that is accepted: lengths that should be equal differ by about 2.5 %, or a
 * right angle is off by 1.5 degrees. */
#define GG_MOST_MISFIT 0.05

#endif
