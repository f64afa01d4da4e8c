/* The output folder: who may work in it, and what a killed run has left there. */
#ifndef GG_BATCH_FOLDER_H
#define GG_BATCH_FOLDER_H

#include "batch/history.h"
#include "batch/names.h"
#include "job/settings.h"

/* Makes the folder, and locks it for one shard. That is refused if the shard is running already, or
 * if running shards divide the work differently: by another count, or from inputs with another
 * hash than `list`. `*lock` is a descriptor to close afterwards, or -1. The kernel releases the
 * lock when the process dies. */
gridgen_status gg_folder_lock_shard(const char *folder, gg_shard shard, uint64_t list, int *lock,
                                    gridgen_error *err);

/* The same for a process that needs the folder to itself. */
gridgen_status gg_folder_lock_all(const char *folder, int *lock, gridgen_error *err);

/* Removes the temporary files that a killed run has left of the table and of the history's stems.
 * Those that another shard of the present `run` may be writing stay. `run` is NULL for a merge.
 * The caller holds a lock. */
gridgen_status gg_folder_remove_leftovers(const char *folder, const gg_history *history,
                                          const gg_settings *run, gridgen_error *err);

/* True if every file that the record lists is there, with its size. */
bool gg_folder_has_files(const char *folder, const gg_record *record);

#endif
