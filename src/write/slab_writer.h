/* Writes a slab while the caller computes the next. */
#ifndef GG_WRITE_SLAB_WRITER_H
#define GG_WRITE_SLAB_WRITER_H

#include <pthread.h>

#include "write/field_file.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    gg_field_file *file;
    bool in_background;

    bool is_writing;
    pthread_t thread;
    gg_slab slab;
    gg_status status;
    gg_error err;
} gg_slab_writer;

/* The bank into which the next slab may go. */
int gg_slab_writer_free_bank(const gg_slab_writer *writer);

/* Waits for the slab before, whose failure it reports, and starts on this one. */
gg_status gg_slab_writer_put(gg_slab_writer *writer, const gg_slab *slab, gg_error *err);

/* Waits for the last slab. Call it whatever has happened: a failed `status` is passed on. */
gg_status gg_slab_writer_finish(gg_slab_writer *writer, gg_status status, gg_error *err);

#endif
