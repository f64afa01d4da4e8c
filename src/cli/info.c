#include "base/text.h"
#include "cli/command.h"
#include "cli/hdf5_precheck.h"
#include "cli/report.h"
#include "cli/unused_flags.h"
#include "crystal/charges.h"
#include "store/stored.h"
#include "store/structure_file.h"

static gridgen_status print_stored_json(const gg_stored *stored, gridgen_error *err)
{
    cJSON *settings;
    GG_TRY(gg_json_parse(stored->settings, &settings, err));
    gridgen_result *report = gg_result_new(GRIDGEN_RECORD);
    gg_describe_framework(&stored->framework, &(gg_warnings){0}, report);
    gg_add_array(report, "shape", GRIDGEN_INT32, 3, 0, stored->grid.shape, NULL);
    gg_stored_list_arrays(stored, gg_add_list(report, "arrays", NULL));
    gg_add_integer(report, "format_version", stored->format_version);
    gg_add_text(report, "generator", stored->generator);
    gg_add_json(report, "settings", settings);
    cJSON_Delete(settings);
    return gg_print_and_free(report, err);
}

static gridgen_status print_stored(const gg_stored *stored, gridgen_error *err)
{
    gridgen_result *arrays = gg_result_new(GRIDGEN_LIST);
    gg_stored_list_arrays(stored, arrays);
    GG_TRY(gg_result_finish(GRIDGEN_OK, arrays, &arrays, err));
    gg_print_framework(&stored->framework);
    gg_print_grid(&stored->grid);
    for (const gridgen_result *array = arrays->first; array; array = array->next)
        gg_print_line(array == arrays->first ? "arrays" : "", "%s", gg_result_text(array, ""));
    gg_print_line("format", "version %d, from %s", stored->format_version, stored->generator);
    gg_print_line("settings", "%s", stored->settings);
    gridgen_result_free(arrays);
    return GRIDGEN_OK;
}

static gridgen_status describe_stored(const char *path, const gg_settings *settings,
                                      gridgen_error *err)
{
    gg_warn_of_flags_in(settings, GRIDGEN_ALL_GROUPS, "has no effect on a stored field");
    gg_stored stored;
    gridgen_status status = gg_stored_open(path, &stored, err);
    if (status == GRIDGEN_OK)
        status = settings->json ? print_stored_json(&stored, err) : print_stored(&stored, err);
    gg_stored_close(&stored);
    return status;
}

static void print_count(const char *label, size_t count, const char *noun, const char *rest)
{
    if (count > 0)
        gg_print_line(label, "%zu %s%s%s", count, noun, gg_plural(count), rest);
}

static void print_provenance(const gg_framework *framework)
{
    static const char *const BONDED_FORMS[] = {"molecules or lone atoms (0D)", "chains (1D)",
                                               "layers (2D)", "a net (3D)"};
    const gg_provenance *read = &framework->provenance;
    if (framework->source)
        gg_print_line("source", "%s", framework->source);
    gg_print_line("symmetry", "%s: %zu operator%s on %zu site%s", read->symmetry,
                  read->operator_count, gg_plural(read->operator_count), read->site_count,
                  gg_plural(read->site_count));
    if (read->dimensionality >= 0)
        gg_print_line("bonds", "%s", BONDED_FORMS[read->dimensionality]);
    print_count("dropped", read->dropped, "site", "");
    print_count("merged", read->merged, "duplicate atom", "");
    print_count("partial", read->partial, "atom", " with an occupancy under 1");
    print_count("overlap", read->overlapping, "atom", " under 0.5 Å from another");
}

static void print_charges(const gg_framework *framework)
{
    if (!framework->has_charges)
        return;
    double least = NAN, most = NAN;
    for (size_t n = 0; n < framework->atom_count; n++) {
        least = fmin(least, framework->atoms[n].charge);
        most = fmax(most, framework->atoms[n].charge);
    }
    const double net = rint(gg_net_charge(framework) * 1e6) / 1e6 + 0; /* never -0 */
    if (isnan(net))
        gg_print_line("charges", "not for every atom");
    else
        gg_print_line("charges", "%+.4g to %+.4g e, net %.4g", least, most, net);
}

static void add_provenance(gridgen_result *report, const gg_provenance *read)
{
    gg_add_text(report, "symmetry", read->symmetry);
    gg_add_number(report, "operators", (double)read->operator_count, NULL);
    gg_add_number(report, "sites", (double)read->site_count, NULL);
    gg_add_number(report, "dropped", (double)read->dropped, NULL);
    gg_add_number(report, "merged", (double)read->merged, NULL);
    gg_add_number(report, "partial", (double)read->partial, NULL);
    gg_add_number(report, "overlapping", (double)read->overlapping, NULL);
}

static gridgen_status print_structure(const gg_job *job, const gg_settings *settings,
                                      gridgen_error *err)
{
    const gg_framework *framework = &job->structure->framework;
    const char *output = settings->framework_output;
    if (settings->json) {
        gridgen_result *report;
        GG_TRY(gridgen_structure_describe(job->structure, &report, err));
        gg_describe_repeats(&framework->cell, gridgen_options_number(settings->options, "cutoff"),
                            report);
        gg_job_annotate_result(report, settings, GRIDGEN_READING | GRIDGEN_REPEATS);
        add_provenance(report, &framework->provenance);
        gg_add_number(report, "net_charge", framework->has_charges ? gg_net_charge(framework) : NAN,
                      "e");
        if (output[0])
            gg_add_text(report, "output", output);
        return gg_print_and_free(report, err);
    }
    gg_print_framework(framework);
    gg_print_radii(settings, framework);
    print_provenance(framework);
    print_charges(framework);
    gg_print_repeats(settings, framework);
    if (output[0])
        gg_print_line("output", "%s", output);
    return GRIDGEN_OK;
}

static gridgen_status write_structure(gg_job *job, const gg_settings *settings, gridgen_error *err)
{
    const char *output = settings->framework_output;
    GG_TRY(gg_job_check_output(job, settings, output, err));
    return gg_write_structure(&job->structure->framework, output, &job->structure->warnings, err);
}

static gridgen_status describe_structure(const char *path, gg_settings *settings,
                                         gridgen_error *err)
{
    gg_job job = {0};
    gridgen_status status = gridgen_options_set(settings->options, "lenient", "true", err);
    if (status == GRIDGEN_OK)
        status = gg_job_read(&job, path, settings, err);
    if (status == GRIDGEN_OK && settings->framework_output[0])
        status = write_structure(&job, settings, err);
    gg_print_job_warnings(&job, settings);
    if (status == GRIDGEN_OK)
        status = print_structure(&job, settings, err);
    gg_job_free(&job);
    return status;
}

static gridgen_status precheck_input(const gg_invocation *call, gridgen_error *err)
{
    const char *path = call->arguments[0];
    return gg_stored_is_named(path) ? gg_hdf5_precheck(path, err) : GRIDGEN_OK;
}

static gridgen_status info(gg_invocation *call, gridgen_error *err)
{
    const char *path = call->arguments[0];
    if (gg_stored_is_named(path) && call->settings.framework_output[0])
        return gg_bad_input(err, "%s: --output needs a structure file, not a stored field", path);
    if (gg_stored_is_named(path))
        return describe_stored(path, &call->settings, err);
    return describe_structure(path, &call->settings, err);
}

const gg_command gg_info_command = {
    .name = "info",
    .usage = "STRUCTURE|FILE.h5 [FLAGS]",
    .summary = "show what a structure or a stored field holds",
    .example = "gridgen info data/ZIF-8.json",
    .groups = GG_FOR_INFO | GRIDGEN_READING | GRIDGEN_REPEATS,
    .least_arguments = 1,
    .most_arguments = 1,
    .check_first = precheck_input,
    .run = info,
};
