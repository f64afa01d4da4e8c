/* The `cell` option, for a structure that has no cell or says that it is not periodic. */
#ifndef GG_READ_USERS_CELL_H
#define GG_READ_USERS_CELL_H

#include "read/listing.h"

/* Gives the listing the user's `cell`. If that is NULL, fails with `complaint`, which says what the
 * file lacks and how to add it, and names the option as another way out. */
gridgen_status gg_use_users_cell(gg_listing *listing, const gg_cell_parameters *cell,
                                 const char *complaint, gridgen_error *err);

/* Gives the listing a file's `vectors` if they are periodic and none is 0. Otherwise the user's
 * `cell` is needed: the vectors keep their directions and take its lengths, and it supplies those
 * that are 0. Call this after adding any fractional sites, which keep their Cartesian places. */
gridgen_status gg_use_vectors(gg_listing *listing, const gg_matrix *vectors, bool is_periodic,
                              const gg_cell_parameters *cell, gridgen_error *err);

/* True for the cube of 1 Å that programs write around Cartesian atoms that have no cell. */
bool gg_is_placeholder_cell(const gg_cell_parameters *parameters);

#define GG_PLACEHOLDER_CELL "the cell is a placeholder with edges of 1 Å or 0; put in the crystal's"

#endif
