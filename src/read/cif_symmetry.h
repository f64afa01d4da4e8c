/* The operators and names that a CIF block gives for its space group. */
#ifndef GG_READ_CIF_SYMMETRY_H
#define GG_READ_CIF_SYMMETRY_H

#include "read/cif_block.h"
#include "read/listing.h"

/* Adds the block's operators and names to the listing. Their faults are only noted there, and are
 * no errors yet, since the user may give the group. */
gridgen_status gg_cif_list_symmetry(const gg_cif_block *block, gg_listing *listing,
                                    gridgen_error *err);

/* The line where the block gives more symmetry than P1, or 0. */
uint32_t gg_cif_symmetry_line(const gg_cif_block *block);

#endif
