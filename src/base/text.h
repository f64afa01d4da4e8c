/* Words in text. */
#ifndef GG_BASE_TEXT_H
#define GG_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"
#include "base/number.h"

#define GG_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A new string that the caller frees, or NULL without memory. */
char *gg_text_format(const char *format, ...) GG_PRINTF(1);

/* Text that is made by printing to `out`. It must not move in memory while it is open. */
typedef struct {
    FILE *out;
    char *text;
    size_t size, capacity;
} gg_text_stream;

/* False without memory. The caller closes the stream either way. */
bool gg_text_stream_open(gg_text_stream *stream);

/* The text, which the caller frees, or NULL if memory ran out. */
char *gg_text_stream_close(gg_text_stream *stream);

/* Prints `text` in quotes, with control characters escaped. Other bytes go out as they are. */
void gg_print_json_string(FILE *out, const char *text);

/* The ending of a noun of which there are `count`: "s" or nothing. */
static inline const char *gg_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Index of `word` in the NULL-terminated `words`, in any letter case, or -1. */
int gg_text_find(const char *word, const char *const *words);

/* True if `word` is one of those that stand between commas in `list`. An empty word is none. */
bool gg_text_lists(const char *list, const char *word);

/* The entry of the NULL-terminated `words` that is the fewest edits from `word`. */
const char *gg_text_nearest(const char *word, const char *const *words);

/* Drops the bytes that are not UTF-8, in place, so that JSON and HDF5 readers accept the text. */
void gg_text_keep_utf8(char *text);

/* The same, and turns control characters into blanks, so that the text can neither start a new
 * line nor command a terminal. Returns `text`. */
char *gg_text_make_printable(char *text);

#endif
