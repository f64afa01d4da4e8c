/* RASPA3's force_field.json. */
#include <string.h>
#include <strings.h>

#include "base/option.h"
#include "base/text.h"
#include "read/force_field_raspa.h"

/* These say how RASPA samples, tabulates or sums charges, and change no energy of ours. */
static const char *const OTHER_KEYS[] = {
    "CutOffMoleculeVDW",
    "CutOffCoulomb",
    "ChargeMethod",
    "ModifiedShiftedForce",
    "Ewald",
    "Reciprocal",
    "Interpolation",
    "Spacing",
    "NumberOfVDWGrid",
    "NumberOfGridTest",
    "RecoilGrowth",
    "CBMC",
    "NumberOfTrial",
    "NumberOfFirstBead",
    NULL,
};

static const char *text_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static gridgen_status read_interaction(const cJSON *item, bool is_binary, gg_force_field *field,
                                       gridgen_error *refused, gridgen_error *err)
{
    const cJSON *names = cJSON_GetObjectItem(item, "names");
    const cJSON *given = cJSON_GetObjectItem(item, "parameters");
    const char *form = text_at(item, "type");
    const char *name =
        is_binary ? cJSON_GetStringValue(cJSON_GetArrayItem(names, 0)) : text_at(item, "name");
    const char *partner = is_binary ? cJSON_GetStringValue(cJSON_GetArrayItem(names, 1)) : NULL;
    if (!name || (is_binary && (!partner || cJSON_GetArraySize(names) != 2)))
        return gg_bad_input(err, "each needs %s", is_binary ? "two \"names\"" : "a \"name\"");
    double parameters[2];
    const int count = gg_json_numbers(given, 2, parameters, err) == GRIDGEN_OK ? 2 : 0;
    return gg_add_raspa_entry(field, name, partner, form ? form : "lennard-jones", parameters,
                              count, refused, err);
}

static gridgen_status read_charge(const cJSON *item, gg_force_field *field, gridgen_error *err)
{
    const char *name = text_at(item, "name");
    const cJSON *given = cJSON_GetObjectItem(item, "charge");
    gg_force_field_entry *entry;
    if (!name || strchr(name, ' '))
        return gg_bad_input(err, "each needs a \"name\" without blanks");
    if (!given)
        return GRIDGEN_OK;
    GG_TRY(gg_force_field_entry_for(field, name, &entry, err));
    return gg_at(gg_json_number(given, &entry->charge, err), entry->name, err);
}

static gridgen_status read_list(const cJSON *list, gg_force_field *field, gridgen_error *refused,
                                gridgen_error *err)
{
    if (!cJSON_IsArray(list))
        return gg_bad_input(err, "must be a list");
    for (const cJSON *item = list->child; item; item = item->next)
        GG_TRY(strcasecmp(list->string, "PseudoAtoms") == 0
                   ? read_charge(item, field, err)
                   : read_interaction(item, strcasecmp(list->string, "SelfInteractions") != 0,
                                      field, refused, err));
    return GRIDGEN_OK;
}

/* Whether a member that we do not read leaves the energy as it is. */
static bool is_harmless(const cJSON *member)
{
    for (const char *const *part = OTHER_KEYS; *part; part++)
        if (strcasestr(member->string, *part) && !strcasestr(member->string, "ExternalField"))
            return true;
    return cJSON_IsFalse(member) || (cJSON_IsArray(member) && !member->child);
}

/* As in RASPA, the more particular key wins. */
#define CUTOFF_KEYS GG_CHOICES("CutOff", "CutOffVDW", "CutOffFrameworkVDW")

static gridgen_status read_cutoff(const cJSON *document, gg_force_field *field, gridgen_error *err)
{
    const cJSON *given = NULL;
    for (const char *const *key = CUTOFF_KEYS; *key; key++)
        given = cJSON_HasObjectItem(document, *key) ? cJSON_GetObjectItem(document, *key) : given;
    field->cutoff = GG_RASPA_CUTOFF;
    if (given && (gg_json_number(given, &field->cutoff, err) != GRIDGEN_OK ||
                  !(field->cutoff > 0 && field->cutoff <= GG_MAX_CUTOFF)))
        return gg_bad_input(err, "%s must be a number over 0 and at most %g Å", given->string,
                            GG_MAX_CUTOFF);
    return GRIDGEN_OK;
}

static gridgen_status read_member(const cJSON *member, gg_force_field *field,
                                  gridgen_error *refused, gridgen_error *err)
{
    const char *key = member->string, *text = cJSON_IsString(member) ? member->valuestring : "set";
    bool is_obeyed = true;
    if (gg_text_find(key, GG_CHOICES("PseudoAtoms", "SelfInteractions", "BinaryInteractions")) >= 0)
        return gg_at(read_list(member, field, refused, err), key, err);
    if (strcasecmp(key, "MixingRule") == 0) {
        is_obeyed = strcasecmp(text, "Lorentz-Berthelot") == 0;
    } else if (strcasecmp(key, "TruncationMethod") == 0) {
        field->shifted = strcasecmp(text, "shifted") == 0;
        is_obeyed = field->shifted || strcasecmp(text, "truncated") == 0;
    } else if (strcasecmp(key, "TailCorrections") == 0) {
        field->tail = cJSON_IsTrue(member);
        is_obeyed = cJSON_IsBool(member);
    } else if (gg_text_find(key, CUTOFF_KEYS) < 0) {
        is_obeyed = is_harmless(member);
    }
    if (!is_obeyed)
        gg_refuse_entry(refused, key, text);
    return GRIDGEN_OK;
}

gridgen_status gg_parse_raspa3(const cJSON *document, gg_force_field *field, gridgen_error *err)
{
    gridgen_error refused = {""};
    if (!cJSON_HasObjectItem(document, "SelfInteractions"))
        return gg_bad_input(err, "it has no \"SelfInteractions\"; of RASPA3's files, give "
                                 "force_field.json");
    for (const cJSON *member = document->child; member; member = member->next) {
        GG_TRY(gg_json_check_not_repeated(member, err));
        GG_TRY(read_member(member, field, &refused, err));
    }
    GG_TRY(gg_check_refused(&refused, err));
    return read_cutoff(document, field, err);
}
