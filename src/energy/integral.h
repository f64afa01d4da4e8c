/* The integral of exp(-U/RT) over some of the cell's voxels, and the Boltzmann-weighted mean
 * energy.
 *
 * It is always a sum over the points of a single level, since mixing levels would spoil the fast
 * convergence of a uniform lattice. While the weight is not resolved, the level is raised, and the
 * octants of negligible weight are dropped. */
#ifndef GG_ENERGY_INTEGRAL_H
#define GG_ENERGY_INTEGRAL_H

#include "energy/sampler.h"

/* Start with a list of level 0 and zeros, and free the list's items. */
typedef struct {
    gg_brick_list list; /* of the last level */
    bool is_done;

    double lowest; /* kJ/mol, of any point; infinite if none has weight */
    double weight; /* of exp(-(U - lowest)/RT), in voxels of level 0 */
    double energy; /* kJ/mol */
} gg_integral;

/* Refines each integral until it is done. They share the energies of their common bricks. */
gridgen_status gg_integrate(gg_sampler *sampler, gg_integral *const *integrals, int count,
                            gridgen_error *err);

/* The logarithm of the integral divided by the cell's volume; -infinity without any weight. */
double gg_log_mean_weight(const gg_sampler *sampler, const gg_integral *integral);

/* The weight of a summary's points, relative to a point at the energy `reference`. */
double gg_brick_weight(const gg_brick_summary *summary, double beta, double reference);

#endif
