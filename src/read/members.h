/* Picking the known keys out of a JSON object in one pass, however many others it has. */
#ifndef GG_READ_MEMBERS_H
#define GG_READ_MEMBERS_H

#include "base/json.h"
#include "read/listing.h"

/* The first few different keys that were passed over. Start from {0}. */
typedef struct {
    const char *keys[5]; /* borrowed; NULL-terminated */
    const char *latest;  /* of the object picked last; NULL if it had none */
} gg_unknown_keys;

/* Sets members[i] to the value of the NULL-terminated keys[i], matched in any letter case, or to
 * NULL if that is absent or null. A repeated known key is an error, and so is a near miss of an
 * absent one; but not for "charge", since charges never keep a file from being read. `unknown`
 * may be NULL. */
gridgen_status gg_pick_members(const cJSON *object, const char *const *keys, const cJSON **members,
                               gg_unknown_keys *unknown, gridgen_error *err);

/* As gg_read_charge, for a JSON value, which may be NULL. */
void gg_json_charge(const cJSON *item, gg_site *site);

/* Three rows of three numbers. */
gridgen_status gg_json_cell_vectors(const cJSON *rows, gg_matrix *cell, gridgen_error *err);

/* True unless `pbc`, which may be NULL, is false along an axis. */
bool gg_json_is_periodic(const cJSON *pbc);

/* From the members a, b, c, alpha, beta and gamma, in this order. A missing angle is 90 degrees. */
gridgen_status gg_json_cell_parameters(const cJSON *const members[6], gg_matrix *cell,
                                       gridgen_error *err);

#endif
