/* Writing gridgen's HDF5 format, which gridgen-output(5) describes, with its sidecar.
 * Threads may write different files side by side. */
#ifndef GG_STORE_FIELD_FILE_H
#define GG_STORE_FIELD_FILE_H

#include "crystal/structure.h"
#include "store/chunks.h"
#include "store/outputs.h"

#define GG_FIELD_EXTENSION ".h5"
#define GG_FORMAT_NAME "gridgen"
enum { GG_FORMAT_VERSION = 1 };

/* All borrowed until the file is finished. */
typedef struct {
    const char *path;
    const gg_framework *framework;
    const gridgen_grid *grid;
    const gridgen_result *result; /* with the settings, the warnings and any descriptors */
    const gridgen_result *arrays; /* as a plan describes them; the distance is first */
    size_t array_count;
    bool has_view; /* and a sidecar */
    gg_compression compression;
} gg_field_contents;

typedef struct {
    const gg_field_contents *contents;
    gg_h5 h5;
    bool is_open;
    hid_t *datasets;   /* owned; one for each array */
    gg_chunks *chunks; /* NULL without compression */

    /* Without compression, HDF5 only lays the file out, and we write the values directly. */
    int descriptor; /* or -1 */
    off_t *offsets; /* owned; of each array */
} gg_field_file;

/* With less disk space than this, the file is refused. It needs neither the result nor the
 * arrays' descriptions. */
uint64_t gg_field_file_least_bytes(const gg_field_contents *contents);

/* Adds the file and its sidecar to `outputs`, and writes everything but the arrays' values. The
 * caller finishes `file`, after a failure too. */
gridgen_status gg_field_file_begin(gg_field_file *file, const gg_field_contents *contents,
                                   gg_outputs *outputs, gridgen_error *err);

gridgen_status gg_field_file_write(gg_field_file *file, const gg_stored_slab *slab,
                                   gridgen_error *err);

/* Closes the file, which is whole if this gives GRIDGEN_OK. A failed `status` is passed on. */
gridgen_status gg_field_file_finish(gg_field_file *file, gridgen_status status, gridgen_error *err);

#endif
