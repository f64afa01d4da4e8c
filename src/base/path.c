#include "base/path.h"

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

char *gg_path_stem(const char *path)
{
    return gg_path_with_extension(gg_path_name(path), "");
}

char *gg_path_with_extension(const char *path, const char *extension)
{
    return gg_text_format("%.*s%s", (int)(gg_path_extension(path) - path), path, extension);
}

char *gg_path_beside(const char *file, const char *path)
{
    int folder_length = path[0] == '/' ? 0 : (int)(gg_path_name(file) - file);
    return gg_text_format("%.*s%s", folder_length, file, path);
}

bool gg_path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
