/* VASP's POSCAR and CONTCAR: title, scale, three vectors, species, counts, mode and positions. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "read/choice.h"
#include "read/formats.h"
#include "read/messages.h"
#include "read/scan.h"
#include "read/type_symbol.h"

typedef struct {
    const char *name; /* NULL in the format of VASP 4 */
    size_t count;
    gg_site site; /* with just the species */
} species;

typedef struct {
    gg_lines lines; /* after a failure, stands on the line to blame */
    char *line;     /* the current one; empty at the end of the file */
    char *title;
    double scale[3];  /* of x, y and z */
    species *species; /* owned */
    size_t species_count, species_capacity;
    size_t atom_count;
    bool has_names, is_cartesian;
    bool has_types; /* the user names the species, if the file does not */
} poscar;

/* Moves to the next line that is not blank. */
static void advance(poscar *file)
{
    char *line = gg_next_filled_line(&file->lines);
    file->line = line ? gg_skip_blanks(line) : file->lines.rest;
}

/* The same, and passes over comments. */
static void advance_in_header(poscar *file)
{
    do {
        advance(file);
    } while (*file->line == '#' || *file->line == '!');
    file->line[strcspn(file->line, "#!")] = '\0';
}

/* How many numbers the text starts with, up to three, within its first line. */
static int scan_numbers(const char *text, double values[3])
{
    int count = 0;
    for (; count < 3; count++) {
        text += strspn(text, " \t");
        if (gg_is_blank(*text) || !(text = gg_scan_column(text, &values[count])))
            break;
    }
    return count;
}

/* The title may be blank. Then the first text is the scale, and a vector follows it. */
static void read_title(poscar *file)
{
    double values[3];
    advance(file);
    file->title = file->line;
    if (file->lines.number > 1 && scan_numbers(file->line, values) > 0 &&
        scan_numbers(gg_skip_blanks(file->lines.rest), values) == 3)
        file->title = file->line + strlen(file->line);
    else
        advance_in_header(file);
}

static gridgen_status read_triple(poscar *file, const char *what, double values[3],
                                  gridgen_error *err)
{
    const char *text = file->line;
    for (int k = 0; k < 3; k++) {
        file->line = gg_skip_blanks(text);
        text = gg_scan_column(file->line, &values[k]);
        if (!text)
            return gg_expect_number(gg_next_word(&file->line), what, &values[k], err);
    }
    file->line = gg_skip_blanks(text);
    return GRIDGEN_OK;
}

/* One negative scale is the cell's volume. Three scales stretch x, y and z. */
static gridgen_status read_cell(poscar *file, gg_matrix *cell, gridgen_error *err)
{
    double *scale = file->scale;
    int scale_count = scan_numbers(file->line, scale);
    if (scale_count == 0)
        GG_TRY(gg_expect_number(gg_next_word(&file->line), "the scale", scale, err));
    if (scale[0] == 0 || scale_count == 2 ||
        (scale_count == 3 && !(scale[0] > 0 && scale[1] > 0 && scale[2] > 0)))
        return gg_bad_input(err,
                            "the scale must be one number other than 0, or three positive ones");
    for (int i = 0; i < 3; i++) {
        advance_in_header(file);
        GG_TRY(read_triple(file, "an entry of a cell vector", cell->row[i], err));
    }
    if (scale[0] < 0)
        scale[0] = gg_cell_volume(cell) > 0 ? cbrt(-scale[0] / gg_cell_volume(cell)) : 1;
    if (scale_count < 3)
        scale[1] = scale[2] = scale[0];
    for (int i = 0; i < 9; i++)
        cell->row[i / 3][i % 3] *= scale[i % 3];
    return gg_cell_check(cell, err);
}

static gridgen_status add_species(poscar *file, const char *name, gridgen_error *err)
{
    GG_TRY(gg_check_atom_count(file->species_count, err));
    if (!gg_array_reserve(file->species, file->species_capacity, file->species_count + 1))
        return gg_out_of_memory(err);
    species *added = &file->species[file->species_count++];
    *added = (species){.name = name, .site = {.number = GG_SPECIES_FROM_LABEL}};
    return name ? gg_species_of_symbol(name, &added->site, err) : GRIDGEN_OK;
}

static bool starts_with_count(const char *line)
{
    size_t digits = strspn(line, "0123456789");
    return digits > 0 && (unsigned char)line[digits] <= ' ';
}

/* True if the species are type numbers: the current line is 1 to n, the next has n counts, and then
 * comes the mode. */
static bool has_type_numbers(const poscar *file)
{
    const char *types = file->line, *counts = gg_skip_blanks(file->lines.rest);
    double type, count;
    for (int n = 1; *gg_skip_blanks(types); n++) {
        types = gg_scan_column(types, &type);
        counts = starts_with_count(counts) ? gg_scan_column(counts, &count) : NULL;
        if (!types || !counts || type != n)
            return false;
        counts += strspn(counts, " \t");
    }
    return gg_is_blank(*counts) && gg_is_letter(*gg_skip_blanks(counts));
}

/* VASP breaks long lists of names, and of counts, into several lines. */
static gridgen_status read_species(poscar *file, gridgen_error *err)
{
    for (advance_in_header(file);
         gg_is_letter(*file->line) || (file->species_count == 0 && has_type_numbers(file));
         advance_in_header(file))
        for (const char *name; (name = gg_next_word(&file->line));)
            GG_TRY(add_species(file, name, err));
    file->has_names = file->species_count > 0;

    size_t counted = 0, count;
    for (;; advance_in_header(file)) {
        const char *word;
        while (gg_is_count(word = gg_next_word(&file->line), &count)) {
            if (!file->has_names)
                GG_TRY(add_species(file, NULL, err));
            if (counted < file->species_count)
                file->species[counted].count = count;
            counted++;
            file->atom_count += count;
            GG_TRY(gg_check_atom_count(file->atom_count, err));
        }
        if (counted == 0 || (word && gg_is_digit(*word)))
            return gg_bad_input(err, "this line must hold the number of atoms of each species");
        if (counted >= file->species_count || !starts_with_count(gg_skip_blanks(file->lines.rest)))
            break;
    }
    if (counted != file->species_count)
        return gg_bad_input(err, "there are %zu species but %zu counts; give each species one",
                            file->species_count, counted);
    return GRIDGEN_OK;
}

/* Leaves the first atom as the current line. A blank mode means Direct. */
static gridgen_status read_mode(poscar *file, gridgen_error *err)
{
    advance_in_header(file);
    if (gg_starts_with(file->line, "S"))
        advance_in_header(file);
    if (!gg_is_letter(*file->line))
        return GRIDGEN_OK;
    if (!strchr("CcKkDdFf", *file->line))
        return gg_bad_input(err, "this line must say Direct or Cartesian");
    file->is_cartesian = strchr("CcKk", *file->line) != NULL;
    advance(file);
    return GRIDGEN_OK;
}

/* The name that some writers put after a position and its flags, or NULL. A word such as "site1"
 * is no name. */
static const char *trailing_name(char *rest)
{
    for (char *c = rest; (c = strpbrk(c, "#!"));)
        *c = ' ';
    char *words[4];
    size_t count = gg_split_words(rest, words, GG_COUNT(words)), flags = 0;
    while (flags < count && flags < 3 && strchr("TtFf", words[flags][0]) && !words[flags][1])
        flags++;
    const char *name = words[flags == 3 ? 3 : 0];
    bool is_word = name && gg_is_letter(name[0]) && gg_is_letter(name[1]) && gg_is_letter(name[2]);
    return name && gg_is_letter(*name) && !is_word ? name : NULL;
}

/* VASP 4 files name no species, but by custom the title does: "Si O", or "Si2 O4" with the counts.
 * True if the whole title is such a list. */
static bool name_from_title(poscar *file)
{
    const char *c = gg_skip_blanks(file->title);
    for (size_t i = 0; i < file->species_count; i++, c = gg_skip_blanks(c)) {
        char symbol[3] = "", *end;
        for (int k = 0; k < 2 && gg_is_letter(*c); k++)
            symbol[k] = *c++;
        int number = gg_element_number(symbol);
        if (number < 0 || gg_is_letter(*c))
            return false;
        file->species[i].site.number = (int16_t)number;
        file->species[i].site.is_deuterium = gg_is_deuterium(symbol);
        if (gg_is_digit(*c)) {
            if (strtoull(c, &end, 10) != file->species[i].count)
                return false;
            c = end;
        }
    }
    return *c == '\0';
}

/* Sites get their trailing names as labels, in case nothing else gives the species. */
static gridgen_status read_atoms(poscar *file, gg_listing *listing, gridgen_error *err)
{
    size_t found = 0;
    for (size_t i = 0; i < file->species_count; i++) {
        const species *kind = &file->species[i];
        for (size_t n = 0; n < kind->count; n++) {
            if (found > 0)
                advance(file);
            if (*file->line == '\0')
                return gg_too_few_atoms(found, file->atom_count, err);
            gg_site site = kind->site;
            site.occupancy = NAN;
            site.place = (uint32_t)file->lines.number;
            site.is_cartesian = file->is_cartesian;
            GG_TRY(read_triple(file, "a coordinate", site.position, err));
            for (int k = 0; file->is_cartesian && k < 3; k++)
                site.position[k] *= file->scale[k];
            const char *label = !file->has_names                       ? trailing_name(file->line)
                                : site.number == GG_SPECIES_FROM_LABEL ? kind->name
                                                                       : NULL;
            GG_TRY(gg_listing_add_site(listing, &site, label, err));
            found++;
        }
    }
    return GRIDGEN_OK;
}

/* Refuses what follows the atoms if it is more atoms or a second structure. Velocities may follow
 * at once, but then there is one for each atom. */
static gridgen_status check_rest(poscar *file, gridgen_error *err)
{
    double values[3];
    size_t first_line = file->lines.number + 1, extra = 0;
    advance(file);
    bool follows_at_once = file->lines.number == first_line;
    for (; scan_numbers(file->line, values) == 3; advance(file))
        extra++;
    if (follows_at_once && extra > 0 && extra != file->atom_count) {
        file->lines.number = first_line;
        return gg_too_many_atoms(file->atom_count, err);
    }
    for (; *file->line; advance(file))
        if (strcasestr(file->line, "configuration="))
            return gg_second_structure(err);
    return GRIDGEN_OK;
}

/* For a file without a line of species: takes them from `types`, else from the names after the
 * positions, else from the title. */
static gridgen_status name_sites(poscar *file, gg_listing *listing, gg_warnings *warnings,
                                 gridgen_error *err)
{
    size_t labelled = 0, next = 0;
    for (size_t i = 0; i < listing->site_count; i++)
        labelled += listing->sites[i].label != 0;
    if (labelled == listing->site_count && !file->has_types) {
        gg_warn(warnings, "there is no species line; took the elements from after the positions");
        return GRIDGEN_OK;
    }
    if (!file->has_types && !name_from_title(file))
        return gg_bad_input(err, "there are counts but no species; add a line of element symbols "
                                 "above this one, or name them in order, as in `types=Si,O`");
    for (size_t i = 0; i < file->species_count; i++) {
        for (size_t n = 0; n < file->species[i].count; n++) {
            gg_site *site = &listing->sites[next++];
            site->number = file->species[i].site.number;
            site->is_deuterium = file->species[i].site.is_deuterium;
            site->type = file->has_types ? (uint32_t)i + 1 : 0;
        }
    }
    if (!file->has_types)
        gg_warn(warnings, "there is no species line; took the elements from the title");
    return GRIDGEN_OK;
}

static gridgen_status read_structure(poscar *file, gg_listing *listing, gg_warnings *warnings,
                                     gridgen_error *err)
{
    read_title(file);
    GG_TRY(read_cell(file, &listing->cell, err));
    GG_TRY(read_species(file, err));
    size_t counts_line = file->lines.number;
    GG_TRY(read_mode(file, err));
    GG_TRY(read_atoms(file, listing, err));
    GG_TRY(check_rest(file, err));
    file->lines.number = counts_line;
    return file->has_names ? GRIDGEN_OK : name_sites(file, listing, warnings, err);
}

gridgen_status gg_list_poscar(char *text, const gg_read_options *options, gg_listing *listing,
                              gg_warnings *warnings, gridgen_error *err)
{
    GG_TRY(gg_choice_check_single(options->block, err));
    poscar file = {.lines = gg_lines_of(text, options), .has_types = options->types != NULL};
    gridgen_status status = read_structure(&file, listing, warnings, err);
    free(file.species);
    return gg_at_line(status, file.lines.number, err);
}
