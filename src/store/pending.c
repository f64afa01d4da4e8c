#include "store/pending.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

/* Held while a temporary file comes or goes, so that the list always matches the disk. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gg_pending *unfinished;

static char *temporary_name(const char *target)
{
    const int longest_name = 200; /* leaves room for the suffix within NAME_MAX */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    unsigned tag = (unsigned)now.tv_nsec ^ (unsigned)getpid() * 2654435761u;
    int kept = (int)(gg_path_name(target) - target) + longest_name;
    return gg_text_format("%.*s.%08x" GG_PENDING_SUFFIX, kept, target, tag);
}

size_t gg_pending_target_length(const char *name)
{
    const size_t length = strlen(name), ending_length = strlen(".01234567" GG_PENDING_SUFFIX);
    if (length <= ending_length)
        return 0;
    const char *ending = name + length - ending_length;
    const bool is_temporary = ending[0] == '.' && strspn(ending + 1, "0123456789abcdef") == 8 &&
                              strcmp(ending + 9, GG_PENDING_SUFFIX) == 0;
    return is_temporary ? length - ending_length : 0;
}

static gridgen_status choose_target(gg_pending *file, gridgen_error *err)
{
    const char *path = file->path;
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (!exists && errno == ENAMETOOLONG)
        return gg_bad_input(err, "%s: the name is too long; choose a shorter output", path);
    if (*gg_path_name(path) == '\0' || (exists && !S_ISREG(info.st_mode)))
        return gg_bad_input(err, "%s: this is a folder or a device; give the output a file's name",
                            path);
    if (exists &&
        (gg_path_same_file(path, "/dev/stdout") || gg_path_same_file(path, "/dev/stderr")))
        return gg_bad_input(
            err, "%s: gridgen's messages go there; give the output a file of its own", path);
    file->replaces_file = exists;
    file->target = exists ? realpath(path, NULL) : strdup(path);
    return file->target ? gg_disk_make_folders(file->target, path, err)
                        : gg_cannot_write(file->path, errno, err);
}

gridgen_status gg_pending_prepare(gg_pending *file, const char *path, uint64_t bytes,
                                  gridgen_error *err)
{
    *file = (gg_pending){.path = path};
    GG_TRY(choose_target(file, err));
    return gg_disk_check_space(file->path, bytes, err);
}

gridgen_status gg_pending_create(gg_pending *file, gg_file_creator *create, void *context,
                                 gridgen_error *err)
{
    file->temporary = temporary_name(file->target);
    if (!file->temporary)
        return gg_out_of_memory(err);

    pthread_mutex_lock(&lock);
    file->next = unfinished;
    unfinished = file;
    bool is_created = create(file->temporary, context);
    int cause = errno;
    pthread_mutex_unlock(&lock);
    return is_created ? GRIDGEN_OK : gg_cannot_write(file->path, cause, err);
}

static bool open_stream(const char *temporary, void *file)
{
    return (((gg_pending *)file)->stream = fopen(temporary, "wxe")) != NULL;
}

gridgen_status gg_pending_open(gg_pending *file, const char *path, uint64_t bytes,
                               gridgen_error *err)
{
    GG_TRY(gg_pending_prepare(file, path, bytes, err));
    return gg_pending_create(file, open_stream, file, err);
}

gridgen_status gg_pending_check(const gg_pending *file, gridgen_error *err)
{
    return ferror(file->stream) ? gg_cannot_write(file->path, errno, err) : GRIDGEN_OK;
}

static bool close_stream(gg_pending *file)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    bool is_whole = !stream || !ferror(stream);
    return (!stream || fclose(stream) == 0) && is_whole;
}

gridgen_status gg_pending_start_sync(gg_pending *file, gridgen_error *err)
{
    if (!close_stream(file))
        return gg_cannot_write(file->path, errno, err);
    const int descriptor = open(file->temporary, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) { /* only advice: gg_pending_sync reports what fails */
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(descriptor);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_pending_sync(gg_pending *file, gridgen_error *err)
{
    if (!close_stream(file) ||
        (file->temporary && !file->is_synced && !gg_disk_sync(file->temporary)))
        return gg_cannot_write(file->path, errno, err);
    file->is_synced = true;
    return GRIDGEN_OK;
}

/* With the lock held. */
static void forget(gg_pending *file)
{
    gg_pending **link = &unfinished;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    free(file->temporary);
    file->temporary = NULL;
}

/* Swaps the names where the filesystem can, so that take_back can restore the earlier file. */
static bool put_in_place_reversibly(gg_pending *file)
{
    file->holds_earlier =
        renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->target, RENAME_EXCHANGE) == 0;
    return file->holds_earlier || rename(file->temporary, file->target) == 0;
}

/* Restores the earlier file, or else removes the new one, which would not match the rest. */
static void take_back(const gg_pending *file)
{
    if (!file->holds_earlier || rename(file->temporary, file->target) != 0)
        unlink(file->target);
}

/* With the lock held. The first file is renamed last; until then the others can be taken back. */
static gridgen_status put_in_place(gg_pending *const *files, size_t count, gridgen_error *err)
{
    for (size_t n = count; n-- > 0;) {
        gg_pending *file = files[n];
        if (!file->temporary ||
            (n > 0 ? put_in_place_reversibly(file) : rename(file->temporary, file->target) == 0))
            continue;
        gridgen_status status = gg_cannot_write(file->path, errno, err);
        while (++n < count)
            if (files[n]->temporary)
                take_back(files[n]);
        return status;
    }
    return GRIDGEN_OK;
}

gridgen_status gg_pending_commit(gg_pending *const *files, size_t count, gridgen_error *err)
{
    bool replaces_any = false;
    for (size_t n = 0; n < count; n++) {
        if (!close_stream(files[n]))
            return gg_cannot_write(files[n]->path, errno, err);
        replaces_any |= files[n]->replaces_file;
    }
    for (size_t n = 0; replaces_any && n < count; n++)
        GG_TRY(gg_pending_sync(files[n], err));

    pthread_mutex_lock(&lock);
    gridgen_status status = put_in_place(files, count, err);
    for (size_t n = 0; status == GRIDGEN_OK && n < count; n++) {
        if (files[n]->holds_earlier)
            unlink(files[n]->temporary);
        if (files[n]->temporary)
            forget(files[n]);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void gg_pending_discard(gg_pending *file)
{
    close_stream(file);
    if (file->temporary) {
        pthread_mutex_lock(&lock);
        unlink(file->temporary);
        forget(file);
        pthread_mutex_unlock(&lock);
    }
    free(file->target);
    *file = (gg_pending){0};
}

void gg_pending_abandon_all(void)
{
    pthread_mutex_lock(&lock);
    for (const gg_pending *file = unfinished; file; file = file->next)
        unlink(file->temporary);
}
