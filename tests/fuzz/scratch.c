/* The files through which inputs reach the readers. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

static char folder[512];

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/gridgen-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return folder;
}

scratch_path scratch_name(const char *name)
{
    scratch_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", scratch_folder(), name);
    return path;
}

scratch_path scratch_write(const char *name, const void *bytes, size_t size)
{
    scratch_path path = scratch_name(name);
    remove(path.text); /* ext4 writes a truncated file to the disk when it is closed */
    FILE *file = fopen(path.text, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}
