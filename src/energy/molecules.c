/* Molecules' energies from their tables: in a sampler's bricks, and on grids. */
#include "energy/molecules.h"

#include "energy/cuda.h"
#include "kernels/energy/charges.h"

GG_SIMD_LOOP void fill_bricks(const gg_molecule_args *args, const gg_brick *bricks, size_t count,
                              float ceiling, float *values)
{
    gg_axis_list list;
    for (int molecule = 0; molecule < args->count; molecule++)
        for (size_t n = 0; n < count; n++)
            for (int point = 0; point < GG_BRICK_POINTS; point++)
                gg_molecule_in_brick(args, molecule, &bricks[n], point, ceiling, &list,
                                     &values[n * 2 * (size_t)args->count * GG_BRICK_POINTS]);
}

typedef struct {
    const gg_molecule_args *args;
    gg_energy_slab slab;
} slab_loop;

GG_SIMD_LOOP void fill_row(const slab_loop *loop, size_t row)
{
    gg_axis_list list;
    for (int molecule = 0; molecule < loop->args->count; molecule++)
        for (int32_t k = 0; k < loop->slab.shape[2]; k++)
            gg_molecule_in_slab(loop->args, molecule, &loop->slab, (uint32_t)row, (uint32_t)k,
                                &list);
}

#define DEFINE_LOOPS(set, attributes, lanes)                                                       \
    __attribute__(attributes) static bool set##_fill_bricks(                                       \
        void *args, int thread, const gg_brick *bricks, size_t count, float ceiling, float *out)   \
    {                                                                                              \
        (void)thread;                                                                              \
        fill_bricks(args, bricks, count, ceiling, out);                                            \
        return true;                                                                               \
    }                                                                                              \
    __attribute__(attributes) static bool set##_fill_row(void *loop, size_t row, int thread)       \
    {                                                                                              \
        (void)thread;                                                                              \
        fill_row(loop, row);                                                                       \
        return true;                                                                               \
    }
#define LIST_LOOPS(set, attributes, lanes) {set##_fill_bricks, set##_fill_row},

GG_FOR_EACH_SIMD(DEFINE_LOOPS)

static const struct {
    bool (*fill_bricks)(void *, int, const gg_brick *, size_t, float, float *);
    gg_loop_body *fill_row;
} LOOPS[] = {GG_FOR_EACH_SIMD(LIST_LOOPS)};

static void place_points(gg_molecules *molecules, const double origin[3], const gg_matrix *step)
{
    gg_transform(origin, &molecules->to_cell, molecules->args.origin);
    molecules->args.step = gg_matrix_product(step, &molecules->to_cell);
}

static bool launch_bricks(void *args, gg_cuda_energy *gpu, const gg_cuda_bricks *bricks,
                          gg_cuda_fault *fault)
{
    (void)gpu;
    return gg_cuda_molecules_launch_bricks(args, bricks, fault);
}

gridgen_status gg_molecules_open_source(gg_molecules *molecules, const gg_host *host,
                                        const gg_guest *guests, int count, gg_sampler *sampler,
                                        gridgen_error *err)
{
    GG_TRY(
        gg_molecules_open(molecules, host, guests, count, GG_KERNEL_TILED, sampler->backend, err));
    place_points(molecules, sampler->lattice->origin, &sampler->lattice->step);
    sampler->source = (gg_energy_source){
        &molecules->args, 2 * molecules->args.count,
        molecules->on_gpu ? NULL : LOOPS[sampler->backend->simd].fill_bricks, launch_bricks, NULL};
    return GRIDGEN_OK;
}

/* Launches parts of about a tenth of a second on a small GPU, so that the work can be cancelled. */
static gridgen_status fill_on_gpu(slab_loop *loop, gg_backend *backend,
                                  const gridgen_gpu_memory *memory, gridgen_error *err)
{
    gg_energy_slab *part = &loop->slab;
    const size_t most_points = 1 << 21, plane = (size_t)part->shape[1] * (size_t)part->shape[2];
    const int32_t end = part->first_plane + part->planes;
    gg_cuda_fault fault;
    for (; part->first_plane < end; part->first_plane += part->planes) {
        part->planes =
            gg_min_int((int32_t)GG_DIVIDE_UP(most_points, plane), end - part->first_plane);
        if (gg_is_cancelled(backend->pool.progress))
            return gg_cancelled(err);
        if (!gg_cuda_molecules_fill(backend->gpu->energy, loop->args, part, memory, &fault))
            return gg_cuda_failure(&fault, err);
        for (int n = 0; n < loop->args->count; n++)
            part->values[n] += (size_t)part->planes * plane;
    }
    return GRIDGEN_OK;
}

gridgen_status gg_molecules_fill(gg_molecules *molecules, const gridgen_grid *grid,
                                 gg_backend *backend, int32_t first_plane, int32_t planes,
                                 void *const *arrays, const gridgen_gpu_memory *memory,
                                 gridgen_error *err)
{
    const gg_matrix step = gg_grid_steps(grid);
    place_points(molecules, grid->origin, &step);
    slab_loop loop = {&molecules->args, {.first_plane = first_plane, .planes = planes}};
    memcpy(loop.slab.shape, grid->shape, sizeof grid->shape);
    for (int n = 0; n < molecules->args.count; n++)
        loop.slab.values[n] = arrays[n];
    if (backend->gpu) {
        GG_TRY(gg_open_energy_gpu(backend->gpu, err));
        return fill_on_gpu(&loop, backend, memory, err);
    }
    return gg_parallel_for(&backend->pool, NULL, (size_t)planes * (size_t)grid->shape[1],
                           LOOPS[backend->simd].fill_row, &loop)
               ? GRIDGEN_OK
               : gg_cancelled(err);
}
