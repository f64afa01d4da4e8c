#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/array.h"

char *gg_text_format(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return length < 0 ? NULL : text;
}

static ssize_t append_to_text(void *data, const char *bytes, size_t count)
{
    gg_text_stream *stream = data;
    if (!gg_array_reserve(stream->text, stream->capacity, stream->size + count))
        return 0;
    memcpy(stream->text + stream->size, bytes, count);
    stream->size += count;
    return (ssize_t)count;
}

/* Not open_memstream: when memory runs out, glibc's drops text and sets no error on the stream. */
bool gg_text_stream_open(gg_text_stream *stream)
{
    *stream = (gg_text_stream){0};
    stream->out = fopencookie(stream, "w", (cookie_io_functions_t){.write = append_to_text});
    if (stream->out)
        __fsetlocking(stream->out, FSETLOCKING_BYCALLER);
    return stream->out != NULL;
}

char *gg_text_stream_close(gg_text_stream *stream)
{
    const bool is_whole = stream->out && putc('\0', stream->out) != EOF && !ferror(stream->out);
    if (stream->out && fclose(stream->out) == 0 && is_whole)
        return stream->text;
    free(stream->text);
    return NULL;
}

/* Not cJSON's printer, which lets DEL and the controls from U+0080 on reach a terminal. */
void gg_print_json_string(FILE *out, const char *text)
{
    putc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const bool is_high_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
        if (*c < ' ' || *c == 0x7F || is_high_control)
            fprintf(out, "\\u%04x", *(c += is_high_control));
        else if (*c == '"' || *c == '\\')
            fprintf(out, "\\%c", *c);
        else
            putc(*c, out);
    }
    putc('"', out);
}

int gg_text_find(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

bool gg_text_lists(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; length > 0 && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ',') && strchr(",", at[length]))
            return true;
    return false;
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

static void drop_invalid_utf8(char *text, bool wants_controls_blanked)
{
    char *out = text;
    for (const char *in = text; *in;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)in, -1, &character);
        bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0);
        if (length > 0 && is_control && wants_controls_blanked)
            *out++ = ' ';
        else if (length > 0)
            out = (char *)memmove(out, in, (size_t)length) + length;
        in += length > 0 ? length : 1;
    }
    *out = '\0';
}

void gg_text_keep_utf8(char *text)
{
    drop_invalid_utf8(text, false);
}

char *gg_text_make_printable(char *text)
{
    drop_invalid_utf8(text, true);
    return text;
}
