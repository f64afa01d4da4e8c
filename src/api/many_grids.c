/* Equal grids of many structures, in one array. */
#include "api/context.h"
#include "api/entry.h"
#include "field/distance.h"

typedef struct {
    const gridgen_structure *const *structures;
    const gg_grid_request *request;
    const char *quantity;
    const double *rotations;
    float *out;
    size_t points; /* of one grid */
    const gridgen_gpu_memory *memory;
} grid_set;

static gridgen_status rotate(const double rotation[9], gridgen_grid *grid, gridgen_error *err)
{
    const double tolerance = 1e-4; /* lets float32 matrices through */
    for (int i = 0; i < 3; i++)
        for (int k = 0; k <= i; k++)
            if (!(fabs(gg_dot(&rotation[3 * i], &rotation[3 * k]) - (i == k)) < tolerance))
                return gg_bad_input(err, "its rotation needs three rows that are unit vectors at "
                                         "right angles");
    for (int i = 0; i < 3; i++) {
        const double length = grid->step[i][i];
        gg_copy(&rotation[3 * i], grid->step[i]);
        gg_scale(grid->step[i], length);
    }
    return GRIDGEN_OK;
}

static gridgen_status find_grid(void *data, size_t index, const gg_framework **framework,
                                gridgen_grid *grid, gridgen_error *err)
{
    const grid_set *set = data;
    *framework = &set->structures[index]->framework;
    gridgen_status status = gg_grid_plan(set->request, &(*framework)->cell, grid, err);
    if (status == GRIDGEN_OK && set->rotations)
        status = rotate(&set->rotations[9 * index], grid, err);
    if (status != GRIDGEN_OK)
        gg_error_prefix(err, "structure %zu", index);
    return status;
}

static gridgen_status fill_one(void *data, size_t index, gridgen_context *worker,
                               const gridgen_options *options, gridgen_error *err)
{
    const grid_set *set = data;
    const gg_framework *framework;
    gridgen_grid grid;
    gridgen_plan *plan;
    GG_TRY(find_grid(data, index, &framework, &grid, err));
    if (gridgen_postpone(worker, 0, set->structures[index], &grid))
        return GRIDGEN_OK;
    GG_TRY(gridgen_plan_new(worker, set->structures[index], options, &grid, set->quantity, &plan,
                            err));
    const gridgen_result *description = gridgen_plan_describe(plan);
    void *const array = set->out + index * set->points;
    const bool is_one_float_array =
        gg_result_length(description, "arrays") == 1 &&
        strcmp(gg_result_text(description, "arrays/0/type"), "float32") == 0;
    const gridgen_status status =
        is_one_float_array
            ? gridgen_plan_fill(plan, 0, grid.shape[0], &array, set->memory, err)
            : gg_bad_input(err, "\"%.60s\" is not one array of float32", set->quantity);
    gridgen_plan_free(plan);
    return status;
}

static gridgen_status check_set(const grid_set *set, size_t count, size_t value_count,
                                const gridgen_options *options, gridgen_error *err)
{
    if (set->points == 0)
        return gg_bad_input(err, "equal grids need a `shape`");
    if (set->rotations && set->request->size[0] == 0)
        return gg_bad_input(err, "rotations turn a box; give its `size`");
    if (value_count / set->points != count || value_count % set->points != 0)
        return gg_bad_input(err, "the array holds %zu values, not %zu grids of %zu", value_count,
                            count, set->points);
    if (set->memory && options->backend == GG_BACKEND_CPU)
        return gg_bad_input(err, "an array on a GPU is filled by that GPU; drop `backend=cpu`");
    for (size_t n = 0; n < count; n++)
        if (!set->structures[n])
            return gg_bad_input(err, "structure %zu is NULL", n);
    return GRIDGEN_OK;
}

/* Whether one launch on the GPU can take many of the grids. Otherwise each gets a plan. */
static bool can_share_launches(const grid_set *set, const gridgen_options *options)
{
    return options->backend == GG_BACKEND_CUDA && options->kernel == GG_KERNEL_TILED &&
           strcmp(set->quantity, "distance") == 0 && set->points <= GG_MOST_LAUNCH_POINTS;
}

gridgen_status gridgen_fill_grids(gridgen_context *context,
                                  const gridgen_structure *const *structures, size_t count,
                                  const gridgen_options *options, const char *quantity,
                                  const double *rotations, float *out, size_t value_count,
                                  const gridgen_gpu_memory *memory, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(context, err);
    GG_REQUIRE(quantity, err);
    if (count > 0) {
        GG_REQUIRE(structures, err);
        GG_REQUIRE(out, err);
    }
    gridgen_options chosen = *gg_options_or_defaults(options);
    const int32_t *shape = chosen.grid.shape;
    const size_t points = (size_t)shape[0] * (size_t)shape[1] * (size_t)shape[2];
    grid_set set = {structures, &chosen.grid, quantity, rotations, out, points, memory};
    GG_TRY(check_set(&set, count, value_count, &chosen, err));

    const gg_job_size size = {.points = (double)value_count};
    chosen.backend = memory ? GG_BACKEND_CUDA : gg_choose_backend(&chosen, size, NULL);
    chosen.device = memory ? memory->device : chosen.device;
    if (!can_share_launches(&set, &chosen))
        return gridgen_for_each(context, &chosen, count, true, fill_one, &set, err);

    gg_call call;
    gridgen_status status = gg_call_begin(&call, context, GG_BACKEND_CUDA, chosen.device,
                                          gg_options_threads(&chosen), err);
    if (status == GRIDGEN_OK)
        status =
            gg_distance_fill_many(&call.backend, find_grid, &set, count, points, out, memory, err);
    return gg_call_end(&call, status);
}
