/* Protein Data Bank files: the records that give the cell, the symmetry and the models. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "read/choice.h"
#include "read/formats.h"
#include "read/pdb_atom.h"
#include "read/scan.h"
#include "read/users_cell.h"

/* A line that is read only once the models have been counted and one is chosen. */
typedef struct {
    char *text; /* NULL if absent */
    size_t line;
} record;

typedef struct {
    record cell, scale[3];
} header;

typedef struct {
    gg_choice choice;
    header latest, chosen;
    bool in_model, model_is_chosen;
    record *atoms; /* owned; of the chosen model */
    size_t atom_count, atom_capacity;
    record *copy_rows; /* owned; the MTRIX records */
    size_t copy_row_count, copy_row_capacity;
} pdb_file;

/* Cuts off the entry's code in an old file whose columns are lost. The code follows the count Z, is
 * one to three digits and then capitals or digits, four in all, and has the line's number after
 * it. */
static void cut_entry_code(char *text)
{
    char *end_of_z = NULL;
    for (char *c = gg_skip_blanks(text); *c; c = gg_skip_blanks(c)) {
        const size_t digits = strspn(c, "0123456789");
        if (end_of_z && digits > 0 && digits < 4 &&
            strspn(c, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") >= 4 &&
            strpbrk(c + 4, "0123456789")) {
            *end_of_z = '\0';
            return;
        }
        end_of_z = digits > 0 && gg_is_blank(c[digits]) ? c + digits : NULL;
        while (*c && !gg_is_blank(*c))
            c++;
    }
}

/* Reads the space group from the rest of CRYST1, where the count Z follows it. A last number is
 * taken for Z if a wide gap parts it from the symbol, or if the text names no group with it. */
static void read_symbol(char *text, gg_group_names *names)
{
    cut_entry_code(text);
    text = gg_trim(text);
    char *last = text + strlen(text);
    while (last > text && gg_is_digit(last[-1]))
        last--;
    bool is_apart = last - text >= 2 && gg_is_blank(last[-1]);
    bool is_far_apart =
        is_apart && (gg_is_blank(last[-2]) || (last - text > 2 && strchr(text, '\t') == last - 1));
    if (last == text || is_far_apart || (is_apart && !gg_space_group_is_known(text)))
        *last = '\0';
    gg_group_names_add(names, gg_trim(text));
}

/* Reads CRYST1 by its columns, since edges of 1,000 Å and more touch each other; or by its words if
 * it does not keep to the columns. */
static gridgen_status read_cell(char *line, const gg_cell_parameters *users_cell,
                                gg_listing *listing, gridgen_error *err)
{
    static const size_t LAST_COLUMNS[] = {6, 15, 24, 33, 40, 47, 54};
    double values[6];
    char field[16], *rest = line + 54;
    bool fits_columns = strnlen(line, 54) == 54 && (unsigned char)line[54] <= ' ';
    for (int i = 0; fits_columns && i < 6; i++)
        fits_columns =
            line[LAST_COLUMNS[i + 1] - (i < 3 ? 4 : 3)] == '.' &&
            gg_is_number(gg_pdb_field(line, LAST_COLUMNS[i] + 1, LAST_COLUMNS[i + 1], field),
                         &values[i]);
    if (!fits_columns) {
        rest = line + 6;
        for (int i = 0; i < 6; i++)
            GG_TRY(gg_expect_number(gg_next_word(&rest), i < 3 ? "a cell length" : "a cell angle",
                                    &values[i], err));
    }
    read_symbol(rest, &listing->group);
    gg_cell_parameters parameters = {{values[0], values[1], values[2]},
                                     {values[3], values[4], values[5]}};
    if (gg_is_placeholder_cell(&parameters))
        return gg_use_users_cell(listing, users_cell, GG_PLACEHOLDER_CELL, err);
    return gg_cell_from_parameters(&parameters, &listing->cell, err);
}

/* Three entries and a shift, which may be left out. Returns what follows, or NULL. */
static const char *scan_matrix_row(const char *text, double row[3], double *shift)
{
    for (int k = 0; k < 3; k++)
        if (!(text = gg_scan_column(text, &row[k])))
            return NULL;
    if (gg_scan_number(gg_skip_blanks(text), shift))
        return gg_scan_column(text, shift);
    *shift = 0;
    return text;
}

static gridgen_status apply_scale(const record scale[3], gg_listing *listing, gridgen_error *err)
{
    gg_matrix matrix;
    double shift[3];
    if (!scale[0].text || !scale[1].text || !scale[2].text)
        return GRIDGEN_OK;
    for (int i = 0; i < 3; i++)
        if (!scan_matrix_row(scale[i].text + 6, matrix.row[i], &shift[i]))
            return gg_bad_input(err, "line %zu: SCALE needs four numbers; correct or remove it",
                                scale[i].line);
    gg_listing_apply_scale(listing, &matrix, shift);
    return GRIDGEN_OK;
}

static gridgen_status list_atoms(const pdb_file *file, gg_listing *listing, gridgen_error *err)
{
    for (size_t i = 0; i < file->atom_count; i++) {
        const record *atom = &file->atoms[i];
        GG_TRY(gg_at_line(gg_pdb_list_atom(atom->text, atom->line, listing, err), atom->line, err));
    }
    return GRIDGEN_OK;
}

/* Three MTRIX records move the atoms onto a copy of them. A closing 1 says that it is listed. */
static gridgen_status add_copy(const pdb_file *file, size_t first_row, size_t listed,
                               gg_listing *listing, gridgen_error *err)
{
    gg_matrix matrix;
    double shift[3], serial;
    bool is_listed = false;
    for (size_t i = 0; i < 3; i++) {
        const char *text =
            first_row + i < file->copy_row_count ? file->copy_rows[first_row + i].text + 5 : "";
        text = *text == "123"[i] ? gg_scan_number(gg_skip_blanks(text + 1), &serial) : NULL;
        if (!text || !(text = scan_matrix_row(text, matrix.row[i], &shift[i])))
            return gg_bad_input(err, "MTRIX1, 2 and 3 must follow each other, each with a serial "
                                     "number and four numbers; complete or remove them");
        is_listed |= *gg_skip_blanks(text) == '1';
    }
    return is_listed ? GRIDGEN_OK : gg_listing_add_copy(listing, listed, &matrix, shift, err);
}

/* Lines such as "REMARK 290       2555   -X,Y+1/2,-Z". */
static gridgen_status read_remark(char *text, size_t line, gg_listing *listing, gridgen_error *err)
{
    size_t remark, code;
    if (!gg_is_count(gg_next_word(&text), &remark) || remark != 290 ||
        !gg_is_count(gg_next_word(&text), &code) || code % 1000 != 555)
        return GRIDGEN_OK;
    return gg_listing_add_triplet(listing, text, line, err);
}

static gridgen_status note_atom(pdb_file *file, record atom, gridgen_error *err)
{
    if (!file->in_model) {
        file->in_model = true;
        file->model_is_chosen = gg_choice_offer(&file->choice, "", 0);
        if (file->model_is_chosen)
            file->chosen = file->latest;
    }
    if (!file->model_is_chosen)
        return GRIDGEN_OK;
    GG_TRY(gg_check_atom_count(file->atom_count + 1, err));
    if (!gg_array_reserve(file->atoms, file->atom_capacity, file->atom_count + 1))
        return gg_out_of_memory(err);
    file->atoms[file->atom_count++] = atom;
    return GRIDGEN_OK;
}

/* In old files, columns 73 to 80 of every line hold the entry's code and the line's number, as in
 * "1GDR 102", or "1GDRA  5" for a correction. A modern line never has a digit in column 80. */
static void cut_line_number(char *line)
{
    if (strnlen(line, 80) < 80 || !gg_is_digit(line[79]) || *gg_skip_blanks(line + 80))
        return;
    const bool has_code = line[71] == ' ' && strcspn(line + 72, " .") >= 4;
    const bool is_correction = gg_is_digit(line[72]) && gg_is_letter(line[76]);
    if (has_code && strspn(line + 76 + is_correction, " 0123456789") >= 4u - is_correction)
        line[72] = '\0';
}

/* Notes one line. A model is a run of atoms, and trajectories part them with MODEL, END or only a
 * new cell. */
static gridgen_status read_record(char *line, size_t number, pdb_file *file, gg_listing *listing,
                                  gridgen_error *err)
{
    char *text = gg_skip_blanks(line);
    cut_line_number(text);
    if (gg_pdb_is_atom(text))
        return note_atom(file, (record){text, number}, err);
    if (!gg_is_letter(*text) && *text != '#' && (strstr(text, "ATOM") || strstr(text, "HETATM")))
        return gg_bad_input(err, "stray characters stand before an atom's record; remove them");
    if (gg_starts_with(text, "MODEL") || gg_starts_with(text, "END")) {
        file->in_model = false;
    } else if (gg_starts_with(text, "CRYST1")) {
        file->in_model = file->in_model && !file->latest.cell.text;
        file->latest.cell = (record){text, number};
    } else if (gg_starts_with(text, "SCALE") && text[5] >= '1' && text[5] <= '3') {
        file->latest.scale[text[5] - '1'] = (record){text, number};
    } else if (gg_starts_with(text, "MTRIX") && file->choice.count == 0) {
        if (!gg_array_reserve(file->copy_rows, file->copy_row_capacity, file->copy_row_count + 1))
            return gg_out_of_memory(err);
        file->copy_rows[file->copy_row_count++] = (record){text, number};
    } else if (gg_starts_with(text, "REMARK") && file->choice.count == 0) {
        return read_remark(text + 6, number, listing, err);
    }
    return GRIDGEN_OK;
}

static gridgen_status read_structure(gg_lines lines, const gg_cell_parameters *users_cell,
                                     pdb_file *file, gg_listing *listing, gg_warnings *warnings,
                                     gridgen_error *err)
{
    for (char *line; (line = gg_next_line(&lines));)
        GG_TRY(gg_at_line(read_record(line, lines.number, file, listing, err), lines.number, err));
    const header *found = file->chosen.cell.text ? &file->chosen : &file->latest;
    if (!found->cell.text)
        GG_TRY(gg_use_users_cell(listing, users_cell, "there is no cell; add a CRYST1 line", err));
    GG_TRY(gg_choice_check(&file->choice, err));

    listing->group_line = found->cell.line;
    listing->follows_pdb = true;
    if (found->cell.text)
        GG_TRY(gg_at_line(read_cell(found->cell.text, users_cell, listing, err), found->cell.line,
                          err));
    GG_TRY(list_atoms(file, listing, err));
    size_t listed = listing->site_count;
    for (size_t row = 0; listed > 0 && row < file->copy_row_count; row += 3)
        GG_TRY(
            gg_at_line(add_copy(file, row, listed, listing, err), file->copy_rows[row].line, err));
    gg_warn_of_copies(listing, listed, "MTRIX records", warnings);
    return apply_scale(found->scale, listing, err);
}

gridgen_status gg_list_pdb(char *text, const gg_read_options *options, gg_listing *listing,
                           gg_warnings *warnings, gridgen_error *err)
{
    pdb_file file = {.choice = {.wanted = options->block}};
    gridgen_status status =
        read_structure(gg_lines_of(text, options), options->cell, &file, listing, warnings, err);
    free(file.copy_rows);
    free(file.atoms);
    return status;
}
