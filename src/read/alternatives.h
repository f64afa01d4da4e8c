/* Disorder groups and alternate locations: which of them are forms of one part of the crystal. */
#ifndef GG_READ_ALTERNATIVES_H
#define GG_READ_ALTERNATIVES_H

#include "crystal/framework.h"
#include "read/listing.h"

typedef enum { GG_ONLY_FORM, GG_MAJOR_FORM, GG_MINOR_FORM } gg_form;

/* Finds sets of alternatives: parts of different disorder groups in one assembly whose occupancies
 * add up to 1. In each set the most occupied part is the major form, and its atoms' weights gain
 * the others' occupancies.
 *
 * `forms` has a gg_form for each atom, and starts as GG_ONLY_FORM. False without memory. */
bool gg_rank_alternatives(const gg_listing *listing, gg_framework *framework, uint8_t *forms);

#endif
