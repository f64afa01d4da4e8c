#include "energy/adsorption.h"

#include <float.h>
#include <stdlib.h>

#include "base/option.h"
#include "energy/averages.h"
#include "energy/barrier.h"
#include "energy/lj_source.h"
#include "energy/molecules.h"

#define KJ_PER_MOL "kJ/mol"
#define VOID_FRACTION "helium_void_fraction"

static const double VOID_FRACTION_TEMPERATURE = 298;

/* Å between the points of level 0, for guests at least as large as helium. */
static const double SPACING = 0.42;

/* In a cell with more bricks, each guest gets a pass of its own, which bounds the memory. */
static const size_t MOST_SHARED_BRICKS = 200000;

typedef struct {
    gg_host host;
    gg_backend *backend;
    gridgen_result *record, *list; /* "adsorption", and its "guests" */
    gg_warnings warnings;
    bool has_own_spheres; /* some guest is blocked from only a part of the cell */
} adsorption;

static bool is_helium(const gg_guest *guest)
{
    return strcmp(guest->name, "He") == 0;
}

/* A guest smaller than helium meets steeper walls, and needs a finer lattice. */
static double spacing_for(const gg_guest *guests, int count)
{
    const double helium_sigma = 2.64;
    double sigma = helium_sigma;
    for (int n = 0; n < count; n++)
        sigma = fmin(sigma, guests[n].site.sigma);
    return SPACING * (1 + sigma / helium_sigma) / 2;
}

/* exp(logarithm); or NaN and a warning, if that is too large for a double. */
static double from_log(adsorption *work, const gg_guest *guest, const char *key, double logarithm)
{
    if (!(logarithm > log(DBL_MAX)))
        return exp(logarithm);
    gg_warn(&work->warnings,
            "%s's %s is about 1e%.0f, too large to be given; the guest freezes out at this "
            "`temperature`",
            guest->name, key, logarithm / M_LN10);
    return NAN;
}

/* A molecule has a table of sites in place of one sigma and epsilon. */
static void describe_sites(adsorption *work, const gg_guest *guest, gridgen_result *record)
{
    if (!gg_is_molecule(guest)) {
        gg_add_number(record, "sigma", guest->site.sigma, "angstrom");
        gg_add_number(record, "epsilon", guest->site.epsilon, "K");
        return;
    }
    const gg_guest_site *end = &guest->ends, *centre = &guest->centre;
    const struct {
        const char *name, *units;
        double values[3];
    } columns[] = {
        {"z", "angstrom", {-guest->half_length, 0, guest->half_length}},
        {"sigma", "angstrom", {end->site.sigma, centre->site.sigma, end->site.sigma}},
        {"epsilon", "K", {end->site.epsilon, centre->site.epsilon, end->site.epsilon}},
        {"charge", "e", {end->charge, centre->charge, end->charge}},
    };
    gridgen_result *table = gg_add_table(record, "sites");
    for (size_t n = 0; n < GG_COUNT(columns); n++)
        gg_add_array(table, columns[n].name, GRIDGEN_FLOAT64, 3, 0, columns[n].values,
                     columns[n].units);
    if (guest->lacks_file_charges)
        gg_warn(&work->warnings,
                "%s has the sigma and epsilon of the force field's file, but TraPPE's charges and "
                "bond length",
                guest->name);
}

static gridgen_result *describe_guest(adsorption *work, const gg_guest *guest,
                                      const gg_averages *found, double void_fraction)
{
    const gg_framework *framework = work->host.framework;
    const double thermal = GG_GAS_CONSTANT * found->temperature;
    const double log_per_pascal = -log(thermal * 1e3 * gg_framework_density(framework) * 1e3);
    const gg_matrix inverse = gg_matrix_inverse(&framework->cell);
    double frac[3];
    gg_transform(found->lowest_position, &inverse, frac);
    for (int k = 0; k < 3; k++)
        frac[k] = isnan(frac[k]) ? NAN : gg_wrap(frac[k]);

    gridgen_result *record = gg_add_record(work->list, NULL);
    gg_add_text(record, "name", guest->name);
    describe_sites(work, guest, record);
    gg_add_number(record, "boltzmann", from_log(work, guest, "boltzmann", found->log_open), NULL);
    if (is_helium(guest)) {
        gg_add_number(record, VOID_FRACTION, void_fraction, NULL);
        gg_add_number(work->record, VOID_FRACTION, void_fraction, NULL);
    }
    gg_add_number(record, "henry", from_log(work, guest, "henry", found->log_open + log_per_pascal),
                  "mol/kg/Pa");
    gg_add_number(record, "total_henry",
                  from_log(work, guest, "total_henry", found->log_total + log_per_pascal),
                  "mol/kg/Pa");
    gg_add_number(record, "energy", found->energy, KJ_PER_MOL);
    gg_add_number(record, "heat", thermal - found->energy, KJ_PER_MOL);
    gg_add_number(record, "lowest_energy", found->lowest_energy, KJ_PER_MOL);
    if (isnan(found->lowest_energy))
        gg_add_number(record, "lowest_frac", NAN, NULL);
    else
        gg_add_array(record, "lowest_frac", GRIDGEN_FLOAT64, 3, 0, frac, NULL);
    return record;
}

static gridgen_status add_barrier(adsorption *work, const gg_brick_lattice *lattice,
                                  const gg_guest *guest, gridgen_result *record, gridgen_error *err)
{
    if (gg_is_molecule(guest)) {
        gg_warn(&work->warnings, "`barrier` is for guests of one site, so %s has none",
                guest->name);
        return GRIDGEN_OK;
    }
    gg_barrier found;
    GG_TRY(gg_find_barrier(&work->host, guest, lattice, work->backend, &found, err));
    gg_add_number(record, "percolation_energy", found.percolation_energy, KJ_PER_MOL);
    gg_add_number(record, "barrier", found.percolation_energy - found.lowest_energy, KJ_PER_MOL);
    return GRIDGEN_OK;
}

static void add_blocking(adsorption *work, const gg_guest *guest, const gg_averages *found,
                         gridgen_result *record)
{
    gg_add_array(record, "blocking", GRIDGEN_FLOAT64, found->sphere_count, 4, found->spheres, NULL);
    if (found->sphere_count > 0 && isinf(found->log_open))
        gg_warn(&work->warnings, "no pore is open to %s, so one sphere blocks the whole cell",
                guest->name);
    else
        work->has_own_spheres |= found->sphere_count > 0;
}

/* Computes and describes the guests of one pass. The helium void fraction is defined at 298 K, so
 * at any other temperature helium is averaged a second time. */
static gridgen_status average_pass(adsorption *work, gg_sampler *sampler, const gg_guest *guests,
                                   int count, gridgen_error *err)
{
    const gg_energy_options *options = work->host.options;
    gg_averages found[GG_PASS_GUESTS + 1];
    int found_count = count, for_void_fraction = 0;
    for (int n = 0; n < count; n++) {
        const int32_t arrays = sampler->source.array_count / count;
        found[n] =
            (gg_averages){arrays * n, arrays * (n + 1) - 1, .temperature = options->temperature};
        if (!is_helium(&guests[n]))
            continue;
        for_void_fraction = options->temperature == VOID_FRACTION_TEMPERATURE ? n : found_count++;
        if (for_void_fraction != n)
            found[count] =
                (gg_averages){n, n, VOID_FRACTION_TEMPERATURE, .wants_weights_only = true};
    }
    gridgen_status status = gg_find_averages(sampler, &work->host, found, found_count, err);
    for (int n = 0; status == GRIDGEN_OK && n < count; n++) {
        gridgen_result *record =
            describe_guest(work, &guests[n], &found[n], exp(found[for_void_fraction].log_open));
        if (options->barrier)
            status = add_barrier(work, sampler->lattice, &guests[n], record, err);
        if (options->blocking)
            add_blocking(work, &guests[n], &found[n], record);
    }
    for (int n = 0; n < count; n++)
        free(found[n].spheres);
    return status;
}

static gridgen_status run_passes(adsorption *work, const gg_brick_lattice *lattice,
                                 const gg_guests *guests, gridgen_error *err)
{
    gridgen_status status = GRIDGEN_OK;
    for (int first = 0, count; status == GRIDGEN_OK && first < guests->count; first += count) {
        const gg_guest *pass = &guests->items[first];
        count = lattice->count > MOST_SHARED_BRICKS ? 1 : gg_pass_size(pass, guests->count - first);
        gg_sampler sampler = {.lattice = lattice, .backend = work->backend};
        gg_lj_source source = {0};
        gg_molecules molecules = {0};
        status = gg_is_molecule(pass)
                     ? gg_molecules_open_source(&molecules, &work->host, pass, count, &sampler, err)
                     : gg_lj_source_open(&source, &work->host, pass, count, &sampler, err);
        if (status == GRIDGEN_OK)
            status = average_pass(work, &sampler, pass, count, err);
        gg_lj_source_free(&source);
        gg_molecules_close(&molecules, work->backend);
        gg_sampler_free(&sampler);
    }
    return status;
}

static void describe_settings(adsorption *work, const gg_guests *guests, gridgen_result *result)
{
    const gg_energy_options *options = work->host.options;
    gridgen_result *record = work->record = gg_add_record(result, "adsorption");
    gg_add_text(record, "force_field", gg_host_force_field(&work->host));
    const gg_host_charges *charges = &work->host.charges;
    if (gg_has_molecules(guests))
        gg_add_text(record, "charges", charges->values ? charges->source : "none");
    if (charges->overrides_file)
        gg_warn(&work->warnings,
                "used the structure's charges, not those in the force field's file");
    gg_add_number(record, "cutoff", options->cutoff, "angstrom");
    gg_add_boolean(record, "shifted", options->shifted);
    gg_add_boolean(record, "tail", options->tail);
    gg_add_number(record, "temperature", options->temperature, "K");
    gg_add_number(record, "access_limit",
                  isinf(options->access_limit) ? NAN : options->access_limit, KJ_PER_MOL);
    work->list = gg_add_list(record, "guests", "guest");
}

gridgen_status gg_add_adsorption(const gg_framework *framework, const gg_energy_options *options,
                                 gg_backend *backend, gridgen_result *result, gridgen_error *err)
{
    gg_guests guests;
    GG_TRY(gg_guests_find(options->guests, &options->force_field, &guests, err));
    adsorption work = {.backend = backend};
    gg_brick_lattice lattice = {0};
    gridgen_status status = gg_host_build(&work.host, framework, options, &guests, err);
    if (status == GRIDGEN_OK)
        status = gg_brick_lattice_build(&lattice, &framework->cell,
                                        spacing_for(guests.items, guests.count), GG_BYTES_PER_BRICK,
                                        err);
    if (status == GRIDGEN_OK) {
        describe_settings(&work, &guests, result);
        status = run_passes(&work, &lattice, &guests, err);
    }
    if (work.has_own_spheres)
        gg_warn_if_too_oblique_to_block(&framework->cell, &work.warnings);
    gg_add_warnings(result, &work.warnings);
    gg_warnings_free(&work.warnings);
    gg_brick_lattice_free(&lattice);
    gg_host_free(&work.host);
    return status;
}

static void add_guest_columns(gridgen_result *columns, const gg_guests *guests, int guest,
                              const char *const *keys)
{
    for (; *keys; keys++)
        gg_add_text(columns, gg_result_format(columns, "%s_%s", guests->items[guest].name, *keys),
                    gg_result_format(columns, "adsorption/guests/%d/%s", guest, *keys));
}

gridgen_status gg_add_adsorption_columns(const gg_energy_options *options, gridgen_result *columns,
                                         gridgen_error *err)
{
    gg_guests guests;
    GG_TRY(gg_guests_find(options->guests, &options->force_field, &guests, err));
    gg_add_text(columns, "force_field", "adsorption/force_field");
    if (gg_has_molecules(&guests))
        gg_add_text(columns, "charges", "adsorption/charges");
    gg_add_text(columns, "cutoff", "adsorption/cutoff");
    gg_add_text(columns, "temperature", "adsorption/temperature");
    for (int n = 0; n < guests.count; n++)
        if (is_helium(&guests.items[n]))
            gg_add_text(columns, VOID_FRACTION, "adsorption/" VOID_FRACTION);
    for (int n = 0; n < guests.count; n++) {
        add_guest_columns(
            columns, &guests, n,
            GG_CHOICES("boltzmann", "henry", "total_henry", "energy", "heat", "lowest_energy"));
        if (options->barrier && !gg_is_molecule(&guests.items[n]))
            add_guest_columns(columns, &guests, n, GG_CHOICES("percolation_energy", "barrier"));
    }
    return GRIDGEN_OK;
}
