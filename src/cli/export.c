#include "store/export/export.h"

#include "cli/command.h"
#include "cli/hdf5_precheck.h"
#include "cli/progress_bar.h"
#include "cli/report.h"

static gridgen_status print_result(const gg_export *export, const gg_settings *settings,
                                   gridgen_error *err)
{
    const gg_outputs *outputs = &export->outputs;
    if (settings->json) {
        gridgen_result *report = gg_result_new(GRIDGEN_RECORD);
        gg_describe_framework(&export->stored.framework, &export->warnings, report);
        gridgen_result *paths = gg_add_list(report, "outputs", NULL);
        for (size_t n = 0; n < outputs->count; n++)
            gg_add_text(paths, NULL, outputs->files[n]->path);
        return gg_print_and_free(report, err);
    }
    gg_print_line("framework", "%s", export->stored.framework.name);
    for (size_t n = 0; n < outputs->count; n++)
        gg_print_line("output", "%s", outputs->files[n]->path);
    return GRIDGEN_OK;
}

static gridgen_status precheck_input(const gg_invocation *call, gridgen_error *err)
{
    return gg_hdf5_precheck(call->arguments[0], err);
}

static gridgen_status export_command(gg_invocation *call, gridgen_error *err)
{
    const gg_settings *settings = &call->settings;
    gg_progress_bar bar;
    gg_progress_bar_start(&bar, settings->quiet);
    gg_export export = {
        .input = call->arguments[0],
        .output = call->arguments[1],
        .slice = settings->slice[0] ? settings->slice : NULL,
        .field = settings->field[0] ? settings->field : NULL,
        .progress = &(gg_progress){.report = gg_progress_bar_report, .data = &bar},
    };
    gridgen_status status = gg_export_run(&export, err);
    gg_progress_bar_clear(&bar);
    gg_print_warnings(&export.warnings, export.input, settings);
    if (status == GRIDGEN_OK)
        status = print_result(&export, settings, err);
    gg_export_free(&export);
    return status;
}

const gg_command gg_export_command = {
    .name = "export",
    .usage = "FILE.h5 OUT.png|OUT.cube|OUT.xmf2|OUT.xyz|OUT.block|OUT.json [FLAGS]",
    .summary = "turn a stored field into a picture, or a file for another program",
    .example = "gridgen export MFI.h5 MFI.png --slice b=0.25",
    .groups = GG_FOR_EXPORT,
    .least_arguments = 2,
    .most_arguments = 2,
    .check_first = precheck_input,
    .run = export_command,
};
