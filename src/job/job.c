/* A job's inputs and descriptors. */
#include "job/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/version.h"
#include "job/config.h"

static gridgen_status read_named_structure(gg_job *job, const cJSON *name,
                                           const gg_settings *settings, gridgen_error *err)
{
    if (!cJSON_IsString(name))
        return gg_bad_input(err, "must be the name of a structure file, or a framework object");
    GG_TRY(gg_option_read_path(name, job->argument, job->structure_path, sizeof job->structure_path,
                               err));
    if (gg_path_same_file(job->structure_path, job->argument))
        return gg_bad_input(err, "it names this config itself; name a structure file");
    return gridgen_structure_read(job->structure_path, settings->options, &job->structure, err);
}

static gridgen_status read_structure_in_place(gg_job *job, cJSON *object,
                                              const gg_settings *settings, gridgen_error *err)
{
    char *text = gg_json_print_exactly(object);
    gridgen_status status =
        text ? gridgen_structure_parse(text, job->argument, settings->options, &job->structure, err)
             : gg_out_of_memory(err);
    free(text);
    return status;
}

/* The config's keys go into `configured`, which is NULL to refuse a config. */
static gridgen_status read_config(gg_job *job, cJSON *config, cJSON *framework,
                                  gg_settings *configured, gridgen_error *err)
{
    if (!configured)
        return gg_bad_input(err,
                            "%s: this is a config, not a structure; name its framework instead, "
                            "and give its settings with --config",
                            job->argument);
    GG_TRY(gg_config_apply(config, job->argument, configured, err));
    if (cJSON_IsObject(framework))
        return read_structure_in_place(job, framework, configured, err);
    gridgen_status status = read_named_structure(job, framework, configured, err);
    if (status != GRIDGEN_OK)
        gg_error_prefix(err, "%s: " GG_FRAMEWORK_KEY, job->argument);
    return status;
}

/* The file is read once, since it may be a pipe. Most structures need no look at their keys. */
static gridgen_status read_json(gg_job *job, const gg_settings *settings, gg_settings *configured,
                                gridgen_error *err)
{
    char *text;
    cJSON *document = NULL;
    gridgen_status status = gg_file_read_text(job->argument, GG_MAX_JSON_BYTES, &text, err);
    if (status == GRIDGEN_OK && strcasestr(text, "\"" GG_FRAMEWORK_KEY "\""))
        status = gg_json_parse(text, &document, err);
    cJSON *framework =
        cJSON_IsObject(document) ? cJSON_GetObjectItem(document, GG_FRAMEWORK_KEY) : NULL;
    if (status != GRIDGEN_OK)
        gg_error_prefix(err, "%s", gg_input_place(job->argument));
    else if (framework)
        status = read_config(job, document, framework, configured, err);
    else
        status =
            gridgen_structure_parse(text, job->argument, settings->options, &job->structure, err);
    cJSON_Delete(document);
    free(text);
    return status;
}

static gridgen_status read_argument(gg_job *job, const char *argument, const gg_settings *settings,
                                    gg_settings *configured, gridgen_error *err)
{
    const double start = gg_now();
    job->argument = argument;
    snprintf(job->structure_path, sizeof job->structure_path, "%s", argument);
    const char *format = gridgen_options_text(settings->options, "format");
    format = *format ? format : gridgen_format_of(argument, NULL);
    gridgen_status status =
        format && strcasecmp(format, "json") == 0
            ? read_json(job, settings, configured, err)
            : gridgen_structure_read(argument, settings->options, &job->structure, err);
    job->seconds.read = gg_now() - start;
    return status;
}

gridgen_status gg_job_read(gg_job *job, const char *argument, gg_settings *settings,
                           gridgen_error *err)
{
    return read_argument(job, argument, settings, settings, err);
}

gridgen_status gg_job_read_structure(gg_job *job, const char *path, const gg_settings *settings,
                                     gridgen_error *err)
{
    return read_argument(job, path, settings, NULL, err);
}

gridgen_status gg_job_read_frame(gg_job *job, const char *path, const gridgen_frame *frame,
                                 const gg_settings *settings, gridgen_error *err)
{
    job->argument = path;
    job->frame = frame;
    return gridgen_frame_read(frame, settings->options, &job->structure, err);
}

gridgen_status gg_in_job(gridgen_status status, const gg_job *job, gridgen_error *err)
{
    if (status == GRIDGEN_OK || !job->argument)
        return status;
    if (job->frame)
        gg_error_prefix(err, "frame %zu", job->frame->number);
    return gg_at(status, gg_input_place(job->argument), err);
}

gridgen_status gg_refuse_to_overwrite(const char *input, const char *output, gridgen_error *err)
{
    if (!input || !gg_path_same_file(output, input))
        return GRIDGEN_OK;
    return gg_bad_input(err, "%s: the output would overwrite this input; choose another", input);
}

gridgen_status gg_job_check_output(const gg_job *job, const gg_settings *settings,
                                   const char *output, gridgen_error *err)
{
    GG_TRY(gg_refuse_to_overwrite(job->argument, output, err));
    GG_TRY(gg_refuse_to_overwrite(job->structure_path, output, err));
    return gg_refuse_to_overwrite(gg_settings_find_input(settings, output), output, err);
}

void gg_job_annotate_result(gridgen_result *result, const gg_settings *settings, unsigned groups)
{
    for (gridgen_result *text = gg_result_at(result, "warnings/0"); text; text = text->next)
        gg_spell_flags((char *)text->value.data);
    gg_add_text(result, GG_GENERATOR_KEY, GG_GENERATOR);
    gg_add_tree(result, "settings", gg_settings_describe(settings, groups, false));
}

gridgen_status gg_job_analyse(gg_job *job, const gg_settings *settings, bool has_grid,
                              gg_job_hardware hardware, gridgen_error *err)
{
    const double start = gg_now();
    const gridgen_status status =
        gridgen_analyse(hardware.context, job->structure, hardware.options, &job->result, err);
    GG_TRY(gg_in_job(status, job, err));
    if (gridgen_result_find(job->result, "pores") || gridgen_result_find(job->result, "adsorption"))
        job->seconds.pores = gg_now() - start;
    gg_job_annotate_result(job->result, settings, gg_groups_for(has_grid));
    return gg_result_finish(GRIDGEN_OK, job->result, &job->result, err);
}

void gg_job_free(gg_job *job)
{
    gridgen_result_free(job->result);
    gridgen_structure_free(job->structure);
}
