#include "store/field_file.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5_hl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/version.h"
#include "store/result_h5.h"
#include "store/sidecar.h"
#include "store/view.h"

#define ANGSTROM "angstrom"

/* Held around every call of HDF5, which may not be thread-safe. No computing is done under it. */
static pthread_mutex_t hdf5_lock = PTHREAD_MUTEX_INITIALIZER;

/* What the file holds beside the arrays' values, prepared before the lock is taken. */
typedef struct {
    char *settings, *warnings; /* JSON */
    gridgen_result *atoms;
    gg_field_list fields;
    gg_graph_view graph;
    double *axis; /* a double for each point of the longest axis */
} file_header;

/* store/ownership.c counts on the order of the first two texts. */
static void put_attributes(gg_h5 *h5, const gg_field_contents *contents, const file_header *header)
{
    const int32_t version = GG_FORMAT_VERSION;
    gg_h5_put_text(h5, h5->file, "format", GG_FORMAT_NAME);
    gg_h5_put_attribute(h5, h5->file, "format_version", H5T_NATIVE_INT32, &version);
    gg_h5_put_text(h5, h5->file, "generator", GG_GENERATOR);
    gg_h5_put_text(h5, h5->file, "name", contents->framework->name);
    gg_h5_put_text(h5, h5->file, "settings", header->settings);
    gg_h5_put_text(h5, h5->file, "warnings", header->warnings);
}

static void put_atoms(gg_h5 *h5, const gridgen_result *atoms)
{
    static const char *const STORED[] = {"position", "radius", "occupancy", "number",
                                         "blocks",   "mass",   "charge"};
    hid_t group = gg_h5_group(h5, h5->file, "atoms");
    for (size_t n = 0; n < GG_COUNT(STORED); n++)
        if (gridgen_result_find(atoms, STORED[n]))
            gg_h5_put_result(h5, group, gridgen_result_find(atoms, STORED[n]));
    gg_h5_close(h5, group);
}

static void put_geometry(gg_h5 *h5, const gg_field_contents *contents, double *scratch)
{
    const gridgen_grid *grid = contents->grid;
    const hid_t root = h5->file, real = H5T_NATIVE_DOUBLE;
    gg_h5_put(h5, root, "origin", real, GG_H5_SHAPE(3), grid->origin, ANGSTROM);
    gg_h5_put(h5, root, "step", real, GG_H5_SHAPE(3, 3), grid->step, ANGSTROM);
    gg_h5_put(h5, root, "cell", real, GG_H5_SHAPE(3, 3), &contents->framework->cell, ANGSTROM);

    const int32_t three[3] = {0, 1, 2};
    gg_h5_put(h5, root, "vector", H5T_NATIVE_INT32, GG_H5_SHAPE(3), three, NULL);
    gg_h5_put(h5, root, "xyz", H5T_NATIVE_INT32, GG_H5_SHAPE(3), three, NULL);
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t i = 0; i < grid->shape[axis]; i++)
            scratch[i] = (double)i / grid->shape[axis];
        const char name[] = {(char)('a' + axis), '\0'};
        gg_h5_put(h5, root, name, real, GG_H5_SHAPE(grid->shape[axis]), scratch, "1");
    }
}

/* Makes `scale` a dimension scale, and attaches it to that axis of each dataset. */
static void name_axis(gg_h5 *h5, const char *scale, const hid_t *datasets, size_t count,
                      unsigned axis)
{
    hid_t scale_id = gg_h5_check(h5, H5Dopen2(h5->file, scale, H5P_DEFAULT));
    if (H5DSis_scale(scale_id) == 0)
        gg_h5_check(h5, H5DSset_scale(scale_id, scale));
    for (size_t n = 0; n < count && !h5->has_failed; n++)
        gg_h5_check(h5, H5DSattach_scale(datasets[n], scale_id, axis));
    gg_h5_close(h5, scale_id);
}

/* xarray wants a name for every axis of every dataset in the root group. */
static void name_axes(gg_field_file *file)
{
    gg_h5 *h5 = &file->h5;
    for (unsigned axis = 0; axis < 3; axis++)
        name_axis(h5, (const char[]){(char)('a' + axis), '\0'}, file->datasets,
                  file->contents->array_count, axis);
    const char *const names[] = {"step", "cell", "origin"};
    hid_t geometry[3];
    for (int n = 0; n < 3; n++)
        geometry[n] = gg_h5_check(h5, H5Dopen2(h5->file, names[n], H5P_DEFAULT));
    name_axis(h5, "vector", geometry, 2, 0);
    name_axis(h5, "xyz", geometry, 2, 1);
    name_axis(h5, "xyz", &geometry[2], 1, 0);
    for (int n = 0; n < 3; n++)
        gg_h5_close(h5, geometry[n]);
}

/* A name such as "energy/CH4" may be the first in its group. */
static void make_group_for(gg_h5 *h5, const char *name)
{
    char group[256];
    const int length = (int)(gg_path_name(name) - name) - 1;
    snprintf(group, sizeof group, "%.*s", length, name);
    if (length > 0 && gg_h5_check(h5, H5Lexists(h5->file, group, H5P_DEFAULT)) == 0)
        gg_h5_close(h5, gg_h5_group(h5, h5->file, group));
}

/* For a contiguous dataset that has its place in the file at once. The caller closes them. */
static hid_t unwritten_properties(gg_h5 *h5)
{
    hid_t properties = gg_h5_dataset_properties(h5);
    gg_h5_check(h5, H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY));
    gg_h5_check(h5, H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
    return properties;
}

static void create_arrays(gg_field_file *file)
{
    gg_h5 *h5 = &file->h5;
    const int32_t *n = file->contents->grid->shape;
    hid_t layout = file->chunks ? gg_chunks_properties(file->chunks, h5) : unwritten_properties(h5);
    hid_t *dataset = file->datasets;
    for (const gridgen_result *array = file->contents->arrays->first; array; array = array->next) {
        const char *name = gg_result_text(array, "name"), *units = gg_result_text(array, "units");
        const bool holds_integers = strcmp(gg_result_text(array, "type"), "int32") == 0;
        make_group_for(h5, name);
        *dataset =
            gg_h5_dataset(h5, h5->file, name, holds_integers ? H5T_NATIVE_INT32 : H5T_NATIVE_FLOAT,
                          GG_H5_SHAPE(n[0], n[1], n[2]), layout);
        if (units)
            gg_h5_put_text(h5, *dataset, "units", units);
        if (!file->chunks)
            file->offsets[dataset - file->datasets] =
                gg_h5_check(h5, (off_t)H5Dget_offset(*dataset));
        dataset++;
    }
    gg_h5_close(h5, layout);
}

/* A compression ratio higher than real fields reach, so that no file that would fit is refused. */
static uint64_t best_ratio(const gg_compression *compression)
{
    return !compression->is_on ? 1 : compression->precision > 0 ? 100 : 10;
}

uint64_t gg_field_file_least_bytes(const gg_field_contents *contents)
{
    const uint64_t atom_bytes = 5 * sizeof(double) + sizeof(int32_t);
    const uint64_t values = contents->array_count * (uint64_t)gg_grid_points(contents->grid);
    return values * GG_VALUE_BYTES / best_ratio(&contents->compression) +
           atom_bytes * contents->framework->atom_count +
           (contents->has_view ? gg_view_bytes(contents->grid) : 0);
}

static gridgen_status status_of(const gg_field_file *file, gridgen_error *err)
{
    return gg_h5_write_status(&file->h5, file->contents->path, err);
}

/* With the lock held. Closing does not report every failed write; flushing does. */
static void close_hdf5(gg_field_file *file, bool is_whole)
{
    if (is_whole)
        gg_h5_check(&file->h5, H5Fflush(file->h5.file, H5F_SCOPE_LOCAL));
    for (size_t n = 0; n < file->contents->array_count; n++)
        gg_h5_close(&file->h5, file->datasets[n]);
    gg_h5_finish(&file->h5);
    file->is_open = false;
}

static gridgen_status create(gg_field_file *file, const file_header *header, gg_pending *pending,
                             gridgen_error *err)
{
    const gg_field_contents *contents = file->contents;
    gg_h5 *h5 = &file->h5;
    GG_TRY(gg_h5_create(h5, pending, err));
    file->is_open = true;
    put_attributes(h5, contents, header);
    put_atoms(h5, header->atoms);
    put_geometry(h5, contents, header->axis);
    gg_h5_put_result(h5, h5->file, gridgen_result_find(contents->result, "pores"));
    gg_h5_put_result(h5, h5->file, gridgen_result_find(contents->result, "adsorption"));
    create_arrays(file);
    name_axes(file);
    if (contents->has_view)
        GG_TRY(gg_view_write(h5, contents->grid, &header->fields, err));
    gg_graph_view_write(h5, &header->graph);
    if (!file->chunks) {
        file->descriptor = gg_h5_copy_descriptor(h5);
        close_hdf5(file, !h5->has_failed);
    }
    return status_of(file, err);
}

/* Space that is reserved in one piece is faster to write. A failure here does no harm. */
static void preallocate(const gg_field_file *file)
{
    const off_t bytes = gg_grid_points(file->contents->grid) * GG_VALUE_BYTES;
    for (size_t n = 0; n < file->contents->array_count; n++)
        fallocate(file->descriptor, FALLOC_FL_KEEP_SIZE, file->offsets[n], bytes);
}

static gridgen_status prepare(gg_field_file *file, file_header *header, gridgen_error *err)
{
    const gg_field_contents *contents = file->contents;
    const int32_t *n = contents->grid->shape;
    if (contents->compression.is_on &&
        !(file->chunks =
              gg_chunks_new(&contents->compression, contents->grid, contents->array_count)))
        return gg_out_of_memory(err);
    file->datasets = calloc(contents->array_count, sizeof *file->datasets);
    file->offsets = calloc(contents->array_count, sizeof *file->offsets);
    header->settings = gg_result_json(gridgen_result_find(contents->result, "settings"));
    header->warnings = gg_result_json(gridgen_result_find(contents->result, "warnings"));
    header->axis = calloc((size_t)n[0] + (size_t)n[1] + (size_t)n[2], sizeof *header->axis);
    if (!file->datasets || !file->offsets || !header->settings || !header->warnings ||
        !header->axis)
        return gg_out_of_memory(err);
    if (contents->has_view)
        GG_TRY(gg_graph_view_build(gridgen_result_find(contents->result, "pores/graph"),
                                   &contents->framework->cell, &header->graph, err));
    for (const gridgen_result *array = contents->arrays->first; array; array = array->next)
        gg_field_list_add(&header->fields, gg_result_text(array, "name"));
    header->atoms = gg_result_new(GRIDGEN_RECORD);
    gg_describe_atoms(contents->framework, header->atoms);
    return gg_result_finish(GRIDGEN_OK, header->atoms, &header->atoms, err);
}

static gridgen_status add_sidecar(const gg_field_contents *contents, const file_header *header,
                                  gg_outputs *outputs, gridgen_error *err)
{
    gg_pending *sidecar;
    GG_TRY(gg_outputs_open(outputs, gg_path_with_extension(contents->path, GG_SIDECAR_EXTENSION), 0,
                           &sidecar, err));
    gg_sidecar_print(sidecar->stream, contents->path, contents->framework, contents->grid,
                     &header->fields, &header->graph);
    return GRIDGEN_OK;
}

gridgen_status gg_field_file_begin(gg_field_file *file, const gg_field_contents *contents,
                                   gg_outputs *outputs, gridgen_error *err)
{
    *file = (gg_field_file){.contents = contents, .descriptor = -1};
    file_header header = {0};
    gg_pending *pending = NULL;
    gridgen_status status = prepare(file, &header, err);
    if (status == GRIDGEN_OK)
        status = gg_outputs_add(outputs, strdup(contents->path), &pending, err);
    if (status == GRIDGEN_OK)
        status =
            gg_pending_prepare(pending, pending->path, gg_field_file_least_bytes(contents), err);
    if (status == GRIDGEN_OK) {
        pthread_mutex_lock(&hdf5_lock);
        status = create(file, &header, pending, err);
        pthread_mutex_unlock(&hdf5_lock);
    }
    if (status == GRIDGEN_OK && !file->chunks)
        preallocate(file);
    if (status == GRIDGEN_OK && contents->has_view)
        status = add_sidecar(contents, &header, outputs, err);
    free(header.settings);
    free(header.warnings);
    free(header.axis);
    gridgen_result_free(header.atoms);
    gg_graph_view_free(&header.graph);
    return status;
}

static gridgen_status write_compressed(gg_field_file *file, const gg_stored_slab *slab,
                                       gridgen_error *err)
{
    for (size_t done = 0, count; (count = gg_chunks_pack(file->chunks, slab, done));
         done += count) {
        GG_TRY(gg_h5_check_memory(err));
        pthread_mutex_lock(&hdf5_lock);
        gg_chunks_store(file->chunks, &file->h5, file->datasets);
        pthread_mutex_unlock(&hdf5_lock);
        GG_TRY(status_of(file, err));
    }
    return GRIDGEN_OK;
}

gridgen_status gg_field_file_write(gg_field_file *file, const gg_stored_slab *slab,
                                   gridgen_error *err)
{
    if (file->chunks)
        return write_compressed(file, slab, err);
    const size_t plane_bytes = gg_grid_plane_points(file->contents->grid) * GG_VALUE_BYTES;
    for (size_t n = 0; n < file->contents->array_count; n++)
        if (!gg_disk_write_at(file->descriptor, slab->arrays[n], (size_t)slab->planes * plane_bytes,
                              file->offsets[n] + slab->first_plane * (off_t)plane_bytes))
            return gg_cannot_write(file->contents->path, errno, err);
    return GRIDGEN_OK;
}

gridgen_status gg_field_file_finish(gg_field_file *file, gridgen_status status, gridgen_error *err)
{
    gg_chunks_free(file->chunks);
    if (file->is_open) {
        pthread_mutex_lock(&hdf5_lock);
        close_hdf5(file, status == GRIDGEN_OK);
        pthread_mutex_unlock(&hdf5_lock);
    }
    if (file->descriptor >= 0 && close(file->descriptor) != 0 && status == GRIDGEN_OK)
        status = gg_cannot_write(file->contents->path, errno, err);
    free(file->datasets);
    free(file->offsets);
    return status == GRIDGEN_OK ? status_of(file, err) : status;
}
