#include "pores/labels.h"

#include <stdlib.h>

#include "base/grid.h"
#include "kernels/pores/labels.h"
#include "pores/label_table.h"
#include "pores/memory.h"

enum { POINTS_PER_INDEX = 1 << 15, POINTS_PER_LAUNCH = 1 << 30 };

/* A Cartesian vector in the units of gg_wrapped_grid. */
static void wrap_vector(const double vector[3], const gg_lattice *lattice, uint64_t wrapped[3])
{
    double frac[3];
    gg_transform(vector, &lattice->inverse, frac);
    for (int k = 0; k < 3; k++) /* from -1/2 to 1/2, where a short step keeps its digits */
        wrapped[k] = 2 * (uint64_t)(int64_t)((frac[k] - rint(frac[k])) * 0x1p63);
}

static bool build_space(gg_labels *labels, const gg_framework *framework, const gridgen_grid *grid,
                        gg_backend *backend)
{
    gg_thread_pool *pool = &backend->pool;
    if (!gg_pore_atoms_build(framework, pool, backend->simd, &labels->atoms) ||
        !gg_octree_build_coarse(&labels->atoms, pool, &labels->octree))
        return false;
    const gg_lattice *lattice = &labels->octree.space.lattice;
    double origin[3];
    gg_add_scaled(grid->origin, 1, labels->atoms.offset, origin);
    wrap_vector(origin, lattice, labels->grid.origin);
    for (int k = 0; k < 3; k++)
        wrap_vector(grid->step[k], lattice, labels->grid.step[k]);
    return true;
}

/* Å; twice the most that a value of the field can be off. */
static double field_margin(const gg_matrix *cell)
{
    double longest = 200;
    for (int k = 0; k < 3; k++)
        longest = fmax(longest, gg_length(cell->row[k]));
    return 1e-6 * longest;
}

gridgen_status gg_labels_open(gg_labels *labels, const gg_framework *framework,
                              gg_region_maps *regions, const gridgen_grid *grid,
                              gg_backend *backend, gridgen_error *err)
{
    *labels = (gg_labels){.regions = regions,
                          .grid.shape = {grid->shape[0], grid->shape[1], grid->shape[2]}};
    const double margin = field_margin(&framework->cell);
    for (size_t n = 0; n < regions->probe_count; n++) {
        const gg_probe_map *map = &regions->maps[n];
        gg_label_table *table = &labels->tables[n];
        *table = (gg_label_table){.widest = map->widest,
                                  .radius = (float)map->radius,
                                  .surely_free = (float)(map->radius + margin),
                                  .only_widest = -INFINITY};
        if (map->region_count < 2)
            continue;
        table->only_widest = (float)(map->runner_up_radius + margin);
        if ((!labels->octree.space.tiles && !build_space(labels, framework, grid, backend)) ||
            !gg_label_table_build(&labels->octree, map, (double)gg_grid_points(grid),
                                  &backend->pool, table))
            return gg_pores_stopped(backend->pool.progress, framework->atom_count,
                                    gg_octree_bytes(&labels->octree), err);
    }
    return GRIDGEN_OK;
}

/* ---- In the host's memory ---- */

typedef struct {
    const gg_labels *labels;
    const float *distance;
    void *const *arrays;
    size_t first_row, rows, rows_per_index;
} row_loop;

static void label_row(const gg_labels *labels, size_t probe, size_t row, const float *distance,
                      int32_t *out, gg_region_cache *cache)
{
    const gg_label_table table = labels->tables[probe];
    const gg_wrapped_grid grid = labels->grid;
    int32_t unsettled = 0;
#pragma omp simd reduction(+ : unsettled)
    for (int32_t k = 0; k < grid.shape[2]; k++) {
        out[k] = gg_label_by_distance(&table, distance[k]);
        unsettled += out[k] == GG_MIXED_REGIONS;
    }
    const size_t width = (size_t)grid.shape[1];
    const gg_wrapped_point start =
        gg_row_start_of(&grid, (uint32_t)(row / width), (uint32_t)(row % width));
    for (uint32_t k = 0; unsettled > 0; k++) {
        if (out[k] != GG_MIXED_REGIONS)
            continue;
        unsettled--;
        const gg_wrapped_point point = gg_along_row(&grid, start, k);
        out[k] = gg_label_by_table(&table, distance[k], point);
        if (out[k] == GG_MIXED_REGIONS)
            out[k] = gg_label_by_ascent(&labels->octree.space, &labels->regions->maps[probe],
                                        &table, distance[k], point, cache);
    }
}

static bool label_rows(void *data, size_t index, int thread)
{
    (void)thread;
    const row_loop *loop = data;
    const size_t first = index * loop->rows_per_index, width = (size_t)loop->labels->grid.shape[2];
    for (size_t probe = 0; probe < loop->labels->regions->probe_count; probe++) {
        gg_region_cache cache = gg_empty_cache();
        for (size_t row = first; row < first + loop->rows_per_index && row < loop->rows; row++)
            label_row(loop->labels, probe, loop->first_row + row, loop->distance + row * width,
                      (int32_t *)loop->arrays[probe] + row * width, &cache);
    }
    return true;
}

/* ---- In a GPU's memory ---- */

static bool upload(gg_labels *labels, gg_cuda_fault *fault)
{
    const gg_label_source source = {
        .space = labels->octree.space,
        .tile_count = labels->octree.tiles.count,
        .image_count = labels->octree.images.count,
        .grid = labels->grid,
        .maps = labels->regions->maps,
        .tables = labels->tables,
        .probe_count = labels->regions->probe_count,
    };
    if (labels->on_gpu || gg_cuda_labels_open(&source, &labels->on_gpu, fault))
        return true;
    gg_cuda_labels_close(labels->on_gpu);
    labels->on_gpu = NULL;
    return false;
}

/* In parts, whose points can be numbered in 32 bits. */
static gridgen_status fill_on_gpu(gg_labels *labels, const row_loop *loop,
                                  const gg_progress *progress, void *stream, gridgen_error *err)
{
    const size_t width = (size_t)labels->grid.shape[2], part = POINTS_PER_LAUNCH / width;
    gg_cuda_fault fault;
    if (!upload(labels, &fault))
        return gg_cuda_failure(&fault, err);
    for (size_t probe = 0; probe < labels->regions->probe_count; probe++)
        for (size_t row = 0; row < loop->rows; row += part) {
            const gg_label_rows rows = {
                .first = (uint32_t)(loop->first_row + row),
                .count = (uint32_t)(loop->rows - row < part ? loop->rows - row : part),
                .distance = loop->distance + row * width,
                .labels = (int32_t *)loop->arrays[probe] + row * width,
            };
            if (gg_is_cancelled(progress))
                return gg_cancelled(err);
            if (!gg_cuda_labels_fill(labels->on_gpu, probe, &rows, stream, &fault))
                return gg_cuda_failure(&fault, err);
        }
    return GRIDGEN_OK;
}

gridgen_status gg_labels_fill(gg_labels *labels, gg_backend *backend, int32_t first_plane,
                              int32_t planes, const float *distance, void *const *arrays,
                              const gridgen_gpu_memory *memory, gridgen_error *err)
{
    const size_t plane_rows = (size_t)labels->grid.shape[1];
    row_loop loop = {
        .labels = labels,
        .distance = distance,
        .arrays = arrays,
        .first_row = (size_t)first_plane * plane_rows,
        .rows = (size_t)planes * plane_rows,
        .rows_per_index = GG_DIVIDE_UP(POINTS_PER_INDEX, (size_t)labels->grid.shape[2]),
    };
    if (memory)
        return fill_on_gpu(labels, &loop, backend->pool.progress, memory->stream, err);
    return gg_parallel_for(&backend->pool, NULL, GG_DIVIDE_UP(loop.rows, loop.rows_per_index),
                           label_rows, &loop)
               ? GRIDGEN_OK
               : gg_cancelled(err);
}

void gg_labels_close(gg_labels *labels, gg_backend *backend)
{
    if (backend->gpu) /* a forked child has no GPU, and must not call CUDA */
        gg_cuda_labels_close(labels->on_gpu);
    for (size_t n = 0; n < GG_COUNT(labels->tables); n++)
        free((void *)labels->tables[n].cells);
    gg_octree_free(&labels->octree);
    gg_pore_atoms_free(&labels->atoms);
    gg_region_maps_free(labels->regions);
}
