/* Plans: a structure, a grid, and the quantities that fill the caller's arrays. */
#include <stdio.h>
#include <stdlib.h>

#include "api/entry.h"
#include "api/quantity.h"
#include "base/machine.h"
#include "base/text.h"

/* In the order of a plan's arrays. The distance is first, since the labels are made from it. */
static const gg_quantity *const QUANTITIES[] = {&gg_distance_quantity, &gg_labels_quantity,
                                                &gg_energy_quantity, &gg_potential_quantity};

struct gridgen_plan {
    gridgen_context *context;
    gg_backend_choice choice;
    int device, threads;
    gridgen_grid grid;
    gridgen_result *description;
    void *states[GG_COUNT(QUANTITIES)];
    size_t array_counts[GG_COUNT(QUANTITIES)];
};

gridgen_status gridgen_grid_for(const gridgen_structure *structure, const gridgen_options *options,
                                gridgen_grid *grid, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(structure, err);
    GG_REQUIRE(grid, err);
    return gg_grid_plan(&gg_options_or_defaults(options)->grid, &structure->framework.cell, grid,
                        err);
}

gridgen_status gridgen_check_memory(double bytes, gridgen_error *err)
{
    GG_ENTER(err);
    if (gg_machine_has_memory(bytes))
        return GRIDGEN_OK;
    gg_error_set(err,
                 "the arrays need %.3g GiB of memory, which is more than this process has left",
                 bytes / (1 << 30));
    return GRIDGEN_OUT_OF_MEMORY;
}

bool gg_plan_wants(const gg_plan_request *request, const char *name, bool is_turned_on)
{
    return request->names ? gg_text_lists(request->names, name) : is_turned_on;
}

gridgen_result *gg_plan_add_array(gg_plan_request *request, const char *name, bool holds_integers,
                                  const char *units)
{
    gridgen_result *record = gg_add_record(request->arrays, NULL);
    gg_add_text(record, "name", name);
    gg_add_text(record, "type", holds_integers ? "int32" : "float32");
    if (units)
        gg_add_text(record, "units", units);
    return record;
}

static bool is_quantity(const char *name)
{
    for (size_t q = 0; q < GG_COUNT(QUANTITIES); q++)
        for (const char *const *known = QUANTITIES[q]->names; *known; known++)
            if (strcmp(*known, name) == 0)
                return true;
    return false;
}

static gridgen_status check_names(const char *names, gridgen_error *err)
{
    for (const char *rest = names; rest;) {
        const size_t length = strcspn(rest, ",");
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)length, rest);
        if (!is_quantity(name))
            return gg_bad_input(err, "\"%s\" is not a quantity, such as \"distance\"", name);
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return GRIDGEN_OK;
}

static gridgen_status describe_hardware(gridgen_plan *plan, const gg_backend *backend,
                                        gridgen_error *err)
{
    gridgen_result *description = plan->description;
    char *gpu_name = plan->context->gpu_name;
    if (backend->gpu && !*gpu_name) {
        gg_cuda_device device;
        gg_cuda_fault fault;
        if (!gg_cuda_describe_device(plan->device, &device, &fault))
            return gg_cuda_failure(&fault, err);
        memcpy(gpu_name, device.name, sizeof device.name);
    }
    gg_add_text(description, "backend", gg_backend_name(plan->choice));
    gg_add_text(description, "hardware",
                backend->gpu ? gpu_name
                             : gg_result_format(description, "%d thread%s, %s", plan->threads,
                                                gg_plural((size_t)plan->threads),
                                                gg_simd_name(backend->simd)));
    return GRIDGEN_OK;
}

static gridgen_status open_quantities(gridgen_plan *plan, gg_plan_request *request,
                                      gg_backend *backend, gridgen_error *err)
{
    for (size_t q = 0; q < GG_COUNT(QUANTITIES); q++) {
        const size_t before = gg_result_length(request->arrays, "");
        if (!(plan->states[q] = calloc(1, QUANTITIES[q]->state_size)))
            return gg_out_of_memory(err);
        GG_TRY(QUANTITIES[q]->open(plan->states[q], request, backend, err));
        plan->array_counts[q] = gg_result_length(request->arrays, "") - before;
    }
    gg_add_integer(plan->description, "planes", request->slab_planes);
    return describe_hardware(plan, backend, err);
}

static gridgen_status begin_call(const gridgen_plan *plan, gg_call *call, gridgen_error *err)
{
    return gg_call_begin(call, plan->context, plan->choice, plan->device, plan->threads, err);
}

gridgen_status gridgen_plan_new(gridgen_context *context, const gridgen_structure *structure,
                                const gridgen_options *options, const gridgen_grid *grid,
                                const char *quantities, gridgen_plan **plan, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(plan, err);
    GG_REQUIRE(context, err);
    GG_REQUIRE(structure, err);
    GG_REQUIRE(grid, err);
    GG_TRY(gg_grid_check(grid, err));
    GG_TRY(check_names(quantities, err));
    options = gg_options_or_defaults(options);
    gridgen_plan *made = malloc(sizeof *made);
    if (!made)
        return gg_out_of_memory(err);
    const gg_job_size size = {structure, (double)gg_grid_points(grid), 1};
    *made = (gridgen_plan){.context = context,
                           .choice = gg_choose_backend(options, size, NULL),
                           .device = options->device,
                           .threads = gg_options_threads(options),
                           .grid = *grid,
                           .description = gg_result_new(GRIDGEN_RECORD)};
    gg_plan_request request = {.context = context,
                               .structure = structure,
                               .options = options,
                               .grid = &made->grid,
                               .names = quantities,
                               .arrays = gg_add_list(made->description, "arrays", NULL),
                               .slab_planes = grid->shape[0]};
    gg_call call;
    gridgen_status status = begin_call(made, &call, err);
    if (status == GRIDGEN_OK)
        status = open_quantities(made, &request, &call.backend, err);
    status =
        gg_result_finish(gg_call_end(&call, status), made->description, &made->description, err);
    if (status == GRIDGEN_OK)
        *plan = made;
    else
        gridgen_plan_free(made);
    return status;
}

const gridgen_result *gridgen_plan_describe(const gridgen_plan *plan)
{
    return plan ? plan->description : NULL;
}

static gridgen_status check_fill(const gridgen_plan *plan, const gg_planes_to_fill *planes,
                                 gridgen_error *err)
{
    if (planes->first < 0 || planes->count < 1 ||
        planes->count > plan->grid.shape[0] - planes->first)
        return gg_bad_input(err, "%d planes from plane %d are not among the grid's %d",
                            planes->count, planes->first, plan->grid.shape[0]);
    for (size_t n = 0; n < gg_result_length(plan->description, "arrays"); n++)
        if (!planes->arrays[n])
            return gg_bad_input(err, "array %zu of the plan is NULL", n);
    if (planes->memory &&
        (plan->choice != GG_BACKEND_CUDA || planes->memory->device != plan->device))
        return gg_bad_input(err,
                            "arrays on GPU %d need a plan with `backend=cuda` and that `device`",
                            planes->memory->device);
    return GRIDGEN_OK;
}

gridgen_status gridgen_plan_fill(gridgen_plan *plan, int32_t first_plane, int32_t plane_count,
                                 void *const *arrays, const gridgen_gpu_memory *memory,
                                 gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(plan, err);
    GG_REQUIRE(arrays, err);
    gg_planes_to_fill planes = {first_plane, plane_count, arrays, memory, NULL};
    GG_TRY(check_fill(plan, &planes, err));
    planes.distance = plan->array_counts[0] > 0 ? arrays[0] : NULL;
    gg_progress_report(&plan->context->progress, "field",
                       (double)first_plane / plan->grid.shape[0]);
    gg_call call;
    gridgen_status status = begin_call(plan, &call, err);
    for (size_t q = 0; status == GRIDGEN_OK && q < GG_COUNT(QUANTITIES); q++) {
        if (plan->array_counts[q] > 0)
            status = QUANTITIES[q]->fill(plan->states[q], &call.backend, &planes, err);
        planes.arrays += plan->array_counts[q];
    }
    return gg_call_end(&call, status);
}

void gridgen_plan_free(gridgen_plan *plan)
{
    if (!plan)
        return;
    gg_call call;
    begin_call(plan, &call, &(gridgen_error){0}); /* if that fails, the host's memory still goes */
    for (size_t q = 0; q < GG_COUNT(QUANTITIES); q++) {
        if (plan->states[q])
            QUANTITIES[q]->close(plan->states[q], &call.backend);
        free(plan->states[q]);
    }
    gg_call_end(&call, GRIDGEN_OK);
    gridgen_result_free(plan->description);
    free(plan);
}
