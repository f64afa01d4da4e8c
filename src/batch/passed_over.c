#include "batch/passed_over.h"

#include <ctype.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/names.h"
#include "store/block.h"
#include "store/field_file.h"
#include "store/ownership.h"
#include "store/pending.h"
#include "store/sidecar.h"

/* Judged by name alone, POSCAR.h5 and an earlier batch's settings.json would be structures. */
static bool is_output(const char *path)
{
    const char *name = gg_path_name(path);
    const char *const endings[] = {GG_FIELD_EXTENSION, GG_SIDECAR_EXTENSION, GG_BLOCK_EXTENSION,
                                   GG_PENDING_SUFFIX, NULL};
    return gg_text_find(gg_path_extension(name), endings) >= 0 ||
           (gg_is_summary_name(name) && gg_is_our_file(path));
}

/* RASPA's logs end in .data too, and LAMMPS's scripts in .lmp. A data file has a line such as
 * "8 atoms" near its start. One that cannot be read is taken, so that it gets its error row. */
static gridgen_status look_for_atom_count(const char *path, bool *is_taken, gridgen_error *err)
{
    char head[8192];
    size_t size = 0;
    gg_file file;
    gridgen_status status = gg_file_open(path, &file, err);
    if (status == GRIDGEN_OK)
        status = gg_file_read(&file, head, sizeof head - 1, &size, err);
    gg_file_close(&file);
    head[size] = '\0';
    *is_taken = status != GRIDGEN_OK;
    for (const char *c = head; !*is_taken && (c = strpbrk(c, "\r\n"));) {
        c = gg_skip_blanks(c);
        const char *word = c + strspn(c, "0123456789");
        if (word > c && strncasecmp(word += strspn(word, " \t"), "atoms", 5) == 0)
            *is_taken = strchr("\r\n#", word[5 + strspn(word + 5, " \t")]) != NULL;
    }
    return status == GRIDGEN_OUT_OF_MEMORY ? status : GRIDGEN_OK;
}

static void name_kind(const char *path, char *kind, size_t size)
{
    const char *name = gg_path_name(path), *extension = gg_path_extension(name);
    const char *inner = strcasecmp(extension, ".gz") == 0
                            ? memrchr(name + 1, '.', (size_t)(extension - name) - 1)
                            : NULL;
    snprintf(kind, size, "%s", inner ? inner : *extension ? extension : "no extension");
    for (char *c = gg_text_make_printable(kind); *c; c++)
        *c = (char)tolower((unsigned char)*c);
}

static void count(gg_passed_over *others, const char *kind)
{
    size_t n = 0;
    while (n < others->kind_count && n + 1 < GG_PASSED_OVER_KINDS &&
           strcmp(others->kinds[n].name, kind) != 0)
        n++;
    if (n == others->kind_count)
        snprintf(others->kinds[others->kind_count++].name, sizeof others->kinds->name, "%s",
                 n + 1 < GG_PASSED_OVER_KINDS ? kind : "other");
    others->kinds[n].count++;
    others->count++;
}

gridgen_status gg_search_takes(const char *path, bool is_regular, bool has_frames,
                               gg_passed_over *others, bool *is_taken, gridgen_error *err)
{
    *is_taken = false;
    if (is_output(path))
        return GRIDGEN_OK;
    const char *format = gridgen_format_of(path, NULL);
    const bool is_trajectory = format && gg_text_lists("xdatcar,lammpstrj,dump", format);
    *is_taken = format && (has_frames || !is_trajectory);
    if (*is_taken && is_regular && gg_text_lists("data,lmp", format))
        GG_TRY(look_for_atom_count(path, is_taken, err));
    if (*is_taken)
        return GRIDGEN_OK;
    char kind[sizeof others->kinds->name] = "XDATCAR";
    if (!format || strcmp(format, "xdatcar") != 0)
        name_kind(path, kind, sizeof kind);
    count(others, kind);
    others->has_trajectories |= is_trajectory;
    return GRIDGEN_OK;
}
