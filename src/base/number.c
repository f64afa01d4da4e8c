#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"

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

/* Fortran drops the letter from an exponent of three digits, as in 0.1234-100. With a point after
 * them, they start a second number that touches the first. */
static const char *scan_bare_exponent(const char *text, long *exponent)
{
    if ((*text != '-' && *text != '+') || strspn(text + 1, "0123456789.") != 3 ||
        memchr(text, '.', 4))
        return text;
    *exponent +=
        (*text == '-' ? -1 : 1) * (100 * (text[1] - '0') + 10 * (text[2] - '0') + text[3] - '0');
    return text + 4;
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
    c = after_point && (*c == '-' || *c == '+') ? scan_bare_exponent(c, &exponent)
                                                : scan_exponent(c, &exponent);
    if (*c == '(') {
        const char *close = c + 1 + strspn(c + 1, "0123456789.");
        c = *close == ')' ? scan_exponent(close + 1, &exponent) : c;
    }
    double size = scale_by_ten(digits, exponent);
    *value = is_negative ? -size : size;
    return isfinite(size) ? c : NULL;
}

const char *gg_scan_column(const char *text, double *value)
{
    const char *end = gg_scan_number(gg_skip_blanks(text), value);
    if (!end || (unsigned char)*end <= ' ' || *end == '#' || *end == '!')
        return end;
    return *end == '-' && end[1 + strspn(end + 1, "0123456789")] == '.' ? end : NULL;
}

bool gg_is_number(const char *word, double *value)
{
    const char *end = word ? gg_scan_number(gg_skip_blanks(word), value) : NULL;
    return end && *gg_skip_blanks(end) == '\0';
}

/* 0/25 and 1/2500 are refused: they are more likely 0.25 and 1.2500, mistyped. */
bool gg_is_ratio(const char *word, double *value)
{
    double numerator, denominator;
    const char *slash = gg_scan_number(gg_skip_blanks(word), &numerator);
    if (!slash || *slash != '/' || !gg_is_number(slash + 1, &denominator) ||
        numerator != rint(numerator) || denominator != rint(denominator) || numerator == 0 ||
        denominator < 1 || denominator > 99)
        return false;
    *value = numerator / denominator;
    return true;
}

bool gg_text_to_number(const char *text, double *value)
{
    const char *last_sign = NULL;
    for (const char *c = text; c && *c; c++)
        last_sign = *c == '-' || *c == '+' ? c : last_sign;
    bool has_bare_exponent =
        last_sign && last_sign > text && (gg_is_digit(last_sign[-1]) || last_sign[-1] == '.');
    return gg_is_number(text, value) && !has_bare_exponent &&
           text[strspn(text, "0123456789+-.eE \t\r\n")] == '\0';
}

const char *gg_text_from_number(double value, char text[GG_NUMBER_TEXT_SIZE])
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, GG_NUMBER_TEXT_SIZE, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return text;
}
