#include "store/h5_read.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

bool gg_h5_read_attribute(gg_h5 *h5, const char *name, hid_t type, void *value)
{
    hid_t attribute = H5Aopen(h5->file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool is_read = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    gg_h5_close(h5, space);
    gg_h5_close(h5, attribute);
    return is_read;
}

gridgen_status gg_h5_read_text(gg_h5 *h5, const char *name, char **text, gridgen_error *err)
{
    char *stored = NULL;
    hid_t type = gg_h5_text_type(h5);
    bool is_read = gg_h5_read_attribute(h5, name, type, &stored);
    gg_h5_close(h5, type);
    if (!is_read)
        return gg_h5_damaged(name, err);
    *text = strdup(stored ? stored : "");
    H5free_memory(stored);
    if (!*text)
        return gg_out_of_memory(err);
    gg_text_keep_utf8(*text);
    return GRIDGEN_OK;
}

gg_h5_shape gg_h5_shape_of(gg_h5 *h5, const char *name)
{
    gg_h5_shape shape = {.rank = -1};
    hid_t dataset = H5Dopen2(h5->file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    if (H5Sget_simple_extent_ndims(space) <= (int)GG_COUNT(shape.size))
        shape.rank = H5Sget_simple_extent_dims(space, shape.size, NULL);
    gg_h5_close(h5, space);
    gg_h5_close(h5, dataset);
    return shape;
}

bool gg_h5_has_shape(gg_h5 *h5, const char *name, gg_h5_shape expected)
{
    gg_h5_shape shape = gg_h5_shape_of(h5, name);
    return shape.rank == expected.rank && memcmp(shape.size, expected.size, sizeof shape.size) == 0;
}

gridgen_status gg_h5_read_numbers(gg_h5 *h5, const char *name, gg_h5_shape shape, double *values,
                                  gridgen_error *err)
{
    if (!gg_h5_has_shape(h5, name, shape))
        return gg_h5_damaged(name, err);
    hid_t dataset = H5Dopen2(h5->file, name, H5P_DEFAULT);
    hsize_t count = shape.size[0] * (shape.rank == 2 ? shape.size[1] : 1);
    /* HDF5 gives zeros for values that were never stored. */
    bool is_sound = (count == 0 || H5Dget_storage_size(dataset) > 0) &&
                    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
    gg_h5_close(h5, dataset);
    for (hsize_t n = 0; is_sound && n < count; n++)
        is_sound = fabs(values[n]) <= GG_MAX_COORDINATE;
    return is_sound ? GRIDGEN_OK : gg_h5_damaged(name, err);
}
