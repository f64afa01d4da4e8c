/* The signed distance field on a grid or at single points, on any backend. */
#ifndef GG_FIELD_DISTANCE_H
#define GG_FIELD_DISTANCE_H

#include "field/backend.h"
#include "field/field_plan.h"

/* A field that is ready to be filled. It must not move in memory while it is open. */
typedef struct {
    gg_field_plan plan;
    int32_t tile[3];              /* points along each axis */
    int32_t slab_planes;          /* a good number of planes to fill at a time */
    struct gg_cuda_field *on_gpu; /* taken from the backend's GPU, or NULL */
} gg_distance_field;

/* The caller closes `field`, after a failure too. Every call must have a backend on the same
 * hardware. */
gridgen_status gg_distance_open(gg_distance_field *field, const gg_framework *framework,
                                const gridgen_grid *grid, gg_kernel kernel, bool wants_nearest,
                                gg_backend *backend, gridgen_error *err);

/* Fills the arrays of `slab`, which are in `memory`, and sets its range. No value depends on how
 * the grid is cut into slabs. */
gridgen_status gg_distance_fill(gg_distance_field *field, gg_backend *backend, gg_slab *slab,
                                const gridgen_gpu_memory *memory, gridgen_error *err);

void gg_distance_close(gg_distance_field *field, gg_backend *backend);

/* Gives framework number `index` and its grid. Called by several threads at once. */
typedef gridgen_status gg_field_source(void *data, size_t index, const gg_framework **framework,
                                       gridgen_grid *grid, gridgen_error *err);

/* The most points, of all its grids together, that one launch takes. */
enum { GG_MOST_LAUNCH_POINTS = 1 << 26 };

/* Fills `out` with the fields of `count` frameworks, whose grids all have one shape with `points`
 * points. The backend has a GPU, which takes many grids in each launch. */
gridgen_status gg_distance_fill_many(gg_backend *backend, gg_field_source *source, void *data,
                                     size_t count, size_t points, float *out,
                                     const gridgen_gpu_memory *memory, gridgen_error *err);

/* At Cartesian points, which must be within the limit for a coordinate. */
gridgen_status gg_distance_at_points(const gg_framework *framework, gg_backend *backend,
                                     const double *points, size_t count, float *distances,
                                     gridgen_error *err);

#endif
