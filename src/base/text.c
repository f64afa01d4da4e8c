#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *gg_text_format(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return length < 0 ? NULL : text;
}

bool gg_text_to_number(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    bool is_hexadecimal = strpbrk(text, "xX") != NULL;
    return end != text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(*value) &&
           !is_hexadecimal;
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

int gg_text_find(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

/* Levenshtein distance over the first LONGEST letters, ignoring case. */
static int edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 63 };
    int a_length = (int)strnlen(a, LONGEST), b_length = (int)strnlen(b, LONGEST);
    int row[LONGEST + 1] = {0};
    for (int j = 0; j <= b_length; j++)
        row[j] = j;
    for (int i = 1; i <= a_length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int replaced = diagonal + differs;
            int skipped = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[b_length];
}

const char *gg_text_nearest(const char *word, const char *const *words)
{
    const char *nearest = words[0];
    int least = INT_MAX;
    for (; *words; words++) {
        int distance = edit_distance(word, *words);
        if (distance < least) {
            least = distance;
            nearest = *words;
        }
    }
    return nearest;
}

/* The bytes of the character that starts here, or 0 if none does. */
static size_t utf8_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return text[0] < 0x80;
    size_t length = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7Fu >> length);
    for (size_t n = 1; n < length; n++) {
        if ((text[n] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[n] & 0x3Fu);
    }
    bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code >= least[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

/* Not iconv, which can fail for lack of memory. */
void gg_text_keep_utf8(char *text)
{
    char *out = text;
    while (*text) {
        size_t length = utf8_length((const unsigned char *)text);
        memmove(out, text, length);
        out += length;
        text += length ? length : 1;
    }
    *out = '\0';
}

void gg_text_keep_one_line(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = ' ';
}
