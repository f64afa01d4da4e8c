#include "api/context.h"

#include <math.h>
#include <stdlib.h>

#include "api/entry.h"
#include "kernels/distance/device.h"
#include "kernels/energy/charges.h"
#include "kernels/pores/device.h"
#include "pores/region_maps.h"

/* Starting CUDA takes about a second, which is what 16 cores need for a job of these sizes. The
 * rule ignores the thread count, so that the count never changes a file's bytes. */
static const double LARGE_GRID = 0x1p32; /* points of the distance field */
static const double LARGE_BATCH = 5000;  /* structures that are only read and given a small grid */

/* The time of one of the job's grid points, as a multiple of one of the distance field. */
static double point_cost(const gridgen_options *options, double atoms)
{
    const gg_energy_options *energy = &options->energy;
    double cost = options->kernel == GG_KERNEL_DIRECT ? 4 * atoms : 1;
    gg_guests guests;
    if (energy->guests[0] && gg_guests_find(energy->guests, &energy->force_field, &guests,
                                            &(gridgen_error){0}) == GRIDGEN_OK)
        cost = fmax(cost, gg_has_molecules(&guests) ? 256 : 16);
    return options->potential ? fmax(cost, 16) : cost;
}

/* The time of analysing a structure, as a multiple of only reading it. */
static double structure_cost(const gridgen_options *options)
{
    if (options->energy.guests[0] || (options->pores && options->distribution))
        return 50;
    return options->pores ? 10 : 1;
}

static bool is_large(const gridgen_options *options, gg_job_size size)
{
    const double atoms = size.structure ? (double)size.structure->framework.atom_count : 1;
    const double cost = structure_cost(options);
    /* A usual structure has 250 atoms. A lone one keeps the cores less busy than many, so every
     * 100 of its atoms count as a structure. */
    const double structures = (double)size.structure_count * (cost > 1 ? fmax(atoms / 100, 1) : 1);
    return size.points * point_cost(options, atoms) >= LARGE_GRID ||
           structures * cost >= LARGE_BATCH;
}

gg_backend_choice gg_choose_backend(const gridgen_options *options, gg_job_size size,
                                    const char **reason)
{
    gg_backend_choice choice = options->backend;
    gg_cuda_fault fault = {0};
    if (choice == GG_BACKEND_AUTO) {
        choice = GG_BACKEND_CPU;
        if (!is_large(options, size)) {
            fault.cause = "a job this small ends before CUDA has started";
        } else if (gg_cuda_count_devices(&(int){0}, &fault)) {
            choice = GG_BACKEND_CUDA;
            fault.cause = "the job is large enough to pay for starting CUDA";
        }
    }
    if (reason)
        *reason = fault.cause;
    return choice;
}

gridgen_status gridgen_choose_backend(gridgen_options *options, const gridgen_structure *structure,
                                      const gridgen_grid *grid, size_t count, const char **reason,
                                      gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE(options, err);
    const double points = grid ? (double)grid->shape[0] * grid->shape[1] * grid->shape[2] : 0;
    options->backend = gg_choose_backend(options, (gg_job_size){structure, points, count}, reason);
    if (options->backend == GG_BACKEND_CUDA)
        GG_TRY(gg_cuda_check_device(options->device, err));
    return gg_simd_choose(&(gg_simd){0}, err);
}

/* A forked child cannot use the GPU, so it drops its parent's buffers without freeing them. */
static void close_gpu(gridgen_context *context)
{
    gg_gpu *gpu = &context->gpu;
    void *earlier;
    if ((gpu->field || gpu->pores || gpu->energy) &&
        gg_cuda_enter(gpu->device, &earlier, &(gg_cuda_fault){0})) {
        gg_cuda_field_close(gpu->field);
        gg_cuda_pores_close(gpu->pores);
        gg_cuda_energy_close(gpu->energy);
        for (int use = 0; use < GG_BUFFER_USES; use++)
            gg_cuda_buffer_close(gpu->buffers[use]);
        gg_cuda_leave(earlier);
    }
    *gpu = (gg_gpu){.is_shared = gpu->is_shared};
    context->gpu_name[0] = '\0';
}

gridgen_status gg_call_begin(gg_call *call, gridgen_context *context, gg_backend_choice choice,
                             int device, int threads, gridgen_error *err)
{
    *call = (gg_call){.backend.pool = {.threads = threads, .progress = &context->progress}};
    if (choice == GG_BACKEND_CUDA) {
        GG_TRY(gg_cuda_check_device(device, err));
        if (context->gpu.device != device)
            close_gpu(context);
        context->gpu.device = device;
        gg_cuda_fault fault;
        if (!gg_cuda_enter(device, &call->earlier_device, &fault))
            return gg_cuda_failure(&fault, err);
        call->backend.gpu = &context->gpu;
    }
    GG_TRY(gg_simd_choose(&call->backend.simd, err));
    return gg_is_cancelled(&context->progress) ? gg_cancelled(err) : GRIDGEN_OK;
}

gridgen_status gg_call_end(gg_call *call, gridgen_status status)
{
    gg_thread_pool_stop(&call->backend.pool);
    if (call->backend.gpu)
        gg_cuda_leave(call->earlier_device);
    return status;
}

gridgen_context *gridgen_context_new(gridgen_progress *progress, void *data)
{
    gridgen_context *context = calloc(1, sizeof *context);
    if (context)
        context->progress = (gg_progress){progress, data, &context->is_cancelled};
    return context;
}

void gridgen_context_cancel(gridgen_context *context, bool is_cancelled)
{
    if (context)
        context->is_cancelled = is_cancelled;
}

static void release_members(gridgen_context *context)
{
    for (int n = 0; n < context->worker_count; n++)
        release_members(&context->workers[n]);
    free(context->workers);
    gg_region_maps_free(context->regions);
    close_gpu(context);
}

void gridgen_context_free(gridgen_context *context)
{
    if (context)
        release_members(context);
    free(context);
}
