/* From sites and operators to one cell of atoms, in time linear in their number. */
#ifndef GG_READ_EXPAND_H
#define GG_READ_EXPAND_H

#include "crystal/framework.h"
#include "read/listing.h"

/* Distances between atoms, in Å. */
#define GG_MERGE_DISTANCE 0.05   /* closer atoms of one element and radius are one atom */
#define GG_OVERLAP_DISTANCE 0.5  /* closer atoms get a warning */
#define GG_DOUBLING_DISTANCE 0.9 /* closer full atoms other than H share one atom's mass */

/* Sites or atoms that were left out. Start from {0}. */
typedef struct {
    gg_site_tally tally;
    double mass; /* g/mol */
} gg_loss;

/* Fills the framework's atoms with every image of every site, and merges those that coincide. Each
 * blocks and has its listed mass, unless its site says otherwise. The sites are fractional and have
 * their radii and occupancies; there is at least one, and the operators include the identity. */
gridgen_status gg_expand_sites(const gg_listing *listing, gg_framework *framework, gg_loss *merged,
                               gridgen_error *err);

/* What the site would add to the cell's mass at this occupancy. */
double gg_site_mass(const gg_site *site, double occupancy);

#endif
