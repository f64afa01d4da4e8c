/* The octree of tiles in host memory. */
#ifndef GG_PORES_OCTREE_H
#define GG_PORES_OCTREE_H

#include "pores/atoms.h"
#include "pores/loops.h"
#include "pores/routines.h"

typedef struct {
    gg_pore_space space; /* borrows from the atoms, and from the arrays or a GPU's copy */
    const gg_pore_routines *routines;
    gg_array tiles, images;
    gg_array measured, searched; /* the int32_t numbers of the tiles with these roles */
    bool is_coarse;              /* made by gg_octree_build_coarse */
} gg_octree;

/* False without memory, or if cancelled. The caller frees `octree` either way. */
bool gg_octree_build(const gg_pore_atoms *atoms, gg_thread_pool *pool, gg_octree *octree);

/* The same down to the measured tiles: enough for arcs and ascents, but not to find windows. */
bool gg_octree_build_coarse(const gg_pore_atoms *atoms, gg_thread_pool *pool, gg_octree *octree);

/* Safe on a zeroed struct. */
void gg_octree_free(gg_octree *octree);

size_t gg_octree_bytes(const gg_octree *octree);

/* Tile `index` of octree->measured or octree->searched. */
static inline const gg_tile *gg_octree_tile(const gg_octree *octree, const gg_array *numbers,
                                            size_t index)
{
    return &octree->space.tiles[((const int32_t *)numbers->items)[index]];
}

#endif
