#include "read/force_field_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/option.h"
#include "base/path.h"
#include "base/text.h"
#include "read/force_field_raspa.h"
#include "read/radii_file.h"
#include "read/scan.h"

/* ---- Lines of `name sigma epsilon` ---- */

typedef struct {
    gg_force_field *field;
    bool has_epsilon_first;
} table_reader;

/* A header, or a comment that is one, may give the columns' order and units. A sentence that only
 * speaks of sigma and epsilon gives no order. */
static gridgen_status read_header(table_reader *reader, const char *line, gridgen_error *err)
{
    char text[256], *rest = text;
    snprintf(text, sizeof text, "%s", line);
    const char *sigma = NULL, *epsilon = NULL;
    bool has_other_units = false;
    int other_words = 0;
    for (const char *word; (word = strtok_r(rest, " \t#,;:()[]/_\"-", &rest));)
        if (gg_text_find(word, GG_CHOICES("sigma", "sig", "σ")) >= 0)
            sigma = word;
        else if (gg_text_find(word, GG_CHOICES("epsilon", "eps", "ε")) >= 0)
            epsilon = word;
        else if (gg_text_find(word, GG_CHOICES("kcal", "kJ", "eV", "meV", "nm")) >= 0)
            has_other_units = true;
        else
            other_words += gg_text_find(word, GG_CHOICES("K", "kB", "B", "kelvin", "A", "Å", "Ang",
                                                         "angstrom", "in", "LJ")) < 0;
    if (!sigma || !epsilon)
        return GRIDGEN_OK;
    if (has_other_units)
        return gg_bad_input(err, "sigma must be in Å and epsilon in K; convert them");
    if (other_words <= 2)
        reader->has_epsilon_first = epsilon < sigma;
    return GRIDGEN_OK;
}

/* Formulas of gases that would also pass for an element in capitals, or for an atom's label. */
static bool is_gas(const char *name)
{
    static const char *const GASES[] = {"CO", "NO", "HF",  "H2",  "D2", "N2",
                                        "O2", "F2", "Cl2", "Br2", "I2"};
    for (size_t n = 0; n < GG_COUNT(GASES); n++)
        if (strcmp(name, GASES[n]) == 0)
            return true;
    return false;
}

/* Marks the entries that name a gas as guests. O2 is the gas, unless O1 or O3 beside it shows that
 * atoms are listed by label. */
static void mark_gases(gg_force_field *field)
{
    for (gg_force_field_entry *entry = field->entries; entry < field->entries + field->count;
         entry++) {
        if (!is_gas(entry->name))
            continue;
        char formula[4], other[8];
        snprintf(formula, sizeof formula, "%.3s", entry->name);
        bool is_label = false;
        for (int number = 1; number <= 3; number += 2) {
            snprintf(other, sizeof other, "%.*s%d", (int)strcspn(formula, "2"), formula, number);
            is_label |= gg_force_field_find(field, other) != NULL;
        }
        if (!is_label)
            snprintf(entry->name, sizeof entry->name, GG_GUEST_PREFIX "%s", formula);
    }
}

/* In nm, kJ/mol, kcal/mol or eV, all the numbers of a column are under 1. */
static gridgen_status check_units(const gg_force_field *field, gridgen_error *err)
{
    gg_lj_site largest = {0, 0};
    for (int32_t n = 0; n < field->count; n++) {
        largest.sigma = fmax(largest.sigma, field->entries[n].site.sigma);
        largest.epsilon = fmax(largest.epsilon, field->entries[n].site.epsilon);
    }
    if (largest.epsilon > 0 && (largest.sigma < 1 || largest.epsilon < 1))
        return gg_bad_input(err,
                            "every %s is under 1; sigma must be in Å and epsilon in K, so convert "
                            "them",
                            largest.sigma < 1 ? "sigma" : "epsilon");
    return GRIDGEN_OK;
}

static gridgen_status read_table_line(table_reader *reader, char *line, gridgen_error *err)
{
    char *words[4];
    double numbers[3];
    gg_force_field *field = reader->field;
    if (field->count == 0)
        GG_TRY(read_header(reader, line, err));
    gg_separate_columns(line);
    const size_t count = gg_split_words(line, words, GG_COUNT(words));
    if (count == 0 || (field->count == 0 && gg_element_number(words[0]) < 0 &&
                       !gg_is_number(words[1], &numbers[0])))
        return GRIDGEN_OK;
    const bool is_swapped = reader->has_epsilon_first;
    GG_TRY(gg_expect_number(words[1 + is_swapped], "sigma", &numbers[0], err));
    GG_TRY(gg_expect_number(words[2 - is_swapped], "epsilon", &numbers[1], err));
    if (gg_is_number(words[3], &numbers[2]))
        return gg_bad_input(err,
                            "%.40s has more than two numbers; keep only sigma and epsilon, with "
                            "decimal points",
                            words[0]);
    const int number = gg_element_number(words[0]);
    const bool is_element = number > 0 && !gg_is_deuterium(words[0]) && !is_gas(words[0]);
    const char *name = is_element ? gg_elements[number].symbol : words[0];
    const gg_force_field_entry *earlier = gg_force_field_find(field, name);
    if (earlier && (earlier->site.sigma != numbers[0] || earlier->site.epsilon != numbers[1]))
        return gg_bad_input(err, "%.40s is listed twice; keep one", name);
    return gg_force_field_assign(field, name, NULL, (gg_lj_site){numbers[0], numbers[1]}, err);
}

static gridgen_status parse_table(char *text, gg_force_field *field, gridgen_error *err)
{
    table_reader reader = {.field = field};
    gg_lines lines = {.rest = text};
    for (char *line; (line = gg_next_line(&lines));)
        GG_TRY(gg_at_line(read_table_line(&reader, line, err), lines.number, err));
    mark_gases(field);
    return check_units(field, err);
}

/* ---- Telling the format ---- */

static const char *after_comments(const char *text)
{
    for (text = gg_skip_blanks(text); *text == '#';)
        text = gg_skip_blanks(text + strcspn(text, "\r\n"));
    return text;
}

static gridgen_status parse_any_format(char *text, gg_force_field *field, gridgen_error *err)
{
    const char *start = after_comments(text);
    cJSON *document = NULL;
    gridgen_status status;
    field->kind = GG_FORCE_FIELD_LISTED;
    if (*start == '{') {
        status = gg_json_parse(text, &document, err);
        if (status == GRIDGEN_OK)
            status = gg_parse_raspa3(document, field, err);
        cJSON_Delete(document);
    } else if (gg_starts_with(start, "shifted") || gg_starts_with(start, "truncated")) {
        status = gg_parse_raspa2(text, field, err);
    } else if (gg_is_digit(*start)) {
        status = gg_bad_input(err, "it starts with a count; of RASPA2's files, give "
                                   "force_field_mixing_rules.def");
    } else {
        status = parse_table(text, field, err);
    }
    if (status == GRIDGEN_OK && field->count == 0)
        return gg_bad_input(err, "it holds no sites; write lines of element, sigma in Å and "
                                 "epsilon in K, such as \"O 3.3 53\"");
    return status;
}

gridgen_status gg_read_force_field(const char *path, gg_force_field *field, gridgen_error *err)
{
    char *text;
    snprintf(field->source, sizeof field->source, "%s", gg_path_name(path));
    gridgen_status status = gg_file_read_text(path, GG_MOST_FORCE_FIELD_BYTES, &text, err);
    if (status == GRIDGEN_OK)
        status = parse_any_format(text, field, err);
    free(text);
    if (status == GRIDGEN_OK && strcmp(gg_path_name(path), "force_field_mixing_rules.def") == 0)
        status = gg_check_raspa2_overrides(path, err);
    return gg_at(status, path, err);
}
