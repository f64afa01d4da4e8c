#include "pores/octree.h"

#include <stdlib.h>

/* The tiles of one depth. The parallel loop appends their lists in the order of the tiles. */
typedef struct {
    const gg_pore_space *space;
    const gg_pore_routines *routines;
    gg_tile *tiles;
    bool is_coarse;
} tile_range;

static bool list_root(void *context, size_t index, gg_array *out)
{
    const tile_range *roots = context;
    gg_tile *tile = &roots->tiles[index];
    *tile = gg_root_tile(roots->space, (int32_t)index);
    if (roots->is_coarse)
        tile->roles &= ~GG_TILE_DEFERRED;
    for (int32_t room = 0, needed = 512; needed > room;) {
        room = needed;
        gg_image *list = gg_array_room(out, (size_t)room);
        if (!list)
            return false;
        needed = roots->routines->root_list(roots->space, tile, list, room);
    }
    out->count += (size_t)tile->count;
    return true;
}

static bool list_child(void *context, size_t index, gg_array *out)
{
    const tile_range *children = context;
    gg_tile *tile = &children->tiles[index];
    gg_image *list = gg_array_room(out, (size_t)tile->count);
    if (!list)
        return false;
    children->routines->child_list(children->space, tile, list);
    out->count += (size_t)tile->count;
    return true;
}

static bool plan_tile(void *context, size_t index, gg_array *out)
{
    (void)out;
    const tile_range *listed = context;
    listed->routines->tile_plan(listed->space, &listed->tiles[index]);
    return true;
}

/* Gives lists and plans to the tiles from `first` on. */
static bool fill_depth(gg_octree *octree, gg_thread_pool *pool, size_t first)
{
    tile_range work = {.space = &octree->space,
                       .routines = octree->routines,
                       .tiles = (gg_tile *)octree->tiles.items + first,
                       .is_coarse = octree->is_coarse};
    size_t count = octree->tiles.count - first;
    int64_t next = (int64_t)octree->images.count;
    if (!gg_parallel_collect(pool, first == 0 ? "tiles" : NULL, count,
                             first == 0 ? list_root : list_child, &work, &octree->images))
        return false;
    octree->space.images = octree->images.items;
    for (size_t n = 0; n < count; n++) {
        work.tiles[n].first = next;
        next += work.tiles[n].count;
    }
    return gg_parallel_collect(pool, NULL, count, plan_tile, &work, NULL);
}

/* Appends the tile's `number` to `numbers` if it has the role. False without memory. */
static bool note_role(const gg_tile *tile, int32_t role, size_t number, gg_array *numbers)
{
    if (!(tile->roles & role))
        return true;
    int32_t *entry = gg_array_room(numbers, 1);
    if (!entry)
        return false;
    *entry = (int32_t)number;
    numbers->count++;
    return true;
}

/* Notes the roles of the tiles from `first` on, and appends their children. */
static bool split_depth(gg_octree *octree, const gg_progress *progress, size_t first)
{
    size_t end = octree->tiles.count, more = 0;
    for (size_t n = first; n < end; n++)
        more += (size_t)gg_child_count((gg_tile *)octree->tiles.items + n);
    if (end + more > INT32_MAX || !gg_array_room(&octree->tiles, more))
        return false;

    gg_tile *tiles = octree->tiles.items;
    for (size_t n = first; n < end; n++) {
        if (gg_is_cancelled(progress) ||
            !note_role(&tiles[n], GG_TILE_MEASURED, n, &octree->measured) ||
            !note_role(&tiles[n], GG_TILE_SEARCHED, n, &octree->searched))
            return false;
        tiles[n].child = (int32_t)octree->tiles.count;
        for (int child = 0; child < gg_child_count(&tiles[n]); child++)
            tiles[octree->tiles.count++] = gg_child_tile(&octree->space, &tiles[n], child);
    }
    return true;
}

static bool build(const gg_pore_atoms *atoms, bool is_coarse, gg_thread_pool *pool,
                  gg_octree *octree)
{
    *octree = (gg_octree){
        .space = gg_pore_atoms_space(atoms),
        .routines = atoms->routines,
        .is_coarse = is_coarse,
        .tiles.item_size = sizeof(gg_tile),
        .images.item_size = sizeof(gg_image),
        .measured.item_size = sizeof(int32_t),
        .searched.item_size = sizeof(int32_t),
    };
    if (!gg_array_room(&octree->tiles, gg_bin_count(&atoms->cell_list)))
        return false;
    octree->tiles.count = gg_bin_count(&atoms->cell_list);
    for (size_t first = 0, end; first < (end = octree->tiles.count); first = end)
        if (!fill_depth(octree, pool, first) || !split_depth(octree, pool->progress, first))
            return false;
    octree->space.tiles = octree->tiles.items;
    return true;
}

bool gg_octree_build(const gg_pore_atoms *atoms, gg_thread_pool *pool, gg_octree *octree)
{
    return build(atoms, false, pool, octree);
}

bool gg_octree_build_coarse(const gg_pore_atoms *atoms, gg_thread_pool *pool, gg_octree *octree)
{
    return build(atoms, true, pool, octree);
}

void gg_octree_free(gg_octree *octree)
{
    free(octree->tiles.items);
    free(octree->images.items);
    free(octree->measured.items);
    free(octree->searched.items);
    *octree = (gg_octree){0};
}

size_t gg_octree_bytes(const gg_octree *octree)
{
    return gg_array_bytes(&octree->tiles) + gg_array_bytes(&octree->images);
}
