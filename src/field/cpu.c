/* The field on the CPU: shares a slab's tiles among threads. */
#include <stdlib.h>

#include "field/cpu_tile.h"

typedef struct {
    const int32_t *size;         /* of a tile */
    int32_t first_layer, layers; /* of tiles, along a */
    int32_t tiles_along_b;
    gg_cpu_worker *workers; /* one a thread */
} tile_loop;

/* Threads take neighbouring tiles along b, since those along c share cache lines. */
static bool fill_tile(void *data, size_t index, int thread)
{
    const tile_loop *loop = data;
    const int32_t *size = loop->size;
    const size_t row = index / (size_t)loop->tiles_along_b;
    const int32_t along_a = loop->first_layer + (int32_t)(row % (size_t)loop->layers);
    const int32_t along_b = (int32_t)(index % (size_t)loop->tiles_along_b);
    const int32_t along_c = (int32_t)(row / (size_t)loop->layers);
    const int32_t first[3] = {along_a * size[0], along_b * size[1], along_c * size[2]};
    return gg_cpu_fill_tile(&loop->workers[thread], first, size);
}

bool gg_cpu_fill_slab(const gg_field_args *args, const int32_t tile[3], gg_backend *backend,
                      gg_slab *slab)
{
    const int32_t *shape = args->constants.grid.shape;
    const int threads = gg_max_int(1, backend->pool.threads);
    tile_loop loop = {
        .size = tile,
        .first_layer = slab->first_plane / tile[0],
        .tiles_along_b = GG_DIVIDE_UP(shape[1], tile[1]),
        .workers = aligned_alloc(alignof(gg_cpu_worker), (size_t)threads * sizeof(gg_cpu_worker)),
    };
    if (!loop.workers)
        return false;
    loop.layers = GG_DIVIDE_UP(slab->first_plane + slab->planes, tile[0]) - loop.first_layer;
    for (int n = 0; n < threads; n++)
        gg_cpu_worker_start(&loop.workers[n], args, &gg_cpu_loop_sets[backend->simd], slab);
    const size_t tiles = (size_t)loop.layers * loop.tiles_along_b * GG_DIVIDE_UP(shape[2], tile[2]);
    const bool is_done = gg_parallel_for(&backend->pool, NULL, tiles, fill_tile, &loop);
    for (int n = 0; n < threads; n++) {
        slab->min = gg_min_f32(slab->min, loop.workers[n].slab.min);
        slab->max = gg_max_f32(slab->max, loop.workers[n].slab.max);
        gg_cpu_worker_release(&loop.workers[n]);
    }
    free(loop.workers);
    return is_done;
}
