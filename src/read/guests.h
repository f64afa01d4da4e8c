/* Guests: the fragments that are no part of the host, such as solvent and free ions. */
#ifndef GG_READ_GUESTS_H
#define GG_READ_GUESTS_H

#include "crystal/bonds.h"
#include "read/listing.h"
#include "read/read.h"

/* Finds the guests among the bonded `fragments`, and follows the option `solvent`: refuses or
 * warns, keeps them, or marks their atoms in `is_removed`. Notes the host's dimensionality in the
 * provenance. `is_mostly_absent` is from gg_keep_major_form. */
gridgen_status gg_settle_guests(const gg_listing *listing, const gg_read_options *options,
                                gg_framework *framework, const gg_periodic_node *fragments,
                                const bool *is_mostly_absent, bool *is_removed,
                                gg_warnings *warnings, gridgen_error *err);

#endif
