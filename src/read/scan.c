#include "read/scan.h"

#include <string.h>
#include <strings.h>

/* Moves past one line, and returns where its text ends. */
static char *pass_line(gg_lines *lines)
{
    char *end = lines->rest + strcspn(lines->rest, "\r\n");
    lines->rest = gg_after_line_end(end);
    lines->number += 1 + (lines->number == lines->gap_after ? lines->gap : 0);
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

gridgen_status gg_expect_number(const char *word, const char *what, double *value,
                                gridgen_error *err)
{
    if (gg_is_number(word, value))
        return GRIDGEN_OK;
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
