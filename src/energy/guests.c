#include "energy/guests.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/guest_list.h"
#include "base/number.h"

/* docs/adsorption.md gives their sources. */
static const gg_guest BUILT_IN[] = {
    {"He", .site = {2.64, 10.9}},
    {"H2", .site = {2.96, 34.2}, .quantum_mass = 2.016},
    {"CH4", .site = {3.73, 148.0}},
    {"Ar", .site = {3.405, 119.8}},
    {"Kr", .site = {3.636, 166.4}},
    {"Xe", .site = {4.10, 221.0}},
    {"CO2", .site = {NAN, NAN}, .half_length = 1.16, .ends = {"O_co2", {3.05, 79.0}, -0.35},
     .centre = {"C_co2", {2.80, 27.0}, 0.70}},
    {"N2", .site = {NAN, NAN}, .half_length = 0.55, .ends = {"N_n2", {3.31, 36.0}, -0.482},
     .centre = {"N_com", {0, 0}, 0.964}},
};
#define BUILT_IN_NAMES "He, H2, CH4, Ar, Kr, Xe, CO2, N2"

static const gg_guest *built_in(const char *name)
{
    for (size_t n = 0; n < GG_COUNT(BUILT_IN); n++)
        if (strcasecmp(BUILT_IN[n].name, name) == 0)
            return &BUILT_IN[n];
    return NULL;
}

static bool is_name(const char *text, size_t length)
{
    for (size_t n = 0; n < length; n++)
        if (!gg_is_letter(text[n]) && !gg_is_digit(text[n]) && (n == 0 || !strchr("_+-", text[n])))
            return false;
    return length > 0 && length < GG_ENTRY_NAME_SIZE;
}

/* The guest's site is NaN unless the entry gives one. */
static gridgen_status read_guest(gg_guest_entry entry, gg_guest *guest, gridgen_error *err)
{
    const char *text = entry.text;
    const int entry_length = entry.length, length = entry.name_length;
    *guest = (gg_guest){.site = {NAN, NAN}};
    if (!is_name(text, (size_t)length))
        return gg_bad_input(err,
                            "\"%.*s\" is not a name of up to %d letters, digits, _, + and -, such "
                            "as CH4",
                            length, text, GG_ENTRY_NAME_SIZE - 1);
    memcpy(guest->name, text, (size_t)length);
    const gg_guest *known = built_in(guest->name);
    if (known) {
        memcpy(guest->name, known->name, sizeof guest->name);
        guest->quantum_mass = known->quantum_mass;
    }
    if (length == entry_length)
        return GRIDGEN_OK;
    const char *end = gg_scan_number(text + length + 1, &guest->site.sigma);
    end = end && *end == ':' ? gg_scan_number(end + 1, &guest->site.epsilon) : NULL;
    if (end != text + entry_length)
        return gg_bad_input(err, "\"%.*s\" is not NAME:SIGMA:EPSILON, as in Ne:2.79:36.8",
                            entry_length, text);
    if (guest->site.epsilon == 0)
        return gg_bad_input(err, "%s: epsilon must be over 0", guest->name);
    return gg_at(gg_check_site(guest->site, err), guest->name, err);
}

static gridgen_status read_guests(const char *list, gg_guests *guests, gridgen_error *err)
{
    guests->count = 0;
    for (size_t n = 0, count = gg_guest_list_count(list); n < count; n++) {
        if (guests->count == GG_MAX_GUESTS)
            return gg_bad_input(err, "there are more guests than the limit of %d", GG_MAX_GUESTS);
        gg_guest *guest = &guests->items[guests->count++];
        GG_TRY(read_guest(gg_guest_list_at(list, n), guest, err));
        for (const gg_guest *earlier = guests->items; earlier < guest; earlier++)
            if (strcasecmp(earlier->name, guest->name) == 0)
                return gg_bad_input(err, "%s is named twice; give each guest a name of its own",
                                    guest->name);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_guests_normalise(char *list, gridgen_error *err)
{
    char *kept = list, *end = list;
    for (; *end; end++)
        if (!gg_is_blank(*end) ||
            (kept > list && !strchr(",:", kept[-1]) && !strchr(",:", *gg_skip_blanks(end))))
            *kept++ = *end;
    memset(kept, 0, (size_t)(end - kept));
    if (!*list)
        return gg_bad_input(err, "needs a guest, such as CH4");
    gg_guests guests;
    GG_TRY(read_guests(list, &guests, err));
    for (int n = 0; n < guests.count; n++) {
        const gg_guest_entry entry = gg_guest_list_at(list, (size_t)n);
        memcpy(&list[entry.text - list], guests.items[n].name, (size_t)entry.name_length);
    }
    return GRIDGEN_OK;
}

/* Takes the force field's site, or else the built-in one; it stays NaN if there is neither. */
static gridgen_status take_single_site(const gg_force_field *field, gg_guest *guest,
                                       gridgen_error *err)
{
    const gg_force_field_entry *entry = gg_force_field_guest(field, guest->name);
    if (!entry && strcmp(guest->name, "CH4") == 0)
        entry = gg_force_field_find(field, "CH4_sp3"); /* as RASPA's files call methane */
    if (built_in(guest->name))
        guest->site = built_in(guest->name)->site;
    if (!entry)
        return GRIDGEN_OK;
    if (fabs(entry->charge) > 0)
        return gg_bad_input(err,
                            "`force_field`: %s has a charge of %g e, but a guest of one site must "
                            "be neutral; to go on without it, give the guest as NAME:SIGMA:EPSILON",
                            entry->name, entry->charge);
    guest->name_in_file = entry->name;
    if (!isnan(entry->site.sigma))
        guest->site = entry->site;
    return GRIDGEN_OK;
}

/* Starts from the built-in molecule, and takes over what the file lists for its sites. Charges of 0
 * on both sites count as not given: a file made for uncharged frameworks has those. */
static gridgen_status take_molecule(const gg_guest *molecule, const gg_force_field *field,
                                    gg_guest *guest, gridgen_error *err)
{
    *guest = *molecule;
    gg_guest_site *const sites[] = {&guest->ends, &guest->centre};
    double charges[2];
    for (int n = 0; n < 2; n++) {
        const gg_force_field_entry *entry = gg_force_field_find(field, sites[n]->name);
        charges[n] = entry && !isnan(entry->charge) ? entry->charge : 0;
        if (!entry || isnan(entry->site.sigma))
            continue;
        const gg_lj_site usual = sites[n]->site;
        sites[n]->site = entry->site;
        guest->lacks_file_charges |=
            fabs(entry->site.epsilon - usual.epsilon) > 0.01 ||
            (usual.epsilon > 0 && fabs(entry->site.sigma - usual.sigma) > 0.001);
    }
    guest->site = guest->ends.site;
    if (!(fabs(2 * charges[0] + charges[1]) < 1e-3 && fabs(charges[1]) < 2))
        return gg_bad_input(err,
                            "`force_field`: %s needs twice the charge of %s and that of %s to add "
                            "up to 0, each within ±2 e; they are %g and %g",
                            guest->name, sites[0]->name, sites[1]->name, charges[0], charges[1]);
    if (charges[0] != 0) {
        guest->ends.charge = charges[0];
        guest->centre.charge = -2 * charges[0];
        guest->lacks_file_charges = false;
    }
    return GRIDGEN_OK;
}

/* The built-in molecule of this name, or NULL. A file that lists the name as a guest of one site,
 * and not the molecule's ends, overrules it. */
static const gg_guest *molecule_named(const char *name, const gg_force_field *field)
{
    const gg_guest *known = built_in(name);
    if (!known || !gg_is_molecule(known))
        return NULL;
    return gg_force_field_find(field, known->ends.name) || !gg_force_field_guest(field, name)
               ? known
               : NULL;
}

bool gg_has_molecules(const gg_guests *guests)
{
    for (int n = 0; n < guests->count; n++)
        if (gg_is_molecule(&guests->items[n]))
            return true;
    return false;
}

gridgen_status gg_guests_find(const char *list, const gg_force_field *field, gg_guests *guests,
                              gridgen_error *err)
{
    char unknown[GG_MAX_GUESTS * (GG_ENTRY_NAME_SIZE + 2)];
    int length = 0;
    GG_TRY(read_guests(list, guests, err));
    for (gg_guest *guest = guests->items; guest < guests->items + guests->count; guest++) {
        const gg_guest *molecule = molecule_named(guest->name, field);
        if (isnan(guest->site.sigma) && molecule)
            GG_TRY(take_molecule(molecule, field, guest, err));
        if (isnan(guest->site.sigma))
            GG_TRY(take_single_site(field, guest, err));
        if (isnan(guest->site.sigma))
            length += sprintf(unknown + length, "%s%.39s", length ? ", " : "", guest->name);
    }
    if (length > 0)
        return gg_bad_input(err,
                            "`guest`: unknown: %s; use " BUILT_IN_NAMES ", a name in the force "
                            "field's file, or NAME:SIGMA:EPSILON",
                            unknown);
    return GRIDGEN_OK;
}
