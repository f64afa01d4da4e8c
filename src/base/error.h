/* How failures and warnings travel up to a client, which alone prints them.
 *
 * A message gives place, cause and remedy, without a final full stop. It names an option in
 * backticks, as `space_group` or `solvent=keep`, and each client spells that its own way. */
#ifndef GG_BASE_ERROR_H
#define GG_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include "gridgen.h"

#define GG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define GG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

void gg_error_set(gridgen_error *err, const char *format, ...) GG_PRINTF(2);

/* Puts "CONTEXT: " before the message. */
void gg_error_prefix(gridgen_error *err, const char *format, ...) GG_PRINTF(2);

/* Returns `status`, with "PLACE: " before the message if it is a failure. */
static inline gridgen_status gg_at(gridgen_status status, const char *place, gridgen_error *err)
{
    if (status != GRIDGEN_OK)
        gg_error_prefix(err, "%s", place);
    return status;
}

/* The same with "line N: ". */
static inline gridgen_status gg_at_line(gridgen_status status, size_t line, gridgen_error *err)
{
    if (status != GRIDGEN_OK)
        gg_error_prefix(err, "line %zu", line);
    return status;
}

/* Each sets the message and yields the status. Macros, so that analysers see which. */
#define gg_bad_input(err, ...) (gg_error_set(err, __VA_ARGS__), GRIDGEN_BAD_INPUT)
#define gg_system_error(err, ...) (gg_error_set(err, __VA_ARGS__), GRIDGEN_SYSTEM_ERROR)
#define gg_device_error(err, ...) (gg_error_set(err, __VA_ARGS__), GRIDGEN_DEVICE_ERROR)
#define gg_out_of_memory(err)                                                                      \
    (gg_error_set(err, "out of memory; close other programs or ask for more"),                     \
     GRIDGEN_OUT_OF_MEMORY)

/* True if the input is to blame, and not the machine. */
static inline bool gg_is_bad_input(gridgen_status status)
{
    return status == GRIDGEN_BAD_INPUT || status == GRIDGEN_FILE_NOT_FOUND;
}

/* Returns a failure to the caller. Only for functions that hold nothing to release. */
#define GG_TRY(call)                                                                               \
    do {                                                                                           \
        gridgen_status gg_try_status = (call);                                                     \
        if (gg_try_status != GRIDGEN_OK)                                                           \
            return gg_try_status;                                                                  \
    } while (0)

/* Start from {0}. */
typedef struct {
    char **text; /* owned; UTF-8, one line each */
    size_t count, capacity;
    bool is_incomplete; /* memory ran out; whoever hands the warnings on must fail instead */
} gg_warnings;

void gg_warn(gg_warnings *warnings, const char *format, ...) GG_PRINTF(2);

/* Makes the message a warning, and empties `err`: it may hold bytes that are not UTF-8. */
void gg_error_to_warning(gridgen_error *err, gg_warnings *warnings);

void gg_warnings_free(gg_warnings *warnings);

#endif
