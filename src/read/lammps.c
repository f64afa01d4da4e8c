#include "read/lammps.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "read/type_numbers.h"
#include "read/type_symbol.h"

enum { HEAVIEST_ELEMENT = 96, MOST_HYDROGENS = 4 };
static const double AVOGADRO = 6.02214076e23;
static const double ELEMENTARY_CHARGE = 1.602176634e-19; /* C */
static const double LIGHTEST_ATOM = 0.9; /* g/mol; Drude particles and virtual sites are lighter */

gg_lammps_units gg_lammps_units_named(const char *name, gg_warnings *warnings)
{
    const struct {
        const char *name;
        gg_lammps_units units;
    } styles[] = {
        {"lj", {1, 0, NAN}},
        {"si", {1e10, 1e3 * AVOGADRO, 1 / ELEMENTARY_CHARGE}},
        {"cgs", {1e8, AVOGADRO, 1 / (2997924580 * ELEMENTARY_CHARGE)}},
        {"micro", {1e4, 1e-12 * AVOGADRO, 1e-12 / ELEMENTARY_CHARGE}},
        {"nano", {10, 1e-18 * AVOGADRO, 1}},
        {"electron", {0.529177210903, 1, 1}},
    };
    if (name && strcasecmp(name, "lj") == 0)
        gg_warn(warnings, "the units are lj, so lengths and radii are in σ, not Å");
    for (size_t n = 0; name && n < GG_COUNT(styles); n++)
        if (strcasecmp(name, styles[n].name) == 0)
            return styles[n].units;
    return (gg_lammps_units){1, 1, 1};
}

gridgen_status gg_lammps_read_lengths(char **cursor, int count, gg_lammps_units units,
                                      const char *what, double *lengths, gridgen_error *err)
{
    for (int k = 0; k < count; k++) {
        GG_TRY(gg_expect_number(gg_next_word(cursor), what, &lengths[k], err));
        lengths[k] *= units.length;
    }
    return GRIDGEN_OK;
}

void gg_lammps_read_charge(const char *word, gg_lammps_units units, gg_site *site)
{
    if (word)
        gg_read_charge(word, site);
    if (site->charge != 0) /* 0 is known even in reduced units */
        site->charge *= units.charge;
}

gg_matrix gg_lammps_box(const double low[3], const double high[3], const double tilt[3])
{
    return (gg_matrix){{{high[0] - low[0], 0, 0},
                        {tilt[0], high[1] - low[1], 0},
                        {tilt[1], tilt[2], high[2] - low[2]}}};
}

/* Tables of atomic weights differ by this much. It still tells N from CH2, and O from CH4. */
static bool is_same_mass(double a, double b)
{
    return fabs(a - b) <= fmax(0.01, 7e-4 * b);
}

/* The element of that mass, or else the only one that rounds to it; or 0. */
static int element_of_mass(double mass)
{
    const double rounding = mass == rint(mass)                         ? 0.5
                            : fabs(10 * mass - rint(10 * mass)) < 1e-9 ? 0.0501
                                                                       : 0;
    int nearest = 1, rounded = 0;
    for (int number = 1; number <= HEAVIEST_ELEMENT; number++) {
        const double error = fabs(mass - gg_elements[number].mass);
        nearest = error < fabs(mass - gg_elements[nearest].mass) ? number : nearest;
        rounded += error <= rounding;
    }
    return rounded == 1 || (rounded == 0 && is_same_mass(mass, gg_elements[nearest].mass)) ? nearest
                                                                                           : 0;
}

/* The element that a label can mean and whose mass is within about 4 of `mass`; or 0. United atoms,
 * and those that lend mass to a hydrogen or a Drude particle, are that far off. */
static int element_near_mass(const char *label, double mass)
{
    const gg_atom_name name = gg_read_atom_name(label);
    const int readings[] = {name.two, name.one};
    for (size_t n = 0; n < GG_COUNT(readings); n++)
        if (readings[n] > 0 && fabs(mass - gg_elements[readings[n]].mass) < MOST_HYDROGENS + 0.2)
            return readings[n];
    return 0;
}

/* Gives a united atom, such as CH2, the hydrogens that explain its mass. */
static void count_hydrogens(gg_site *site, double mass)
{
    for (int count = 1; site->number > GG_HYDROGEN && count <= MOST_HYDROGENS; count++)
        if (is_same_mass(mass,
                         gg_elements[site->number].mass + count * gg_elements[GG_HYDROGEN].mass))
            site->hydrogens = count;
}

/* Force fields name a carbon "ca" and a hydrogen "ho", so a mass wins over a label. */
static gridgen_status take_mass(const gg_lammps_type *type, double mass, gg_site *site,
                                gridgen_error *err)
{
    const int labelled = type->label ? element_near_mass(type->label, mass) : 0;
    const int weighed = element_of_mass(mass);
    const bool is_united = mass == rint(mass) && labelled == GG_CARBON; /* 14 may be CH2 */
    site->is_deuterium = is_same_mass(mass, GG_DEUTERIUM_MASS);
    site->number = (int16_t)(mass < LIGHTEST_ATOM    ? GG_SPECIES_DUMMY
                             : site->is_deuterium    ? GG_HYDROGEN
                             : weighed && !is_united ? weighed
                                                     : labelled);
    if (site->number != 0)
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "the mass %g does not tell the element of this atom's type; name the types "
                        "in order, as in `types=Si,O`",
                        mass);
}

gridgen_status gg_lammps_site_of(const gg_lammps_type *type, gg_lammps_units units,
                                 const gg_read_options *options, gg_site *site, const char **label,
                                 gridgen_error *err)
{
    *site = (gg_site){.occupancy = NAN, .number = GG_SPECIES_FROM_LABEL, .is_cartesian = true};
    double mass = 0;
    if (type->mass)
        GG_TRY(gg_expect_number(type->mass, "the mass", &mass, err));
    mass *= units.mass;
    /* Unless it is told the elements, LAMMPS writes C for each. */
    const bool is_preset =
        type->element && strcmp(type->element, "C") == 0 && mass > 0 && element_of_mass(mass) > 0;
    *label = type->label;
    site->type = gg_type_number(type->number);
    if (options->types && type->number > 0) {
        /* gg_resolve_species reports a type that `types` lacks, with the atom's line. */
        const gridgen_status status =
            gg_apply_types(&(gg_listing){.sites = site, .site_count = 1}, options->types, err);
        GG_TRY(gg_is_bad_input(status) ? GRIDGEN_OK : status);
    } else if (type->element && !is_preset) {
        GG_TRY(gg_species_of_symbol(type->element, site, err));
        const bool says_more = gg_element_number(type->element) < 0;
        *label = site->number < 0 || (says_more && !*label) ? type->element : *label;
    } else if (type->mass && units.mass > 0) {
        GG_TRY(take_mass(type, mass, site, err));
    } else if (!type->label) {
        return gg_species_are_numbers(err);
    }
    count_hydrogens(site, mass);
    return GRIDGEN_OK;
}

gridgen_status gg_lammps_add_site(gg_listing *listing, const gg_site *site, const char *label,
                                  size_t id, gg_lammps_order *order, gridgen_error *err)
{
    const size_t index = listing->site_count;
    if (!gg_array_reserve(order->ids, order->capacity, index + 1))
        return gg_out_of_memory(err);
    order->ids[index] = (struct gg_lammps_id){id, index};
    order->is_shuffled |= index > 0 && id < order->ids[index - 1].id;
    return gg_listing_add_site(listing, site, label, err);
}

static int compare_ids(const void *left, const void *right)
{
    const struct gg_lammps_id *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->site > b->site) - (a->site < b->site);
}

gridgen_status gg_lammps_sort_sites(gg_listing *listing, gg_lammps_order *order, gridgen_error *err)
{
    const size_t count = listing->site_count;
    if (!order->is_shuffled)
        return GRIDGEN_OK;
    gg_site *sorted = reallocarray(NULL, count, sizeof *sorted);
    if (!sorted)
        return gg_out_of_memory(err);
    qsort(order->ids, count, sizeof *order->ids, compare_ids);
    for (size_t n = 0; n < count; n++)
        sorted[n] = listing->sites[order->ids[n].site];
    free(listing->sites);
    listing->sites = sorted;
    listing->site_capacity = count;
    return GRIDGEN_OK;
}
