/* The elements in type symbols and formulas. */
#ifndef GG_READ_TYPE_SYMBOL_H
#define GG_READ_TYPE_SYMBOL_H

#include "read/atom_name.h"
#include "read/listing.h"

/* Reads a word of a column that is meant to hold elements, in any letter case and with any suffix:
 * "CA", "O2-", "Ow", "Si_sv". Gives the site an atomic number or GG_SPECIES_DUMMY.
 *
 * A type number, a group such as "CO3", or a word such as "Car" that could be two elements gives
 * GG_SPECIES_FROM_LABEL. The caller then lists the symbol as the site's label, if it has no
 * other. */
gridgen_status gg_species_of_symbol(const char *symbol, gg_site *site, gridgen_error *err);

/* True for a symbol that gives each species its share: "0.8Si + 0.2Al" or "Si0.8Al0.2". */
bool gg_gives_shares(const char *symbol);

/* Lists the site once for each species of such a symbol. */
gridgen_status gg_list_shares(const char *symbol, const gg_site *site, const char *label,
                              gg_listing *listing, gridgen_error *err);

/* Marks the elements of a formula such as "C8 H4 O4 Zn" or "SiO2". */
void gg_note_formula(const char *formula, bool in_formula[GG_ELEMENT_COUNT]);

/* Gives the site one of the elements that `name` can mean, as deuterium if it says so. */
void gg_set_element(gg_site *site, int number, const gg_atom_name *name);

#endif
