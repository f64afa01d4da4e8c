#include "batch/batch.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/version.h"
#include "batch/names.h"
#include "cli/command.h"
#include "cli/progress_bar.h"
#include "cli/report.h"
#include "cli/unused_flags.h"
#include "job/config.h"

typedef struct {
    gg_batch batch;
    gg_progress_bar bar;
    double start;
    const gg_settings *settings;
} batch_state;

/* Skipping takes next to no time, so the rate leaves it out. */
static void show_counts(void *data, const char *stage, double share)
{
    (void)stage;
    batch_state *state = data;
    if (!gg_progress_bar_is_due(&state->bar))
        return;
    const gg_batch_counts *counts = &state->batch.counts;
    const bool has_frames = gg_settings_has_frames(state->settings);
    const double found = (double)counts->total;
    const double finished = has_frames ? (double)(counts->done + counts->skipped + counts->failed)
                                       : rint(share * found);
    const double total =
        has_frames ? fmax(1, found) / counts->share_found : found; /* infinite for a pipe */
    const double rate = fmax(0, finished - (double)counts->skipped) / (gg_now() - state->start);
    char amount[128], whole[32] = "";
    if (isfinite(total))
        snprintf(whole, sizeof whole, "/%s%.0f", has_frames ? "~" : "", total);
    snprintf(amount, sizeof amount, "%.0f%s, %.*f/s, %zu failed", finished, whole,
             rate < 1 ? 2 : rate < 100, rate, (size_t)counts->failed);
    gg_progress_bar_show(&state->bar, "batch", fmin(1, finished / total), amount,
                         (total - finished) / rate);
}

/* What the counts are of. */
static const char *unit_of(const gg_settings *settings)
{
    return gg_settings_has_frames(settings) ? "frames" : "frameworks";
}

static gridgen_status print_json(const gg_batch *batch, const gg_settings *settings, double seconds,
                                 gridgen_error *err)
{
    const gg_batch_counts *counts = &batch->counts;
    const gg_passed_over *others = &batch->inputs.passed_over;
    gridgen_result *report = gg_result_new(GRIDGEN_RECORD);
    gg_add_number(report, "done", (double)counts->done, NULL);
    gg_add_number(report, "skipped", (double)counts->skipped, NULL);
    gg_add_number(report, "failed", (double)counts->failed, NULL);
    gridgen_result *kinds = gg_add_record(report, "passed_over");
    for (size_t n = 0; n < others->kind_count; n++)
        gg_add_number(kinds, others->kinds[n].name, (double)others->kinds[n].count, NULL);
    gg_add_seconds(report, "seconds", seconds);
    gg_add_text(report, "backend", gridgen_options_text(settings->options, "backend"));
    gg_add_text(report, "generator", GG_GENERATOR);
    gg_add_tree(report, "settings",
                gg_settings_describe(settings, gg_groups_for(settings->grids), false));
    return gg_print_and_free(report, err);
}

static void print_summary(const gg_batch *batch, const gg_settings *settings, double seconds)
{
    const gg_batch_counts *counts = &batch->counts;
    gg_print_line(unit_of(settings), "%zu done, %zu skipped, %zu failed, after %.1f s",
                  (size_t)counts->done, (size_t)counts->skipped, (size_t)counts->failed, seconds);
    gg_print_radii(settings, NULL);
    gg_print_backend(settings, NULL, batch->reason);
    if (settings->shard.is_given)
        gg_print_line("shard", "%d/%d; when all have run, `gridgen merge` writes the table",
                      settings->shard.index, settings->shard.count);
    else
        gg_print_line("table", "%s/" GG_TABLE_NAME, settings->output);
}

static void print_passed_over(const gg_passed_over *others)
{
    fprintf(stderr, "gridgen: warning: passed over %zu file%s:", others->count,
            gg_plural(others->count));
    for (size_t n = 0; n < others->kind_count; n++)
        fprintf(stderr, "%s %s (%zu)", n > 0 ? "," : "", others->kinds[n].name,
                others->kinds[n].count);
    fputs(others->has_trajectories ? "; trajectories need --frames\n" : "\n", stderr);
}

static void print_warnings_and_errors(const gg_batch *batch, const gg_settings *settings)
{
    if (batch->inputs.passed_over.count > 0 && !settings->quiet)
        print_passed_over(&batch->inputs.passed_over);
    if (batch->counts.warned > 0 && !settings->quiet)
        fprintf(stderr,
                "gridgen: warning: %zu of the %s had warnings; the table's column "
                "`message` holds them\n",
                (size_t)batch->counts.warned, unit_of(settings));
    for (size_t n = 0; batch->failures && n < batch->inputs.count; n++) {
        const gg_failures *failures = &batch->failures[n];
        char more[80];
        snprintf(more, sizeof more, "%zu more of its frames failed; the table has their messages",
                 failures->count - 1);
        if (failures->message)
            gg_print_message("error", NULL, failures->message);
        if (failures->count > 1)
            gg_print_message("error", batch->inputs.items[n].source, more);
    }
}

/* The status of a batch that has run to its end. */
static gridgen_status final_status(const gg_batch_counts *counts, gg_invocation *call,
                                   gridgen_error *err)
{
    const size_t failed = counts->failed, out_of_memory = counts->out_of_memory,
                 total = counts->total;
    const char *unit = unit_of(&call->settings);
    if (out_of_memory > 0)
        return gg_system_error(err,
                               "%zu of %zu %s failed, %zu for lack of memory; run again "
                               "with more, or with fewer --threads",
                               failed, total, unit, out_of_memory);
    if (failed == 0)
        return GRIDGEN_OK;
    call->has_partly_failed = true;
    return gg_bad_input(err, "%zu of %zu %s failed; mend them and run again to do only those",
                        failed, total, unit);
}

static gridgen_status batch_command(gg_invocation *call, gridgen_error *err)
{
    gg_settings *settings = &call->settings;
    if (settings->config[0])
        GG_TRY(gg_config_apply_shared(settings->config, settings, err));
    gg_warn_of_unused_flags(settings);

    batch_state state = {.start = gg_now(), .settings = settings};
    gg_batch *batch = &state.batch;
    gg_progress_bar_start(&state.bar, settings->quiet);
    gridgen_context *context = gridgen_context_new(show_counts, &state);
    gridgen_status status =
        context ? gg_batch_run(batch, call->arguments, call->argument_count, settings, context, err)
                : gg_out_of_memory(err);
    gridgen_context_free(context);
    gg_progress_bar_clear(&state.bar);
    print_warnings_and_errors(batch, settings);

    const gg_batch_counts *counts = &batch->counts;
    if (status != GRIDGEN_OK && batch->failures)
        gg_error_prefix(err, "stopped with %zu of %zu %s finished, which a rerun keeps",
                        counts->done + counts->skipped, (size_t)counts->total, unit_of(settings));
    else if (status == GRIDGEN_OK && settings->json)
        status = print_json(batch, settings, gg_now() - state.start, err);
    else if (status == GRIDGEN_OK)
        print_summary(batch, settings, gg_now() - state.start);
    if (status == GRIDGEN_OK)
        status = final_status(counts, call, err);
    gg_batch_free(batch);
    return status;
}

const gg_command gg_batch_command = {
    .name = "batch",
    .usage = "FILE|FOLDER... -o DIR [FLAGS]",
    .summary = "do many frameworks in one process, and resume where it stopped",
    .example = "gridgen batch data -o screen --pores --no-grids",
    .groups = GG_FOR_BATCH | GRIDGEN_ALL_GROUPS,
    .most_arguments = INT_MAX,
    .run = batch_command,
};
