#include "base/path.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

const char *gg_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *gg_path_extension(const char *path)
{
    const char *name = gg_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

int gg_path_stem_end(const char *path)
{
    return (int)(gg_path_extension(path) - path);
}

char *gg_path_with_extension(const char *path, const char *extension)
{
    return gg_text_format("%.*s%s", gg_path_stem_end(path), path, extension);
}

char *gg_path_beside(const char *file, const char *path)
{
    int folder_length = path[0] == '/' ? 0 : (int)(gg_path_name(file) - file);
    return gg_text_format("%.*s%s", folder_length, file, path);
}

/* Absolute, free of links, and with a slash at its end. */
static char *real_folder(const char *file)
{
    char *folder = gg_path_beside(file, "."), *real = folder ? realpath(folder, NULL) : NULL;
    char *closed = real ? gg_text_format("%s%s", real, real[1] ? "/" : "") : NULL;
    free(real);
    free(folder);
    return closed;
}

static char *path_between(const char *from, const char *to, const char *name)
{
    size_t shared = 0;
    for (size_t n = 0; from[n] && from[n] == to[n]; n++)
        if (from[n] == '/')
            shared = n + 1;
    char *path = gg_text_format("%s%s", to + shared, name);
    for (const char *slash = from + shared; path && (slash = strchr(slash, '/')); slash++) {
        char *longer = gg_text_format("../%s", path);
        free(path);
        path = longer;
    }
    return path;
}

char *gg_path_from(const char *file, const char *path)
{
    char *from = real_folder(file), *to = from ? real_folder(path) : NULL;
    char *relative = to ? path_between(from, to, gg_path_name(path)) : NULL;
    free(to);
    free(from);
    return relative;
}

bool gg_path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool gg_path_same_place(const char *a, const char *b)
{
    if (strcmp(gg_path_name(a), gg_path_name(b)) != 0)
        return false;
    const char *paths[] = {a, b};
    char folders[2][PATH_MAX];
    for (int n = 0; n < 2; n++)
        snprintf(folders[n], PATH_MAX, "%.*s.", (int)(gg_path_name(paths[n]) - paths[n]), paths[n]);
    return strcmp(a, b) == 0 || gg_path_same_file(folders[0], folders[1]);
}
