#include "batch/task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/folder.h"
#include "batch/hash.h"
#include "store/block.h"
#include "store/field_file.h"
#include "store/ownership.h"
#include "store/sidecar.h"

/* With this many bytes free, an output that does not fit is too large, and the disk is not full. */
static const double AMPLE_SPACE = 1 << 30;

typedef struct {
    gg_task_context *context;
    const gg_settings *settings;
    const gg_input *input;
    const gridgen_frame *frame; /* NULL for a whole file */
    const gg_entry *entry;      /* NULL for a frame that is new */
    gg_job_hardware hardware;
    gg_record record; /* what every record of this framework has */
    gg_job job;
    char *field_path;  /* owned; also without grids, since the other files are named after it */
    gg_commit *commit; /* owned until it is queued */
    bool fails_alone;  /* a failure of this step, whatever its cause, lets the batch go on */
    bool is_postponed;
} task;

static gridgen_status append_record(const task *work, gg_record record, gg_record_kind kind,
                                    gridgen_error *err)
{
    record.kind = kind;
    return gg_journal_append(work->context->commits.journal, &record, err);
}

/* Sets `*is_skipped` if the result on the disk is of this input and these settings. So that the
 * table finds it, its record is written again if the input has moved or has failed since. */
static gridgen_status try_to_skip(const task *work, bool *is_skipped, gridgen_error *err)
{
    const gg_entry *entry = work->entry;
    if (work->settings->force || !entry || !entry->on_disk.text)
        return GRIDGEN_OK;
    gg_record old;
    gridgen_status status = gg_record_parse(entry->on_disk.text, entry->on_disk.length, &old, err);
    *is_skipped = old.kind == GG_RECORD_OK && old.input == work->record.input &&
                  old.settings == work->record.settings && old.result &&
                  gg_folder_has_files(work->settings->output, &old);
    if (*is_skipped && (entry->latest.text != entry->on_disk.text ||
                        strcmp(old.source, work->record.source) != 0)) {
        old.run = work->record.run;
        old.source = work->record.source;
        status = append_record(work, old, GG_RECORD_OK, err);
    }
    gg_record_free(&old);
    return status;
}

bool gg_task_would_overwrite(const gg_task_context *context, const char *path)
{
    return gg_inputs_find(context->inputs, path, false) ||
           gg_settings_find_input(context->settings, path);
}

/* Takes `path`, which is NULL without memory. */
static gridgen_status check_output(const task *work, char *path, gridgen_error *err)
{
    gridgen_status status = GRIDGEN_OK;
    if (!path)
        return gg_out_of_memory(err);
    if (access(path, F_OK) == 0)
        status = gg_task_would_overwrite(work->context, path)
                     ? gg_bad_input(err,
                                    "%s: its output would overwrite the input %s; choose another "
                                    "output folder",
                                    work->input->source, path)
                     : gg_check_replaceable(path, work->settings->force, err);
    free(path);
    return status;
}

/* The probes' files come first. NULL without memory. */
static char *block_path(const task *work, size_t set)
{
    const size_t probes = gg_settings_blocked_probes(work->settings);
    const char *guests = gridgen_options_text(work->settings->options, "guest");
    return set < probes ? gg_block_path(work->field_path, set, probes)
                        : gg_guest_block_path(work->field_path, guests, set - probes);
}

/* Turns a failed write into bad input if this framework's grid is too large for a disk with ample
 * space, so that the batch goes on. */
static gridgen_status blame_large_grid(const task *work, gridgen_status status)
{
    if (status != GRIDGEN_SYSTEM_ERROR)
        return status;
    const double space = gg_disk_free_bytes(work->settings->output);
    const double bytes = (double)gg_grid_points(&work->job.grid) * GG_VALUE_BYTES *
                         (double)gg_job_array_count(work->settings);
    return space >= AMPLE_SPACE && bytes > space ? GRIDGEN_BAD_INPUT : status;
}

/* Refuses what cannot be written, before any long work. */
static gridgen_status check_outputs(task *work, gridgen_error *err)
{
    const gg_settings *settings = work->settings;
    const char *field = work->field_path =
        gg_text_format("%s/%s" GG_FIELD_EXTENSION, settings->output, work->record.stem);
    if (!field)
        return gg_out_of_memory(err);
    for (size_t set = 0, count = gg_settings_blocking_files(work->settings); set < count; set++)
        GG_TRY(check_output(work, block_path(work, set), err));
    if (!settings->grids)
        return GRIDGEN_OK;
    GG_TRY(check_output(work, strdup(field), err));
    if (settings->view)
        GG_TRY(check_output(work, gg_path_with_extension(field, GG_SIDECAR_EXTENSION), err));
    return blame_large_grid(work, gg_job_check_field(&work->job, settings, field, err));
}

static gridgen_status write_blocks(const task *work, gg_outputs *outputs, gridgen_error *err)
{
    const size_t count = gg_settings_blocking_files(work->settings),
                 probes = gg_settings_blocked_probes(work->settings);
    const gridgen_result *owner = gridgen_result_find(work->job.result, "pores/probes/0");
    for (size_t set = 0; set < count; set++, owner = owner->next) {
        gg_pending *file;
        if (set == probes)
            owner = gridgen_result_find(work->job.result, "adsorption/guests/0");
        GG_TRY(gg_outputs_open(outputs, block_path(work, set), 0, &file, err));
        gg_block_print(file->stream, gg_result_numbers(owner, "blocking"),
                       gg_result_length(owner, "blocking"));
    }
    return GRIDGEN_OK;
}

/* Only the earlier record tells which guests had files. */
static gridgen_status outdate_earlier_blocks(const task *work, gg_outputs *outputs,
                                             gridgen_error *err)
{
    gg_record old;
    gridgen_status status =
        gg_record_parse(work->entry->on_disk.text, work->entry->on_disk.length, &old, err);
    for (const cJSON *file = old.files ? old.files->child : NULL; file && status == GRIDGEN_OK;
         file = file->next)
        if (strcmp(gg_path_extension(file->string), GG_BLOCK_EXTENSION) == 0)
            status = gg_outputs_outdate(
                outputs, gg_path_with_extension(work->field_path, file->string), err);
    gg_record_free(&old);
    return status;
}

/* Without grids, an earlier field stays, and so does its sidecar. */
static gridgen_status write_outputs(task *work, gridgen_error *err)
{
    const gg_settings *settings = work->settings;
    gg_outputs *outputs = &work->commit->outputs;
    const bool has_earlier_record = work->commit->has_earlier_record;
    if (settings->grids)
        GG_TRY(blame_large_grid(work, gg_job_write_field(&work->job, settings, work->hardware,
                                                         work->field_path, outputs, err)));
    GG_TRY(write_blocks(work, outputs, err));
    if (has_earlier_record)
        GG_TRY(outdate_earlier_blocks(work, outputs, err));
    if (has_earlier_record || (settings->grids && outputs->files[0]->replaces_file))
        return gg_outputs_outdate_companions(outputs, work->field_path, settings->grids, err);
    return GRIDGEN_OK;
}

/* Adds the size of each output to `files`, by what follows the stem in its name. */
static gridgen_status measure_files(const task *work, cJSON *files, gridgen_error *err)
{
    const gg_outputs *outputs = &work->commit->outputs;
    for (size_t n = 0; n < outputs->count; n++) {
        gg_pending *file = outputs->files[n];
        struct stat info;
        if ((file->stream && fflush(file->stream) != 0) || stat(file->temporary, &info) != 0)
            return gg_cannot_write(file->path, errno, err);
        const char *ending = gg_path_name(file->path) + strlen(work->record.stem);
        if (!cJSON_AddNumberToObject(files, ending, (double)info.st_size))
            return gg_out_of_memory(err);
    }
    return GRIDGEN_OK;
}

static gridgen_status format_records(const task *work, gridgen_error *err)
{
    cJSON *files = cJSON_CreateObject();
    char *result = gg_result_json(work->job.result);
    gridgen_status status =
        files && result ? measure_files(work, files, err) : gg_out_of_memory(err);
    if (status == GRIDGEN_OK) {
        gg_record record = work->record;
        record.kind = GG_RECORD_START;
        work->commit->start_line = gg_record_format(&record);
        record.kind = GG_RECORD_OK;
        record.files = files;
        record.result = result;
        record.result_bytes = (int64_t)strlen(result);
        work->commit->ok_line = gg_record_format(&record);
        if (!work->commit->start_line || !work->commit->ok_line)
            status = gg_out_of_memory(err);
    }
    cJSON_Delete(files);
    free(result);
    return status;
}

static gridgen_status store(task *work, gridgen_error *err)
{
    if (!(work->commit = calloc(1, sizeof *work->commit)))
        return gg_out_of_memory(err);
    work->commit->has_earlier_record = work->entry && work->entry->on_disk.text;
    GG_TRY(write_outputs(work, err));
    GG_TRY(format_records(work, err));
    gg_commit *commit = work->commit;
    commit->has_warnings = gg_result_length(work->job.result, "warnings") > 0;
    work->commit = NULL;
    return gg_commit_queue_add(&work->context->commits, commit, err);
}

/* Takes `message`, which is kept if it is of the input's first frame to fail. */
static void count_failure(const task *work, char *message)
{
    gg_task_context *context = work->context;
    gg_failures *failures = &context->failures[work->input - context->inputs->items];
    pthread_mutex_lock(&context->commits.lock);
    const bool is_first = failures->count++ == 0 || (size_t)work->record.frame < failures->frame;
    free(is_first ? failures->message : message);
    if (is_first)
        *failures = (gg_failures){message, (size_t)work->record.frame, failures->count};
    pthread_mutex_unlock(&context->commits.lock);
    context->commits.counts->failed++;
}

/* Writes the failure that `err` holds to the journal. */
static gridgen_status record_failure(const task *work, gridgen_status cause, gridgen_error *err)
{
    size_t stem_end;
    const char *file = gg_input_name(work->input->source);
    gridgen_format_of(file, &stem_end);
    char *stem = strndup(file, stem_end), *message = strdup(gg_spell_flags(err->message));
    gg_record record = work->record;
    record.name = work->job.structure ? work->job.structure->framework.name : stem;
    record.message = message;
    gridgen_status status =
        stem && message ? append_record(work, record, GG_RECORD_ERROR, err) : gg_out_of_memory(err);
    count_failure(work, message);
    work->context->commits.counts->out_of_memory += cause == GRIDGEN_OUT_OF_MEMORY;
    free(stem);
    return status;
}

/* A large framework waits until the small ones are done and it can have all the threads. */
static bool postpone_if_large(task *work, size_t bytes)
{
    const gg_job *job = &work->job;
    work->is_postponed =
        gridgen_postpone(work->hardware.context, bytes, job->structure, &job->grid);
    return work->is_postponed;
}

static gridgen_status compute(task *work, gridgen_error *err)
{
    const gg_settings *settings = work->settings;
    const char *source = work->input->source;
    const gridgen_frame *frame = work->frame;
    gg_job *job = &work->job;
    bool is_skipped = false;
    if (frame)
        work->record.input = gg_hash_frame(frame);
    else if (gg_hash_file(source, &work->record.input, err) != GRIDGEN_OK)
        return GRIDGEN_BAD_INPUT; /* even a bad disk block costs only this framework */
    GG_TRY(try_to_skip(work, &is_skipped, err));
    if (is_skipped) {
        if (++work->context->commits.counts->skipped % GG_RESIDENT_LINES == 0)
            gg_history_drop_pages(work->context->history);
        return GRIDGEN_OK;
    }
    if (postpone_if_large(work, frame ? strlen(frame->text) : gg_file_unpacked_size(source)))
        return GRIDGEN_OK;

    work->fails_alone = true;
    GG_TRY(frame ? gg_job_read_frame(job, source, frame, settings, err)
                 : gg_job_read_structure(job, source, settings, err));
    if (settings->grids)
        GG_TRY(gg_job_plan_grid(job, settings, err));
    if (postpone_if_large(work, 0))
        return GRIDGEN_OK;
    work->fails_alone = false;
    GG_TRY(check_outputs(work, err));
    gridgen_status status = gg_job_analyse(job, settings, settings->grids, work->hardware, err);
    work->fails_alone = status == GRIDGEN_OUT_OF_MEMORY;
    GG_TRY(status);
    return store(work, err);
}

static task task_for(gg_task_context *context, const gg_input *input)
{
    return (task){
        .context = context,
        .settings = context->settings,
        .input = input,
        .entry = input->entry,
        .record = {.run = context->run,
                   .settings = context->settings_hash,
                   .stem = input->entry->stem,
                   .source = input->source},
    };
}

gridgen_status gg_task_do(gg_task_context *context, const gg_input *input,
                          const gridgen_frame *frame, gg_job_hardware hardware, bool *is_postponed,
                          gridgen_error *err)
{
    task work = task_for(context, input);
    char stem[NAME_MAX + 1];
    work.hardware = hardware;
    work.frame = frame;
    if (frame) {
        snprintf(stem, sizeof stem, GG_FRAME_STEM, input->entry->stem, frame->number);
        work.entry = gg_history_find_frame(context->history, input->entry, frame->number);
        work.record.stem = stem;
        work.record.has_frame = true;
        work.record.frame = (int64_t)frame->number;
    }
    gridgen_status status = compute(&work, err);
    if (status != GRIDGEN_OK && (gg_is_bad_input(status) || work.fails_alone))
        status = record_failure(&work, status, err);
    *is_postponed = work.is_postponed;
    gg_commit_free(work.commit);
    free(work.field_path);
    gg_job_free(&work.job);
    return status;
}

gridgen_status gg_task_run(void *data, size_t index, gridgen_context *worker,
                           const gridgen_options *options, gridgen_error *err)
{
    gg_task_context *context = data;
    const gg_shard shard = context->settings->shard;
    const gg_input *input =
        &context->inputs->items[index * (size_t)shard.count + (size_t)shard.index];
    bool is_postponed;
    return gg_task_do(context, input, NULL, (gg_job_hardware){worker, options}, &is_postponed, err);
}

gridgen_status gg_task_refuse_file(gg_task_context *context, const gg_input *input,
                                   gridgen_error *err)
{
    const task work = task_for(context, input);
    return record_failure(&work, GRIDGEN_BAD_INPUT, err);
}
