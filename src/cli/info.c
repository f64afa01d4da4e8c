#include "cli/command.h"
#include "cli/report.h"
#include "read/stored.h"

static gg_status print_stored(const gg_stored *stored, const gg_settings *settings, gg_error *err)
{
    if (settings->json) {
        cJSON *report = gg_framework_report(&stored->framework, &(gg_warnings){0});
        bool is_whole = gg_json_add(report, "shape", cJSON_CreateIntArray(stored->grid.shape, 3)) &&
                        cJSON_AddNumberToObject(report, "format_version", stored->format_version) &&
                        cJSON_AddStringToObject(report, "generator", stored->generator) &&
                        gg_json_add(report, "settings", cJSON_Parse(stored->settings));
        return gg_print_json(report, is_whole, err);
    }
    gg_print_framework(&stored->framework);
    gg_print_grid(&stored->grid);
    gg_print_line("format", "version %d, from %s", stored->format_version, stored->generator);
    gg_print_line("settings", "%s", stored->settings);
    return GG_OK;
}

static gg_status describe_stored(const char *path, const gg_settings *settings, gg_error *err)
{
    gg_stored stored;
    gg_status status = gg_stored_open(path, &stored, err);
    if (status == GG_OK)
        status = print_stored(&stored, settings, err);
    gg_stored_close(&stored);
    return status;
}

static gg_status describe_structure(const char *path, gg_settings *settings, gg_error *err)
{
    gg_job job = {0};
    gg_status status = gg_job_read(&job, path, settings, err);
    gg_print_warnings(&job.warnings, job.structure, settings);
    if (status == GG_OK && settings->json)
        status = gg_print_json(gg_framework_report(&job.framework, &job.warnings), true, err);
    else if (status == GG_OK)
        gg_print_framework(&job.framework);
    gg_job_free(&job);
    return status;
}

static gg_status info(gg_invocation *call, gg_error *err)
{
    const char *path = call->arguments[0];
    if (gg_stored_is_named(path))
        return describe_stored(path, &call->settings, err);
    return describe_structure(path, &call->settings, err);
}

const gg_command gg_info_command = {
    .name = "info",
    .usage = "STRUCTURE|FILE.h5 [FLAGS]",
    .summary = "show what a structure or a stored field holds",
    .example = "gridgen info data/ZIF-8.json",
    .flags = GG_FOR_INFO,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = info,
};
