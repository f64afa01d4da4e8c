/* The Boltzmann averages, deepest site and blocking spheres of the guests of one source of
 * energies. */
#ifndef GG_ENERGY_AVERAGES_H
#define GG_ENERGY_AVERAGES_H

#include "crystal/sphere_cover.h"
#include "energy/host.h"
#include "energy/sampler.h"

/* About how many bytes each guest needs for a brick of level 0, its finer levels included. */
#define GG_BYTES_PER_BRICK 600

/* Energies are in kJ/mol, and NaN where nothing is open. */
typedef struct {
    /* The caller sets the first four members. `energies` is the source's array that gives the
     * Boltzmann weights, and `averaged` the one whose mean is taken. They differ for a molecule,
     * whose weights come from its free energy. */
    int32_t energies, averaged;
    double temperature;      /* K */
    bool wants_weights_only; /* only `log_open` and `log_total` are wanted */

    /* Logarithms of the integral of exp(-U/RT) over the open points, and over all, divided by the
     * cell's volume; -infinity for 0. */
    double log_open, log_total;
    double energy;
    double lowest_energy, lowest_position[3];
    gg_blocking_sphere *spheres; /* owned; if the options ask for them */
    size_t sphere_count;
} gg_averages;

/* For up to GG_PASS_GUESTS averages, and one more that wants weights only. The caller frees their
 * spheres, after a failure too. */
gridgen_status gg_find_averages(gg_sampler *sampler, const gg_host *host, gg_averages *averages,
                                int count, gridgen_error *err);

#endif
