/* The deepest site among a list's points, refined off their lattice. */
#ifndef GG_ENERGY_LOWEST_H
#define GG_ENERGY_LOWEST_H

#include "energy/sampler.h"

typedef struct {
    const gg_brick_list *list; /* set by the caller; its summaries must be known */
    double energy;             /* kJ/mol; infinite if no point has weight */
    double position[3];        /* Cartesian */
} gg_lowest_site;

/* Fills in up to GG_PASS_GUESTS sites. Fails without memory, or if cancelled. */
gridgen_status gg_find_lowest_sites(gg_sampler *sampler, gg_lowest_site *sites, int count,
                                    gridgen_error *err);

#endif
