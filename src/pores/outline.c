#include "pores/outline.h"

#include <stdlib.h>

#include "kernels/geometry/pores/tile_walk.h"
#include "pores/surface.h"

/* Å; corners nearer than this are one, and tiles nearer than this touch. */
static const double SAME_CORNER = 1e-7;

typedef struct {
    const gg_outline *outline;
    const gg_tile *tile;
    gg_region_cache cache;
    gg_array *corners;
    size_t first;
} tile_corners;

static bool is_known(const tile_corners *work, const double point[3], int32_t region)
{
    const gg_corner *corners = work->corners->items;
    for (size_t n = work->first; n < work->corners->count; n++)
        if (gg_distance_squared(corners[n].point, point) < SAME_CORNER * SAME_CORNER &&
            (work->outline->regions_touch || corners[n].region == region))
            return true;
    return false;
}

/* Adds the ends of an arc or a stretch, unless they are known, and keeps the tile's corners in the
 * order of their regions. */
static bool add_ends(tile_corners *work, const double middle[3], double ends[2][3])
{
    const gg_outline *outline = work->outline;
    int32_t region = GG_NO_REGION;
    if (!outline->regions_touch)
        region = outline->octree->routines->region_at(&outline->octree->space, &outline->map,
                                                      work->tile, middle, &work->cache);
    for (int end = 0; end < 2; end++) {
        if (is_known(work, ends[end], region))
            continue;
        if (outline->regions_touch)
            region = outline->octree->routines->region_by_ascent(&outline->octree->space,
                                                                 &outline->map, ends[end]);
        if (!gg_array_room(work->corners, 1))
            return false;
        gg_corner *corners = work->corners->items;
        size_t n = work->corners->count++;
        for (; n > work->first && corners[n - 1].region > region; n--)
            corners[n] = corners[n - 1];
        corners[n] = (gg_corner){{ends[end][0], ends[end][1], ends[end][2]}, region, 0};
    }
    return true;
}

static bool add_ends_of_arcs(tile_corners *work)
{
    gg_array arcs = {.item_size = sizeof(gg_arc)};
    bool done =
        gg_collect_arcs(work->outline->octree, work->tile, work->outline->map.radius, &arcs);
    for (size_t n = 0; done && n < arcs.count; n++) {
        const gg_arc *arc = (const gg_arc *)arcs.items + n;
        double middle[3], ends[2][3];
        gg_arc_point(arc, 0, middle);
        gg_arc_point(arc, -1, ends[0]);
        gg_arc_point(arc, 1, ends[1]);
        done = add_ends(work, middle, ends);
    }
    free(arcs.items);
    return done;
}

static bool add_ends_of_stretches(tile_corners *work, const gg_box *box, int edge)
{
    const gg_outline *outline = work->outline;
    double start[3], way[3], middle[3], ends[2][3];
    gg_edge_of_box(box, edge, start, way);
    gg_spans spans;
    gg_spans_start(&spans, -1, 1);
    do {
        gg_clip_edge(&outline->octree->space, work->tile, outline->map.radius, start, way, &spans);
        for (int n = 0; n < spans.count; n++) {
            gg_add_scaled(start, (spans.from[n] + spans.to[n]) / 2, way, middle);
            gg_add_scaled(start, spans.from[n], way, ends[0]);
            gg_add_scaled(start, spans.to[n], way, ends[1]);
            if (!add_ends(work, middle, ends))
                return false;
        }
    } while (gg_spans_resume(&spans));
    return true;
}

bool gg_add_tile_corners(const gg_outline *outline, const gg_tile *tile, gg_array *corners)
{
    if (tile->clearance + tile->radius <= outline->map.radius)
        return true;
    tile_corners work = {
        .outline = outline, .tile = tile, .corners = corners, .first = corners->count};
    const gg_box box = gg_tile_box(&outline->octree->space, tile, 1);
    bool done = add_ends_of_arcs(&work);
    for (int edge = 0; done && edge < 12; edge++)
        done = add_ends_of_stretches(&work, &box, edge);
    return done;
}

size_t gg_piece_length(const gg_corner *first, const gg_corner *end)
{
    const gg_corner *last = first;
    while (last < end && last->tile == first->tile && last->region == first->region)
        last++;
    return (size_t)(last - first);
}

void gg_piece_bounds(const gg_lattice *lattice, const gg_corner *first, size_t count, double low[3],
                     double high[3])
{
    gg_transform(first->point, &lattice->inverse, low);
    gg_copy(low, high);
    for (size_t n = 1; n < count; n++) {
        double frac[3];
        gg_transform(first[n].point, &lattice->inverse, frac);
        for (int k = 0; k < 3; k++) {
            low[k] = gg_min_f64(low[k], frac[k]);
            high[k] = gg_max_f64(high[k], frac[k]);
        }
    }
}

int gg_split_tile(const gg_outline *outline, const gg_tile *tile, gg_tile parts[8])
{
    const gg_pore_space *space = &outline->octree->space;
    gg_tile whole = *tile;
    whole.split = gg_long_axes(space, tile);
    int count = 0;
    for (int n = 0; n < gg_child_count(&whole); n++) {
        gg_tile *part = &parts[count];
        *part = gg_child_tile(space, &whole, n);
        part->clearance = gg_signed_distance(space, part, gg_tile_box(space, part, 1).centre);
        count += part->clearance + part->radius > outline->map.radius;
    }
    return count;
}

/* A breadth-first flood fill from the cavities. Each wave takes the tiles that the pieces of the
 * last wave touch. */
typedef struct {
    const gg_outline *outline;
    int32_t *queue; /* of tiles' numbers */
    bool *is_queued;
    size_t wave_start, queued;
} flood;

static void enqueue(flood *work, int32_t tile)
{
    if (!work->is_queued[tile])
        work->queue[work->queued++] = tile;
    work->is_queued[tile] = true;
}

static bool is_traced(const gg_probe_map *map, int32_t region)
{
    return region >= 0 && region != map->widest;
}

static bool trace_tile(void *data, size_t index, gg_array *corners)
{
    const flood *work = data;
    const int32_t tile = work->queue[work->wave_start + index];
    const size_t first = corners->count;
    if (!gg_add_tile_corners(work->outline, &work->outline->octree->space.tiles[tile], corners))
        return false;
    for (size_t n = first; n < corners->count; n++)
        ((gg_corner *)corners->items)[n].tile = tile;
    return true;
}

static void enqueue_touched(flood *work, const gg_corner *piece, size_t length)
{
    const gg_pore_space *space = &work->outline->octree->space;
    double low[3], high[3], centre[3], half[3];
    gg_piece_bounds(&space->lattice, piece, length, low, high);
    for (int k = 0; k < 3; k++) {
        centre[k] = (low[k] + high[k]) / 2;
        half[k] = (high[k] - low[k]) / 2;
    }
    gg_tile_stack stack;
    gg_tile_walk walk;
    gg_tile_walk_start(&walk, stack, &space->lattice, centre, half, SAME_CORNER);
    while (gg_tile_walk_next(&walk, space))
        enqueue(work, walk.tile);
}

static bool run_flood(flood *work, gg_thread_pool *pool, gg_array *corners)
{
    const gg_pore_space *space = &work->outline->octree->space;
    const gg_probe_map *map = &work->outline->map;
    for (int32_t n = 0; n < map->cavities.count; n++)
        if (is_traced(map, map->region[n])) {
            const double *centre = map->cavities.spheres[n].centre;
            enqueue(work, (int32_t)(gg_locate(space, centre, GG_TILE_SAMPLED).tile - space->tiles));
        }
    while (work->wave_start < work->queued) {
        size_t next = corners->count;
        if (!gg_parallel_collect(pool, NULL, work->queued - work->wave_start, trace_tile, work,
                                 corners))
            return false;
        work->wave_start = work->queued;
        for (size_t length; next < corners->count; next += length) {
            const gg_corner *all = corners->items;
            length = gg_piece_length(&all[next], &all[corners->count]);
            if (is_traced(map, all[next].region))
                enqueue_touched(work, &all[next], length);
        }
    }
    return true;
}

bool gg_trace_outlines(const gg_outline *outline, gg_thread_pool *pool, gg_array *corners)
{
    const size_t tile_count = outline->octree->tiles.count;
    flood work = {.outline = outline,
                  .queue = calloc(tile_count, sizeof *work.queue),
                  .is_queued = calloc(tile_count, sizeof *work.is_queued)};
    const bool done = work.queue && work.is_queued && run_flood(&work, pool, corners);
    free(work.queue);
    free(work.is_queued);
    return done;
}
