/* The files of one result. They get their names together, and then the outdated files of the
 * earlier result are removed. */
#ifndef GG_STORE_OUTPUTS_H
#define GG_STORE_OUTPUTS_H

#include "store/pending.h"

/* Start from {0}. It may move, since its files do not. */
typedef struct {
    gg_pending **files; /* owned, with their paths; the main one first */
    size_t count, capacity;
    char **outdated; /* owned */
    size_t outdated_count, outdated_capacity;
} gg_outputs;

/* Adds a file that the caller then creates at `(*file)->path`. Takes `path`, which is NULL without
 * memory. */
gridgen_status gg_outputs_add(gg_outputs *outputs, char *path, gg_pending **file,
                              gridgen_error *err);

/* The same, and opens the file's stream for about `bytes`. */
gridgen_status gg_outputs_open(gg_outputs *outputs, char *path, uint64_t bytes, gg_pending **file,
                               gridgen_error *err);

/* Has the commit remove `path` if gridgen wrote it, and it is not among the files added so far.
 * Takes `path`, which is NULL without memory. */
gridgen_status gg_outputs_outdate(gg_outputs *outputs, char *path, gridgen_error *err);

/* Outdates the probes' blocking files of the field at `path`, and its sidecar if `with_sidecar`. */
gridgen_status gg_outputs_outdate_companions(gg_outputs *outputs, const char *path,
                                             bool with_sidecar, gridgen_error *err);

gridgen_status gg_outputs_commit(gg_outputs *outputs, gridgen_error *err);

/* Leaves nothing on disk that was not committed. Safe on a zeroed struct. */
void gg_outputs_free(gg_outputs *outputs);

#endif
