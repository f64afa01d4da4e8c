/* The guests whose energy can be computed. */
#ifndef GG_ENERGY_GUESTS_H
#define GG_ENERGY_GUESTS_H

#include "base/limits.h"
#include "energy/force_field.h"

enum { GG_GUEST_TEXT_SIZE = 1024 };

typedef struct {
    const char *name; /* its name in RASPA's files; static */
    gg_lj_site site;
    double charge; /* e */
} gg_guest_site;

typedef struct {
    char name[GG_ENTRY_NAME_SIZE]; /* safe in the name of a file, column or dataset */
    const char
        *name_in_file; /* if the force field lists it under another name; borrowed from that */
    gg_lj_site site;
    double quantum_mass; /* u, for the Feynman-Hibbs term; 0 for a classical guest */

    /* Å from the centre of a rigid linear molecule to each end; 0 for a guest of one site. A
     * molecule's `site` is that of its ends. */
    double half_length;
    gg_guest_site ends, centre;
    bool lacks_file_charges; /* the file changes its sigma or epsilon, but gives no charges */
} gg_guest;

typedef struct {
    gg_guest items[GG_MAX_GUESTS];
    int count;
} gg_guests;

static inline bool gg_is_molecule(const gg_guest *guest)
{
    return guest->half_length > 0;
}

bool gg_has_molecules(const gg_guests *guests);

/* Checks the form of a list of NAME or NAME:SIGMA:EPSILON between commas. In place, it drops the
 * blanks and spells each built-in name in its usual letter case. */
gridgen_status gg_guests_normalise(char *list, gridgen_error *err);

/* Finds the parameters of each guest of a normalised list, which may be empty: from the list
 * itself, or else from the force field, or else built in. Fails, with all their names, if some are
 * unknown. `guests` borrows from `field`. */
gridgen_status gg_guests_find(const char *list, const gg_force_field *field, gg_guests *guests,
                              gridgen_error *err);

#endif
