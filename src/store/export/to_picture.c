/* Choosing slices of the field, and reading no more of them than a picture can show. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "kernels/geometry/scalar.h"
#include "store/export/formats.h"
#include "store/picture/picture.h"

enum { MOST_SAMPLES = 1024 }; /* along a side */

/* Å. Two peaks that differ by less than this may be equal, within the field's error. */
static const float EQUAL_PEAKS = 2e-4f;

static int32_t stride_for(int32_t points)
{
    return points > MOST_SAMPLES ? GG_DIVIDE_UP(points, MOST_SAMPLES) : 1;
}

/* A slice at a plane across `axis`, with no values yet. */
static gg_field_slice plan_slice(const gridgen_grid *grid, int axis, int32_t plane)
{
    gg_field_slice slice = {.axis = axis, .plane = plane};
    if (slice.plane == grid->shape[axis])
        slice.plane = grid->is_periodic ? 0 : slice.plane - 1;
    for (int n = 0; n < 2; n++) {
        const int along = n < axis ? n : n + 1;
        const int32_t points = grid->shape[along], stride = stride_for(points);
        slice.side[n] = (gg_slice_side){along, stride, GG_DIVIDE_UP(points, stride)};
    }
    return slice;
}

static gridgen_status parse_slice(const char *text, const gridgen_grid *grid, gg_field_slice *slice,
                                  gridgen_error *err)
{
    const int axis = tolower((unsigned char)text[0]) - 'a';
    double share;
    if (axis < 0 || axis > 2 || text[1] != '=' || !gg_text_to_number(text + 2, &share) ||
        share < 0 || share > 1)
        return gg_bad_input(err,
                            "--slice: \"%.100s\" is not a slice; give a, b or c and a place from 0 "
                            "to 1, as in c=0.5",
                            text);
    *slice = plan_slice(grid, axis, (int32_t)lrint(share * grid->shape[axis]));
    return GRIDGEN_OK;
}

/* The caller frees the values, after a failure too. */
static gridgen_status read_slice(gg_export *export, gg_field_slice *slice, gridgen_error *err)
{
    static const char *const STAGES[] = {"slice a", "slice b", "slice c"};
    const gg_slice_side *outer = &slice->side[0], *inner = &slice->side[1];
    slice->values = calloc((size_t)outer->count * (size_t)inner->count, sizeof *slice->values);
    if (!slice->values)
        return gg_out_of_memory(err);
    gg_stored_points line = {.stride = {1, 1, 1}, .count = {1, 1, 1}};
    line.first[slice->axis] = slice->plane;
    line.stride[inner->axis] = inner->stride;
    line.count[inner->axis] = inner->count;
    for (int32_t n = 0; n < outer->count; n++) {
        gg_progress_report(export->progress, STAGES[slice->axis], (double)n / outer->count);
        line.first[outer->axis] = n * outer->stride;
        GG_TRY(gg_stored_read_field(&export->stored, &line, &slice->values[n * inner->count], err));
    }
    return GRIDGEN_OK;
}

typedef struct {
    float value;
    int32_t index[3];
    double off_centre; /* the squared fractions from the middle of the grid */
} peak;

/* Updates `best` with the highest of a slice's values times `sign`. Of equal peaks it keeps the
 * most central, which the pictures' edges are least likely to cut. */
static void update_peak(const gridgen_grid *grid, const gg_field_slice *slice, float sign,
                        peak *best)
{
    const gg_slice_side *b = &slice->side[0], *c = &slice->side[1];
    for (int32_t n = 0; n < b->count * c->count; n++) {
        if (sign * slice->values[n] < best->value - EQUAL_PEAKS)
            continue;
        peak here = {gg_max_f32(sign * slice->values[n], best->value),
                     {slice->plane, n / c->count * b->stride, n % c->count * c->stride},
                     0};
        for (int k = 0; k < 3; k++)
            here.off_centre += pow((double)here.index[k] / grid->shape[k] - 0.5, 2);
        if (here.value > best->value + EQUAL_PEAKS || here.off_centre < best->off_centre)
            *best = here;
    }
}

/* The three slices through the highest of the points that a picture can show. That is the largest
 * cavity in what the grid spans, whether or not the file has the pores. For an energy it is the
 * deepest site. */
static gridgen_status plan_through_peak(gg_export *export, bool is_energy, gg_field_slice slices[3],
                                        gridgen_error *err)
{
    const gridgen_grid *grid = &export->stored.grid;
    gg_field_slice slice = plan_slice(grid, 0, 0);
    const gg_slice_side *b = &slice.side[0], *c = &slice.side[1];
    if (!(slice.values = calloc((size_t)b->count * (size_t)c->count, sizeof *slice.values)))
        return gg_out_of_memory(err);
    gg_stored_points plane = {.stride = {1, (hsize_t)b->stride, (hsize_t)c->stride},
                              .count = {1, (hsize_t)b->count, (hsize_t)c->count}};
    peak best = {.value = -INFINITY};
    const int32_t planes = grid->shape[0];
    gridgen_status status;
    do {
        gg_progress_report(export->progress, is_energy ? "deepest site" : "largest cavity",
                           (double)slice.plane / planes);
        plane.first[0] = (hsize_t)slice.plane;
        status = gg_stored_read_field(&export->stored, &plane, slice.values, err);
        update_peak(grid, &slice, is_energy ? -1 : 1, &best);
        slice.plane += stride_for(planes);
    } while (status == GRIDGEN_OK && slice.plane < planes);
    free(slice.values);
    for (int axis = 0; axis < 3; axis++)
        slices[axis] = plan_slice(grid, axis, best.index[axis]);
    return status;
}

/* The potential has its peaks on atoms, so it is cut where the distance would be. */
static gridgen_status plan_slices(gg_export *export, gg_field_slice slices[3], gridgen_error *err)
{
    gg_stored *stored = &export->stored;
    const size_t field = stored->chosen;
    const bool is_energy = gg_is_energy(stored->fields.paths[field]);
    GG_TRY(gg_stored_choose_field(stored, is_energy ? field : 0, err));
    GG_TRY(plan_through_peak(export, is_energy, slices, err));
    return gg_stored_choose_field(stored, field, err);
}

/* Inside atoms, an energy or a potential is far greater than in the pores. So an energy is shown as
 * far above 0 as its wells are below. */
static double colour_limit(const char *field, const gg_field_slice *slices, int count)
{
    const double least_energy = 1, most_volts = 3;
    if (!gg_is_energy(field))
        return strcmp(field, "/distance") == 0 ? INFINITY : most_volts;
    double depth = 0;
    for (const gg_field_slice *slice = slices; slice < slices + count; slice++)
        for (int32_t n = 0; n < slice->side[0].count * slice->side[1].count; n++)
            depth = gg_max_f64(depth, -slice->values[n]);
    return fmax(depth, least_energy);
}

gridgen_status gg_export_picture(gg_export *export, gridgen_error *err)
{
    const char *field = export->stored.fields.paths[export->stored.chosen];
    char caption[96];
    gg_field_caption(field, caption, sizeof caption);
    const gridgen_grid *grid = &export->stored.grid;
    gg_field_slice slices[3];
    const int count = export->slice ? 1 : 3;
    if (count == 1)
        GG_TRY(parse_slice(export->slice, grid, &slices[0], err));
    gg_pending *file;
    GG_TRY(gg_export_open_file(export, strdup(export->output), 0, &file, err));
    if (count == 3)
        GG_TRY(plan_slices(export, slices, err));

    gridgen_status status = GRIDGEN_OK;
    for (int n = 0; status == GRIDGEN_OK && n < count; n++)
        status = read_slice(export, &slices[n], err);
    if (status == GRIDGEN_OK)
        status =
            gg_picture_write(file, grid, slices, count,
                             (gg_colour_scale){caption, colour_limit(field, slices, count)}, err);
    for (int n = 0; n < count; n++)
        free(slices[n].values);
    return status;
}
