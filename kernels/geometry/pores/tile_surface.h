/* What one probe finds in a measured tile: the regions of its arcs, their areas, and whether the
 * tile is open to one region only, which spares its samples an ascent each. */
#ifndef GG_KERNELS_GEOMETRY_PORES_TILE_SURFACE_H
#define GG_KERNELS_GEOMETRY_PORES_TILE_SURFACE_H

#include "kernels/geometry/pores/arcs.h"
#include "kernels/geometry/pores/regions.h"

#define GG_AREA_UNIT 0x1p-24 /* Å² */

typedef struct {
    int64_t first_arc;
    int32_t arc_count;
    int32_t region; /* of all its free points; or GG_NO_REGION, or GG_MIXED_REGIONS */
} gg_tile_surface;

static_assert(sizeof(gg_tile_surface) == 16, "it must be as large on host and device");

/* The region of a set of points, after one of `region` has been added to it. */
GG_SHARED int32_t gg_merge_regions(int32_t so_far, int32_t region)
{
    if (so_far == GG_NO_REGION || region == GG_NO_REGION)
        return so_far == GG_NO_REGION ? region : so_far;
    return so_far == region ? region : (int32_t)GG_MIXED_REGIONS;
}

GG_SHARED void gg_add_area(int64_t *areas, int32_t region, double area)
{
    if (region >= 0)
        gg_add_once(&areas[region], (int64_t)(area / GG_AREA_UNIT + (area < 0 ? -0.5 : 0.5)));
}

/* Adds the area of the whole sphere of atom n, if its pole is free and in this tile (see
 * gg_arc_solid_angle). `origin` is the tile's centre. */
GG_SHARED_CALL void gg_add_free_pole(const gg_pore_space *space, const gg_probe_map *map,
                                     const gg_tile *tile, const double origin[3], int32_t n,
                                     gg_region_cache *cache, int64_t *areas)
{
    const gg_sphere_f64 atom = gg_tile_atom(space, tile, n, origin);
    double touch = atom.radius + map->radius, pole[3], point[3], frac[3];
    gg_pole(pole);
    gg_add_scaled(atom.centre, touch, pole, point);
    gg_transform(point, &space->lattice.inverse, frac);
    bool counts = fabs(frac[0]) < tile->half[0] && fabs(frac[1]) < tile->half[1] &&
                  fabs(frac[2]) < tile->half[2];
    gg_add_scaled(point, 1, origin, point);
    for (int32_t m = 0; m < tile->count && counts; m++) {
        gg_sphere_f64 other = gg_tile_atom(space, tile, m, point);
        counts = m == n || gg_length(other.centre) > other.radius + map->radius;
    }
    if (counts)
        gg_add_area(areas, gg_region_at(space, map, tile, point, cache), 4 * M_PI * touch * touch);
}

/* The lanes whose atoms' poles may be in the tile. */
GG_SHARED uint32_t gg_poles_in_tile(const gg_tile_frame *frame, gg_atom_lanes inflated)
{
    double pole[3];
    gg_pole(pole);
    const gg_vectors way = {gg_splat((float)pole[0]), gg_splat((float)pole[1]),
                            gg_splat((float)pole[2])};
    return ~gg_flag_bits(gg_are_outside(frame, gg_moved(inflated.centre, inflated.radius, way),
                                        GG_F32_ERROR * inflated.radius));
}

/* The corner at one end of an edge, as gg_edge_of_box numbers those: bit k for the upper side along
 * axis k. */
GG_SHARED int gg_corner_of_edge(int edge, int end)
{
    const int axis = edge / 4;
    return end << axis | (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
}

/* A bit for each edge of the box that is sure to lie inside one of the spheres, since both its ends
 * do. */
GG_SHARED uint32_t gg_edges_inside(const gg_edges_f32 *edges, gg_atom_lanes spheres)
{
    const gg_floats squared = gg_dots(spheres.centre, spheres.centre);
    const gg_floats limit =
        spheres.radius * spheres.radius * (1 - GG_F32_ERROR) - GG_F32_ERROR * squared;
    uint32_t holders[8], inside = 0;
    for (int corner = 0; corner < 8; corner++) {
        float at[3];
        for (int k = 0; k < 3; k++)
            at[k] = (corner & 1 ? edges->row[0][k] : -edges->row[0][k]) +
                    (corner & 2 ? edges->row[1][k] : -edges->row[1][k]) +
                    (corner & 4 ? edges->row[2][k] : -edges->row[2][k]);
        const gg_vectors offset = gg_offsets_from(spheres.centre, at);
        holders[corner] = gg_flag_bits(gg_dots(offset, offset) < limit);
    }
    for (int edge = 0; edge < 12; edge++)
        inside |= (uint32_t)((holders[gg_corner_of_edge(edge, 0)] &
                              holders[gg_corner_of_edge(edge, 1)]) != 0)
                  << edge;
    return inside;
}

/* Merges the regions of an edge's free stretches into `region`, which is the tile's so far, and
 * returns the result. */
GG_SHARED_CALL int32_t gg_merge_edge(const gg_pore_space *space, const gg_probe_map *map,
                                     const gg_tile *tile, const gg_box *box, int edge,
                                     int32_t region, gg_region_cache *cache)
{
    double start[3], way[3], point[3];
    gg_edge_of_box(box, edge, start, way);
    bool is_in_sight = cache->region == region;
    for (int end = -1; end <= 1; end += 2) {
        gg_add_scaled(start, end, way, point);
        is_in_sight &= gg_is_in_sight(cache, point);
    }
    if (is_in_sight)
        return region;
    gg_spans spans;
    gg_spans_start(&spans, -1, 1);
    do {
        gg_clip_edge(space, tile, map->radius, start, way, &spans);
        for (int n = 0; n < spans.count; n++) {
            gg_add_scaled(start, (spans.from[n] + spans.to[n]) / 2, way, point);
            region = gg_merge_regions(region, gg_region_at(space, map, tile, point, cache));
        }
    } while (gg_spans_resume(&spans));
    return region;
}

/* Gives the tile's `arcs` their regions, and adds to each region's sum in `areas`. Returns the
 * tile's region, as in gg_tile_surface. */
GG_SHARED int32_t gg_label_surface(const gg_pore_space *space, const gg_probe_map *map,
                                   const gg_tile *tile, gg_arc *arcs, int32_t arc_count,
                                   int64_t *areas)
{
    if (map->region_count == 0)
        return GG_NO_REGION;
    gg_box box = gg_tile_box(space, tile, 1);
    gg_region_cache cache = gg_empty_cache();
    if (!gg_surface_may_cross(tile, map->radius)) {
        if (tile->clearance < map->radius)
            return GG_NO_REGION;
        return tile->clearance > gg_only_widest_above(map)
                   ? map->widest
                   : gg_region_at(space, map, tile, box.centre, &cache);
    }

    int32_t region = GG_NO_REGION;
    double point[3];
    for (int32_t n = 0; n < arc_count; n++) {
        gg_arc_point(&arcs[n], 0, point);
        const int32_t own = gg_region_at(space, map, tile, point, &cache);
        if (gg_is_writing_lane())
            arcs[n].region = own;
        gg_add_area(areas, own, arcs[n].area);
        region = gg_merge_regions(region, own);
    }

    const gg_edges_f32 edges = gg_edges_of(&box);
    const gg_tile_frame frame =
        gg_frame_of(&space->lattice, tile, GG_F32_ERROR * gg_list_reach(space, tile));
    /* A piece of free space may have no arc in this tile, and then shows only on the tile's edges.
     * Those can be skipped if the probe has just one region, and an arc has shown it. */
    uint32_t open_edges = region >= 0 && map->region_count == 1 ? 0 : 0xFFF;
    for (int32_t first = 0; first < tile->count; first += GG_LANES) {
        gg_atom_lanes atoms = gg_tile_atoms(space, tile, first, box.centre);
        atoms.radius += (float)map->radius;
        GG_FOR_BITS (lane, gg_poles_in_tile(&frame, atoms) &
                               gg_first_bits(gg_min_int(tile->count - first, GG_LANES)))
            gg_add_free_pole(space, map, tile, box.centre, first + (int32_t)lane, &cache, areas);
        if (open_edges)
            open_edges &= ~gg_edges_inside(&edges, atoms);
    }
    GG_FOR_BITS (edge, open_edges)
        if (region == GG_NO_REGION || (region >= 0 && map->region_count > 1))
            region = gg_merge_edge(space, map, tile, &box, (int)edge, region, &cache);
    return region;
}

/* A probe's regions and surface, once gg_label_surface has seen every measured tile. The arrays are
 * borrowed. */
typedef struct {
    gg_probe_map map;
    const gg_tile_surface *surfaces; /* by tile number */
    const gg_arc *arcs;
} gg_probe_surface;

GG_SHARED bool gg_tile_may_hold_channel(const gg_pore_space *space, const gg_probe_surface *probe,
                                        const gg_tile *tile)
{
    int32_t region = probe->surfaces[tile - space->tiles].region;
    return region == GG_MIXED_REGIONS || gg_is_channel(&probe->map, region);
}

/* The region of a free point of a measured tile. */
GG_SHARED int32_t gg_region_in_tile(const gg_pore_space *space, const gg_probe_surface *probe,
                                    const gg_tile *tile, const double point[3],
                                    gg_region_cache *cache)
{
    int32_t region = probe->surfaces[tile - space->tiles].region;
    return region == GG_MIXED_REGIONS ? gg_region_at(space, &probe->map, tile, point, cache)
                                      : region;
}

#endif
