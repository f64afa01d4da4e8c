#include "batch/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/text.h"
#include "batch/folder.h"
#include "batch/latest_run.h"
#include "batch/rows.h"
#include "kernels/geometry/scalar.h"
#include "store/outputs.h"
#include "store/ownership.h"

/* Each thread formats the lines of one block of frameworks at a time. After a round of blocks,
 * their texts are written in order. */
enum { BLOCK_ENTRIES = 32, ROUND_BLOCKS = 64 };

/* The two files that have lines for each framework. */
enum { TABLE, RESULTS, TEXT_COUNT };

typedef struct {
    gg_table_request *request;
    gg_latest_run latest;
    size_t first_entry; /* of the round */
    char *texts[ROUND_BLOCKS][TEXT_COUNT];
    gg_first_failure failure;
} table_writer;

static gridgen_status format_entry(table_writer *writer, const gg_entry *entry,
                                   gg_text_stream *texts, gridgen_error *err)
{
    gg_record record;
    gridgen_status status = gg_record_parse(entry->latest.text, entry->latest.length, &record, err);
    if (status == GRIDGEN_OK && writer->request->is_merge)
        gg_latest_run_check_entry(&writer->latest, entry, &record);
    if (status == GRIDGEN_OK)
        status = gg_print_rows(texts[TABLE].out, &record, writer->latest.run, err);
    if (status == GRIDGEN_OK && writer->latest.run->has_results && record.result &&
        !gg_print_result_line(texts[RESULTS].out, &record))
        status = gg_out_of_memory(err);
    gg_record_free(&record);
    if (status == GRIDGEN_BAD_INPUT)
        gg_error_prefix(err, "%s", writer->latest.folder);
    return status;
}

static bool format_block(void *data, size_t block, int thread)
{
    (void)thread;
    table_writer *writer = data;
    gridgen_error err;
    gridgen_status status = GRIDGEN_OK;
    gg_text_stream texts[TEXT_COUNT];
    for (int n = 0; n < TEXT_COUNT; n++)
        if (!gg_text_stream_open(&texts[n]))
            status = gg_out_of_memory(&err);
    const size_t first = writer->first_entry + block * BLOCK_ENTRIES;
    for (size_t n = first;
         status == GRIDGEN_OK && n < first + BLOCK_ENTRIES && n < writer->latest.entry_count; n++)
        status = format_entry(writer, writer->latest.entries[n], texts, &err);
    for (int n = 0; n < TEXT_COUNT; n++)
        if (!(writer->texts[block][n] = gg_text_stream_close(&texts[n])) && status == GRIDGEN_OK)
            status = gg_out_of_memory(&err);
    return gg_note_failure(&writer->failure, status, &err);
}

/* Writes every framework's lines to those of the `files` that are not NULL. */
static gridgen_status print_entries(table_writer *writer, gg_pending *const files[TEXT_COUNT],
                                    gridgen_error *err)
{
    const size_t round = (size_t)BLOCK_ENTRIES * ROUND_BLOCKS;
    gg_thread_pool pool = {.threads = writer->request->threads};
    bool is_done = true;
    for (; is_done && writer->first_entry < writer->latest.entry_count;
         writer->first_entry += round) {
        const size_t left = writer->latest.entry_count - writer->first_entry;
        const size_t blocks = GG_DIVIDE_UP(left < round ? left : round, BLOCK_ENTRIES);
        memset(writer->texts, 0, sizeof writer->texts);
        is_done = gg_parallel_for(&pool, NULL, blocks, format_block, writer);
        gg_history_drop_pages(&writer->latest.history);
        for (size_t block = 0; block < blocks; block++) {
            for (int n = 0; n < TEXT_COUNT; n++) {
                if (is_done && files[n])
                    fputs(writer->texts[block][n], files[n]->stream);
                free(writer->texts[block][n]);
            }
        }
    }
    gg_thread_pool_stop(&pool);
    return is_done ? gg_latest_run_refuse_due(&writer->latest, err)
                   : gg_loop_failure(&writer->failure, NULL, err);
}

static gridgen_status open_file(const table_writer *writer, const char *name, gg_outputs *outputs,
                                gg_pending **file, gridgen_error *err)
{
    GG_TRY(
        gg_outputs_add(outputs, gg_text_format("%s/%s", writer->latest.folder, name), file, err));
    GG_TRY(gg_check_replaceable((*file)->path, writer->request->is_forced, err));
    return gg_pending_open(*file, (*file)->path, 0, err);
}

static gridgen_status write_files(table_writer *writer, gg_outputs *outputs, gridgen_error *err)
{
    const gg_record *run = writer->latest.run;
    gg_pending *files[TEXT_COUNT] = {NULL}, *settings;
    GG_TRY(open_file(writer, GG_TABLE_NAME, outputs, &files[TABLE], err));
    gg_print_table_header(files[TABLE]->stream, run);
    if (run->config && *run->config) {
        GG_TRY(open_file(writer, GG_SETTINGS_NAME, outputs, &settings, err));
        fprintf(settings->stream, "%s\n", run->config);
    }
    if (run->has_results)
        GG_TRY(open_file(writer, GG_RESULTS_NAME, outputs, &files[RESULTS], err));
    /* An earlier run's results would not match this table. */
    GG_TRY(gg_outputs_outdate(outputs, gg_text_format("%s/" GG_RESULTS_NAME, writer->latest.folder),
                              err));
    GG_TRY(print_entries(writer, files, err));

    gg_table_request *request = writer->request;
    request->shards = (size_t)run->shards;
    for (size_t n = 0; n < writer->latest.entry_count; n++)
        request->ok += writer->latest.entries[n]->kind == GG_RECORD_OK;
    request->failed = writer->latest.entry_count - request->ok;
    return gg_outputs_commit(outputs, err);
}

/* A merge has the folder to itself, and checks that the shards' work still holds. */
static gridgen_status prepare_merge(gg_latest_run *latest, int *lock, gridgen_error *err)
{
    GG_TRY(gg_folder_lock_all(latest->folder, lock, err));
    GG_TRY(gg_folder_remove_leftovers(latest->folder, &latest->history, NULL, err));
    return latest->run->slice ? gg_latest_run_check_frames(latest, err) : GRIDGEN_OK;
}

gridgen_status gg_table_write(gg_table_request *request, gridgen_error *err)
{
    table_writer writer = {.request = request};
    gg_outputs outputs = {0};
    int lock = -1;
    /* The lock comes second, so that shards that are still running are named as missing. */
    gridgen_status status = gg_latest_run_load(&writer.latest, request->folder, err);
    if (status == GRIDGEN_OK && request->is_merge)
        status = prepare_merge(&writer.latest, &lock, err);
    if (status == GRIDGEN_OK)
        status = write_files(&writer, &outputs, err);
    gg_outputs_free(&outputs);
    if (lock >= 0)
        close(lock);
    gg_latest_run_free(&writer.latest);
    return status;
}
