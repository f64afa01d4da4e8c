#include "energy/grid.h"

#include <stdlib.h>

#include "base/limits.h"
#include "energy/cpu_sums.h"
#include "energy/cuda.h"

/* The largest radius of a tile, in Å. In a larger one, most atoms would be out of each point's
 * reach. */
static const float LARGEST_TILE = 24;

/* The largest radius of a block of tiles, in Å. Picking from a larger block's atoms takes longer
 * than gathering them anew. */
static const float LARGEST_BLOCK = 6;

/* kJ/mol: what interpolation may add to the error of a value. The promise is 0.002. */
static const double INTERPOLATION_ERROR = 0.0005;

/* Estimates the error, in kJ/mol, of interpolating the atoms beyond `near`. A cubic through
 * Chebyshev's nodes on ±e misses 1/r⁶ at a distance d by up to 16 (e/d)⁴ of itself, and 1/r¹² by
 * 170 (e/d)⁴. That is summed over the three axes, and integrated over a dense solid of the
 * framework's mean atom. Errors of opposite sign cancel, which leaves about a tenth. */
static double interpolation_error(const gg_lj_sum *sum, const gg_host *host, const float half[3][3],
                                  double near)
{
    const gg_lattice *lattice = &sum->args.lattice;
    const double density = fmax(0.1, lattice->atom_count / gg_cell_volume(&lattice->cell));
    double worst = 0, fourth = 0;
    for (int i = 0; i < 3; i++)
        fourth +=
            pow(half[i][0] * half[i][0] + half[i][1] * half[i][1] + half[i][2] * half[i][2], 2);
    for (int g = 0; g < sum->args.guest_count; g++) {
        double total = 0;
        for (int32_t t = 0; t < host->type_count; t++)
            total += (double)host->types[t].count *
                     (16 * sum->terms[t].attraction[g] / 7 +
                      170 * sum->terms[t].repulsion[g] / 13 / pow(near, 6));
        worst = fmax(worst, total / lattice->atom_count);
    }
    return 0.1 * 4 * M_PI * density * worst * fourth / pow(near, 7);
}

static gg_tile_shape shape_tile(const gg_lj_sum *sum, const gg_host *host)
{
    gg_tile_shape tile = {.box = gg_block_box(&sum->args.step, 1)};
    const double half = (GG_TILE_EDGE - 1) / 2.0;
    for (int node = 0; node < GG_TILE_NODES; node++)
        tile.nodes[node] = (float)(-half * cos(M_PI * (node + 0.5) / GG_TILE_NODES));
    for (int point = 0; point < GG_TILE_EDGE; point++)
        for (int node = 0; node < GG_TILE_NODES; node++) {
            double share = 1;
            for (int other = 0; other < GG_TILE_NODES; other++)
                if (other != node)
                    share *= (point - half - tile.nodes[other]) /
                             ((double)tile.nodes[node] - tile.nodes[other]);
            tile.shares[point][node] = (float)share;
        }
    for (tile.near = 3 * tile.box.radius + 2; tile.near < sum->args.cutoff; tile.near += 0.125f)
        if (interpolation_error(sum, host, (const float(*)[3])tile.box.half, tile.near) <
            INTERPOLATION_ERROR)
            break;
    return tile;
}

gridgen_status gg_energy_grid_build(gg_energy_grid *energies, const gg_host *host,
                                    const gg_guest *guests, int count, const gridgen_grid *grid,
                                    gg_kernel kernel, gridgen_error *err)
{
    gg_matrix step = gg_grid_steps(grid);
    for (int k = 0; k < 3; k++) {
        energies->shape[k] = grid->shape[k];
        if (grid->shape[k] == 1) /* this step is never taken, and must not make the tiles large */
            gg_scale(step.row[k], 0.01 / gg_length(step.row[k]));
    }
    GG_TRY(gg_lj_sum_build(&energies->sum, host, guests, count, grid->origin, &step,
                           kernel == GG_KERNEL_DIRECT, err));
    energies->tile = shape_tile(&energies->sum, host);
    energies->is_tiled = kernel == GG_KERNEL_TILED && energies->tile.box.radius <= LARGEST_TILE;
    return GRIDGEN_OK;
}

void gg_energy_grid_free(gg_energy_grid *energies)
{
    gg_lj_sum_free(&energies->sum);
}

/* Whole layers of tiles, unless a plane is huge. */
int32_t gg_energy_slab_planes(const gridgen_grid *grid, int guest_count, const gg_backend *backend)
{
    const double plane_bytes = (double)gg_grid_plane_points(grid) * sizeof(float) * guest_count;
    const double wanted_bytes = backend->gpu ? 1 << 25 : 1 << 23, most_bytes = 1 << 28;
    const double layers = fmin(wanted_bytes / plane_bytes / GG_TILE_EDGE, GG_MAX_AXIS_POINTS);
    if (layers < 1)
        return (int32_t)fmax(1, fmin(GG_TILE_EDGE, most_bytes / plane_bytes));
    return (int32_t)layers * GG_TILE_EDGE;
}

/* ---- On the CPU ---- */

typedef struct {
    const gg_energy_grid *energies;
    const gg_energy_slab *slab;
    gg_simd simd;
    gg_atom_list *lists; /* one a thread */
    int32_t edge;        /* of a block, in tiles */
    int32_t first_layer, blocks[3];
} slab_loop;

enum { POINTS_PER_INDEX = 16 };

static bool fill_points(void *data, size_t index, int thread)
{
    (void)thread;
    const slab_loop *loop = data;
    const gg_energy_slab *slab = loop->slab;
    const gg_energy_args *args = &loop->energies->sum.args;
    for (size_t n = index * POINTS_PER_INDEX;
         n < gg_slab_points(slab) && n / POINTS_PER_INDEX == index; n++)
        gg_fill_point(args, slab, n);
    return true;
}

static void store_tile(const gg_energy_slab *slab, const int32_t first[3], const float *values,
                       float *out)
{
    const int32_t *shape = slab->shape;
    const size_t bytes = (size_t)gg_min_int(GG_TILE_EDGE, shape[2] - first[2]) * sizeof *out;
    for (int32_t i = 0; i < GG_TILE_EDGE; i++) {
        const int32_t plane = first[0] + i - slab->first_plane;
        if (plane < 0 || plane >= slab->planes)
            continue;
        for (int32_t j = 0; j < GG_TILE_EDGE && first[1] + j < shape[1]; j++)
            memcpy(&out[((size_t)plane * shape[1] + first[1] + j) * shape[2] + first[2]],
                   &values[(i * GG_TILE_EDGE + j) * GG_TILE_EDGE], bytes);
    }
}

/* The first point of the tile at `place` in a block, and its centre's offset from the block's, in
 * Å. False if none of it is in the slab. */
static bool place_tile(const gg_energy_args *args, const gg_energy_slab *slab,
                       const int32_t block[3], int32_t edge, const int32_t place[3],
                       int32_t first[3], float offset[3])
{
    double steps[3];
    for (int k = 0; k < 3; k++) {
        first[k] = (block[k] * edge + place[k]) * GG_TILE_EDGE;
        steps[k] = (place[k] - (edge - 1) / 2.0) * GG_TILE_EDGE;
    }
    gg_transform(steps, &args->step, steps);
    for (int k = 0; k < 3; k++)
        offset[k] = (float)steps[k];
    return first[0] + GG_TILE_EDGE > slab->first_plane &&
           first[0] < slab->first_plane + slab->planes && first[1] < slab->shape[1] &&
           first[2] < slab->shape[2];
}

static bool fill_block(void *data, size_t index, int thread)
{
    const slab_loop *loop = data;
    const gg_energy_args *args = &loop->energies->sum.args;
    const gg_energy_slab *slab = loop->slab;
    const int32_t n = (int32_t)index, edge = loop->edge, *blocks = loop->blocks;
    const int32_t block[3] = {loop->first_layer + n / blocks[1] / blocks[2], n % blocks[1],
                              n / blocks[1] % blocks[2]};
    const gg_point_box box = gg_block_box(&args->step, edge);
    double centre[3];
    gg_block_centre(block, edge, centre);
    if (!gg_gather_atoms(loop->simd, args, centre, &box, &loop->lists[thread]))
        return false;

    for (int32_t tile = 0; tile < edge * edge * edge; tile++) {
        const int32_t place[3] = {tile / edge / edge, tile / edge % edge, tile % edge};
        int32_t first[3];
        float offset[3];
        alignas(64) float values[GG_PASS_GUESTS][GG_TILE_POINTS];
        if (!place_tile(args, slab, block, edge, place, first, offset))
            continue;
        gg_energy_loop_sets[loop->simd].sum_tile(args, &loop->lists[thread], offset,
                                                 &loop->energies->tile, values[0]);
        for (int g = 0; g < args->guest_count; g++)
            store_tile(slab, first, values[g], slab->values[g]);
    }
    return true;
}

static bool fill_on_cpu(const gg_energy_grid *energies, gg_backend *backend,
                        const gg_energy_slab *slab)
{
    slab_loop loop = {energies, slab, backend->simd, .edge = 4};
    if (!energies->is_tiled)
        return gg_parallel_for(&backend->pool, NULL,
                               GG_DIVIDE_UP(gg_slab_points(slab), POINTS_PER_INDEX), fill_points,
                               &loop);
    while (loop.edge > 1 &&
           gg_block_box(&energies->sum.args.step, loop.edge).radius > LARGEST_BLOCK)
        loop.edge /= 2;
    const size_t count = gg_count_blocks(slab, loop.edge, &loop.first_layer, loop.blocks);
    const bool is_done = (loop.lists = gg_atom_lists_new(backend->pool.threads)) &&
                         gg_parallel_for(&backend->pool, NULL, count, fill_block, &loop);
    gg_atom_lists_free(loop.lists, backend->pool.threads);
    return is_done;
}

gridgen_status gg_energy_grid_fill(const gg_energy_grid *energies, gg_backend *backend,
                                   int32_t first_plane, int32_t planes, void *const *arrays,
                                   const gridgen_gpu_memory *memory, gridgen_error *err)
{
    gg_energy_slab slab = {.first_plane = first_plane, .planes = planes};
    memcpy(slab.shape, energies->shape, sizeof slab.shape);
    for (int g = 0; g < energies->sum.args.guest_count; g++)
        slab.values[g] = arrays[g];
    if (backend->gpu)
        return gg_energy_grid_fill_on_gpu(energies, backend, &slab, memory, err);
    return fill_on_cpu(energies, backend, &slab) ? GRIDGEN_OK
                                                 : gg_stopped(backend->pool.progress, err);
}
