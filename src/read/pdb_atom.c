#include "read/pdb_atom.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "read/scan.h"
#include "read/type_symbol.h"

enum { WORD_SIZE = 16, LONGEST_LINE = 255 };

typedef struct {
    char name[WORD_SIZE], residue[WORD_SIZE], element[WORD_SIZE];
    char occupancy[WORD_SIZE];
} atom_names;

char *gg_pdb_field(const char *line, size_t first, size_t last, char *field)
{
    size_t end = strnlen(line, last), length = end >= first ? end - first + 1 : 0;
    if (length > 0)
        memcpy(field, line + first - 1, length);
    field[length] = '\0';
    return gg_trim(field);
}

static void copy_word(char copy[WORD_SIZE], const char *word)
{
    size_t length = word ? strcspn(word, " \t") : 0;
    length = length < WORD_SIZE ? length : WORD_SIZE - 1;
    if (length > 0)
        memcpy(copy, word, length);
    copy[length] = '\0';
}

/* A word outside the element's columns may name a segment. It counts as the element only if the
 * atom's name starts with it. */
static bool is_element_of(const char *word, const char *name)
{
    return word && gg_element_number(word) >= 0 && gg_starts_with(name, word);
}

/* The element belongs in columns 77 and 78, after a segment's name in 73 to 76. */
static void find_element(const char *line, atom_names *names)
{
    char field[LONGEST_LINE + 1];
    size_t length = strlen(line);
    bool starts_early = length > 75 && line[74] == ' ' && gg_is_letter(line[75]) &&
                        (gg_is_letter(line[76]) || length == 76);
    const char *element = gg_pdb_field(line, starts_early ? 76 : 77, 80, field);
    if (gg_is_letter(*element)) {
        copy_word(names->element, gg_pdb_field(line, starts_early ? 76 : 77, 88, field));
        return;
    }
    char *rest = gg_pdb_field(line, 67, LONGEST_LINE, field);
    for (const char *word; (word = gg_next_word(&rest));)
        if (is_element_of(word, names->name))
            copy_word(names->element, word);
}

/* False if the line does not keep to the format's columns. */
static bool read_columns(const char *line, gg_site *site, atom_names *names)
{
    char field[WORD_SIZE];
    if (strnlen(line, 54) < 54 || strchr(line, '\t'))
        return false;
    for (size_t k = 0; k < 3; k++)
        if (line[34 + 8 * k] != '.' ||
            !gg_is_number(gg_pdb_field(line, 31 + 8 * k, 38 + 8 * k, field), &site->position[k]))
            return false;
    const size_t length = strlen(line);
    if (line[29] == '-' || (gg_is_digit(line[29]) && line[30] != ' ' && line[30] != '-') ||
        (gg_is_digit(line[54]) && (length < 58 || line[57] != '.')))
        return false; /* x or z has overflowed its columns */
    /* An occupancy with more decimals runs on, unless that is a B factor in its own columns. */
    const bool runs_on = length > 60 && gg_is_digit(line[60]) && (length < 64 || line[63] != '.');
    copy_word(names->occupancy, gg_pdb_field(line, 55, runs_on ? 66 : 60, field));
    /* A name that starts in column 14 and fills 16 may run on into 17. */
    copy_word(names->name,
              gg_pdb_field(line, 13, 17 - (line[12] != ' ' || line[15] == ' '), field));
    copy_word(names->residue, gg_pdb_field(line, 18, 20, field));
    /* Column 17 is the alternate location, and 22 to 27 are the chain and the residue's number. */
    if (line[16] != ' ' && (line[15] == ' ' || !gg_is_digit(line[16]))) {
        site->group = gg_disorder_key(0, line + 16, 1);
        site->assembly = gg_disorder_key(0, line + 21, 6);
    }
    find_element(line, names);
    site->is_indented = !gg_is_letter(line[12]);
    return true;
}

/* The decimal number that `text` starts with, after blanks. Returns what follows, or NULL. */
static const char *scan_decimal(const char *text, double *value)
{
    const char *end = gg_scan_column(text, value);
    return end && memchr(text, '.', (size_t)(end - text)) ? end : NULL;
}

/* True for a damaged number. Passing over it would take y, z and the occupancy for the position. */
static bool is_broken_number(const char *word)
{
    static const char *const NOT_FINITE[] = {"nan", "-nan", "inf", "-inf", NULL};
    return (strpbrk(word, ".,") && strpbrk(word, "0123456789")) || strstr(word, "******") ||
           gg_text_find(word, NOT_FINITE) >= 0;
}

/* The position is the first three decimals after the name, and the element is the last word. */
static bool read_words(const char *line, gg_site *site, atom_names *names)
{
    char copy[LONGEST_LINE + 1];
    snprintf(copy, sizeof copy, "%s", line);
    char *rest = copy + strspn(copy, "ATOMHEatomhe");
    rest = gg_skip_blanks(rest);
    rest += strspn(rest, "0123456789*");
    copy_word(names->name, gg_next_word(&rest));
    copy_word(names->residue, gg_skip_blanks(rest));
    for (int skipped = 0; !scan_decimal(rest, &site->position[0]); skipped++) {
        const char *word = gg_next_word(&rest);
        if (!word || (skipped > 0 && is_broken_number(word)))
            return false;
    }
    const char *after = rest;
    for (int k = 0; k < 3; k++)
        if (!(after = scan_decimal(after, &site->position[k])))
            return false;
    rest += after - rest;
    if (!scan_decimal(rest, &site->occupancy)) {
        site->occupancy = NAN;
        copy_word(names->occupancy, gg_skip_blanks(rest));
        if (!is_broken_number(names->occupancy))
            names->occupancy[0] = '\0';
    }
    for (const char *word; (word = gg_next_word(&rest));) {
        size_t letters = gg_is_letter(word[0]) + (gg_is_letter(word[0]) && gg_is_letter(word[1]));
        if (letters > 0 && word[letters + strspn(word + letters, "0123456789+-")] == '\0')
            copy_word(names->element, word);
    }
    return true;
}

/* In these residues, names such as CA, CD and NE start with a one-letter element. */
static bool is_amino_acid(const char *residue)
{
    static const char *const NAMES[] = {"ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU",
                                        "GLY", "HIS", "ILE", "LEU", "LYS", "MET", "PHE",
                                        "PRO", "SER", "THR", "TRP", "TYR", "VAL", NULL};
    return gg_text_find(residue, NAMES) >= 0;
}

static bool is_water(const char *residue)
{
    return gg_text_find(residue, (const char *const[]){"HOH", "WAT", "H2O", "SOL", NULL}) >= 0;
}

/* True if the element is only the first letter of the name's, as some writers put Z for Zn or C for
 * Cu. A name in capitals, such as CA, shows that only if the letter alone is no element. */
static bool is_cut_short(const char *element, const char *letters)
{
    if (!element[0] || element[1] || !gg_starts_with(letters, element))
        return false;
    const gg_atom_name name = gg_read_atom_name(letters);
    return name.two != GG_NO_ELEMENT && (gg_is_proper_case(&name) || name.one == GG_NO_ELEMENT);
}

static gridgen_status read_species(const atom_names *names, gg_site *site, gridgen_error *err)
{
    const char *letters = names->name + strspn(names->name, "0123456789");
    site->number = GG_SPECIES_FROM_LABEL;
    if (is_cut_short(names->element, letters)) {
        site->fallback = (uint8_t)fmax(0, gg_element_number(names->element));
        return GRIDGEN_OK;
    }
    if (is_water(names->residue) &&
        gg_starts_with(names->element[0] ? names->element : letters, "W"))
        return gg_species_of_symbol("O", site, err);
    if (names->element[0])
        return gg_species_of_symbol(names->element, site, err);
    if (is_amino_acid(names->residue))
        return gg_species_of_symbol((char[]){*letters, '\0'}, site, err);
    /* An ion is a residue of its own name. */
    if (gg_element_number(names->name) >= 0 && strcasecmp(names->name, names->residue) == 0)
        return gg_species_of_symbol(names->name, site, err);
    return GRIDGEN_OK;
}

gridgen_status gg_pdb_list_atom(const char *line, size_t line_number, gg_listing *listing,
                                gridgen_error *err)
{
    gg_site site = {.occupancy = NAN, .place = (uint32_t)line_number, .is_cartesian = true};
    atom_names names = {0};
    if (!read_columns(line, &site, &names) && !read_words(line, &site, &names))
        return gg_bad_input(err, "the atom needs three coordinates with decimal points, in columns "
                                 "31 to 54");
    if (names.occupancy[0])
        GG_TRY(gg_read_occupancy(names.occupancy, &site, err));
    GG_TRY(read_species(&names, &site, err));
    return gg_listing_add_site(listing, &site, names.name, err);
}
