/* What a file lists: a cell, sites and symmetry. Each format's reader fills one, and assemble.h
 * turns it into a framework. */
#ifndef GG_READ_LISTING_H
#define GG_READ_LISTING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/limits.h"
#include "crystal/cell.h"
#include "crystal/elements.h"
#include "crystal/space_group.h"

/* No stated mass, weight or occupancy is larger, so that sums of them stay finite. */
#define GG_MOST_AMOUNT 1e9

/* What a site's `number` can be apart from an atomic number. */
enum {
    GG_SPECIES_FROM_LABEL = -1, /* left to gg_resolve_species */
    GG_SPECIES_DUMMY = -2,
};

typedef struct {
    double position[3]; /* fractional, or in Å if `is_cartesian`; not wrapped */
    double occupancy;   /* as written; NaN if not given, infinite if it is a word */
    double radius;      /* Å, if `has_own_radius` */
    double mass;        /* g/mol, if `has_own_mass`; of a full atom unless `is_mass_weighted` */
    double weight;      /* as in gg_atom, if `has_own_weight` */
    double charge;      /* e, if `has_charge`; NaN if it is no number */
    double hydrogens;   /* attached, and without sites of their own */
    uint64_t type_key;  /* gg_label_key of its type symbol; 0 for none */
    uint32_t place;     /* line of the file, or position in a JSON list; from 1 */
    uint32_t label;     /* offset in the listing's `labels`; set by gg_listing_add_site */
    uint32_t type;      /* a simulation's type number, from 1; 0 for none */
    uint32_t assembly, group; /* of disorder, from gg_disorder_key; 0 for none */
    int16_t number;           /* atomic number, or a GG_SPECIES value */
    uint8_t fallback;         /* the atomic number if the label settles nothing; 0 for none */
    bool is_cartesian, has_own_radius;
    bool is_sized_by_label; /* its own radius is the one that the options give its label or type */
    bool has_own_mass, has_own_weight;
    bool is_mass_weighted; /* `mass` includes the occupancy, as a gg_atom's does */
    bool has_own_blocks, blocks;
    bool has_charge, is_deuterium;
    bool is_group_centre; /* its `fallback` is the central atom of a group such as CH3 */
    bool is_named_water;  /* like H2O1: oxygen, unless it turns out to be an oxygen's hydrogen */
    bool lacks_position;  /* an error, except that such a hydrogen is dropped */
    bool is_indented;     /* its label starts in the second column of the field, as in PDB files */
} gg_site;

enum { GG_SITE_NAME_SIZE = 64 };

/* A count of sites for a warning, which names the first. Start from {0}. */
typedef struct {
    size_t count;
    char first[GG_SITE_NAME_SIZE];
} gg_site_tally;

/* Start from {0}. It owns all that it points to. */
typedef struct {
    char *name, *source; /* NULL if not given */

    gg_matrix cell;      /* has passed gg_cell_check; provisional while angles are missing */
    bool has_users_cell; /* the file has no periodic cell of its own */
    gg_cell_parameters parameters; /* of a CIF, which may lack angles */
    bool lacks_angle[3];

    gg_site *sites;
    size_t site_count, site_capacity;
    gg_site_tally placeholders; /* left out as dummies or for want of coordinates */
    const char *place_name;     /* what a site's `place` counts, if not lines; static */
    /* In a format whose Å can be mistaken for fractions, advice on how to mark them; or NULL.
     * Static. */
    const char *way_to_cartesian;
    char *labels; /* strings end to end */
    size_t labels_size, labels_capacity;
    bool follows_pdb; /* PDB or mmCIF: coinciding copies add their occupancies */

    gg_operator *operators;
    size_t operator_count, operator_capacity;
    gg_group_names group;
    size_t group_line; /* where the group is named; 0 if the format has no lines */
    bool has_users_group;
    /* Faults in the file's symmetry. They become errors only if nothing else gives the symmetry.
     * Each message is empty if there is no such fault. */
    gridgen_error broken_operator; /* one cannot be parsed; the named group may stand in */
    gridgen_error differing_list;  /* two lists disagree; only `space_group` may stand in */
    gridgen_error doubtful_name;   /* a list of operators or `space_group` may stand in */

    bool in_formula[GG_ELEMENT_COUNT]; /* the elements that the file says it holds, if it does */
    bool formula_has_hydrogen;
    double density; /* g/cm³, as the file states it; 0 if it does not */
} gg_listing;

void gg_listing_free(gg_listing *listing);

/* Copies the site and its label, which may be NULL, or counts it as a placeholder if it is a dummy.
 * Enforces the limits on count and position. */
gridgen_status gg_listing_add_site(gg_listing *listing, const gg_site *site, const char *label,
                                   gridgen_error *err);

/* Adds a copy of each of the first `count` sites at matrix xyz + shift, where xyz is a column in Å.
 * Adds nothing for the identity. */
gridgen_status gg_listing_add_copy(gg_listing *listing, size_t count, const gg_matrix *matrix,
                                   const double shift[3], gridgen_error *err);

/* Warns of the sites from `listed` on, if there are any, as generated by `records`. */
void gg_warn_of_copies(const gg_listing *listing, size_t listed, const char *records,
                       gg_warnings *warnings);

gridgen_status gg_listing_add_operator(gg_listing *listing, const gg_operator *op,
                                       gridgen_error *err);

/* Adds the operator that `text` spells, or notes it as broken. `line` is 0 if there are none. */
gridgen_status gg_listing_add_triplet(gg_listing *listing, const char *text, size_t line,
                                      gridgen_error *err);

/* Leaves each operator once, and the identity first, even if it was not listed. */
gridgen_status gg_listing_tidy_operators(gg_listing *listing, gridgen_error *err);

/* Makes the Cartesian sites fractional with a file's own matrix, such as PDB's SCALE records: frac
 * = matrix xyz + shift, where xyz is a column. Does nothing if the matrix gives the cell's usual
 * orientation and origin, or is a placeholder that does not fit the cell. */
void gg_listing_apply_scale(gg_listing *listing, const gg_matrix *matrix, const double shift[3]);

/* The range along each axis of the Cartesian sites, or else of the fractional ones, after their
 * positions are multiplied by `matrix`. */
void gg_listing_measure_spans(const gg_listing *listing, bool of_cartesian, const gg_matrix *matrix,
                              double spans[3]);

/* Refuses fractional coordinates that look like Å. */
gridgen_status gg_listing_check_fractions(const gg_listing *listing, gridgen_error *err);

/* Hashes the name of a disorder group or assembly into `key`, which starts as 0. The keys of short
 * names sort as the names do. */
uint32_t gg_disorder_key(uint32_t key, const char *name, size_t length);

/* A type number as a site holds it. One that is too large is never among the user's `types`. */
static inline uint32_t gg_type_number(size_t number)
{
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

/* Reads a word of an occupancy column. A word that starts like a number but is none is an error. */
gridgen_status gg_read_occupancy(const char *word, gg_site *site, gridgen_error *err);

/* Reads a word of a charge column. It never fails, since charges are checked only where they are
 * used. */
void gg_read_charge(const char *word, gg_site *site);

static inline const char *gg_site_label(const gg_listing *listing, const gg_site *site)
{
    return site->label ? listing->labels + site->label : "";
}

/* The site's label, or else its element and place. Returns `name`. */
const char *gg_site_name(const gg_listing *listing, const gg_site *site,
                         char name[GG_SITE_NAME_SIZE]);

/* Counts the site, and keeps its name if it is the first. */
void gg_tally_site(gg_site_tally *tally, const gg_listing *listing, const gg_site *site);

/* Puts the site's place and label before the message. */
void gg_listing_blame(const gg_listing *listing, const gg_site *site, gridgen_error *err);

#endif
