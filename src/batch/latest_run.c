#include "batch/latest_run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "batch/folder.h"
#include "batch/hash.h"
#include "batch/inputs.h"

/* False if the entry, which may be NULL, has no record for the latest run. */
static bool add_entry(gg_latest_run *latest, gg_entry *entry, size_t turn)
{
    if (!entry || (entry->kind != GG_RECORD_OK && entry->kind != GG_RECORD_ERROR) ||
        entry->settings != latest->run->settings)
        return false;
    if (!entry->is_taken)
        latest->entries[latest->entry_count++] = entry;
    entry->is_taken = true;
    entry->turn = turn;
    return true;
}

/* Adds the shard's frames of the file that is number `input` among the sources. `range` is the
 * first frame, and its next item their count. A file without a frame is one error row. */
static bool add_frames(gg_latest_run *latest, gg_entry *file, size_t input, const cJSON *range,
                       gg_shard shard)
{
    const size_t count = (size_t)range->next->valuedouble;
    if (count == 0)
        return add_entry(latest, file, (size_t)shard.index);
    size_t frame = (size_t)range->valuedouble;
    for (size_t n = 0; n < count; n++, frame += (size_t)llabs(latest->slice.step)) {
        const size_t turn = gg_frame_turn(input, frame, latest->slice);
        if (gg_shard_has(shard, turn) &&
            !add_entry(latest, file ? gg_history_find_frame(&latest->history, file, frame) : NULL,
                       turn))
            return false;
    }
    return true;
}

/* True if the shard's last run has ended, and had the inputs and settings of the `wanted` run. */
static bool has_finished(const gg_shard_history *shard, const gg_record *wanted)
{
    const gg_record *run = &shard->run, *list = &shard->list;
    return shard->has_ended && run->kind == GG_RECORD_RUN && list->kind == GG_RECORD_LIST &&
           run->shards == wanted->shards && run->settings == wanted->settings &&
           run->list == wanted->list && list->list == wanted->list;
}

/* Adds the frameworks of a finished shard. False if one of them lacks its record, as when a run
 * with other settings has redone it since. */
static bool add_shard(gg_latest_run *latest, const gg_shard_history *shard)
{
    const gg_shard own = {(int)shard->run.shard, (int)shard->run.shards, true};
    const cJSON *source, *range = shard->list.ranges ? shard->list.ranges->child : NULL;
    size_t input = 0;
    latest->sources = shard->list.sources;
    cJSON_ArrayForEach (source, shard->list.sources) {
        gg_entry *entry = gg_history_find_source(&latest->history, source->valuestring);
        if (latest->run->slice) {
            if (!range || !range->next || !add_frames(latest, entry, input++, range, own))
                return false;
            range = range->next->next;
        } else if (!add_entry(latest, entry, (size_t)own.index)) {
            return false;
        }
    }
    return true;
}

/* The shards that are due, as `sbatch --array` takes them: 1,4-6. False if there is none. */
static bool list_due_shards(const gg_latest_run *latest, char *ranges, size_t size)
{
    const int count = (int)latest->run->shards;
    size_t length = 0;
    for (int first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && latest->is_due[last + 1] == latest->is_due[first];)
            last++;
        if (!latest->is_due[first])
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

gridgen_status gg_latest_run_refuse_due(const gg_latest_run *latest, gridgen_error *err)
{
    char ranges[sizeof err->message / 2];
    if (!list_due_shards(latest, ranges, sizeof ranges))
        return GRIDGEN_OK;
    const char *outdated = latest->outdated;
    if (outdated)
        return gg_bad_input(err,
                            "%s: outdated shards of %d: %s; an input has changed or an output is "
                            "missing, as for %.300s; run them again",
                            latest->folder, (int)latest->run->shards, ranges, outdated);
    return gg_bad_input(err,
                        "%s: missing shards of %d: %s; run them to their end, with the inputs and "
                        "settings of the latest run",
                        latest->folder, (int)latest->run->shards, ranges);
}

static int compare_sources(const void *left, const void *right)
{
    const gg_entry *a = *(gg_entry *const *)left, *b = *(gg_entry *const *)right;
    const int order = strcmp(a->source, b->source);
    return order ? order : (a->frame > b->frame) - (a->frame < b->frame);
}

gridgen_status gg_latest_run_load(gg_latest_run *latest, const char *folder, gridgen_error *err)
{
    latest->folder = folder;
    gg_history *history = &latest->history;
    GG_TRY(gg_history_load(history, latest->folder, err));
    latest->run = gg_history_latest_run(history);
    if (!latest->run)
        return gg_bad_input(err, "%s: no batch has run here; name the folder that was its output",
                            latest->folder);
    if (latest->run->slice)
        GG_TRY(gg_at(gg_slice_read(latest->run->slice, &latest->slice, err), latest->folder, err));
    latest->is_due = calloc((size_t)latest->run->shards, sizeof *latest->is_due);
    latest->entries = calloc(history->entry_count + 1, sizeof(gg_entry *));
    if (!latest->is_due || !latest->entries)
        return gg_out_of_memory(err);
    for (int64_t shard = 0; shard < latest->run->shards; shard++)
        latest->is_due[shard] = true;
    for (size_t n = 0; n < history->shard_count; n++)
        if (has_finished(&history->shards[n], latest->run) &&
            add_shard(latest, &history->shards[n]))
            latest->is_due[history->shards[n].run.shard] = false;
    qsort(latest->entries, latest->entry_count, sizeof(gg_entry *), compare_sources);
    return gg_latest_run_refuse_due(latest, err);
}

static void note_outdated(gg_latest_run *latest, size_t turn, const char *source)
{
    latest->is_due[turn % (size_t)latest->run->shards] = true;
    latest->outdated = source;
}

/* Walks a file's frames and the run's entries for it side by side. Those start at `*next`, which
 * moves past them. `file` is NULL if it cannot be read from here, and then nothing is outdated. */
static gridgen_status compare_frames(gg_latest_run *latest, gridgen_frames *file,
                                     const char *source, size_t input, size_t *next,
                                     gridgen_error *err)
{
    for (bool has_more = true; has_more;) {
        gridgen_frame *frame = NULL;
        if (file)
            GG_TRY(gridgen_frames_next(NULL, file, &frame, err));
        has_more = frame != NULL;
        bool is_known = false;
        for (; *next < latest->entry_count; ++*next) {
            const gg_entry *entry = latest->entries[*next];
            if (strcmp(entry->source, source) > 0 ||
                (frame && entry->frame > (int64_t)frame->number))
                break;
            is_known = frame && entry->frame == (int64_t)frame->number &&
                       entry->input == gg_hash_frame(frame);
            /* An error row for the whole file still holds if the file still has no frame. */
            if (file && !is_known && (frame || entry->frame >= 0))
                note_outdated(latest, entry->turn, source);
        }
        if (frame && !is_known)
            note_outdated(latest, gg_frame_turn(input, frame->number, latest->slice), source);
        gridgen_frame_free(frame);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_latest_run_check_frames(gg_latest_run *latest, gridgen_error *err)
{
    gridgen_options *options = gridgen_options_new(NULL);
    const char *format = latest->run->format;
    gridgen_status status = options ? GRIDGEN_OK : gg_out_of_memory(err);
    if (options && format && *format)
        status = gridgen_options_set(options, "format", format, err);
    size_t input = 0, next = 0;
    for (const cJSON *item = latest->sources->child; item && status == GRIDGEN_OK;
         item = item->next) {
        const char *source = item->valuestring;
        gridgen_frames *file = NULL;
        if (!gg_is_standard_input(source) && gg_file_unpacked_size(source) > 0)
            status = gridgen_frames_open(source, latest->run->slice, options, &file, err);
        if (status != GRIDGEN_OUT_OF_MEMORY)
            status = compare_frames(latest, file, source, input++, &next, err);
        gridgen_frames_free(file);
    }
    gridgen_options_free(options);
    return status;
}

/* An input that cannot be found from here does not count as changed. */
void gg_latest_run_check_entry(gg_latest_run *latest, const gg_entry *entry,
                               const gg_record *record)
{
    uint64_t hash;
    if (!gg_folder_has_files(latest->folder, record) ||
        (!latest->run->slice &&
         gg_hash_file(record->source, &hash, &(gridgen_error){0}) == GRIDGEN_OK &&
         hash != record->input))
        note_outdated(latest, entry->turn, entry->source);
}

void gg_latest_run_free(gg_latest_run *latest)
{
    free(latest->entries);
    free(latest->is_due);
    gg_history_free(&latest->history);
}
