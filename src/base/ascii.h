/* Kinds of character. Unlike those of ctype.h, they take a plain char and cost no call. */
#ifndef GG_BASE_ASCII_H
#define GG_BASE_ASCII_H

#include <stdbool.h>

/* Spaces, tabs and the control characters, such as DOS's end-of-file mark. */
static inline bool gg_is_blank(char c)
{
    return c != '\0' && (unsigned char)c <= ' ';
}

static inline bool gg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool gg_is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool gg_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline char *gg_skip_blanks(const char *text)
{
    while (gg_is_blank(*text))
        text++;
    return (char *)text;
}

#endif
