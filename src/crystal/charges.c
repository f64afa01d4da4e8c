#include "crystal/charges.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "crystal/neighbours.h"

static const double LARGEST_CHARGE = 4;        /* e */
static const double LARGEST_NET_CHARGE = 1e-3; /* e per atom */
static const double NET_ROUNDING = 0.01;       /* e: what rounded charges may add up to in a cell */

enum { ATOMS_NAMED = 4 };

typedef bool atom_test(const gg_atom *atom);

static bool lacks_charge(const gg_atom *atom)
{
    return isnan(atom->charge);
}

static bool has_absurd_charge(const gg_atom *atom)
{
    return fabs(atom->charge) > LARGEST_CHARGE;
}

/* Under `disorder=all`, a doubled atom keeps its full weight. */
static bool shares_weight(const gg_atom *atom)
{
    return atom->is_doubled && atom->blocks && atom->weight < 1;
}

typedef struct {
    size_t count;
    char names[ATOMS_NAMED * 96];
} atom_list;

/* Labels are often not unique, so each name has the atom's number in the cell, from 1. */
static atom_list list_atoms(const gg_framework *framework, atom_test *is_faulty)
{
    atom_list list = {0};
    size_t length = 0;
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (!is_faulty(atom) || list.count++ >= ATOMS_NAMED)
            continue;
        char value[32] = "";
        if (!isnan(atom->charge))
            snprintf(value, sizeof value, ", %+g e", atom->charge);
        length += (size_t)snprintf(list.names + length, sizeof list.names - length,
                                   "%s%.40s (atom %zu%s)", length > 0 ? ", " : "",
                                   atom->label ? framework->labels + atom->label
                                               : gg_elements[atom->number].symbol,
                                   n + 1, value);
    }
    if (list.count > ATOMS_NAMED)
        snprintf(list.names + length, sizeof list.names - length, " and %zu more",
                 list.count - ATOMS_NAMED);
    gg_text_make_printable(list.names);
    return list;
}

static gridgen_status check_present(const gg_framework *framework, gridgen_error *err)
{
    const atom_list missing = list_atoms(framework, lacks_charge);
    if (missing.count == 0)
        return GRIDGEN_OK;
    return gg_bad_input(err, "the charge of %zu atom%s is missing or no number: %s; give each one",
                        missing.count, gg_plural(missing.count), missing.names);
}

static gridgen_status check_sizes(const gg_framework *framework, gridgen_error *err)
{
    const atom_list absurd = list_atoms(framework, has_absurd_charge);
    if (absurd.count == 0)
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "the charge of %zu atom%s is beyond ±%g e: %s; the method that assigned "
                        "the charges has failed, so compute them with another",
                        absurd.count, gg_plural(absurd.count), LARGEST_CHARGE, absurd.names);
}

double gg_duplicate_charge(const gg_atom *atom)
{
    return shares_weight(atom) ? (1 - atom->weight) * atom->charge : 0;
}

/* With doubled atoms counted in full. */
static double listed_net_charge(const gg_framework *framework)
{
    double net = 0;
    for (size_t n = 0; n < framework->atom_count; n++)
        net += framework->atoms[n].occupancy * framework->atoms[n].charge;
    return net;
}

double gg_net_charge(const gg_framework *framework)
{
    double net = listed_net_charge(framework);
    for (size_t n = 0; n < framework->atom_count; n++)
        net -= gg_duplicate_charge(&framework->atoms[n]);
    return net;
}

/* False for NaN, which is left to check_present. */
static bool is_over_limit(const gg_framework *framework, double net_charge)
{
    return fabs(net_charge) > LARGEST_NET_CHARGE * (double)framework->atom_count * (1 + 1e-9);
}

/* Charges that balance only with every copy of a doubled atom were computed for a crystal that
 * cannot exist, and no weighting mends them. */
static gridgen_status check_doubled(const gg_framework *framework, gridgen_error *err)
{
    const double listed = listed_net_charge(framework), net = gg_net_charge(framework);
    if (is_over_limit(framework, listed) || !(fabs(net) > fabs(listed) + NET_ROUNDING))
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "the charges balance only if overlapping atoms all count in full: %s; "
                        "with those other than H counted once, the net charge is %+.4g e. Keep one "
                        "atom of each overlap and assign the charges anew, or take the file as "
                        "listed with `disorder=all`",
                        list_atoms(framework, shares_weight).names, net);
}

static const double *pick_blocking(const void *atoms, size_t index)
{
    const gg_atom *atom = (const gg_atom *)atoms + index;
    return atom->blocks ? atom->frac : NULL;
}

/* The atoms that take over a charge. Those that are equally near get equal shares, so that their
 * order does not matter. */
typedef struct {
    double distance; /* Å, to the nearest */
    size_t count;
    double share;    /* e, for each */
    double *charges; /* of all atoms */
} recipients;

static void find_nearest(void *context, const gg_neighbour *neighbour)
{
    recipients *found = context;
    found->distance = fmin(found->distance, neighbour->distance);
}

static void count_recipient(void *context, const gg_neighbour *neighbour)
{
    (void)neighbour;
    ((recipients *)context)->count++;
}

static void give_share(void *context, const gg_neighbour *neighbour)
{
    const recipients *found = context;
    found->charges[neighbour->id] += found->share;
}

/* False if no atom that blocks is near. */
static bool give_to_nearest(gg_neighbours *list, const gg_atom *atom, double *charges)
{
    const double first_reach = 1.25, tie = 1e-4; /* Å */
    recipients found = {.distance = INFINITY, .charges = charges};
    for (int doublings = 0; doublings < 4 && isinf(found.distance); doublings++)
        gg_neighbours_visit(list, atom->frac, ldexp(first_reach, doublings), find_nearest, &found);
    if (isfinite(found.distance))
        gg_neighbours_visit(list, atom->frac, found.distance + tie, count_recipient, &found);
    if (found.count == 0)
        return false;
    found.share = atom->occupancy * atom->charge / (double)found.count;
    gg_neighbours_visit(list, atom->frac, found.distance + tie, give_share, &found);
    return true;
}

double *gg_major_form_charges(const gg_framework *framework)
{
    const gg_atom *atoms = framework->atoms;
    const size_t count = framework->atom_count;
    size_t blocking = 0;
    double *charges = calloc(count, sizeof *charges), unplaced = 0;
    for (size_t n = 0; charges && n < count; n++) {
        blocking += atoms[n].blocks;
        charges[n] = atoms[n].blocks ? atoms[n].occupancy * atoms[n].charge : 0;
    }
    if (!charges || blocking == count)
        return charges;
    gg_neighbours list;
    const bool has_memory =
        gg_neighbours_build(&list, &framework->cell, atoms, count, pick_blocking);
    for (size_t n = 0; has_memory && n < count; n++)
        if (!atoms[n].blocks && !give_to_nearest(&list, &atoms[n], charges))
            unplaced += atoms[n].occupancy * atoms[n].charge;
    for (size_t n = 0; n < count; n++) /* what has no atom near it is spread over all */
        charges[n] += atoms[n].blocks ? unplaced / (double)blocking : 0;
    if (gg_neighbours_finish(&list, has_memory) != GG_SEARCH_OUT_OF_MEMORY)
        return charges;
    free(charges);
    return NULL;
}

gridgen_status gg_check_charges(const gg_framework *framework, gridgen_error *err)
{
    if (!framework->has_charges)
        return gg_bad_input(err,
                            "the atoms have no charges; give a structure with partial charges, "
                            "such as a CIF with _atom_site_charge from DDEC, PACMOF or EQeq");
    GG_TRY(check_present(framework, err));
    GG_TRY(check_sizes(framework, err));
    return check_doubled(framework, err);
}

gridgen_status gg_check_neutral(const gg_framework *framework, gridgen_error *err)
{
    const double net = gg_net_charge(framework);
    if (!is_over_limit(framework, net))
        return GRIDGEN_OK;
    const atom_list doubled = list_atoms(framework, shares_weight);
    return gg_bad_input(err,
                        "the cell has a net charge of %+.4g e, which is over %g e an atom; add the "
                        "%s that it lacks, or assign the charges anew to the atoms that it has%s%s",
                        net, LARGEST_NET_CHARGE, net < 0 ? "cations" : "anions",
                        doubled.count > 0 ? ". The cause may be its overlapping atoms: " : "",
                        doubled.names);
}

void gg_warn_of_charges(const gg_framework *framework, gg_warnings *warnings)
{
    gridgen_error err;
    if (!framework->has_charges)
        return;
    if (check_present(framework, &err) != GRIDGEN_OK)
        gg_error_to_warning(&err, warnings);
    if (check_sizes(framework, &err) != GRIDGEN_OK)
        gg_error_to_warning(&err, warnings);
    if (check_doubled(framework, &err) != GRIDGEN_OK ||
        gg_check_neutral(framework, &err) != GRIDGEN_OK)
        gg_error_to_warning(&err, warnings);
}
