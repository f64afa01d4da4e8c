#include "batch/inputs.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/hash.h"

typedef struct {
    gg_inputs *inputs;
    gg_file_id settings_files[GG_SETTINGS_FILE_COUNT]; /* these are no structures */
    void *searched;                                    /* a tree of the folders' gg_file_id */
    bool has_frames;
} gatherer;

static gg_file_id id_of(const struct stat *info)
{
    return (gg_file_id){info->st_dev, info->st_ino};
}

static gg_file_id id_at(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? id_of(&info) : (gg_file_id){0};
}

static int compare_ids(const void *left, const void *right)
{
    const gg_file_id *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool is_setting(const gatherer *gather, gg_file_id file)
{
    for (size_t n = 0; file.inode && n < GG_COUNT(gather->settings_files); n++)
        if (compare_ids(&file, &gather->settings_files[n]) == 0)
            return true;
    return false;
}

/* `info` is NULL for a file that is not there. */
static gridgen_status add_file(gatherer *gather, const char *source, const struct stat *info,
                               gg_file_id folder, bool is_named, gridgen_error *err)
{
    const gg_file_id file = info ? id_of(info) : (gg_file_id){0};
    const bool is_regular = info && S_ISREG(info->st_mode);
    if (is_setting(gather, file))
        return GRIDGEN_OK;
    gg_inputs *inputs = gather->inputs;
    gg_input input = {.source = strdup(source),
                      .file = file,
                      .folder = folder,
                      .size = is_regular ? (size_t)info->st_size : 0,
                      .is_unnamed_pipe = info && !is_regular && !is_named};
    if (!input.source || !gg_array_reserve(inputs->items, inputs->capacity, inputs->count + 1)) {
        free(input.source);
        return gg_out_of_memory(err);
    }
    inputs->items[inputs->count++] = input;
    return GRIDGEN_OK;
}

/* Links may lead to a folder many times, or in a circle. */
static gridgen_status enter_once(gatherer *gather, FTS *walk, FTSENT *folder, gridgen_error *err)
{
    gg_file_id id = id_of(folder->fts_statp);
    if (tfind(&id, &gather->searched, compare_ids)) {
        fts_set(walk, folder, FTS_SKIP);
        return GRIDGEN_OK;
    }
    gg_file_id *kept = malloc(sizeof *kept);
    if (kept)
        *kept = id;
    if (kept && tsearch(kept, &gather->searched, compare_ids))
        return GRIDGEN_OK;
    free(kept);
    return gg_out_of_memory(err);
}

/* What cannot be read becomes an input, and so an error row, rather than a silent gap. */
static gridgen_status visit(gatherer *gather, FTS *walk, FTSENT *found, gridgen_error *err)
{
    const bool is_root = found->fts_level == FTS_ROOTLEVEL;
    const int kind = found->fts_info;
    if (!is_root && found->fts_name[0] == '.') {
        fts_set(walk, found, FTS_SKIP);
        return GRIDGEN_OK;
    }
    if (kind == FTS_D)
        return enter_once(gather, walk, found, err);
    if (kind == FTS_DNR || kind == FTS_ERR)
        return found->fts_errno == ENOMEM
                   ? gg_out_of_memory(err)
                   : add_file(gather, found->fts_path, NULL, (gg_file_id){0}, false, err);
    const struct stat *info = kind == FTS_NS ? NULL : found->fts_statp;
    bool is_taken = false;
    if (!is_root && kind != FTS_DP && kind != FTS_DC && !(info && is_setting(gather, id_of(info))))
        GG_TRY(gg_search_takes(found->fts_path, kind == FTS_F, gather->has_frames,
                               &gather->inputs->passed_over, &is_taken, err));
    return is_taken ? add_file(gather, found->fts_path, kind == FTS_SLNONE ? NULL : info,
                               id_of(found->fts_parent->fts_statp), false, err)
                    : GRIDGEN_OK;
}

static int compare_found(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static gridgen_status search_folder(gatherer *gather, char *path, gridgen_error *err)
{
    FTS *walk = fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_found);
    gridgen_status status = GRIDGEN_OK;
    for (FTSENT *found; walk && status == GRIDGEN_OK && (found = fts_read(walk));)
        status = visit(gather, walk, found, err);
    if (status == GRIDGEN_OK && errno != 0)
        status = gg_system_error(err, "%s: cannot search it: %s", path, strerror(errno));
    if (walk)
        fts_close(walk);
    return status;
}

static gridgen_status add_path(gatherer *gather, char *path, gridgen_error *err)
{
    struct stat info;
    const bool exists =
        (gg_is_standard_input(path) ? fstat(STDIN_FILENO, &info) : stat(path, &info)) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return search_folder(gather, path, err);
    char *folder = gg_path_beside(path, ".");
    if (!folder)
        return gg_out_of_memory(err);
    gg_file_id folder_id = id_at(folder);
    free(folder);
    return add_file(gather, path, exists ? &info : NULL, folder_id, true, err);
}

/* Blanks around a path are dropped, unless a file is called so. */
static gridgen_status add_line(gatherer *gather, char *line, size_t length, const char *list,
                               gridgen_error *err)
{
    if (strlen(line) != length)
        return gg_bad_input(err, "%s: it holds NUL bytes; a list is UTF-8 text, one path a line",
                            list);
    if (strncmp(line, GG_BYTE_ORDER_MARK, 3) == 0)
        line += 3;
    for (char *path; (path = strsep(&line, "\r\n"));) {
        if (!id_at(path).inode) {
            path = gg_skip_blanks(path);
            for (char *end = path + strlen(path); end > path && gg_is_blank(end[-1]);)
                *--end = '\0';
        }
        if (*path)
            GG_TRY(add_path(gather, path, err));
    }
    return GRIDGEN_OK;
}

static gridgen_status cannot_read_list(const char *list, gridgen_error *err)
{
    gridgen_status status = gg_file_cannot_read(err);
    gg_error_prefix(err, "--list %s", list);
    return status;
}

static gridgen_status add_list(gatherer *gather, const char *list, gridgen_error *err)
{
    FILE *stream = strcmp(list, "-") == 0 ? stdin : fopen(list, "re");
    if (!stream)
        return cannot_read_list(list, err);
    char *line = NULL;
    size_t capacity = 0;
    gridgen_status status = GRIDGEN_OK;
    for (ssize_t length; status == GRIDGEN_OK && (length = getline(&line, &capacity, stream)) >= 0;)
        status = add_line(gather, line, (size_t)length, list, err);
    if (status == GRIDGEN_OK && !feof(stream))
        status = cannot_read_list(list, err);
    free(line);
    if (stream != stdin)
        fclose(stream);
    return status;
}

/* A missing structure is one error row. Any other missing path may be a mistyped folder, and is
 * refused, since going on would leave its frameworks out of the table. */
static gridgen_status add_argument(gatherer *gather, char *path, gridgen_error *err)
{
    if (gg_is_standard_input(path) && !gather->has_frames)
        return gg_bad_input(err, "a batch takes structures from standard input only with `frames`; "
                                 "for a list of paths, give `list=-`");
    if (!gg_is_standard_input(path) && !gridgen_format_of(path, NULL) && !id_at(path).inode)
        return gg_at(gg_file_cannot_read(err), path, err);
    return add_path(gather, path, err);
}

static int compare_sources(const void *a, const void *b)
{
    return strcmp(((const gg_input *)a)->source, ((const gg_input *)b)->source);
}

static int compare_names(const gg_input *a, const gg_input *b)
{
    return strcmp(gg_path_name(a->source), gg_path_name(b->source));
}

/* Equal for two paths to one name in one folder. */
static int compare_places(const gg_input *a, const gg_input *b)
{
    int order = compare_ids(&a->folder, &b->folder);
    return order ? order : a->folder.inode ? compare_names(a, b) : compare_sources(a, b);
}

static int compare_places_then_sources(const void *a, const void *b)
{
    int order = compare_places(a, b);
    return order ? order : compare_sources(a, b);
}

static void drop_repeats(gg_inputs *inputs)
{
    gg_input *items = inputs->items;
    qsort(items, inputs->count, sizeof *items, compare_places_then_sources);
    size_t kept = 1;
    for (size_t n = 1; n < inputs->count; n++) {
        if (compare_places(&items[kept - 1], &items[n]) == 0)
            free(items[n].source);
        else
            items[kept++] = items[n];
    }
    inputs->count = kept;
}

static int compare_files(const void *a, const void *b)
{
    return compare_ids(&(*(gg_input *const *)a)->file, &(*(gg_input *const *)b)->file);
}

static int compare_files_then_names(const void *a, const void *b)
{
    int order = compare_files(a, b);
    return order ? order : compare_names(*(gg_input *const *)a, *(gg_input *const *)b);
}

static gridgen_status put_in_order(gg_inputs *inputs, gridgen_error *err)
{
    if (inputs->count == 0)
        return gg_bad_input(err, "there is no structure file among the inputs; a search of a "
                                 "folder goes by the extensions in `man gridgen-framework`");
    drop_repeats(inputs);
    qsort(inputs->items, inputs->count, sizeof *inputs->items, compare_sources);
    inputs->by_id = calloc(inputs->count, sizeof(gg_input *));
    if (!inputs->by_id)
        return gg_out_of_memory(err);
    inputs->hash = GG_HASH_START;
    for (size_t n = 0; n < inputs->count; n++) {
        inputs->hash = gg_hash_text(inputs->hash, inputs->items[n].source);
        inputs->by_id[n] = &inputs->items[n];
    }
    qsort(inputs->by_id, inputs->count, sizeof(gg_input *), compare_files_then_names);
    if (!inputs->by_id[inputs->count - 1]->file.inode)
        return gg_bad_input(err, "%s: cannot read it, or any other input; check the paths",
                            inputs->items[0].source);
    return GRIDGEN_OK;
}

gridgen_status gg_inputs_gather(gg_inputs *inputs, char *const *arguments, int argument_count,
                                const gg_settings *settings, gridgen_error *err)
{
    gatherer gather = {.inputs = inputs, .has_frames = gg_settings_has_frames(settings)};
    const gg_settings_files files = gg_settings_input_files(settings);
    for (size_t n = 0; n < GG_COUNT(files.paths); n++)
        gather.settings_files[n] = id_at(files.paths[n]);
    gridgen_status status = GRIDGEN_OK;
    for (int n = 0; status == GRIDGEN_OK && n < argument_count; n++)
        status = add_argument(&gather, arguments[n], err);
    if (status == GRIDGEN_OK && settings->list[0])
        status = add_list(&gather, settings->list, err);
    tdestroy(gather.searched, free);
    GG_TRY(status == GRIDGEN_OK ? put_in_order(inputs, err) : status);
    if (gather.has_frames) {
        const gg_slice slice = settings->frames.slice;
        char text[sizeof settings->frames.text];
        snprintf(text, sizeof text, "%" PRId64 ":%" PRId64 ":%" PRId64, slice.start, slice.stop,
                 slice.step);
        inputs->hash = gg_hash_text(inputs->hash, text);
    }
    return GRIDGEN_OK;
}

gg_input *gg_inputs_find(const gg_inputs *inputs, const char *path, bool needs_name)
{
    const gg_input wanted = {.source = (char *)path, .file = id_at(path)}, *key = &wanted;
    if (!wanted.file.inode)
        return NULL;
    gg_input **found = bsearch(&key, inputs->by_id, inputs->count, sizeof(gg_input *),
                               needs_name ? compare_files_then_names : compare_files);
    return found ? *found : NULL;
}

void gg_inputs_free(gg_inputs *inputs)
{
    for (size_t n = 0; n < inputs->count; n++)
        free(inputs->items[n].source);
    free(inputs->items);
    free(inputs->by_id);
    *inputs = (gg_inputs){0};
}
