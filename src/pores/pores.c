/* One analysis. The backend finds the links, which are the windows with the maxima on their two
 * sides. The host makes a graph of them, and finds each probe's regions in it. The backend then
 * measures those. */
#include "pores/pores.h"

#include <stdlib.h>

#include "pores/analysis.h"
#include "pores/blocking.h"
#include "pores/pore_graph.h"
#include "pores/region_maps.h"

gridgen_status gg_host_octree(gg_analysis *analysis, gridgen_error *err)
{
    if (analysis->octree.space.tiles)
        return GRIDGEN_OK;
    if (analysis->backend->gpu)
        return gg_gpu_fetch_octree(analysis, err);
    if (gg_octree_build(&analysis->atoms, &analysis->backend->pool, &analysis->octree))
        return GRIDGEN_OK;
    return gg_analysis_stopped(analysis, err);
}

/* The diameters and the pore graph. They need the windows' positions, which only the links have. */
static gridgen_status describe_graph(gg_analysis *analysis, const gg_link *links, gg_pores *pores,
                                     gridgen_error *err)
{
    gg_graph_diameters(&analysis->graph, pores);
    if (!gg_place_diameters(analysis, links, pores))
        return gg_analysis_stopped(analysis, err);
    return analysis->options->graph ? gg_find_pore_graph(analysis, links, pores, err) : GRIDGEN_OK;
}

static gridgen_status build_graph(gg_analysis *analysis, gg_pores *pores, gridgen_error *err)
{
    gg_link *links = NULL;
    size_t count = 0;
    gridgen_status status = (analysis->backend->gpu ? gg_gpu_find_links : gg_cpu_find_links)(
        analysis, &links, &count, err);
    if (status == GRIDGEN_OK &&
        !gg_graph_build(&analysis->atoms.cell_list.lattice, &analysis->framework->cell, links,
                        count, &analysis->backend->pool, &analysis->graph))
        status = gg_analysis_stopped(analysis, err);
    if (status == GRIDGEN_OK)
        status = describe_graph(analysis, links, pores, err);
    free(links);
    GG_TRY(status);
    analysis->region = calloc((size_t)analysis->graph.cavities.count + 1, sizeof *analysis->region);
    return analysis->region ? GRIDGEN_OK : gg_analysis_stopped(analysis, err);
}

static int larger_region_first(const void *left, const void *right)
{
    const gg_region *a = left, *b = right;
    const double keys[][2] = {{a->fraction, b->fraction}, {a->area, b->area}, {a->lcd, b->lcd}};
    for (size_t n = 0; n < GG_COUNT(keys); n++)
        if (keys[n][0] != keys[n][1])
            return keys[n][0] > keys[n][1] ? -1 : 1;
    return a->dimensionality != b->dimensionality ? b->dimensionality - a->dimensionality
                                                  : a->number - b->number;
}

static gridgen_status describe_probe(gg_analysis *analysis, gg_pores *pores,
                                     gg_probe_result *result, gridgen_error *err)
{
    gg_thread_pool *pool = &analysis->backend->pool;
    gg_probe_map map;
    if (!gg_graph_regions(&analysis->graph, pool->progress, analysis->region, &map, result))
        return gg_analysis_stopped(analysis, err);
    GG_TRY(gg_measure_probe(analysis, &map, pores, result, err));
    if (analysis->options->distribution)
        GG_TRY(gg_measure_distribution(analysis, result, err));
    if (analysis->options->blocking)
        GG_TRY(gg_block_pockets(analysis, &map, result, err));
    if (!gg_parallel_sort(pool, result->regions, result->region_count, sizeof *result->regions,
                          larger_region_first) ||
        (analysis->options->keeps_regions &&
         !gg_region_maps_add(&pores->region_maps, &map, result)))
        return gg_analysis_stopped(analysis, err);
    return GRIDGEN_OK;
}

static gridgen_status analyse(gg_analysis *analysis, gg_pores *pores, gridgen_error *err)
{
    const gg_pore_options *options = analysis->options;
    pores->probes = calloc(options->probe_count + 1, sizeof *pores->probes);
    if (!pores->probes || !gg_pore_atoms_build(analysis->framework, &analysis->backend->pool,
                                               analysis->backend->simd, &analysis->atoms))
        return gg_analysis_stopped(analysis, err);
    pores->probe_count = options->probe_count;
    GG_TRY(gg_pores_check_memory((size_t)analysis->atoms.cell_list.lattice.atom_count, err));

    GG_TRY(build_graph(analysis, pores, err));
    for (size_t n = 0; n < pores->probe_count; n++) {
        pores->probes[n].radius = options->probes[n];
        GG_TRY(describe_probe(analysis, pores, &pores->probes[n], err));
    }
    if (pores->region_maps)
        pores->region_maps->key = gg_region_maps_key(analysis->framework, options);
    return GRIDGEN_OK;
}

gridgen_status gg_pores_analyse(const gg_framework *framework, const gg_pore_options *options,
                                gg_backend *backend, gg_pores *pores, gridgen_error *err)
{
    *pores =
        (gg_pores){.has_distribution = options->distribution, .has_blocking = options->blocking};
    gg_analysis analysis = {.framework = framework, .options = options, .backend = backend};
    gridgen_status status = analyse(&analysis, pores, err);
    gg_surface_free(&analysis.surface);
    gg_octree_free(&analysis.octree);
    free(analysis.region);
    gg_graph_free(&analysis.graph);
    gg_pore_atoms_free(&analysis.atoms);
    return status;
}

void gg_pores_free(gg_pores *pores)
{
    for (size_t n = 0; n < pores->probe_count; n++) {
        gg_probe_result *probe = &pores->probes[n];
        free(probe->regions);
        free(probe->distribution.diameter);
        free(probe->distribution.fraction);
        free(probe->distribution.centre_fraction);
        free(probe->blocking);
    }
    free(pores->probes);
    gg_pore_graph_free(&pores->graph);
    gg_region_maps_free(pores->region_maps);
    *pores = (gg_pores){0};
}
