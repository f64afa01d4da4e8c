/* The options `guest`, `force_field` and `access_limit`, and what follows from them. */
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "api/options.h"
#include "base/guest_list.h"
#include "base/text.h"
#include "read/force_field_file.h"

static gridgen_status read_guests(const gg_option *option, const cJSON *value, const char *config,
                                  void *member, gridgen_error *err)
{
    GG_TRY(gg_text_option.read(option, value, config, member, err));
    return gg_guests_normalise(member, err);
}

static void describe_guests(const gg_option *option, const void *member, gridgen_result *section,
                            const char *name)
{
    (void)option;
    gridgen_result *list = gg_add_list(section, name, NULL);
    for (size_t n = 0; n < gg_guest_list_count(member); n++) {
        const gg_guest_entry entry = gg_guest_list_at(member, n);
        gg_add_text(list, NULL, gg_result_format(list, "%.*s", entry.length, entry.text));
    }
}

const gg_option_type gg_guests_option = {read_guests, describe_guests};

static gridgen_status read_limit(const gg_option *option, const cJSON *value, const char *config,
                                 void *member, gridgen_error *err)
{
    if (!cJSON_IsString(value) || strcasecmp(value->valuestring, "none") != 0)
        return gg_number_option.read(option, value, config, member, err);
    *(double *)member = INFINITY;
    return GRIDGEN_OK;
}

static void describe_limit(const gg_option *option, const void *member, gridgen_result *section,
                           const char *name)
{
    (void)option;
    if (isinf(*(const double *)member))
        gg_add_text(section, name, "none");
    else
        gg_add_number(section, name, *(const double *)member, NULL);
}

const gg_option_type gg_access_limit_option = {read_limit, describe_limit};

/* A force field's file is stored as a JSON object, so that the settings hold all that shapes a
 * result. Each entry is [sigma, epsilon], [sigma, epsilon, charge] or [charge]. */
#define SOURCE_KEY "source"

static gridgen_status read_entry(const cJSON *member, gg_force_field *field, gridgen_error *err)
{
    char name[2 * GG_ENTRY_NAME_SIZE];
    double numbers[3];
    gg_force_field_entry *entry;
    const int count = cJSON_GetArraySize(member);
    if (!cJSON_IsArray(member) || count < 1 || count > 3)
        return gg_bad_input(err, "%.40s must be [sigma, epsilon]", member->string);
    GG_TRY(gg_at(gg_json_numbers(member, count, numbers, err), member->string, err));
    snprintf(name, sizeof name, "%s", member->string);
    char *blank = strchr(name, ' ');
    if (blank)
        *blank = '\0';
    if (count >= 2)
        GG_TRY(gg_force_field_assign(field, name, blank ? blank + 1 : NULL,
                                     (gg_lj_site){numbers[0], numbers[1]}, err));
    if (count != 2) {
        GG_TRY(gg_force_field_entry_for(field, name, &entry, err));
        entry->charge = numbers[count - 1];
    }
    return GRIDGEN_OK;
}

static gridgen_status read_entries(const cJSON *object, gg_force_field *field, gridgen_error *err)
{
    field->kind = GG_FORCE_FIELD_LISTED;
    snprintf(field->source, sizeof field->source, "as listed");
    for (const cJSON *member = object->child; member; member = member->next)
        if (strcmp(member->string, SOURCE_KEY) == 0 && cJSON_IsString(member))
            strncpy(field->source, member->valuestring, sizeof field->source - 1);
        else
            GG_TRY(read_entry(member, field, err));
    return GRIDGEN_OK;
}

static gridgen_status read_force_field(const gg_option *option, const cJSON *value,
                                       const char *config, void *member, gridgen_error *err)
{
    (void)option;
    gg_force_field *field = memset(member, 0, sizeof *field);
    if (cJSON_IsObject(value))
        return read_entries(value, field, err);
    if (!cJSON_IsString(value))
        return gg_bad_input(err, "must be auto, uff, zeolite or the name of a file");
    if ((field->kind = gg_text_find(value->valuestring, gg_force_field_names)) >= 0)
        return GRIDGEN_OK;
    GG_TRY(gg_option_read_path(value, config, field->path, sizeof field->path, err));
    if (access(field->path, F_OK) != 0)
        return gg_bad_input(err, "\"%.1000s\" is not auto, uff, zeolite or a file", field->path);
    return gg_read_force_field(field->path, field, err);
}

static void describe_force_field(const gg_option *option, const void *member,
                                 gridgen_result *section, const char *name)
{
    (void)option;
    const gg_force_field *field = member;
    if (field->kind != GG_FORCE_FIELD_LISTED) {
        gg_add_text(section, name, gg_force_field_names[field->kind]);
        return;
    }
    gridgen_result *record = gg_add_record(section, name);
    gg_add_text(record, SOURCE_KEY, field->source);
    for (int32_t n = 0; n < field->count; n++) {
        const gg_force_field_entry *entry = &field->entries[n];
        const double numbers[] = {entry->site.sigma, entry->site.epsilon, entry->charge};
        const size_t first = isnan(numbers[0]) ? 2 : 0, end = isnan(numbers[2]) ? 2 : 3;
        if (first < end)
            gg_add_array(record, gg_result_format(record, "%s", entry->name), GRIDGEN_FLOAT64,
                         end - first, 0, &numbers[first], NULL);
    }
}

const gg_option_type gg_force_field_option = {read_force_field, describe_force_field};

static bool is_given(const gridgen_options *options, const char *name)
{
    const gg_option *option = gg_option_named(gg_library_options, name, strlen(name));
    return options->given >> (option - gg_library_options) & 1;
}

void gg_settle_energy_options(gridgen_options *options, const gg_option *latest)
{
    gg_energy_options *energy = &options->energy;
    const gg_force_field *field = &energy->force_field;
    if (!is_given(options, "cutoff"))
        energy->cutoff = field->cutoff > 0 ? field->cutoff : GG_DEFAULT_CUTOFF;
    if (!is_given(options, "shifted"))
        energy->shifted = field->shifted;
    if (!is_given(options, "tail"))
        energy->tail = field->tail;

    /* With guests, `blocking` applies to them: it neither turns on the pores nor blocks the default
     * probe. The options may come in any order, so `asked` remembers what the user set. */
    if (strcmp(latest->about.name, "blocking") == 0)
        options->asked.blocking = options->blocking;
    else if (strcmp(latest->about.name, "guest_blocking") == 0)
        options->asked.guest_blocking = energy->blocking;
    else if (strcmp(latest->about.name, "pores") == 0)
        options->asked.pores = options->pores;
    else if (latest->about.key && strncmp(latest->about.key, "pores.", 6) == 0)
        options->asked.pores |= !gg_option_is_off(latest, options);
    if (energy->guests[0]) {
        energy->blocking = options->asked.blocking || options->asked.guest_blocking;
        options->blocking = options->asked.blocking && is_given(options, "probe");
        options->pores = options->asked.pores;
    }
}
