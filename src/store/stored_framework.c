#include "store/stored_framework.h"

#include <stdlib.h>

#include "base/limits.h"
#include "crystal/radii.h"
#include "store/h5_read.h"

/* `column` holds three doubles an atom. */
static gridgen_status read_atom_columns(gg_h5 *h5, gg_framework *framework, double *column,
                                        gridgen_error *err)
{
    const size_t count = framework->atom_count;
    gg_atom *atoms = framework->atoms;
    gg_matrix inverse = gg_matrix_inverse(&framework->cell);
    GG_TRY(gg_h5_read_numbers(h5, "/atoms/position", GG_H5_SHAPE(count, 3), column, err));
    for (size_t n = 0; n < count; n++) {
        gg_transform(&column[3 * n], &inverse, atoms[n].frac);
        for (int k = 0; k < 3; k++) /* rounding must not carry an atom on a face across the cell */
            atoms[n].frac[k] = fabs(atoms[n].frac[k]) < 1e-12 ? 0 : gg_wrap(atoms[n].frac[k]);
    }
    GG_TRY(gg_h5_read_numbers(h5, "/atoms/radius", GG_H5_SHAPE(count), column, err));
    for (size_t n = 0; n < count; n++)
        if (gg_radius_check(atoms[n].radius = column[n], err) != GRIDGEN_OK)
            return gg_h5_damaged("/atoms/radius", err);
    GG_TRY(gg_h5_read_numbers(h5, "/atoms/occupancy", GG_H5_SHAPE(count), column, err));
    for (size_t n = 0; n < count; n++)
        if ((atoms[n].occupancy = column[n]) < 0 || atoms[n].occupancy > 1)
            return gg_h5_damaged("/atoms/occupancy", err);
    GG_TRY(gg_h5_read_numbers(h5, "/atoms/number", GG_H5_SHAPE(count), column, err));
    for (size_t n = 0; n < count; n++)
        if ((atoms[n].number = (int32_t)column[n]) < 0 || atoms[n].number >= GG_ELEMENT_COUNT)
            return gg_h5_damaged("/atoms/number", err);
    return GRIDGEN_OK;
}

/* Without these two datasets, every atom blocks and has its element's mass. */
static gridgen_status read_disorder(gg_h5 *h5, gg_framework *framework, double *column,
                                    gridgen_error *err)
{
    const size_t count = framework->atom_count;
    gg_atom *atoms = framework->atoms;
    const bool has_masses = gg_h5_shape_of(h5, "/atoms/mass").rank >= 0;
    if (has_masses)
        GG_TRY(gg_h5_read_numbers(h5, "/atoms/mass", GG_H5_SHAPE(count), column, err));
    for (size_t n = 0; n < count; n++) {
        atoms[n].mass =
            has_masses ? column[n] : atoms[n].occupancy * gg_elements[atoms[n].number].mass;
        if (atoms[n].mass < 0)
            return gg_h5_damaged("/atoms/mass", err);
        framework->provenance.partial += atoms[n].occupancy < 1;
    }
    const bool has_blocks = gg_h5_shape_of(h5, "/atoms/blocks").rank >= 0;
    if (has_blocks)
        GG_TRY(gg_h5_read_numbers(h5, "/atoms/blocks", GG_H5_SHAPE(count), column, err));
    for (size_t n = 0; n < count; n++)
        atoms[n].blocks = !has_blocks || column[n] != 0;
    return GRIDGEN_OK;
}

gridgen_status gg_stored_read_framework(gg_h5 *h5, gg_framework *framework, gridgen_error *err)
{
    GG_TRY(gg_h5_read_text(h5, "name", &framework->name, err));
    GG_TRY(gg_h5_read_numbers(h5, "/cell", GG_H5_SHAPE(3, 3), (double *)&framework->cell, err));
    if (gg_cell_check(&framework->cell, err) != GRIDGEN_OK)
        return gg_h5_damaged("/cell", err);
    hsize_t count = gg_h5_shape_of(h5, "/atoms/radius").size[0];
    if (count < 1 || count > GG_MAX_ATOMS)
        return gg_h5_damaged("/atoms", err);

    framework->atom_count = count;
    framework->atoms = calloc(count, sizeof *framework->atoms);
    double *column = calloc(3 * count, sizeof *column);
    gridgen_status status = framework->atoms && column
                                ? read_atom_columns(h5, framework, column, err)
                                : gg_out_of_memory(err);
    if (status == GRIDGEN_OK)
        status = read_disorder(h5, framework, column, err);
    free(column);
    return status;
}
