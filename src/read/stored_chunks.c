#include "read/stored_chunks.h"

#include <stdlib.h>

#include "base/limits.h"
#include "kernels/scalar.h"

static bool is_compressed(hid_t properties)
{
    int count = H5Pget_nfilters(properties);
    return count > 1 || (count == 1 && H5Pget_filter2(properties, 0, NULL, NULL, NULL, 0, NULL,
                                                      NULL) != H5Z_FILTER_SHUFFLE);
}

static bool has_every_chunk(hid_t dataset, hid_t space, hid_t properties, gg_chunk_layout *layout)
{
    hsize_t size[3], most[3], expected = 1, stored;
    if (H5Sget_simple_extent_dims(space, size, most) != 3 ||
        H5Pget_chunk(properties, 3, layout->shape) != 3)
        return false;
    for (int k = 0; k < 3; k++) {
        if (layout->shape[k] == 0 || layout->shape[k] > most[k])
            return false;
        expected *= GG_DIVIDE_UP(size[k], layout->shape[k]);
        layout->bytes *= layout->shape[k];
    }
    return H5Dget_num_chunks(dataset, space, &stored) >= 0 && stored == expected &&
           (is_compressed(properties) || H5Dget_storage_size(dataset) >= expected * layout->bytes);
}

bool gg_chunk_layout_read(gg_h5 *h5, hid_t dataset, gg_chunk_layout *layout)
{
    hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    hid_t properties = H5Dget_create_plist(dataset);
    layout->bytes = H5Tget_size(type);
    bool is_sound =
        layout->bytes <= sizeof(double) && (H5Pget_layout(properties) != H5D_CHUNKED ||
                                            has_every_chunk(dataset, space, properties, layout));
    gg_h5_close(h5, properties);
    gg_h5_close(h5, space);
    gg_h5_close(h5, type);
    return is_sound;
}

gg_status gg_chunk_check(gg_chunk_layout *layout, hid_t dataset, const hsize_t point[3],
                         gg_error *err)
{
    hsize_t corner[3], number = 0, size;
    for (int k = 0; k < 3; k++) {
        corner[k] = point[k] - point[k] % layout->shape[k];
        number = number * (GG_MAX_AXIS_POINTS + 1) + corner[k];
    }
    if (layout->checked == number + 1)
        return GG_OK;
    layout->checked = number + 1;

    /* No filter doubles a chunk. HDF5 1.10 tells a chunk's marks only along with its bytes. */
    if (H5Dget_chunk_storage_size(dataset, corner, &size) < 0 || size == 0 ||
        size > 2 * layout->bytes + 1024)
        return GG_BAD_INPUT;
    void *bytes = malloc(size);
    if (!bytes)
        return gg_out_of_memory(err);
    uint32_t skipped_filters;
    bool is_read = H5Dread_chunk(dataset, H5P_DEFAULT, corner, &skipped_filters, bytes) >= 0;
    free(bytes);
    return is_read && (skipped_filters == 0 || size == layout->bytes) ? GG_OK : GG_BAD_INPUT;
}
