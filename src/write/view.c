#include "write/view.h"

#include <stdlib.h>

typedef struct {
    gg_h5 *h5;
    const gg_grid *grid;
    hid_t group;
    hsize_t n[3]; /* points along each axis */
    /* VTK takes the fastest axis as its first, which turns a right-handed grid inside out and makes
     * integrated volumes negative. Running a backwards undoes that. */
    bool is_reversed;
} view;

/* A virtual dataset in the making. */
typedef struct {
    const char *source;
    gg_h5_shape shape;
    hid_t properties, space, source_space;
} mapping;

uint64_t gg_view_bytes(const gg_grid *grid)
{
    return (gg_view_points(grid, 0) + gg_view_points(grid, 1)) * gg_view_points(grid, 2) * 3 *
           sizeof(float);
}

/* The grid's index along a for a plane of the view. */
static hsize_t plane_in_grid(const view *v, hsize_t plane)
{
    return v->is_reversed ? v->n[0] - 1 - plane : plane;
}

static mapping start_mapping(const view *v, gg_h5_shape shape, const char *source,
                             gg_h5_shape source_shape)
{
    return (mapping){source, shape, gg_h5_dataset_properties(v->h5), gg_h5_space(v->h5, shape),
                     gg_h5_space(v->h5, source_shape)};
}

/* Shows at `start` a block of the source: that of equal size at `source_start`, or with NULL all.
 */
static void map(const view *v, const mapping *m, const hsize_t *start, const hsize_t *count,
                const hsize_t *source_start)
{
    gg_h5_check(v->h5, H5Sselect_hyperslab(m->space, H5S_SELECT_SET, start, NULL, count, NULL));
    if (source_start)
        gg_h5_check(v->h5, H5Sselect_hyperslab(m->source_space, H5S_SELECT_SET, source_start, NULL,
                                               count, NULL));
    /* "." is the file itself, under whatever name. */
    gg_h5_check(v->h5, H5Pset_virtual(m->properties, m->space, ".", m->source, m->source_space));
}

static void finish_mapping(const view *v, const mapping *m, const char *name)
{
    gg_h5_close(v->h5,
                gg_h5_dataset(v->h5, v->group, name, H5T_NATIVE_FLOAT, m->shape, m->properties));
    gg_h5_close(v->h5, m->source_space);
    gg_h5_close(v->h5, m->space);
    gg_h5_close(v->h5, m->properties);
}

/* Row `row` of the plane that holds the part of each point's position due to a (axis 0), or the
 * rest of it (axis 1). */
static void fill_row(const view *v, int axis, hsize_t row, float *values)
{
    const gg_grid *grid = v->grid;
    for (hsize_t k = 0; k < v->n[2]; k++) {
        double index[3] = {0, (double)row, (double)k}, place[3];
        gg_transform(axis == 0 ? (double[3]){(double)plane_in_grid(v, row)} : index, &grid->step,
                     place);
        for (int x = 0; x < 3; x++)
            *values++ = (float)(place[x] + (axis == 0 ? 0 : grid->origin[x]));
    }
}

/* Stores the plane that runs along `axis` and c, and repeats it along the remaining axis. */
static void write_coordinates(const view *v, int axis, float *rows, hsize_t most_rows)
{
    const char *source = axis == 0 ? "/view/plane_a" : "/view/plane_bc";
    gg_h5_shape plane = GG_H5_SHAPE(v->n[axis], v->n[2], 3);
    hid_t dataset = gg_h5_dataset(v->h5, v->group, source, H5T_NATIVE_FLOAT, plane, H5P_DEFAULT);
    for (hsize_t first = 0; first < v->n[axis]; first += most_rows) {
        hsize_t count = v->n[axis] - first < most_rows ? v->n[axis] - first : most_rows;
        for (hsize_t row = 0; row < count; row++)
            fill_row(v, axis, first + row, rows + row * v->n[2] * 3);
        gg_h5_write_rows(v->h5, dataset, first, count, rows);
    }
    gg_h5_close(v->h5, dataset);

    mapping m = start_mapping(v, GG_H5_SHAPE(v->n[0], v->n[1], v->n[2], 3), source, plane);
    int across = 1 - axis;
    hsize_t start[4] = {0}, count[4] = {v->n[0], v->n[1], v->n[2], 3};
    count[across] = 1;
    for (; start[across] < v->n[across]; start[across]++)
        map(v, &m, start, count, NULL);
    finish_mapping(v, &m, axis == 0 ? "xyz_a" : "xyz_bc");
}

static void write_distance(const view *v)
{
    const hsize_t na = (hsize_t)v->grid->shape[0], nb = (hsize_t)v->grid->shape[1],
                  nc = (hsize_t)v->grid->shape[2];
    mapping m = start_mapping(v, GG_H5_SHAPE(v->n[0], v->n[1], v->n[2]), "/distance",
                              GG_H5_SHAPE(na, nb, nc));
    /* Each plane, and then the row, column and corner that close it. */
    for (hsize_t i = 0; i < v->n[0]; i++)
        for (hsize_t j = 0; j < v->n[1]; j += nb)
            for (hsize_t k = 0; k < v->n[2]; k += nc)
                map(v, &m, (hsize_t[]){i, j, k}, (hsize_t[]){1, j ? 1 : nb, k ? 1 : nc},
                    (hsize_t[]){plane_in_grid(v, i) % na, 0, 0});
    finish_mapping(v, &m, "distance");
}

gg_status gg_view_write(gg_h5 *h5, const gg_grid *grid, gg_error *err)
{
    view v = {
        .h5 = h5,
        .grid = grid,
        .n = {gg_view_points(grid, 0), gg_view_points(grid, 1), gg_view_points(grid, 2)},
        .is_reversed = gg_matrix_determinant(&grid->step) > 0,
    };
    const hsize_t most_rows = 64;
    float *rows = calloc(most_rows * v.n[2] * 3, sizeof *rows);
    if (!rows)
        return gg_out_of_memory(err);
    v.group = gg_h5_group(h5, h5->file, "view");
    write_coordinates(&v, 0, rows, most_rows);
    write_coordinates(&v, 1, rows, most_rows);
    write_distance(&v);
    gg_h5_close(h5, v.group);
    free(rows);
    return GG_OK;
}
