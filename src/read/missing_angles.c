#include "read/missing_angles.h"

static int missing_count(const gg_listing *listing)
{
    return listing->lacks_angle[0] + listing->lacks_angle[1] + listing->lacks_angle[2];
}

/* How badly a trial cell suits the listed operators and the named group. */
static double misfit_of(const gg_listing *listing, const gg_matrix *cell)
{
    gg_space_group group;
    gridgen_error unused;
    double misfit = gg_operators_misfit(listing->operators, listing->operator_count, cell);
    if (gg_group_names_first(&listing->group) &&
        gg_space_group_look_up(&listing->group, cell, &group, &unused) == GRIDGEN_OK)
        misfit += group.misfit;
    return misfit;
}

gridgen_status gg_fill_missing_angles(gg_listing *listing, gg_warnings *warnings,
                                      gridgen_error *err)
{
    if (missing_count(listing) == 0)
        return GRIDGEN_OK;
    const gg_cell_parameters given = listing->parameters;
    double other = 90, least = INFINITY;
    for (int k = 0; k < 3; k++)
        other = listing->lacks_angle[k] ? other : given.angle[k];
    /* Right angles, hexagonal axes and rhombohedral ones. */
    const double trials[3][3] = {{90, 90, 90}, {90, 90, 120}, {other, other, other}};
    for (int n = 0; n < 3; n++) {
        gg_cell_parameters trial = given;
        gg_matrix cell;
        for (int k = 0; k < 3; k++)
            trial.angle[k] = listing->lacks_angle[k] ? trials[n][k] : given.angle[k];
        double misfit = gg_cell_from_parameters(&trial, &cell, err) == GRIDGEN_OK
                            ? misfit_of(listing, &cell)
                            : INFINITY;
        if (misfit < least - 1e-3) {
            least = misfit;
            listing->parameters = trial;
            listing->cell = cell;
        }
    }
    if (missing_count(listing) == 3 && least < INFINITY)
        gg_warn(warnings, "the cell's angles are missing, and are taken as 90, 90 and %g degrees",
                listing->parameters.angle[2]);
    return least < INFINITY ? GRIDGEN_OK : GRIDGEN_BAD_INPUT;
}

gridgen_status gg_check_missing_angles(const gg_listing *listing, const gg_operator *ops,
                                       size_t count, gridgen_error *err)
{
    static const char *const NAMES[] = {"alpha", "beta", "gamma"};
    for (int k = 0; k < 3 && missing_count(listing) < 3; k++) {
        if (!listing->lacks_angle[k])
            continue;
        /* The symmetry fixes an angle if changing it by 5 degrees spoils the fit. */
        gg_cell_parameters bent = listing->parameters;
        gg_matrix cell;
        bent.angle[k] -= 5;
        if (gg_cell_from_parameters(&bent, &cell, err) != GRIDGEN_OK ||
            gg_operators_misfit(ops, count, &cell) <
                gg_operators_misfit(ops, count, &listing->cell) + 0.01)
            return gg_bad_input(err,
                                "_cell_angle_%s is missing, and the symmetry does not fix it; "
                                "add it",
                                NAMES[k]);
    }
    return GRIDGEN_OK;
}
