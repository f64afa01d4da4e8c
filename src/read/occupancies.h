/* What a file's occupancies mean. */
#ifndef GG_READ_OCCUPANCIES_H
#define GG_READ_OCCUPANCIES_H

#include "read/listing.h"

/* Gives each site an occupancy over 0 and up to 1. Drops the sites at 0 or less, and counts them in
 * `empty`. */
void gg_settle_occupancies(gg_listing *listing, gg_site_tally *empty, gg_warnings *warnings);

#endif
