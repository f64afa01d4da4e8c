#include "store/picture/picture.h"

#include <stdlib.h>

#include "store/picture/colour_map.h"
#include "store/picture/lettering.h"

/* In pixels. */
enum {
    MOST_WIDTH = 1500, /* of all the slices together */
    MOST_HEIGHT = 720,
    LEAST_ROOM = 120, /* that a slice's labels need, in either direction */
    MARGIN = 50,      /* around each slice */
    LABEL_GAP = 18,   /* from an edge to the middle of its label */
    BAR_WIDTH = 480,
    BAR_HEIGHT = 20,
    TICK_LENGTH = 5,
    BAR_ROOM = 90,
};

static const gg_spot RIGHTWARDS = {1, 0};

/* A slice as a parallelogram: the first side runs to the right, and the second leans upwards. */
typedef struct {
    const gridgen_grid *grid;
    const gg_field_slice *slice;
    double length[2], cosine, sine; /* of the sides in Å, and of their angle */
    double scale;                   /* pixels per Å */
    gg_spot corner;                 /* where the sides start */
} panel;

typedef struct {
    double low, high; /* they enclose 0 */
} value_range;

static gg_colour colour_of(value_range range, double value)
{
    return gg_colour_at(value / fmax(-range.low, range.high));
}

static value_range range_of(const gg_field_slice *slices, int count, double limit)
{
    value_range range = {0, 1e-6};
    for (const gg_field_slice *slice = slices; slice < slices + count; slice++)
        for (int32_t n = 0; n < slice->side[0].count * slice->side[1].count; n++)
            range = (value_range){fmin(range.low, slice->values[n]),
                                  fmax(range.high, slice->values[n])};
    return (value_range){fmax(range.low, -limit), fmin(range.high, limit)};
}

static panel panel_for(const gridgen_grid *grid, const gg_field_slice *slice)
{
    panel p = {.grid = grid, .slice = slice};
    double unit[2][3], normal[3];
    for (int n = 0; n < 2; n++) {
        const double *step = grid->step[slice->side[n].axis];
        const double step_length = hypot(hypot(step[0], step[1]), step[2]);
        p.length[n] = step_length * grid->shape[slice->side[n].axis];
        for (int k = 0; k < 3; k++)
            unit[n][k] = step[k] / step_length;
    }
    gg_cross(unit[0], unit[1], normal);
    p.cosine = gg_dot(unit[0], unit[1]);
    p.sine = gg_length(normal);
    return p;
}

/* In Å. */
static gg_spot extent_of(const panel *p)
{
    return (gg_spot){p->length[0] + p->length[1] * fabs(p->cosine), p->length[1] * p->sine};
}

/* `first` and `second` run from 0 to 1 along the sides. */
static gg_spot spot_in(const panel *p, double first, double second)
{
    const double leaning = p->scale * p->length[1] * second;
    return (gg_spot){p->corner.x + p->scale * p->length[0] * first + leaning * p->cosine,
                     p->corner.y - leaning * p->sine};
}

/* Finds the two samples around the place `share` along side `n`, and returns the second's weight.
 * Past the last sample, a periodic grid wraps to the first and a box repeats the last. */
static double bracket(const panel *p, int n, double share, int32_t samples[2])
{
    const gg_slice_side *side = &p->slice->side[n];
    const double points = p->grid->shape[side->axis], index = fmin(fmax(share, 0), 1) * points;
    samples[0] = (int32_t)fmin(index / side->stride, side->count - 1);
    samples[1] = samples[0] + 1;
    if (samples[1] == side->count)
        samples[1] = p->grid->is_periodic ? 0 : samples[0];
    const double start = (double)samples[0] * side->stride;
    return (index - start) / fmin(side->stride, points - start);
}

static double value_at(const panel *p, double x, double y)
{
    const double leaning = (p->corner.y - y) / p->sine;
    const double first = (x - p->corner.x - leaning * p->cosine) / (p->scale * p->length[0]);
    int32_t i[2], j[2];
    const double u = bracket(p, 0, first, i);
    const double v = bracket(p, 1, leaning / (p->scale * p->length[1]), j);
    const float *near = &p->slice->values[i[0] * p->slice->side[1].count];
    const float *far = &p->slice->values[i[1] * p->slice->side[1].count];
    return (1 - u) * ((1 - v) * near[j[0]] + v * near[j[1]]) +
           u * ((1 - v) * far[j[0]] + v * far[j[1]]);
}

/* A thin line marks 0, such as the atoms' surface, which the pale middle of the colour map would
 * blur. */
static void draw_pixel(gg_canvas *canvas, const panel *p, value_range range, int x, int y)
{
    const double value = value_at(p, x, y);
    const double slope = hypot(value_at(p, x + 0.5, y) - value_at(p, x - 0.5, y),
                               value_at(p, x, y + 0.5) - value_at(p, x, y - 0.5));
    gg_canvas_paint(canvas, x, y, colour_of(range, value), 1);
    if (fabs(value) < slope)
        gg_canvas_ink(canvas, x, y, 0.6 * (1 - fabs(value) / slope));
}

static void draw_panel(gg_canvas *canvas, const panel *p, value_range range)
{
    const gg_spot corners[] = {p->corner, spot_in(p, 1, 0), spot_in(p, 1, 1), spot_in(p, 0, 1)};
    for (int y = (int)ceil(corners[3].y); y < p->corner.y; y++) {
        const double left = p->corner.x + (p->corner.y - y) * p->cosine / p->sine;
        for (int x = (int)ceil(left); x < left + p->scale * p->length[0]; x++)
            draw_pixel(canvas, p, range, x, y);
    }
    for (int n = 0; n < 4; n++)
        gg_canvas_line(canvas, corners[n], corners[(n + 1) % 4], 1);
}

static void label_panel(gg_canvas *canvas, const panel *p)
{
    const gg_field_slice *slice = p->slice;
    const gg_spot top = spot_in(p, 0.5, 1), bottom = spot_in(p, 0.5, 0), left = spot_in(p, 0, 0.5);
    gg_draw_label(canvas, (gg_spot){top.x, top.y - LABEL_GAP}, RIGHTWARDS, "%c = %.3g",
                  'a' + slice->axis, (double)slice->plane / p->grid->shape[slice->axis]);
    gg_draw_label(canvas, (gg_spot){bottom.x, bottom.y + LABEL_GAP}, RIGHTWARDS,
                  "%c  %.4g angstrom", 'a' + slice->side[0].axis, p->length[0]);
    gg_draw_label(canvas, (gg_spot){left.x - LABEL_GAP * p->sine, left.y - LABEL_GAP * p->cosine},
                  (gg_spot){p->cosine, -p->sine}, "%c  %.4g angstrom", 'a' + slice->side[1].axis,
                  p->length[1]);
}

/* 1, 2 or 5 times a power of ten, so that the range has at most nine ticks. */
static double tick_step(value_range range)
{
    const double least = (range.high - range.low) / 8, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_bar(gg_canvas *canvas, value_range range, const char *caption)
{
    const int left = (canvas->width - BAR_WIDTH) / 2, top = canvas->height - BAR_ROOM;
    const int bottom = top + BAR_HEIGHT;
    const double per_pixel = (range.high - range.low) / BAR_WIDTH, step = tick_step(range);
    for (int x = 0; x <= BAR_WIDTH; x++)
        for (int y = top; y < bottom; y++)
            gg_canvas_paint(canvas, left + x, y, colour_of(range, range.low + x * per_pixel), 1);
    for (int n = (int)ceil(range.low / step); n * step <= range.high; n++) {
        const double x = left + rint((n * step - range.low) / per_pixel);
        gg_canvas_line(canvas, (gg_spot){x, bottom}, (gg_spot){x, bottom + TICK_LENGTH}, 1);
        gg_draw_label(canvas, (gg_spot){x, bottom + LABEL_GAP}, RIGHTWARDS, "%g", n * step);
    }
    gg_draw_label(canvas, (gg_spot){canvas->width / 2.0, bottom + 2.5 * LABEL_GAP}, RIGHTWARDS,
                  "%s", caption);
}

/* Scales and places the panels, and returns the size of the picture. */
static gg_spot lay_out(panel *panels, int count)
{
    gg_spot all = {0};
    for (int n = 0; n < count; n++)
        all = (gg_spot){all.x + extent_of(&panels[n]).x, fmax(all.y, extent_of(&panels[n]).y)};
    const double scale = fmin(MOST_WIDTH / all.x, MOST_HEIGHT / all.y);
    const double height = rint(fmax(scale * all.y, LEAST_ROOM));
    const double least_room = fmax(LEAST_ROOM, (double)BAR_WIDTH / count);

    double right = MARGIN / 2.0;
    for (panel *p = panels; p < panels + count; p++) {
        const double width = scale * extent_of(p).x, room = fmax(width, least_room) + MARGIN;
        const double overhang = scale * p->length[1] * fmax(-p->cosine, 0);
        p->scale = scale;
        p->corner = (gg_spot){rint(right + (room - width) / 2 + overhang), MARGIN + height};
        right += room;
    }
    return (gg_spot){right + MARGIN / 2.0, height + 2 * MARGIN + BAR_ROOM};
}

gridgen_status gg_picture_write(gg_pending *file, const gridgen_grid *grid,
                                const gg_field_slice *slices, int count, gg_colour_scale scale,
                                gridgen_error *err)
{
    panel panels[3];
    for (int n = 0; n < count; n++)
        panels[n] = panel_for(grid, &slices[n]);
    const gg_spot size = lay_out(panels, count);
    gg_canvas canvas;
    if (!gg_canvas_start(&canvas, (int)size.x, (int)size.y))
        return gg_out_of_memory(err);

    const value_range range = range_of(slices, count, scale.limit);
    for (int n = 0; n < count; n++) {
        draw_panel(&canvas, &panels[n], range);
        label_panel(&canvas, &panels[n]);
    }
    draw_bar(&canvas, range, scale.caption);
    gridgen_status status = gg_canvas_write_png(&canvas, file, err);
    free(canvas.pixels);
    return status;
}
