#include "job/config.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    const char *path;
    gg_settings *settings;
    bool is_given[GG_MOST_SETTINGS];
} config_reader;

static int fold_case_and_dash(char c)
{
    return c == '-' ? '_' : tolower((unsigned char)c);
}

/* What follows `start` in `key`, or NULL if the key starts otherwise. */
static const char *skip_start(const char *key, const char *start)
{
    for (; key && *start; start++)
        key = fold_case_and_dash(*key) == fold_case_and_dash(*start) ? key + 1 : NULL;
    return key;
}

/* The index of the first row whose key is `start` followed by `next`, or -1. */
static int find_key(const char *start, char next)
{
    const gridgen_option *about;
    for (int index = 0; (about = gg_setting_at((size_t)index)); index++) {
        const char *rest = skip_start(about->key, start);
        if (rest && *rest == next)
            return index;
    }
    return -1;
}

/* Compares only the keys' last parts, so that a key in the wrong section is told its right one. */
static gridgen_status unknown_key(const char *key, const char *name, gridgen_error *err)
{
    const char *names[GG_MOST_SETTINGS + 3] = {GG_FRAMEWORK_KEY, "grid"};
    const char *keys[GG_COUNT(names)] = {GG_FRAMEWORK_KEY, "grid"};
    size_t count = 2;
    const gridgen_option *about;
    for (size_t index = 0; (about = gg_setting_at(index)); index++) {
        if (about->key) {
            const char *dot = strchr(about->key, '.');
            keys[count] = about->key;
            names[count++] = dot ? dot + 1 : about->key;
        }
    }
    const char *nearest = keys[gg_text_find(gg_text_nearest(name, names), names)];
    const char *dot = strchr(nearest, '.');
    if (!dot)
        return gg_bad_input(err, "unknown key \"%s\"; did you mean \"%s\", at the top level?", key,
                            nearest);
    return gg_bad_input(err, "unknown key \"%s\"; did you mean \"%s\", inside \"%.*s\"?", key,
                        dot + 1, (int)(dot - nearest), nearest);
}

static gridgen_status read_setting(config_reader *reader, int index, cJSON *value,
                                   gridgen_error *err)
{
    const gridgen_option *about = gg_setting_at((size_t)index);
    const int opposite = gg_setting_find(about->excludes, about->groups);
    if (reader->is_given[index])
        return gg_bad_input(err, "the key \"%s\" is repeated; keep one", about->key);
    if (opposite >= 0 && reader->is_given[opposite])
        return gg_bad_input(err, "\"%s\" and \"%s\" cannot both be given; keep one",
                            gg_setting_at((size_t)opposite)->key, about->key);
    reader->is_given[index] = true;
    return gg_settings_apply_key(reader->settings, (size_t)index, value, reader->path, err);
}

/* `section` is NULL at the top level. */
static gridgen_status read_members(config_reader *reader, cJSON *object, const char *section,
                                   gridgen_error *err)
{
    for (cJSON *member = object->child; member; member = member->next) {
        GG_TRY(gg_json_check_not_repeated(member, err));
        char key[128];
        snprintf(key, sizeof key, "%.40s%s%.80s", section ? section : "", section ? "." : "",
                 member->string);
        const int index = find_key(key, '\0');
        const bool is_section = find_key(key, '.') >= 0;
        if (is_section && cJSON_IsObject(member)) {
            /* A section that is also a switch is turned on by being there. */
            if (index >= 0)
                GG_TRY(read_setting(reader, index, &(cJSON){.type = cJSON_True}, err));
            GG_TRY(read_members(reader, member, key, err));
        } else if (index >= 0) {
            GG_TRY(read_setting(reader, index, member, err));
        } else if (is_section) {
            return gg_bad_input(err, "%s: must be an object, with its keys in { }", key);
        } else if (gg_text_find(key, GG_CHOICES(GG_FRAMEWORK_KEY, GG_GENERATOR_KEY)) < 0) {
            return unknown_key(key, member->string, err);
        }
    }
    return GRIDGEN_OK;
}

gridgen_status gg_config_apply(cJSON *config, const char *path, gg_settings *settings,
                               gridgen_error *err)
{
    config_reader reader = {.path = path, .settings = settings};
    gridgen_status status =
        cJSON_IsObject(config)
            ? read_members(&reader, config, NULL, err)
            : gg_bad_input(err, "a config must be an object, with its keys in { }");
    return gg_at(status, path, err);
}

gridgen_status gg_config_apply_shared(const char *path, gg_settings *settings, gridgen_error *err)
{
    cJSON *config;
    gridgen_status status = gg_json_read(path, &config, err);
    if (status == GRIDGEN_OK && cJSON_HasObjectItem(config, GG_FRAMEWORK_KEY))
        status = gg_bad_input(err, "a batch takes its frameworks from the command line; remove "
                                   "the key \"" GG_FRAMEWORK_KEY "\"");
    if (status == GRIDGEN_OK)
        status = gg_config_apply(config, path, settings, err);
    else
        gg_error_prefix(err, "%s", path);
    cJSON_Delete(config);
    return status;
}
