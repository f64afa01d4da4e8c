/* Each point's channel or pocket as a quantity of plans. */
#include "pores/labels.h"

#include "api/quantity.h"

/* Takes the regions that the context's last analysis left, if they are of this structure and these
 * probes. Otherwise it analyses the pores. After a success the caller owns `*regions`. */
static gridgen_status find_regions(const gg_plan_request *request, gg_backend *backend,
                                   gg_region_maps **regions, gridgen_error *err)
{
    const gg_framework *framework = &request->structure->framework;
    gg_pore_options wanted = {.probe_count = (size_t)request->options->probes.count,
                              .keeps_regions = true};
    memcpy(wanted.probes, request->options->probes.values, sizeof wanted.probes);
    *regions = request->context->regions;
    request->context->regions = NULL;
    if (*regions && (*regions)->key == gg_region_maps_key(framework, &wanted))
        return GRIDGEN_OK;

    gg_region_maps_free(*regions);
    *regions = NULL;
    gg_pores pores;
    const gridgen_status status = gg_pores_analyse(framework, &wanted, backend, &pores, err);
    if (status == GRIDGEN_OK) {
        *regions = pores.region_maps;
        pores.region_maps = NULL;
    }
    gg_pores_free(&pores);
    return status;
}

static gridgen_status open_labels(void *state, gg_plan_request *request, gg_backend *backend,
                                  gridgen_error *err)
{
    if (!gg_plan_wants_labels(request))
        return GRIDGEN_OK;
    gg_region_maps *regions;
    GG_TRY(find_regions(request, backend, &regions, err));
    for (size_t n = 0; n < regions->probe_count; n++)
        gg_plan_add_array(request, gg_result_format(request->arrays, "pores/probe_%zu/label", n),
                          true, NULL);
    return gg_labels_open(state, &request->structure->framework, regions, request->grid, backend,
                          err);
}

static gridgen_status fill_labels(void *state, gg_backend *backend, const gg_planes_to_fill *planes,
                                  gridgen_error *err)
{
    return gg_labels_fill(state, backend, planes->first, planes->count, planes->distance,
                          planes->arrays, planes->memory, err);
}

static void close_labels(void *state, gg_backend *backend)
{
    gg_labels_close(state, backend);
}

const gg_quantity gg_labels_quantity = {
    .names = GG_CHOICES("labels"),
    .state_size = sizeof(gg_labels),
    .open = open_labels,
    .fill = fill_labels,
    .close = close_labels,
};
