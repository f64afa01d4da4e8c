#include "store/h5.h"

#include <errno.h>
#include <fcntl.h>

#include "base/machine.h"

/* errno is cleared after each call, so that what it holds belongs to the call just made. */
hid_t gg_h5_check(gg_h5 *h5, hid_t result)
{
    if (result < 0 && !h5->has_failed) {
        h5->has_failed = true;
        h5->cause = errno;
    }
    if (errno == EIO || (errno == ENOMEM && result < 0))
        h5->machine_fault = errno;
    errno = 0;
    return result;
}

gridgen_status gg_h5_check_memory(gridgen_error *err)
{
    const double needed = 24 << 20; /* its tables, its buffers, and the cache of a field's chunks */
    return gg_machine_address_space() >= needed ? GRIDGEN_OK : gg_out_of_memory(err);
}

gridgen_status gg_h5_write_status(const gg_h5 *h5, const char *path, gridgen_error *err)
{
    if (!h5->has_failed)
        return GRIDGEN_OK;
    return h5->cause == ENOMEM ? gg_out_of_memory(err) : gg_cannot_write(path, h5->cause, err);
}

void gg_h5_close(gg_h5 *h5, hid_t id)
{
    if (id > 0)
        gg_h5_check(h5, H5Idec_ref(id));
}

/* The caller closes the properties. */
static hid_t start_library(gg_h5 *h5)
{
    *h5 = (gg_h5){.file = H5I_INVALID_HID};
    H5dont_atexit(); /* after a failed write, HDF5's own clean-up crashes */
    gg_h5_check(h5, H5Eset_auto2(H5E_DEFAULT, NULL, NULL)); /* it would print its errors */
    hid_t access = gg_h5_check(h5, H5Pcreate(H5P_FILE_ACCESS));
    gg_h5_check(h5, H5Pset_fapl_sec2(access)); /* a plain descriptor, whatever HDF5_DRIVER says */
    /* Some cluster filesystems have no locks, and no file is changed once it has its name. */
    gg_h5_check(h5, H5Pset_file_locking(access, false, true));
    return access;
}

static hid_t timeless_properties(gg_h5 *h5, hid_t kind)
{
    hid_t properties = gg_h5_check(h5, H5Pcreate(kind));
    gg_h5_check(h5, H5Pset_obj_track_times(properties, false));
    return properties;
}

static bool create_file(const char *temporary, void *context)
{
    gg_h5 *h5 = context;
    hid_t access = start_library(h5), creation = timeless_properties(h5, H5P_FILE_CREATE);
    h5->file = gg_h5_check(h5, H5Fcreate(temporary, H5F_ACC_EXCL, creation, access));
    gg_h5_close(h5, creation);
    gg_h5_close(h5, access);
    errno = h5->cause;
    return h5->file >= 0;
}

gridgen_status gg_h5_create(gg_h5 *h5, gg_pending *pending, gridgen_error *err)
{
    GG_TRY(gg_h5_check_memory(err));
    return gg_pending_create(pending, create_file, h5, err);
}

int gg_h5_copy_descriptor(gg_h5 *h5)
{
    void *descriptor;
    if (gg_h5_check(h5, H5Fget_vfd_handle(h5->file, H5P_DEFAULT, &descriptor)) < 0)
        return -1;
    return (int)gg_h5_check(h5, fcntl(*(int *)descriptor, F_DUPFD_CLOEXEC, 0));
}

void gg_h5_open(gg_h5 *h5, const char *path)
{
    hid_t access = start_library(h5);
    h5->file = gg_h5_check(h5, H5Fopen(path, H5F_ACC_RDONLY, access));
    gg_h5_close(h5, access);
}

void gg_h5_finish(gg_h5 *h5)
{
    gg_h5_close(h5, h5->file);
    h5->file = H5I_INVALID_HID;
}

hid_t gg_h5_group(gg_h5 *h5, hid_t parent, const char *name)
{
    hid_t properties = timeless_properties(h5, H5P_GROUP_CREATE);
    hid_t group = gg_h5_check(h5, H5Gcreate2(parent, name, H5P_DEFAULT, properties, H5P_DEFAULT));
    gg_h5_close(h5, properties);
    return group;
}

hid_t gg_h5_space(gg_h5 *h5, gg_h5_shape shape)
{
    return gg_h5_check(h5, H5Screate_simple(shape.rank, shape.size, NULL));
}

hid_t gg_h5_dataset_properties(gg_h5 *h5)
{
    return timeless_properties(h5, H5P_DATASET_CREATE);
}

/* A small dataset lies in its header, which saves it a write of its own. */
static hid_t properties_for(gg_h5 *h5, hid_t type, hid_t space)
{
    const hssize_t most_bytes = 32 << 10;
    const hssize_t bytes = H5Sget_simple_extent_npoints(space) * (hssize_t)H5Tget_size(type);
    hid_t properties = gg_h5_dataset_properties(h5);
    if (bytes > 0 && bytes <= most_bytes)
        gg_h5_check(h5, H5Pset_layout(properties, H5D_COMPACT));
    return properties;
}

hid_t gg_h5_dataset(gg_h5 *h5, hid_t parent, const char *name, hid_t type, gg_h5_shape shape,
                    hid_t properties)
{
    hid_t space = gg_h5_space(h5, shape);
    hid_t own = properties == H5P_DEFAULT ? properties_for(h5, type, space) : H5I_INVALID_HID;
    hid_t dataset = gg_h5_check(h5, H5Dcreate2(parent, name, type, space, H5P_DEFAULT,
                                               own >= 0 ? own : properties, H5P_DEFAULT));
    gg_h5_close(h5, space);
    gg_h5_close(h5, own);
    return dataset;
}

void gg_h5_write_rows(gg_h5 *h5, hid_t dataset, hsize_t first, hsize_t count, const void *values)
{
    hid_t type = gg_h5_check(h5, H5Dget_type(dataset));
    hid_t whole = gg_h5_check(h5, H5Dget_space(dataset));
    gg_h5_shape shape = {0};
    shape.rank = (int)gg_h5_check(h5, H5Sget_simple_extent_dims(whole, shape.size, NULL));
    shape.size[0] = count;
    hid_t part = gg_h5_space(h5, shape);
    const hsize_t start[GG_COUNT(shape.size)] = {first};
    gg_h5_check(h5, H5Sselect_hyperslab(whole, H5S_SELECT_SET, start, NULL, shape.size, NULL));
    if (!h5->has_failed)
        gg_h5_check(h5, H5Dwrite(dataset, type, part, whole, H5P_DEFAULT, values));
    gg_h5_close(h5, part);
    gg_h5_close(h5, whole);
    gg_h5_close(h5, type);
}

void gg_h5_put(gg_h5 *h5, hid_t parent, const char *name, hid_t type, gg_h5_shape shape,
               const void *values, const char *units)
{
    hid_t dataset = gg_h5_dataset(h5, parent, name, type, shape, H5P_DEFAULT);
    if (shape.size[0] > 0 && !h5->has_failed)
        gg_h5_check(h5, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    if (units)
        gg_h5_put_text(h5, dataset, "units", units);
    gg_h5_close(h5, dataset);
}

void gg_h5_put_attribute(gg_h5 *h5, hid_t object, const char *name, hid_t type, const void *value)
{
    gg_h5_put_attribute_as(h5, object, name, type, type, value);
}

void gg_h5_put_attribute_as(gg_h5 *h5, hid_t object, const char *name, hid_t stored_type,
                            hid_t type, const void *value)
{
    hid_t space = gg_h5_space(h5, (gg_h5_shape){0});
    hid_t attribute =
        gg_h5_check(h5, H5Acreate2(object, name, stored_type, space, H5P_DEFAULT, H5P_DEFAULT));
    gg_h5_check(h5, H5Awrite(attribute, type, value));
    gg_h5_close(h5, attribute);
    gg_h5_close(h5, space);
}

hid_t gg_h5_text_type(gg_h5 *h5)
{
    hid_t type = gg_h5_check(h5, H5Tcopy(H5T_C_S1));
    gg_h5_check(h5, H5Tset_size(type, H5T_VARIABLE));
    gg_h5_check(h5, H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
}

void gg_h5_put_text(gg_h5 *h5, hid_t object, const char *name, const char *text)
{
    hid_t type = gg_h5_text_type(h5);
    gg_h5_put_attribute(h5, object, name, type, &text);
    gg_h5_close(h5, type);
}
