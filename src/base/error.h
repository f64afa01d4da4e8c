/* How failures and warnings travel up to the command layer, which alone prints them. */
#ifndef GG_BASE_ERROR_H
#define GG_BASE_ERROR_H

#include <stddef.h>

#define GG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define GG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The values are the program's exit statuses. */
typedef enum {
    GG_OK = 0,
    GG_FAILED = 1,        /* disk, memory or device */
    GG_BAD_INPUT = 2,     /* usage, config or structure */
    GG_PARTLY_FAILED = 3, /* a batch has finished, but not all of its frameworks */
} gg_status;

typedef struct {
    char message[2048]; /* place, cause and remedy; no final full stop or newline */
} gg_error;

void gg_error_set(gg_error *err, const char *format, ...) GG_PRINTF(2);

/* Puts "CONTEXT: " before the message. */
void gg_error_prefix(gg_error *err, const char *format, ...) GG_PRINTF(2);

/* Returns `status`, with "PLACE: " before the message if it is a failure. */
static inline gg_status gg_at(gg_status status, const char *place, gg_error *err)
{
    if (status != GG_OK)
        gg_error_prefix(err, "%s", place);
    return status;
}

/* The same with "line N: ". */
static inline gg_status gg_at_line(gg_status status, size_t line, gg_error *err)
{
    if (status != GG_OK)
        gg_error_prefix(err, "line %zu", line);
    return status;
}

/* Each sets the message and yields the status. Macros, so that analysers see which. */
#define gg_bad_input(err, ...) (gg_error_set(err, __VA_ARGS__), GG_BAD_INPUT)
#define gg_failed(err, ...) (gg_error_set(err, __VA_ARGS__), GG_FAILED)
#define gg_out_of_memory(err) gg_failed(err, "out of memory; close other programs or ask for more")

/* Returns a failure to the caller. Only for functions that hold nothing to release. */
#define GG_TRY(call)                                                                               \
    do {                                                                                           \
        gg_status gg_try_status = (call);                                                          \
        if (gg_try_status != GG_OK)                                                                \
            return gg_try_status;                                                                  \
    } while (0)

/* One warning per kind of oddity, so a fixed table is enough. Start from {0}. */
typedef struct {
    char text[16][320];
    size_t count;
} gg_warnings;

void gg_warn(gg_warnings *warnings, const char *format, ...) GG_PRINTF(2);

#endif
