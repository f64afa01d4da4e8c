#include "batch/batch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "base/version.h"
#include "batch/fingerprint.h"
#include "batch/folder.h"
#include "batch/stems.h"
#include "batch/table.h"
#include "batch/trajectories.h"
#include "job/config.h"
#include "store/ownership.h"

/* What a run holds while it has the folder's lock. */
typedef struct {
    gg_batch *batch;
    gg_settings *settings;
    gg_history history;
    gg_journal journal;
    bool writes_settings;
    gg_task_context context;
} run_state;

/* Whether results.jsonl is written: these results hold lists, which have no place in the table. */
static bool wants_results(const gg_settings *settings)
{
    return gg_settings_want(settings, "guest") ||
           (gg_settings_want(settings, "pores") &&
            (gg_settings_want(settings, "distribution") || gg_settings_want(settings, "graph")));
}

/* Refuses to replace an input or a user's file. But a user's own settings.json that is this batch's
 * config is no error: it is left as it is. */
static gridgen_status check_summary_file(run_state *run, const char *name, gridgen_error *err)
{
    const gg_settings *settings = run->settings;
    char *path = gg_text_format("%s/%s", settings->output, name);
    gridgen_status status = GRIDGEN_OK;
    if (!path)
        status = gg_out_of_memory(err);
    else if (strcmp(name, GG_SETTINGS_NAME) == 0 && gg_path_same_file(path, settings->config))
        run->writes_settings = gg_is_our_file(path);
    else if (gg_task_would_overwrite(&run->context, path))
        status = gg_bad_input(
            err, "%s: the batch would overwrite this input; choose another output folder", path);
    else
        status = gg_check_replaceable(path, settings->force, err);
    free(path);
    return status;
}

static gridgen_status check_summary_files(run_state *run, gridgen_error *err)
{
    GG_TRY(check_summary_file(run, GG_TABLE_NAME, err));
    GG_TRY(check_summary_file(run, GG_SETTINGS_NAME, err));
    return wants_results(run->settings) ? check_summary_file(run, GG_RESULTS_NAME, err)
                                        : GRIDGEN_OK;
}

/* `auto` keeps the backend of the folder's earlier run. This comes before the journal is written,
 * so that a backend that cannot be opened does not become the folder's. */
static gridgen_status choose_backend(run_state *run, gridgen_error *err)
{
    gridgen_options *options = run->settings->options;
    const gg_record *latest = gg_history_latest_run(&run->history);
    const bool is_inherited =
        latest && strcmp(gridgen_options_text(options, "backend"), "auto") == 0;
    if (is_inherited)
        GG_TRY(gridgen_options_set(options, "backend",
                                   strcmp(latest->backend, "cuda") == 0 ? "cuda" : "cpu", err));
    const gg_inputs *inputs = &run->batch->inputs;
    const size_t count = gg_settings_has_frames(run->settings)
                             ? gg_trajectories_estimate(inputs, run->settings->frames.slice)
                             : inputs->count;
    const bool only_reads = !run->settings->grids && !gg_settings_want(run->settings, "pores") &&
                            !gg_settings_want(run->settings, "guest");
    gridgen_status status = gridgen_choose_backend(options, NULL, NULL, only_reads ? 1 : count,
                                                   &run->batch->reason, err);
    if (is_inherited)
        run->batch->reason = "the folder's earlier run used it";
    if (status != GRIDGEN_OK && is_inherited)
        gg_error_prefix(err, "%s keeps the backend of its earlier run, and another starts afresh",
                        run->settings->output);
    return status;
}

/* True if this shard's journal already lists these inputs. */
static bool has_recorded_list(const run_state *run)
{
    for (size_t n = 0; n < run->history.shard_count; n++) {
        const gg_shard_history *shard = &run->history.shards[n];
        if (shard->run.shard == run->settings->shard.index &&
            shard->run.shards == run->settings->shard.count && shard->list.kind == GG_RECORD_LIST)
            return shard->list.list == run->batch->inputs.hash;
    }
    return false;
}

/* Records the shard's sources. With frames those are all the sources, each with its range. */
static gridgen_status record_list(run_state *run, gridgen_error *err)
{
    const gg_inputs *inputs = &run->batch->inputs;
    cJSON *sources = cJSON_CreateArray(),
          *ranges = gg_settings_has_frames(run->settings) ? cJSON_CreateArray() : NULL;
    bool is_whole = sources != NULL;
    for (size_t n = 0; is_whole && n < inputs->count; n++) {
        const gg_input *input = &inputs->items[n];
        if (gg_settings_has_frames(run->settings) || gg_shard_has(run->settings->shard, n))
            is_whole = gg_json_add(sources, NULL, cJSON_CreateStringReference(input->source));
        if (is_whole && gg_settings_has_frames(run->settings))
            is_whole = gg_json_add(ranges, NULL, cJSON_CreateNumber((double)input->first_frame)) &&
                       gg_json_add(ranges, NULL, cJSON_CreateNumber((double)input->frame_count));
    }
    gg_record list = {.kind = GG_RECORD_LIST,
                      .run = run->context.run,
                      .list = inputs->hash,
                      .sources = sources,
                      .ranges = ranges};
    gridgen_status status =
        is_whole ? gg_journal_append(&run->journal, &list, err) : gg_out_of_memory(err);
    cJSON_Delete(sources);
    cJSON_Delete(ranges);
    return status;
}

/* The text of settings.json, or NULL without memory. */
static char *config_text(const gg_settings *settings)
{
    gridgen_result *config = gg_result_new(GRIDGEN_RECORD);
    gg_add_text(config, GG_GENERATOR_KEY, GG_GENERATOR);
    gg_add_children(config, gg_settings_describe(settings, gg_groups_for(settings->grids), false));
    gg_add_boolean(config, "grids", settings->grids);
    if (gg_settings_has_frames(settings))
        gg_add_text(config, "frames", settings->frames.text);
    gg_result_finish(GRIDGEN_OK, config, &config, &(gridgen_error){0});
    char *text = config ? gg_result_json(config) : NULL;
    gridgen_result_free(config);
    return text;
}

/* Gives the table's header, and adds each column's path to `paths`. NULL without memory. */
static char *list_columns(const gg_settings *settings, cJSON *paths)
{
    gridgen_result *columns;
    gg_text_stream header;
    gridgen_columns(settings->options, &columns, NULL);
    bool is_whole = gg_text_stream_open(&header) && columns;
    for (const gridgen_result *column = is_whole ? columns->first : NULL; column;
         column = column->next) {
        fprintf(header.out, "%s%s", column->value.name, column->next ? "," : "");
        is_whole = is_whole && gg_json_add(paths, NULL, cJSON_CreateString(column->value.data));
    }
    gridgen_result_free(columns);
    char *text = gg_text_stream_close(&header);
    if (!is_whole)
        free(text);
    return is_whole ? text : NULL;
}

static gridgen_status record_beginning(run_state *run, gridgen_error *err)
{
    const gg_settings *settings = run->settings;
    cJSON *paths = cJSON_CreateArray();
    char *columns = list_columns(settings, paths), *config = config_text(settings);
    const gg_record begin = {
        .kind = GG_RECORD_RUN,
        .version = GG_JOURNAL_VERSION,
        .run = run->context.run,
        .shard = settings->shard.index,
        .shards = settings->shard.count,
        .backend = gridgen_options_text(settings->options, "backend"),
        .list = run->batch->inputs.hash,
        .settings = run->context.settings_hash,
        .columns = columns,
        .paths = paths,
        .config = run->writes_settings ? config : "",
        .has_results = wants_results(settings),
        .has_stems = gg_settings_blocking_files(settings) > 0,
        .slice = gg_settings_has_frames(run->settings) ? settings->frames.text : NULL,
        .format = gg_settings_has_frames(run->settings)
                      ? gridgen_options_text(settings->options, "format")
                      : NULL,
    };
    gridgen_status status =
        columns && config ? gg_journal_append(&run->journal, &begin, err) : gg_out_of_memory(err);
    cJSON_Delete(paths);
    free(columns);
    free(config);
    return status;
}

static gridgen_status open_journal(run_state *run, gridgen_error *err)
{
    const gg_settings *settings = run->settings;
    if (!gg_fingerprint(settings, &run->context.settings_hash))
        return gg_out_of_memory(err);
    run->context.run = run->history.highest_run + 1;
    GG_TRY(gg_journal_open(&run->journal, settings->output, settings->shard, err));
    GG_TRY(record_beginning(run, err));
    if (!gg_settings_has_frames(run->settings) && !has_recorded_list(run))
        GG_TRY(record_list(run, err));
    return gg_journal_sync(&run->journal, err);
}

/* What has been computed is kept, even when the batch cannot go on. */
static gridgen_status run_tasks(run_state *run, gridgen_context *context, gridgen_error *err)
{
    gg_batch *batch = run->batch;
    const gg_settings *settings = run->settings;
    run->context.failures = batch->failures = calloc(batch->inputs.count, sizeof *batch->failures);
    if (!batch->failures)
        return gg_out_of_memory(err);
    for (size_t n = 0; !gg_settings_has_frames(run->settings) && n < batch->inputs.count; n++)
        batch->counts.total += gg_shard_has(settings->shard, n);
    run->context.commits = (gg_commit_queue){.folder = settings->output,
                                             .journal = &run->journal,
                                             .counts = &batch->counts,
                                             .lock = PTHREAD_MUTEX_INITIALIZER,
                                             .last_time = gg_now()};
    const gridgen_status status =
        gg_settings_has_frames(run->settings)
            ? gg_trajectories_run(&run->context, context, err)
            : gridgen_for_each(context, settings->options, batch->counts.total, settings->grids,
                               gg_task_run, &run->context, err);
    if (status == GRIDGEN_OK)
        return gg_commit_queue_flush(&run->context.commits, err);
    gg_commit_queue_flush(&run->context.commits, &(gridgen_error){0});
    return status;
}

static gridgen_status run_shard(run_state *run, gridgen_context *context, gridgen_error *err)
{
    gg_batch *batch = run->batch;
    const char *folder = run->settings->output;
    GG_TRY(gg_history_load(&run->history, folder, err));
    GG_TRY(choose_backend(run, err));
    GG_TRY(gg_stems_assign(&batch->inputs, &run->history, run->settings, err));
    GG_TRY(gg_folder_remove_leftovers(folder, &run->history, run->settings, err));
    GG_TRY(open_journal(run, err));
    GG_TRY(run_tasks(run, context, err));
    if (gg_settings_has_frames(run->settings))
        GG_TRY(record_list(run, err));
    gg_record end = {.kind = GG_RECORD_END, .run = run->context.run};
    GG_TRY(gg_journal_append(&run->journal, &end, err));
    return gg_journal_sync(&run->journal, err);
}

gridgen_status gg_batch_run(gg_batch *batch, char *const *arguments, int argument_count,
                            gg_settings *settings, gridgen_context *context, gridgen_error *err)
{
    if (!settings->output[0])
        return gg_bad_input(err, "the output folder is missing; give it with -o DIR");
    if (argument_count == 0 && !settings->list[0])
        return gg_bad_input(err, "the inputs are missing; name files or folders, or give --list");
    gridgen_result *columns; /* an unknown guest is no one framework's fault */
    GG_TRY(gridgen_columns(settings->options, &columns, err));
    gridgen_result_free(columns);
    if (gg_settings_has_frames(settings) && *gridgen_options_text(settings->options, "block"))
        return gg_bad_input(err, "`block` and `frames` both pick structures; give one of them");
    GG_TRY(gg_inputs_gather(&batch->inputs, arguments, argument_count, settings, err));

    run_state run = {.batch = batch, .settings = settings, .writes_settings = true};
    run.context =
        (gg_task_context){.settings = settings, .inputs = &batch->inputs, .history = &run.history};
    GG_TRY(check_summary_files(&run, err));
    int lock;
    gridgen_status status =
        gg_folder_lock_shard(settings->output, settings->shard, batch->inputs.hash, &lock, err);
    if (status == GRIDGEN_OK)
        status = run_shard(&run, context, err);
    gg_journal_close(&run.journal);
    gg_history_free(&run.history);
    if (status == GRIDGEN_OK && !settings->shard.is_given)
        status = gg_table_write(&(gg_table_request){.folder = settings->output,
                                                    .is_forced = settings->force,
                                                    .threads = (int)gridgen_options_number(
                                                        settings->options, "threads")},
                                err);
    if (lock >= 0)
        close(lock);
    return status;
}

void gg_batch_free(gg_batch *batch)
{
    for (size_t n = 0; batch->failures && n < batch->inputs.count; n++)
        free(batch->failures[n].message);
    free(batch->failures);
    gg_inputs_free(&batch->inputs);
}
