/* The one way gridgen writes a file: under a temporary name beside it, renamed when whole. */
#ifndef GG_STORE_PENDING_H
#define GG_STORE_PENDING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "store/disk.h"

/* Temporary files are called NAME.XXXXXXXX.part. */
#define GG_PENDING_SUFFIX ".part"

/* The length of NAME if `name`, which has no folder, is of that form; else 0. */
size_t gg_pending_target_length(const char *name);

/* Start from {0}, and do not move it until it is committed or discarded. */
typedef struct gg_pending {
    const char *path; /* borrowed; as the user knows it */
    char *target;     /* `path`, or the file that it is a link to */
    char *temporary;
    FILE *stream;       /* if opened by gg_pending_open */
    bool replaces_file; /* one was there when this was created */
    bool is_synced;
    bool holds_earlier; /* during a commit, `temporary` names the file that was replaced */
    struct gg_pending *next;
} gg_pending;

/* Makes a new file called `temporary`; false, with errno, if it cannot or the name is taken. */
typedef bool gg_file_creator(const char *temporary, void *context);

/* Makes missing folders, and checks that the disk has `bytes` free. The caller ends with
 * gg_pending_discard, whatever happens. Messages name the file. */
gridgen_status gg_pending_prepare(gg_pending *file, const char *path, uint64_t bytes,
                                  gridgen_error *err);

/* Has `create` make the temporary file of a prepared one. */
gridgen_status gg_pending_create(gg_pending *file, gg_file_creator *create, void *context,
                                 gridgen_error *err);

/* Both, for a file to be written through `file->stream`. Write errors show at the commit. */
gridgen_status gg_pending_open(gg_pending *file, const char *path, uint64_t bytes,
                               gridgen_error *err);

/* Fails if a write to the stream has, so that long work can stop before the commit. */
gridgen_status gg_pending_check(const gg_pending *file, gridgen_error *err);

/* Closes the file's stream, and has the kernel start writing it to the disk without waiting. */
gridgen_status gg_pending_start_sync(gg_pending *file, gridgen_error *err);

/* Closes the file's stream, and waits until it is on the disk. */
gridgen_status gg_pending_sync(gg_pending *file, gridgen_error *err);

/* Puts the files in place together: a signal or a failure leaves all of them renamed, or none. If
 * any replaces a file, all are synced first, so that a power cut leaves the old or the new. Those
 * that were never created are passed over. */
gridgen_status gg_pending_commit(gg_pending *const *files, size_t count, gridgen_error *err);

/* Removes the temporary file unless it was committed. Safe on a zeroed struct. */
void gg_pending_discard(gg_pending *file);

/* For a process about to end: removes every temporary file, and blocks whoever would touch one. */
void gg_pending_abandon_all(void);

#endif
