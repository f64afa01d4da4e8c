/* Extended XYZ: a count, a line of key=value pairs with Lattice and Properties, and the atoms. */
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "read/ase_occupancies.h"
#include "read/choice.h"
#include "read/formats.h"
#include "read/messages.h"
#include "read/scan.h"
#include "read/type_symbol.h"
#include "read/users_cell.h"
#include "read/xyz_title.h"

typedef struct {
    char *comment;
    size_t comment_line, count;
    gg_lines atoms; /* stands before the first */
} frame;

/* Columns count from 1, and are 0 if absent. */
typedef struct {
    size_t species, element, atomic_number, type, position, occupancy, kind, charge;
    size_t count;
    bool is_declared;
} columns;

/* Cuts out the value at `*cursor`: a word, or all within quotes or brackets. */
static char *cut_value(char **cursor)
{
    char *value = *cursor, *end = value + 1;
    if (*value == '"' || *value == '\'') {
        for (; *end && *end != *value; end++)
            end += end[0] == '\\' && end[1];
    } else if (*value == '[' || *value == '{') {
        for (int depth = 1; *end; end++)
            if ((depth += (*end == '[' || *end == '{') - (*end == ']' || *end == '}')) == 0)
                break;
    } else {
        char *word = gg_next_word(cursor);
        return word ? word : *cursor;
    }
    *cursor = end + (*end != '\0');
    *end = '\0';
    return value + 1;
}

/* True for a quote that is closed later. Any other, as in a title, is just a character. So is an
 * apostrophe with a double quote before its partner. */
static bool opens_quote(const char *c)
{
    return (*c == '"' || *c == '\'') && c[strcspn(c + 1, (char[]){*c, '\0'}) + 1] == *c &&
           (*c == '"' || c[strcspn(c + 1, "'\"") + 1] == '\'');
}

/* Sets values[i] for each of the NULL-terminated keys that the comment holds. */
static gridgen_status find_values(char *comment, const char *const *keys, char **values,
                                  gridgen_error *err)
{
    for (char *c = gg_skip_blanks(comment); *c; c = gg_skip_blanks(c)) {
        const bool is_quoted = opens_quote(c);
        char *key = is_quoted ? cut_value(&c) : c;
        char *key_end = is_quoted ? key + strlen(key) : (c += strcspn(c, "= \t"));
        c = gg_skip_blanks(c);
        if (*c != '=')
            continue;
        c = gg_skip_blanks(c + 1);
        *key_end = '\0';
        char *value = cut_value(&c);
        int index = gg_text_find(key, keys);
        if (index >= 0 && values[index] && strcmp(values[index], value) != 0)
            return gg_bad_input(err, "%s gets a second, different value; keep one", keys[index]);
        if (index >= 0)
            values[index] = value;
    }
    return GRIDGEN_OK;
}

static size_t split_list(char *text, char **words, size_t most)
{
    for (char *c = text; (c = strpbrk(c, ",[]"));)
        *c = ' ';
    return gg_split_words(text, words, most);
}

static bool is_periodic(char *pbc)
{
    char *words[3];
    double number;
    for (size_t i = 0, count = pbc ? split_list(pbc, words, 3) : 0; i < count; i++)
        if (gg_is_number(words[i], &number) ? number == 0 : strpbrk(words[i], "Ff") != NULL)
            return false;
    return true;
}

static gridgen_status read_lattice(char *text, char *pbc, const gg_cell_parameters *users_cell,
                                   gg_listing *listing, gridgen_error *err)
{
    if (!text)
        return gg_use_users_cell(
            listing, users_cell,
            "there is no cell; add Lattice=\"ax ay az bx by bz cx cy cz\" to this line", err);
    char *words[10];
    gg_matrix vectors;
    if (split_list(text, words, GG_COUNT(words)) != 9)
        return gg_bad_input(err, "Lattice must hold nine numbers, in double quotes and with "
                                 "decimal points: the cell vectors a, b and c");
    for (int i = 0; i < 9; i++)
        GG_TRY(gg_expect_number(words[i], "a Lattice entry", &vectors.row[i / 3][i % 3], err));
    return gg_use_vectors(listing, &vectors, is_periodic(pbc), users_cell, err);
}

#define is_one_of(name, ...) (gg_text_find(name, (const char *const[]){__VA_ARGS__, NULL}) >= 0)

static void note_column(const char *name, const char *type, size_t column, columns *layout)
{
    if (is_one_of(name, "species"))
        layout->species = column;
    else if (is_one_of(name, "element", "elements", "symbol", "symbols"))
        layout->element = column;
    else if (is_one_of(name, "Z", "numbers", "atomic_number", "atomic_numbers") &&
             is_one_of(type, "I"))
        layout->atomic_number = column;
    else if (is_one_of(name, "type", "types") && is_one_of(type, "I"))
        layout->type = column;
    else if (is_one_of(name, "occupancy", "occupancies", "occ"))
        layout->occupancy = column;
    else if (is_one_of(name, "spacegroup_kinds"))
        layout->kind = column;
    else if (is_one_of(name, "charge", "charges", "partial_charge", "partial_charges", "q") ||
             (is_one_of(name, "initial_charges") && !layout->charge))
        layout->charge = column;
}

static gridgen_status read_properties(char *text, columns *layout, gridgen_error *err)
{
    if (!text) {
        *layout = (columns){.species = 1, .position = 2, .count = 4};
        return GRIDGEN_OK;
    }
    *layout = (columns){.is_declared = true};
    while (text && *text) {
        const char *name = strsep(&text, ":"), *type = strsep(&text, ":");
        size_t width, column = layout->count + 1;
        if (!gg_is_count(strsep(&text, ":"), &width) || width > 1000000)
            return gg_bad_input(err, "Properties must read like species:S:1:pos:R:3");
        layout->count += width;
        if (width == 3 && is_one_of(name, "pos", "positions"))
            layout->position = column;
        if (width == 1)
            note_column(name, type, column, layout);
    }
    if (!layout->position)
        return gg_bad_input(err, "Properties has no positions; it needs pos:R:3");
    if (!layout->species && !layout->element && !layout->atomic_number && !layout->type)
        return gg_bad_input(err, "Properties has no species; it needs species:S:1 or Z:I:1");
    return GRIDGEN_OK;
}

/* The words of a line that may tell its species; NULL where absent. */
typedef struct {
    const char *species, *element, *atomic_number, *type, *kind;
} atom_words;

static gridgen_status set_atomic_number(size_t number, gg_site *site, gridgen_error *err)
{
    if (number >= GG_ELEMENT_COUNT)
        return gg_bad_input(err, "the atomic number is not one from 0 to %d; correct it",
                            GG_ELEMENT_COUNT - 1);
    site->number = (int16_t)number;
    return GRIDGEN_OK;
}

/* A symbol wins over an atomic number, and that over a type number. Sets `*label` to the word. */
static gridgen_status read_species(const atom_words *words, gg_site *site, const char **label,
                                   gridgen_error *err)
{
    size_t number;
    const char *const ranked[] = {words->species, words->element, words->type};
    *label = NULL;
    for (size_t i = 0; i < GG_COUNT(ranked); i++) {
        if (ranked[i] && !gg_is_count(ranked[i], &number))
            return gg_species_of_symbol(*label = ranked[i], site, err);
        *label = *label ? *label : ranked[i];
    }
    if (words->atomic_number)
        return set_atomic_number(gg_is_count(words->atomic_number, &number) ? number : SIZE_MAX,
                                 site, err);
    return gg_species_of_symbol(*label ? *label : "", site, err);
}

static gridgen_status read_atom(char *line, size_t line_number, const columns *layout,
                                const gg_ase_occupancies *occupancies, gg_listing *listing,
                                gridgen_error *err)
{
    gg_site site = {.occupancy = NAN, .place = (uint32_t)line_number, .is_cartesian = true};
    atom_words words = {0};
    for (size_t column = 1; column <= layout->count; column++) {
        line = gg_skip_blanks(line);
        const char *word = *line == '"' ? cut_value(&line) : gg_next_word(&line);
        if (!word)
            return gg_bad_input(err, "the atom has %zu of its %zu columns; complete the line",
                                column - 1, layout->count);
        if (column >= layout->position && column < layout->position + 3)
            GG_TRY(gg_expect_number(word, "a coordinate", &site.position[column - layout->position],
                                    err));
        else if (column == layout->occupancy)
            GG_TRY(gg_read_occupancy(word, &site, err));
        else if (column == layout->charge)
            gg_read_charge(word, &site);
        words.species = column == layout->species ? word : words.species;
        words.element = column == layout->element ? word : words.element;
        words.atomic_number = column == layout->atomic_number ? word : words.atomic_number;
        words.type = column == layout->type ? word : words.type;
        words.kind = column == layout->kind ? word : words.kind;
    }
    const char *label;
    size_t kind = 0;
    GG_TRY(read_species(&words, &site, &label, err));
    if (occupancies->count > 0 && !gg_is_count(words.kind, &kind))
        return gg_bad_input(err,
                            "the partial occupancies on the comment line need a whole number "
                            "in the column spacegroup_kinds; add that, or an occupancy column");
    return gg_ase_add_sites(occupancies, kind, &site, site.number < 0 ? label : NULL, listing, err);
}

/* Takes the type numbers of plain XYZ for atomic numbers. It does not if they are just 1 to n,
 * which are more likely a simulation's types. */
static void take_atomic_numbers(gg_listing *listing)
{
    bool is_used[GG_ELEMENT_COUNT] = {false};
    size_t used = 0, highest = 0;
    for (size_t i = 0; i < listing->site_count; i++) {
        const uint32_t type = listing->sites[i].type;
        if (type >= GG_ELEMENT_COUNT)
            return;
        used += type > 0 && !is_used[type];
        is_used[type] = true;
        highest = type > highest ? type : highest;
    }
    for (size_t i = 0; used < highest && i < listing->site_count; i++) {
        gg_site *site = &listing->sites[i];
        if (site->type > 0) {
            site->number = (int16_t)site->type;
            site->label = 0;
        }
    }
}

static gridgen_status read_frame(frame *chosen, const gg_read_options *options,
                                 gg_ase_occupancies *occupancies, gg_listing *listing,
                                 size_t *line_number, gridgen_error *err)
{
    enum { LATTICE, PROPERTIES, PBC, OCCUPANCY };
    char *values[4] = {NULL};
    columns layout;
    *line_number = chosen->comment_line;
    const gg_title_cell title_cell = gg_find_title_cell(chosen->comment);
    GG_TRY(find_values(chosen->comment,
                       (const char *const[]){"Lattice", "Properties", "pbc", "occupancy", NULL},
                       values, err));
    const bool uses_title = title_cell.count > 0 && !values[LATTICE] && !options->cell;
    GG_TRY(uses_title ? gg_use_title_cell(&title_cell, is_periodic(values[PBC]), listing, err)
                      : read_lattice(values[LATTICE], values[PBC], options->cell, listing, err));
    GG_TRY(read_properties(values[PROPERTIES], &layout, err));
    if (!layout.occupancy)
        GG_TRY(
            gg_at(gg_ase_occupancies_read(values[OCCUPANCY], occupancies, err), "occupancy", err));
    for (size_t i = 0; i < chosen->count; i++) {
        char *line = gg_next_filled_line(&chosen->atoms);
        *line_number = chosen->atoms.number;
        GG_TRY(read_atom(line, *line_number, &layout, occupancies, listing, err));
    }
    if (!layout.is_declared && !options->types)
        take_atomic_numbers(listing);
    *line_number = chosen->comment_line;
    return uses_title ? gg_check_title_cell(&title_cell, listing, err) : GRIDGEN_OK;
}

/* True if the line holds one whole number, and perhaps a comment. */
static bool is_count_line(char *line, size_t *count)
{
    char *words[2];
    gg_split_words(line, words, GG_COUNT(words));
    return gg_is_count(words[0], count) && (!words[1] || strchr("#!", *words[1]));
}

/* Notes where the frame's comment and atoms are, and moves past them. A blank line after the count
 * is the comment, unless the next line with text has a key=value pair. */
static gridgen_status skip_frame(gg_lines *lines, frame *found, gridgen_error *err)
{
    GG_TRY(gg_check_atom_count(found->count, err));
    found->comment = gg_next_line(lines);
    if (found->comment && *gg_skip_blanks(found->comment) == '\0') {
        const char *next = gg_skip_blanks(lines->rest);
        if (next[strcspn(next, "=\r\n")] == '=')
            found->comment = gg_next_filled_line(lines);
    }
    found->comment_line = lines->number;
    found->atoms = *lines;
    size_t skipped = gg_skip_filled_lines(lines, found->count);
    if (!found->comment || skipped < found->count)
        return gg_too_few_atoms(skipped, found->count, err);
    return GRIDGEN_OK;
}

/* True if the line holds three numbers in a row. */
static bool looks_like_an_atom(char *line)
{
    double value;
    int run = 0;
    for (const char *word; run < 3 && (word = gg_next_word(&line));)
        run = gg_is_number(word, &value) ? run + 1 : 0;
    return run == 3;
}

/* After a failure, `lines` stands on the line to blame. */
static gridgen_status find_frames(gg_lines *lines, gg_choice *choice, bool has_users_cell,
                                  frame *chosen, gridgen_error *err)
{
    frame found = {0};
    bool has_cell = false; /* without one, extra atoms pass, so that the cell is reported */
    for (char *line; (line = gg_next_filled_line(lines));) {
        char copy[256] = "";
        memcpy(copy, line, strnlen(line, sizeof copy - 1));
        size_t count;
        if (is_count_line(line, &count)) {
            found.count = count;
            GG_TRY(skip_frame(lines, &found, err));
            has_cell = has_users_cell || strcasestr(found.comment, "Lattice") ||
                       gg_find_title_cell(found.comment).count > 0;
            if (gg_choice_offer(choice, "", 0))
                *chosen = found;
        } else if (choice->count == 0 && copy[strspn(copy, " \t")] != '#') {
            break;
        } else if (has_cell && looks_like_an_atom(copy)) {
            return gg_too_many_atoms(found.count, err);
        } else if (has_cell && gg_is_jmol_script(found.comment)) {
            has_cell = false; /* Chargemol goes on with tables that repeat the atoms */
        }
    }
    if (choice->count == 0)
        return gg_bad_input(err, "an XYZ file must start with the number of atoms, and then a line "
                                 "with the cell as Lattice=\"...\"");
    return GRIDGEN_OK;
}

gridgen_status gg_list_xyz(char *text, const gg_read_options *options, gg_listing *listing,
                           gg_warnings *warnings, gridgen_error *err)
{
    (void)warnings;
    gg_lines lines = gg_lines_of(text, options);
    gg_choice choice = {.wanted = options->block};
    frame chosen = {.comment = text};
    gridgen_status status = find_frames(&lines, &choice, options->cell != NULL, &chosen, err);
    GG_TRY(gg_at_line(status, lines.number, err));
    GG_TRY(gg_choice_check(&choice, err));
    gg_ase_occupancies occupancies = {0};
    status = read_frame(&chosen, options, &occupancies, listing, &lines.number, err);
    gg_ase_occupancies_free(&occupancies);
    return gg_at_line(status, lines.number, err);
}
