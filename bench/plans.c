/* plans STRUCTURE cpu|cuda|device STEP[,STEP...] [OPTION=VALUE...]
 *
 * Prints the grid's points, and then the least seconds that each step took. The steps are:
 *
 *     analysis    one call of gridgen_analyse
 *     QUANTITY    planning and filling one grid of it
 *     *QUANTITY   the same for many grids in one call, divided by their number
 *
 * `cuda` computes on a GPU into the host's memory, and `device` into the GPU's own. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/grid.h"
#include "base/result.h"
#include "bench/harness.h"
#include "tests/unit/gpu_memory.h"

enum { ROUNDS = 5, MOST_STEPS = 4, COPIES = 128 };

static gridgen_context *context;
static gridgen_structure *structure;
static gridgen_options *options;
static gridgen_grid grid;
static void *arrays[4];
static const gridgen_gpu_memory *memory;

/* The host's arrays take a slab at a time, as in `run`. */
static int32_t planes_at_once(const gridgen_plan *plan)
{
    return memory ? grid.shape[0]
                  : (int32_t)gridgen_result_number(gridgen_plan_describe(plan), "planes");
}

/* Arrays are kept between rounds, so that only the first round pays for allocating them. */
static void provide_arrays(const gridgen_plan *plan)
{
    static size_t sizes[GG_COUNT(arrays)];
    const size_t bytes = (size_t)planes_at_once(plan) * gg_grid_plane_points(&grid) * sizeof(float);
    const size_t count = gg_result_length(gridgen_plan_describe(plan), "arrays");
    for (size_t n = 0; n < count; n++) {
        if (n == GG_COUNT(arrays))
            must(gg_bad_input(&failure, "the plan has too many arrays"));
        if (sizes[n] >= bytes)
            continue;
        if (memory ? cudaFree(arrays[n]) != 0 || cudaMalloc(&arrays[n], bytes) != 0
                   : !(arrays[n] = realloc(arrays[n], bytes)))
            must(gg_out_of_memory(&failure));
        sizes[n] = bytes;
    }
}

static double time_grid(const char *quantity)
{
    const double start = gg_now();
    gridgen_plan *plan;
    must(gridgen_plan_new(context, structure, options, &grid, quantity, &plan, &failure));
    provide_arrays(plan);
    for (int32_t first = 0, step = planes_at_once(plan); first < grid.shape[0]; first += step)
        must(gridgen_plan_fill(plan, first, (int32_t)fmin(step, grid.shape[0] - first), arrays,
                               memory, &failure));
    gridgen_plan_free(plan);
    return gg_now() - start;
}

static double time_many(const char *quantity)
{
    const size_t points = (size_t)gg_grid_points(&grid);
    static void *out;
    const gridgen_structure *copies[COPIES];
    char shape[64];
    if (!out && (memory ? cudaMalloc(&out, COPIES * points * sizeof(float)) != 0
                        : !(out = calloc(COPIES * points, sizeof(float)))))
        must(gg_out_of_memory(&failure));
    for (int n = 0; n < COPIES; n++)
        copies[n] = structure;
    snprintf(shape, sizeof shape, "%d,%d,%d", grid.shape[0], grid.shape[1], grid.shape[2]);
    must(gridgen_options_set(options, "shape", shape, &failure));
    const double start = gg_now();
    must(gridgen_fill_grids(context, copies, COPIES, options, quantity, NULL, out, COPIES * points,
                            memory, &failure));
    return (gg_now() - start) / COPIES;
}

static double time_analysis(void)
{
    const double start = gg_now();
    gridgen_result *result;
    must(gridgen_analyse(context, structure, options, &result, &failure));
    gridgen_result_free(result);
    return gg_now() - start;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        must(gg_bad_input(&failure,
                          "usage: plans STRUCTURE cpu|cuda|device STEPS [OPTION=VALUE...]"));
    static const gridgen_gpu_memory first_gpu = {0};
    memory = strcmp(argv[2], "device") == 0 ? &first_gpu : NULL;
    context = gridgen_context_new(NULL, NULL);
    options = gridgen_options_new(NULL);
    must(gridgen_options_set(options, "backend", memory ? "cuda" : argv[2], &failure));
    for (int n = 4; n < argc; n++) {
        const char *name = strsep(&argv[n], "=");
        must(gridgen_options_set(options, name, argv[n] ? argv[n] : "true", &failure));
    }
    must(gridgen_structure_read(argv[1], options, &structure, &failure));
    must(gridgen_grid_for(structure, options, &grid, &failure));

    const char *steps[MOST_STEPS];
    double seconds[MOST_STEPS];
    int count = 0;
    for (; argv[3] && count < MOST_STEPS; count++) {
        steps[count] = strsep(&argv[3], ",");
        seconds[count] = INFINITY;
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int n = 0; n < count; n++)
            seconds[n] = fmin(seconds[n], strcmp(steps[n], "analysis") == 0 ? time_analysis()
                                          : steps[n][0] == '*' ? time_many(steps[n] + 1)
                                                               : time_grid(steps[n]));
    printf("%.0f", (double)gg_grid_points(&grid));
    for (int n = 0; n < count; n++)
        printf(" %.4g", seconds[n]);
    putchar('\n');
    return 0;
}
