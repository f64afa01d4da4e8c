#include "api/options.h"

#include <pthread.h>
#include <stdlib.h>

#include "api/entry.h"
#include "base/guest_list.h"
#include "base/machine.h"
#include "base/text.h"

static gridgen_options defaults;

static void set_defaults(void)
{
    defaults.radii.overrides = gg_radii_none();
    gg_options_preset(gg_library_options, &defaults);
}

const gridgen_options *gg_options_or_defaults(const gridgen_options *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_defaults);
    return options ? options : &defaults;
}

int gg_options_threads(const gridgen_options *options)
{
    return options->threads > 0 ? options->threads : gg_machine_threads();
}

gridgen_options *gridgen_options_new(const gridgen_options *from)
{
    gridgen_options *options = malloc(sizeof *options);
    return options ? memcpy(options, gg_options_or_defaults(from), sizeof *options) : NULL;
}

void gridgen_options_free(gridgen_options *options)
{
    free(options);
}

static const gg_option *find_option(const char *name)
{
    return name ? gg_option_named(gg_library_options, name, strlen(name)) : NULL;
}

static uint64_t given_bit(const gg_option *option)
{
    return (uint64_t)1 << (option - gg_library_options);
}

static gridgen_status refuse_unknown(const char *name, gridgen_error *err)
{
    const char *names[64 + 1] = {0};
    for (size_t n = 0; gg_library_options[n].about.name; n++)
        names[n] = gg_library_options[n].about.name;
    return gg_bad_input(err, "there is no option \"%.60s\"; did you mean `%s`?", name,
                        gg_text_nearest(name, names));
}

static gridgen_status set_option(gridgen_options *options, const char *name, const cJSON *value,
                                 const char *config, gridgen_error *err)
{
    const gg_option *option = find_option(name);
    if (!option)
        return refuse_unknown(name, err);
    const gg_option *opposite = find_option(option->about.excludes);
    if (opposite && (options->given & given_bit(opposite)))
        return config ? gg_bad_input(err, "\"%s\" and \"%s\" cannot both be given; keep one",
                                     opposite->about.key, option->about.key)
                      : gg_bad_input(err, "`%s` and `%s` cannot both be given; keep one",
                                     opposite->about.name, name);
    gridgen_options changed; /* a copy, so that a failure changes nothing */
    memcpy(&changed, options, sizeof changed);
    GG_TRY(gg_option_read(gg_library_options, option, value, config, &changed, err));
    changed.given |= given_bit(option);
    gg_settle_energy_options(&changed, option);
    memcpy(options, &changed, sizeof changed);
    return GRIDGEN_OK;
}

gridgen_status gridgen_options_set(gridgen_options *options, const char *name, const char *text,
                                   gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(options, err);
    GG_REQUIRE(name, err);
    GG_REQUIRE(text, err);
    const cJSON value = gg_option_text(text);
    return set_option(options, name, &value, NULL, err);
}

gridgen_status gridgen_options_set_json(gridgen_options *options, const char *name,
                                        const char *json, const char *config, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(options, err);
    GG_REQUIRE(name, err);
    GG_REQUIRE(json, err);
    cJSON *value;
    gridgen_status status = gg_json_parse(json, &value, err);
    if (status == GRIDGEN_OK)
        status = set_option(options, name, value, config, err);
    else
        gg_error_prefix(err, "`%.60s`", name);
    cJSON_Delete(value);
    return status;
}

double gridgen_options_number(const gridgen_options *options, const char *name)
{
    const gg_option *option = find_option(name);
    if (!option)
        return NAN;
    options = gg_options_or_defaults(options);
    const void *member = (const char *)options + option->offset;
    if (member == &options->threads)
        return gg_options_threads(options);
    if (option->type == &gg_integer_option)
        return *(const int32_t *)member;
    if (option->type == &gg_guests_option)
        return (double)gg_guest_list_count(member);
    if (option->type == &gg_list_option)
        return ((const gg_number_list *)member)->count;
    if (option->type == &gg_radius_option)
        return (double)options->radii.used.label_count;
    if (option->type == &gg_switch_option)
        return *(const bool *)member != (strncmp(name, "no_", 3) == 0);
    return option->type == &gg_number_option || option->type == &gg_access_limit_option
               ? *(const double *)member
               : NAN;
}

const char *gridgen_options_text(const gridgen_options *options, const char *name)
{
    const gg_option *option = find_option(name);
    if (!option)
        return NULL;
    options = gg_options_or_defaults(options);
    const void *member = (const char *)options + option->offset;
    if (option->type == &gg_text_option || option->type == &gg_guests_option)
        return member;
    if (option->type == &gg_radii_option)
        return options->radii.set[0] ? options->radii.set : options->radii.file;
    if (option->type == &gg_choice_option)
        return option->choices[*(const int32_t *)member];
    const gg_force_field *field = &options->energy.force_field;
    if (option->type == &gg_force_field_option)
        return field->kind == GG_FORCE_FIELD_LISTED ? field->path
                                                    : gg_force_field_names[field->kind];
    return NULL;
}

gridgen_status gridgen_options_describe(const gridgen_options *options, unsigned groups,
                                        bool changed_only, gridgen_result **settings,
                                        gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(settings, err);
    if (!gg_options_or_defaults(options)->energy.guests[0])
        groups &= ~(unsigned)GRIDGEN_ADSORPTION;
    gridgen_result *root = gg_result_new(GRIDGEN_RECORD);
    gg_options_describe(gg_library_options, gg_options_or_defaults(options),
                        changed_only ? gg_options_or_defaults(NULL) : NULL, groups, root);
    return gg_result_finish(GRIDGEN_OK, root, settings, err);
}
