/* Which element each site is, where its type symbol leaves that open. */
#ifndef GG_READ_SPECIES_H
#define GG_READ_SPECIES_H

#include "read/listing.h"

/* Gives an element to each site that has none yet, from the user's `types` (or NULL), the labels of
 * all sites and the formula. Drops dummies, and hydrogens without a position. A site whose element
 * cannot be told is an error. */
gridgen_status gg_resolve_species(gg_listing *listing, const char *types, gg_warnings *warnings,
                                  gridgen_error *err);

#endif
