#include "read/users_cell.h"

#include <string.h>

gridgen_status gg_use_users_cell(gg_listing *listing, const gg_cell_parameters *cell,
                                 const char *complaint, gridgen_error *err)
{
    if (!cell)
        return gg_bad_input(err, "%s, or give `cell` its lengths and angles", complaint);
    listing->has_users_cell = true;
    return gg_at(gg_cell_from_parameters(cell, &listing->cell, err), "`cell`", err);
}

static bool is_zero(const double vector[3])
{
    return gg_length(vector) == 0;
}

static void set_length(double vector[3], double length)
{
    double factor = length / gg_length(vector);
    for (int k = 0; k < 3; k++)
        vector[k] *= factor;
}

/* Orthonormal rows: along `first`, towards `second`, and across both. */
static gg_matrix axes_of(const double first[3], const double second[3])
{
    gg_matrix axes;
    memcpy(axes.row[0], first, sizeof axes.row[0]);
    gg_cross(first, second, axes.row[2]);
    gg_cross(axes.row[2], first, axes.row[1]);
    for (int i = 0; i < 3; i++)
        set_length(axes.row[i], 1);
    return axes;
}

/* Rotates `cell` so that it lies along the file's vectors, of which one or two are not 0. */
static gg_matrix rotate_onto(const gg_matrix *cell, const gg_matrix *vectors)
{
    int first = 0;
    while (is_zero(vectors->row[first]) || !is_zero(vectors->row[(first + 2) % 3]))
        first++;
    const double *along = vectors->row[first], *towards = vectors->row[(first + 1) % 3];
    int second = (first + 1) % 3;
    if (is_zero(towards)) {
        /* With one vector, any rotation about it will do. This one keeps a second vector of the
         * cell in the plane of the two. */
        double normal[3];
        gg_cross(along, cell->row[second], normal);
        second = is_zero(normal) ? (first + 2) % 3 : second;
        towards = cell->row[second];
    }
    gg_matrix from = axes_of(cell->row[first], cell->row[second]), to = axes_of(along, towards);
    gg_matrix back = gg_matrix_transpose(&from), rotation = gg_matrix_product(&back, &to);
    return gg_matrix_product(cell, &rotation);
}

/* Puts the angles between the file's vectors into `wanted`, and refuses a user's angles that
 * differ. Three right angles are what giving only lengths means, so they contradict nothing. */
static gridgen_status keep_own_angles(const gg_matrix *vectors, gg_cell_parameters *wanted,
                                      gridgen_error *err)
{
    const gg_cell_parameters own = gg_cell_to_parameters(vectors);
    double *angle = wanted->angle;
    bool has_angles = angle[0] != 90 || angle[1] != 90 || angle[2] != 90;
    for (int k = 0; k < 3; k++) {
        if (own.length[(k + 1) % 3] == 0 || own.length[(k + 2) % 3] == 0)
            continue;
        if (has_angles && fabs(angle[k] - own.angle[k]) > 0.5)
            return gg_bad_input(err,
                                "`cell` has an angle of %g where the structure's own vectors, "
                                "which keep their directions, have %g; give only lengths",
                                angle[k], own.angle[k]);
        angle[k] = own.angle[k];
    }
    return GRIDGEN_OK;
}

static gridgen_status resize(gg_listing *listing, const gg_matrix *vectors,
                             gg_cell_parameters wanted, gridgen_error *err)
{
    GG_TRY(keep_own_angles(vectors, &wanted, err));
    GG_TRY(gg_use_users_cell(listing, &wanted, "", err));
    if (is_zero(vectors->row[0]) || is_zero(vectors->row[1]) || is_zero(vectors->row[2])) {
        listing->cell = rotate_onto(&listing->cell, vectors);
    } else {
        listing->cell = *vectors;
        for (int i = 0; i < 3; i++)
            set_length(listing->cell.row[i], wanted.length[i]);
    }
    for (gg_site *site = listing->sites; site && site < listing->sites + listing->site_count;
         site++) {
        if (!site->is_cartesian)
            gg_transform(site->position, vectors, site->position);
        site->is_cartesian = true;
    }
    return gg_cell_check(&listing->cell, err);
}

gridgen_status gg_use_vectors(gg_listing *listing, const gg_matrix *vectors, bool is_periodic,
                              const gg_cell_parameters *cell, gridgen_error *err)
{
    int zeros = is_zero(vectors->row[0]) + is_zero(vectors->row[1]) + is_zero(vectors->row[2]);
    if (zeros == 3)
        return gg_use_users_cell(listing, cell,
                                 "there is no cell: its vectors are 0; put in the crystal's", err);
    if (!is_periodic && !cell)
        return gg_bad_input(err, "pbc says that the structure is not periodic along every axis, so "
                                 "the space around it would count as pores; if it is to repeat, "
                                 "give `cell` the lengths");
    if (cell && (!is_periodic || zeros > 0))
        return resize(listing, vectors, *cell, err);
    listing->cell = *vectors;
    return gg_cell_check(vectors, err);
}

bool gg_is_placeholder_cell(const gg_cell_parameters *parameters)
{
    for (int k = 0; k < 3; k++)
        if (parameters->length[k] != 1 && parameters->length[k] != 0)
            return false;
    return true;
}
