/* ASE keeps occupancies on the comment line of extended XYZ, as JSON: for each kind of site, the
 * share of each element. A column gives each atom's kind. */
#ifndef GG_READ_ASE_OCCUPANCIES_H
#define GG_READ_ASE_OCCUPANCIES_H

#include "base/json.h"
#include "read/listing.h"

typedef struct {
    size_t kind;
    const cJSON *shares;
} gg_ase_kind;

/* Start from {0}. */
typedef struct {
    cJSON *document;    /* owned */
    gg_ase_kind *kinds; /* owned; sorted; only those that are partly occupied or mixed */
    size_t count, capacity;
} gg_ase_occupancies;

/* `text` is the value of the key, and may be changed. Finds no kinds if it is not ASE's. */
gridgen_status gg_ase_occupancies_read(char *text, gg_ase_occupancies *table, gridgen_error *err);
void gg_ase_occupancies_free(gg_ase_occupancies *table);

/* Adds the site once for each element that shares its kind. If the table has no such kind, or that
 * lacks the site's element, adds the site as it is. */
gridgen_status gg_ase_add_sites(const gg_ase_occupancies *table, size_t kind, const gg_site *site,
                                const char *label, gg_listing *listing, gridgen_error *err);

#endif
