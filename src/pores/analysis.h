/* What the stages of one analysis share. */
#ifndef GG_PORES_ANALYSIS_H
#define GG_PORES_ANALYSIS_H

#include "kernels/geometry/pores/sizes.h"
#include "kernels/geometry/pores/volumes.h"
#include "pores/graph.h"
#include "pores/memory.h"
#include "pores/surface.h"

typedef struct {
    const gg_framework *framework;
    const gg_pore_options *options;
    gg_backend *backend;
    gg_pore_atoms atoms;
    gg_octree octree;   /* the host's; beside a GPU, gg_host_octree fetches it on demand */
    gg_surface surface; /* of the probe that the CPU measured last */
    gg_graph graph;
    int32_t *region; /* of each cavity, for the probe in hand */
} gg_analysis;

/* The status for a stage that has returned false: it was cancelled, or ran out of memory. */
static inline gridgen_status gg_analysis_stopped(const gg_analysis *analysis, gridgen_error *err)
{
    return gg_pores_stopped(analysis->backend->pool.progress, analysis->framework->atom_count,
                            gg_octree_bytes(&analysis->octree), err);
}

/* Makes sure that analysis->octree is there, by building it or by fetching the GPU's. A fetched one
 * has only its space, its routines and the count of its tiles. */
gridgen_status gg_host_octree(gg_analysis *analysis, gridgen_error *err);

/* The parallel stages, on the CPU (cpu.c) or the backend's GPU (cuda.c). Both run the geometry of
 * kernels/geometry/pores/, and only the links and a few sums come back to the host. */

/* Builds the tiles, and gives every window with its maxima, in any order. The caller frees
 * `*links`. */
gridgen_status gg_cpu_find_links(gg_analysis *analysis, gg_link **links, size_t *count,
                                 gridgen_error *err);
gridgen_status gg_gpu_find_links(gg_analysis *analysis, gg_link **links, size_t *count,
                                 gridgen_error *err);

/* Sets analysis->octree to a copy of the GPU's, which the GPU's workspace owns. */
gridgen_status gg_gpu_fetch_octree(gg_analysis *analysis, gridgen_error *err);

/* Adds one probe's areas and volumes to the task's sums. */
gridgen_status gg_cpu_measure(gg_analysis *analysis, const gg_probe_task *task, gridgen_error *err);
gridgen_status gg_gpu_measure(gg_analysis *analysis, const gg_probe_task *task, gridgen_error *err);

/* Adds to the task's histograms, for the probe that was measured last. The arrays of that probe's
 * map must be unchanged. */
gridgen_status gg_cpu_count_sizes(gg_analysis *analysis, const gg_size_task *task,
                                  gridgen_error *err);
gridgen_status gg_gpu_count_sizes(gg_analysis *analysis, const gg_size_task *task,
                                  gridgen_error *err);

/* Sets the void fraction, and the volumes and areas of a `result` that has its regions. */
gridgen_status gg_measure_probe(gg_analysis *analysis, const gg_probe_map *map, gg_pores *pores,
                                gg_probe_result *result, gridgen_error *err);

/* Sets the distribution of the probe that was measured last. */
gridgen_status gg_measure_distribution(gg_analysis *analysis, gg_probe_result *result,
                                       gridgen_error *err);

#endif
