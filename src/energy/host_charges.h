/* The charges that a framework has under a force field. */
#ifndef GG_ENERGY_HOST_CHARGES_H
#define GG_ENERGY_HOST_CHARGES_H

#include "energy/force_field.h"

/* Start from zeros. */
typedef struct {
    double *values;      /* owned; e, of each atom, weighted by occupancy and doubling */
    const char *source;  /* "structure", "force_field" or "zeolite"; static */
    bool overrides_file; /* they are the structure's, and the force field's file has others */
} gg_host_charges;

typedef enum {
    GG_FOR_POTENTIAL, /* every atom keeps its charge, and the cell may have a net charge */
    GG_FOR_GUESTS,    /* only the atoms that block carry charges, and the cell must be neutral */
} gg_charge_use;

/* Takes the structure's own charges; or else those in the force field's file; or else, for pure
 * silica under `zeolite`, TraPPE-zeo's. Fails if there are none, or if they fail the checks of
 * crystal/charges.h. The caller frees `values`. */
gridgen_status gg_host_charges_find(gg_host_charges *charges, const gg_framework *framework,
                                    const gg_force_field *field, gg_charge_use use,
                                    gridgen_error *err);

#endif
