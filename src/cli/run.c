#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/guest_list.h"
#include "base/path.h"
#include "cli/adsorption_summary.h"
#include "cli/command.h"
#include "cli/pores_summary.h"
#include "cli/progress_bar.h"
#include "cli/report.h"
#include "cli/unused_flags.h"
#include "store/block.h"
#include "store/field_file.h"
#include "store/sidecar.h"

typedef struct {
    gg_job job;
    gg_settings *settings;
    gridgen_context *context;
    gg_outputs outputs;
    const char *reason; /* why `auto` chose the backend */
    double start;
} run_state;

static gridgen_status prepare(run_state *run, const char *argument, gridgen_error *err)
{
    gg_job *job = &run->job;
    gg_settings *settings = run->settings;
    GG_TRY(gg_job_read(job, argument, settings, err));
    gg_warn_of_unused_flags(settings);
    GG_TRY(gg_job_plan_grid(job, settings, err));
    if (settings->output[0] == '\0') {
        size_t stem_end;
        const char *name = gg_input_name(argument);
        gridgen_format_of(name, &stem_end);
        snprintf(settings->output, sizeof settings->output, "%.*s" GG_FIELD_EXTENSION,
                 (int)stem_end, name);
    }
    GG_TRY(gg_job_check_field(job, settings, settings->output, err));
    return gridgen_choose_backend(settings->options, job->structure, &job->grid, 1, &run->reason,
                                  err);
}

/* `export` may have written STEM.NAME.block from the field that is replaced. Beside a field
 * STEM.NAME.h5, that file is taken to be the other field's. */
static gridgen_status outdate_guest_blocks(run_state *run, gridgen_error *err)
{
    const char *guests = gridgen_options_text(run->settings->options, "guest");
    for (size_t n = 0; n < gg_guest_list_count(guests); n++) {
        char *path = gg_guest_block_path(run->settings->output, guests, n);
        char *other_field = path ? gg_path_with_extension(path, GG_FIELD_EXTENSION) : NULL;
        if (!other_field) {
            free(path);
            return gg_out_of_memory(err);
        }
        const bool belongs_to_other = access(other_field, F_OK) == 0;
        free(other_field);
        if (belongs_to_other)
            free(path);
        else
            GG_TRY(gg_outputs_outdate(&run->outputs, path, err));
    }
    return GRIDGEN_OK;
}

static gridgen_status compute(run_state *run, gridgen_error *err)
{
    const gg_settings *settings = run->settings;
    const gg_job_hardware hardware = {run->context, settings->options};
    gg_job *job = &run->job;
    GG_TRY(gg_job_analyse(job, settings, true, hardware, err));
    GG_TRY(gg_job_write_field(job, settings, hardware, settings->output, &run->outputs, err));

    const double start = gg_now();
    if (run->outputs.files[0]->replaces_file) {
        GG_TRY(gg_outputs_outdate_companions(&run->outputs, settings->output, true, err));
        GG_TRY(outdate_guest_blocks(run, err));
    }
    GG_TRY(gg_outputs_commit(&run->outputs, err));
    job->seconds.write += gg_now() - start;
    return GRIDGEN_OK;
}

static void print_summary(const run_state *run)
{
    const gg_job *job = &run->job;
    const gridgen_result *pores = gridgen_result_find(job->result, "pores");
    const char *output = run->settings->output;
    gg_print_framework(&job->structure->framework);
    gg_print_radii(run->settings, &job->structure->framework);
    gg_print_grid(&job->grid);
    gg_print_line("distance", "%.4f to %.4f Å", gridgen_result_number(job->result, "min"),
                  gridgen_result_number(job->result, "max"));
    if (pores) {
        gg_print_pores(pores);
        putchar('\n');
    }
    if (gridgen_result_find(job->result, "adsorption")) {
        gg_print_adsorption(gridgen_result_find(job->result, "adsorption"));
        putchar('\n');
    }
    gg_print_backend(run->settings, job->hardware, run->reason);
    gg_print_line("output", "%s, after %.3g s", output, gg_now() - run->start);
    if (job->has_sidecar)
        gg_print_line("ParaView", "%.*s" GG_SIDECAR_EXTENSION, gg_path_stem_end(output), output);
}

static gridgen_status run_command(gg_invocation *call, gridgen_error *err)
{
    gg_progress_bar bar;
    run_state run = {.settings = &call->settings,
                     .context = gridgen_context_new(gg_progress_bar_report, &bar),
                     .start = gg_now()};
    gridgen_status status =
        run.context ? prepare(&run, call->arguments[0], err) : gg_out_of_memory(err);
    gg_progress_bar_start(&bar, run.settings->quiet);
    if (status == GRIDGEN_OK)
        status = compute(&run, err);
    gg_progress_bar_clear(&bar);
    gg_print_job_warnings(&run.job, run.settings);
    if (status == GRIDGEN_OK && run.settings->json) {
        gg_add_text(run.job.result, "output", run.settings->output);
        status = gg_print_job_json(&run.job, gg_now() - run.start, err);
    } else if (status == GRIDGEN_OK) {
        print_summary(&run);
    }
    gg_outputs_free(&run.outputs);
    gridgen_context_free(run.context);
    gg_job_free(&run.job);
    return status;
}

const gg_command gg_run_command = {
    .name = "run",
    .usage = "CONFIG|STRUCTURE [FLAGS]",
    .summary = "write the distance field to HDF5",
    .example = "gridgen run data/MFI.json --spacing 0.1 -o fields/MFI.h5",
    .groups = GG_FOR_RUN | GRIDGEN_ALL_GROUPS,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_command,
};
