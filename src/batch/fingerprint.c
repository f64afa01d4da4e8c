#include "batch/fingerprint.h"

#include <stdlib.h>
#include <string.h>

#include "batch/hash.h"

/* The value as JSON, or "" if it is unset: a new string, or NULL without memory. */
static char *value_text(const gg_setting *setting, const gg_settings *settings)
{
    cJSON *value = NULL;
    if (!setting->type->write(setting, settings, &value))
        return strdup("");
    char *text = value ? cJSON_PrintUnformatted(value) : NULL;
    cJSON_Delete(value);
    return text;
}

/* Without grids, only the settings that `pores` takes matter. */
static bool matters(const gg_setting *setting, const gg_settings *settings)
{
    return setting->shapes_result &&
           (setting->commands & (settings->grids ? GG_FOR_BATCH : GG_FOR_PORES));
}

bool gg_fingerprint(const gg_settings *settings, const char *columns, uint64_t *hash)
{
    gg_settings defaults;
    gg_settings_init(&defaults);
    *hash = gg_hash_text(gg_hash_text(GG_HASH_START, columns), settings->grids ? "grids" : "");
    bool is_whole = true;
    for (const gg_setting *setting = gg_setting_table; is_whole && setting->flag; setting++) {
        if (!matters(setting, settings))
            continue;
        char *value = value_text(setting, settings), *preset = value_text(setting, &defaults);
        is_whole = value && preset;
        /* A sum, since the table's rows may change places. */
        if (is_whole && strcmp(value, preset) != 0)
            *hash += gg_hash_text(gg_hash_text(GG_HASH_START, setting->flag), value);
        free(value);
        free(preset);
    }
    return is_whole;
}
