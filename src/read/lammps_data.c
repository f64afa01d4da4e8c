/* LAMMPS data files: a title, a header with the counts and the box, and sections in any order. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "read/choice.h"
#include "read/formats.h"
#include "read/lammps.h"
#include "read/messages.h"
#include "read/users_cell.h"

enum { MOST_WORDS = 16, IMAGE_FLAGS = 3, MOST_TYPES = 100000, ALL_AXES = 7 /* as bits */ };

/* An atom style's columns, counted from 0. Column 0 is the ID, so a `charge` of 0 means none. */
typedef struct {
    const char *names;
    size_t type, charge, x, count; /* `count` is 0 if any number of columns may follow */
} atom_style;

/* As in LAMMPS's manual for read_data. Only the first GUESSED_STYLES are tried for a file that
 * names none. */
enum { GUESSED_STYLES = 5 };
static const atom_style STYLES[] = {
    {"atomic", 1, 0, 2, 5},
    {"molecular,bond,angle", 2, 0, 3, 6},
    {"charge", 1, 2, 3, 6},
    {"full,amoeba", 2, 3, 4, 7},
    {"sphere,ellipsoid,body,peri,edpd", 1, 0, 4, 7},
    {"dpd,mdpd", 1, 0, 3, 6},
    {"bpm/sphere,line,tri", 2, 0, 5, 8},
    {"template,sph", 1, 0, 5, 8},
    {"electron", 1, 2, 5, 8},
    {"dipole", 1, 2, 3, 9},
    {"hybrid,spin,tdpd", 1, 0, 2, 0},
};

typedef struct {
    char *text, *comment;
    size_t line;
} row;

typedef struct {
    row *rows; /* owned */
    size_t count, capacity;
} section;

typedef struct {
    gg_lammps_type type;
    gg_site site;
    const char *label;
    bool has_site;
} atom_type;

typedef struct {
    gg_lines lines; /* after a failure, stands on the line to blame */
    const gg_read_options *options;
    gg_lammps_units units;
    size_t atom_count, type_count;
    double low[3], high[3], tilt[3];
    gg_matrix vectors;
    unsigned bounded_axes, given_vectors; /* a bit for each */
    size_t box_line;

    section atoms, masses, labels;
    row atoms_heading;
    atom_type *types;           /* owned; by number, from 1 */
    const atom_type **by_label; /* owned */
    size_t label_count;
    gg_lammps_order order;
} data_file;

/* write_data ends its title with "units = real". */
static void read_title(data_file *file, gg_warnings *warnings)
{
    char *title = gg_next_line(&file->lines), *words[3] = {NULL};
    char *units = title ? strcasestr(title, "units") : NULL;
    const bool is_stated = units && gg_split_words(units, words, 3) == 3 && !strcmp(words[1], "=");
    file->units = gg_lammps_units_named(is_stated ? words[2] : NULL, warnings);
}

/* A line of the header is numbers, and then words that say what they are. */
static gridgen_status read_header_line(data_file *file, char *line, gridgen_error *err)
{
    static const char *const BOX_WORDS[] = {"xlo",  "ylo",  "zlo", "avec",
                                            "bvec", "cvec", "xy",  NULL};
    enum { FIRST_VECTOR = 3, TILTS = 6 }; /* among those words */
    char *words[MOST_WORDS + 1] = {NULL};
    const size_t count = gg_split_words(line, words, MOST_WORDS);
    size_t numbers = 0;
    while (numbers < count && gg_text_find(words[numbers], BOX_WORDS) < 0)
        numbers++;
    if (count == 2 && strcasecmp(words[1], "atoms") == 0 &&
        gg_is_count(words[0], &file->atom_count))
        return gg_check_atom_count(file->atom_count, err);
    if (count == 3 && strcasecmp(words[1], "atom") == 0 && strcasecmp(words[2], "types") == 0 &&
        (!gg_is_count(words[0], &file->type_count) || file->type_count > MOST_TYPES))
        return gg_bad_input(err, "the number of atom types must be one up to %d", MOST_TYPES);
    if (numbers == count)
        return GRIDGEN_OK;
    const int kind = gg_text_find(words[numbers], BOX_WORDS);
    const size_t needed = kind < FIRST_VECTOR ? 2 : 3;
    double values[3];
    if (numbers != needed)
        return gg_bad_input(err, "%s needs %zu numbers before it", words[numbers], needed);
    for (size_t k = 0; k < numbers; k++)
        GG_TRY(gg_lammps_read_lengths(&words[k], 1, file->units, "an entry of the box", &values[k],
                                      err));
    if (kind < FIRST_VECTOR) {
        file->low[kind] = values[0];
        file->high[kind] = values[1];
        file->bounded_axes |= 1u << kind;
    } else if (kind < TILTS) {
        memcpy(file->vectors.row[kind - FIRST_VECTOR], values, sizeof values);
        file->given_vectors |= 1u << (kind - FIRST_VECTOR);
    } else {
        memcpy(file->tilt, values, sizeof values);
    }
    file->box_line = file->lines.number;
    return GRIDGEN_OK;
}

/* A heading starts with a letter, and so does its second word if it has one. A row may start with a
 * type's label, but then a number follows. */
static bool is_heading(const char *text)
{
    const char *second = gg_skip_blanks(text + strcspn(text, " \t"));
    return gg_is_letter(*text) && (!*second || gg_is_letter(*second));
}

/* The section that a heading begins, or NULL for one that is not read. */
static section *section_named(data_file *file, char *heading)
{
    char *words[3];
    const size_t count = gg_split_words(heading, words, 3);
    if (count == 3 && strcasecmp(words[0], "Atom") == 0 && strcasecmp(words[2], "Labels") == 0)
        return &file->labels;
    return strcasecmp(words[0], "Atoms") == 0    ? &file->atoms
           : strcasecmp(words[0], "Masses") == 0 ? &file->masses
                                                 : NULL;
}

/* Reads the header, and notes the rows of the sections that matter. Only one of those sections ends
 * the header, so other text, such as a second line of the title, does not. */
static gridgen_status find_sections(data_file *file, gridgen_error *err)
{
    section *current = NULL;
    bool in_header = true;
    for (char *line; (line = gg_next_line(&file->lines));) {
        char *hash = strchr(line, '#');
        if (hash)
            *hash = '\0';
        const row found = {gg_skip_blanks(line), hash ? hash + 1 : NULL, file->lines.number};
        if (is_heading(found.text)) {
            current = section_named(file, found.text);
            in_header = in_header && !current;
            if (current == &file->atoms && file->atoms_heading.line)
                return gg_second_structure(err);
            file->atoms_heading = current == &file->atoms ? found : file->atoms_heading;
        } else if (*found.text && current) {
            GG_TRY(gg_check_atom_count(current->count + 1, err));
            if (!gg_array_reserve(current->rows, current->capacity, current->count + 1))
                return gg_out_of_memory(err);
            current->rows[current->count++] = found;
        } else if (*found.text && in_header) {
            GG_TRY(read_header_line(file, found.text, err));
        }
    }
    return GRIDGEN_OK;
}

static gridgen_status read_box(data_file *file, gg_listing *listing, gridgen_error *err)
{
    file->lines.number = file->box_line ? file->box_line : 1;
    if (file->given_vectors != ALL_AXES && file->bounded_axes != ALL_AXES)
        return gg_use_users_cell(listing, file->options->cell,
                                 "there is no whole box; add xlo xhi, ylo yhi and zlo zhi", err);
    if (file->given_vectors != ALL_AXES)
        file->vectors = gg_lammps_box(file->low, file->high, file->tilt);
    return gg_use_vectors(listing, &file->vectors, true, file->options->cell, err);
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp((*(const atom_type *const *)a)->type.label,
                  (*(const atom_type *const *)b)->type.label);
}

/* The type that a number or a label names, or NULL. */
static atom_type *type_named(const data_file *file, const char *word)
{
    size_t number;
    if (gg_is_count(word, &number))
        return number >= 1 && number <= file->type_count ? &file->types[number] : NULL;
    const atom_type *key = &(atom_type){.type.label = word};
    atom_type **found =
        word ? bsearch(&key, file->by_label, file->label_count, sizeof(atom_type *), compare_labels)
             : NULL;
    return found ? *found : NULL;
}

static gridgen_status expect_type(const data_file *file, const char *word, atom_type **type,
                                  gridgen_error *err)
{
    if ((*type = type_named(file, word)))
        return GRIDGEN_OK;
    return gg_bad_input(err, "\"%.40s\" is none of the header's %zu atom types; correct it",
                        word ? word : "", file->type_count);
}

static gridgen_status read_labels(data_file *file, gridgen_error *err)
{
    size_t count = 0;
    for (size_t n = 0; n < file->labels.count; n++) {
        row *given = &file->labels.rows[n];
        atom_type *type;
        file->lines.number = given->line;
        GG_TRY(expect_type(file, gg_next_word(&given->text), &type, err));
        if (!type->type.label && (type->type.label = gg_next_word(&given->text)))
            file->by_label[count++] = type;
    }
    qsort(file->by_label, count, sizeof(atom_type *), compare_labels);
    file->label_count = count;
    return GRIDGEN_OK;
}

/* Builders name a type in a comment after its mass. */
static gridgen_status read_masses(data_file *file, gridgen_error *err)
{
    bool are_placeholders = true;
    for (size_t n = 0; n < file->masses.count; n++) {
        row *given = &file->masses.rows[n];
        atom_type *type;
        double mass;
        file->lines.number = given->line;
        GG_TRY(expect_type(file, gg_next_word(&given->text), &type, err));
        type->type.mass = gg_next_word(&given->text);
        GG_TRY(gg_expect_number(type->type.mass, "the mass", &mass, err));
        are_placeholders &= gg_lammps_is_placeholder(mass, file->units);
        const char *name = given->comment ? gg_next_word(&given->comment) : NULL;
        if (!type->type.label && name && gg_is_letter(*name))
            type->type.label = name;
    }
    for (size_t number = 1; number <= file->type_count; number++) {
        file->types[number].type.number = number;
        if (are_placeholders)
            file->types[number].type.mass = NULL;
    }
    return GRIDGEN_OK;
}

/* True if the row has the style's columns, perhaps with image flags, and a known type. It works on
 * a copy, since the row is yet to be read. */
static bool fits_style(const data_file *file, const row *atom, const atom_style *style)
{
    char copy[512], *words[MOST_WORDS];
    const size_t length = strnlen(atom->text, sizeof copy - 1);
    memcpy(copy, atom->text, length);
    copy[length] = '\0';
    const size_t count = gg_split_words(copy, words, MOST_WORDS);
    for (size_t n = style->count; n < count; n++)
        if (words[n][strspn(words[n], "-0123456789")])
            return false;
    return (count == style->count || count == style->count + IMAGE_FLAGS) &&
           type_named(file, words[style->type]);
}

static const atom_style *style_named(char *comment)
{
    char *name = comment ? gg_next_word(&comment) : NULL;
    char *accelerator = name ? strstr(name, "/kk") : NULL;
    if (accelerator)
        *accelerator = '\0';
    for (size_t n = 0; name && n < GG_COUNT(STYLES); n++)
        if (gg_text_lists(STYLES[n].names, name))
            return &STYLES[n];
    return NULL;
}

/* The style that fits the most rows from the first on; on a tie, the first. So a damaged row is
 * blamed itself, and does not spoil the guess. NULL if none fits the first row. */
static const atom_style *guess_style(const data_file *file)
{
    const atom_style *best = NULL;
    size_t most = 0;
    for (const atom_style *style = STYLES; style < STYLES + GUESSED_STYLES; style++) {
        size_t fitting = 0;
        while (fitting < file->atoms.count && fits_style(file, &file->atoms.rows[fitting], style))
            fitting++;
        best = fitting > most ? style : best;
        most = fitting > most ? fitting : most;
    }
    return best;
}

static gridgen_status read_atom(data_file *file, char *text, const atom_style *style,
                                gg_listing *listing, gridgen_error *err)
{
    char *words[MOST_WORDS];
    const size_t count = gg_split_words(text, words, MOST_WORDS);
    if (style->count && count != style->count && count != style->count + IMAGE_FLAGS)
        return gg_bad_input(err,
                            "the atom has %zu columns, where the style %.*s has %zu, and 3 more "
                            "with image flags; correct it, or the style after Atoms #",
                            count, (int)strcspn(style->names, ","), style->names, style->count);
    atom_type *type;
    GG_TRY(expect_type(file, words[style->type], &type, err));
    if (!type->has_site)
        GG_TRY(gg_lammps_site_of(&type->type, file->units, file->options, &type->site, &type->label,
                                 err));
    type->has_site = true;
    gg_site site = type->site;
    site.place = (uint32_t)file->lines.number;
    for (size_t k = 0; k < 3; k++) {
        GG_TRY(gg_expect_number(words[style->x + k], "a coordinate", &site.position[k], err));
        site.position[k] *= file->units.length;
    }
    gg_lammps_read_charge(style->charge ? words[style->charge] : NULL, file->units, &site);
    size_t id;
    gg_is_count(words[0], &id);
    return gg_lammps_add_site(listing, &site, type->label, id, &file->order, err);
}

static gridgen_status read_atoms(data_file *file, gg_listing *listing, gridgen_error *err)
{
    const section *atoms = &file->atoms;
    const atom_style *style = style_named(file->atoms_heading.comment);
    file->lines.number = file->atoms_heading.line;
    if (!style && atoms->count > 0 && !(style = guess_style(file)))
        return gg_bad_input(err, "the columns and types fit no usual atom style; name it here, as "
                                 "in Atoms # dipole");
    for (size_t n = 0; n < atoms->count; n++) {
        file->lines.number = atoms->rows[n].line;
        if (n == file->atom_count)
            return gg_too_many_atoms(file->atom_count, err);
        GG_TRY(read_atom(file, atoms->rows[n].text, style, listing, err));
    }
    if (atoms->count < file->atom_count)
        return gg_too_few_atoms(atoms->count, file->atom_count, err);
    return gg_lammps_sort_sites(listing, &file->order, err);
}

static gridgen_status read_structure(data_file *file, gg_listing *listing, gg_warnings *warnings,
                                     gridgen_error *err)
{
    read_title(file, warnings);
    GG_TRY(find_sections(file, err));
    if (!file->atoms_heading.line || !file->atom_count || !file->type_count) {
        file->lines.number = 1;
        return gg_bad_input(err, "a LAMMPS data file needs a title, lines such as \"8 atoms\" and "
                                 "\"2 atom types\", and a section Atoms; another kind of file "
                                 "needs `format`");
    }
    GG_TRY(read_box(file, listing, err));
    file->types = calloc(file->type_count + 1, sizeof *file->types);
    file->by_label = calloc(file->type_count, sizeof(atom_type *));
    if (!file->types || !file->by_label)
        return gg_out_of_memory(err);
    GG_TRY(read_labels(file, err));
    GG_TRY(read_masses(file, err));
    return read_atoms(file, listing, err);
}

gridgen_status gg_list_lammps_data(char *text, const gg_read_options *options, gg_listing *listing,
                                   gg_warnings *warnings, gridgen_error *err)
{
    GG_TRY(gg_choice_check_single(options->block, err));
    data_file file = {.lines = gg_lines_of(text, options), .options = options};
    const gridgen_status status = read_structure(&file, listing, warnings, err);
    free(file.atoms.rows);
    free(file.masses.rows);
    free(file.labels.rows);
    free(file.types);
    free(file.by_label);
    free(file.order.ids);
    return gg_at_line(status, file.lines.number, err);
}
