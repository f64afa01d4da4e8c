#include "batch/history.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/names.h"

/* Frames and files are kept apart, since md.1 may be the stem of frame 1 of md.xyz and also of the
 * file md.1.xyz. */
static int compare_stems(const void *left, const void *right)
{
    const gg_entry *a = left, *b = right;
    const int order = (a->frame >= 0) - (b->frame >= 0);
    return order ? order : strcasecmp(a->stem, b->stem);
}

static int compare_sources(const void *a, const void *b)
{
    return strcmp(((const gg_entry *)a)->source, ((const gg_entry *)b)->source);
}

static gg_entry *find(const gg_history *history, const char *stem, int64_t frame)
{
    gg_entry **found =
        tfind(&(gg_entry){.stem = (char *)stem, .frame = frame}, &history->by_stem, compare_stems);
    return found ? *found : NULL;
}

gg_entry *gg_history_find_stem(const gg_history *history, const char *stem)
{
    return find(history, stem, -1);
}

gg_entry *gg_history_find_source(const gg_history *history, const char *source)
{
    gg_entry **found =
        tfind(&(gg_entry){.source = (char *)source}, &history->by_source, compare_sources);
    return found ? *found : NULL;
}

static gg_entry *add(gg_history *history, const char *stem, int64_t frame)
{
    size_t needed = history->entry_count + 1;
    if (needed > history->entry_capacity &&
        !gg_array_grow(&history->entries, &history->entry_capacity, needed, sizeof(gg_entry *)))
        return NULL;
    gg_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return NULL;
    history->entries[history->entry_count++] = entry;
    *entry = (gg_entry){.stem = strdup(stem), .frame = frame};
    return entry->stem && tsearch(entry, &history->by_stem, compare_stems) ? entry : NULL;
}

gg_entry *gg_history_find_or_add(gg_history *history, const char *stem, size_t length)
{
    char copy[NAME_MAX + 1];
    snprintf(copy, sizeof copy, "%.*s", length < NAME_MAX ? (int)length : NAME_MAX, stem);
    gg_entry *entry = gg_history_find_stem(history, copy);
    return entry ? entry : add(history, copy, -1);
}

gg_entry *gg_history_find_frame(const gg_history *history, const gg_entry *file, size_t frame)
{
    char stem[NAME_MAX + 1];
    snprintf(stem, sizeof stem, GG_FRAME_STEM, file->stem, frame);
    return find(history, stem, (int64_t)frame);
}

static bool note_source(gg_entry *entry, const gg_record *record)
{
    if (record->run < entry->source_run)
        return true;
    entry->source_run = record->run;
    if (entry->source && strcmp(entry->source, record->source) == 0)
        return true;
    free(entry->source);
    entry->source = strdup(record->source);
    return entry->source != NULL;
}

/* The frame's entry, or NULL without memory. Its file gets one too. */
static gg_entry *note_frame(gg_history *history, const gg_record *record)
{
    size_t length = 0;
    gg_frame_of_stem(record->stem, &length);
    gg_entry *entry = find(history, record->stem, record->frame);
    entry = entry ? entry : add(history, record->stem, record->frame);
    gg_entry *file = entry ? gg_history_find_or_add(history, record->stem, length) : NULL;
    if (file && (!file->last_frame || entry->frame > file->last_frame->frame))
        file->last_frame = entry;
    return file && note_source(file, record) ? entry : NULL;
}

/* Journals are read in any order; the run numbers say which record is the later. */
static bool note_framework(gg_history *history, const gg_record *record, gg_line line)
{
    gg_entry *entry = record->has_frame
                          ? note_frame(history, record)
                          : gg_history_find_or_add(history, record->stem, strlen(record->stem));
    if (!entry)
        return false;
    if (record->kind != GG_RECORD_ERROR && line.run >= entry->on_disk.run)
        entry->on_disk = line;
    if (line.run < entry->latest.run)
        return true;
    entry->latest = line;
    entry->kind = record->kind;
    entry->input = record->input;
    entry->settings = record->settings;
    return note_source(entry, record);
}

static void move_record(gg_record *kept, gg_record *record)
{
    gg_record_free(kept);
    *kept = *record;
    *record = (gg_record){0};
}

static gridgen_status note_record(gg_history *history, gg_shard_history *shard, gg_record *record,
                                  gg_line line, gridgen_error *err)
{
    line.run = record->run;
    if (record->kind != GG_RECORD_NONE && record->run > history->highest_run)
        history->highest_run = record->run;
    switch (record->kind) {
    case GG_RECORD_NONE:
        return GRIDGEN_OK;
    case GG_RECORD_RUN:
        move_record(&shard->run, record);
        shard->has_ended = false;
        return GRIDGEN_OK;
    case GG_RECORD_LIST:
        move_record(&shard->list, record);
        return GRIDGEN_OK;
    case GG_RECORD_END:
        shard->has_ended = record->run == shard->run.run;
        return GRIDGEN_OK;
    default:
        return note_framework(history, record, line) ? GRIDGEN_OK : gg_out_of_memory(err);
    }
}

void gg_history_drop_pages(const gg_history *history)
{
    for (size_t n = 0; n < history->shard_count; n++)
        if (history->shards[n].map)
            madvise(history->shards[n].map, history->shards[n].size, MADV_DONTNEED);
}

static gridgen_status replay(gg_history *history, gg_shard_history *shard, gridgen_error *err)
{
    const char *text = shard->map;
    gridgen_status status = GRIDGEN_OK;
    for (size_t at = 0, count = 1; status == GRIDGEN_OK && at < shard->size; count++) {
        const char *end = memchr(text + at, '\n', shard->size - at);
        gg_line line = {text + at, (end ? (size_t)(end - text) : shard->size) - at, 0};
        gg_record record;
        status = gg_record_parse(line.text, line.length, &record, err);
        if (status == GRIDGEN_OK)
            status = note_record(history, shard, &record, line, err);
        gg_record_free(&record);
        at += line.length + 1;
        if (count % GG_RESIDENT_LINES == 0 || at >= shard->size)
            madvise(shard->map, shard->size, MADV_DONTNEED);
    }
    return status;
}

static gridgen_status map_journal(gg_shard_history *shard, int folder, const char *name,
                                  gridgen_error *err)
{
    int descriptor = openat(folder, name, O_RDONLY | O_CLOEXEC);
    struct stat info;
    void *map = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &info) == 0)
        map = info.st_size ? mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                           : NULL;
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (map == MAP_FAILED)
        return gg_system_error(err, "cannot read it: %s", strerror(cause));
    *shard = (gg_shard_history){.map = map, .size = (size_t)info.st_size};
    return GRIDGEN_OK;
}

static gridgen_status load_journal(gg_history *history, int folder, const char *name,
                                   gridgen_error *err)
{
    if (!gg_array_reserve(history->shards, history->shard_capacity, history->shard_count + 1))
        return gg_out_of_memory(err);
    GG_TRY(map_journal(&history->shards[history->shard_count], folder, name, err));
    return replay(history, &history->shards[history->shard_count++], err);
}

static gridgen_status load_journals(gg_history *history, const char *path, gridgen_error *err)
{
    DIR *folder = opendir(path);
    if (!folder && (errno == ENOENT || errno == ENOTDIR))
        return GRIDGEN_OK;
    gridgen_status status = GRIDGEN_OK;
    for (const struct dirent *file;
         folder && status == GRIDGEN_OK && (errno = 0, file = readdir(folder));) {
        if (strcmp(gg_path_extension(file->d_name), GG_JOURNAL_EXTENSION) == 0)
            status = load_journal(history, dirfd(folder), file->d_name, err);
        if (status != GRIDGEN_OK)
            gg_error_prefix(err, "%s/%s", path, file->d_name);
    }
    if (status == GRIDGEN_OK && errno != 0)
        status = gg_system_error(err, "%s: cannot read it: %s", path, strerror(errno));
    if (folder)
        closedir(folder);
    return status;
}

/* A source that has had several stems is found under its latest. */
static gridgen_status index_sources(gg_history *history, gridgen_error *err)
{
    for (size_t n = 0; n < history->entry_count; n++) {
        gg_entry *entry = history->entries[n];
        if (entry->frame >= 0)
            continue;
        gg_entry **slot = tsearch(entry, &history->by_source, compare_sources);
        if (!slot)
            return gg_out_of_memory(err);
        if (entry->source_run > (*slot)->source_run)
            *slot = entry;
    }
    return GRIDGEN_OK;
}

gridgen_status gg_history_load(gg_history *history, const char *folder, gridgen_error *err)
{
    char *path = gg_text_format("%s/" GG_STATE_FOLDER, folder);
    gridgen_status status = path ? load_journals(history, path, err) : gg_out_of_memory(err);
    free(path);
    return status == GRIDGEN_OK ? index_sources(history, err) : status;
}

/* Shards that start together get one number. */
static bool is_later(const gg_record *a, const gg_record *b)
{
    return a->run != b->run ? a->run > b->run : a->shard > b->shard;
}

const gg_record *gg_history_latest_run(const gg_history *history)
{
    const gg_record *latest = NULL;
    for (size_t n = 0; n < history->shard_count; n++) {
        const gg_record *run = &history->shards[n].run;
        if (run->kind == GG_RECORD_RUN && (!latest || is_later(run, latest)))
            latest = run;
    }
    return latest;
}

/* For tdestroy: the trees do not own the entries. */
static void keep_entry(void *entry)
{
    (void)entry;
}

void gg_history_free(gg_history *history)
{
    tdestroy(history->by_stem, keep_entry);
    tdestroy(history->by_source, keep_entry);
    for (size_t n = 0; n < history->entry_count; n++) {
        free(history->entries[n]->stem);
        free(history->entries[n]->source);
        free(history->entries[n]);
    }
    for (size_t n = 0; n < history->shard_count; n++) {
        gg_shard_history *shard = &history->shards[n];
        gg_record_free(&shard->run);
        gg_record_free(&shard->list);
        if (shard->map)
            munmap(shard->map, shard->size);
    }
    free(history->entries);
    free(history->shards);
    *history = (gg_history){0};
}
