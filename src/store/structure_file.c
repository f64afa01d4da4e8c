#include "store/structure_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "crystal/charges.h"
#include "store/framework_json.h"
#include "store/pending.h"
#include "store/stored.h"

/* Ten decimals place an atom within 1e-6 Å in the largest cell. */
#define TRIPLE "%.10f %.10f %.10f"

enum { LEAST_ATOM_BYTES = 40, WORD_SIZE = 71 /* CIF allows a block's name 75 characters */ };

typedef struct {
    size_t count, partial, with_own_values;
    const char *typed_label; /* one that is more than an element and a number; or NULL */
} blocking_atoms;

/* It includes the occupancies of the atom's lesser alternatives, which are not written. */
static double occupancy_of(const gg_atom *atom)
{
    const double occupancy = fmax(atom->occupancy, atom->weight);
    return occupancy < 1 - 1e-9 ? occupancy : 1;
}

/* True for a label such as Oa or C_R, which a force field may take for a type. Labels such as O12
 * and O1W only number the atoms. */
static bool names_type(const char *label, const gg_atom *atom)
{
    const char *symbol = gg_elements[atom->number].symbol;
    const size_t length = strlen(symbol);
    return strncasecmp(label, symbol, length) != 0 ||
           (label[length] && !gg_is_digit(label[length]));
}

static blocking_atoms count_blocking(const gg_framework *framework)
{
    blocking_atoms found = {0};
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (!atom->blocks)
            continue;
        found.count++;
        found.partial += occupancy_of(atom) < 1;
        found.with_own_values += atom->has_own_radius || atom->has_own_mass;
        if (!found.typed_label && atom->label && names_type(framework->labels + atom->label, atom))
            found.typed_label = framework->labels + atom->label;
    }
    return found;
}

static void warn_of_own_values(blocking_atoms atoms, gg_warnings *warnings)
{
    if (atoms.with_own_values > 0)
        gg_warn(warnings, "wrote %zu atom%s without their own radius or mass; .json keeps those",
                atoms.with_own_values, gg_plural(atoms.with_own_values));
    if (atoms.typed_label)
        gg_warn(warnings,
                "wrote elements in place of labels such as %.40s; for a force field that goes by "
                "label, use the original file",
                atoms.typed_label);
}

/* The name as one word that no reader takes for syntax. Returns `word`. */
static const char *name_as_word(const gg_framework *framework, char word[WORD_SIZE])
{
    snprintf(word, WORD_SIZE, "%s", *framework->name ? framework->name : "framework");
    for (char *c = word; *c; c++)
        if (!gg_is_letter(*c) && !gg_is_digit(*c) && !strchr("-.", *c))
            *c = '_';
    return word;
}

/* Lengths and angles always read back as a right-handed cell. So a left-handed cell is written as
 * -a, -b and -c, which has the same lengths and angles, and the crystal is not mirrored. */
static bool reverses_axes(const gg_framework *framework, gg_warnings *warnings)
{
    const bool is_left_handed = gg_matrix_determinant(&framework->cell) < 0;
    if (is_left_handed)
        gg_warn(warnings, "wrote the left-handed cell with its axes reversed; compute blocking "
                          "spheres from the written file");
    return is_left_handed;
}

static void print_fractions(FILE *out, const gg_atom *atom, bool is_reversed)
{
    double frac[3];
    for (int k = 0; k < 3; k++)
        frac[k] = is_reversed && atom->frac[k] > 0 ? 1 - atom->frac[k] : atom->frac[k];
    fprintf(out, " " TRIPLE, frac[0], frac[1], frac[2]);
}

/* For the caller to free; NULL without any. */
static double *charges_to_print(const gg_framework *framework, gg_warnings *warnings)
{
    double *charges = framework->has_charges ? gg_major_form_charges(framework) : NULL;
    warnings->is_incomplete |= framework->has_charges && !charges;
    return charges;
}

void gg_print_cif(FILE *out, const gg_framework *framework, gg_warnings *warnings)
{
    static const char *const ANGLES[] = {"alpha", "beta", "gamma"};
    const gg_cell_parameters cell = gg_cell_to_parameters(&framework->cell);
    const blocking_atoms atoms = count_blocking(framework);
    const bool is_reversed = reverses_axes(framework, warnings);
    char name[WORD_SIZE];
    warn_of_own_values(atoms, warnings);

    fprintf(out, "data_%s\n", name_as_word(framework, name));
    for (int k = 0; k < 3; k++)
        fprintf(out, "_cell_length_%c %.10f\n", 'a' + k, cell.length[k]);
    for (int k = 0; k < 3; k++)
        fprintf(out, "_cell_angle_%s %.10f\n", ANGLES[k], cell.angle[k]);
    fputs("_symmetry_space_group_name_H-M 'P 1'\n_symmetry_Int_Tables_number 1\n"
          "loop_\n_symmetry_equiv_pos_as_xyz\n'x,y,z'\n"
          "loop_\n_atom_site_label\n_atom_site_type_symbol\n"
          "_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n_atom_site_occupancy\n",
          out);
    double *charges = charges_to_print(framework, warnings);
    fputs(charges ? "_atom_site_charge\n" : "", out);
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (!atom->blocks)
            continue;
        const char *symbol = gg_elements[atom->number].symbol;
        fprintf(out, "%-2s %-2s", symbol, symbol);
        print_fractions(out, atom, is_reversed);
        fprintf(out, " %.10g", occupancy_of(atom));
        if (charges)
            fprintf(out, " %.10f", charges[n] / occupancy_of(atom));
        fputc('\n', out);
    }
    free(charges);
}

void gg_print_cssr(FILE *out, const gg_framework *framework, gg_warnings *warnings)
{
    const gg_cell_parameters cell = gg_cell_to_parameters(&framework->cell);
    const blocking_atoms atoms = count_blocking(framework);
    const bool is_reversed = reverses_axes(framework, warnings);
    char name[WORD_SIZE];
    warn_of_own_values(atoms, warnings);
    if (atoms.partial > 0)
        gg_warn(warnings, "wrote %zu partly occupied atom%s as full; .cif keeps occupancies",
                atoms.partial, gg_plural(atoms.partial));

    fprintf(out, TRIPLE "\n" TRIPLE " SPGR =  1 P 1 OPT = 1\n%zu 0\n0 %s\n", cell.length[0],
            cell.length[1], cell.length[2], cell.angle[0], cell.angle[1], cell.angle[2],
            atoms.count, name_as_word(framework, name));
    double *charges = charges_to_print(framework, warnings);
    for (size_t n = 0, serial = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (!atom->blocks)
            continue;
        fprintf(out, "%zu %-2s", ++serial, gg_elements[atom->number].symbol);
        print_fractions(out, atom, is_reversed);
        /* Eight bonds, and the charge. */
        fprintf(out, " 0 0 0 0 0 0 0 0 %.*f\n", charges ? 10 : 1, charges ? charges[n] : 0);
    }
    free(charges);
}

typedef struct {
    FILE *out;
    const gg_matrix *cell;
    bool has_occupancies, has_dummies;
} xyz_table;

static void print_xyz_row(const xyz_table *table, int kind, const gg_atom *atom,
                          const double *charge)
{
    double position[3];
    gg_transform(atom->frac, table->cell, position);
    fprintf(table->out, "%-2s " TRIPLE, gg_elements[atom->number].symbol, position[0], position[1],
            position[2]);
    if (table->has_occupancies)
        fprintf(table->out, " %.10f", occupancy_of(atom));
    if (table->has_dummies)
        fprintf(table->out, " %.6f %d", atom->radius, kind);
    if (charge)
        fprintf(table->out, " %.10f", *charge / occupancy_of(atom));
    fputc('\n', table->out);
}

/* `charges` may be NULL, and is with dummies. */
static void print_xyz(FILE *out, const gg_framework *framework, const double *charges,
                      const gg_dummy_atom *dummies, size_t dummy_count)
{
    const blocking_atoms atoms = count_blocking(framework);
    const xyz_table table = {out, &framework->cell, atoms.partial > 0, dummy_count > 0};
    fprintf(out, "%zu\nLattice=\"", atoms.count + dummy_count);
    for (int i = 0; i < 3; i++) {
        const double *vector = framework->cell.row[i];
        fprintf(out, TRIPLE "%c", vector[0], vector[1], vector[2], i < 2 ? ' ' : '"');
    }
    fprintf(out, " Properties=species:S:1:pos:R:3%s%s%s pbc=\"T T T\"\n",
            table.has_occupancies ? ":occupancy:R:1" : "",
            table.has_dummies ? ":radius:R:1:kind:I:1" : "", charges ? ":initial_charges:R:1" : "");
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (atom->blocks)
            print_xyz_row(&table, 0, atom, charges ? &charges[n] : NULL);
    }
    for (size_t n = 0; n < dummy_count; n++) {
        gg_atom atom = {.radius = dummies[n].radius, .occupancy = 1};
        memcpy(atom.frac, dummies[n].frac, sizeof atom.frac);
        print_xyz_row(&table, dummies[n].kind, &atom, NULL);
    }
}

void gg_print_xyz_with_dummies(FILE *out, const gg_framework *framework,
                               const gg_dummy_atom *dummies, size_t dummy_count)
{
    print_xyz(out, framework, NULL, dummies, dummy_count);
}

void gg_print_xyz(FILE *out, const gg_framework *framework, gg_warnings *warnings)
{
    warn_of_own_values(count_blocking(framework), warnings);
    double *charges = charges_to_print(framework, warnings);
    print_xyz(out, framework, charges, NULL, 0);
    free(charges);
}

static gridgen_status write_with(gg_structure_printer *print, const gg_framework *framework,
                                 const char *path, gg_warnings *warnings, gridgen_error *err)
{
    gg_pending file = {0};
    gridgen_status status =
        gg_pending_open(&file, path, count_blocking(framework).count * LEAST_ATOM_BYTES, err);
    if (status == GRIDGEN_OK) {
        print(file.stream, framework, warnings);
        status = warnings->is_incomplete ? gg_out_of_memory(err)
                                         : gg_pending_commit(&(gg_pending *){&file}, 1, err);
    }
    gg_pending_discard(&file);
    return status;
}

gridgen_status gg_write_structure(const gg_framework *framework, const char *path,
                                  gg_warnings *warnings, gridgen_error *err)
{
    static const struct {
        const char *extension;
        gg_structure_printer *print;
    } FORMATS[] = {{".cif", gg_print_cif},
                   {".cssr", gg_print_cssr},
                   {".xyz", gg_print_xyz},
                   {".extxyz", gg_print_xyz}};
    const char *extension = gg_path_extension(path);
    for (size_t n = 0; n < GG_COUNT(FORMATS); n++)
        if (strcasecmp(extension, FORMATS[n].extension) == 0)
            return write_with(FORMATS[n].print, framework, path, warnings, err);
    if (gg_stored_is_named(path) || strcasecmp(extension, ".gz") == 0 ||
        (gridgen_format_of(path, NULL) && strcasecmp(extension, ".json") != 0))
        return gg_bad_input(
            err, "%s: this format is not written; end the name in .json, .cif, .cssr or .xyz",
            path);
    return write_with(gg_print_framework_json, framework, path, warnings, err);
}
