/* The options `radii` and `radius`. */
#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "api/options.h"
#include "base/text.h"
#include "read/radii_file.h"

#define SETS "ccdc, uff, iza, zero"

/* The "set" of an object that lists all its radii itself. A file's radii are stored that way. */
#define NO_SET "none"

/* Gives `used`, and marks the labels that some atom is expected to have. A file's are not, since it
 * may list a whole force field's types. Beside a set they are: a label that no atom has may be a
 * misspelt element, which would get the set's radius unnoticed. */
static gridgen_status combine(gg_radii_choice *choice, gridgen_error *err)
{
    gg_radii *used = &choice->used;
    *used = choice->listed;
    GG_TRY(gg_radii_lay_over(used, &choice->overrides, err));
    for (gg_label_radius *label = used->labels; label < used->labels + used->label_count; label++)
        label->is_expected = choice->set[0] || gg_radii_find_label(&choice->overrides, label->key);
    return GRIDGEN_OK;
}

static gridgen_status read_set(const cJSON *value, const char *config, gg_radii_choice *choice,
                               gridgen_error *err)
{
    const char *name = cJSON_GetStringValue(value);
    if (!name)
        return gg_bad_input(err, "must be " SETS " or the name of a file");
    if (gg_radii_from_set(name, &choice->listed)) {
        for (size_t n = 0; name[n]; n++)
            choice->set[n] = (char)tolower((unsigned char)name[n]);
        return GRIDGEN_OK;
    }
    GG_TRY(gg_option_read_path(value, config, choice->file, sizeof choice->file, err));
    if (access(choice->file, F_OK) != 0)
        return gg_bad_input(err, "\"%.1000s\" is neither a set (" SETS ") nor a file",
                            choice->file);
    return gg_read_radii(choice->file, &choice->listed, err);
}

static gridgen_status read_member(const cJSON *member, gg_radii *radii, gridgen_error *err)
{
    double radius;
    gridgen_status status = gg_json_number(member, &radius, err);
    if (status != GRIDGEN_OK && gg_element_number(member->string) < 0)
        return gg_bad_input(err, "unknown key; use \"set\", or an element or label with a number");
    GG_TRY(status);
    return gg_radii_assign(radii, member->string, radius, err);
}

/* Each member but `set` is an element or label, and its radius. */
static gridgen_status read_members(const cJSON *object, const cJSON *set, gg_radii *radii,
                                   gridgen_error *err)
{
    for (const cJSON *member = object->child; member; member = member->next) {
        GG_TRY(gg_json_check_not_repeated(member, err));
        gridgen_status status = member == set ? GRIDGEN_OK : read_member(member, radii, err);
        if (status != GRIDGEN_OK) {
            gg_error_prefix(err, "%.40s", member->string);
            return status;
        }
    }
    return GRIDGEN_OK;
}

static gridgen_status read_radii(const gg_option *option, const cJSON *value, const char *config,
                                 void *member, gridgen_error *err)
{
    gg_radii_choice *choice = member;
    choice->listed = gg_radii_none();
    memset(choice->set, 0, sizeof choice->set);
    choice->file[0] = '\0';
    if (cJSON_IsObject(value)) {
        const cJSON preset = gg_option_text(option->about.preset);
        const cJSON *set = cJSON_GetObjectItem(value, "set");
        if (!cJSON_IsString(set) || strcasecmp(set->valuestring, NO_SET) != 0)
            GG_TRY(read_set(set ? set : &preset, config, choice, err));
        GG_TRY(read_members(value, set, &choice->listed, err));
    } else {
        GG_TRY(read_set(value, config, choice, err));
    }
    return combine(choice, err);
}

/* The set's name, and each radius that differs from the set's: with a file, all of them. */
static void describe_radii(const gg_option *option, const void *member, gridgen_result *section,
                           const char *name)
{
    (void)option;
    const gg_radii_choice *choice = member;
    gg_radii set = gg_radii_none();
    gridgen_result *radii = gg_add_record(section, name);
    gg_add_text(radii, "set", gg_radii_from_set(choice->set, &set) ? choice->set : NO_SET);
    for (int number = 0; number < GG_ELEMENT_COUNT; number++)
        if (!isnan(choice->used.of[number]) && choice->used.of[number] != set.of[number])
            gg_add_number(radii, gg_elements[number].symbol, choice->used.of[number], NULL);
    for (size_t n = 0; n < choice->used.label_count; n++) {
        const gg_label_radius *label = &choice->used.labels[n];
        gg_add_number(radii, gg_result_format(radii, "%s", label->name), label->radius, NULL);
    }
}

static gridgen_status read_pair(const char *text, gg_radii *radii, gridgen_error *err)
{
    const char *equals = strchr(text, '=');
    double radius;
    if (!equals || !gg_text_to_number(equals + 1, &radius))
        return gg_bad_input(err, "\"%.40s\" is not an element or label and a radius, as in Zn=1.39",
                            text);
    char symbol[40];
    snprintf(symbol, sizeof symbol, "%.*s", (int)strcspn(text, " ="), text);
    return gg_radii_assign(radii, symbol, radius, err);
}

static gridgen_status read_radius(const gg_option *option, const cJSON *value, const char *config,
                                  void *member, gridgen_error *err)
{
    (void)option;
    (void)config;
    gg_radii_choice *choice = member;
    if (cJSON_IsObject(value))
        GG_TRY(read_members(value, NULL, &choice->overrides, err));
    else
        GG_TRY(read_pair(cJSON_IsString(value) ? value->valuestring : "", &choice->overrides, err));
    return combine(choice, err);
}

const gg_option_type gg_radii_option = {read_radii, describe_radii};
const gg_option_type gg_radius_option = {read_radius, NULL};
