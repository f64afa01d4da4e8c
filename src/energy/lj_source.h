/* A Lennard-Jones sum as a source of energies for a sampler. */
#ifndef GG_ENERGY_LJ_SOURCE_H
#define GG_ENERGY_LJ_SOURCE_H

#include "energy/host.h"
#include "energy/saddle.h"
#include "energy/sampler.h"

/* It must not move while a sampler has it. */
typedef struct {
    gg_lj_sum sum;
    gg_simd simd;
    gg_atom_list *lists; /* owned; one a thread */
    int threads;
    bool is_on_gpu;
} gg_lj_source;

/* Makes it the sampler's source, with one array for each guest of a pass. The caller frees `state`,
 * after a failure too. */
gridgen_status gg_lj_source_open(gg_lj_source *state, const gg_host *host, const gg_guest *guests,
                                 int count, gg_sampler *sampler, gridgen_error *err);
void gg_lj_source_free(gg_lj_source *state);

/* The energy landscape of the first guest. It borrows an atom list, so it is valid only until the
 * sampler is next used. */
gg_landscape gg_lj_landscape(gg_lj_source *state);

#endif
