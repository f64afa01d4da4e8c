/* CSSR: two lines of cell and space group, a count, a title, and a line for each atom. Writers
 * differ in their columns, so fields are found by their content. */
#include <stdio.h>
#include <string.h>

#include "read/choice.h"
#include "read/formats.h"
#include "read/messages.h"
#include "read/scan.h"
#include "read/users_cell.h"

/* For a count that has overflowed its four columns into asterisks. The atoms then run to the end of
 * the file. */
#define UNCOUNTED SIZE_MAX
enum { LEAST_UNCOUNTED = 10000 };

/* Three numbers, which may touch where a minus sign parts them. Returns what follows, or NULL. */
static const char *scan_triple(const char *text, double values[3])
{
    for (int k = 0; text && k < 3; k++)
        text = gg_scan_column(text, &values[k]);
    return text;
}

/* The last three numbers: a reference code may stand before them. */
static gridgen_status read_lengths(char *line, double length[3], gridgen_error *err)
{
    char *equals = strrchr(line, '=');
    char *cursor = equals ? equals + 1 : line, *last[3] = {NULL};
    for (char *word; (word = gg_next_word(&cursor));) {
        memmove(last, last + 1, 2 * sizeof *last);
        last[2] = word;
    }
    for (int k = 0; k < 3; k++)
        GG_TRY(gg_expect_number(last[k], "a cell length", &length[k], err));
    return GRIDGEN_OK;
}

/* OPT numbers a group's settings. In a group with just two origins, it is the origin. In monoclinic
 * groups, and orthorhombic ones other than 48 and 70, it also counts choices of axes, in an order
 * that cannot be relied on. There any value but 1 needs the symbol. */
static gridgen_status read_option(size_t option, size_t number, bool has_symbol,
                                  gg_group_names *names, gridgen_error *err)
{
    bool counts_axes = number >= 3 && number <= 74 && number != 48 && number != 70;
    if (option == 1 || (option == 2 && !counts_axes))
        snprintf(names->setting, sizeof names->setting, "%zu", option);
    if (option > 1 && counts_axes && !has_symbol)
        return gg_bad_input(err,
                            "OPT = %zu asks for a special setting of space group %zu; write "
                            "its symbol after the number",
                            option, number);
    return GRIDGEN_OK;
}

/* `text` follows "SPGR", as in " =221 P m -3 m  OPT = 1". */
static gridgen_status read_group(char *text, gg_group_names *names, gridgen_error *err)
{
    size_t option = 0, number = 0;
    char *option_text = strcasestr(text, "OPT");
    if (option_text) {
        *option_text = '\0';
        option_text += 3 + strspn(option_text + 3, " \t=");
        gg_is_count(gg_next_word(&option_text), &option);
    }
    text += strspn(text, " \t=");
    size_t digits = strspn(text, "0123456789");
    char *symbol = gg_trim(text + digits);
    gg_group_names_add(names, symbol);
    bool has_symbol = gg_group_names_first(names) != NULL;
    text[digits] = '\0';
    gg_group_names_add(names, text);
    gg_is_count(text, &number);
    if (strchr(names->symbols[0], ':'))
        return GRIDGEN_OK; /* it has its own setting, and writers put OPT = 1 after any */
    return read_option(option, number, has_symbol, names, err);
}

static gridgen_status read_angles_and_group(char *line, double angle[3], gg_group_names *names,
                                            gridgen_error *err)
{
    char *group = strcasestr(line, "SPGR");
    if (group)
        *group = '\0';
    char *equals = strchr(line, '=');
    char *cursor = equals ? equals + 1 : line;
    for (int k = 0; k < 3; k++)
        GG_TRY(gg_expect_number(gg_next_word(&cursor), "a cell angle", &angle[k], err));
    return read_group(group ? group + 4 : cursor, names, err);
}

static gridgen_status read_count(char *line, size_t *count, bool *is_cartesian, gridgen_error *err)
{
    size_t flag;
    const char *first = gg_next_word(&line);
    if (first && strspn(first, "*") == strlen(first))
        *count = UNCOUNTED;
    else if (!gg_is_count(first, count))
        return gg_bad_input(err, "the third line must start with the number of atoms");
    const char *word = gg_next_word(&line);
    bool has_flag = gg_is_count(word, &flag);
    double number;
    if (has_flag ? flag > 1 : gg_is_number(word, &number))
        return gg_bad_input(err, "the flag after the number of atoms must be 0 for fractional "
                                 "coordinates, or 1 for Cartesian ones");
    *is_cartesian = has_flag && flag == 1;
    return *count == UNCOUNTED ? GRIDGEN_OK : gg_check_atom_count(*count, err);
}

/* The charge follows the serial numbers of up to eight bonded atoms. */
static void scan_charge(char *rest, gg_site *site)
{
    const char *word = gg_next_word(&rest);
    for (size_t bonds = 0, serial; bonds < 8 && gg_is_count(word, &serial); bonds++)
        word = gg_next_word(&rest);
    gg_read_charge(word && !strchr("#!", *word) ? word : "", site);
}

/* Returns the atom's name, cut out of the line, or NULL if this is no atom. The serial number may
 * touch the name, or have overflowed into asterisks. */
static char *scan_atom(char *line, gg_site *site)
{
    char *serial = gg_skip_blanks(line), *after = serial + strspn(serial, "0123456789*");
    char *name = gg_skip_blanks(after), *end = name + strcspn(name, " \t");
    const char *rest = after == serial ? NULL : scan_triple(end, site->position);
    if (!rest)
        return NULL;
    scan_charge(end + (rest - end), site);
    *end = '\0';
    return name;
}

static gridgen_status read_atoms(gg_lines *lines, size_t count, bool is_cartesian,
                                 gg_listing *listing, gridgen_error *err)
{
    gg_site site = {
        .occupancy = NAN, .number = GG_SPECIES_FROM_LABEL, .is_cartesian = is_cartesian};
    size_t found = 0;
    for (bool may_be_title = true; found < count; may_be_title = false) {
        char *line = gg_next_filled_line(lines);
        if (!line)
            return count == UNCOUNTED ? GRIDGEN_OK : gg_too_few_atoms(found, count, err);
        const char *name = scan_atom(line, &site);
        if (!name && may_be_title)
            continue;
        if (!name)
            return gg_bad_input(err, "an atom needs a serial number, a name and three coordinates "
                                     "with decimal points");
        site.place = (uint32_t)lines->number;
        GG_TRY(gg_listing_add_site(listing, &site, name, err));
        found++;
    }
    return GRIDGEN_OK;
}

static gridgen_status check_rest(gg_lines *lines, size_t count, gridgen_error *err)
{
    for (char *line; (line = gg_next_filled_line(lines));) {
        if (strcasestr(line, "SPGR"))
            return gg_second_structure(err);
        if (scan_atom(line, &(gg_site){0}))
            return gg_too_many_atoms(count, err);
    }
    return GRIDGEN_OK;
}

/* After a failure, `lines` stands on the line to blame. */
static gridgen_status read_structure(gg_lines *lines, const gg_cell_parameters *users_cell,
                                     gg_listing *listing, gg_warnings *warnings, gridgen_error *err)
{
    char none[1] = "", *line;
    gg_cell_parameters parameters;
    line = gg_next_filled_line(lines);
    GG_TRY(read_lengths(line ? line : none, parameters.length, err));
    line = gg_next_filled_line(lines);
    listing->group_line = lines->number;
    GG_TRY(read_angles_and_group(line ? line : none, parameters.angle, &listing->group, err));
    const bool is_placeholder = gg_is_placeholder_cell(&parameters);
    if (!is_placeholder)
        GG_TRY(gg_cell_from_parameters(&parameters, &listing->cell, err));

    size_t count;
    bool is_cartesian;
    line = gg_next_filled_line(lines);
    GG_TRY(read_count(line ? line : none, &count, &is_cartesian, err));
    if (is_placeholder)
        GG_TRY(is_cartesian || users_cell
                   ? gg_use_users_cell(listing, users_cell, GG_PLACEHOLDER_CELL, err)
                   : gg_cell_from_parameters(&parameters, &listing->cell, err));
    listing->way_to_cartesian = "put the flag 1 after the number of atoms";
    GG_TRY(read_atoms(lines, count, is_cartesian, listing, err));
    if (count == UNCOUNTED && listing->site_count < LEAST_UNCOUNTED)
        gg_warn(warnings,
                "the count of atoms has overflowed, but only %zu follow; the file may be cut short",
                listing->site_count);
    return check_rest(lines, count, err);
}

gridgen_status gg_list_cssr(char *text, const gg_read_options *options, gg_listing *listing,
                            gg_warnings *warnings, gridgen_error *err)
{
    GG_TRY(gg_choice_check_single(options->block, err));
    gg_lines lines = {.rest = text};
    gridgen_status status = read_structure(&lines, options->cell, listing, warnings, err);
    return gg_at_line(status, lines.number, err);
}
