/* Holds the memory of slabs, and writes one while the caller computes the next. */
#ifndef GG_STORE_SLAB_WRITER_H
#define GG_STORE_SLAB_WRITER_H

#include <pthread.h>

#include "store/field_file.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    gg_field_file *file;
    int32_t slab_planes; /* the most in a slab */
    bool in_background;

    void **buffers[2]; /* one is filled while the other is written; see gg_slab_writer_arrays */
    int next_buffer;
    bool is_writing;
    pthread_t thread;
    gg_stored_slab slab;
    gridgen_status status;
    gridgen_error err;
} gg_slab_writer;

/* Room for the next slab of each of the file's arrays, or NULL without memory. */
void *const *gg_slab_writer_arrays(gg_slab_writer *writer);

/* Waits for the slab before, whose failure it reports, and starts on the one in that room. */
gridgen_status gg_slab_writer_put(gg_slab_writer *writer, int32_t first_plane, int32_t planes,
                                  gridgen_error *err);

/* Waits for the last slab, and frees the memory. Call it whatever has happened: a failed `status`
 * is passed on. */
gridgen_status gg_slab_writer_finish(gg_slab_writer *writer, gridgen_status status,
                                     gridgen_error *err);

#endif
