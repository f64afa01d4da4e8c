/* One frame of a LAMMPS text dump: items for the count, the box and the atoms, among others. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "read/formats.h"
#include "read/lammps.h"
#include "read/messages.h"
#include "read/type_numbers.h"
#include "read/users_cell.h"

/* The role of each column that is read, as an index into COLUMNS. The kinds of position come in
 * order of preference. */
enum { ID, TYPE, ELEMENT, LABEL, MASS, CHARGE, X, XU = X + 3, XS = XU + 3, ROLES = XS + 6 };
static const char *const COLUMNS[ROLES + 1] = {
    "id", "type", "element", "typelabel", "mass", "q",  "x",   "y",   "z",
    "xu", "yu",   "zu",      "xs",        "ys",   "zs", "xsu", "ysu", "zsu",
};

enum { MOST_COLUMNS = 1024, KNOWN_TYPES = 32 };

typedef struct {
    gg_lammps_type type;
    gg_site site;
    const char *label;
    bool is_filled;
} known_type;

typedef struct {
    gg_lines lines; /* after a failure, stands on the line to blame */
    const gg_read_options *options;
    gg_lammps_units units;
    size_t count;
    bool has_count, has_box;
    gg_matrix box;
    double origin[3];

    uint8_t roles[MOST_COLUMNS]; /* ROLES for a column that is not read */
    size_t column_count;
    int position;                  /* the role of the x that is read */
    known_type known[KNOWN_TYPES]; /* a cache, by a hash of the type */
    bool has_species;              /* some type has more than a placeholder for a mass */
    gg_lammps_order order;
} dump;

static gridgen_status next_line(dump *file, char **line, gridgen_error *err)
{
    *line = gg_next_filled_line(&file->lines);
    if (!*line)
        return gg_bad_input(err, "the frame ends before its atoms; complete or remove it");
    *line = gg_skip_blanks(*line);
    return GRIDGEN_OK;
}

/* A tilted box is given by the bounds of the upright one around it. */
static void take_bounds(dump *file, double rows[3][4])
{
    const double xy = rows[0][2], xz = rows[1][2], yz = rows[2][2];
    const double below[3] = {fmin(0, xy) + fmin(0, xz), fmin(0, yz), 0};
    const double above[3] = {fmax(0, xy) + fmax(0, xz), fmax(0, yz), 0};
    double high[3];
    for (int k = 0; k < 3; k++) {
        file->origin[k] = rows[k][0] - below[k];
        high[k] = rows[k][1] - above[k];
    }
    file->box = gg_lammps_box(file->origin, high, (double[]){xy, xz, yz});
}

/* `rest` is like "BOUNDS xy xz yz pp pp fs", or for a general box "BOUNDS abc origin pp pp pp". */
static gridgen_status read_box(dump *file, char *rest, gg_listing *listing, gridgen_error *err)
{
    const size_t item_line = file->lines.number;
    /* Numbers in a row: a vector and the origin; bounds and a tilt; or only bounds. */
    const int width = strcasestr(rest, "abc") ? 4 : strcasestr(rest, "xy") ? 3 : 2;
    bool is_periodic = true;
    for (const char *word; (word = gg_next_word(&rest));)
        is_periodic &= strlen(word) != 2 || strspn(word, "fsmFSM") != 2;
    double rows[3][4] = {{0}};
    for (int i = 0; i < 3; i++) {
        char *line;
        GG_TRY(next_line(file, &line, err));
        GG_TRY(
            gg_lammps_read_lengths(&line, width, file->units, "an entry of the box", rows[i], err));
        if (gg_next_word(&line))
            return gg_bad_input(err, "the box has more numbers than BOX BOUNDS names; for a "
                                     "tilted one, add xy xz yz there");
        memcpy(file->box.row[i], rows[i], sizeof file->box.row[i]);
        file->origin[i] = rows[i][3];
    }
    if (width < 4)
        take_bounds(file, rows);
    file->has_box = true;
    const gridgen_status status =
        is_periodic || file->options->cell
            ? gg_use_vectors(listing, &file->box, is_periodic, file->options->cell, err)
            : gg_use_users_cell(listing, NULL,
                                "the box is not periodic along every axis, so the space around it "
                                "would count as pores; write its boundaries as pp pp pp",
                                err);
    file->lines.number = status == GRIDGEN_OK ? file->lines.number : item_line;
    return status;
}

static gridgen_status read_columns(dump *file, char *names, gridgen_error *err)
{
    bool has[ROLES + 1] = {false};
    for (const char *name; (name = gg_next_word(&names));) {
        if (file->column_count == MOST_COLUMNS)
            return gg_bad_input(err, "there are more columns than the limit of %d", MOST_COLUMNS);
        const int found = gg_text_find(name, COLUMNS), role = found < 0 ? ROLES : found;
        has[file->roles[file->column_count++] = (uint8_t)role] = true;
    }
    int x = X;
    while (x < ROLES && !(has[x] && has[x + 1] && has[x + 2]))
        x += 3;
    file->position = x;
    if (x == ROLES)
        return gg_bad_input(err, "the columns have no position; dump x y z, xs ys zs or xu yu zu");
    if (!has[TYPE] && !has[ELEMENT] && !has[LABEL] && !has[MASS])
        return gg_bad_input(err, "the columns have no species; dump element, type or mass");
    return GRIDGEN_OK;
}

/* Reads the items up to and including the heading of ATOMS. Unknown items are passed over. */
static gridgen_status read_items(dump *file, gg_listing *listing, gg_warnings *warnings,
                                 gridgen_error *err)
{
    static const char *const ITEMS[] = {"UNITS", "NUMBER", "BOX", "ATOMS", NULL};
    enum { UNITS, NUMBER, BOX, ATOMS };
    for (bool has_item = false;;) {
        char *line;
        GG_TRY(next_line(file, &line, err));
        const bool is_item = gg_starts_with(line, "ITEM:");
        if (!is_item && !has_item && *line != '#' && !gg_starts_with("ITEM:", line))
            return gg_bad_input(err, "a LAMMPS dump must start with a line such as ITEM: TIMESTEP");
        has_item |= is_item;
        char *rest = line + (is_item ? 5 : strlen(line));
        const char *item = gg_next_word(&rest);
        switch (gg_text_find(item ? item : "", ITEMS)) {
        case UNITS:
            GG_TRY(next_line(file, &line, err));
            file->units = gg_lammps_units_named(gg_trim(line), warnings);
            break;
        case NUMBER:
            GG_TRY(next_line(file, &line, err));
            if (!(file->has_count = gg_is_count(gg_trim(line), &file->count)))
                return gg_bad_input(err, "this line must hold the number of atoms");
            GG_TRY(gg_check_atom_count(file->count, err));
            break;
        case BOX:
            GG_TRY(read_box(file, rest, listing, err));
            break;
        case ATOMS:
            if (!file->has_count || !file->has_box)
                return gg_bad_input(err, "ITEM: %s must come before the atoms; add it",
                                    file->has_box ? "NUMBER OF ATOMS" : "BOX BOUNDS");
            return read_columns(file, rest, err);
        default:
            break;
        }
    }
}

static bool is_same_word(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Finds the atom's type in the cache, or works out its site and puts it there. A type that is no
 * number is its label. */
static gridgen_status find_type(dump *file, char *const words[ROLES], const known_type **found,
                                gridgen_error *err)
{
    gg_lammps_type type = {0, words[ELEMENT], words[LABEL], words[MASS]};
    if (words[TYPE] && !gg_is_count(words[TYPE], &type.number)) {
        type.number = 0;
        type.label = words[TYPE];
    }
    const char *name = type.element ? type.element : type.label ? type.label : type.mass;
    const size_t key = type.number ? type.number : name ? (size_t)(name[0] + 5 * name[1]) : 0;
    known_type *known = &file->known[key % KNOWN_TYPES];
    *found = known;
    if (known->is_filled && known->type.number == type.number &&
        is_same_word(known->type.element, type.element) &&
        is_same_word(known->type.label, type.label) && is_same_word(known->type.mass, type.mass))
        return GRIDGEN_OK;
    known->type = type;
    known->is_filled = true;
    double mass;
    file->has_species |= !gg_is_number(type.mass, &mass) || type.element ||
                         (file->options->types && type.number > 0) ||
                         !gg_lammps_is_placeholder(mass, file->units) || file->units.mass == 0;
    return gg_lammps_site_of(&type, file->units, file->options, &known->site, &known->label, err);
}

static gridgen_status read_atom(dump *file, char *line, gg_listing *listing, gridgen_error *err)
{
    char *words[ROLES + 1] = {NULL};
    for (size_t column = 0; column < file->column_count; column++)
        if (!(words[file->roles[column]] = gg_next_word(&line)))
            return gg_bad_input(err, "the atom has %zu of its %zu columns; complete the line",
                                column, file->column_count);
    if (*gg_skip_blanks(line))
        return gg_bad_input(err, "the atom has more than its %zu columns; correct the line",
                            file->column_count);
    const known_type *known;
    GG_TRY(find_type(file, words, &known, err));
    gg_site site = known->site;
    site.place = (uint32_t)file->lines.number;
    for (int k = 0; k < 3; k++)
        GG_TRY(gg_expect_number(words[file->position + k], "a coordinate", &site.position[k], err));
    const bool is_scaled = file->position >= XS;
    if (is_scaled)
        gg_transform(site.position, &file->box, site.position);
    for (int k = 0; k < 3; k++)
        site.position[k] =
            is_scaled ? site.position[k] + file->origin[k] : site.position[k] * file->units.length;
    gg_lammps_read_charge(words[CHARGE], file->units, &site);
    size_t id;
    gg_is_count(words[ID], &id);
    return gg_lammps_add_site(listing, &site, known->label, id, &file->order, err);
}

static void warn_of_preset_elements(const dump *file, gg_warnings *warnings)
{
    size_t types = 0;
    for (const known_type *known = file->known; known < file->known + KNOWN_TYPES; known++) {
        if (known->is_filled && (!is_same_word(known->type.element, "C") || known->type.mass))
            return;
        types += known->is_filled;
    }
    if (types > 1 && !file->options->types)
        gg_warn(warnings, "every type has the element C, as LAMMPS writes without dump_modify "
                          "element; if they differ, name them with `types`");
}

static gridgen_status read_frame(dump *file, gg_listing *listing, gg_warnings *warnings,
                                 gridgen_error *err)
{
    GG_TRY(read_items(file, listing, warnings, err));
    for (size_t n = 0; n < file->count; n++) {
        char *line = gg_next_filled_line(&file->lines);
        if (!line)
            return gg_too_few_atoms(n, file->count, err);
        GG_TRY(read_atom(file, line, listing, err));
    }
    if (gg_next_filled_line(&file->lines))
        return gg_too_many_atoms(file->count, err);
    if (file->count > 0 && !file->has_species)
        return gg_species_are_numbers(err);
    warn_of_preset_elements(file, warnings);
    return gg_lammps_sort_sites(listing, &file->order, err);
}

gridgen_status gg_list_lammps_dump(char *text, const gg_read_options *options, gg_listing *listing,
                                   gg_warnings *warnings, gridgen_error *err)
{
    dump file = {.lines = gg_lines_of(text, options),
                 .options = options,
                 .units = gg_lammps_units_named(NULL, warnings)};
    const gridgen_status status = read_frame(&file, listing, warnings, err);
    free(file.order.ids);
    return gg_at_line(status, file.lines.number, err);
}
