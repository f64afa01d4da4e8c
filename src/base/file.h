/* Reading files. Those that gzip has packed are unpacked on the way, whatever they are called, and
 * the path "-" is standard input. No message names the file. */
#ifndef GG_BASE_FILE_H
#define GG_BASE_FILE_H

#include <stddef.h>
#include <string.h>

#include "base/error.h"

static inline bool gg_is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* The name that results are called after: the file's, or "stdin". */
const char *gg_input_name(const char *path);

/* What a message calls the file. */
static inline const char *gg_input_place(const char *path)
{
    return gg_is_standard_input(path) ? "standard input" : path;
}

/* A file or pipe that is read piece by piece. */
typedef struct {
    struct gzFile_s *stream;
    size_t size; /* on the disk; 0 for a pipe */
} gg_file;

/* The caller closes `file`, after a failure too. */
gridgen_status gg_file_open(const char *path, gg_file *file, gridgen_error *err);

/* Reads up to `room` bytes, which is under 2 GiB. At the end, `*got` is 0. */
gridgen_status gg_file_read(gg_file *file, char *bytes, size_t room, size_t *got,
                            gridgen_error *err);

/* How much has been read, from 0 to 1; 0 for a pipe. */
double gg_file_share(const gg_file *file);

/* Goes back to the start, which a pipe cannot. */
gridgen_status gg_file_rewind(gg_file *file, gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_file_close(gg_file *file);

/* About how many bytes reading will give, or 0 if that cannot be told. */
size_t gg_file_unpacked_size(const char *path);

/* Reads at most `limit` bytes into a string that the caller frees, without its byte-order mark.
 * An empty file and one that holds NUL bytes are bad input. */
gridgen_status gg_file_read_text(const char *path, size_t limit, char **text, gridgen_error *err);

/* The same for a file's text that the caller has read. */
gridgen_status gg_file_copy_text(const char *given, size_t limit, char **text, gridgen_error *err);

/* The failure that errno stands for: bad input, unless the disk or the system is to blame. */
gridgen_status gg_file_cannot_read(gridgen_error *err);

#define gg_file_is_empty(err) gg_bad_input(err, "the file is empty")

#define gg_file_is_no_text(err)                                                                    \
    gg_bad_input(err, "it holds NUL bytes, so it is compressed, binary or UTF-16; unpack it, or "  \
                      "save it as UTF-8 text")

#endif
