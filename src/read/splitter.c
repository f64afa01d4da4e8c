#include "read/splitter.h"

#include <string.h>

#include "read/pdb_atom.h"
#include "read/scan.h"

static void begin_frame(gg_split *split, gg_line_start start)
{
    split->ended = split->current;
    split->has_ended = true;
    split->current = (gg_frame_bounds){.start = start};
}

static const char *after_word(const char *text)
{
    while ((unsigned char)*text > ' ')
        text++;
    return gg_skip_blanks(text);
}

/* Adds up the whole numbers that the line consists of, before any comment. Returns how many there
 * are; 0 if it holds anything else. */
static size_t sum_counts(const char *text, size_t *sum)
{
    size_t words = 0;
    for (*sum = 0; gg_is_digit(*text); text = gg_skip_blanks(text), words++) {
        size_t count = 0;
        for (; gg_is_digit(*text); text++)
            count = 10 * count + (size_t)(*text - '0');
        *sum += count;
        if ((unsigned char)*text > ' ')
            return 0;
    }
    return !*text || *text == '#' || *text == '!' ? words : 0;
}

/* ---- Extended XYZ: a frame starts with its count. If that is damaged, the Lattice on the next
 * line still shows the start. ---- */

static void take_xyz_line(gg_split *split, const gg_split_line *line)
{
    const char *text = line->text;
    const bool has_begun = split->xyz.count_line > 0, has_keys = strchr(text, '=') != NULL;
    const bool is_comment =
        has_begun && !split->xyz.has_comment &&
        (line->start.number == split->xyz.count_line + 1 || (has_keys && split->xyz.atoms == 0));
    const bool is_cut_atom = line->is_open && split->xyz.atoms < split->xyz.count;
    size_t count;
    if (is_comment) {
        split->xyz.has_comment = true;
    } else if (!is_cut_atom && sum_counts(text, &count) == 1) {
        if (has_begun)
            begin_frame(split, line->start);
        split->xyz.count = count;
        split->xyz.count_line = line->start.number;
        split->xyz.atoms = 0;
        split->xyz.has_comment = false;
    } else if (has_keys && strcasestr(text, "Lattice") && *text != '#') {
        if (has_begun)
            begin_frame(split, split->xyz.follows_short_line ? split->previous : line->start);
        split->xyz.count_line = line->start.number;
        split->xyz.atoms = 0;
        split->xyz.has_comment = true;
    } else {
        split->xyz.atoms++;
    }
    split->xyz.follows_short_line = !has_keys && split->xyz.count_line != line->start.number &&
                                    (split->xyz.atoms > split->xyz.count || !*after_word(text));
}

const gg_splitter gg_xyz_splitter = {take_xyz_line, NULL, true};

/* ---- XDATCAR: a frame is a line for the mode and the atoms, after a header if the cell is new.
 * Some versions of VASP leave the mode blank. ---- */

/* How many words the line starts with that look like numbers, up to three. */
static size_t count_numbers(const char *text)
{
    size_t count = 0;
    while (count < 3 && (gg_is_digit(*text) || *text == '-' || *text == '+' || *text == '.'))
        text = ++count < 3 ? after_word(text) : text;
    return count;
}

static bool is_mode(const char *text)
{
    const char *next = gg_is_letter(*text) ? after_word(text) : NULL;
    return next && (gg_starts_with(text, "Direct") || gg_starts_with(text, "Cartesian")) &&
           (!*next || gg_starts_with(next, "config"));
}

/* The index in the ring of the line that many before the current one. */
static size_t recent(const gg_split *split, size_t lines_back)
{
    return (split->lines_seen - lines_back) % GG_RECENT_LINES;
}

/* True for the line of species: it follows a scale and three vectors. */
static bool ends_cell(const gg_split *split, const char *text)
{
    const size_t *numbers = split->xdatcar.recent_numbers;
    return split->xdatcar.atoms >= 4 && numbers[recent(split, 4)] == 1 &&
           numbers[recent(split, 3)] == 3 && gg_is_letter(*text) && !is_mode(text);
}

/* Takes a line of the header, which ends at the mode, or without one at the first position after
 * the counts. `numbers` is from count_numbers. */
static void take_xdatcar_header(gg_split *split, const gg_split_line *line, size_t numbers)
{
    size_t sum;
    const size_t lines = split->xdatcar.header_lines++;
    const bool follows_damaged_mode = lines == 1 && numbers == 3 && split->xdatcar.count > 0 &&
                                      split->xdatcar.recent_numbers[recent(split, 1)] != 1;
    if (follows_damaged_mode) {
        split->xdatcar.in_atoms = true;
        split->xdatcar.atoms = 1;
    } else if (lines >= 4 && sum_counts(line->text, &sum) > 0) {
        split->xdatcar.new_count += sum;
    } else if (is_mode(line->text) ? lines > 0 : numbers == 3 && split->xdatcar.new_count > 0) {
        split->current.head_end = line->start;
        split->xdatcar.count = split->xdatcar.new_count;
        split->xdatcar.in_atoms = true;
        split->xdatcar.atoms = numbers == 3;
    }
}

static void begin_xdatcar_header(gg_split *split, gg_line_start start, size_t lines)
{
    begin_frame(split, start);
    split->xdatcar.in_atoms = false;
    split->xdatcar.header_lines = lines;
    split->xdatcar.new_count = 0;
}

static void take_xdatcar_line(gg_split *split, const gg_split_line *line)
{
    const size_t numbers = count_numbers(line->text), atoms = split->xdatcar.atoms;
    const bool is_full = atoms >= split->xdatcar.count;
    const bool follows_blank = line->start.number > split->previous.number + 1;
    if (!split->xdatcar.in_atoms) {
        take_xdatcar_header(split, line, numbers);
    } else if (is_mode(line->text) || (is_full && numbers == 3 && follows_blank)) {
        begin_frame(split, line->start);
        split->xdatcar.atoms = numbers == 3;
    } else if (ends_cell(split, line->text)) {
        const bool has_title = atoms > 4 && split->xdatcar.recent_numbers[recent(split, 5)] < 3;
        begin_xdatcar_header(split, split->xdatcar.recent[recent(split, 4 + has_title)], 5);
    } else if (is_full && numbers < 3) {
        begin_xdatcar_header(split, line->start, 1);
    } else {
        split->xdatcar.atoms++;
    }
    split->xdatcar.recent[recent(split, 0)] = line->start;
    split->xdatcar.recent_numbers[recent(split, 0)] = numbers;
}

const gg_splitter gg_xdatcar_splitter = {take_xdatcar_line, NULL, true};

/* ---- LAMMPS dumps: a frame starts with any item after the atoms, or with one that repeats. Only
 * the first states the units. ---- */

static void take_dump_line(gg_split *split, const gg_split_line *line)
{
    static const char *const ITEMS[] = {"ATOMS", "UNITS", "TIMESTEP", "NUMBER", "BOX"};
    enum { ATOMS = 1, UNITS = 2 };
    const char *text = line->text;
    if (!gg_is_in_either_case(*text, 'i'))
        return;
    const bool is_item = gg_starts_with(text, "ITEM:");
    if (!is_item && !(line->is_open && text[1] && gg_starts_with("ITEM:", text)))
        return;
    unsigned item = 0;
    for (size_t n = 0; is_item && n < GG_COUNT(ITEMS); n++)
        item |= (unsigned)gg_starts_with(gg_skip_blanks(text + 5), ITEMS[n]) << n;
    if (split->dump.items & (item | ATOMS)) {
        begin_frame(split, line->start);
        split->dump.items = 0;
    } else if (split->dump.follows_units) {
        split->current.head_end = line->start;
    }
    split->dump.items |= item;
    split->dump.follows_units = item == UNITS;
}

const gg_splitter gg_lammps_dump_splitter = {take_dump_line, NULL, true};

/* ---- PDB: a frame is a run of atoms, with the records since the run before. MODEL, END or a new
 * cell parts two runs. ---- */

/* Takes the first atom of a run. */
static void take_pdb_atom(gg_split *split, const gg_split_line *line)
{
    if (split->pdb.has_atoms) {
        begin_frame(split, split->pdb.after_model);
        split->pdb.had_end = split->pdb.has_end;
    }
    if (!split->pdb.has_atoms || (split->pdb.has_new_cell && !split->pdb.has_copies))
        split->current.head_end = line->start;
    split->pdb.has_atoms = split->pdb.in_model = true;
    split->pdb.has_new_cell = split->pdb.has_end = split->pdb.awaits_model = false;
    split->pdb.after_model.number = 0;
}

static void take_pdb_line(gg_split *split, const gg_split_line *line)
{
    const char *text = line->text;
    const bool is_atom = gg_pdb_is_atom(text);
    if (is_atom && split->pdb.in_model)
        return;
    const bool is_end = gg_starts_with(text, "END"), is_cell = gg_starts_with(text, "CRYST1");
    const bool is_model = gg_starts_with(text, "MODEL");
    if (is_end || is_model || (is_cell && split->pdb.has_cell))
        split->pdb.in_model = false;
    if (!split->pdb.in_model && !is_end && !split->pdb.after_model.number)
        split->pdb.after_model = line->start;
    split->pdb.has_end |= is_end;
    split->pdb.awaits_model = !is_end && (split->pdb.awaits_model || is_model);
    split->pdb.has_cell |= is_cell;
    split->pdb.has_new_cell |= is_cell && !split->pdb.in_model;
    split->pdb.has_copies |= !split->pdb.has_atoms && gg_starts_with(text, "MTRIX");
    if (is_atom)
        take_pdb_atom(split, line);
}

/* The last frame is cut short if it is a MODEL without atoms, or lacks the END that the one before
 * had. */
static void take_pdb_end(gg_split *split)
{
    const bool lacks_atoms = split->pdb.has_atoms && split->pdb.awaits_model;
    if (lacks_atoms)
        begin_frame(split, split->pdb.after_model);
    split->current.is_cut = lacks_atoms || (split->pdb.had_end && !split->pdb.has_end);
}

const gg_splitter gg_pdb_splitter = {take_pdb_line, take_pdb_end, false};

/* ---- CIF: a frame is a block with atoms, and the other blocks since the last such. ---- */

static bool names_coordinate(const char *text)
{
    const char *tag = strcasestr(text, "_atom_site");
    return tag && (tag[10] == '_' || tag[10] == '.') &&
           (gg_starts_with(tag + 11, "fract_") || gg_starts_with(tag + 11, "Cartn_"));
}

static void take_cif_tags(gg_split *split, const char *text)
{
    const bool is_first = !split->cif.has_atoms;
    if (names_coordinate(text)) {
        if (split->cif.after_structure.number)
            begin_frame(split, split->cif.after_structure);
        split->cif.after_structure.number = 0;
        split->cif.has_atoms = true;
    }
    split->cif.has_symmetry |=
        is_first && (gg_starts_with(text, "_symmetry") || gg_starts_with(text, "_space_group"));
    split->cif.has_cell |= gg_starts_with(text, "_cell");
    split->cif.has_reflections |= gg_starts_with(text, "_refln") || gg_starts_with(text, "_pd_");
}

/* CIF 2.0's strings between triple quotes may span lines. */
static void pass_long_strings(gg_split *split, const char *text)
{
    for (const char *c = text; (c = strpbrk(c, "'\"")); c++) {
        if (c[1] != *c || c[2] != *c || (split->cif.open_quote && split->cif.open_quote != *c))
            continue;
        split->cif.open_quote = split->cif.open_quote ? '\0' : *c;
        c += 2;
    }
}

/* What stands before the first block with atoms is a head if it holds symmetry or the mark of CIF
 * 2.0. */
static void take_cif_line(gg_split *split, const gg_split_line *line)
{
    const char *text = line->text;
    const bool is_quoted = split->cif.open_quote;
    if (*text == ';' && !line->is_indented && !is_quoted)
        split->cif.in_text = !split->cif.in_text;
    if (split->cif.is_version_2 && !split->cif.in_text && (*text != '#' || is_quoted))
        pass_long_strings(split, text);
    if (split->cif.in_text || is_quoted)
        return;
    const bool is_mark = *text == '#' && gg_starts_with(text, "#\\#CIF_2.");
    if (*text == '_' || (gg_is_in_either_case(*text, 'l') && gg_starts_with(text, "loop_"))) {
        take_cif_tags(split, text);
    } else if (is_mark || (gg_is_in_either_case(*text, 'd') && gg_starts_with(text, "data_"))) {
        if (split->cif.has_atoms && !split->cif.after_structure.number)
            split->cif.after_structure = line->start;
        if (!split->cif.has_atoms && (split->cif.has_symmetry || split->cif.is_version_2))
            split->current.head_end = line->start;
        split->cif.is_version_2 |= is_mark;
        split->cif.has_cell = split->cif.has_reflections = false;
    }
}

/* A last block with a cell but no atoms is a structure that was cut short, unless it holds
 * diffraction data. */
static void take_cif_end(gg_split *split)
{
    if (split->cif.after_structure.number && split->cif.has_cell && !split->cif.has_reflections)
        begin_frame(split, split->cif.after_structure);
}

const gg_splitter gg_cif_splitter = {take_cif_line, take_cif_end, false};
