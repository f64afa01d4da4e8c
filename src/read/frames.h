/* The structures of a file, one after another, as text that any thread can read. The file is read
 * once, and only the current frame is held. */
#ifndef GG_READ_FRAMES_H
#define GG_READ_FRAMES_H

#include "base/progress.h"
#include "base/slice.h"
#include "read/format.h"

/* A frame and its strings, in one allocation that the caller frees with `free`. */
typedef struct {
    gridgen_frame shown; /* the public part; first, so that clients' pointers convert */
    const gg_format *format;
    const char *path;
    gg_lines numbering;   /* of the text's lines, as they stand in the file */
    gridgen_status fault; /* damage that its reader would miss; or GRIDGEN_OK */
    const char *fault_message;
} gg_frame;

/* Opens the file at `path`. The caller frees `*opened` with gg_frames_free, after a failure too. No
 * message names the file. */
gridgen_status gg_frames_open(const char *path, const gg_format *format, gg_slice slice,
                              gridgen_frames **opened, gridgen_error *err);

/* The same for a file whose `text` the caller holds. It takes over `text`, which is from malloc,
 * after a failure too. */
gridgen_status gg_frames_of_text(char *text, const char *path, const gg_format *format,
                                 gg_slice slice, gridgen_frames **opened, gridgen_error *err);

/* Sets `*frame` to the next of the slice, or to NULL after the last. Damage to the file does not
 * make this fail: it is that frame's `fault`. */
gridgen_status gg_frames_next(gridgen_frames *frames, const gg_progress *progress, gg_frame **frame,
                              gridgen_error *err);

/* Fills a zeroed listing from the frame, with its format's reader. The option `block` is
 * ignored. */
gridgen_status gg_list_frame(const gg_frame *frame, const gg_read_options *options,
                             gg_listing *listing, gg_warnings *warnings, gridgen_error *err);

/* How many frames have been found, in the slice or not. */
size_t gg_frames_seen(const gridgen_frames *frames);

const char *gg_frames_path(const gridgen_frames *frames);

/* Safe on NULL. */
void gg_frames_free(gridgen_frames *frames);

#endif
