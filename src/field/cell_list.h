/* A framework's atoms, sorted into bins of its reduced cell. kernels/geometry/cell_list.h searches
 * them. */
#ifndef GG_FIELD_CELL_LIST_H
#define GG_FIELD_CELL_LIST_H

#include "base/progress.h"
#include "crystal/framework.h"
#include "kernels/geometry/cell_list.h"

typedef struct {
    gg_lattice lattice;
    int32_t *start;        /* owned; one per bin, and one more */
    gg_binned_atom *atoms; /* owned */
} gg_cell_list;

/* Lists the atoms that block. `cell` is the framework's own or a rotated copy; positions and the
 * reduced cell are in its frame. The caller frees `bins`, after a failure too. */
gridgen_status gg_cell_list_build(const gg_framework *framework, const gg_matrix *cell,
                                  gg_cell_list *bins, gridgen_error *err);

/* The same with about `bin_count` bins; with 0, as many as suit a search for the nearest atom. */
gridgen_status gg_cell_list_build_with(const gg_framework *framework, const gg_matrix *cell,
                                       double bin_count, gg_cell_list *bins, gridgen_error *err);

/* Which of the atoms that lie inside another are dropped. */
typedef enum {
    /* Those at least 0.001 Å inside the largest atom of a crowded bin. Culling by distance would
     * keep them all. This is quick, and drops no atom that could tie for the nearest in float32. */
    GG_DROP_IN_CROWDED_BINS,
    /* All that stick out of another by less than 1e-7 Å. Of equal atoms at one place, the first
     * stays. */
    GG_DROP_ALL_BURIED,
} gg_buried_atoms;

/* `framework` is the one that the list was built from. The atoms that stay keep their indices.
 * If `progress` is cancelled, some buried atoms stay too. */
void gg_cell_list_drop_buried(gg_cell_list *bins, const gg_framework *framework,
                              gg_buried_atoms which, const gg_progress *progress);

/* Safe on a zeroed struct. */
void gg_cell_list_free(gg_cell_list *bins);

static inline size_t gg_bin_count(const gg_cell_list *bins)
{
    const int32_t *along = bins->lattice.bins;
    return (size_t)along[0] * (size_t)along[1] * (size_t)along[2];
}

static inline gg_bin_table gg_cell_list_table(const gg_cell_list *bins)
{
    return (gg_bin_table){bins->start, bins->atoms};
}

#endif
