#include "pores/nearest_channel.h"

#include <stdlib.h>

#include "kernels/geometry/pores/tile_walk.h"
#include "pores/surface.h"

enum { REGION_NOT_KNOWN = -3 };

typedef struct gg_searched_tile {
    bool has_arcs;
    size_t first_arc, end_arc;
    gg_region_cache cache;
} searched_tile;

static int32_t region_at(gg_channel_search *search, const gg_tile *tile, const double point[3])
{
    const gg_pore_space *space = &search->octree->space;
    return search->octree->routines->region_at(space, search->map, tile, point,
                                               &search->tiles[tile - space->tiles].cache);
}

/* True if the point is in a channel itself, or if the place straight out from its nearest atom at
 * the probe's distance is. `way` then leads there. */
static bool find_straight_out(gg_channel_search *search, const gg_location *from, double way[3])
{
    const gg_pore_space *space = &search->octree->space;
    const int32_t nearest = gg_nearest_listed(space, from->tile, from->point);
    gg_sphere_f64 atom = gg_tile_atom(space, from->tile, nearest, from->point);
    const double distance = gg_length(atom.centre);
    /* 1e-7 Å further out, so that rounding does not let the atom itself block the probe. */
    const double depth = atom.radius + search->map->radius + 1e-7 - distance;
    gg_copy(distance > 0 ? atom.centre : (double[]){1, 0, 0}, way);
    gg_scale(way, -gg_max_f64(depth, 0) / gg_length(way));

    double point[3];
    gg_add_scaled(from->point, 1, way, point);
    const gg_location to = gg_locate(space, point, GG_TILE_SAMPLED);
    return gg_signed_distance(space, to.tile, to.point) > search->map->radius &&
           gg_is_channel(search->map, region_at(search, to.tile, to.point));
}

/* Sets the shortest `way` to the arc, from the point that lies at `offset` from the arc's
 * centre. */
static void way_to_arc(const gg_arc *arc, const double offset[3], double way[3])
{
    double x = gg_dot(offset, arc->middle), y = gg_dot(offset, arc->side);
    const double length = sqrt(x * x + y * y);
    const bool is_beside = length > 0 && x * arc->sin_half >= fabs(y) * arc->cos_half;
    x = is_beside ? x / length : arc->cos_half;
    y = is_beside ? y / length : copysign(arc->sin_half, y);
    for (int k = 0; k < 3; k++)
        way[k] = arc->radius * (x * arc->middle[k] + y * arc->side[k]) - offset[k];
}

static bool provide_arcs(gg_channel_search *search, const gg_tile *tile, searched_tile *own)
{
    if (own->has_arcs)
        return true;
    own->first_arc = search->arcs.count;
    own->has_arcs = gg_collect_arcs(search->octree, tile, search->map->radius, &search->arcs);
    own->end_arc = search->arcs.count;
    for (size_t n = own->first_arc; n < own->end_arc; n++)
        ((gg_arc *)search->arcs.items)[n].region = REGION_NOT_KNOWN;
    return own->has_arcs;
}

/* Lowers `*reach` to any nearer arc of a channel in the walk's tile. */
static bool search_tile(gg_channel_search *search, const gg_tile_walk *walk, double *reach,
                        double way[3])
{
    const gg_tile *tile = &search->octree->space.tiles[walk->tile];
    searched_tile *own = &search->tiles[walk->tile];
    const gg_box box = gg_tile_box(&search->octree->space, tile, 1);
    double offset[3], middle[3];
    gg_add_scaled(box.centre, 1, walk->shift, offset);
    if (!gg_may_reach(&box, offset, *reach))
        return true;
    if (!provide_arcs(search, tile, own))
        return false;
    for (size_t n = own->first_arc; n < own->end_arc; n++) {
        gg_arc *arc = (gg_arc *)search->arcs.items + n;
        gg_add_scaled(arc->centre, 1, walk->shift, offset);
        gg_scale(offset, -1);
        if (gg_arc_distance_squared(arc, offset) >= *reach * *reach)
            continue;
        if (arc->region == REGION_NOT_KNOWN) {
            gg_arc_point(arc, 0, middle);
            arc->region = region_at(search, tile, middle);
        }
        if (gg_is_channel(search->map, arc->region)) {
            way_to_arc(arc, offset, way);
            *reach = gg_length(way);
        }
    }
    return true;
}

bool gg_find_nearest_channel(gg_channel_search *search, const double point[3], double reach,
                             double way[3])
{
    const gg_pore_space *space = &search->octree->space;
    if (!search->tiles) {
        search->arcs.item_size = sizeof(gg_arc);
        if (!(search->tiles = calloc(search->octree->tiles.count, sizeof *search->tiles)))
            return false;
    }
    const gg_location from = gg_locate(space, point, GG_TILE_SAMPLED);
    double straight[3];
    if (find_straight_out(search, &from, straight)) {
        if (gg_length(straight) < reach)
            gg_copy(straight, way);
        return true;
    }
    gg_tile_stack stack;
    gg_tile_walk walk;
    gg_tile_walk_start(&walk, stack, &space->lattice, from.frac, (double[]){0, 0, 0}, reach);
    while (gg_tile_walk_next(&walk, space))
        if (!search_tile(search, &walk, &reach, way))
            return false;
    return true;
}

void gg_channel_search_free(gg_channel_search *search)
{
    free(search->tiles);
    free(search->arcs.items);
}
