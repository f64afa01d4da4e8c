#include "base/clock.h"
#include "batch/names.h"
#include "batch/table.h"
#include "cli/command.h"
#include "cli/report.h"

static gridgen_status print_json(const gg_table_request *table, double seconds, gridgen_error *err)
{
    gridgen_result *report = gg_result_new(GRIDGEN_RECORD);
    gg_add_number(report, "done", (double)table->ok, NULL);
    gg_add_number(report, "failed", (double)table->failed, NULL);
    gg_add_number(report, "shards", (double)table->shards, NULL);
    gg_add_seconds(report, "seconds", seconds);
    return gg_print_and_free(report, err);
}

static gridgen_status merge(gg_invocation *call, gridgen_error *err)
{
    const double start = gg_now();
    gg_table_request table = {.folder = call->arguments[0],
                              .is_merge = true,
                              .is_forced = call->settings.force,
                              .threads = (int)gridgen_options_number(NULL, "threads")};
    GG_TRY(gg_table_write(&table, err));
    if (call->settings.json)
        return print_json(&table, gg_now() - start, err);
    gg_print_line("frameworks", "%zu done, %zu failed", table.ok, table.failed);
    gg_print_line("shards", "%zu", table.shards);
    gg_print_line("table", "%s/" GG_TABLE_NAME, table.folder);
    return GRIDGEN_OK;
}

const gg_command gg_merge_command = {
    .name = "merge",
    .usage = "DIR [FLAGS]",
    .summary = "join the shards of a batch into its table",
    .example = "gridgen merge screen",
    .groups = GG_FOR_MERGE,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = merge,
};
