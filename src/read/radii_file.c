#include "read/radii_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "read/atom_name.h"
#include "read/scan.h"

typedef struct {
    gg_radii listed;
    double deuterium; /* serves for H only if H is not listed; NaN if absent */
    size_t count;
} radii_table;

/* A comma right after the name means that commas part the columns. Otherwise, and within quotes, a
 * comma between digits is a decimal mark. */
void gg_separate_columns(char *line)
{
    line[strcspn(line, "#!")] = '\0';
    char *slashes = strstr(line, "//");
    if (slashes)
        *slashes = '\0';
    char *name = line + strspn(line, " \t\"',;");
    const bool keeps_primes = name == line || name[-1] != '\''; /* as in the label O1' */
    char *after_name = name + strcspn(name, keeps_primes ? " \t\",;:=|" : " \t\"',;:=|");
    bool has_comma_columns = after_name[strspn(after_name, " \t\"'")] == ',';
    bool in_quotes = false;
    for (char *c = line; *c; c++) {
        in_quotes ^= *c == '"';
        if (*c == ',' && c > line && gg_is_digit(c[-1]) && gg_is_digit(c[1]) &&
            (in_quotes || !has_comma_columns))
            *c = '.';
        else if (strchr(",;:=|\"'", *c) && (c < name || c >= after_name))
            *c = ' ';
    }
}

/* True if the line cannot be a header: its first word is an element, is like C1, CH3 or N_R, or is
 * one or two letters before something like a number. */
static bool starts_a_row(const char *first, const char *second)
{
    const size_t letters = strlen(gg_read_atom_name(first).letters);
    return gg_element_number(first) >= 0 ||
           (letters >= 1 && letters <= 2 &&
            (gg_is_digit(first[letters]) || first[letters] == '_' ||
             (second && gg_is_digit(*second))));
}

static gridgen_status read_line(char *line, radii_table *table, gridgen_error *err)
{
    char *words[3];
    double radius, extra;
    gg_separate_columns(line);
    if (gg_split_words(line, words, GG_COUNT(words)) == 0)
        return GRIDGEN_OK;
    int number = gg_element_number(words[0]);
    bool is_header =
        table->count == 0 && !starts_a_row(words[0], words[1]) && !gg_is_number(words[1], &radius);
    if (is_header)
        return GRIDGEN_OK;
    GG_TRY(gg_expect_number(words[1], "the radius", &radius, err));
    if (gg_is_number(words[2], &extra))
        return gg_bad_input(err,
                            "%.40s has more than one number; keep only its radius, with a "
                            "decimal point",
                            words[0]);
    table->count++;
    if (gg_is_deuterium(words[0])) {
        table->deuterium = radius;
        return gg_radius_check(radius, err);
    }
    const gg_label_radius *label = gg_radii_find_label(&table->listed, gg_label_key(words[0]));
    const double earlier = number >= 0 ? table->listed.of[number] : label ? label->radius : NAN;
    if (!isnan(earlier) && earlier != radius)
        return gg_bad_input(err, "%s already has the radius %g; keep one", words[0], earlier);
    return gg_radii_assign(&table->listed, words[0], radius, err);
}

static gridgen_status read_table(char *text, gg_radii *radii, gridgen_error *err)
{
    radii_table table = {.listed = gg_radii_none(), .deuterium = NAN};
    gg_lines lines = {.rest = text};
    for (char *line; (line = gg_next_line(&lines));)
        GG_TRY(gg_at_line(read_line(line, &table, err), lines.number, err));
    if (table.count == 0)
        return gg_bad_input(err, "it holds no radii; write lines such as \"Zn 1.39\"");
    if (isnan(table.listed.of[GG_HYDROGEN]))
        table.listed.of[GG_HYDROGEN] = table.deuterium;
    return gg_radii_lay_over(radii, &table.listed, err);
}

gridgen_status gg_read_radii(const char *path, gg_radii *radii, gridgen_error *err)
{
    char *text;
    gridgen_status status = gg_file_read_text(path, GG_MAX_JSON_BYTES, &text, err);
    if (status == GRIDGEN_OK)
        status = read_table(text, radii, err);
    free(text);
    return gg_at(status, path, err);
}
