/* Reading the attributes and small datasets of a stored field, which may be damaged. No message
 * names the file. */
#ifndef GG_STORE_H5_READ_H
#define GG_STORE_H5_READ_H

#include "store/h5.h"

/* The failure for a `part` of the file that is missing or holds impossible values. */
static inline gridgen_status gg_h5_damaged(const char *part, gridgen_error *err)
{
    return gg_bad_input(err, "the file is damaged at %s; make it again with `gridgen run`", part);
}

/* A scalar attribute of the root. False if there is none of that name and type. */
bool gg_h5_read_attribute(gg_h5 *h5, const char *name, hid_t type, void *value);

/* The same for text, less any bytes that are not UTF-8. The caller frees `*text`. */
gridgen_status gg_h5_read_text(gg_h5 *h5, const char *name, char **text, gridgen_error *err);

/* Rank -1 if there is no such dataset. */
gg_h5_shape gg_h5_shape_of(gg_h5 *h5, const char *name);

bool gg_h5_has_shape(gg_h5 *h5, const char *name, gg_h5_shape expected);

/* Reads a dataset of one or two axes. It must have this `shape`, and values within the limit on
 * coordinates. */
gridgen_status gg_h5_read_numbers(gg_h5 *h5, const char *name, gg_h5_shape shape, double *values,
                                  gridgen_error *err);

#endif
