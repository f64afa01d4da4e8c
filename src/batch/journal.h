/* A shard's journal. It only ever grows, by whole lines, so other shards may read it meanwhile. */
#ifndef GG_BATCH_JOURNAL_H
#define GG_BATCH_JOURNAL_H

#include <stdio.h>

#include "batch/record.h"
#include "job/settings.h"

/* Start from {0}. */
typedef struct {
    char *path;
    FILE *stream;
    int cause; /* the errno of the write that failed, for every worker that comes after it */
} gg_journal;

/* The caller holds the shard's lock, and closes `journal`, after a failure too. */
gridgen_status gg_journal_open(gg_journal *journal, const char *folder, gg_shard shard,
                               gridgen_error *err);

/* On return the line is with the kernel, and outlives the process. Any thread may call it. */
gridgen_status gg_journal_append(gg_journal *journal, const gg_record *record, gridgen_error *err);

/* The same for a line from gg_record_format. */
gridgen_status gg_journal_append_line(gg_journal *journal, const char *line, gridgen_error *err);

/* Waits until the lines are on the disk, where other machines see them. */
gridgen_status gg_journal_sync(gg_journal *journal, gridgen_error *err);

void gg_journal_close(gg_journal *journal);

#endif
