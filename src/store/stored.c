#include "store/stored.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "store/field_file.h"
#include "store/h5_read.h"
#include "store/stored_framework.h"

#define LABEL_PATH "/pores/probe_%zu/label"

typedef char dataset_name[96];

bool gg_stored_is_named(const char *path)
{
    return gg_text_find(gg_path_extension(path),
                        (const char *const[]){GG_FIELD_EXTENSION, ".hdf5", NULL}) >= 0;
}

static gridgen_status read_format(gg_stored *stored, gridgen_error *err)
{
    char *format = NULL;
    gridgen_status status = gg_h5_read_text(&stored->h5, "format", &format, err);
    bool is_ours = status == GRIDGEN_OK && strcmp(format, GG_FORMAT_NAME) == 0;
    free(format);
    if (status == GRIDGEN_OUT_OF_MEMORY)
        return status;
    if (!is_ours)
        return gg_bad_input(err,
                            "gridgen did not write this HDF5 file; give one from `gridgen run`");
    if (!gg_h5_read_attribute(&stored->h5, "format_version", H5T_NATIVE_INT32,
                              &stored->format_version) ||
        stored->format_version < 1)
        return gg_h5_damaged("format_version", err);
    if (stored->format_version > GG_FORMAT_VERSION)
        return gg_bad_input(err, "its format version is %d, newer than %d; update gridgen",
                            stored->format_version, GG_FORMAT_VERSION);
    return GRIDGEN_OK;
}

/* A box is not periodic, even one that happens to fit the cell. */
static gridgen_status read_periodicity(gg_stored *stored, gridgen_error *err)
{
    cJSON *settings;
    gridgen_status status = gg_json_parse(stored->settings, &settings, err);
    stored->grid.is_periodic = !cJSON_GetObjectItem(cJSON_GetObjectItem(settings, "grid"), "size");
    cJSON_Delete(settings);
    return status == GRIDGEN_BAD_INPUT ? gg_h5_damaged("settings", err) : status;
}

/* With a cache that holds a chunk, reading it row by row inflates it only once. */
static gridgen_status open_field(gg_stored *stored, gridgen_error *err)
{
    const char *path = stored->fields.paths[stored->chosen];
    const int32_t *n = stored->grid.shape;
    if (!gg_h5_has_shape(&stored->h5, path, GG_H5_SHAPE(n[0], n[1], n[2])))
        return gg_h5_damaged(path, err);
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    if (H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, GG_STORED_CACHE_BYTES,
                           H5D_CHUNK_CACHE_W0_DEFAULT) >= 0)
        stored->dataset = H5Dopen2(stored->h5.file, path, access);
    gg_h5_close(&stored->h5, access);
    bool is_sound =
        stored->dataset >= 0 && gg_chunk_layout_read(&stored->h5, stored->dataset, &stored->chunks);
    return is_sound ? gg_chunk_check_filters(&stored->h5, stored->dataset, err)
                    : gg_h5_damaged(path, err);
}

static void list_fields(gg_stored *stored)
{
    const hid_t file = stored->h5.file;
    char array[GG_FIELD_PATH_SIZE] = "energy/", *guest = array + strlen(array);
    const ssize_t room = array + sizeof array - guest;
    gg_field_list_add(&stored->fields, "distance");
    for (hsize_t n = 0; n < GG_MAX_GUESTS && H5Lexists(file, "energy", H5P_DEFAULT) > 0; n++) {
        const ssize_t length = H5Lget_name_by_idx(file, "energy", H5_INDEX_NAME, H5_ITER_INC, n,
                                                  guest, (size_t)room, H5P_DEFAULT);
        if (length < 0)
            break;
        gg_field_list_add(&stored->fields, array);
    }
    if (H5Lexists(file, "potential", H5P_DEFAULT) > 0)
        gg_field_list_add(&stored->fields, "potential");
}

static void count_labelled(gg_stored *stored, gg_h5_shape shape)
{
    for (; stored->labelled_probes < GG_MAX_PROBES; stored->labelled_probes++) {
        dataset_name name;
        snprintf(name, sizeof name, LABEL_PATH, stored->labelled_probes);
        if (!gg_h5_has_shape(&stored->h5, name, shape))
            return;
    }
}

static gridgen_status read_grid(gg_stored *stored, gridgen_error *err)
{
    gg_h5 *h5 = &stored->h5;
    gridgen_grid *grid = &stored->grid;
    GG_TRY(gg_h5_read_numbers(h5, "/origin", GG_H5_SHAPE(3), grid->origin, err));
    GG_TRY(gg_h5_read_numbers(h5, "/step", GG_H5_SHAPE(3, 3), (double *)grid->step, err));
    gg_h5_shape shape = gg_h5_shape_of(h5, "/distance");
    for (int k = 0; k < 3; k++) {
        if (shape.rank != 3 || shape.size[k] < 1 || shape.size[k] > GG_MAX_AXIS_POINTS)
            return gg_h5_damaged("/distance", err);
        grid->shape[k] = (int32_t)shape.size[k];
    }
    if (gg_grid_check(grid, err) != GRIDGEN_OK)
        return gg_h5_damaged("/step or /distance", err);
    GG_TRY(open_field(stored, err));
    stored->has_nearest = gg_h5_has_shape(h5, "/nearest", shape);
    count_labelled(stored, shape);
    return read_periodicity(stored, err);
}

/* The guests are in the order of their energies, which follow the distance among the fields. */
const char *gg_stored_blocked_guest(const gg_stored *stored, size_t set)
{
    return set < stored->blocked_probes
               ? NULL
               : gg_path_name(stored->fields.paths[1 + set - stored->blocked_probes]);
}

static gg_h5_shape find_blocking(gg_stored *stored, size_t probe, const char *guest,
                                 dataset_name name)
{
    if (guest)
        snprintf(name, sizeof(dataset_name), "/adsorption/%s/blocking", guest);
    else
        snprintf(name, sizeof(dataset_name), "/pores/probe_%zu/blocking", probe);
    return gg_h5_shape_of(&stored->h5, name);
}

static void count_blocked(gg_stored *stored)
{
    const gg_field_list *fields = &stored->fields;
    dataset_name name;
    while (stored->blocked_probes < GG_MAX_PROBES &&
           find_blocking(stored, stored->blocked_probes, NULL, name).rank >= 0)
        stored->blocked_probes++;
    for (size_t n = 1; n < fields->count && gg_is_energy(fields->paths[n]) &&
                       find_blocking(stored, 0, gg_path_name(fields->paths[n]), name).rank >= 0;
         n++)
        stored->blocked_guests++;
}

static gridgen_status read_all(const char *path, gg_stored *stored, gridgen_error *err)
{
    if (access(path, R_OK) != 0)
        return gg_file_cannot_read(err);
    GG_TRY(gg_h5_check_memory(err));
    gg_h5_open(&stored->h5, path);
    stored->is_open = true;
    if (stored->h5.has_failed)
        return gg_bad_input(err, "this is not an HDF5 file, or it is damaged or cut short; "
                                 "make it again with `gridgen run`");
    GG_TRY(read_format(stored, err));
    GG_TRY(gg_h5_read_text(&stored->h5, "generator", &stored->generator, err));
    GG_TRY(gg_h5_read_text(&stored->h5, "settings", &stored->settings, err));
    GG_TRY(gg_stored_read_framework(&stored->h5, &stored->framework, err));
    list_fields(stored);
    count_blocked(stored);
    return read_grid(stored, err);
}

/* Puts the file's name before a failure's message. After an I/O error or a failed allocation, it
 * reports that, and not the damage that the read seemed to find. Callers clear errno before they
 * read, since progress shown on a closed terminal leaves EIO there. */
static gridgen_status finish_read(const gg_stored *stored, gridgen_status status,
                                  gridgen_error *err)
{
    if (stored->h5.machine_fault)
        errno = stored->h5.machine_fault;
    if (errno == EIO || (errno == ENOMEM && status != GRIDGEN_OK))
        status = gg_file_cannot_read(err);
    return gg_at(status, stored->path, err);
}

gridgen_status gg_stored_open(const char *path, gg_stored *stored, gridgen_error *err)
{
    errno = 0;
    *stored = (gg_stored){.path = path, .dataset = H5I_INVALID_HID};
    return finish_read(stored, read_all(path, stored, err), err);
}

void gg_stored_list_arrays(const gg_stored *stored, gridgen_result *list)
{
    for (size_t n = 0; n < stored->fields.count; n++)
        gg_add_text(list, NULL, stored->fields.paths[n]);
    if (stored->has_nearest)
        gg_add_text(list, NULL, "/nearest");
    for (size_t probe = 0; probe < stored->labelled_probes; probe++) {
        dataset_name name;
        snprintf(name, sizeof name, LABEL_PATH, probe);
        gg_add_text(list, NULL, name);
    }
}

gridgen_status gg_stored_choose_field(gg_stored *stored, size_t field, gridgen_error *err)
{
    errno = 0;
    gg_h5_close(&stored->h5, stored->dataset);
    stored->dataset = H5I_INVALID_HID;
    stored->chunks = (gg_chunk_layout){0};
    stored->chosen = field;
    return finish_read(stored, open_field(stored, err), err);
}

/* Chunks of another shape would be unpacked again for every row, and are left to HDF5. */
static gridgen_status check_chunks(gg_stored *stored, const gg_stored_points *points,
                                   gridgen_error *err)
{
    const hsize_t *first = points->first, *stride = points->stride;
    gridgen_status status = GRIDGEN_OK;
    for (hsize_t i = 0; stored->chunks.is_ours && i < points->count[0]; i++)
        for (hsize_t j = 0; status == GRIDGEN_OK && j < points->count[1]; j++)
            status = gg_chunk_check(&stored->chunks, stored->dataset, first[0] + i * stride[0],
                                    first[1] + j * stride[1], err);
    return status == GRIDGEN_BAD_INPUT ? gg_h5_damaged(stored->fields.paths[stored->chosen], err)
                                       : status;
}

gridgen_status gg_stored_read_field(gg_stored *stored, const gg_stored_points *points,
                                    float *values, gridgen_error *err)
{
    errno = 0;
    GG_TRY(finish_read(stored, check_chunks(stored, points, err), err));
    GG_TRY(finish_read(stored, gg_h5_check_memory(err), err));
    const hsize_t *count = points->count;
    hid_t whole = H5Dget_space(stored->dataset), part = H5Screate_simple(3, count, NULL);
    bool is_sound =
        H5Sselect_hyperslab(whole, H5S_SELECT_SET, points->first, points->stride, count, NULL) >=
            0 &&
        H5Dread(stored->dataset, H5T_NATIVE_FLOAT, part, whole, H5P_DEFAULT, values) >= 0;
    gg_h5_close(&stored->h5, part);
    gg_h5_close(&stored->h5, whole);
    for (hsize_t n = 0; is_sound && n < count[0] * count[1] * count[2]; n++)
        is_sound = isfinite(values[n]);
    return finish_read(
        stored, is_sound ? GRIDGEN_OK : gg_h5_damaged(stored->fields.paths[stored->chosen], err),
        err);
}

gridgen_status gg_stored_read_blocking(gg_stored *stored, size_t set, double **rows, size_t *count,
                                       gridgen_error *err)
{
    dataset_name name;
    errno = 0;
    *rows = NULL;
    *count = find_blocking(stored, set, gg_stored_blocked_guest(stored, set), name).size[0];
    if (*count > GG_MAX_SITE_IMAGES)
        return finish_read(stored, gg_h5_damaged(name, err), err);
    if (!(*rows = calloc(*count + 1, 4 * sizeof **rows)))
        return gg_out_of_memory(err);
    gridgen_status status =
        gg_h5_read_numbers(&stored->h5, name, GG_H5_SHAPE(*count, 4), *rows, err);
    for (size_t n = 0; status == GRIDGEN_OK && n < *count; n++)
        if ((*rows)[4 * n + 3] < 0)
            status = gg_h5_damaged(name, err);
    return finish_read(stored, status, err);
}

/* Adds the graph's dataset `name` to `parent`. It must have as many rows as the dataset `model`. */
static gridgen_status read_graph_rows(gg_h5 *h5, gridgen_result *parent, const char *name,
                                      const char *model, size_t columns, gridgen_error *err)
{
    const size_t rows = gg_h5_shape_of(h5, model).size[0];
    if (rows > GG_MAX_SITE_IMAGES)
        return gg_h5_damaged(model, err);
    double *values =
        gg_add_array(parent, gg_path_name(name), GRIDGEN_FLOAT64, rows, columns, NULL, NULL);
    return values ? gg_h5_read_numbers(h5, name,
                                       columns ? GG_H5_SHAPE(rows, columns) : GG_H5_SHAPE(rows),
                                       values, err)
                  : gg_out_of_memory(err);
}

static gridgen_status read_graph(gg_h5 *h5, gridgen_result *graph, gridgen_error *err)
{
    static const char *const TABLES[][3] = {
        {"cavities", "/pores/graph/cavities/frac", "/pores/graph/cavities/diameter"},
        {"windows", "/pores/graph/windows/frac", "/pores/graph/windows/diameter"}};
    for (size_t n = 0; n < GG_COUNT(TABLES); n++) {
        gridgen_result *table = gg_add_table(graph, TABLES[n][0]);
        GG_TRY(read_graph_rows(h5, table, TABLES[n][1], TABLES[n][1], 3, err));
        GG_TRY(read_graph_rows(h5, table, TABLES[n][2], TABLES[n][1], 0, err));
    }
    const char *const path = "/pores/graph/path";
    GG_TRY(read_graph_rows(h5, graph, path, path, 4, err));
    return gg_result_length(graph, "path") > 1 ? GRIDGEN_OK : gg_h5_damaged(path, err);
}

gridgen_status gg_stored_read_graph(gg_stored *stored, gridgen_result **graph, gridgen_error *err)
{
    errno = 0;
    *graph = NULL;
    if (H5Lexists(stored->h5.file, "/pores/graph", H5P_DEFAULT) <= 0)
        return finish_read(stored, GRIDGEN_OK, err);
    gridgen_result *root = gg_result_new(GRIDGEN_RECORD);
    return gg_result_finish(finish_read(stored, read_graph(&stored->h5, root, err), err), root,
                            graph, err);
}

void gg_stored_close(gg_stored *stored)
{
    if (stored->is_open) {
        gg_h5_close(&stored->h5, stored->dataset);
        gg_h5_finish(&stored->h5);
    }
    free(stored->generator);
    free(stored->settings);
    gg_framework_free(&stored->framework);
    *stored = (gg_stored){0};
}
