/* File names. Functions that return `char *` give a new string, or NULL without memory. */
#ifndef GG_BASE_PATH_H
#define GG_BASE_PATH_H

#include <stdbool.h>

/* "dir/a.b.cif" gives "a.b.cif". */
const char *gg_path_name(const char *path);

/* "dir/a.b.cif" gives ".cif"; a name without one gives its empty end. */
const char *gg_path_extension(const char *path);

/* "dir/a.b.cif" gives 7, the length without the extension. */
int gg_path_stem_end(const char *path);

/* `path` with `extension`, dot included, in place of its own. */
char *gg_path_with_extension(const char *path, const char *extension);

/* `path` as seen from the folder that holds `file`. */
char *gg_path_beside(const char *file, const char *path);

/* The relative path that leads to `path` from the folder that holds `file`. Both folders must
 * exist; NULL comes with errno. */
char *gg_path_from(const char *file, const char *path);

/* True if both exist and are one file, whatever links lead to it. */
bool gg_path_same_file(const char *a, const char *b);

/* True if both name the same entry of one folder, whether or not that file exists yet. */
bool gg_path_same_place(const char *a, const char *b);

#endif
