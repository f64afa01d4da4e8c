/* Reading back the HDF5 files that gridgen writes. */
#ifndef GG_STORE_STORED_H
#define GG_STORE_STORED_H

#include "base/grid.h"
#include "crystal/structure.h"
#include "store/fields.h"
#include "store/stored_chunks.h"

enum { GG_STORED_CACHE_BYTES = 16 << 20 }; /* four times the largest chunk that gridgen writes */

typedef struct {
    const char *path; /* borrowed */
    gg_h5 h5;         /* stays open, for the field's values */
    gg_field_list fields;
    size_t chosen; /* the field that is read: at first, the distance */
    hid_t dataset;
    gg_chunk_layout chunks; /* of that field */
    bool is_open;
    int32_t format_version;
    char *generator, *settings;
    gg_framework framework;
    gridgen_grid grid;
    bool has_nearest;
    size_t labelled_probes;                /* how many have labels: all or none */
    size_t blocked_probes, blocked_guests; /* how many have blocking spheres: all or none */
} gg_stored;

/* True if the file's name ends in .h5 or .hdf5. */
bool gg_stored_is_named(const char *path);

/* Reads all but the field's values. A file that is not gridgen's, is damaged or has a newer format
 * is bad input, and the message names it. The caller closes `stored`, after a failure too. */
gridgen_status gg_stored_open(const char *path, gg_stored *stored, gridgen_error *err);

/* Adds the path of each array on the grid, such as "/energy/CH4", to a list of a result. */
void gg_stored_list_arrays(const gg_stored *stored, gridgen_result *list);

/* Chooses which of the `fields` gg_stored_read_field reads. The message names the file. */
gridgen_status gg_stored_choose_field(gg_stored *stored, size_t field, gridgen_error *err);

/* Along each axis, every stride-th point of the grid from the first. */
typedef struct {
    hsize_t first[3], stride[3], count[3];
} gg_stored_points;

/* Fills `values` with finite numbers, c varying fastest. The message names the file. */
gridgen_status gg_stored_read_field(gg_stored *stored, const gg_stored_points *points,
                                    float *values, gridgen_error *err);

/* The guest of a set of blocking spheres, or NULL for a probe's. The probes' sets come first. */
const char *gg_stored_blocked_guest(const gg_stored *stored, size_t set);

/* Rows of fractional centre and radius. The caller frees `*rows`, after a failure too.
 * The message names the file. */
gridgen_status gg_stored_read_blocking(gg_stored *stored, size_t set, double **rows, size_t *count,
                                       gridgen_error *err);

/* As a result holds it, but of the cavities and windows only `frac` and `diameter`. NULL if the
 * file has none. The caller frees `*graph`. The message names the file. */
gridgen_status gg_stored_read_graph(gg_stored *stored, gridgen_result **graph, gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_stored_close(gg_stored *stored);

#endif
