#include "base/text.h"

#include <ctype.h>
#include <iconv.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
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

static iconv_t utf8_filter;
static pthread_mutex_t utf8_filter_lock = PTHREAD_MUTEX_INITIALIZER;

static void open_utf8_filter(void)
{
    utf8_filter = iconv_open("UTF-8//IGNORE", "UTF-8");
}

bool gg_text_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_utf8_filter);
    return (intptr_t)utf8_filter != -1;
}

/* glibc's iconv lets characters past U+10FFFF through, so they get a first byte that it drops. */
static void spoil_past_unicode(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c; c++)
        if (c[0] > 0xF4 || (c[0] == 0xF4 && c[1] > 0x8F))
            *c = 0xFF;
}

void gg_text_keep_utf8(char *text)
{
    spoil_past_unicode(text);
    if (!gg_text_prepare())
        return;
    char *in = text, *out = text; /* the output never overtakes the input */
    size_t in_left = strlen(text), out_left = in_left;
    pthread_mutex_lock(&utf8_filter_lock);
    iconv(utf8_filter, &in, &in_left, &out, &out_left);
    pthread_mutex_unlock(&utf8_filter_lock);
    *out = '\0';
}

void gg_text_keep_one_line(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = ' ';
}
