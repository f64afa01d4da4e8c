/* Adsorption at infinite dilution, for the guests that the options name. */
#ifndef GG_ENERGY_ADSORPTION_H
#define GG_ENERGY_ADSORPTION_H

#include "base/result.h"
#include "energy/options.h"
#include "field/backend.h"

/* Adds "adsorption" to a framework's result, and any warnings. */
gridgen_status gg_add_adsorption(const gg_framework *framework, const gg_energy_options *options,
                                 gg_backend *backend, gridgen_result *result, gridgen_error *err);

/* Adds each column of a batch's table, with the path of its value in a result. Fails if a guest is
 * unknown. */
gridgen_status gg_add_adsorption_columns(const gg_energy_options *options, gridgen_result *columns,
                                         gridgen_error *err);

#endif
