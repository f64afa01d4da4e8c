#include "read/operators.h"

#include <stdio.h>
#include <string.h>

/* Some lists leave the identity out. With it first, the listed sites are the atoms kept. */
static gg_status put_identity_first(gg_listing *listing, gg_error *err)
{
    size_t at = 0;
    while (at < listing->operator_count &&
           !gg_operator_equal(&listing->operators[at], &gg_identity))
        at++;
    if (at == listing->operator_count)
        GG_TRY(gg_listing_add_operator(listing, &gg_identity, err));
    memmove(listing->operators + 1, listing->operators, at * sizeof *listing->operators);
    listing->operators[0] = gg_identity;
    return GG_OK;
}

gg_status gg_settle_operators(gg_listing *listing, const char *space_group,
                              gg_provenance *provenance, gg_warnings *warnings, gg_error *err)
{
    bool is_listed = listing->operator_count > 0;
    if (!is_listed && (space_group || listing->group.symbol[0]))
        return gg_bad_input(err, "the space group is only named; list its operators");
    if (!gg_operators_fit_cell(listing->operators, listing->operator_count, &listing->cell))
        gg_warn(warnings, "the listed symmetry operators do not fit the cell's shape; check both");
    GG_TRY(put_identity_first(listing, err));
    snprintf(provenance->symmetry, sizeof provenance->symmetry, "%s",
             is_listed ? "listed operators" : "none given");
    provenance->operator_count = listing->operator_count;
    return GG_OK;
}
