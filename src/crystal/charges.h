/* A framework's partial charges: how they add up, and the checks that they must pass where they are
 * used. Reading accepts any. */
#ifndef GG_CRYSTAL_CHARGES_H
#define GG_CRYSTAL_CHARGES_H

#include "crystal/framework.h"

/* Doubled atoms share one atom's charge, as they share its mass. This is the part of an atom's
 * listed charge, in e, that therefore does not count; 0 unless the atom is doubled. */
double gg_duplicate_charge(const gg_atom *atom);

/* The net charge of one cell in e: each charge times its occupancy, less the duplicates. NaN if an
 * atom lacks a charge. */
double gg_net_charge(const gg_framework *framework);

/* Each atom's charge times its occupancy, in the crystal's most likely form. An atom that does not
 * block gives its charge to the nearest that does, so that the net charge stays the same and no
 * charge lies where nothing repels. Doubled atoms keep their listed charges.
 * The caller frees the array; NULL without memory. */
double *gg_major_form_charges(const gg_framework *framework);

/* Refuses a framework without charges; a charge that is missing, not a number or beyond ±4 e; and
 * charges that balance only if doubled atoms count twice. */
gridgen_status gg_check_charges(const gg_framework *framework, gridgen_error *err);

/* Refuses a net charge of over 0.001 e per atom. */
gridgen_status gg_check_neutral(const gg_framework *framework, gridgen_error *err);

/* Warns of what those two would refuse, if the framework has charges. */
void gg_warn_of_charges(const gg_framework *framework, gg_warnings *warnings);

#endif
