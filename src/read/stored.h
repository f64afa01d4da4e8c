/* Reading back the HDF5 files that gridgen writes. */
#ifndef GG_READ_STORED_H
#define GG_READ_STORED_H

#include "crystal/framework.h"
#include "field/grid.h"
#include "write/h5.h"

typedef struct {
    gg_h5 h5; /* stays open, for the field's values */
    bool is_open;
    int32_t format_version;
    char *generator, *settings;
    gg_framework framework;
    gg_grid grid;
    bool has_nearest;
} gg_stored;

/* True if the file's name ends in .h5 or .hdf5. */
bool gg_stored_is_named(const char *path);

/* Reads all but the field's values. A file that is not gridgen's, is damaged or has a newer format
 * is bad input, and the message names it. The caller closes `stored`, after a failure too. */
gg_status gg_stored_open(const char *path, gg_stored *stored, gg_error *err);

/* Safe on a zeroed struct. */
void gg_stored_close(gg_stored *stored);

#endif
