/* The command that stands in for Zeo++'s program. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/network/grid.h"
#include "cli/network/masses.h"
#include "cli/network/request.h"
#include "cli/progress_bar.h"
#include "cli/report.h"
#include "store/cube.h"

typedef struct {
    gg_network_request request;
    gg_settings *settings;
    gg_job_hardware hardware;
    gg_job job;
    gg_outputs outputs; /* a file for each of the request's */
} network_state;

/* A remedy that names an option cannot be followed here. */
static gridgen_status explain_flags(gridgen_status status, gridgen_error *err)
{
    if (status == GRIDGEN_OK)
        return status;
    gridgen_error spelt = *err;
    if (strcmp(gg_spell_flags(spelt.message), err->message) != 0)
        gg_error_set(err, "%s (a flag of `gridgen pores`; for `network`, change the input files)",
                     spelt.message);
    return status;
}

static gridgen_status read_radii(const char *path, gridgen_options *options, gridgen_error *err)
{
    gridgen_status status = gridgen_options_set(options, "radii", path, err);
    if (status != GRIDGEN_OK) {
        const gridgen_error cause = *err;
        gg_error_set(err, "-r%s", cause.message + strlen("`radii`"));
    }
    return status;
}

/* Sets the radii again, without those of labels and types. */
static gridgen_status keep_element_radii(gridgen_options *options, gridgen_error *err)
{
    gridgen_result *described;
    GG_TRY(gridgen_options_describe(options, GRIDGEN_READING, false, &described, err));
    char json[GG_ELEMENT_COUNT * (8 + GG_NUMBER_TEXT_SIZE)], number[GG_NUMBER_TEXT_SIZE];
    char *end = json + sprintf(json, "{\"set\": \"none\"");
    for (const gridgen_result *radius = gg_result_at(described, "radii/set"); radius;
         radius = radius->next)
        if (gg_element_number(radius->value.name) >= 0)
            end += sprintf(end, ", \"%s\": %s", radius->value.name,
                           gg_text_from_number(gridgen_result_number(radius, ""), number));
    sprintf(end, "}");
    gridgen_result_free(described);
    return gridgen_options_set_json(options, "radii", json, NULL, err);
}

static gridgen_status read_inputs(network_state *run, gridgen_error *err)
{
    const gg_network_request *request = &run->request;
    gridgen_options *options = run->settings->options;
    if (request->radii || request->has_no_radii)
        GG_TRY(read_radii(request->has_no_radii ? "zero" : request->radii, options, err));
    if (request->strips_names && gridgen_options_number(options, "radius") > 0)
        GG_TRY(keep_element_radii(options, err));
    /* Zeo++ takes every site as it is listed. */
    GG_TRY(gridgen_options_set(options, "disorder", "all", err));
    GG_TRY(explain_flags(gg_job_read(&run->job, request->structure, run->settings, err), err));
    if (request->masses)
        GG_TRY(gg_at(gg_zeopp_apply_masses(request->masses, !request->strips_names,
                                           &run->job.structure->framework, err),
                     "-mass", err));
    /* A GPU would not help: printing a grid takes longer than computing it. */
    return gridgen_options_set(options, "backend", "cpu", err);
}

/* Checks and creates one output. A structure is also written here, before the analysis copies the
 * warnings, to which writing may add. */
static gridgen_status open_output(network_state *run, size_t n, gridgen_error *err)
{
    const gg_network_output *output = &run->request.outputs[n];
    const gg_network_option *option = output->option;
    gridgen_structure *structure = run->job.structure;
    gg_pending *file;
    GG_TRY(gg_job_check_output(&run->job, run->settings, output->path, err));
    GG_TRY(gg_refuse_to_overwrite(run->request.radii, output->path, err));
    GG_TRY(gg_refuse_to_overwrite(run->request.masses, output->path, err));
    if (option->needs_only_bonds && structure->framework.provenance.dimensionality < 0)
        return gg_bad_input(err, "%s: the atoms overlap too densely for %s; check their units",
                            run->request.structure, option->name);
    if (option->grid_unit > 0)
        GG_TRY(gg_zeopp_plan_grid(&run->job, err));
    GG_TRY(gg_outputs_open(&run->outputs, strdup(output->path),
                           option->grid_unit > 0 ? gg_cube_bytes(&run->job.grid) : 0, &file, err));
    if (option->print_structure)
        option->print_structure(file->stream, &structure->framework, &structure->warnings);
    return structure->warnings.is_incomplete ? gg_out_of_memory(err) : GRIDGEN_OK;
}

static gridgen_status analyse(network_state *run, gridgen_error *err)
{
    const gg_network_request *request = &run->request;
    gridgen_options *options = run->settings->options;
    char probes[GG_MAX_PROBES * GG_NUMBER_TEXT_SIZE], number[GG_NUMBER_TEXT_SIZE], *end = probes;
    for (int n = 0; n < request->probes.count; n++)
        end += sprintf(end, "%s%s", n ? "," : "",
                       gg_text_from_number(request->probes.values[n], number));
    GG_TRY(gridgen_options_set(options, "pores", "true", err));
    GG_TRY(gridgen_options_set(options, "diameters_only", end > probes ? "false" : "true", err));
    if (end > probes)
        GG_TRY(gridgen_options_set(options, "probe", probes, err));
    GG_TRY(gridgen_options_set(options, "distribution",
                               request->needs_distribution ? "true" : "false", err));
    GG_TRY(
        gridgen_options_set(options, "blocking", request->needs_blocking ? "true" : "false", err));
    return gg_job_analyse(&run->job, run->settings, false, run->hardware, err);
}

static gridgen_status fill_output(network_state *run, size_t n, gridgen_error *err)
{
    const gg_network_output *output = &run->request.outputs[n];
    const gridgen_result *result = run->job.result;
    gg_pending *file = run->outputs.files[n];
    if (output->option->grid_unit > 0)
        return gg_zeopp_write_grid(&run->job, run->hardware, output->option->grid_unit, file, err);
    if (!output->option->print)
        return GRIDGEN_OK;
    char name[PATH_MAX], probe[64];
    snprintf(name, sizeof name, "%s", output->path);
    snprintf(probe, sizeof probe, "pores/probes/%zu", output->probe);
    output->option->print(&(gg_zeopp_table){file->stream, gg_text_make_printable(name),
                                            &run->job.structure->framework, result,
                                            gridgen_result_find(result, probe), output->samples});
    return GRIDGEN_OK;
}

static gridgen_status write_outputs(network_state *run, gridgen_error *err)
{
    const size_t count = run->request.output_count;
    GG_TRY(read_inputs(run, err));
    for (size_t n = 0; n < count; n++)
        GG_TRY(open_output(run, n, err));
    if (run->request.needs_pores)
        GG_TRY(analyse(run, err));
    for (size_t n = 0; n < count; n++)
        GG_TRY(fill_output(run, n, err));
    return gg_outputs_commit(&run->outputs, err);
}

static gridgen_status network(gg_invocation *call, gridgen_error *err)
{
    gg_progress_bar bar;
    gg_progress_bar_start(&bar, false);
    network_state run = {
        .settings = &call->settings,
        .hardware = {gridgen_context_new(gg_progress_bar_report, &bar), call->settings.options}};
    gridgen_status status =
        gg_network_parse(call->argument_count, call->arguments, &run.request, err);
    if (status == GRIDGEN_OK)
        status = run.hardware.context ? write_outputs(&run, err) : gg_out_of_memory(err);
    gg_progress_bar_clear(&bar);
    gg_print_warnings(&run.request.warnings, NULL, run.settings);
    gg_print_job_warnings(&run.job, run.settings);
    for (size_t n = 0; status == GRIDGEN_OK && n < run.request.output_count; n++)
        gg_print_line("output", "%s", run.request.outputs[n].path);
    gg_outputs_free(&run.outputs);
    gridgen_context_free(run.hardware.context);
    gg_job_free(&run.job);
    gg_network_request_free(&run.request);
    return status;
}

static void print_option(const char *name, const char *arguments, const char *help)
{
    const int width = printf("  %s %s", name, arguments);
    printf("%*s%s\n", width < 30 ? 30 - width : 1, "", help);
}

static void print_options(void)
{
    for (const gg_network_modifier *option = gg_network_modifiers; option->name; option++)
        print_option(option->name, option->arguments, option->help);
    for (const gg_network_option *option = gg_network_options; option->name; option++)
        print_option(option->name, option->arguments, option->help);
    puts("\nOUTFILE is by default the structure's path with Zeo++'s extension for the option.\n"
         "Two PROBE radii must be equal. SAMPLES does not change the accuracy.\n");
}

const gg_command gg_network_command = {
    .name = "network",
    .usage = "[-r FILE] [-ha] -OPTION ARGUMENTS [OUTFILE] ... STRUCTURE",
    .summary = "take Zeo++'s command line, and write its files",
    .example = "gridgen network -ha -res -sa 1.2 1.2 2000 MFI.sa MFI.cif",
    .most_arguments = INT_MAX,
    .print_own_options = print_options,
    .run = network,
};
