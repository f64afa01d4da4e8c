#include "base/option.h"

#include <stdio.h>
#include <string.h>

const gg_option *gg_option_named(const gg_option *table, const char *name, size_t length)
{
    for (; table->about.name; table++)
        if (strncmp(table->about.name, name, length) == 0 && !table->about.name[length])
            return table;
    return NULL;
}

/* The length of the section in a key such as "grid.spacing", or 0. */
static size_t section_length(const gg_option *option)
{
    const char *key = option->about.key, *dot = key ? strchr(key, '.') : NULL;
    return dot ? (size_t)(dot - key) : 0;
}

/* The switch that is also the option's section, or NULL. */
static const gg_option *section_switch(const gg_option *table, const gg_option *option)
{
    const size_t length = section_length(option);
    return length ? gg_option_named(table, option->about.key, length) : NULL;
}

void gg_options_preset(const gg_option *table, void *values)
{
    gridgen_error unused; /* the presets are valid, and reading them allocates nothing */
    for (const gg_option *option = table; option->about.name; option++) {
        const cJSON preset = gg_option_text(option->about.preset);
        if (option->about.preset)
            option->type->read(option, &preset, NULL, (char *)values + option->offset, &unused);
    }
}

gridgen_status gg_option_read(const gg_option *table, const gg_option *option, const cJSON *value,
                              const char *config, void *values, gridgen_error *err)
{
    gridgen_status status =
        option->type->read(option, value, config, (char *)values + option->offset, err);
    const gg_option *section = section_switch(table, option);
    if (section && !gg_option_is_off(option, values))
        *(bool *)((char *)values + section->offset) = true;
    if (status != GRIDGEN_OK && config && option->about.key)
        gg_error_prefix(err, "%s", option->about.key);
    else if (status != GRIDGEN_OK)
        gg_error_prefix(err, "`%s`", option->about.name);
    return status;
}

static bool is_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* False if the option's section is switched off, or if its default has given way to the option that
 * excludes it, as that of `spacing` does to `shape`. */
static bool applies(const gg_option *table, const gg_option *option, const char *values)
{
    const char *excludes = option->about.preset ? option->about.excludes : NULL;
    const gg_option *section = section_switch(table, option);
    const gg_option *opposite =
        excludes ? gg_option_named(table, excludes, strlen(excludes)) : NULL;
    return (!section || *(const bool *)(values + section->offset)) &&
           (!opposite || is_zero(values + opposite->offset, opposite->size));
}

static gridgen_result *section_in(gridgen_result *settings, const char *key, size_t length)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)length, key);
    gridgen_result *section = gg_result_at(settings, name);
    return section ? section : gg_add_record(settings, gg_result_format(settings, "%s", name));
}

void gg_options_describe(const gg_option *table, const void *values, const void *defaults,
                         unsigned groups, gridgen_result *settings)
{
    for (const gg_option *option = table; option->about.name; option++) {
        if (!option->shapes_result || !(option->about.groups & groups) ||
            !applies(table, option, values))
            continue;
        const char *member = (const char *)values + option->offset, *key = option->about.key;
        const size_t length = section_length(option);
        gridgen_result *section = length ? section_in(settings, key, length) : settings;
        if (!defaults || memcmp(member, (const char *)defaults + option->offset, option->size) != 0)
            option->type->describe(option, member, section, length ? key + length + 1 : key);
    }
}
