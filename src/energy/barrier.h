/* The energy that a guest of one site needs to travel through the crystal. */
#ifndef GG_ENERGY_BARRIER_H
#define GG_ENERGY_BARRIER_H

#include "energy/host.h"
#include "energy/lattice.h"
#include "field/backend.h"

/* In kJ/mol; both are NaN if the first is over GG_ENERGY_CAP. */
typedef struct {
    double percolation_energy; /* the lowest level under which a path goes on without end */
    double lowest_energy;      /* on such paths */
} gg_barrier;

/* Runs on the CPU, whatever the backend. Fails without memory, or if cancelled. */
gridgen_status gg_find_barrier(const gg_host *host, const gg_guest *guest,
                               const gg_brick_lattice *lattice, gg_backend *backend,
                               gg_barrier *barrier, gridgen_error *err);

#endif
