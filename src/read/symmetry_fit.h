/* How symmetry operators suit a listing's sites, which are fractional. */
#ifndef GG_READ_SYMMETRY_FIT_H
#define GG_READ_SYMMETRY_FIT_H

#include "read/listing.h"

/* Copies of full sites by operators that the group has and the listing lacks. */
typedef struct {
    size_t tried;
    size_t colliding; /* with another full site */
    char first[GG_SITE_NAME_SIZE];
} gg_collisions;

/* Tries the copies of the full sites. Once one collides, it stops after a sample of a few
 * thousand. */
gridgen_status gg_find_collisions(const gg_listing *listing, const gg_space_group *group,
                                  gg_collisions *found, gridgen_error *err);

/* True if two settings of a group put every site's copies in the same places. */
bool gg_settings_give_same_atoms(const gg_listing *listing, const gg_space_group *first,
                                 const gg_space_group *second);

/* Turns each site that `is_named_water` into hydrogen if one of its copies is bonded to oxygen. */
gridgen_status gg_tell_water_from_hydrogen(gg_listing *listing, gridgen_error *err);

#endif
