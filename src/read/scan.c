#include "read/scan.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Moves past one line, and returns where its text ends. */
static char *pass_line(gg_lines *lines)
{
    char *end = lines->rest + strcspn(lines->rest, "\r\n");
    /* CRLF written through a Windows text stream becomes CR CR LF. */
    if (end[0] == '\r' && end[1] == '\r' && end[2] == '\n')
        lines->rest = end + 3;
    else
        lines->rest = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
    lines->number++;
    return end;
}

char *gg_next_line(gg_lines *lines)
{
    char *line = lines->rest;
    if (*line == '\0')
        return NULL;
    *pass_line(lines) = '\0';
    return line;
}

size_t gg_skip_filled_lines(gg_lines *lines, size_t count)
{
    size_t skipped = 0;
    while (skipped < count && *lines->rest != '\0') {
        const char *c = lines->rest, *end = pass_line(lines);
        while (c < end && gg_is_blank(*c))
            c++;
        skipped += c < end;
    }
    return skipped;
}

char *gg_next_filled_line(gg_lines *lines)
{
    char *line = gg_next_line(lines);
    while (line && *gg_skip_blanks(line) == '\0')
        line = gg_next_line(lines);
    return line;
}

char *gg_trim(char *text)
{
    text = gg_skip_blanks(text);
    for (char *end = text + strlen(text); end > text && gg_is_blank(end[-1]);)
        *--end = '\0';
    return text;
}

char *gg_next_word(char **cursor)
{
    char *word = gg_skip_blanks(*cursor), *end = word;
    while ((unsigned char)*end > ' ')
        end++;
    *cursor = end + (*end != '\0');
    *end = '\0';
    return end > word ? word : NULL;
}

size_t gg_split_words(char *line, char **words, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        words[i] = gg_next_word(&line);
        count += words[i] != NULL;
    }
    return count;
}

bool gg_starts_with(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

/* Adds the exponent that `text` starts with, if any, and returns what follows. */
static const char *scan_exponent(const char *text, long *exponent)
{
    const char *c = text;
    if ((*c | 0x20) == 'e' || (*c | 0x20) == 'd')
        c++;
    else if (c[0] == '*' && c[1] == '^') /* Mathematica */
        c += 2;
    else
        return text;
    bool is_negative = *c == '-';
    c += *c == '-' || *c == '+';
    if (!gg_is_digit(*c))
        return text;
    long size = 0;
    for (; gg_is_digit(*c); c++)
        size = size < 100000 ? 10 * size + (*c - '0') : size;
    *exponent += is_negative ? -size : size;
    return c;
}

/* One division of two exact doubles rounds correctly, and is several times faster than strtod. */
static double scale_by_ten(uint64_t digits, long exponent)
{
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (digits < (uint64_t)1 << 53 && exponent <= 0 && -exponent < (long)GG_COUNT(POWERS))
        return (double)digits / POWERS[-exponent];
    char text[48];
    snprintf(text, sizeof text, "%llue%ld", (unsigned long long)digits, exponent);
    return strtod(text, NULL);
}

const char *gg_scan_number(const char *text, double *value)
{
    bool is_negative = *text == '-', has_digit = false, after_point = false;
    const char *c = text + (is_negative || *text == '+');
    uint64_t digits = 0; /* the first 19 significant ones, two more than a double needs */
    long exponent = 0;
    for (; gg_is_digit(*c) || (*c == '.' && !after_point); c++) {
        if (*c == '.') {
            after_point = true;
        } else if (digits < 1000000000000000000u) {
            digits = 10 * digits + (uint64_t)(*c - '0');
            exponent -= after_point;
            has_digit = true;
        } else {
            exponent += !after_point;
        }
    }
    if (!has_digit)
        return NULL;
    c = scan_exponent(c, &exponent);
    if (*c == '(') {
        const char *close = c + 1 + strspn(c + 1, "0123456789.");
        c = *close == ')' ? scan_exponent(close + 1, &exponent) : c;
    }
    double size = scale_by_ten(digits, exponent);
    *value = is_negative ? -size : size;
    return isfinite(size) ? c : NULL;
}

bool gg_is_number(const char *word, double *value)
{
    const char *end = word ? gg_scan_number(gg_skip_blanks(word), value) : NULL;
    return end && *gg_skip_blanks(end) == '\0';
}

gg_status gg_expect_number(const char *word, const char *what, double *value, gg_error *err)
{
    if (gg_is_number(word, value))
        return GG_OK;
    if (!word || !*word)
        return gg_bad_input(err, "%s is missing; complete the line", what);
    return gg_bad_input(err, "%s is \"%.40s\", which is not a number; %s", what, word,
                        strchr(word, ',') ? "write a decimal point, and no commas" : "correct it");
}

bool gg_is_count(const char *word, size_t *count)
{
    const size_t most = 1000000000000000u;
    *count = 0;
    if (!word || !*word)
        return false;
    for (; gg_is_digit(*word); word++)
        *count = *count < most / 10 ? 10 * *count + (size_t)(*word - '0') : most;
    return *word == '\0';
}
