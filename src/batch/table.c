#include "batch/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "batch/folder.h"
#include "batch/hash.h"
#include "batch/inputs.h"
#include "batch/rows.h"
#include "kernels/geometry/scalar.h"
#include "store/outputs.h"
#include "store/ownership.h"

/* Threads word the lines of a block of frameworks each, and a round of blocks is then written. */
enum { BLOCK_ENTRIES = 32, ROUND_BLOCKS = 64 };
enum { TABLE, RESULTS, TEXT_COUNT };

typedef struct {
    gg_table_request *request;
    const char *folder;
    gg_history history;
    const gg_record *run; /* the latest */
    gg_slice slice;       /* its frames, if it has any */
    const cJSON *sources; /* then also of all its shards */
    atomic_bool *is_due;  /* for each of its shards: it must be run, or run again */
    gg_entry **entries;   /* the table's frameworks; there is room for the whole history */
    size_t entry_count;

    size_t first_entry; /* of the round */
    char *texts[ROUND_BLOCKS][TEXT_COUNT];
    const char *_Atomic outdated; /* a source whose input or outputs have changed */
    gg_first_failure failure;
} table;

/* False if the entry, which may be NULL, has no record for the latest run. */
static bool add_entry(table *made, gg_entry *entry, size_t turn)
{
    if (!entry || (entry->kind != GG_RECORD_OK && entry->kind != GG_RECORD_ERROR) ||
        entry->settings != made->run->settings)
        return false;
    if (!entry->is_taken)
        made->entries[made->entry_count++] = entry;
    entry->is_taken = true;
    entry->turn = turn;
    return true;
}

/* `range` is the first frame, and its next item their count. With none, the file is an error row.
 */
static bool add_frames(table *made, gg_entry *file, size_t input, const cJSON *range,
                       gg_shard shard)
{
    const size_t count = (size_t)range->next->valuedouble;
    if (count == 0)
        return add_entry(made, file, (size_t)shard.index);
    size_t frame = (size_t)range->valuedouble;
    for (size_t n = 0; n < count; n++, frame += (size_t)llabs(made->slice.step)) {
        const size_t turn = gg_frame_turn(input, frame, made->slice);
        if (gg_shard_has(shard, turn) &&
            !add_entry(made, file ? gg_history_find_frame(&made->history, file, frame) : NULL,
                       turn))
            return false;
    }
    return true;
}

/* Adds the shard's frameworks, if it has finished the latest run and none was redone since. */
static bool add_shard(table *made, const gg_shard_history *shard)
{
    const gg_record *run = &shard->run, *latest = made->run;
    if (!shard->has_ended || run->kind != GG_RECORD_RUN || shard->list.kind != GG_RECORD_LIST ||
        run->shards != latest->shards || run->settings != latest->settings ||
        run->list != latest->list || shard->list.list != latest->list)
        return false;
    const cJSON *source, *range = shard->list.ranges ? shard->list.ranges->child : NULL;
    const gg_shard own = {(int)run->shard, (int)run->shards, true};
    size_t input = 0;
    made->sources = shard->list.sources;
    cJSON_ArrayForEach (source, shard->list.sources) {
        gg_entry *entry = gg_history_find_source(&made->history, source->valuestring);
        if (latest->slice ? !range || !range->next || !add_frames(made, entry, input++, range, own)
                          : !add_entry(made, entry, (size_t)own.index))
            return false;
        range = latest->slice ? range->next->next : NULL;
    }
    return true;
}

/* The shards that are due, as `sbatch --array` takes them: 1,4-6. False if there is none. */
static bool list_due_shards(const table *made, char *ranges, size_t size)
{
    const int count = (int)made->run->shards;
    size_t length = 0;
    for (int first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && made->is_due[last + 1] == made->is_due[first];)
            last++;
        if (!made->is_due[first])
            continue;
        char *end = ranges + length;
        size_t room = size - length;
        if (room < 32) {
            snprintf(end, room, ",...");
            break;
        }
        const char *comma = length ? "," : "";
        length += (size_t)(first == last ? snprintf(end, room, "%s%d", comma, first)
                                         : snprintf(end, room, "%s%d-%d", comma, first, last));
    }
    return length > 0;
}

static gridgen_status refuse_due_shards(const table *made, gridgen_error *err)
{
    char ranges[sizeof err->message / 2];
    if (!list_due_shards(made, ranges, sizeof ranges))
        return GRIDGEN_OK;
    const char *outdated = made->outdated;
    if (outdated)
        return gg_bad_input(err,
                            "%s: outdated shards of %d: %s; an input has changed or an output is "
                            "missing, as for %.300s; run them again",
                            made->folder, (int)made->run->shards, ranges, outdated);
    return gg_bad_input(err,
                        "%s: missing shards of %d: %s; run them to their end, with the inputs and "
                        "settings of the latest run",
                        made->folder, (int)made->run->shards, ranges);
}

static int compare_sources(const void *left, const void *right)
{
    const gg_entry *a = *(gg_entry *const *)left, *b = *(gg_entry *const *)right;
    const int order = strcmp(a->source, b->source);
    return order ? order : (a->frame > b->frame) - (a->frame < b->frame);
}

static gridgen_status gather(table *made, gridgen_error *err)
{
    gg_history *history = &made->history;
    GG_TRY(gg_history_load(history, made->folder, err));
    made->run = gg_history_latest_run(history);
    if (!made->run)
        return gg_bad_input(err, "%s: no batch has run here; name the folder that was its output",
                            made->folder);
    if (made->run->slice)
        GG_TRY(gg_at(gg_slice_read(made->run->slice, &made->slice, err), made->folder, err));
    made->is_due = calloc((size_t)made->run->shards, sizeof *made->is_due);
    made->entries = calloc(history->entry_count + 1, sizeof(gg_entry *));
    if (!made->is_due || !made->entries)
        return gg_out_of_memory(err);
    for (int64_t shard = 0; shard < made->run->shards; shard++)
        made->is_due[shard] = true;
    for (size_t n = 0; n < history->shard_count; n++)
        if (add_shard(made, &history->shards[n]))
            made->is_due[history->shards[n].run.shard] = false;
    qsort(made->entries, made->entry_count, sizeof(gg_entry *), compare_sources);
    return refuse_due_shards(made, err);
}

static void note_outdated(table *made, size_t turn, const char *source)
{
    made->is_due[turn % (size_t)made->run->shards] = true;
    made->outdated = source;
}

/* Holds a file's frames against the table's, which start at `*next` and are passed. */
static gridgen_status compare_frames(table *made, gridgen_frames *file, const char *source,
                                     size_t input, size_t *next, gridgen_error *err)
{
    for (bool has_more = true; has_more;) {
        gridgen_frame *frame = NULL;
        if (file)
            GG_TRY(gridgen_frames_next(NULL, file, &frame, err));
        has_more = frame != NULL;
        bool is_known = false;
        for (; *next < made->entry_count; ++*next) {
            const gg_entry *entry = made->entries[*next];
            if (strcmp(entry->source, source) > 0 ||
                (frame && entry->frame > (int64_t)frame->number))
                break;
            is_known = frame && entry->frame == (int64_t)frame->number &&
                       entry->input == gg_hash_frame(frame);
            if (file && !is_known && (frame || entry->frame >= 0))
                note_outdated(made, entry->turn, source);
        }
        if (frame && !is_known)
            note_outdated(made, gg_frame_turn(input, frame->number, made->slice), source);
        gridgen_frame_free(frame);
    }
    return GRIDGEN_OK;
}

/* Only frames that are new, changed or gone count, and only against their own shards. */
static gridgen_status check_trajectories(table *made, gridgen_error *err)
{
    gridgen_options *options = gridgen_options_new(NULL);
    const char *format = made->run->format;
    gridgen_status status = options ? GRIDGEN_OK : gg_out_of_memory(err);
    if (options && format && *format)
        status = gridgen_options_set(options, "format", format, err);
    size_t input = 0, next = 0;
    for (const cJSON *item = made->sources->child; item && status == GRIDGEN_OK;
         item = item->next) {
        const char *source = item->valuestring;
        gridgen_frames *file = NULL;
        if (!gg_is_standard_input(source) && gg_file_unpacked_size(source) > 0)
            status = gridgen_frames_open(source, made->run->slice, options, &file, err);
        if (status != GRIDGEN_OUT_OF_MEMORY)
            status = compare_frames(made, file, source, input++, &next, err);
        gridgen_frames_free(file);
    }
    gridgen_options_free(options);
    return status;
}

/* An input that cannot be found from here does not count as changed. */
static bool is_outdated(const table *made, const gg_record *record)
{
    uint64_t hash;
    return !gg_folder_has_files(made->folder, record) ||
           (!made->run->slice &&
            gg_hash_file(record->source, &hash, &(gridgen_error){0}) == GRIDGEN_OK &&
            hash != record->input);
}

static gridgen_status word_entry(table *made, const gg_entry *entry, gg_text_stream *texts,
                                 gridgen_error *err)
{
    gg_record record;
    gridgen_status status = gg_record_parse(entry->latest.text, entry->latest.length, &record, err);
    if (status == GRIDGEN_OK && made->request->is_merge && is_outdated(made, &record))
        note_outdated(made, entry->turn, entry->source);
    if (status == GRIDGEN_OK)
        status = gg_print_rows(texts[TABLE].out, &record, made->run, err);
    if (status == GRIDGEN_OK && made->run->has_results && record.result &&
        !gg_print_result_line(texts[RESULTS].out, &record))
        status = gg_out_of_memory(err);
    gg_record_free(&record);
    return status;
}

static bool word_block(void *data, size_t block, int thread)
{
    (void)thread;
    table *made = data;
    gridgen_error err;
    gridgen_status status = GRIDGEN_OK;
    gg_text_stream texts[TEXT_COUNT];
    for (int n = 0; n < TEXT_COUNT; n++)
        if (!gg_text_stream_open(&texts[n]))
            status = gg_out_of_memory(&err);
    const size_t first = made->first_entry + block * BLOCK_ENTRIES;
    for (size_t n = first;
         status == GRIDGEN_OK && n < first + BLOCK_ENTRIES && n < made->entry_count; n++)
        status = word_entry(made, made->entries[n], texts, &err);
    for (int n = 0; n < TEXT_COUNT; n++)
        if (!(made->texts[block][n] = gg_text_stream_close(&texts[n])) && status == GRIDGEN_OK)
            status = gg_out_of_memory(&err);
    return gg_note_failure(&made->failure, status, &err);
}

/* A file that is NULL is not wanted. */
static gridgen_status print_entries(table *made, gg_pending *const files[TEXT_COUNT],
                                    gridgen_error *err)
{
    const size_t round = (size_t)BLOCK_ENTRIES * ROUND_BLOCKS;
    gg_thread_pool pool = {.threads = made->request->threads};
    bool is_done = true;
    for (; is_done && made->first_entry < made->entry_count; made->first_entry += round) {
        const size_t left = made->entry_count - made->first_entry;
        const size_t blocks = GG_DIVIDE_UP(left < round ? left : round, BLOCK_ENTRIES);
        memset(made->texts, 0, sizeof made->texts);
        is_done = gg_parallel_for(&pool, NULL, blocks, word_block, made);
        gg_history_drop_pages(&made->history);
        for (size_t block = 0; block < blocks; block++) {
            for (int n = 0; n < TEXT_COUNT; n++) {
                if (is_done && files[n])
                    fputs(made->texts[block][n], files[n]->stream);
                free(made->texts[block][n]);
            }
        }
    }
    gg_thread_pool_stop(&pool);
    return is_done ? refuse_due_shards(made, err) : gg_loop_failure(&made->failure, NULL, err);
}

static gridgen_status open_file(const table *made, const char *name, gg_outputs *outputs,
                                gg_pending **file, gridgen_error *err)
{
    GG_TRY(gg_outputs_add(outputs, gg_text_format("%s/%s", made->folder, name), file, err));
    GG_TRY(gg_check_replaceable((*file)->path, made->request->is_forced, err));
    return gg_pending_open(*file, (*file)->path, 0, err);
}

static gridgen_status write_files(table *made, gg_outputs *outputs, gridgen_error *err)
{
    const gg_record *run = made->run;
    gg_pending *files[TEXT_COUNT] = {NULL}, *settings;
    GG_TRY(open_file(made, GG_TABLE_NAME, outputs, &files[TABLE], err));
    gg_print_table_header(files[TABLE]->stream, run);
    if (run->config && *run->config) {
        GG_TRY(open_file(made, GG_SETTINGS_NAME, outputs, &settings, err));
        fprintf(settings->stream, "%s\n", run->config);
    }
    if (run->has_results)
        GG_TRY(open_file(made, GG_RESULTS_NAME, outputs, &files[RESULTS], err));
    GG_TRY(gg_outputs_outdate(outputs, gg_text_format("%s/" GG_RESULTS_NAME, made->folder), err));
    GG_TRY(print_entries(made, files, err));

    made->request->shards = (size_t)run->shards;
    for (size_t n = 0; n < made->entry_count; n++)
        ++*(made->entries[n]->kind == GG_RECORD_OK ? &made->request->ok : &made->request->failed);
    return gg_outputs_commit(outputs, err);
}

gridgen_status gg_table_write(gg_table_request *request, gridgen_error *err)
{
    /* The lock comes second, so that shards that are still running are named as missing. */
    table made = {.request = request, .folder = request->folder};
    gg_outputs outputs = {0};
    int lock = -1;
    gridgen_status status = gather(&made, err);
    if (status == GRIDGEN_OK && request->is_merge)
        status = gg_folder_lock_all(made.folder, &lock, err);
    if (status == GRIDGEN_OK && request->is_merge)
        status = gg_folder_remove_leftovers(made.folder, &made.history, NULL, err);
    if (status == GRIDGEN_OK && request->is_merge && made.run->slice)
        status = check_trajectories(&made, err);
    if (status == GRIDGEN_OK)
        status = write_files(&made, &outputs, err);
    gg_outputs_free(&outputs);
    if (lock >= 0)
        close(lock);
    free(made.entries);
    free(made.is_due);
    gg_history_free(&made.history);
    return status;
}
