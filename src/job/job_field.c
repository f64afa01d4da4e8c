/* A job's field: planned, then streamed slab by slab from the library into its file. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "job/job.h"
#include "kernels/geometry/scalar.h"
#include "store/ownership.h"
#include "store/sidecar.h"
#include "store/slab_writer.h"

gridgen_status gg_job_plan_grid(gg_job *job, const gg_settings *settings, gridgen_error *err)
{
    return gg_in_job(gridgen_grid_for(job->structure, settings->options, &job->grid, err), job,
                     err);
}

size_t gg_job_array_count(const gg_settings *settings)
{
    const bool has_labels =
        gg_settings_want(settings, "pores") && gg_settings_want(settings, "labels");
    const size_t labels =
        has_labels ? (size_t)gridgen_options_number(settings->options, "probe") : 0;
    return 1 + labels + gg_settings_want(settings, "nearest") +
           gg_settings_want(settings, "potential") +
           (size_t)gridgen_options_number(settings->options, "guest");
}

static gg_field_contents contents_of(const gg_job *job, const gg_settings *settings,
                                     const char *output)
{
    return (gg_field_contents){
        .path = output,
        .framework = &job->structure->framework,
        .grid = &job->grid,
        .result = job->result,
        .array_count = gg_job_array_count(settings),
        .has_view = settings->view && gg_sidecar_can_name(output),
        .compression = {settings->compress, settings->precision, 1},
    };
}

static gridgen_status check_file(const gg_job *job, const gg_settings *settings, const char *path,
                                 gridgen_error *err)
{
    GG_TRY(gg_job_check_output(job, settings, path, err));
    return gg_check_replaceable(path, settings->force, err);
}

static gridgen_status check_sidecar(const gg_job *job, const gg_settings *settings,
                                    const char *output, gridgen_error *err)
{
    char *sidecar = gg_path_with_extension(output, GG_SIDECAR_EXTENSION);
    gridgen_status status =
        !sidecar ? gg_out_of_memory(err)
        : strcmp(sidecar, output) == 0
            ? gg_bad_input(err, "%s: that is the sidecar's name; end the output in .h5", output)
            : check_file(job, settings, sidecar, err);
    free(sidecar);
    return status;
}

gridgen_status gg_job_check_field(const gg_job *job, const gg_settings *settings,
                                  const char *output, gridgen_error *err)
{
    const gg_field_contents contents = contents_of(job, settings, output);
    GG_TRY(check_file(job, settings, output, err));
    if (contents.has_view)
        GG_TRY(check_sidecar(job, settings, output, err));
    return gg_disk_check_space(output, gg_field_file_least_bytes(&contents), err);
}

static gridgen_status stream_slabs(gg_job *job, gridgen_plan *plan, gg_slab_writer *writer,
                                   gridgen_error *err)
{
    const int32_t planes = job->grid.shape[0];
    for (int32_t first = 0; first < planes; first += writer->slab_planes) {
        const int32_t count = gg_min_int(writer->slab_planes, planes - first);
        void *const *arrays = gg_slab_writer_arrays(writer);
        if (!arrays)
            return gg_out_of_memory(err);
        const double start = gg_now();
        GG_TRY(gridgen_plan_fill(plan, first, count, arrays, NULL, err));
        job->seconds.field += gg_now() - start;
        GG_TRY(gg_slab_writer_put(writer, first, count, err));
    }
    return GRIDGEN_OK;
}

static gridgen_status write_file(gg_job *job, gridgen_plan *plan, gg_field_contents *contents,
                                 gg_outputs *outputs, gridgen_error *err)
{
    const gridgen_result *description = gridgen_plan_describe(plan);
    contents->arrays = gridgen_result_find(description, "arrays");
    contents->array_count = gg_result_length(description, "arrays");
    gg_field_file file;
    gg_slab_writer writer = {
        .file = &file,
        .slab_planes = (int32_t)gridgen_result_number(description, "planes"),
        /* Compression already keeps every thread busy. */
        .in_background = contents->compression.threads > 1 && !contents->compression.is_on,
    };
    gridgen_status status = gg_field_file_begin(&file, contents, outputs, err);
    if (status == GRIDGEN_OK)
        status = stream_slabs(job, plan, &writer, err);
    return gg_field_file_finish(&file, gg_slab_writer_finish(&writer, status, err), err);
}

static void note_field(gg_job *job, const gridgen_result *description, double precision)
{
    gg_add_array(job->result, "shape", GRIDGEN_INT32, 3, 0, job->grid.shape, NULL);
    const char *const names[][2] = {{"min", "arrays/0/min"}, {"max", "arrays/0/max"}};
    for (size_t n = 0; n < GG_COUNT(names); n++) {
        const float bound = (float)gridgen_result_number(description, names[n][1]);
        gg_add_number(job->result, names[n][0], gg_stored_distance(bound, precision), "angstrom");
    }
    snprintf(job->hardware, sizeof job->hardware, "%s", gg_result_text(description, "hardware"));
}

/* The library knows a structure only by its name, with which it may start a message. The job's file
 * and frame take that place. */
static gridgen_status make_plan(const gg_job *job, gg_job_hardware hardware, gridgen_plan **plan,
                                gridgen_error *err)
{
    const gridgen_status status = gridgen_plan_new(hardware.context, job->structure,
                                                   hardware.options, &job->grid, NULL, plan, err);
    if (!gg_is_bad_input(status))
        return status;
    const gridgen_error cause = *err;
    const char *name = job->structure->framework.name;
    const size_t length = strlen(name);
    if (strncmp(cause.message, name, length) == 0 && strncmp(cause.message + length, ": ", 2) == 0)
        gg_error_set(err, "%s", cause.message + length + 2);
    return gg_in_job(status, job, err);
}

gridgen_status gg_job_write_field(gg_job *job, const gg_settings *settings,
                                  gg_job_hardware hardware, const char *output, gg_outputs *outputs,
                                  gridgen_error *err)
{
    const double start = gg_now();
    gg_field_contents contents = contents_of(job, settings, output);
    contents.compression.threads = (int)gridgen_options_number(hardware.options, "threads");
    job->has_sidecar = contents.has_view;
    if (settings->view && !contents.has_view)
        gg_add_text(gg_result_at(job->result, "warnings"), NULL,
                    "no sidecar for ParaView, since XML cannot hold the output's name; choose one "
                    "without control characters, in UTF-8");

    gridgen_plan *plan;
    GG_TRY(make_plan(job, hardware, &plan, err));
    job->seconds.field = gg_now() - start;
    gridgen_status status = write_file(job, plan, &contents, outputs, err);
    if (status == GRIDGEN_OK) {
        note_field(job, gridgen_plan_describe(plan), settings->precision);
        status = gg_result_finish(status, job->result, &job->result, err);
    }
    gridgen_plan_free(plan);
    job->seconds.write = gg_now() - start - job->seconds.field;
    return status;
}
