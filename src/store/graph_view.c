#include "store/graph_view.h"

#include <stdlib.h>

/* A sphere has up to MOST_BANDS bands of latitude, and twice as many of longitude. It has fewer
 * where there are many spheres, so that a mesh stays near USUAL_POINTS points of 32 bytes each. */
enum { MOST_BANDS = 24, LEAST_BANDS = 3, USUAL_POINTS = 100000 };

/* A fractional coordinate this near to a whole number lies on a face of the cell. */
static const double ON_FACE = 1e-4;

static bool allocate(gg_mesh *mesh, size_t points, size_t cells)
{
    mesh->position = calloc(points + 1, 3 * sizeof *mesh->position);
    mesh->diameter = calloc(points + 1, sizeof *mesh->diameter);
    mesh->corners = calloc(cells + 1, (size_t)mesh->corner_count * sizeof *mesh->corners);
    return mesh->position && mesh->diameter && mesh->corners && points <= INT32_MAX;
}

static void add_point(gg_mesh *mesh, const double position[3], double diameter)
{
    for (int k = 0; k < 3; k++)
        mesh->position[3 * mesh->point_count + (size_t)k] = (float)position[k];
    mesh->diameter[mesh->point_count++] = (float)diameter;
}

static void add_cell(gg_mesh *mesh, const int32_t *corners)
{
    for (int n = 0; n < mesh->corner_count; n++)
        mesh->corners[mesh->cell_count * (size_t)mesh->corner_count + (size_t)n] = corners[n];
    mesh->cell_count++;
}

static void add_sphere(gg_mesh *mesh, const double centre[3], double diameter, int bands)
{
    const int32_t first = (int32_t)mesh->point_count, around = 2 * bands;
    for (int32_t i = 0; i <= bands; i++)
        for (int32_t j = 0; j < around; j++) {
            const double polar = M_PI * i / bands, turn = M_PI * j / bands;
            double point[3] = {sin(polar) * cos(turn), sin(polar) * sin(turn), cos(polar)};
            gg_add_scaled(centre, diameter / 2, point, point);
            add_point(mesh, point, diameter);
            const int32_t here = first + i * around + j, next = here - j + (j + 1) % around;
            if (i < bands)
                add_cell(mesh, (const int32_t[]){here, here + around, next + around, next});
        }
}

/* A sphere on a face of the cell is drawn on the opposite face too. Bit k of `image` moves it
 * across the cell along axis k. False if it is not on all those faces. */
static bool find_image(const double frac[3], int image, double moved[3])
{
    for (int k = 0; k < 3; k++) {
        const double face = rint(frac[k]);
        if (image >> k & 1 && fabs(frac[k] - face) > ON_FACE)
            return false;
        moved[k] = frac[k] + (image >> k & 1) * (1 - 2 * face);
    }
    return true;
}

static bool build_spheres(const gridgen_result *table, const gg_matrix *cell, gg_mesh *mesh)
{
    const double *frac = gg_result_numbers(table, "frac");
    const double *diameter = gg_result_numbers(table, "diameter");
    const size_t images = 8 * gg_result_length(table, "");
    size_t count = 0;
    double centre[3];
    for (size_t n = 0; n < images; n++)
        count += find_image(&frac[n / 8 * 3], (int)(n % 8), centre);
    const size_t bands =
        (size_t)fmax(LEAST_BANDS, fmin(MOST_BANDS, sqrt(USUAL_POINTS / 2.0 / ((double)count + 1))));
    if (!allocate(mesh, count * (bands + 1) * 2 * bands, count * bands * 2 * bands))
        return false;
    for (size_t n = 0; n < images; n++)
        if (find_image(&frac[n / 8 * 3], (int)(n % 8), centre)) {
            gg_transform(centre, cell, centre);
            add_sphere(mesh, centre, diameter[n / 8], (int)bands);
        }
    return true;
}

/* It is moved by whole cells, so that its middle lies among the atoms. */
static bool build_path(const gridgen_result *path, const gg_matrix *cell, gg_mesh *mesh)
{
    const double *rows = gg_result_numbers(path, "");
    const size_t count = gg_result_length(path, "");
    if (!allocate(mesh, count, count))
        return false;
    double middle[3] = {0};
    for (size_t n = 0; n < count; n++)
        gg_add_scaled(middle, 1 / (double)count, &rows[4 * n], middle);
    for (size_t n = 0; n < count; n++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = rows[4 * n + (size_t)k] - floor(middle[k] + ON_FACE);
        gg_transform(point, cell, point);
        add_point(mesh, point, rows[4 * n + 3]);
        if (n > 0)
            add_cell(mesh, (const int32_t[]){(int32_t)n - 1, (int32_t)n});
    }
    return true;
}

gridgen_status gg_graph_view_build(const gridgen_result *graph, const gg_matrix *cell,
                                   gg_graph_view *view, gridgen_error *err)
{
    *view = (gg_graph_view){{{.name = "cavities", .corner_count = 4},
                             {.name = "windows", .corner_count = 4},
                             {.name = "path", .corner_count = 2}}};
    for (gg_mesh *mesh = view->meshes; graph && mesh < view->meshes + 3; mesh++)
        if (!(mesh->corner_count == 4 ? build_spheres : build_path)(
                gridgen_result_find(graph, mesh->name), cell, mesh))
            return gg_out_of_memory(err);
    return GRIDGEN_OK;
}

void gg_graph_view_write(gg_h5 *h5, const gg_graph_view *view)
{
    for (const gg_mesh *mesh = view->meshes; mesh < view->meshes + 3; mesh++) {
        if (mesh->point_count == 0)
            continue;
        char name[32];
        snprintf(name, sizeof name, "/view/%s", mesh->name);
        hid_t group = gg_h5_group(h5, h5->file, name);
        gg_h5_put(h5, group, "position", H5T_NATIVE_FLOAT, GG_H5_SHAPE(mesh->point_count, 3),
                  mesh->position, NULL);
        gg_h5_put(h5, group, "diameter", H5T_NATIVE_FLOAT, GG_H5_SHAPE(mesh->point_count),
                  mesh->diameter, NULL);
        gg_h5_put(h5, group, "corners", H5T_NATIVE_INT32,
                  GG_H5_SHAPE(mesh->cell_count, mesh->corner_count), mesh->corners, NULL);
        gg_h5_close(h5, group);
    }
}

void gg_graph_view_free(gg_graph_view *view)
{
    for (gg_mesh *mesh = view->meshes; mesh < view->meshes + 3; mesh++) {
        free(mesh->position);
        free(mesh->diameter);
        free(mesh->corners);
    }
    *view = (gg_graph_view){0};
}
