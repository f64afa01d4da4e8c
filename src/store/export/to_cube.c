/* The field as a cube file, with the atoms that lie in what the grid spans. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/limits.h"
#include "store/cube.h"
#include "store/export/formats.h"

enum { BAND_POINTS = 1 << 18 }; /* read at a time */

/* As a share of the grid's span. An atom on its faces is listed on the lower one and not the upper,
 * whatever the rounding. */
static const double SLACK = 1e-10;

typedef struct {
    gg_cube_atom *atoms;
    size_t count, capacity;
} atom_list;

/* Where the images of an atom are to be looked for. */
typedef struct {
    const double *origin;
    gg_matrix to_span, lattice, to_lattice;
    double low[3], high[3]; /* of the span, in lattice vectors from the origin */
} image_search;

static image_search plan_search(const gridgen_grid *grid, const gg_matrix *cell)
{
    image_search search = {
        .origin = grid->origin,
        .lattice = grid->is_periodic ? *cell : gg_cell_reduce(cell),
    };
    gg_matrix span;
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++)
            span.row[axis][k] = grid->step[axis][k] * grid->shape[axis];
    search.to_span = gg_matrix_inverse(&span);
    search.to_lattice = gg_matrix_inverse(&search.lattice);
    const gg_matrix edges = gg_matrix_product(&span, &search.to_lattice);
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++) {
            search.low[k] += fmin(edges.row[axis][k], 0) - SLACK * fabs(edges.row[axis][k]);
            search.high[k] += fmax(edges.row[axis][k], 0) + SLACK * fabs(edges.row[axis][k]);
        }
    return search;
}

static bool is_worth_searching(const image_search *search, size_t atom_count)
{
    double tries = (double)atom_count;
    for (int k = 0; k < 3; k++)
        tries *= search->high[k] - search->low[k] + 1;
    return tries <= GG_MAX_SITE_IMAGES;
}

static bool add_atom(atom_list *list, const double position[3], int32_t number)
{
    if (!gg_array_reserve(list->atoms, list->capacity, list->count + 1))
        return false;
    list->atoms[list->count++] = (gg_cube_atom){{position[0], position[1], position[2]}, number};
    return true;
}

/* Stops early once the list is over the limit. False without memory. */
static bool add_images(atom_list *list, const image_search *search, const double position[3],
                       int32_t number)
{
    double first[3];
    int64_t counts[3];
    for (int k = 0; k < 3; k++)
        first[k] = position[k] - search->origin[k];
    gg_transform(first, &search->to_lattice, first);
    for (int k = 0; k < 3; k++) {
        first[k] += ceil(search->low[k] - first[k]);
        counts[k] = (int64_t)floor(search->high[k] - first[k]) + 1;
    }
    for (int64_t n = 0; n < counts[0] * counts[1] * counts[2] && list->count <= GG_MAX_ATOMS; n++) {
        const int64_t shift[3] = {n / counts[2] / counts[1], n / counts[2] % counts[1],
                                  n % counts[2]};
        double image[3], share[3];
        for (int k = 0; k < 3; k++)
            image[k] = first[k] + (double)shift[k];
        gg_transform(image, &search->lattice, image);
        gg_transform(image, &search->to_span, share);
        bool is_inside = true;
        for (int k = 0; k < 3; k++) {
            is_inside = is_inside && floor(share[k] + SLACK) == 0;
            image[k] += search->origin[k];
        }
        if (is_inside && !add_atom(list, image, number))
            return false;
    }
    return true;
}

/* Without a search, lists one cell's atoms as they are. False without memory. */
static bool list_atoms(const gg_framework *framework, const image_search *search, atom_list *list)
{
    list->count = 0;
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        double position[3];
        gg_transform(atom->frac, &framework->cell, position);
        if (!(search ? add_images(list, search, position, atom->number)
                     : add_atom(list, position, atom->number)))
            return false;
    }
    return true;
}

static gridgen_status choose_atoms(gg_export *export, atom_list *list, gridgen_error *err)
{
    const gg_framework *framework = &export->stored.framework;
    const image_search search = plan_search(&export->stored.grid, &framework->cell);
    if (is_worth_searching(&search, framework->atom_count)) {
        if (!list_atoms(framework, &search, list))
            return gg_out_of_memory(err);
        if (list->count <= GG_MAX_ATOMS)
            return GRIDGEN_OK;
    }
    gg_warn(&export->warnings, "the grid spans too many atoms to list; the cube has one cell's");
    return list_atoms(framework, NULL, list) ? GRIDGEN_OK : gg_out_of_memory(err);
}

/* `band` holds BAND_POINTS values. */
static gridgen_status copy_values(gg_export *export, gg_pending *file, float *band,
                                  gridgen_error *err)
{
    const int32_t *shape = export->stored.grid.shape, band_rows = BAND_POINTS / shape[2];
    for (int32_t i = 0; i < shape[0]; i++)
        for (int32_t j = 0; j < shape[1]; j += band_rows) {
            gg_progress_report(export->progress, "cube", (i + (double)j / shape[1]) / shape[0]);
            const int32_t rows = shape[1] - j < band_rows ? shape[1] - j : band_rows;
            const gg_stored_points points = {{i, j, 0}, {1, 1, 1}, {1, rows, shape[2]}};
            GG_TRY(gg_stored_read_field(&export->stored, &points, band, err));
            gg_cube_print_rows(file->stream, band, (size_t)rows, (size_t)shape[2]);
            GG_TRY(gg_pending_check(file, err));
        }
    return GRIDGEN_OK;
}

gridgen_status gg_export_cube(gg_export *export, gridgen_error *err)
{
    const gg_stored *stored = &export->stored;
    gg_pending *file;
    GG_TRY(gg_export_open_file(export, strdup(export->output), gg_cube_bytes(&stored->grid), &file,
                               err));
    atom_list list = {0};
    float *band = calloc(BAND_POINTS, sizeof *band);
    gridgen_status status = band ? choose_atoms(export, &list, err) : gg_out_of_memory(err);
    if (status == GRIDGEN_OK) {
        gg_cube_print_header(file->stream, stored->framework.name,
                             stored->fields.paths[stored->chosen], &stored->grid, list.atoms,
                             list.count);
        status = copy_values(export, file, band, err);
    }
    free(band);
    free(list.atoms);
    return status;
}
