#include "energy/host.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "field/field_plan.h"
#include "kernels/geometry/energy/molecule.h"

/* ħ² / (24 u k), in Å² K. */
static const double FEYNMAN_HIBBS = 48.508734 / 24;

/* An atom while it is sorted into a type. `species` is its atomic number, or GG_ELEMENT_COUNT plus
 * the index of its entry in the force field. */
typedef struct {
    int32_t species, atom;
    double weight;
} typed_atom;

static int compare_types(const void *left, const void *right)
{
    const typed_atom *a = left, *b = right;
    return a->species != b->species ? a->species - b->species
                                    : (a->weight > b->weight) - (a->weight < b->weight);
}

static gg_atom_type type_of_species(const gg_host *host, int32_t species)
{
    if (species < GG_ELEMENT_COUNT)
        return (gg_atom_type){.name = gg_elements[species].symbol,
                              .site = host->kind == GG_FORCE_FIELD_LISTED
                                          ? (gg_lj_site){NAN, NAN}
                                          : gg_built_in_site(host->kind, species)};
    const gg_force_field_entry *entry =
        &host->options->force_field.entries[species - GG_ELEMENT_COUNT];
    return (gg_atom_type){.name = entry->name, .site = entry->site};
}

/* Lists the atoms that block. The symmetry copies of a site are consecutive, so the force field is
 * searched once for all of them. */
static size_t list_atoms(const gg_host *host, typed_atom *list)
{
    const gg_framework *framework = host->framework;
    const gg_force_field *field = &host->options->force_field;
    const gg_force_field_entry *entry = NULL;
    const gg_atom *searched = NULL;
    size_t count = 0;
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (!atom->blocks)
            continue;
        if (field->count > 0 &&
            (!searched || searched->label != atom->label || searched->number != atom->number))
            entry = gg_force_field_match(field, framework, searched = atom);
        const int32_t species =
            entry ? GG_ELEMENT_COUNT + (int32_t)(entry - field->entries) : atom->number;
        list[count++] = (typed_atom){species, (int32_t)n, atom->weight};
    }
    return count;
}

static gridgen_status assign_types(gg_host *host, typed_atom *list, gridgen_error *err)
{
    const size_t count = list_atoms(host, list);
    qsort(list, count, sizeof *list, compare_types);
    size_t type_count = 1;
    for (size_t n = 1; n < count; n++)
        type_count += compare_types(&list[n - 1], &list[n]) != 0;
    if (!(host->types = calloc(type_count, sizeof *host->types)))
        return gg_out_of_memory(err);
    for (size_t n = 0; n < count; n++) {
        if (n == 0 || compare_types(&list[n - 1], &list[n]) != 0) {
            host->types[host->type_count] = type_of_species(host, list[n].species);
            host->types[host->type_count++].weight = list[n].weight;
        }
        host->types[host->type_count - 1].count++;
        host->type_of[list[n].atom] = host->type_count - 1;
    }
    return GRIDGEN_OK;
}

static gg_lj_site pair_with(const gg_host *host, const gg_atom_type *type, const char *name,
                            gg_lj_site site)
{
    return gg_force_field_pair(&host->options->force_field, type->name, type->site, name, site);
}

/* For a guest of one site. */
static gg_lj_site pair_of(const gg_host *host, const gg_atom_type *type, const gg_guest *guest)
{
    return pair_with(host, type, guest->name_in_file ? guest->name_in_file : guest->name,
                     guest->site);
}

static bool lacks_pair(const gg_host *host, const gg_atom_type *type, const gg_guest *guest)
{
    if (!gg_is_molecule(guest))
        return isnan(pair_of(host, type, guest).sigma);
    return isnan(pair_with(host, type, guest->ends.name, guest->ends.site).sigma) ||
           isnan(pair_with(host, type, guest->centre.name, guest->centre.site).sigma);
}

static gridgen_status check_types(const gg_host *host, const gg_guests *guests, gridgen_error *err)
{
    char missing[1200];
    int length = 0;
    for (const gg_atom_type *type = host->types; type < host->types + host->type_count; type++) {
        bool is_missing = false;
        for (int g = 0; g < guests->count; g++)
            is_missing |= lacks_pair(host, type, &guests->items[g]);
        if (is_missing && (type == host->types || type[-1].name != type->name) && length < 1100)
            length += sprintf(missing + length, "%s%s", length ? ", " : "", type->name);
    }
    if (length == 0)
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "the force field %s has no parameters for %s; list %s in a file for "
                        "`force_field`%s",
                        gg_host_force_field(host), missing,
                        host->kind == GG_FORCE_FIELD_LISTED ? "them too" : "every element",
                        strncmp(missing, "X", 2) == 0 || strncmp(missing, "X,", 2) == 0
                            ? ", or give the atoms X an element"
                            : "");
}

gridgen_status gg_host_build(gg_host *host, const gg_framework *framework,
                             const gg_energy_options *options, const gg_guests *guests,
                             gridgen_error *err)
{
    *host = (gg_host){.framework = framework, .options = options};
    GG_TRY(gg_force_field_choose(&options->force_field, framework, &host->kind, err));
    typed_atom *list = calloc(framework->atom_count, sizeof *list);
    host->type_of = calloc(framework->atom_count, sizeof *host->type_of);
    const gridgen_status status =
        list && host->type_of ? assign_types(host, list, err) : gg_out_of_memory(err);
    free(list);
    GG_TRY(status);
    GG_TRY(check_types(host, guests, err));
    if (!gg_has_molecules(guests) || !options->charges)
        return GRIDGEN_OK;
    return gg_host_charges_find(&host->charges, framework, &options->force_field, GG_FOR_GUESTS,
                                err);
}

void gg_host_free(gg_host *host)
{
    free(host->types);
    free(host->type_of);
    free(host->charges.values);
}

const char *gg_host_force_field(const gg_host *host)
{
    return host->kind == GG_FORCE_FIELD_LISTED ? host->options->force_field.source
                                               : gg_force_field_names[host->kind];
}

int gg_pass_size(const gg_guest *guests, int count)
{
    const int most = gg_is_molecule(guests) ? GG_PASS_MOLECULES : GG_PASS_GUESTS;
    int size = 1;
    while (size < count && size < most && guests[0].quantum_mass == 0 &&
           guests[size].quantum_mass == 0 &&
           gg_is_molecule(&guests[size]) == gg_is_molecule(guests))
        size++;
    return size;
}

/* Sets the terms of guest `g`. The Feynman-Hibbs term is ħ²/(24 m k T) times the Laplacian, which
 * is 132/r¹⁴ for 1/r¹² and 30/r⁸ for 1/r⁶. The tail correction is the integral beyond the cut-off
 * over a uniform density. */
static void set_terms(gg_lj_sum *sum, const gg_host *host, const gg_guest *guest, int g)
{
    const gg_energy_options *options = host->options;
    const double volume = gg_cell_volume(&host->framework->cell);
    const double cube = pow(options->cutoff, 3), sixth = 1 / (cube * cube);
    const double quantum_factor =
        guest->quantum_mass > 0 ? FEYNMAN_HIBBS / (guest->quantum_mass * options->temperature) : 0;
    double tail = 0;
    for (int32_t t = 0; t < host->type_count; t++) {
        const gg_atom_type *type = &host->types[t];
        const gg_lj_site pair = pair_of(host, type, guest);
        const double sigma_6 = pow(pair.sigma, 6);
        const double attraction = 4 * GG_GAS_CONSTANT * pair.epsilon * type->weight * sigma_6;
        const double repulsion = attraction * sigma_6;
        gg_pair_terms *terms = &sum->terms[t];
        terms->repulsion[g] = (float)repulsion;
        terms->attraction[g] = (float)attraction;
        terms->quantum_repulsion[g] = (float)(132 * quantum_factor * repulsion);
        terms->quantum_attraction[g] = (float)(30 * quantum_factor * attraction);
        terms->shift[g] = options->shifted ? (float)(sixth * (sixth * repulsion - attraction)) : 0;
        tail += 4 * M_PI * (double)type->count / volume / cube *
                (sixth * repulsion / 9 - attraction / 3);
    }
    sum->args.tail[g] = options->tail ? (float)tail : 0;
}

/* The distance in Å beyond which atoms are interpolated over a brick (brick_nodes.h), such that a
 * point of level 0 errs by about 0.01 kJ/mol. It grows with the strength of the attraction, and
 * stays outside every repulsive wall. The nodes have no quantum term, so a quantum guest gets a
 * distance beyond any cut-off. */
static float brick_near_for(const gg_lj_sum *sum, const gg_host *host)
{
    const double usual_near = 7, usual_attraction = 1e4; /* Å and kJ/mol Å⁶, for xenon and carbon */
    double near = sum->args.is_quantum ? 2 * GG_MAX_CUTOFF : 5;
    for (int g = 0; g < sum->args.guest_count; g++) {
        double squares = 0;
        for (int32_t t = 0; t < host->type_count; t++) {
            const double attraction = sum->terms[t].attraction[g];
            squares += (double)host->types[t].count * attraction * attraction;
            if (attraction > 0)
                near = fmax(near, 1.6 * pow(sum->terms[t].repulsion[g] / attraction, 1.0 / 6));
        }
        const double mean = sqrt(squares / sum->args.lattice.atom_count);
        near = fmax(near, usual_near * pow(mean / usual_attraction, 1.0 / 9));
    }
    return (float)near;
}

/* Bins of about 5 Å hold enough atoms for a vector or a warp. A nearly empty cell gets fewer. */
static double bin_count_for(const gg_framework *framework)
{
    const double bin_volume = 125, most = 1e5 + (double)framework->atom_count;
    return fmax(1, fmin(gg_cell_volume(&framework->cell) / bin_volume, most));
}

gridgen_status gg_lj_sum_build(gg_lj_sum *sum, const gg_host *host, const gg_guest *guests,
                               int count, const double origin[3], const gg_matrix *step,
                               bool has_one_bin, gridgen_error *err)
{
    const gg_framework *framework = host->framework;
    const gg_matrix frame = gg_frame_along(step->row[0], step->row[1]);
    const gg_matrix cell = gg_matrix_product(&framework->cell, &frame);
    *sum = (gg_lj_sum){.terms = calloc((size_t)host->type_count, sizeof *sum->terms)};
    if (!sum->terms)
        return gg_out_of_memory(err);
    GG_TRY(gg_cell_list_build_with(framework, &cell, has_one_bin ? 1 : bin_count_for(framework),
                                   &sum->bins, err));
    for (int32_t n = 0; n < sum->bins.lattice.atom_count; n++)
        sum->bins.atoms[n].index = host->type_of[sum->bins.atoms[n].index];
    sum->args = (gg_energy_args){.lattice = sum->bins.lattice,
                                 .step = gg_matrix_product(step, &frame),
                                 .table = gg_cell_list_table(&sum->bins),
                                 .terms = sum->terms,
                                 .cutoff = (float)host->options->cutoff,
                                 .guest_count = count,
                                 .type_count = host->type_count,
                                 .is_shifted = host->options->shifted,
                                 .is_quantum = guests[0].quantum_mass > 0};
    gg_transform(origin, &frame, sum->args.origin);
    for (int g = 0; g < count; g++)
        set_terms(sum, host, &guests[g], g);
    sum->args.brick_near = brick_near_for(sum, host);
    return GRIDGEN_OK;
}

void gg_lj_sum_free(gg_lj_sum *sum)
{
    gg_cell_list_free(&sum->bins);
    free(sum->terms);
}

void gg_lj_sum_scale(gg_lj_sum *sum, float factor)
{
    for (int g = 0; g < sum->args.guest_count; g++) {
        sum->args.tail[g] *= factor;
        for (gg_pair_terms *terms = sum->terms; terms < sum->terms + sum->args.type_count;
             terms++) {
            terms->repulsion[g] *= factor;
            terms->attraction[g] *= factor;
            terms->shift[g] *= factor;
            terms->quantum_repulsion[g] *= factor;
            terms->quantum_attraction[g] *= factor;
        }
    }
}

double gg_lj_sum_neighbours(const gg_lj_sum *sum)
{
    const gg_lattice *lattice = &sum->args.lattice;
    return lattice->atom_count / gg_cell_volume(&lattice->cell) * 4 * M_PI / 3 *
           pow(sum->args.cutoff, 3);
}
