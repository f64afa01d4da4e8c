#include "base/json.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

/* Where a syntax error is, and the state of the text up to there. */
typedef struct {
    size_t line, column; /* from 1; the column counts characters */
    int depth;
    bool in_string;
    const char *last_token; /* the last character outside blanks and strings, or NULL */
} place;

static place place_of(const char *text, const char *stop)
{
    place at = {.line = 1, .column = 1};
    bool escaped = false;
    for (const char *c = text; c < stop; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            at.line++;
            at.column = 1;
        } else if (((unsigned char)*c & 0xC0) != 0x80) {
            at.column++;
        }
        if (at.in_string) {
            at.in_string = escaped || *c != '"';
            escaped = !escaped && *c == '\\';
        } else if (!isspace((unsigned char)*c)) {
            at.in_string = *c == '"';
            at.depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
            at.last_token = c;
        }
    }
    return at;
}

/* cJSON stops one character late when a key does not start with a quote. */
static const char *first_wrong_character(const char *text, const char *stop)
{
    if (stop == text)
        return stop;
    place before = place_of(text, stop - 1);
    bool after_separator = before.last_token && strchr("{,", *before.last_token);
    bool starts_value = strchr("\"[{ \t\r\n", stop[-1]) != NULL;
    if (before.in_string || !after_separator || starts_value)
        return stop;
    /* In an array, a one-digit number stands in the same place and is no error. */
    bool is_list_item =
        gg_is_digit(stop[-1]) && stop - text >= 3 && !(stop[-2] == ',' && gg_is_digit(stop[-3]));
    return is_list_item ? stop : stop - 1;
}

static const char *likely_cause(const char *stop, const place *at)
{
    char previous = at->last_token ? *at->last_token : '\0';
    if (at->in_string)
        return *stop == '\\' ? "a lone backslash; write \\\\ or / in paths"
                             : "a quote is never closed";
    if (*stop == '\0')
        return "the text ends early; it is cut short, or a bracket is missing";
    if (*stop == '/' || *stop == '#')
        return "a comment, which JSON does not allow; remove it";
    if (*stop == '\'')
        return "single quotes; JSON needs double quotes";
    if (strncmp(stop, "\xE2\x80", 2) == 0 || strncmp(stop, "\xC2\xA0", 2) == 0)
        return "a typographic quote, dash or space; retype it as a plain one";
    if (at->depth >= CJSON_NESTING_LIMIT)
        return "brackets are nested too deeply";
    if (at->depth == 0)
        return previous ? "text after the end of the JSON; remove it"
                        : "this is not JSON, which starts with {";
    if (previous == ',' && (*stop == '}' || *stop == ']'))
        return "a trailing comma; remove it";
    if (previous == ',' && gg_is_digit(*stop) && gg_is_digit(at->last_token[-1]))
        return "a decimal comma; write 0.5, not 0,5";
    if (*stop == '.' || *stop == '+')
        return "a number must start with a digit or a minus sign, as in 0.5";
    if (!strchr("{[,:", previous))
        return "a comma, colon or bracket is missing here";
    if (gg_is_letter(*stop))
        return "a word without double quotes; only true, false and null, in lower case, need none";
    return "a value is missing here";
}

/* The character after the string that starts at `quote`, or the end of the text. */
static const char *skip_string(const char *quote)
{
    const char *c = quote + 1;
    while (*c && *c != '"')
        c += c[0] == '\\' && c[1] ? 2 : 1;
    return *c ? c + 1 : c;
}

/* Counts the objects in a list "atoms", up to one more than the limit. cJSON would take seconds,
 * and over a GiB, to parse a list that is then refused as too long. */
static size_t count_listed_atoms(const char *text)
{
    const char key[] = "\"atoms\"";
    size_t count = 0;
    int depth = 0, list_depth = -1; /* the depth within the list of atoms, while there */
    bool follows_key = false;
    for (const char *c = text; *c && count <= GG_MAX_ATOMS;) {
        if (*c == '"') {
            follows_key = list_depth < 0 && strncasecmp(c, key, strlen(key)) == 0;
            c = skip_string(c);
            continue;
        }
        if (*c == '[' || *c == '{') {
            count += *c == '{' && depth == list_depth;
            depth++;
            if (*c == '[' && follows_key)
                list_depth = depth;
            follows_key = false;
        } else if ((*c == ']' || *c == '}') && depth-- == list_depth) {
            list_depth = -1;
            count = 0;
        }
        c++;
    }
    return count;
}

/* The length of the word that Python writes for a number that is not finite, or 0. */
static size_t length_of_non_finite(const char *text)
{
    const size_t sign = *text == '-';
    return strncmp(text + sign, "NaN", 3) == 0        ? sign + 3
           : strncmp(text + sign, "Infinity", 8) == 0 ? sign + 8
                                                      : 0;
}

/* Parses a copy in which each such word is an empty list, which is an error only where a number is
 * needed. Blanks pad it to the word's length, so that messages give the right column. */
static gridgen_status parse_without_non_finite(const char *text, cJSON **document,
                                               gridgen_error *err)
{
    char *copy = strdup(text);
    if (!copy)
        return gg_out_of_memory(err);
    for (char *c = copy; *c; c += *c == '"' ? skip_string(c) - c : 1) {
        const size_t length = length_of_non_finite(c);
        if (length > 0) {
            memset(c, ' ', length);
            c[0] = '[';
            c[1] = ']';
        }
    }
    gridgen_status status = gg_json_parse(copy, document, err);
    free(copy);
    return status;
}

gridgen_status gg_json_parse(const char *text, cJSON **document, gridgen_error *err)
{
    *document = NULL;
    if (strlen(text) > GG_MAX_ATOMS) /* a shorter text cannot list too many */
        GG_TRY(gg_check_atom_count(count_listed_atoms(text), err));
    const char *stop = text;
    errno = 0;
    *document = cJSON_ParseWithLengthOpts(text, strlen(text) + 1, &stop, true);
    if (*document)
        return GRIDGEN_OK;
    if (errno == ENOMEM)
        return gg_out_of_memory(err);
    if (length_of_non_finite(stop) > 0 && !place_of(text, stop).in_string)
        return parse_without_non_finite(text, document, err);
    stop = first_wrong_character(text, stop);
    place at = place_of(text, stop);
    return gg_bad_input(err, "line %zu, column %zu: %s", at.line, at.column,
                        likely_cause(stop, &at));
}

gridgen_status gg_json_read(const char *path, cJSON **document, gridgen_error *err)
{
    char *text;
    *document = NULL;
    GG_TRY(gg_file_read_text(path, GG_MAX_JSON_BYTES, &text, err));
    gridgen_status status = gg_json_parse(text, document, err);
    free(text);
    return status;
}

gridgen_status gg_json_number(const cJSON *item, double *value, gridgen_error *err)
{
    const char *text = cJSON_GetStringValue(item);
    if (text && gg_text_to_number(text, value))
        return GRIDGEN_OK;
    if (text)
        return gg_bad_input(err, "\"%.40s\" is not a number%s", text,
                            strchr(text, ',') ? "; write a decimal point, not a comma" : "");
    *value = cJSON_GetNumberValue(item);
    return isfinite(*value) ? GRIDGEN_OK : gg_bad_input(err, "must be a finite number");
}

gridgen_status gg_json_numbers(const cJSON *item, int count, double *values, gridgen_error *err)
{
    if (!cJSON_IsArray(item))
        return gg_bad_input(err, "must be a list of %d numbers", count);
    int size = cJSON_GetArraySize(item);
    if (size != count)
        return gg_bad_input(err, "needs %d numbers, not %d%s", count, size,
                            size > count ? "; a decimal comma splits a number in two" : "");
    const cJSON *element = item->child;
    for (int i = 0; i < count; i++, element = element->next)
        GG_TRY(gg_json_number(element, &values[i], err));
    return GRIDGEN_OK;
}

gridgen_status gg_json_check_not_repeated(const cJSON *member, gridgen_error *err)
{
    for (const cJSON *later = member->next; later; later = later->next)
        if (strcasecmp(later->string, member->string) == 0)
            return gg_bad_input(err, "the key \"%.40s\" is repeated; keep one", member->string);
    return GRIDGEN_OK;
}

cJSON *gg_json_add(cJSON *parent, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    return NULL;
}

static bool make_numbers_raw(cJSON *item)
{
    if (cJSON_IsNumber(item)) {
        if (!(item->valuestring = cJSON_malloc(GG_NUMBER_TEXT_SIZE)))
            return false;
        if (isfinite(item->valuedouble))
            gg_text_from_number(item->valuedouble, item->valuestring);
        else /* a number too large for a double stays one; cJSON would print null */
            snprintf(item->valuestring, GG_NUMBER_TEXT_SIZE, "1e999");
        item->type = cJSON_Raw;
    }
    for (cJSON *child = item->child; child; child = child->next)
        if (!make_numbers_raw(child))
            return false;
    return true;
}

char *gg_json_print_exactly(cJSON *item)
{
    return make_numbers_raw(item) ? cJSON_PrintUnformatted(item) : NULL;
}
