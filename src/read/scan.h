/* Cutting text into lines, words and numbers. The text is changed in place: pieces end in NUL. */
#ifndef GG_READ_SCAN_H
#define GG_READ_SCAN_H

#include <stdbool.h>
#include <stddef.h>

#include "base/ascii.h"
#include "base/error.h"
#include "base/number.h"

/* Start from {.rest = text}. */
typedef struct {
    char *rest;
    size_t number;         /* of the line returned last, from 1 */
    size_t gap_after, gap; /* the text skips `gap` lines of its file after line `gap_after` */
} gg_lines;

/* What follows the LF, CRLF or CR at `end`, if there is one. CRLF written through a Windows text
 * stream becomes CR CR LF. */
static inline char *gg_after_line_end(char *end)
{
    if (end[0] == '\r' && end[1] == '\r' && end[2] == '\n')
        return end + 3;
    return end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
}

/* The next line without its LF, CRLF or CR; NULL at the end of the text. */
char *gg_next_line(gg_lines *lines);

/* The same, passing over blank lines. */
char *gg_next_filled_line(gg_lines *lines);

/* Passes over `count` lines that are not blank, leaving them uncut. Returns how many there were. */
size_t gg_skip_filled_lines(gg_lines *lines, size_t count);

/* `text` without the blanks around it. */
char *gg_trim(char *text);

/* The next word from `*cursor`, which moves past it; NULL if there is none. */
char *gg_next_word(char **cursor);

/* The first `most` words of a line. Returns how many there were, up to `most`. */
size_t gg_split_words(char *line, char **words, size_t most);

/* True if `c` is the small `letter` or its capital. */
static inline bool gg_is_in_either_case(char c, char letter)
{
    return (c | 0x20) == letter;
}

/* True if `text` starts with `prefix` in any letter case. */
bool gg_starts_with(const char *text, const char *prefix);

/* gg_is_number, with an error that says `what` the number was to be, such as "a coordinate". */
gridgen_status gg_expect_number(const char *word, const char *what, double *value,
                                gridgen_error *err);

/* True if `word`, which may be NULL, is all digits. Huge values saturate at 10¹⁵. */
bool gg_is_count(const char *word, size_t *count);

#endif
