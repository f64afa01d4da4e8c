/* Which radius each site gets. */
#ifndef GG_READ_SITE_RADII_H
#define GG_READ_SITE_RADII_H

#include "crystal/radii.h"
#include "read/listing.h"

/* Gives each site that has no radius of its own the one for its label, or else for its type, or
 * else for its element. That is NaN if the element has none. */
void gg_give_radii(gg_listing *listing, const gg_radii *radii, gg_warnings *warnings);

#endif
