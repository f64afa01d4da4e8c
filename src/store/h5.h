/* HDF5 calls that remember their first failure, so that a writer reads as a plain list of steps and
 * checks once at the end. Nothing they write carries a time stamp. */
#ifndef GG_STORE_H5_H
#define GG_STORE_H5_H

#include <hdf5.h>
#include <stdbool.h>

#include "store/pending.h"

typedef struct {
    hid_t file;
    bool has_failed;
    int cause;         /* errno at the first failure; 0 if the library gave none */
    int machine_fault; /* EIO or ENOMEM, from any call up to the last that was checked; or 0 */
} gg_h5;

typedef struct {
    int rank; /* 0 for a scalar */
    hsize_t size[4];
} gg_h5_shape;

#define GG_H5_SHAPE(...) ((gg_h5_shape){(int)GG_COUNT(((hsize_t[]){__VA_ARGS__})), {__VA_ARGS__}})

/* HDF5 crashes when its own allocations fail, so this refuses to go on near `ulimit -v`. */
gridgen_status gg_h5_check_memory(gridgen_error *err);

/* The first failure in writing the file at `path`, if there was one. */
gridgen_status gg_h5_write_status(const gg_h5 *h5, const char *path, gridgen_error *err);

/* Creates the prepared `pending` as an HDF5 file. On success the caller calls gg_h5_finish. */
gridgen_status gg_h5_create(gg_h5 *h5, gg_pending *pending, gridgen_error *err);

/* A descriptor of the file, which the caller closes; or -1. */
int gg_h5_copy_descriptor(gg_h5 *h5);

/* Opens a file to read. The caller calls gg_h5_finish. */
void gg_h5_open(gg_h5 *h5, const char *path);

/* Closes the file, whose objects must all be closed. */
void gg_h5_finish(gg_h5 *h5);

/* Notes a negative result as a failure, and returns it. HDF5 refuses an identifier that is
 * negative, so the steps after a failure do no harm. */
hid_t gg_h5_check(gg_h5 *h5, hid_t result);

/* Closes an identifier of any kind. */
void gg_h5_close(gg_h5 *h5, hid_t id);

/* The caller closes what these return. `properties` is from gg_h5_dataset_properties, or
 * H5P_DEFAULT for a contiguous dataset. */
hid_t gg_h5_group(gg_h5 *h5, hid_t parent, const char *name);
hid_t gg_h5_space(gg_h5 *h5, gg_h5_shape shape);
hid_t gg_h5_dataset_properties(gg_h5 *h5);
hid_t gg_h5_dataset(gg_h5 *h5, hid_t parent, const char *name, hid_t type, gg_h5_shape shape,
                    hid_t properties);

/* Writes `count` entries along a dataset's first axis, in the dataset's own type. */
void gg_h5_write_rows(gg_h5 *h5, hid_t dataset, hsize_t first, hsize_t count, const void *values);

/* Creates, fills and closes a dataset. `units` may be NULL. */
void gg_h5_put(gg_h5 *h5, hid_t parent, const char *name, hid_t type, gg_h5_shape shape,
               const void *values, const char *units);

/* Scalar attributes. Text is variable-length UTF-8, which h5py reads as str. */
void gg_h5_put_attribute(gg_h5 *h5, hid_t object, const char *name, hid_t type, const void *value);
void gg_h5_put_attribute_as(gg_h5 *h5, hid_t object, const char *name, hid_t stored_type,
                            hid_t type, const void *value);
void gg_h5_put_text(gg_h5 *h5, hid_t object, const char *name, const char *text);

/* The caller closes it. */
hid_t gg_h5_text_type(gg_h5 *h5);

#endif
