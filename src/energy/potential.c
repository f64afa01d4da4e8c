#include "energy/potential.h"

#include <stdlib.h>

#include "energy/cuda.h"
#include "energy/ewald_loops.h"
#include "energy/ewald_mesh.h"
#include "kernels/energy/charges.h"

static const double COULOMB = 14.39964547842567; /* V Å / e */

/* A mesh along a skewed cell needs more points for the same steps. Beyond this factor, it lies
 * along the reduced cell. */
static const double MOST_SKEW = 4;
static const double LONGEST_TILED_STEP = 2; /* Å */
enum { MOST_MESH_POINTS_ALONG = 1536, LARGE_MESH = 1 << 23, MESH_POINTS_PER_ATOM = 100 };

static bool are_parallel(const double a[3], const double b[3])
{
    double normal[3];
    gg_cross(a, b, normal);
    return gg_dot(a, b) > 0 && gg_length(normal) <= 1e-13 * gg_dot(a, b);
}

/* True if the mesh can lie along the grid's steps, which makes interpolating cheap. */
static bool can_align(const gg_matrix *cell, const gridgen_grid *grid)
{
    double product = 1;
    for (int k = 0; k < 3; k++) {
        if (!are_parallel(cell->row[k], grid->step[k]))
            return false;
        product *= gg_length(cell->row[k]);
    }
    return product <= MOST_SKEW * gg_cell_volume(cell);
}

/* What choosing the cut-off needs to know. */
typedef struct {
    gg_matrix cell; /* the mesh's, in Å */
    double atoms, points;
    double margin; /* Å that a tile adds to the cut-off */
    /* ns for one pair of a point and a charge */
    double pair_time;
} workload;

/* The rough time that a cut-off would take, in ns; infinite if its mesh would be too large. */
static double time_with(const workload *work, double cutoff)
{
    double mesh = 1, edges = 0;
    for (int k = 0; k < 3; k++) {
        const int32_t along = gg_mesh_points_along(gg_length(work->cell.row[k]) / cutoff);
        if (along > MOST_MESH_POINTS_ALONG)
            return INFINITY;
        mesh *= along + (k == 2 ? GG_MESH_SPAN : 0);
        edges += along;
    }
    if (mesh > fmax(LARGE_MESH, MESH_POINTS_PER_ATOM * work->atoms))
        return INFINITY;
    const double sphere = 4 * M_PI / 3 * pow(cutoff + work->margin, 3);
    const double pairs = work->points * work->atoms * sphere / gg_cell_volume(&work->cell);
    return work->pair_time * pairs + mesh * (8 + 0.07 * edges);
}

/* The real-space cut-off that should be quickest; it only divides the work between the points and
 * the mesh. The choice ignores the number of threads, so that this never changes a value. */
static double choose_cutoff(const workload *work)
{
    const double growth = 1.08, dense = cbrt(40 * gg_cell_volume(&work->cell) / work->atoms);
    const double shortest = fmin(4, dense); /* Å; errors grow as it shrinks */
    double best = shortest, least_time = INFINITY;
    for (int n = 0; n < 100; n++) {
        const double cutoff = shortest * pow(growth, n), time = time_with(work, cutoff);
        if (time > 2 * least_time)
            break;
        if (time < least_time) {
            least_time = time;
            best = cutoff;
        }
    }
    return best;
}

/* Turns step c onto x, and makes the cut-off the unit of length. */
static gg_matrix frame_for(const gridgen_grid *grid, double cutoff)
{
    gg_matrix axes;
    gg_copy(grid->step[2], axes.row[0]);
    gg_cross(axes.row[0], grid->step[1], axes.row[2]);
    gg_cross(axes.row[2], axes.row[0], axes.row[1]);
    for (int k = 0; k < 3; k++)
        gg_scale(axes.row[k], 1 / (cutoff * gg_length(axes.row[k])));
    return gg_matrix_transpose(&axes);
}

/* Bins the charges with the cell list of the distance field. That takes only atoms that block, and
 * stores a radius for each, so every atom is made to block and its charge is passed as its
 * radius. */
static gridgen_status bin_charges(const gg_framework *framework, const double *charges,
                                  const gg_matrix *cell, gg_cell_list *bins, gridgen_error *err)
{
    gg_framework charged = {.cell = *cell, .atom_count = framework->atom_count};
    if (!(charged.atoms = calloc(charged.atom_count, sizeof *charged.atoms)))
        return gg_out_of_memory(err);
    for (size_t n = 0; n < charged.atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        gg_copy(atom->frac, charged.atoms[n].frac);
        charged.atoms[n].radius = charges[n];
        charged.atoms[n].blocks = true;
    }
    gridgen_status status = gg_cell_list_build(&charged, cell, bins, err);
    free(charged.atoms);
    return status;
}

static void place_grid(gg_ewald_args *args, const gridgen_grid *grid, const gg_matrix *frame,
                       const gg_matrix *mesh_cell)
{
    const gg_matrix given = gg_grid_steps(grid), step = gg_matrix_product(&given, frame);
    const gg_matrix to_mesh = gg_matrix_inverse(mesh_cell);
    double origin[3];
    gg_transform(grid->origin, frame, origin);
    gg_transform(origin, &args->lattice.inverse, args->frac_origin);
    gg_transform(origin, &to_mesh, args->mesh_origin);
    args->frac_step = gg_matrix_product(&step, &args->lattice.inverse);
    args->mesh_step = gg_matrix_product(&step, &to_mesh);
    for (int k = 0; k < 3; k++) {
        args->shape[k] = grid->shape[k];
        args->mesh_shape[k] = gg_mesh_points_along(gg_length(mesh_cell->row[k]));
        args->mesh_origin[k] = gg_wrap(args->mesh_origin[k]) * args->mesh_shape[k];
        for (int axis = 0; axis < 3; axis++) {
            const bool is_rounding = args->is_aligned && axis != k;
            args->mesh_step.row[axis][k] *= is_rounding ? 0 : args->mesh_shape[k];
            args->step[axis][k] = (float)step.row[axis][k];
        }
    }
    args->is_aligned &= args->mesh_step.row[2][2] <= 1;
}

static gridgen_status load_on_gpu(gg_potential *potential, gg_gpu *gpu, gridgen_error *err)
{
    gg_cuda_fault fault;
    GG_TRY(gg_open_energy_gpu(gpu, err));
    potential->on_gpu = gg_take_gpu_buffer(gpu, GG_MESH_BUFFER);
    if (!gg_cuda_potential_load(gpu->energy, &potential->on_gpu, &potential->args, &fault))
        return gg_cuda_failure(&fault, err);
    return GRIDGEN_OK;
}

gridgen_status gg_potential_open(gg_potential *potential, const gg_framework *framework,
                                 const double *charges, const gridgen_grid *grid, gg_kernel kernel,
                                 gg_backend *backend, gridgen_error *err)
{
    *potential = (gg_potential){0};
    gg_ewald_args *args = &potential->args;
    double longest_step = 0;
    for (int k = 0; k < 3; k++)
        longest_step = fmax(longest_step, gg_length(grid->step[k]));
    args->is_tiled = kernel == GG_KERNEL_TILED && longest_step <= LONGEST_TILED_STEP;
    const gg_matrix reduced = gg_cell_reduce(&framework->cell);
    const bool follows_cell = can_align(&framework->cell, grid);
    args->is_aligned = follows_cell || can_align(&reduced, grid);
    const workload work = {
        .cell = follows_cell ? framework->cell : reduced,
        .atoms = (double)framework->atom_count,
        .points = (double)gg_grid_points(grid),
        .margin = args->is_tiled ? 5 * longest_step : 0,
        .pair_time = (backend->gpu ? 0.002 : 0.4) * (args->is_tiled ? 1 : 30),
    };
    const double cutoff = choose_cutoff(&work);
    const gg_matrix frame = frame_for(grid, cutoff);
    const gg_matrix cell = gg_matrix_product(&framework->cell, &frame);
    const gg_matrix mesh_cell = gg_matrix_product(&work.cell, &frame);

    GG_TRY(bin_charges(framework, charges, &cell, &potential->bins, err));
    args->lattice = potential->bins.lattice;
    args->table = gg_cell_list_table(&potential->bins);
    args->volts = (float)(COULOMB / cutoff);
    place_grid(args, grid, &frame, &mesh_cell);
    if (!(args->mesh = potential->mesh = gg_solve_mesh(args, &mesh_cell, backend)))
        return gg_stopped(backend->pool.progress, err);

    const size_t slab_points = backend->gpu ? 16 << 20 : (size_t)backend->pool.threads << 21;
    const size_t side = backend->gpu ? GG_GPU_TILE_SIDE : GG_CPU_TILE_SIDE;
    const size_t planes = slab_points / gg_grid_plane_points(grid);
    potential->slab_planes =
        (int32_t)fmax(1, fmin(planes < side ? planes : planes / side * side, grid->shape[0]));
    return backend->gpu ? load_on_gpu(potential, backend->gpu, err) : GRIDGEN_OK;
}

/* Launches parts, which bounds the GPU's scratch memory and lets the work be cancelled. */
static gridgen_status fill_on_gpu(const gg_potential *potential, gg_backend *backend,
                                  const gg_potential_slab *slab, const gridgen_gpu_memory *memory,
                                  gridgen_error *err)
{
    const size_t plane_points = (size_t)slab->args->shape[1] * (size_t)slab->args->shape[2];
    gg_cuda_fault fault;
    GG_TRY(gg_open_energy_gpu(backend->gpu, err));
    for (int32_t done = 0; done < slab->planes; done += potential->slab_planes) {
        if (gg_is_cancelled(backend->pool.progress))
            return gg_cancelled(err);
        if (!gg_cuda_potential_fill(backend->gpu->energy, slab->args, slab->first_plane + done,
                                    gg_min_int(potential->slab_planes, slab->planes - done),
                                    slab->volts + (size_t)done * plane_points, memory, &fault))
            return gg_cuda_failure(&fault, err);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_potential_fill(gg_potential *potential, gg_backend *backend, int32_t first_plane,
                                 int32_t planes, float *volts, const gridgen_gpu_memory *memory,
                                 gridgen_error *err)
{
    const gg_ewald_args *args = &potential->args;
    gg_potential_slab slab = {args, first_plane, planes, volts};
    if (potential->on_gpu)
        return fill_on_gpu(potential, backend, &slab, memory, err);
    const gg_ewald_loops *loops = &gg_ewald_loop_sets[backend->simd];
    const int32_t side = args->is_tiled ? GG_CPU_TILE_SIDE : 1;
    const size_t lines = (size_t)GG_DIVIDE_UP(first_plane % side + planes, side) *
                         (size_t)GG_DIVIDE_UP(args->shape[1], side);
    return gg_parallel_for(&backend->pool, NULL, lines,
                           args->is_tiled ? loops->fill_tiles : loops->fill_row, &slab)
               ? GRIDGEN_OK
               : gg_cancelled(err);
}

void gg_potential_close(gg_potential *potential, gg_backend *backend)
{
    gg_return_gpu_buffer(backend->gpu, GG_MESH_BUFFER, potential->on_gpu);
    gg_cell_list_free(&potential->bins);
    free(potential->mesh);
    *potential = (gg_potential){0};
}
