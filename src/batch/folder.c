#include "batch/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/hash.h"
#include "batch/inputs.h"
#include "store/block.h"
#include "store/pending.h"

/* The locks are fcntl's, which network filesystems share between machines, on the bytes of one
 * empty file. A shard has a write lock on the byte of its index. It also has a read lock on one
 * byte from FIRST_DIVISION on, chosen by a hash of the inputs and the shard count. So a lock on any
 * other byte there shows a run that divides the work differently. */
enum { FIRST_DIVISION = 1 << 20, DIVISION_BITS = 30, TO_THE_END = 0 };

static gridgen_status open_lock(const char *folder, int *lock, gridgen_error *err)
{
    *lock = -1;
    struct stat info;
    if (stat(folder, &info) == 0 && !S_ISDIR(info.st_mode))
        return gg_bad_input(err, "%s: this is a file; give a batch a folder for its output",
                            folder);
    char *file = gg_text_format("%s/" GG_STATE_FOLDER "/lock", folder);
    gridgen_status status = file ? gg_disk_make_folders(file, folder, err) : gg_out_of_memory(err);
    if (status == GRIDGEN_OK && (*lock = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
        status = gg_cannot_write(folder, errno, err);
    free(file);
    return status;
}

/* With F_SETLK it takes the bytes; with F_GETLK it only asks whether it could. */
static gridgen_status try_lock(int lock, int action, short type, off_t start, off_t length,
                               const char *obstacle, gridgen_error *err)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    if (fcntl(lock, action, &range) == 0) {
        if (action == F_SETLK || range.l_type == F_UNLCK)
            return GRIDGEN_OK;
    } else if (errno != EAGAIN && errno != EACCES) {
        return gg_system_error(err, "cannot lock it: %s; choose a filesystem that has locks",
                               strerror(errno));
    }
    return gg_bad_input(err, "%s; wait for it to end, or stop it", obstacle);
}

/* A shard takes its division's byte before it tests the others, so of two runs that start at the
 * same time and differ, at most one goes on. */
static gridgen_status lock_shard(int lock, gg_shard shard, uint64_t list, gridgen_error *err)
{
    const char *same = "another batch is already at work on this folder and shard";
    const char *other = "another batch, with other inputs or another shard count, or a merge, is "
                        "already at work on this folder";
    const unsigned char count[] = {shard.count >> 8, shard.count & 0xFF};
    uint64_t hash = gg_hash_bytes(list, count, sizeof count) % ((uint64_t)1 << DIVISION_BITS);
    off_t division = FIRST_DIVISION + 1 + (off_t)hash;
    GG_TRY(try_lock(lock, F_SETLK, F_RDLCK, division, 1, other, err));
    GG_TRY(try_lock(lock, F_GETLK, F_WRLCK, FIRST_DIVISION, division - FIRST_DIVISION, other, err));
    GG_TRY(try_lock(lock, F_GETLK, F_WRLCK, division + 1, TO_THE_END, other, err));
    return try_lock(lock, F_SETLK, F_WRLCK, shard.index, 1, same, err);
}

gridgen_status gg_folder_lock_shard(const char *folder, gg_shard shard, uint64_t list, int *lock,
                                    gridgen_error *err)
{
    GG_TRY(open_lock(folder, lock, err));
    return gg_at(lock_shard(*lock, shard, list, err), folder, err);
}

gridgen_status gg_folder_lock_all(const char *folder, int *lock, gridgen_error *err)
{
    GG_TRY(open_lock(folder, lock, err));
    gridgen_status status = try_lock(*lock, F_SETLK, F_WRLCK, 0, TO_THE_END,
                                     "a batch or merge is still at work on this folder", err);
    return gg_at(status, folder, err);
}

bool gg_folder_has_files(const char *folder, const gg_record *record)
{
    const cJSON *file;
    cJSON_ArrayForEach (file, record->files) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s%s", folder, record->stem, file->string);
        struct stat info;
        if (stat(path, &info) != 0 || (double)info.st_size != file->valuedouble)
            return false;
    }
    return true;
}

static void cut_extension(char *name)
{
    name[gg_path_stem_end(name)] = '\0';
}

/* Cuts the name of an output, such as STEM.h5, STEM.probe_0.block or STEM.CH4.block, to STEM. */
static void cut_to_stem(char *name, const gg_history *history)
{
    const bool is_blocking_file = strcmp(gg_path_extension(name), GG_BLOCK_EXTENSION) == 0;
    cut_extension(name);
    /* A guest's name starts with a letter, unlike a frame's number. */
    const char *ending = gg_path_extension(name);
    const bool ends_in_guest = is_blocking_file && ending[0] && gg_is_letter(ending[1]) &&
                               !gg_history_find_stem(history, name);
    if (ends_in_guest || gg_ends_in_probe(name))
        cut_extension(name);
}

/* Whether the temporary files of `stem` are a batch's, and no other shard of `run` may be writing
 * them. A stem such as md.1 may be that of a whole file, or of frame 1 of the trajectory md. */
static bool is_abandoned_stem(const char *stem, const gg_history *history, const gg_settings *run)
{
    const gg_entry *file = gg_history_find_stem(history, stem), *trajectory = NULL;
    size_t length;
    const int64_t frame = gg_frame_of_stem(stem, &length);
    if (frame >= 0) {
        char trajectory_stem[NAME_MAX + 1];
        snprintf(trajectory_stem, sizeof trajectory_stem, "%.*s", (int)length, stem);
        trajectory = gg_history_find_stem(history, trajectory_stem);
    }
    if (run && gg_settings_has_frames(run) && trajectory && trajectory->is_input)
        return gg_shard_has(run->shard,
                            gg_frame_turn(trajectory->turn, (size_t)frame, run->frames.slice));
    if (run && !gg_settings_has_frames(run) && file && file->is_input)
        return gg_shard_has(run->shard, file->turn);
    return file || (trajectory && trajectory->last_frame); /* only earlier runs had it */
}

static bool is_leftover(const char *file, const gg_history *history, const gg_settings *run)
{
    const size_t length = gg_pending_target_length(file);
    if (length == 0)
        return false;
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, file);
    if (gg_is_summary_name(name))
        return true;
    cut_to_stem(name, history);
    return is_abandoned_stem(name, history, run);
}

gridgen_status gg_folder_remove_leftovers(const char *folder, const gg_history *history,
                                          const gg_settings *run, gridgen_error *err)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *file; listing && (errno = 0, file = readdir(listing));)
        if (is_leftover(file->d_name, history, run) &&
            unlinkat(dirfd(listing), file->d_name, 0) != 0 && errno != ENOENT)
            break;
    int cause = errno;
    if (listing)
        closedir(listing);
    return cause ? gg_cannot_write(folder, cause, err) : GRIDGEN_OK;
}
