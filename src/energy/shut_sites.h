/* Blocking spheres for the sites that are shut to a guest. docs/blocking.md defines them. */
#ifndef GG_ENERGY_SHUT_SITES_H
#define GG_ENERGY_SHUT_SITES_H

#include "crystal/sphere_cover.h"
#include "energy/access.h"

/* `log_open` is as in gg_averages. There are no spheres if the shut sites weigh next to nothing,
 * and one over the whole cell if nothing is open. The caller frees `*spheres`, after a failure
 * too. */
gridgen_status gg_block_shut_sites(gg_sampler *sampler, const gg_matrix *cell,
                                   const gg_access *access, double log_open,
                                   gg_blocking_sphere **spheres, size_t *count, gridgen_error *err);

#endif
