/* What all the journals of a folder say, taken together. The rows stay in the mapped files, so
 * memory grows only with the number of frameworks. */
#ifndef GG_BATCH_HISTORY_H
#define GG_BATCH_HISTORY_H

#include "batch/record.h"

/* Within a mapped journal. */
typedef struct {
    const char *text; /* NULL for none */
    size_t length;
    int64_t run;
} gg_line;

/* One stem of the output folder, and the framework that it belongs to. A file that is taken by
 * frames has one, and so has each frame. */
typedef struct gg_entry {
    char *stem, *source;
    uint64_t input, settings; /* these four as in its latest record */
    gg_record_kind kind;
    gg_line latest;
    gg_line on_disk; /* the latest `start` or `ok`: an error leaves the files as they were */
    int64_t frame;   /* -1 for a file */
    const struct gg_entry *last_frame; /* of a file: the highest that has a record */
    int64_t source_run; /* of the record, its own or a frame's, that `source` is from */
    size_t turn;        /* decides its shard; see gg_shard_has */
    bool is_taken;      /* no further input may get this stem */
    bool is_input;      /* of this run, and so it has a `turn` */
} gg_entry;

/* One shard's journal. */
typedef struct {
    void *map;
    size_t size;
    gg_record run, list; /* the last of each kind */
    bool has_ended;      /* that run has its `end` record */
} gg_shard_history;

/* Start from {0}. */
typedef struct {
    gg_shard_history *shards;
    size_t shard_count, shard_capacity;
    gg_entry **entries;
    size_t entry_count, entry_capacity;
    int64_t highest_run;
    void *by_stem, *by_source; /* search trees of the entries */
} gg_history;

/* A folder without journals has an empty history. The caller frees it, after a failure too. */
gridgen_status gg_history_load(gg_history *history, const char *folder, gridgen_error *err);

/* The record that began the latest run of any shard, or NULL. */
const gg_record *gg_history_latest_run(const gg_history *history);

/* A file's entry, or NULL. Stems match in any letter case, as on some filesystems. */
gg_entry *gg_history_find_stem(const gg_history *history, const char *stem);
gg_entry *gg_history_find_source(const gg_history *history, const char *source);

/* The entry of a file's frame, or NULL. */
gg_entry *gg_history_find_frame(const gg_history *history, const gg_entry *file, size_t frame);

/* The file's entry for the first `length` bytes of `stem`, which is added if need be; NULL without
 * memory. */
gg_entry *gg_history_find_or_add(gg_history *history, const char *stem, size_t length);

/* Lines that have been looked at count as the process's memory. This gives them back to the page
 * cache; they can still be read, by any thread and at any time. */
void gg_history_drop_pages(const gg_history *history);

enum { GG_RESIDENT_LINES = 2048 }; /* about as many are looked at between two such calls */

void gg_history_free(gg_history *history);

#endif
