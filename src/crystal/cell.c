#include "crystal/cell.h"

#include <stdbool.h>
#include <string.h>

#include "base/limits.h"

#define RADIANS_PER_DEGREE (M_PI / 180)

double gg_matrix_determinant(const gg_matrix *m)
{
    double normal[3];
    gg_cross(m->row[1], m->row[2], normal);
    return gg_dot(m->row[0], normal);
}

gg_matrix gg_matrix_transpose(const gg_matrix *m)
{
    gg_matrix transpose;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            transpose.row[i][k] = m->row[k][i];
    return transpose;
}

gg_matrix gg_matrix_inverse(const gg_matrix *m)
{
    double determinant = gg_matrix_determinant(m);
    gg_matrix reciprocal;
    for (int i = 0; i < 3; i++) {
        gg_cross(m->row[(i + 1) % 3], m->row[(i + 2) % 3], reciprocal.row[i]);
        for (int k = 0; k < 3; k++)
            reciprocal.row[i][k] /= determinant;
    }
    return gg_matrix_transpose(&reciprocal);
}

gg_matrix gg_matrix_product(const gg_matrix *left, const gg_matrix *right)
{
    gg_matrix product;
    for (int i = 0; i < 3; i++)
        gg_transform(left->row[i], right, product.row[i]);
    return product;
}

double gg_cell_volume(const gg_matrix *cell)
{
    return fabs(gg_matrix_determinant(cell));
}

/* Exact at the angles that symmetry fixes, so that a cubic cell has true zeros. */
static double cosine_of_degrees(double angle)
{
    if (angle == 90)
        return 0;
    if (angle == 60 || angle == 120)
        return angle == 60 ? 0.5 : -0.5;
    return cos(angle * RADIANS_PER_DEGREE);
}

gridgen_status gg_cell_from_parameters(const gg_cell_parameters *parameters, gg_matrix *cell,
                                       gridgen_error *err)
{
    const double *length = parameters->length, *angle = parameters->angle;
    double cosine[3];
    for (int k = 0; k < 3; k++) {
        if (!(length[k] > 0))
            return gg_bad_input(err, "cell length %c is %g; it must be positive", 'a' + k,
                                length[k]);
        if (!(angle[k] > 0 && angle[k] < 180))
            return gg_bad_input(err, "a cell angle is %g; give degrees between 0 and 180",
                                angle[k]);
        cosine[k] = cosine_of_degrees(angle[k]);
    }
    double sin_gamma = sqrt(1 - cosine[2] * cosine[2]);
    double c_y = (cosine[0] - cosine[1] * cosine[2]) / sin_gamma;
    double c_z_squared = 1 - cosine[1] * cosine[1] - c_y * c_y;
    if (!(c_z_squared > 0))
        return gg_bad_input(err,
                            "no cell has the angles %g, %g and %g: each must be less than the sum "
                            "of the other two, and all three less than 360 degrees",
                            angle[0], angle[1], angle[2]);
    *cell = (gg_matrix){{
        {length[0], 0, 0},
        {length[1] * cosine[2], length[1] * sin_gamma, 0},
        {length[2] * cosine[1], length[2] * c_y, length[2] * sqrt(c_z_squared)},
    }};
    return gg_cell_check(cell, err);
}

gg_cell_parameters gg_cell_to_parameters(const gg_matrix *cell)
{
    gg_cell_parameters parameters;
    for (int k = 0; k < 3; k++) {
        const double *u = cell->row[(k + 1) % 3], *v = cell->row[(k + 2) % 3];
        double normal[3];
        gg_cross(u, v, normal);
        parameters.length[k] = gg_length(cell->row[k]);
        parameters.angle[k] = atan2(gg_length(normal), gg_dot(u, v)) / RADIANS_PER_DEGREE;
    }
    return parameters;
}

gridgen_status gg_cell_check(const gg_matrix *cell, gridgen_error *err)
{
    const double rounding = 1 + 1e-12; /* a cell exactly at a limit is allowed */
    double edge_product = 1;
    for (int k = 0; k < 3; k++) {
        double edge = gg_length(cell->row[k]);
        if (!(edge <= GG_MAX_EDGE * rounding))
            return gg_bad_input(err,
                                "cell edge %c is %g Å, over the limit of %g Å; lengths are in Å",
                                'a' + k, edge, GG_MAX_EDGE);
        edge_product *= edge;
    }
    if (!(gg_cell_volume(cell) > GG_MIN_VOLUME_RATIO * edge_product))
        return gg_bad_input(err,
                            "the cell is flat: its volume is under the limit of %g of its edges' "
                            "product; give three independent vectors",
                            GG_MIN_VOLUME_RATIO);
    gg_matrix reduced = gg_cell_reduce(cell);
    double shortest = gg_length(reduced.row[0]);
    if (!(shortest * rounding >= GG_MIN_LATTICE_VECTOR))
        return gg_bad_input(err,
                            "the cell repeats every %g Å, under the limit of %g Å for a lattice "
                            "vector; lengths are in Å",
                            shortest, GG_MIN_LATTICE_VECTOR);
    return GRIDGEN_OK;
}

static void sort_by_length(gg_matrix *basis)
{
    for (int pass = 0; pass < 3; pass++) {
        double *first = basis->row[pass % 2], *second = basis->row[pass % 2 + 1], held[3];
        if (gg_dot(second, second) < gg_dot(first, first)) {
            memcpy(held, first, sizeof held);
            memcpy(first, second, sizeof held);
            memcpy(second, held, sizeof held);
        }
    }
}

/* Replaces `v` by v - i a - j b if that is shorter by more than rounding. */
static bool shorten(double v[3], double i, const double a[3], double j, const double b[3])
{
    double trial[3];
    for (int k = 0; k < 3; k++)
        trial[k] = v[k] - i * a[k] - j * b[k];
    if (!(gg_dot(trial, trial) < gg_dot(v, v) * (1 - 1e-14)))
        return false;
    memcpy(v, trial, sizeof trial);
    return true;
}

static double nearest_multiple(const double v[3], const double along[3])
{
    return rint(gg_dot(v, along) / gg_dot(along, along));
}

/* One step of Minkowski reduction; false if no vector gets shorter. In three dimensions it is
 * enough to try multiples of 0 and ±1, and the larger ones only save steps. */
static bool shorten_basis(gg_matrix *basis)
{
    double *a = basis->row[0], *b = basis->row[1], *c = basis->row[2];
    return shorten(b, nearest_multiple(b, a), a, 0, c) ||
           shorten(c, 0, a, nearest_multiple(c, b), b) ||
           shorten(c, nearest_multiple(c, a), a, 0, b) || shorten(c, 1, a, 1, b) ||
           shorten(c, 1, a, -1, b) || shorten(c, -1, a, 1, b) || shorten(c, -1, a, -1, b);
}

gg_matrix gg_cell_reduce(const gg_matrix *cell)
{
    gg_matrix basis = *cell;
    do
        sort_by_length(&basis);
    while (shorten_basis(&basis));
    return basis;
}

void gg_cell_repeats(const gg_matrix *cell, double cutoff, int32_t repeats[3])
{
    const gg_matrix inverse = gg_matrix_inverse(cell), normals = gg_matrix_transpose(&inverse);
    for (int k = 0; k < 3; k++)
        repeats[k] = (int32_t)fmax(1, ceil(2 * cutoff * gg_length(normals.row[k]) - 1e-9));
}
