/* Lennard-Jones parameters for a framework's atoms: the built-in sets, or a file's entries. */
#ifndef GG_ENERGY_FORCE_FIELD_H
#define GG_ENERGY_FORCE_FIELD_H

#include <limits.h>

#include "base/force_field_names.h"
#include "crystal/framework.h"

typedef struct {
    double sigma;   /* Å */
    double epsilon; /* K */
} gg_lj_site;

/* Larger values (Å and K) more likely mean swapped columns or other units. */
#define GG_MAX_SIGMA 12.0
#define GG_MAX_EPSILON 1e4
#define GG_MAX_CUTOFF 50.0

enum { GG_ENTRY_NAME_SIZE = 40, GG_MAX_ENTRIES = 512 };

/* An entry's name is one of these: an element, as "Zn_" or "Zn"; an atom's label; the start of
 * labels, as "Ow_"; a guest; or two names with a blank between, for a pair that does not follow the
 * mixing rule.
 *
 * A guest whose name could be mistaken for an element or a label, as CO or O2, has this prefix. */
#define GG_GUEST_PREFIX "guest:"

typedef struct {
    char name[GG_ENTRY_NAME_SIZE];
    gg_lj_site site; /* NaN for a name that has only a charge or pairs */
    double charge;   /* e; NaN if the file gives none */
} gg_force_field_entry;

typedef enum {
    GG_FORCE_FIELD_AUTO,
    GG_FORCE_FIELD_UFF,
    GG_FORCE_FIELD_ZEOLITE,
    GG_FORCE_FIELD_LISTED, /* in a file */
} gg_force_field_kind;

/* Plain data. Start from zeros. */
typedef struct {
    int32_t kind; /* a gg_force_field_kind */
    int32_t count;
    char source[128]; /* the file's name, without its folder */
    gg_force_field_entry entries[GG_MAX_ENTRIES];

    /* What a file says about the sum; `cutoff` is 0 if it is silent. */
    double cutoff;
    bool shifted, tail;

    char path[PATH_MAX]; /* of the file, or empty */
} gg_force_field;

/* Refuses a sigma or epsilon that is negative or over its limit. */
gridgen_status gg_check_site(gg_lj_site site, gridgen_error *err);

/* The entry with exactly this name, or NULL. */
const gg_force_field_entry *gg_force_field_find(const gg_force_field *field, const char *name);

/* The entry for a guest, or NULL. Letter case matters only where an entry is an element. */
const gg_force_field_entry *gg_force_field_guest(const gg_force_field *field, const char *name);

/* Finds the entry with this name, or adds one whose numbers are all NaN. Fails for a name that is
 * too long or not ASCII, and if the force field is full. */
gridgen_status gg_force_field_entry_for(gg_force_field *field, const char *name,
                                        gg_force_field_entry **entry, gridgen_error *err);

/* Checks a site and stores it under `name`, replacing any earlier one. Unless `partner` is NULL,
 * the site is that of the pair of the two names. */
gridgen_status gg_force_field_assign(gg_force_field *field, const char *name, const char *partner,
                                     gg_lj_site site, gridgen_error *err);

/* The entry for an atom: that of its label, or else of its element. NULL if there is none. */
const gg_force_field_entry *gg_force_field_match(const gg_force_field *field,
                                                 const gg_framework *framework,
                                                 const gg_atom *atom);

/* An element's site in a built-in set; NaN if it has none. */
gg_lj_site gg_built_in_site(gg_force_field_kind kind, int number);

/* The sigma and epsilon between two sites: the pair's own entry, or else by Lorentz-Berthelot
 * mixing. */
gg_lj_site gg_force_field_pair(const gg_force_field *field, const char *name, gg_lj_site site,
                               const char *partner, gg_lj_site partner_site);

/* The kind that applies to a framework; GG_FORCE_FIELD_AUTO becomes UFF or the zeolite's. Fails
 * only without memory. */
gridgen_status gg_force_field_choose(const gg_force_field *field, const gg_framework *framework,
                                     gg_force_field_kind *kind, gridgen_error *err);

#endif
