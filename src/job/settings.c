#include "job/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/force_field_names.h"
#include "base/path.h"
#include "base/text.h"
#include "crystal/radii.h"

/* The row in the program's table, or NULL for one of the library's. */
static const gg_option *own_option(size_t index)
{
    const gridgen_option *about = gg_setting_at(index);
    return about->groups & GG_FOR_EVERY_COMMAND ? &gg_program_options[index] : NULL;
}

/* The row in one of `groups` whose name is the first `length` bytes of `name`, or -1. */
static int find(const char *name, size_t length, unsigned groups)
{
    const gridgen_option *about;
    for (int index = 0; (about = gg_setting_at((size_t)index)); index++) {
        size_t n = 0;
        while (n < length && about->name[n] == (name[n] == '-' ? '_' : name[n]))
            n++;
        if (n == length && !about->name[n] && (about->groups & groups))
            return index;
    }
    return -1;
}

int gg_setting_find(const char *name, unsigned groups)
{
    return name ? find(name, strlen(name), groups) : -1;
}

unsigned gg_setting_groups(size_t index)
{
    const gg_option *own = own_option(index);
    return own && own->shapes_result ? GRIDGEN_GRID : gg_setting_at(index)->groups;
}

char gg_setting_letter(size_t index)
{
    return own_option(index) ? own_option(index)->letter : '\0';
}

static void preset(gg_settings *settings)
{
    *settings = (gg_settings){.shard.count = 1};
    gg_options_preset(gg_program_options, settings);
}

gridgen_status gg_settings_init(gg_settings *settings, gridgen_error *err)
{
    preset(settings);
    settings->options = gridgen_options_new(NULL);
    return settings->options ? GRIDGEN_OK : gg_out_of_memory(err);
}

void gg_settings_free(gg_settings *settings)
{
    gridgen_options_free(settings->options);
    settings->options = NULL;
}

static gridgen_status read_own(gg_settings *settings, const gg_option *option, const cJSON *value,
                               const char *config, gridgen_error *err)
{
    GG_TRY(gg_option_read(gg_program_options, option, value, config, settings, err));
    settings->compress |= settings->precision > 0;
    return GRIDGEN_OK;
}

gridgen_status gg_settings_apply_flag(gg_settings *settings, size_t index, const char *text,
                                      gridgen_error *err)
{
    const cJSON value = gg_option_text(text);
    settings->is_given_by_flag[index] = true;
    if (own_option(index))
        return read_own(settings, own_option(index), &value, NULL, err);
    return gridgen_options_set(settings->options, gg_setting_at(index)->name, text, err);
}

/* True if the key of `inner` lies in the section `outer`, as "pores.graph" does in "pores". */
static bool is_within(const gridgen_option *inner, const gridgen_option *outer)
{
    if (!inner->key || !outer->key)
        return false;
    const size_t length = strlen(outer->key);
    return strncmp(inner->key, outer->key, length) == 0 && inner->key[length] == '.';
}

/* True if the command line has the key's own flag or the flag that excludes it, or has turned the
 * key's section off. */
static bool is_overridden(const gg_settings *settings, const gridgen_option *keyed)
{
    const gridgen_option *flag;
    for (size_t index = 0; (flag = gg_setting_at(index)); index++)
        if (settings->is_given_by_flag[index] &&
            (strcmp(flag->name, keyed->name) == 0 ||
             (flag->excludes && strcmp(flag->excludes, keyed->name) == 0) ||
             (is_within(keyed, flag) && !gg_settings_want(settings, flag->name))))
            return true;
    return false;
}

/* True if the key is a section, such as "pores", and the command line has a flag from within it. */
static bool has_flag_in_section(const gg_settings *settings, const gridgen_option *keyed)
{
    const gridgen_option *flag;
    for (size_t index = 0; (flag = gg_setting_at(index)); index++)
        if (settings->is_given_by_flag[index] && is_within(flag, keyed))
            return true;
    return false;
}

static gridgen_status set_key(gg_settings *settings, size_t index, cJSON *value, const char *config,
                              gridgen_error *err)
{
    if (own_option(index))
        return read_own(settings, own_option(index), value, config, err);
    char *json = gg_json_print_exactly(value);
    gridgen_status status =
        json ? gridgen_options_set_json(settings->options, gg_setting_at(index)->name, json, config,
                                        err)
             : gg_out_of_memory(err);
    free(json);
    return status;
}

gridgen_status gg_settings_apply_key(gg_settings *settings, size_t index, cJSON *value,
                                     const char *config, gridgen_error *err)
{
    const gridgen_option *keyed = gg_setting_at(index);
    const bool has_own_flag = is_overridden(settings, keyed);
    if (!has_own_flag && !has_flag_in_section(settings, keyed))
        return set_key(settings, index, value, config, err);

    /* The value is checked on a scratch copy. A flag within a section keeps the config from turning
     * the section off, but not from turning it on: beside a guest, --blocking does not do that. */
    gg_settings scratch;
    gridgen_status status = gg_settings_init(&scratch, err);
    if (status == GRIDGEN_OK)
        status = set_key(&scratch, index, value, config, err);
    if (status == GRIDGEN_OK && !has_own_flag && gg_settings_want(&scratch, keyed->name))
        status = set_key(settings, index, value, config, err);
    gg_settings_free(&scratch);
    return status;
}

const char *gg_settings_radii_file(const gg_settings *settings)
{
    const char *radii = gridgen_options_text(settings->options, "radii");
    return gg_radii_from_set(radii, &(gg_radii){0}) ? "" : radii;
}

gg_settings_files gg_settings_input_files(const gg_settings *settings)
{
    const char *force_field = gridgen_options_text(settings->options, "force_field");
    const bool is_built_in = gg_text_find(force_field, gg_force_field_names) >= 0;
    return (gg_settings_files){{gg_settings_radii_file(settings), is_built_in ? "" : force_field,
                                settings->config, settings->list}};
}

const char *gg_settings_find_input(const gg_settings *settings, const char *path)
{
    const gg_settings_files files = gg_settings_input_files(settings);
    for (size_t n = 0; n < GG_COUNT(files.paths); n++)
        if (gg_path_same_file(path, files.paths[n]))
            return files.paths[n];
    return NULL;
}

gridgen_result *gg_settings_describe(const gg_settings *settings, unsigned groups,
                                     bool changed_only)
{
    gridgen_result *described;
    gridgen_options_describe(settings->options, groups, changed_only, &described, NULL);
    gg_settings defaults;
    if (changed_only)
        preset(&defaults);
    if (groups & GRIDGEN_GRID)
        gg_options_describe(gg_program_options, settings, changed_only ? &defaults : NULL,
                            GG_FOR_EVERY_COMMAND, described);
    gg_result_finish(GRIDGEN_OK, described, &described, &(gridgen_error){0});
    return described;
}

char *gg_spell_flags(char *message)
{
    for (char *open = message, *close;
         (open = strchr(open, '`')) && (close = strchr(open + 1, '`'));) {
        const size_t length = strcspn(open + 1, "=`");
        if (find(open + 1, length, ~0u) < 0) {
            open++;
            continue;
        }
        memmove(open + 2, open + 1, (size_t)(close - open - 1));
        open[0] = open[1] = '-';
        for (char *c = open + 2; c <= close && c <= open + 2 + length; c++)
            *c = *c == '_' ? '-' : *c == '=' ? ' ' : *c;
        open = close + 1;
    }
    return message;
}
