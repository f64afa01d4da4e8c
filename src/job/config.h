/* Config JSON, which gridgen-config(5) describes. */
#ifndef GG_JOB_CONFIG_H
#define GG_JOB_CONFIG_H

#include "job/settings.h"

/* The key that makes a JSON file a config. The caller reads its value. */
#define GG_FRAMEWORK_KEY "framework"

/* Says which release wrote a batch's settings, and is passed over. */
#define GG_GENERATOR_KEY "generator"

/* Checks every key of the config parsed from `path`, and applies those that no flag has set.
 * That turns its numbers into raw text. The message starts with `path`. */
gridgen_status gg_config_apply(cJSON *config, const char *path, gg_settings *settings,
                               gridgen_error *err);

/* The same for the file `path`, which must not name a framework, since a batch shares it. */
gridgen_status gg_config_apply_shared(const char *path, gg_settings *settings, gridgen_error *err);

#endif
