/* The distance field as a quantity of plans, and at single points. */
#include "field/distance.h"

#include "api/entry.h"
#include "api/quantity.h"
#include "kernels/geometry/scalar.h"

typedef struct {
    gg_distance_field field;
    double *min, *max; /* in the plan's description */
} distance_state;

/* Returns the new number, which each fill updates; NULL without memory. */
static double *add_bound(gridgen_result *record, const char *name)
{
    gridgen_result *bound = gg_add_number(record, name, NAN, "angstrom");
    return bound ? (double *)bound->value.data : NULL;
}

static gridgen_status open_distance(void *data, gg_plan_request *request, gg_backend *backend,
                                    gridgen_error *err)
{
    distance_state *state = data;
    const bool wants_nearest = gg_plan_wants(request, "nearest", request->options->nearest);
    if (!wants_nearest && !gg_plan_wants_labels(request) &&
        !gg_plan_wants(request, "distance", true))
        return GRIDGEN_OK;
    gridgen_result *record = gg_plan_add_array(request, "distance", false, "angstrom");
    state->min = add_bound(record, "min");
    state->max = add_bound(record, "max");
    if (wants_nearest)
        gg_plan_add_array(request, "nearest", true, NULL);
    GG_TRY(gg_distance_open(&state->field, &request->structure->framework, request->grid,
                            request->options->kernel, wants_nearest, backend, err));
    request->slab_planes = gg_min_int(request->slab_planes, state->field.slab_planes);
    return GRIDGEN_OK;
}

static gridgen_status fill_distance(void *data, gg_backend *backend,
                                    const gg_planes_to_fill *planes, gridgen_error *err)
{
    distance_state *state = data;
    gg_slab slab = {.first_plane = planes->first,
                    .planes = planes->count,
                    .distance = planes->arrays[0],
                    .nearest = state->field.plan.args.wants_nearest ? planes->arrays[1] : NULL};
    GG_TRY(gg_distance_fill(&state->field, backend, &slab, planes->memory, err));
    *state->min = fmin(*state->min, slab.min);
    *state->max = fmax(*state->max, slab.max);
    return GRIDGEN_OK;
}

static void close_distance(void *data, gg_backend *backend)
{
    gg_distance_close(&((distance_state *)data)->field, backend);
}

const gg_quantity gg_distance_quantity = {
    .names = GG_CHOICES("distance", "nearest"),
    .state_size = sizeof(distance_state),
    .open = open_distance,
    .fill = fill_distance,
    .close = close_distance,
};

gridgen_status gridgen_distances(gridgen_context *context, const gridgen_structure *structure,
                                 const gridgen_options *options, const double *points, size_t count,
                                 float *distances, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(context, err);
    GG_REQUIRE(structure, err);
    if (count == 0)
        return GRIDGEN_OK;
    GG_REQUIRE(points, err);
    GG_REQUIRE(distances, err);
    for (size_t n = 0; n < 3 * count; n++)
        if (!(fabs(points[n]) <= GG_MAX_COORDINATE))
            return gg_bad_input(err, "point %zu: %g is not a coordinate within the limit of %g Å",
                                n / 3, points[n], GG_MAX_COORDINATE);
    options = gg_options_or_defaults(options);
    /* A lone point shares no search with neighbours, so it costs as much as many of a grid. */
    const double cost_in_grid_points = 100;
    const gg_job_size size = {.points = cost_in_grid_points * (double)count};
    gg_call call;
    gridgen_status status = gg_call_begin(&call, context, gg_choose_backend(options, size, NULL),
                                          options->device, gg_options_threads(options), err);
    if (status == GRIDGEN_OK)
        status = gg_distance_at_points(&structure->framework, &call.backend, points, count,
                                       distances, err);
    return gg_call_end(&call, status);
}
