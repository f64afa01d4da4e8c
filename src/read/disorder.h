/* A disordered crystal is an average. Its mass is that average's, and its pores are those of its
 * most likely form. Atoms that have their own `blocks` are left as they are. */
#ifndef GG_READ_DISORDER_H
#define GG_READ_DISORDER_H

#include "crystal/bonds.h"
#include "read/listing.h"

/* Å. A partly occupied site this close to another is its alternative. */
#define GG_ALTERNATIVE_DISTANCE 1.0

/* Stops the minor forms of partly occupied atoms from blocking, and passes their weights to the
 * major ones. Marks in `is_mostly_absent` the atoms that, together with their alternatives, are
 * under half occupied. */
gg_search_outcome gg_keep_major_form(const gg_listing *listing, gg_framework *framework,
                                     bool *is_mostly_absent);

/* Divides the mass and weight of each full atom other than H by the number of such atoms that
 * overlap it, itself included. */
gg_search_outcome gg_share_doubled_atoms(const gg_listing *listing, gg_framework *framework);

#endif
