/* The calls by which gridgen gets memory. What HDF5 takes for itself never fails. */
#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <libdeflate.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/json.h"
#include "fault.h"

#define LIST(...) __VA_ARGS__
#define FAILING(type, name, failure, parameters, arguments)                                        \
    FOR_OUR_CALLS(type, name, LIST parameters)                                                     \
    {                                                                                              \
        return allocation_fails(#name) ? (failure) : name(LIST arguments);                         \
    }

typedef int item_order(const void *, const void *);
typedef int file_order(const FTSENT **, const FTSENT **);
typedef void *thread_body(void *);

static void *allocate_for_json(size_t size)
{
    return allocation_fails("cJSON") ? NULL : malloc(size);
}

__attribute__((constructor)) static void hook_json(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
}

/* clang-format off */
FAILING(void *, malloc, NULL, (size_t size), (size))
FAILING(void *, calloc, NULL, (size_t count, size_t size), (count, size))
FAILING(void *, realloc, NULL, (void *old, size_t size), (old, size))
FAILING(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
FAILING(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
FAILING(char *, strdup, NULL, (const char *text), (text))
FAILING(char *, strndup, NULL, (const char *text, size_t most), (text, most))
FAILING(char *, realpath, NULL, (const char *path, char *real), (path, real))
FAILING(FILE *, fopencookie, NULL, (void *data, const char *mode, cookie_io_functions_t calls),
        (data, mode, calls))
FAILING(DIR *, opendir, NULL, (const char *path), (path))
FAILING(FTS *, fts_open, NULL, (char *const *paths, int how, file_order *order), (paths, how, order))
FAILING(void *, tsearch, NULL, (const void *key, void **root, item_order *order), (key, root, order))
FAILING(struct libdeflate_compressor *, libdeflate_alloc_compressor, NULL, (int level), (level))
FAILING(struct libdeflate_decompressor *, libdeflate_alloc_decompressor, NULL, (void), ())
FAILING(int, pthread_create, EAGAIN,
        (pthread_t *thread, const pthread_attr_t *how, thread_body *body, void *context),
        (thread, how, body, context))
FAILING(void *, mmap, MAP_FAILED, (void *at, size_t size, int use, int how, int file, off_t start),
        (at, size, use, how, file, start))
FAILING(ssize_t, getline, -1, (char **line, size_t *size, FILE *stream), (line, size, stream))
FAILING(ssize_t, __getdelim, -1, (char **line, size_t *size, int end, FILE *stream),
        (line, size, end, stream))
FAILING(pid_t, fork, -1, (void), ())
__attribute__((format(printf, 2, 0)))
FAILING(int, vasprintf, -1, (char **text, const char *format, va_list list), (text, format, list))
