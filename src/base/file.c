#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

gridgen_status gg_file_cannot_read(gridgen_error *err)
{
    const int cause = errno;
    const bool is_machine = cause == EIO || cause == ENOMEM || cause == EMFILE || cause == ENFILE;
    gg_error_set(err, "cannot read it: %s%s", strerror(cause),
                 is_machine ? "" : "; check the path");
    if (is_machine)
        return cause == ENOMEM ? GRIDGEN_OUT_OF_MEMORY : GRIDGEN_SYSTEM_ERROR;
    return cause == ENOENT ? GRIDGEN_FILE_NOT_FOUND : GRIDGEN_BAD_INPUT;
}

const char *gg_input_name(const char *path)
{
    return gg_is_standard_input(path) ? "stdin" : gg_path_name(path);
}

gridgen_status gg_file_open(const char *path, gg_file *file, gridgen_error *err)
{
    *file = (gg_file){0};
    const int descriptor = gg_is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                      : open(path, O_RDONLY | O_CLOEXEC);
    struct stat info;
    if (descriptor < 0)
        return gg_file_cannot_read(err);
    gridgen_status status = fstat(descriptor, &info) == 0 ? GRIDGEN_OK : gg_file_cannot_read(err);
    if (status == GRIDGEN_OK && !(file->stream = gzdopen(descriptor, "r")))
        status = gg_out_of_memory(err);
    if (status != GRIDGEN_OK)
        close(descriptor);
    else if (S_ISREG(info.st_mode))
        file->size = (size_t)info.st_size;
    return status;
}

/* If a file is cut short, gzread gives all that there is, and only the next call fails. */
gridgen_status gg_file_read(gg_file *file, char *bytes, size_t room, size_t *got,
                            gridgen_error *err)
{
    const int count = gzread(file->stream, bytes, (unsigned)room);
    int cause = Z_OK;
    *got = count > 0 ? (size_t)count : 0;
    if (count <= 0)
        gzerror(file->stream, &cause);
    switch (cause) {
    case Z_OK:
        return GRIDGEN_OK;
    case Z_ERRNO:
        return gg_file_cannot_read(err);
    case Z_MEM_ERROR:
        return gg_out_of_memory(err);
    default:
        return gg_bad_input(err, "the gzip data are %s; get or pack the file again",
                            cause == Z_BUF_ERROR ? "cut short" : "damaged");
    }
}

double gg_file_share(const gg_file *file)
{
    return file->size ? fmin(1, (double)gzoffset(file->stream) / (double)file->size) : 0;
}

gridgen_status gg_file_rewind(gg_file *file, gridgen_error *err)
{
    gzclearerr(file->stream);
    return gzrewind(file->stream) == 0 ? GRIDGEN_OK : gg_file_cannot_read(err);
}

void gg_file_close(gg_file *file)
{
    if (file->stream)
        gzclose(file->stream);
    *file = (gg_file){0};
}

/* A gzip file ends with the unpacked size of its last member, modulo 2³² and with the lowest byte
 * first (RFC 1952). */
size_t gg_file_unpacked_size(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return 0;
    unsigned char end[4] = {0};
    const bool is_packed = strcasecmp(gg_path_extension(path), ".gz") == 0;
    const int descriptor = is_packed ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    const bool has_size = descriptor >= 0 && pread(descriptor, end, 4, info.st_size - 4) == 4;
    if (descriptor >= 0)
        close(descriptor);
    const size_t stated = end[0] | end[1] << 8 | end[2] << 16 | (uint32_t)end[3] << 24;
    return has_size && stated > (size_t)info.st_size ? stated : (size_t)info.st_size;
}

static gridgen_status too_large(size_t limit, gridgen_error *err)
{
    return gg_bad_input(err, "the file is larger than the limit of %zu MiB%s", limit >> 20,
                        limit == GG_MAX_STRUCTURE_BYTES
                            ? "; of a trajectory, pick a frame with `block`, or go through them "
                              "with `frames` in a batch"
                            : "");
}

/* Leaves room for a final NUL. The caller frees `*bytes`, after a failure too. */
static gridgen_status read_all(gg_file *file, size_t limit, char **bytes, size_t *size,
                               gridgen_error *err)
{
    if (file->size > limit)
        return too_large(limit, err);
    size_t capacity = file->size + 4096, got;
    *bytes = malloc(capacity);
    while (*bytes && gg_array_reserve(*bytes, capacity, *size + 2)) {
        const size_t end = capacity - 1 <= limit ? capacity - 1 : limit + 1;
        GG_TRY(gg_file_read(file, *bytes + *size, end - *size, &got, err));
        if (got == 0)
            return GRIDGEN_OK;
        *size += got;
        if (*size > limit)
            return too_large(limit, err);
    }
    return gg_out_of_memory(err);
}

static gridgen_status make_text(char *bytes, size_t size, gridgen_error *err)
{
    if (memchr(bytes, '\0', size))
        return gg_file_is_no_text(err);
    bytes[size] = '\0';
    if (strncmp(bytes, GG_BYTE_ORDER_MARK, 3) == 0)
        memmove(bytes, bytes + 3, size - 2);
    return bytes[strspn(bytes, " \t\r\n")] == '\0' ? gg_file_is_empty(err) : GRIDGEN_OK;
}

gridgen_status gg_file_read_text(const char *path, size_t limit, char **text, gridgen_error *err)
{
    *text = NULL;
    gg_file file;
    size_t size = 0;
    gridgen_status status = gg_file_open(path, &file, err);
    if (status == GRIDGEN_OK)
        status = read_all(&file, limit, text, &size, err);
    gg_file_close(&file);
    if (status == GRIDGEN_OK)
        status = make_text(*text, size, err);
    if (status != GRIDGEN_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

gridgen_status gg_file_copy_text(const char *given, size_t limit, char **text, gridgen_error *err)
{
    const size_t size = strlen(given);
    *text = size <= limit ? strdup(given) : NULL;
    if (!*text)
        return size > limit ? too_large(limit, err) : gg_out_of_memory(err);
    gridgen_status status = make_text(*text, size, err);
    if (status != GRIDGEN_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
