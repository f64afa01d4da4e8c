/* RASPA2's force_field_mixing_rules.def. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "read/force_field_raspa.h"
#include "read/scan.h"

/* The parts of the file, in order. The mixing rule ends the entries. */
enum { TRUNCATION, TAIL, COUNT, ENTRIES, END };

typedef struct {
    gg_force_field *field;
    int part;
    size_t stated, listed; /* entries */
    gridgen_error refused;
} raspa2_reader;

static gridgen_status read_raspa2_entry(raspa2_reader *reader, char **words, size_t word_count,
                                        gridgen_error *err)
{
    double parameters[3];
    int count = 0;
    while (count < 3 && (size_t)count + 2 < word_count &&
           gg_is_number(words[count + 2], &parameters[count]))
        count++;
    reader->listed++;
    return gg_add_raspa_entry(reader->field, words[0], NULL, words[1], parameters, count,
                              &reader->refused, err);
}

static gridgen_status read_raspa2_line(raspa2_reader *reader, char *line, gridgen_error *err)
{
    char *words[5], *slashes = strstr(line, "//");
    if (slashes)
        *slashes = '\0';
    line[strcspn(line, "#")] = '\0';
    const size_t count = gg_split_words(line, words, GG_COUNT(words));
    if (count == 0)
        return GRIDGEN_OK;
    if (reader->part == ENTRIES && count > 1)
        return read_raspa2_entry(reader, words, count, err);
    switch (reader->part++) {
    case TRUNCATION:
        reader->field->shifted = strcasecmp(words[0], "shifted") == 0;
        return GRIDGEN_OK;
    case TAIL:
        reader->field->tail = strcasecmp(words[0], "yes") == 0;
        if (!reader->field->tail && strcasecmp(words[0], "no") != 0)
            return gg_bad_input(err, "tail corrections must be yes or no, not \"%.40s\"", words[0]);
        return GRIDGEN_OK;
    case COUNT:
        if (!gg_is_count(words[0], &reader->stated))
            return gg_bad_input(err, "\"%.40s\" is not the count of entries", words[0]);
        return GRIDGEN_OK;
    case ENTRIES:
        if (strcasecmp(words[0], "Lorentz-Berthelot") != 0)
            gg_refuse_entry(&reader->refused, "the mixing rule", words[0]);
        return GRIDGEN_OK;
    default:
        return gg_bad_input(err, "nothing may follow the mixing rule");
    }
}

gridgen_status gg_parse_raspa2(char *text, gg_force_field *field, gridgen_error *err)
{
    raspa2_reader reader = {.field = field};
    gg_lines lines = {.rest = text};
    field->cutoff = GG_RASPA_CUTOFF;
    for (char *line; (line = gg_next_line(&lines));)
        GG_TRY(gg_at_line(read_raspa2_line(&reader, line, err), lines.number, err));
    GG_TRY(gg_check_refused(&reader.refused, err));
    if (reader.listed != reader.stated)
        return gg_bad_input(err, "it states %zu entries and lists %zu; mend the count",
                            reader.stated, reader.listed);
    if (reader.part != END)
        return gg_bad_input(err, "it ends before its mixing rule; add Lorentz-Berthelot");
    return GRIDGEN_OK;
}

/* A force_field.def that changes nothing holds only comments and counts of 0. */
gridgen_status gg_check_raspa2_overrides(const char *path, gridgen_error *err)
{
    char neighbour[PATH_MAX], *text, *word;
    snprintf(neighbour, sizeof neighbour, "%.*sforce_field.def", (int)(gg_path_name(path) - path),
             path);
    if (access(neighbour, F_OK) != 0)
        return GRIDGEN_OK;
    gridgen_status status =
        gg_at(gg_file_read_text(neighbour, GG_MOST_FORCE_FIELD_BYTES, &text, err), neighbour, err);
    gg_lines lines = {.rest = text};
    for (char *line; status == GRIDGEN_OK && (line = gg_next_line(&lines));)
        if ((word = gg_next_word(&line)) && *word != '#' && strcmp(word, "0") != 0)
            status = gg_bad_input(err, "RASPA would apply force_field.def over it, which gridgen "
                                       "cannot obey; give pairs in RASPA3's force_field.json, or "
                                       "copy this file elsewhere to use it alone");
    free(text);
    return status;
}
