/* The structure files that a batch is given: by name, in folders, or in a list. */
#ifndef GG_BATCH_INPUTS_H
#define GG_BATCH_INPUTS_H

#include <stdlib.h>
#include <sys/types.h>

#include "batch/passed_over.h"
#include "job/settings.h"

/* All zero for a file that is not there. */
typedef struct {
    dev_t device;
    ino_t inode;
} gg_file_id;

typedef struct {
    char *source; /* owned; the path as given */
    gg_file_id file, folder;
    struct gg_entry *entry;          /* its place in the history, once it has a name */
    size_t size;                     /* in bytes; 0 for a pipe */
    bool is_unnamed_pipe;            /* or device, found by a search: reading it may never end */
    size_t first_frame, frame_count; /* of the slice, once the file has been gone through */
} gg_input;

/* Start from {0}. */
typedef struct {
    gg_input *items; /* sorted by source, byte by byte; those of all shards */
    size_t count, capacity;
    uint64_t hash;    /* of the sources, and of any slice of frames */
    gg_input **by_id; /* the items, sorted by file and then by file name */
    gg_passed_over passed_over;
} gg_inputs;

/* Gathers `arguments` and the settings' list. A file that two paths reach under one name in one
 * folder counts once. The caller frees `inputs`, after a failure too. */
gridgen_status gg_inputs_gather(gg_inputs *inputs, char *const *arguments, int argument_count,
                                const gg_settings *settings, gridgen_error *err);

/* An input that is the same file as `path`, or NULL. With `needs_name`, under the same name. */
gg_input *gg_inputs_find(const gg_inputs *inputs, const char *path, bool needs_name);

/* Shards take the work in turn. A whole file's `turn` is its index among the sorted inputs. */
static inline bool gg_shard_has(gg_shard shard, size_t turn)
{
    return turn % (size_t)shard.count == (size_t)shard.index;
}

/* The turn of a frame of the file with the index `input`. It does not change as the file grows. */
static inline size_t gg_frame_turn(size_t input, size_t frame, gg_slice slice)
{
    return input + frame / (size_t)llabs(slice.step);
}

void gg_inputs_free(gg_inputs *inputs);

#endif
