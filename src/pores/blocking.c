/* The graph says which cavities are shut, their outlines give the pieces to cover, and the
 * channels' arcs say how far a sphere may reach. Nothing is sampled. */
#include "pores/blocking.h"

#include <stdlib.h>

#include "crystal/periodic_union_find.h"
#include "pores/nearest_channel.h"
#include "pores/outline.h"

/* Å. A soft guest passes windows that are narrower than the probe's radius by the first, and is
 * still found where d is below that radius by the second. */
static const double PASSAGE_MARGIN = 0.4, REACH_MARGIN = 0.7;

/* Å. A pocket comes this near a channel only through a window that is all but open. */
static const double MIN_TILE_RADIUS = 2e-4;

/* Cavities that are shut off together form a group. A group is outlined at a level of d that
 * depends on its kind, and each level has a map of its own. */
enum {
    GUEST_REACH, /* as far as a guest is found, if the group is still apart from open space there */
    CUT_REACH,   /* the same if it is not, but only where ascents lead back to the group */
    GUEST_PASSAGE, /* for those groups too: the space in which the guest passes freely */
    PROBE_CENTRES, /* for a pocket that the guest can enter: the space open to the probe's centre */
    LEVELS
};

/* What a level's map holds for a cavity that is in no group. Groups count from 1. */
enum { UNDECIDED = GG_NO_REGION, OPEN = 0 };

/* A group's piece of a tile. */
typedef struct {
    int32_t group, level;
    size_t first_corner, corner_count;
    gg_tile tile;
} shut_piece;

typedef struct {
    gg_analysis *analysis;
    const gg_probe_map *probe;
    gg_outline outlines[LEVELS];
    int32_t *groups[LEVELS]; /* of each cavity, as that level's map has them */
    int32_t group_count;     /* counting OPEN as one */
    int32_t *largest;        /* each group's largest cavity */
    gg_array corners, pieces;
    gg_channel_search channels;
} blocker;

/* ---- What is shut ---- */

/* A union-find over the cavities. A set is open if it holds a channel, and shut if the guest fits
 * in it but cannot get there. */
typedef struct {
    const gg_graph *graph;
    gg_periodic_node *sets;
    bool *is_open, *is_shut; /* at the sets' roots */
    size_t next_edge;
} cavity_sets;

static int32_t root_of(const cavity_sets *work, int32_t cavity)
{
    return gg_periodic_root(work->sets, cavity, (int32_t[3]){0});
}

/* Opens the windows wider than `radius`, widest first, but none between shut and open space. */
static void open_windows(cavity_sets *work, double radius)
{
    const gg_graph *graph = work->graph;
    for (; work->next_edge < graph->edge_count; work->next_edge++) {
        const gg_edge *edge = &graph->edges[work->next_edge];
        if (edge->radius <= radius)
            return;
        const gg_root_edge ends =
            gg_periodic_root_edge(work->sets, edge->from, edge->to, edge->shift);
        const bool is_open = work->is_open[ends.roots[0]] | work->is_open[ends.roots[1]];
        const bool is_shut = work->is_shut[ends.roots[0]] | work->is_shut[ends.roots[1]];
        if (is_open && is_shut)
            continue;
        gg_periodic_unite(work->sets, ends);
        const int32_t root = root_of(work, edge->from);
        work->is_open[root] = is_open;
        work->is_shut[root] = is_shut;
    }
}

/* Gives a group to each shut set, and then to each of the probe's pockets that lies in no shut set.
 * `of_pocket` has a zero for each region, and comes to hold those pockets' groups. Also finds each
 * group's largest cavity. */
static void number_groups(blocker *work, const cavity_sets *joined, int32_t *of_pocket)
{
    const gg_probe_map *probe = work->probe;
    const gg_sphere_f64 *cavities = probe->cavities.spheres;
    const int32_t count = probe->cavities.count;
    int32_t *soft = work->groups[GUEST_REACH], *hard = work->groups[PROBE_CENTRES];
    for (int32_t n = 0; n < count; n++)
        soft[n] = joined->is_shut[n] && root_of(joined, n) == n ? work->group_count++ : OPEN;
    for (int32_t n = 0; n < count; n++) {
        soft[n] = soft[root_of(joined, n)];
        const int32_t region = probe->region[n];
        if (soft[n] == OPEN && region >= probe->channel_count) {
            of_pocket[region] = of_pocket[region] ? of_pocket[region] : work->group_count++;
            hard[n] = of_pocket[region];
        }
        /* At most one of the two is not OPEN, so their sum is the cavity's group. */
        int32_t *largest = &work->largest[soft[n] + hard[n]];
        if (soft[*largest] + hard[*largest] != soft[n] + hard[n] ||
            cavities[n].radius > cavities[*largest].radius)
            *largest = n;
    }
}

/* A group leaks if a window joins it to other space at the level GUEST_REACH. Such a group moves to
 * the levels CUT_REACH and GUEST_PASSAGE. `leaks` has a false for each group. */
static void set_leaking_groups_apart(blocker *work, bool *leaks)
{
    const gg_graph *graph = &work->analysis->graph;
    const double reach = work->outlines[GUEST_REACH].map.radius;
    int32_t *group = work->groups[GUEST_REACH];
    for (size_t n = 0; n < graph->edge_count && graph->edges[n].radius > reach; n++) {
        const int32_t from = group[graph->edges[n].from], to = group[graph->edges[n].to];
        if (from != to)
            leaks[from] = leaks[to] = true;
    }
    for (int32_t n = 0; n < graph->cavities.count; n++)
        if (leaks[group[n]]) {
            work->groups[CUT_REACH][n] = work->groups[GUEST_PASSAGE][n] = group[n];
            group[n] = OPEN;
        }
}

static bool find_groups(blocker *work)
{
    const gg_probe_map *probe = work->probe;
    const int32_t count = probe->cavities.count;
    bool *flags = calloc(3 * ((size_t)count + 1), sizeof *flags);
    int32_t *of_pocket = calloc((size_t)probe->region_count, sizeof *of_pocket);
    cavity_sets joined = {
        .graph = &work->analysis->graph, .sets = gg_periodic_nodes(count), .is_open = flags};
    const bool has_memory = flags && of_pocket && joined.sets;
    if (has_memory) {
        joined.is_shut = flags + count;
        for (int32_t n = 0; n < count; n++)
            joined.is_open[n] = gg_is_channel(probe, probe->region[n]);
        const double passage = work->outlines[GUEST_PASSAGE].map.radius;
        open_windows(&joined, passage);
        for (int32_t n = 0; n < count; n++) {
            const int32_t root = root_of(&joined, n);
            joined.is_shut[root] |=
                !joined.is_open[root] && probe->cavities.spheres[n].radius > passage;
        }
        open_windows(&joined, work->outlines[GUEST_REACH].map.radius);
        number_groups(work, &joined, of_pocket);
        set_leaking_groups_apart(work, flags + 2 * (size_t)count);
    }
    free(flags);
    free(of_pocket);
    free(joined.sets);
    return has_memory;
}

/* ---- Its pieces ---- */

/* Makes pieces of the corners from `first` on that belong to `group`, or to any group if that is
 * UNDECIDED. They lie in `tile`; or if that is NULL, in the octree's tiles that the corners
 * name. */
static bool add_pieces(blocker *work, int32_t level, size_t first, int32_t group,
                       const gg_tile *tile)
{
    const gg_corner *corners = work->corners.items;
    for (size_t length; first < work->corners.count; first += length) {
        const gg_corner *own = &corners[first];
        length = gg_piece_length(own, &corners[work->corners.count]);
        if (own->region <= OPEN || (group != UNDECIDED && own->region != group))
            continue;
        shut_piece *piece = gg_array_room(&work->pieces, 1);
        if (!piece)
            return false;
        *piece = (shut_piece){.group = own->region,
                              .level = level,
                              .first_corner = first,
                              .corner_count = length,
                              .tile = tile ? *tile
                                           : work->outlines[level].octree->space.tiles[own->tile]};
        work->pieces.count++;
    }
    return true;
}

/* Completes a level's map, and adds the pieces of its groups. OPEN is the map's widest region, so
 * only the groups are traced. */
static bool trace_level(blocker *work, int32_t level)
{
    gg_probe_map *map = &work->outlines[level].map;
    int32_t *group = work->groups[level];
    map->region_count = work->group_count;
    map->runner_up_radius = map->radius;
    for (int32_t n = 0; n < map->cavities.count; n++) {
        const double radius = map->cavities.spheres[n].radius;
        group[n] = radius > map->radius ? group[n] : UNDECIDED;
        if (group[n] > OPEN)
            map->runner_up_radius = gg_max_f64(map->runner_up_radius, radius);
    }
    if (map->runner_up_radius == map->radius)
        return true;
    const size_t first = work->corners.count;
    return gg_trace_outlines(&work->outlines[level], &work->analysis->backend->pool,
                             &work->corners) &&
           add_pieces(work, level, first, UNDECIDED, NULL);
}

static int by_group(const void *left, const void *right)
{
    const shut_piece *a = left, *b = right;
    if (a->group != b->group)
        return a->group - b->group;
    return a->first_corner < b->first_corner ? -1 : 1;
}

/* ---- Covering them ---- */

static bool give_piece(const blocker *work, gg_sphere_cover *cover, size_t number)
{
    const shut_piece *piece = (const shut_piece *)work->pieces.items + number;
    const gg_corner *corners = (const gg_corner *)work->corners.items + piece->first_corner;
    double(*points)[3] = gg_cover_add_piece(cover, piece->corner_count, number);
    for (size_t n = 0; points && n < piece->corner_count; n++)
        gg_copy(corners[n].point, points[n]);
    return points != NULL;
}

static bool find_channel(void *work, const double centre[3], double reach, double way[3])
{
    return gg_find_nearest_channel(&((blocker *)work)->channels, centre, reach, way);
}

/* Replaces a piece that no sphere can hold by the pieces in the parts of its tile. A group's
 * starting point has no tile, and is dropped. */
static bool split_piece(void *data, gg_sphere_cover *cover, size_t number)
{
    blocker *work = data;
    if (number >= work->pieces.count)
        return true;
    const shut_piece whole = ((const shut_piece *)work->pieces.items)[number];
    const gg_outline *outline = &work->outlines[whole.level];
    gg_tile parts[8];
    const int count =
        whole.tile.radius > MIN_TILE_RADIUS ? gg_split_tile(outline, &whole.tile, parts) : 0;
    number = work->pieces.count;
    for (int n = 0; n < count; n++) {
        const size_t first = work->corners.count;
        if (!gg_add_tile_corners(outline, &parts[n], &work->corners) ||
            !add_pieces(work, whole.level, first, whole.group, &parts[n]))
            return false;
    }
    for (; number < work->pieces.count; number++)
        if (!give_piece(work, cover, number))
            return false;
    return true;
}

/* Each group's first piece is the centre of its largest cavity, so a group that is too small to
 * have corners still gets a sphere. */
static bool cover_groups(blocker *work, gg_sphere_cover *cover)
{
    const size_t traced = work->pieces.count;
    size_t next = 0;
    for (int32_t group = OPEN + 1; group < work->group_count; group++) {
        double(*start)[3] = gg_cover_add_piece(cover, 1, SIZE_MAX);
        if (!start)
            return false;
        gg_copy(work->probe->cavities.spheres[work->largest[group]].centre, *start);
        for (; next < traced && ((shut_piece *)work->pieces.items)[next].group == group; next++)
            if (!give_piece(work, cover, next))
                return false;
        if (!gg_cover_end_group(cover))
            return false;
    }
    return true;
}

static bool cover_shut_space(blocker *work, gg_probe_result *result)
{
    gg_analysis *analysis = work->analysis;
    gg_thread_pool *pool = &analysis->backend->pool;
    for (int32_t level = 0; level < LEVELS; level++)
        if (!trace_level(work, level))
            return false;
    gg_sphere_cover *cover =
        gg_cover_new(&analysis->framework->cell, (gg_cover_client){work, find_channel, split_piece},
                     pool->progress);
    const bool done =
        cover &&
        gg_parallel_sort(pool, work->pieces.items, work->pieces.count, sizeof(shut_piece),
                         by_group) &&
        cover_groups(work, cover) &&
        gg_cover_finish(cover, analysis->atoms.offset, &result->blocking, &result->blocking_count);
    gg_cover_free(cover);
    return done;
}

/* The lowest d to outline at. Every atom must keep a positive radius there, or it would have no
 * arcs. */
static double lowest_level(const gg_pore_atoms *atoms)
{
    double level = -INFINITY;
    for (int32_t n = 0; n < atoms->cell_list.lattice.atom_count; n++)
        level = gg_max_f64(level, -0.99 * atoms->spheres[n].radius);
    return level;
}

static bool block_whole_cell(const gg_matrix *cell, gg_probe_result *result)
{
    if (!(result->blocking = malloc(sizeof *result->blocking)))
        return false;
    *result->blocking = gg_sphere_over_whole_cell(cell);
    result->blocking_count = 1;
    return true;
}

static gridgen_status block_beside_channels(gg_analysis *analysis, const gg_probe_map *map,
                                            gg_probe_result *result, gridgen_error *err)
{
    const size_t count = (size_t)map->cavities.count + 1;
    int32_t *numbers = calloc((LEVELS + 1) * count, sizeof *numbers);
    if (!numbers)
        return gg_analysis_stopped(analysis, err);
    blocker work = {.analysis = analysis,
                    .probe = map,
                    .group_count = OPEN + 1,
                    .largest = numbers + LEVELS * count,
                    .corners.item_size = sizeof(gg_corner),
                    .pieces.item_size = sizeof(shut_piece),
                    .channels = {.octree = &analysis->octree, .map = map}};
    const double below[LEVELS] = {REACH_MARGIN, REACH_MARGIN, PASSAGE_MARGIN, 0},
                 lowest = lowest_level(&analysis->atoms);
    for (size_t level = 0; level < LEVELS; level++) {
        work.groups[level] = numbers + level * count;
        work.outlines[level].octree = &analysis->octree;
        work.outlines[level].regions_touch = level == CUT_REACH;
        work.outlines[level].map =
            (gg_probe_map){.cavities = map->cavities,
                           .region = work.groups[level],
                           .radius = gg_max_f64(map->radius - below[level], lowest),
                           .widest = OPEN};
    }
    gridgen_status status = find_groups(&work) ? GRIDGEN_OK : gg_analysis_stopped(analysis, err);
    const bool has_groups = work.group_count > OPEN + 1;
    if (status == GRIDGEN_OK && has_groups)
        status = gg_host_octree(analysis, err);
    if (status == GRIDGEN_OK && has_groups && !cover_shut_space(&work, result))
        status = gg_analysis_stopped(analysis, err);
    free(numbers);
    free(work.corners.items);
    free(work.pieces.items);
    gg_channel_search_free(&work.channels);
    return status;
}

gridgen_status gg_block_pockets(gg_analysis *analysis, const gg_probe_map *map,
                                gg_probe_result *result, gridgen_error *err)
{
    if (map->channel_count > 0)
        return block_beside_channels(analysis, map, result, err);
    return block_whole_cell(&analysis->framework->cell, result)
               ? GRIDGEN_OK
               : gg_analysis_stopped(analysis, err);
}

void gg_warn_of_blocking(const gg_pores *pores, const gg_matrix *cell, gg_warnings *warnings)
{
    bool has_own_spheres = false;
    for (size_t n = 0; pores->has_blocking && n < pores->probe_count; n++) {
        const gg_probe_result *probe = &pores->probes[n];
        has_own_spheres |= probe->channels > 0 && probe->blocking_count > 0;
        if (probe->channels == 0)
            gg_warn(warnings,
                    "a probe of radius %g Å finds no channel, since the PLD is %.4f Å, so one "
                    "sphere blocks the whole cell",
                    probe->radius, pores->pld);
    }
    if (has_own_spheres)
        gg_warn_if_too_oblique_to_block(cell, warnings);
}
