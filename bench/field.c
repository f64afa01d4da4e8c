/* field STRUCTURE SPACING MODE COUNT [ATOM_CELLS [GRID_CELLS]]
 *
 * Prints the points per second at which the field is computed, culling included, writing not.
 * MODE is cpu, with COUNT threads; or tiled, direct or fill, on the GPU with COUNT streams.
 * ATOM_CELLS makes the framework a supercell of that many cells an axis; GRID_CELLS spans as many.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "bench/harness.h"
#include "field/distance.h"
#include "kernels/distance/device.h"
#include "kernels/geometry/scalar.h"
#include "read/read.h"
#include "tests/unit/oracle.h"

enum { MOST_STREAMS = 16, ROUNDS = 5 };
static const double ROUND_SECONDS = 0.05;

static gg_cuda_fault fault;
static gg_framework framework;
static gridgen_grid grid;
static gg_kernel kernel;
static gg_backend backend;
static gg_distance_field field;

static void must_cuda(bool succeeded)
{
    must(succeeded ? GRIDGEN_OK : gg_cuda_failure(&fault, &failure));
}

static void repeat_cell(int times)
{
    size_t count = framework.atom_count, copies = (size_t)times * times * times;
    gg_atom *atoms = calloc(count * copies, sizeof *atoms);
    must(atoms ? GRIDGEN_OK : gg_out_of_memory(&failure));
    for (size_t n = 0; n < count * copies; n++) {
        atoms[n] = framework.atoms[n % count];
        for (size_t k = 0, copy = n / count; k < 3; k++, copy /= times)
            atoms[n].frac[k] = (atoms[n].frac[k] + (double)(copy % times)) / times;
    }
    for (int k = 0; k < 9; k++)
        framework.cell.row[k / 3][k % 3] *= times;
    free(framework.atoms);
    framework.atoms = atoms;
    framework.atom_count *= copies;
}

/* Compares points spread over the slab, its last among them, with float64 values. */
static void check(const gg_slab *slab)
{
    int64_t plane = (int64_t)grid.shape[1] * grid.shape[2], points = slab->planes * plane;
    double samples = 2 + 1e6 / (double)framework.atom_count * slab->planes / grid.shape[0];
    for (int64_t n = points - 1; n >= 0; n -= (int64_t)((double)points / samples) | 1) {
        int32_t index[3] = {slab->first_plane + (int32_t)(n / plane),
                            (int32_t)(n % plane / grid.shape[2]), (int32_t)(n % grid.shape[2])};
        if (!(fabs(slab->distance[n] - oracle_field(&framework, &grid, index)) <= FIELD_ERROR))
            must(gg_system_error(&failure, "wrong value at %d, %d, %d", index[0], index[1],
                                 index[2]));
    }
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median rate of `work`, which computes the grid a given number of times. */
static double measure(void (*work)(int times))
{
    double rates[ROUNDS];
    for (int round = 0, times = 1; round < ROUNDS;) {
        double start = gg_now();
        work(times);
        double seconds = gg_now() - start;
        if (seconds < ROUND_SECONDS)
            times *= 2;
        else
            rates[round++] = (double)gg_grid_points(&grid) * times / seconds;
    }
    qsort(rates, ROUNDS, sizeof *rates, by_value);
    return rates[ROUNDS / 2];
}

static float *slab_values;

/* Computes the whole grid, one slab after another. */
static void sweep(bool checks)
{
    for (int32_t first = 0; first < grid.shape[0]; first += field.slab_planes) {
        gg_slab slab = {.first_plane = first,
                        .planes = gg_min_int(field.slab_planes, grid.shape[0] - first),
                        .distance = slab_values};
        must(gg_distance_fill(&field, &backend, &slab, NULL, &failure));
        if (checks)
            check(&slab);
    }
}

static void open_and_check(void)
{
    must(gg_distance_open(&field, &framework, &grid, kernel, false, &backend, &failure));
    slab_values = calloc((size_t)field.slab_planes * gg_grid_plane_points(&grid), sizeof(float));
    must(slab_values ? GRIDGEN_OK : gg_out_of_memory(&failure));
    sweep(true);
}

static void work_cpu(int times)
{
    while (times-- > 0)
        sweep(false);
}

static double measure_cpu(int threads)
{
    backend.pool.threads = threads;
    must(gg_simd_choose(&backend.simd, &failure));
    open_and_check();
    double rate = measure(work_cpu);
    gg_thread_pool_stop(&backend.pool);
    return rate;
}

static gg_cuda_field *streams[MOST_STREAMS];
static int stream_count;
static bool only_fills;

static bool launch(gg_cuda_field *stream)
{
    return gg_cuda_field_launch(stream, &(gg_slab){.planes = grid.shape[0]}, NULL, &fault);
}

static void work_gpu(int times)
{
    for (int n = 0; n < times; n++) {
        gg_cuda_field *stream = streams[n % stream_count];
        must_cuda(only_fills ? gg_cuda_field_clear(stream, &fault) : launch(stream));
    }
    for (int n = 0; n < stream_count; n++)
        must_cuda(gg_cuda_field_wait(streams[n], &fault));
}

/* Each stream has the whole grid in device memory of its own. */
static double measure_gpu(int count)
{
    static gg_gpu gpu;
    must(gg_cuda_check_device(0, &failure));
    backend.gpu = &gpu;
    open_and_check();
    stream_count = gg_min_int(count, MOST_STREAMS);
    streams[0] = field.on_gpu;
    for (int n = 1; n < stream_count; n++) {
        must_cuda(gg_cuda_field_open(&streams[n], &fault));
        must_cuda(gg_cuda_field_load(streams[n], &field.plan.args, field.tile, false, &fault));
    }
    for (int n = 0; n < stream_count; n++)
        must_cuda(launch(streams[n]));
    double rate = measure(work_gpu);
    for (int n = 1; n < stream_count; n++)
        gg_cuda_field_close(streams[n]);
    return rate;
}

/* An optional argument, which is 1 if it is left out. */
static int count_at(int argc, char **argv, int at)
{
    return at < argc ? gg_max_int(1, (int32_t)strtol(argv[at], NULL, 10)) : 1;
}

int main(int argc, char **argv)
{
    if (argc < 5)
        must(gg_bad_input(&failure, "usage: field STRUCTURE SPACING cpu|tiled|direct|fill COUNT "
                                    "[ATOM_CELLS [GRID_CELLS]]"));
    const char *mode = argv[3];
    int count = count_at(argc, argv, 4), cells = count_at(argc, argv, 6);
    gg_grid_request request = {.spacing = strtod(argv[2], NULL), .cells = {cells, cells, cells}};
    gg_radii radii;
    gg_radii_from_set("ccdc", &radii);
    must(gg_read_framework(argv[1], &(gg_read_options){.radii = &radii}, &framework,
                           &(gg_warnings){0}, &failure));
    repeat_cell(count_at(argc, argv, 5));
    must(gg_grid_plan(&request, &framework.cell, &grid, &failure));
    kernel = strcmp(mode, "direct") == 0 ? GG_KERNEL_DIRECT : GG_KERNEL_TILED;

    only_fills = strcmp(mode, "fill") == 0;
    printf("%.6g\n", strcmp(mode, "cpu") == 0 ? measure_cpu(count) : measure_gpu(count));
    gg_distance_close(&field, &backend);
    free(slab_values);
    gg_framework_free(&framework);
    return 0;
}
