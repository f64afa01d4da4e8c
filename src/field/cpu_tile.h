/* One thread's work on one tile: gather its atoms, then cull them down to each leaf. */
#ifndef GG_FIELD_CPU_TILE_H
#define GG_FIELD_CPU_TILE_H

#include "field/backend.h"
#include "field/cpu_loops.h"

enum { GG_CPU_TILE_POINTS = 32 * 32 * 64 };

/* A list for the gathered atoms, and one for each size of tile: each halving at least halves the
 * points, from GG_CPU_TILE_POINTS down to a leaf. */
enum { GG_CPU_LISTS = 9 };

typedef struct {
    gg_leaf_sheet sheet;
    const gg_field_args *args;
    const gg_cpu_loops *loops;
    gg_slab slab;       /* the shared arrays, with the range of this worker's points */
    gg_grid_tile outer; /* the whole tile that is being filled */
    gg_grid_tile leaf;  /* the shape by which every leaf is culled */
    gg_candidates lists[GG_CPU_LISTS];
} gg_cpu_worker;

/* The caller releases the worker. */
void gg_cpu_worker_start(gg_cpu_worker *worker, const gg_field_args *args,
                         const gg_cpu_loops *loops, const gg_slab *slab);
void gg_cpu_worker_release(gg_cpu_worker *worker);

/* Fills the points of the tile that lie in the slab. False when memory runs out. */
bool gg_cpu_fill_tile(gg_cpu_worker *worker, const int32_t first[3], const int32_t size[3]);

/* Fills the slab on the backend's threads, and widens its range. False when memory runs out or the
 * work is cancelled. */
bool gg_cpu_fill_slab(const gg_field_args *args, const int32_t tile[3], gg_backend *backend,
                      gg_slab *slab);

#endif
