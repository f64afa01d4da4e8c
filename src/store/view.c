/* HDF5 spends time and memory on each mapping of a virtual dataset. So n planes are repeated or
 * reversed in two steps, within blocks and then block by block, with about 2 √n mappings. */
#include "store/view.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    gg_h5 *h5;
    const gridgen_grid *grid;
    hsize_t n[3]; /* points along each axis */
    /* VTK takes the fastest axis as its first, which turns a right-handed grid inside out and makes
     * integrated volumes negative. Running a backwards undoes that. */
    bool is_reversed;
} view;

typedef struct {
    const char *path;
    gg_h5_shape shape;
} array;

/* A virtual dataset in the making. */
typedef struct {
    gg_h5 *h5;
    array target, source;
    hid_t properties, target_space, source_space;
} mapping;

/* `count` planes across an axis, `stride` apart. */
typedef struct {
    hsize_t first, count, stride;
} planes;

static mapping start_mapping(gg_h5 *h5, array target, array source)
{
    return (mapping){h5,
                     target,
                     source,
                     gg_h5_dataset_properties(h5),
                     gg_h5_space(h5, target.shape),
                     gg_h5_space(h5, source.shape)};
}

/* Shows the selected part of the source at the selected part of the target. */
static void map_selection(const mapping *m)
{
    /* "." is the file itself, under whatever name. */
    gg_h5_check(m->h5, H5Pset_virtual(m->properties, m->target_space, ".", m->source.path,
                                      m->source_space));
}

static void finish_mapping(const mapping *m)
{
    gg_h5_close(m->h5, gg_h5_dataset(m->h5, m->h5->file, m->target.path, H5T_NATIVE_FLOAT,
                                     m->target.shape, m->properties));
    gg_h5_close(m->h5, m->source_space);
    gg_h5_close(m->h5, m->target_space);
    gg_h5_close(m->h5, m->properties);
}

static void select_planes(gg_h5 *h5, hid_t space, gg_h5_shape shape, int axis, planes chosen)
{
    hsize_t start[4] = {0}, stride[4] = {1, 1, 1, 1};
    start[axis] = chosen.first;
    stride[axis] = chosen.stride;
    shape.size[axis] = chosen.count;
    gg_h5_check(h5, H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, shape.size, NULL));
}

/* Shows at `to` as many planes of the source, as far apart, from `source_first` on. */
static void map_planes(const mapping *m, int axis, planes to, hsize_t source_first)
{
    select_planes(m->h5, m->target_space, m->target.shape, axis, to);
    to.first = source_first;
    select_planes(m->h5, m->source_space, m->source.shape, axis, to);
    map_selection(m);
}

static hsize_t block_length(hsize_t count)
{
    return (hsize_t)sqrt((double)count);
}

static hsize_t at_most(hsize_t count, hsize_t limit)
{
    return count < limit ? count : limit;
}

/* Makes every plane of `target` across `axis` show the dataset `plane`. */
static void repeat(gg_h5 *h5, array plane, const char *block_path, array target, int axis)
{
    const hsize_t count = target.shape.size[axis], length = block_length(count);
    array block = {block_path, target.shape};
    block.shape.size[axis] = length;

    mapping m = start_mapping(h5, block, plane);
    for (hsize_t at = 0; at < length; at++) {
        select_planes(h5, m.target_space, block.shape, axis, (planes){at, 1, 1});
        map_selection(&m);
    }
    finish_mapping(&m);

    m = start_mapping(h5, target, block);
    for (hsize_t at = 0; at < count; at += length)
        map_planes(&m, axis, (planes){at, at_most(count - at, length), 1}, 0);
    finish_mapping(&m);
}

/* Makes `target` show `source` with its first axis backwards. */
static void reverse(gg_h5 *h5, array source, const char *blocks_path, array target)
{
    const hsize_t count = source.shape.size[0], length = block_length(count);
    const hsize_t whole = count / length, rest = count % length;
    array blocks = {blocks_path, source.shape};

    mapping m = start_mapping(h5, blocks, source);
    for (hsize_t at = 0; at < length; at++)
        map_planes(&m, 0, (planes){at, whole, length}, length - 1 - at);
    for (hsize_t at = 0; at < rest; at++)
        map_planes(&m, 0, (planes){whole * length + at, 1, 1}, count - 1 - at);
    finish_mapping(&m);

    m = start_mapping(h5, target, blocks);
    for (hsize_t from = 0; from < count; from += length) {
        hsize_t taken = at_most(count - from, length);
        map_planes(&m, 0, (planes){count - from - taken, taken, 1}, from);
    }
    finish_mapping(&m);
}

/* Makes `target` show `source`, and its first plane again along each axis that is one longer. */
static void close_periodically(gg_h5 *h5, array source, array target)
{
    const hsize_t *n = source.shape.size, *closed = target.shape.size, corner[3] = {0};
    mapping m = start_mapping(h5, target, source);
    for (hsize_t i = 0; i < closed[0]; i += n[0])
        for (hsize_t j = 0; j < closed[1]; j += n[1])
            for (hsize_t k = 0; k < closed[2]; k += n[2]) {
                const hsize_t start[] = {i, j, k},
                              count[] = {i ? 1 : n[0], j ? 1 : n[1], k ? 1 : n[2]};
                gg_h5_check(h5, H5Sselect_hyperslab(m.target_space, H5S_SELECT_SET, start, NULL,
                                                    count, NULL));
                gg_h5_check(h5, H5Sselect_hyperslab(m.source_space, H5S_SELECT_SET, corner, NULL,
                                                    count, NULL));
                map_selection(&m);
            }
    finish_mapping(&m);
}

uint64_t gg_view_bytes(const gridgen_grid *grid)
{
    return (gg_view_points(grid, 0) + gg_view_points(grid, 1)) * gg_view_points(grid, 2) * 3 *
           sizeof(float);
}

/* One row along c of a term of the points' positions. For axis 0 that is the steps along a, and for
 * axis 1 the origin plus the steps along b and c. */
static void fill_row(const view *v, int axis, hsize_t row, float *values)
{
    const gridgen_grid *grid = v->grid;
    double steps = (double)(axis == 0 && v->is_reversed ? v->n[0] - 1 - row : row);
    for (int x = 0; x < 3; x++) {
        double start = steps * grid->step[axis][x] + (axis == 0 ? 0 : grid->origin[x]);
        double step = axis == 0 ? 0 : grid->step[2][x];
        for (int32_t k = 0; k < (int32_t)v->n[2]; k++)
            values[3 * k + x] = (float)(start + k * step);
    }
}

/* Stores the plane that runs along `axis` and c, and repeats it along the remaining axis. */
static void write_coordinates(const view *v, int axis, float *rows, hsize_t most_rows)
{
    static const char *const paths[2][3] = {{"/view/plane_a", "/view/block_a", "/view/xyz_a"},
                                            {"/view/plane_bc", "/view/block_bc", "/view/xyz_bc"}};
    gg_h5 *h5 = v->h5;
    array plane = {paths[axis][0], GG_H5_SHAPE(v->n[axis], v->n[2], 3)};
    hid_t dataset =
        gg_h5_dataset(h5, h5->file, plane.path, H5T_NATIVE_FLOAT, plane.shape, H5P_DEFAULT);
    for (hsize_t first = 0; first < v->n[axis]; first += most_rows) {
        hsize_t count = at_most(v->n[axis] - first, most_rows);
        for (hsize_t row = 0; row < count; row++)
            fill_row(v, axis, first + row, rows + row * v->n[2] * 3);
        gg_h5_write_rows(h5, dataset, first, count, rows);
    }
    gg_h5_close(h5, dataset);
    repeat(h5, plane, paths[axis][1],
           (array){paths[axis][2], GG_H5_SHAPE(v->n[0], v->n[1], v->n[2], 3)}, 1 - axis);
}

static void write_field(const view *v, const char *path)
{
    char name[GG_FIELD_PATH_SIZE], paths[3][GG_FIELD_PATH_SIZE + 16];
    gg_field_view_name(path, name);
    snprintf(paths[0], sizeof *paths, "/view/%s", name);
    snprintf(paths[1], sizeof *paths, "/view/closed_%s", name);
    snprintf(paths[2], sizeof *paths, "/view/blocks_%s", name);
    const int32_t *n = v->grid->shape;
    array stored = {path, GG_H5_SHAPE(n[0], n[1], n[2])};
    array shown = {paths[0], GG_H5_SHAPE(v->n[0], v->n[1], v->n[2])};
    array closed = {paths[1], shown.shape};
    close_periodically(v->h5, stored, v->is_reversed ? closed : shown);
    if (v->is_reversed)
        reverse(v->h5, closed, paths[2], shown);
}

gridgen_status gg_view_write(gg_h5 *h5, const gridgen_grid *grid, const gg_field_list *fields,
                             gridgen_error *err)
{
    view v = {
        .h5 = h5,
        .grid = grid,
        .n = {gg_view_points(grid, 0), gg_view_points(grid, 1), gg_view_points(grid, 2)},
        .is_reversed = gg_grid_signed_voxel(grid) > 0,
    };
    const hsize_t most_rows = 64;
    float *rows = calloc(most_rows * v.n[2] * 3, sizeof *rows);
    if (!rows)
        return gg_out_of_memory(err);
    gg_h5_close(h5, gg_h5_group(h5, h5->file, "view"));
    write_coordinates(&v, 0, rows, most_rows);
    write_coordinates(&v, 1, rows, most_rows);
    for (size_t n = 0; n < fields->count; n++)
        write_field(&v, fields->paths[n]);
    free(rows);
    return GRIDGEN_OK;
}
