/* Numbers and words in text. gridgen never sets a locale, so the decimal mark is a point. */
#ifndef GG_BASE_TEXT_H
#define GG_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define GG_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A new string that the caller frees, or NULL without memory. */
char *gg_text_format(const char *format, ...) GG_PRINTF(1);

/* True if `text`, apart from blanks around it, is one finite decimal number. */
bool gg_text_to_number(const char *text, double *value);

enum { GG_NUMBER_TEXT_SIZE = 32 };

/* A short decimal form that reads back as exactly `value`. Returns `text`. */
const char *gg_text_from_number(double value, char text[GG_NUMBER_TEXT_SIZE]);

/* What ends a noun of which there are `count`. */
static inline const char *gg_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Index of `word` in the NULL-terminated `words`, in any letter case, or -1. */
int gg_text_find(const char *word, const char *const *words);

/* The entry of the NULL-terminated `words` that is the fewest edits from `word`. */
const char *gg_text_nearest(const char *word, const char *const *words);

/* Gets what gg_text_keep_utf8 needs, which then cannot fail. False without memory. */
bool gg_text_prepare(void);

/* Drops the bytes that are not UTF-8, in place, so that JSON and HDF5 readers accept the text. */
void gg_text_keep_utf8(char *text);

/* Turns control characters into blanks, in place, so that the text cannot start a new line. */
void gg_text_keep_one_line(char *text);

#endif
