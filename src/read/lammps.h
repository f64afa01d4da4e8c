/* What LAMMPS's data files and dumps share: units, boxes, the elements of types, and atom IDs. */
#ifndef GG_READ_LAMMPS_H
#define GG_READ_LAMMPS_H

#include "read/listing.h"
#include "read/read.h"

typedef struct {
    double length, mass; /* the file's units in Å and g/mol; the mass is 0 for reduced units */
    double charge;       /* its unit in e; NaN for reduced units */
} gg_lammps_units;

/* Those of the `units` style `name`, which is NULL if the file does not state it. */
gg_lammps_units gg_lammps_units_named(const char *name, gg_warnings *warnings);

/* Reads `count` lengths from the next words at `*cursor`, into Å. */
gridgen_status gg_lammps_read_lengths(char **cursor, int count, gg_lammps_units units,
                                      const char *what, double *lengths, gridgen_error *err);

/* As gg_read_charge, into e. `word` is NULL if the atoms have no charges. */
void gg_lammps_read_charge(const char *word, gg_lammps_units units, gg_site *site);

/* The vectors of a box from its ends along x, y and z, and its tilts xy, xz and yz. */
gg_matrix gg_lammps_box(const double low[3], const double high[3], const double tilt[3]);

/* If this holds for every mass in a file, they are reduced units or fillers, and tell no
 * element. */
static inline bool gg_lammps_is_placeholder(double mass, gg_lammps_units units)
{
    return mass * units.mass <= 1;
}

/* What a file says of a kind of atom. The words are NULL where it says nothing. */
typedef struct {
    size_t number; /* 0 if unknown */
    const char *element, *label, *mass;
} gg_lammps_type;

/* Sets `site` to a Cartesian site of that type, without a position, and `*label` to its label or
 * NULL. The element comes from `types`, else the element's column, else the mass, else later from
 * the label. */
gridgen_status gg_lammps_site_of(const gg_lammps_type *type, gg_lammps_units units,
                                 const gg_read_options *options, gg_site *site, const char **label,
                                 gridgen_error *err);

/* The IDs of a listing's sites. Start from {0}, and free `ids`. */
typedef struct {
    struct gg_lammps_id {
        size_t id, site;
    } * ids;
    size_t capacity;
    bool is_shuffled;
} gg_lammps_order;

/* gg_listing_add_site for an atom with an ID. */
gridgen_status gg_lammps_add_site(gg_listing *listing, const gg_site *site, const char *label,
                                  size_t id, gg_lammps_order *order, gridgen_error *err);

/* Sorts the sites by ID. LAMMPS writes atoms in any order, and this gives each the same index in
 * every frame. */
gridgen_status gg_lammps_sort_sites(gg_listing *listing, gg_lammps_order *order,
                                    gridgen_error *err);

#endif
