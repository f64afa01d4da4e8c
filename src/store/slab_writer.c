#include "store/slab_writer.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "kernels/geometry/scalar.h"

enum { CACHE_LINE = 64 };

/* A buffer is one allocation: a pointer for each array, then the arrays, each on a cache line. */
void *const *gg_slab_writer_arrays(gg_slab_writer *writer)
{
    void ***buffer = &writer->buffers[writer->next_buffer];
    if (*buffer)
        return *buffer;
    const gg_field_contents *contents = writer->file->contents;
    const size_t values = (size_t)writer->slab_planes * gg_grid_plane_points(contents->grid);
    const size_t pointers = GG_DIVIDE_UP(contents->array_count * sizeof(void *), CACHE_LINE);
    const size_t each = GG_DIVIDE_UP(values * GG_VALUE_BYTES, CACHE_LINE);
    *buffer = aligned_alloc(CACHE_LINE, (pointers + contents->array_count * each) * CACHE_LINE);
    for (size_t n = 0; *buffer && n < contents->array_count; n++)
        (*buffer)[n] = (char *)*buffer + (pointers + n * each) * CACHE_LINE;
    return *buffer;
}

static void *write_slab(void *data)
{
    gg_slab_writer *writer = data;
    writer->status = gg_field_file_write(writer->file, &writer->slab, &writer->err);
    return NULL;
}

static gridgen_status wait_for_slab(gg_slab_writer *writer, gridgen_status status,
                                    gridgen_error *err)
{
    if (writer->is_writing)
        pthread_join(writer->thread, NULL);
    writer->is_writing = false;
    if (status != GRIDGEN_OK || writer->status == GRIDGEN_OK)
        return status;
    *err = writer->err;
    return writer->status;
}

gridgen_status gg_slab_writer_put(gg_slab_writer *writer, int32_t first_plane, int32_t planes,
                                  gridgen_error *err)
{
    GG_TRY(wait_for_slab(writer, GRIDGEN_OK, err));
    writer->slab = (gg_stored_slab){first_plane, planes, writer->buffers[writer->next_buffer]};
    const bool is_last = first_plane + planes == writer->file->contents->grid->shape[0];
    writer->is_writing = writer->in_background && !is_last &&
                         gg_thread_start(&writer->thread, write_slab, writer) == 0;
    if (!writer->is_writing)
        return gg_field_file_write(writer->file, &writer->slab, err);
    writer->next_buffer = !writer->next_buffer;
    return GRIDGEN_OK;
}

gridgen_status gg_slab_writer_finish(gg_slab_writer *writer, gridgen_status status,
                                     gridgen_error *err)
{
    status = wait_for_slab(writer, status, err);
    free(writer->buffers[0]);
    free(writer->buffers[1]);
    return status;
}
