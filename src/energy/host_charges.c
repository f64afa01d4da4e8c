#include "energy/host_charges.h"

#include <stdlib.h>
#include <string.h>

#include "crystal/charges.h"

enum { SILICON = 14 };

/* TraPPE-zeo's, in e. */
static const double SILICON_CHARGE = 1.5, OXYGEN_CHARGE = -0.75;

static void assign_from_file(const gg_force_field *field, gg_framework *copy)
{
    const gg_force_field_entry *entry = NULL;
    copy->has_charges = false;
    for (size_t n = 0; field->count > 0 && n < copy->atom_count; n++) {
        gg_atom *atom = &copy->atoms[n];
        if (n == 0 || atom->label != atom[-1].label || atom->number != atom[-1].number)
            entry = gg_force_field_match(field, copy, atom);
        atom->charge = entry ? entry->charge : NAN;
        copy->has_charges |= fabs(atom->charge) > 0;
    }
}

/* Sets `has_charges` only for pure silica under the force field `zeolite`. */
static gridgen_status assign_to_silica(const gg_force_field *field, gg_framework *copy,
                                       gridgen_error *err)
{
    for (gg_atom *atom = copy->atoms; atom < copy->atoms + copy->atom_count; atom++) {
        if (atom->number != SILICON && atom->number != GG_OXYGEN)
            return GRIDGEN_OK;
        atom->charge = atom->number == SILICON ? SILICON_CHARGE : OXYGEN_CHARGE;
    }
    gg_force_field_kind kind;
    GG_TRY(gg_force_field_choose(field, copy, &kind, err));
    copy->has_charges = kind == GG_FORCE_FIELD_ZEOLITE;
    return GRIDGEN_OK;
}

static bool have_other_charges(const gg_framework *first, const gg_framework *second)
{
    for (size_t n = 0; n < first->atom_count; n++)
        if (fabs(first->atoms[n].charge - second->atoms[n].charge) > 1e-4)
            return true;
    return false;
}

static gridgen_status check_for(const gg_framework *framework, gg_charge_use use,
                                gridgen_error *err)
{
    if (use == GG_FOR_POTENTIAL)
        return gg_check_charges(framework, err);
    if (gg_check_charges(framework, err) == GRIDGEN_OK &&
        gg_check_neutral(framework, err) == GRIDGEN_OK)
        return GRIDGEN_OK;
    const gridgen_error cause = *err;
    return gg_bad_input(err, "%.1900s. With `no_charges`, CO2 and N2 go on without any",
                        cause.message);
}

/* NULL without memory. */
static double *weighted_charges(const gg_framework *framework, gg_charge_use use)
{
    double *values = use == GG_FOR_GUESTS ? gg_major_form_charges(framework)
                                          : calloc(framework->atom_count, sizeof *values);
    for (size_t n = 0; values && n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (use == GG_FOR_POTENTIAL)
            values[n] = atom->occupancy * atom->charge;
        values[n] -= gg_duplicate_charge(atom);
    }
    return values;
}

/* `copy` has atoms of its own, which get the force field's charges. */
static gridgen_status choose_charges(gg_host_charges *charges, const gg_framework *framework,
                                     gg_framework *copy, const gg_force_field *field,
                                     gg_charge_use use, gridgen_error *err)
{
    assign_from_file(field, copy);
    if (framework->has_charges) {
        charges->source = "structure";
        charges->overrides_file = copy->has_charges && have_other_charges(framework, copy);
    } else if (copy->has_charges) {
        charges->source = "force_field";
    } else {
        charges->source = "zeolite";
        GG_TRY(assign_to_silica(field, copy, err));
    }
    const gg_framework *charged = framework->has_charges ? framework : copy;
    GG_TRY(check_for(charged, use, err));
    charges->values = weighted_charges(charged, use);
    return charges->values ? GRIDGEN_OK : gg_out_of_memory(err);
}

gridgen_status gg_host_charges_find(gg_host_charges *charges, const gg_framework *framework,
                                    const gg_force_field *field, gg_charge_use use,
                                    gridgen_error *err)
{
    gg_framework copy = *framework;
    if (!(copy.atoms = calloc(copy.atom_count, sizeof *copy.atoms)))
        return gg_out_of_memory(err);
    memcpy(copy.atoms, framework->atoms, copy.atom_count * sizeof *copy.atoms);
    const gridgen_status status = choose_charges(charges, framework, &copy, field, use, err);
    free(copy.atoms);
    return status;
}
