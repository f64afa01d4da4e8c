/* What the files in a batch's folder are called. gridgen-output(5) describes them. */
#ifndef GG_BATCH_NAMES_H
#define GG_BATCH_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GG_STATE_FOLDER ".gridgen"
#define GG_JOURNAL_EXTENSION ".jsonl"

#define GG_TABLE_NAME "summary.csv"
#define GG_SETTINGS_NAME "settings.json"
#define GG_RESULTS_NAME "results.jsonl"

/* True for those three, which belong to the whole batch and not to one framework. */
bool gg_is_summary_name(const char *name);

/* A frame's stem is its file's, a dot and its number. */
#define GG_FRAME_STEM "%s.%zu"

/* The number in a stem of that form, or else -1. Where there is one, `*length` gets the length of
 * the file's stem. Either argument may be NULL. */
int64_t gg_frame_of_stem(const char *stem, size_t *length);

/* True if `stem` ends in ".probe_N", as only the names of blocking files should. */
bool gg_ends_in_probe(const char *stem);

#endif
