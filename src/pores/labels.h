/* Each grid point's channel or pocket, from the field's values at it. */
#ifndef GG_PORES_LABELS_H
#define GG_PORES_LABELS_H

#include "kernels/geometry/pores/labels.h"
#include "pores/octree.h"
#include "pores/region_maps.h"

/* Labels that are ready to be filled. They must not move while they are open. */
typedef struct {
    gg_region_maps *regions; /* owned */
    gg_pore_atoms atoms;     /* these two stay empty if no probe has two regions */
    gg_octree octree;
    gg_wrapped_grid grid;
    gg_label_table tables[GG_MAX_PROBES];
    struct gg_cuda_labels *on_gpu; /* from the first fill of a GPU's memory on */
} gg_labels;

/* Takes ownership of `regions`, which come from an analysis of this framework. The caller closes
 * `labels`, after a failure too. */
gridgen_status gg_labels_open(gg_labels *labels, const gg_framework *framework,
                              gg_region_maps *regions, const gridgen_grid *grid,
                              gg_backend *backend, gridgen_error *err);

/* Fills an int32 array for each probe, for the planes whose `distance` is given. All these are in a
 * GPU's `memory`, or in the host's if that is NULL. They are labelled where they are, since the
 * host's threads take less time than a copy to a GPU and back. */
gridgen_status gg_labels_fill(gg_labels *labels, gg_backend *backend, int32_t first_plane,
                              int32_t planes, const float *distance, void *const *arrays,
                              const gridgen_gpu_memory *memory, gridgen_error *err);

void gg_labels_close(gg_labels *labels, gg_backend *backend);

#endif
