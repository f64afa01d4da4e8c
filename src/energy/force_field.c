/* The entries of a force field's file: adding them, and finding the one for an atom or a pair. */
#include "energy/force_field.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"

gridgen_status gg_check_site(gg_lj_site site, gridgen_error *err)
{
    if (!(site.sigma >= 0 && site.sigma <= GG_MAX_SIGMA) || (site.sigma == 0 && site.epsilon > 0))
        return gg_bad_input(err,
                            "sigma must be over 0 and at most %g Å, not %g; are sigma and epsilon "
                            "swapped?",
                            GG_MAX_SIGMA, site.sigma);
    if (!(site.epsilon >= 0 && site.epsilon <= GG_MAX_EPSILON))
        return gg_bad_input(err, "epsilon must be from 0 to %g K, not %g", GG_MAX_EPSILON,
                            site.epsilon);
    return GRIDGEN_OK;
}

const gg_force_field_entry *gg_force_field_find(const gg_force_field *field, const char *name)
{
    for (int32_t n = 0; n < field->count; n++)
        if (field->entries[n].name[0] == name[0] && strcmp(field->entries[n].name, name) == 0)
            return &field->entries[n];
    return NULL;
}

gridgen_status gg_force_field_entry_for(gg_force_field *field, const char *name,
                                        gg_force_field_entry **entry, gridgen_error *err)
{
    if ((*entry = (gg_force_field_entry *)gg_force_field_find(field, name)))
        return GRIDGEN_OK;
    for (const char *c = name; *c; c++)
        if (*c < ' ' || *c > '~')
            return gg_bad_input(err, "the name \"%.60s\" is not plain ASCII", name);
    if (!*name || strlen(name) >= GG_ENTRY_NAME_SIZE)
        return gg_bad_input(err, "the name \"%.60s\" must have 1 to %d characters", name,
                            GG_ENTRY_NAME_SIZE - 1);
    if (field->count == GG_MAX_ENTRIES)
        return gg_bad_input(err, "there are more entries than the limit of %d", GG_MAX_ENTRIES);
    *entry = &field->entries[field->count++];
    **entry = (gg_force_field_entry){.site = {NAN, NAN}, .charge = NAN};
    memcpy((*entry)->name, name, strlen(name));
    return GRIDGEN_OK;
}

enum { PAIR_NAME_SIZE = 2 * GG_ENTRY_NAME_SIZE + 2 };

/* The name of a pair's entry, which does not depend on the order of the two. */
static const char *pair_name(const char *first, const char *second, char name[PAIR_NAME_SIZE])
{
    const bool is_in_order = strcmp(first, second) <= 0;
    snprintf(name, PAIR_NAME_SIZE, "%.40s %.40s", is_in_order ? first : second,
             is_in_order ? second : first);
    return name;
}

gridgen_status gg_force_field_assign(gg_force_field *field, const char *name, const char *partner,
                                     gg_lj_site site, gridgen_error *err)
{
    char pair[PAIR_NAME_SIZE];
    gg_force_field_entry *entry;
    if (strchr(name, ' ') || (partner && strchr(partner, ' ')))
        return gg_bad_input(err, "a name cannot hold a blank");
    if (partner) {
        GG_TRY(gg_force_field_entry_for(field, name, &entry, err));
        GG_TRY(gg_force_field_entry_for(field, partner, &entry, err));
        name = pair_name(name, partner, pair);
    }
    GG_TRY(gg_force_field_entry_for(field, name, &entry, err));
    GG_TRY(gg_at(gg_check_site(site, err), name, err));
    entry->site = site;
    return GRIDGEN_OK;
}

static bool is_symbol(const char *name)
{
    const int number = gg_element_number(name);
    return number > 0 && strcmp(gg_elements[number].symbol, name) == 0;
}

const gg_force_field_entry *gg_force_field_guest(const gg_force_field *field, const char *name)
{
    const gg_force_field_entry *entry = gg_force_field_find(field, name);
    for (int32_t n = 0; !entry && n < field->count; n++) {
        const char *listed = field->entries[n].name;
        const bool is_guest = strncmp(listed, GG_GUEST_PREFIX, strlen(GG_GUEST_PREFIX)) == 0;
        if (!is_symbol(listed) &&
            strcasecmp(is_guest ? listed + strlen(GG_GUEST_PREFIX) : listed, name) == 0)
            entry = &field->entries[n];
    }
    return entry;
}

/* Tries the whole label, then the label without its trailing digits, and then ever shorter starts
 * of it with "_" appended. Names that are element symbols are skipped, so a carbon labelled Ca1
 * does not get calcium's entry, and "C_" does not match "Cl1". */
static const gg_force_field_entry *match_label(const gg_force_field *field, const char *label)
{
    char name[GG_ENTRY_NAME_SIZE + 1];
    size_t length = strnlen(label, GG_ENTRY_NAME_SIZE - 1);
    snprintf(name, sizeof name, "%.40s", label);
    const gg_force_field_entry *entry = is_symbol(name) ? NULL : gg_force_field_find(field, name);
    size_t letters = length;
    while (letters > 0 && gg_is_digit(name[letters - 1]))
        name[--letters] = '\0';
    if (!entry && !is_symbol(name))
        entry = gg_force_field_find(field, name);
    for (; !entry && length > 0; length--) {
        memcpy(name, label, length);
        name[length] = '\0';
        const bool names_element = is_symbol(name);
        memcpy(&name[length], "_", 2);
        entry = names_element ? NULL : gg_force_field_find(field, name);
    }
    return entry;
}

/* "C_" comes before "C", which in RASPA's own files is an alkane's carbon. */
const gg_force_field_entry *gg_force_field_match(const gg_force_field *field,
                                                 const gg_framework *framework, const gg_atom *atom)
{
    const char *symbol = gg_elements[atom->number].symbol;
    const char wildcard[] = {symbol[0], symbol[1] ? symbol[1] : '_', symbol[1] ? '_' : '\0', '\0'};
    const gg_force_field_entry *entry =
        atom->label ? match_label(field, framework->labels + atom->label) : NULL;
    entry = entry ? entry : gg_force_field_find(field, wildcard);
    return entry ? entry : gg_force_field_find(field, symbol);
}

gg_lj_site gg_force_field_pair(const gg_force_field *field, const char *name, gg_lj_site site,
                               const char *partner, gg_lj_site partner_site)
{
    char pair[PAIR_NAME_SIZE];
    const gg_force_field_entry *own =
        field->count > 0 ? gg_force_field_find(field, pair_name(name, partner, pair)) : NULL;
    return own ? own->site
               : (gg_lj_site){(site.sigma + partner_site.sigma) / 2,
                              sqrt(site.epsilon * partner_site.epsilon)};
}
