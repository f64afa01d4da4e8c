/* Spheres that keep a soft guest out of what is shut to a probe. docs/blocking.md defines them. */
#ifndef GG_PORES_BLOCKING_H
#define GG_PORES_BLOCKING_H

#include "pores/analysis.h"

/* Sets result->blocking for the probe of `map`. */
gridgen_status gg_block_pockets(gg_analysis *analysis, const gg_probe_map *map,
                                gg_probe_result *result, gridgen_error *err);

/* Says where the spheres are not what a simulation may expect. */
void gg_warn_of_blocking(const gg_pores *pores, const gg_matrix *cell, gg_warnings *warnings);

#endif
