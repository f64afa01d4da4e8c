#include "store/framework_json.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

/* False without memory. */
static bool print_string(FILE *out, const char *text)
{
    const cJSON item = {.type = cJSON_String, .valuestring = (char *)text};
    char *quoted = cJSON_PrintUnformatted(&item);
    if (!quoted)
        return false;
    gg_text_keep_utf8(quoted);
    fputs(quoted, out);
    free(quoted);
    return true;
}

static void print_triple(FILE *out, const double values[3])
{
    char text[3][GG_NUMBER_TEXT_SIZE];
    fprintf(out, "[%s, %s, %s]", gg_text_from_number(values[0], text[0]),
            gg_text_from_number(values[1], text[1]), gg_text_from_number(values[2], text[2]));
}

/* The mass at full occupancy. Of the values that give the atom's exact mass again when they are
 * read, it prefers one with few digits. */
static double full_mass(const gg_atom *atom)
{
    const double quotient = atom->mass / atom->occupancy;
    const double candidates[] = {rint(quotient * 1e6) / 1e6, quotient, nextafter(quotient, 0),
                                 nextafter(quotient, INFINITY)};
    for (size_t i = 0; i < GG_COUNT(candidates); i++)
        if (atom->occupancy * candidates[i] == atom->mass)
            return candidates[i];
    return quotient;
}

static bool print_atom(FILE *out, const gg_atom *atom, const gg_framework *framework)
{
    char text[GG_NUMBER_TEXT_SIZE];
    fprintf(out, "    {\"element\": \"%s\", \"frac\": ", gg_elements[atom->number].symbol);
    print_triple(out, atom->frac);
    if (atom->has_own_radius)
        fprintf(out, ", \"radius\": %s", gg_text_from_number(atom->radius, text));
    if (atom->occupancy != 1)
        fprintf(out, ", \"occupancy\": %s", gg_text_from_number(atom->occupancy, text));
    if (atom->has_own_blocks)
        fprintf(out, ", \"blocks\": %s", atom->blocks ? "true" : "false");
    if (atom->has_own_mass)
        fprintf(out, ", \"mass\": %s", gg_text_from_number(full_mass(atom), text));
    if (atom->has_own_weight)
        fprintf(out, ", \"energy_weight\": %s", gg_text_from_number(atom->weight, text));
    if (framework->has_charges)
        fprintf(out, ", \"charge\": %s",
                isnan(atom->charge) ? "\"nan\"" : gg_text_from_number(atom->charge, text));
    if (atom->label) {
        fputs(", \"label\": ", out);
        if (!print_string(out, framework->labels + atom->label))
            return false;
    }
    fputc('}', out);
    return true;
}

/* One atom a line, which cJSON's printer cannot do. False without memory. */
static bool print_framework(FILE *out, const gg_framework *framework)
{
    fputs("{\n  \"name\": ", out);
    bool is_whole = print_string(out, framework->name);
    if (framework->source) {
        fputs(",\n  \"source\": ", out);
        is_whole = is_whole && print_string(out, framework->source);
    }
    fputs(",\n  \"cell\": {\"vectors\": [", out);
    for (int i = 0; i < 3; i++) {
        fputs(i > 0 ? ",\n    " : "\n    ", out);
        print_triple(out, framework->cell.row[i]);
    }
    fputs("\n  ]},\n  \"atoms\": [", out);
    for (size_t i = 0; is_whole && i < framework->atom_count; i++) {
        fputs(i > 0 ? ",\n" : "\n", out);
        is_whole = print_atom(out, &framework->atoms[i], framework);
    }
    fputs("\n  ]\n}\n", out);
    return is_whole;
}

void gg_print_framework_json(FILE *out, const gg_framework *framework, gg_warnings *warnings)
{
    warnings->is_incomplete |= !print_framework(out, framework);
    if (ftell(out) > (long)GG_MAX_JSON_BYTES)
        gg_warn(warnings, "the JSON written is over the limit of %zu MiB that gridgen reads",
                GG_MAX_JSON_BYTES >> 20);
}
