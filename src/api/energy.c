/* Guests' energies as a quantity of plans. */
#include <stdio.h>

#include "api/quantity.h"
#include "energy/grid.h"
#include "energy/molecules.h"

/* A pass has either guests of one site or molecules; the other member stays zeroed. */
typedef struct {
    gg_energy_grid single_sites;
    gg_molecules molecules;
} energy_pass;

typedef struct {
    energy_pass passes[GG_MAX_GUESTS];
    int pass_count;
    const gridgen_grid *grid;
} energy_state;

static gridgen_status open_passes(energy_state *state, gg_plan_request *request,
                                  const gg_host *host, const gg_guests *guests, gg_backend *backend,
                                  gridgen_error *err)
{
    const gg_kernel kernel = request->options->kernel;
    state->grid = request->grid;
    for (int first = 0, count; first < guests->count; first += count) {
        const gg_guest *sharing = &guests->items[first];
        energy_pass *pass = &state->passes[state->pass_count++];
        count = gg_pass_size(sharing, guests->count - first);
        GG_TRY(gg_is_molecule(sharing)
                   ? gg_molecules_open(&pass->molecules, host, sharing, count, kernel, backend, err)
                   : gg_energy_grid_build(&pass->single_sites, host, sharing, count, request->grid,
                                          kernel, err));
    }
    for (int n = 0; n < guests->count; n++) {
        char name[GG_ENTRY_NAME_SIZE + 8];
        snprintf(name, sizeof name, "energy/%s", guests->items[n].name);
        gg_add_text(gg_plan_add_array(request, name, false, "kJ/mol"), "force_field",
                    gg_host_force_field(host));
    }
    return GRIDGEN_OK;
}

static gridgen_status open_energy(void *data, gg_plan_request *request, gg_backend *backend,
                                  gridgen_error *err)
{
    const gg_energy_options *options = &request->options->energy;
    gg_guests guests;
    gg_host host;
    if (!gg_plan_wants(request, "energy", options->guests[0]))
        return GRIDGEN_OK;
    if (!options->guests[0])
        return gg_bad_input(err, "an energy needs a `guest`, such as CH4");
    GG_TRY(gg_guests_find(options->guests, &options->force_field, &guests, err));
    gridgen_status status =
        gg_host_build(&host, &request->structure->framework, options, &guests, err);
    if (status == GRIDGEN_OK)
        status = open_passes(data, request, &host, &guests, backend, err);
    gg_host_free(&host);
    request->slab_planes = gg_min_int(request->slab_planes,
                                      gg_energy_slab_planes(request->grid, guests.count, backend));
    return status;
}

static gridgen_status fill_energy(void *data, gg_backend *backend, const gg_planes_to_fill *planes,
                                  gridgen_error *err)
{
    energy_state *state = data;
    void *const *arrays = planes->arrays;
    for (energy_pass *pass = state->passes; pass < state->passes + state->pass_count; pass++) {
        GG_TRY(pass->molecules.args.count > 0
                   ? gg_molecules_fill(&pass->molecules, state->grid, backend, planes->first,
                                       planes->count, arrays, planes->memory, err)
                   : gg_energy_grid_fill(&pass->single_sites, backend, planes->first, planes->count,
                                         arrays, planes->memory, err));
        arrays += pass->molecules.args.count + pass->single_sites.sum.args.guest_count;
    }
    return GRIDGEN_OK;
}

static void close_energy(void *data, gg_backend *backend)
{
    energy_state *state = data;
    for (int n = 0; n < state->pass_count; n++) {
        gg_energy_grid_free(&state->passes[n].single_sites);
        gg_molecules_close(&state->passes[n].molecules, backend);
    }
}

const gg_quantity gg_energy_quantity = {
    .names = GG_CHOICES("energy"),
    .state_size = sizeof(energy_state),
    .open = open_energy,
    .fill = fill_energy,
    .close = close_energy,
};
