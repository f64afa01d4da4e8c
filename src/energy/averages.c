#include "energy/averages.h"

#include <stdlib.h>

#include "energy/access.h"
#include "energy/integral.h"
#include "energy/lowest.h"
#include "energy/shut_sites.h"

enum { MOST_AVERAGES = GG_PASS_GUESTS + 1 };

typedef struct {
    gg_integral total, open; /* the second only if the cell is partly open */
    gg_access access;
} guest_state;

/* NULL if nothing is open. */
static gg_integral *open_integral(guest_state *guest)
{
    if (guest->access.openness == GG_NONE_OPEN)
        return NULL;
    return guest->access.openness == GG_ALL_OPEN ? &guest->total : &guest->open;
}

/* Summarises every brick of level 0 for each guest. A brick whose points are all at ten times the
 * limit has no floor under the limit, so rough energies will do there. */
static gridgen_status sample_whole_cell(gg_sampler *sampler, double limit,
                                        const gg_averages *averages, guest_state *guests, int count,
                                        gridgen_error *err)
{
    gg_brick_list *lists[MOST_AVERAGES];
    for (int n = 0; n < count; n++) {
        const gg_weighting weighting = {
            .energies = averages[n].energies,
            .averaged = averages[n].averaged,
            .beta = (float)(1 / (GG_GAS_CONSTANT * averages[n].temperature)),
            .limit = INFINITY};
        gg_brick_list *list = lists[n] = &guests[n].total.list;
        list->weighting = gg_sampler_add_weighting(
            sampler, isinf(limit) ? weighting : gg_access_weighting(weighting, limit, 0));
        if (!gg_array_reserve(list->items, list->capacity, sampler->lattice->count))
            return gg_out_of_memory(err);
        for (size_t key = 0; key < sampler->lattice->count; key++)
            gg_brick_list_add(list, key, GG_EVERY_POINT);
    }
    sampler->ceiling = 10 * (float)(isinf(limit) ? 100 : fmax(100, limit));
    const gridgen_status status = gg_sample_lists(sampler, lists, count, err);
    sampler->ceiling = 0;
    return status;
}

/* Starts the integral over the open voxels. A brick that is open throughout keeps its summary,
 * unless the points above the limit have to be left out. */
static gridgen_status list_open_bricks(gg_sampler *sampler, guest_state *guest, gridgen_error *err)
{
    const gg_brick_list *whole = &guest->total.list;
    gg_weighting weighting = sampler->weightings[whole->weighting];
    weighting.limit = (float)guest->access.limit;
    guest->open.list.weighting = gg_sampler_add_weighting(sampler, weighting);
    for (size_t key = 0; key < whole->count; key++) {
        const uint64_t mask = guest->access.open[key];
        gg_listed_brick *brick = mask ? gg_brick_list_add(&guest->open.list, key, mask) : NULL;
        if (mask && !brick)
            return gg_out_of_memory(err);
        if (mask == GG_EVERY_POINT && guest->access.is_limit_far)
            *brick = whole->items[key];
    }
    return GRIDGEN_OK;
}

static gridgen_status integrate(gg_sampler *sampler, const gg_energy_options *options,
                                guest_state *guests, int count, gridgen_error *err)
{
    gg_access *accesses[MOST_AVERAGES];
    gg_integral *integrals[2 * MOST_AVERAGES];
    int integral_count = 0;
    for (int n = 0; n < count; n++) {
        guests[n].access = (gg_access){.whole = &guests[n].total.list,
                                       .limit = options->access_limit,
                                       .tolerance = options->blocking ? 1e-10 : 5e-4};
        accesses[n] = &guests[n].access;
    }
    if (isfinite(options->access_limit))
        GG_TRY(gg_find_access(sampler, accesses, count, err));
    for (guest_state *guest = guests; guest < guests + count; guest++) {
        integrals[integral_count++] = &guest->total;
        if (guest->access.openness == GG_PARTLY_OPEN) {
            GG_TRY(list_open_bricks(sampler, guest, err));
            integrals[integral_count++] = &guest->open;
        }
    }
    return gg_integrate(sampler, integrals, integral_count, err);
}

static gridgen_status store_averages(gg_sampler *sampler, guest_state *guests,
                                     gg_averages *averages, int count, gridgen_error *err)
{
    gg_lowest_site sites[GG_PASS_GUESTS];
    gg_averages *owners[GG_PASS_GUESTS];
    int site_count = 0;
    for (int n = 0; n < count; n++) {
        const gg_integral *open = open_integral(&guests[n]);
        gg_averages *own = &averages[n];
        own->log_open = open ? gg_log_mean_weight(sampler, open) : -INFINITY;
        own->log_total = fmax(own->log_open, gg_log_mean_weight(sampler, &guests[n].total));
        own->energy = own->lowest_energy = NAN;
        gg_copy((const double[]){NAN, NAN, NAN}, own->lowest_position);
        if (!open || isinf(own->log_open) || own->wants_weights_only)
            continue;
        own->energy = open->energy;
        sites[site_count].list = &open->list;
        owners[site_count++] = own;
    }
    GG_TRY(gg_find_lowest_sites(sampler, sites, site_count, err));
    for (int n = 0; n < site_count; n++) {
        owners[n]->lowest_energy = sites[n].energy;
        gg_copy(sites[n].position, owners[n]->lowest_position);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_find_averages(gg_sampler *sampler, const gg_host *host, gg_averages *averages,
                                int count, gridgen_error *err)
{
    const gg_energy_options *options = host->options;
    guest_state guests[MOST_AVERAGES] = {0};
    gridgen_status status =
        sample_whole_cell(sampler, options->access_limit, averages, guests, count, err);
    if (status == GRIDGEN_OK)
        status = integrate(sampler, options, guests, count, err);
    if (status == GRIDGEN_OK)
        status = store_averages(sampler, guests, averages, count, err);
    for (int n = 0; n < count; n++) {
        gg_averages *own = &averages[n];
        if (status == GRIDGEN_OK && options->blocking && !own->wants_weights_only)
            status = gg_block_shut_sites(sampler, &host->framework->cell, &guests[n].access,
                                         own->log_open, &own->spheres, &own->sphere_count, err);
        free(guests[n].total.list.items);
        free(guests[n].open.list.items);
        free(guests[n].access.open);
    }
    return status;
}
