/* What the user chooses about guests and their energy. */
#ifndef GG_ENERGY_OPTIONS_H
#define GG_ENERGY_OPTIONS_H

#include "energy/guests.h"

#define GG_GAS_CONSTANT 8.31446261815324e-3 /* kJ/mol/K */
#define GG_DEFAULT_CUTOFF 12.8

/* Plain data. */
typedef struct {
    char guests[GG_GUEST_TEXT_SIZE]; /* from gg_guests_normalise; empty for none */
    gg_force_field force_field;
    double temperature;  /* K */
    double cutoff;       /* Å */
    double access_limit; /* kJ/mol; infinite for none */
    bool shifted, tail, barrier, blocking, charges;
} gg_energy_options;

#endif
