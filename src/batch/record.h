/* One line of a journal, as gridgen-output(5) describes it. Nothing here touches a file. */
#ifndef GG_BATCH_RECORD_H
#define GG_BATCH_RECORD_H

#include <stdint.h>

#include "base/json.h"

enum { GG_JOURNAL_VERSION = 2 };

typedef enum {
    GG_RECORD_NONE,  /* a torn or damaged line, or a kind from a later release */
    GG_RECORD_RUN,   /* a run of this shard begins */
    GG_RECORD_LIST,  /* the shard's inputs */
    GG_RECORD_START, /* a framework's files are about to be replaced */
    GG_RECORD_OK,
    GG_RECORD_ERROR,
    GG_RECORD_END, /* the run has dealt with every input */
} gg_record_kind;

/* Each kind has only some members. Pointers are borrowed, from `document` if there is one. */
typedef struct {
    gg_record_kind kind;
    int64_t run; /* higher than that of any run before it in the folder */
    int64_t version, shard, shards;
    const char *backend;
    const char *columns;            /* the table's header from `atoms` on */
    const cJSON *paths;             /* texts: where each column's value is in a result */
    const char *config;             /* the text of settings.json; empty for none */
    int64_t has_results;            /* 1 if results.jsonl is wanted */
    int64_t has_stems;              /* 1 if the table has the column `stem` */
    uint64_t settings, list, input; /* hashes; `list` is of the sources of all shards */
    const char *slice, *format;     /* of a run over frames; otherwise NULL */
    const cJSON *sources;           /* texts */
    const cJSON *ranges;            /* for each source, its first frame and their count */
    bool has_frame;
    int64_t frame;
    const char *stem, *source;  /* `stem` names the outputs, and holds no slash */
    const char *name, *message; /* of an error, and in version 1 of a result too */
    const cJSON *files;         /* the size of each output, by its ending */
    const char *result;         /* JSON, within the line that was parsed; it does not end in NUL */
    int64_t result_bytes;
    const cJSON *rows; /* in version 1, instead: CSV under `columns`, a text for each probe */
    cJSON *document;
} gg_record;

/* Takes any bytes. Fails only without memory, or for a journal of a later version. The caller frees
 * `record`, after a failure too. */
gridgen_status gg_record_parse(const char *line, size_t length, gg_record *record,
                               gridgen_error *err);

/* A line without its newline that the caller frees, or NULL without memory. */
char *gg_record_format(const gg_record *record);

/* Safe on a zeroed struct. */
void gg_record_free(gg_record *record);

#endif
