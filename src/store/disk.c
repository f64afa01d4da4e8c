#include "store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

gridgen_status gg_cannot_write(const char *path, int cause, gridgen_error *err)
{
    bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return gg_system_error(err, "%s: cannot write it: %s; %s", path,
                           cause ? strerror(cause) : "the write failed",
                           is_full ? "free some space, or write less or elsewhere"
                                   : "check the folder, or choose another output");
}

gridgen_status gg_disk_make_folders(char *file, const char *shown, gridgen_error *err)
{
    for (char *slash = strchr(file + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        /* "new/../a.cif" passes the check against inputs only because "new" is not there yet. */
        bool leads_back = strstr(slash, "/../") != NULL;
        *slash = '\0';
        bool exists =
            access(file, F_OK) == 0 || (!leads_back && (mkdir(file, 0777) == 0 || errno == EEXIST));
        *slash = '/';
        if (!exists && leads_back)
            return gg_bad_input(err,
                                "%s: going back out of a missing folder could overwrite an "
                                "input; write the path without \"..\"",
                                shown);
        if (!exists)
            return gg_cannot_write(shown, errno, err);
    }
    return GRIDGEN_OK;
}

/* Some network filesystems report no size at all; a write there fails in its own time. */
double gg_disk_free_bytes(const char *path)
{
    char nearest[PATH_MAX]; /* the longest part of the path that exists */
    snprintf(nearest, sizeof nearest, "%s%s", path[0] == '/' ? "/." : "./", path);
    struct statvfs disk;
    while (statvfs(nearest, &disk) != 0) {
        char *slash = strrchr(nearest, '/');
        if (!slash)
            return INFINITY;
        *slash = '\0';
    }
    return disk.f_blocks > 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

gridgen_status gg_disk_check_space(const char *path, uint64_t bytes, gridgen_error *err)
{
    double available = gg_disk_free_bytes(path);
    if ((double)bytes > available)
        return gg_system_error(
            err,
            "%s: it needs %.3g GB, over the limit of the %.3g GB of free disk space; "
            "free some, or write less or elsewhere",
            path, (double)bytes / 1e9, available / 1e9);
    return GRIDGEN_OK;
}

bool gg_disk_write_at(int descriptor, const void *bytes, size_t size, off_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(descriptor, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* A filesystem that has nothing to sync may say EINVAL. */
bool gg_disk_sync(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool is_synced = fdatasync(descriptor) == 0 || errno == EINVAL;
    const int cause = errno;
    close(descriptor);
    errno = cause;
    return is_synced;
}
