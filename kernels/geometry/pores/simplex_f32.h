/* The linear program of simplex.h in float32, over a short list, with an atom in each lane. */
#ifndef GG_KERNELS_GEOMETRY_PORES_SIMPLEX_F32_H
#define GG_KERNELS_GEOMETRY_PORES_SIMPLEX_F32_H

#include "kernels/geometry/pores/atom_lanes.h"

enum { GG_MAX_PIVOTS_F32 = 100, GG_NO_ATOM = GG_SHORT_LIST };

/* The tangent planes of a tile's atoms at a point. A unit of each variable is a move by one of the
 * tile's half-edges. */
typedef struct {
    gg_short_list atoms;
    gg_floats slope[3][GG_SHORT_GROUPS], height[GG_SHORT_GROUPS];
    gg_edges_f32 axes;
    float low[3], high[3]; /* the padded tile, less a margin */
    float noise;           /* Å; the most that a height is off */
} gg_planes_f32;

/* The location's tile must list at most GG_SHORT_LIST atoms. */
GG_SHARED void gg_planes_at_f32(gg_planes_f32 *planes, const gg_pore_space *space,
                                const gg_location *location)
{
    const gg_tile *tile = location->tile;
    const gg_box box = gg_tile_box(space, tile, 1);
    planes->axes = gg_edges_of(&box);
    planes->noise = GG_F32_ERROR * (gg_list_reach(space, tile) + space->lattice.largest_radius);
    for (int k = 0; k < 3; k++) {
        const float middle = (float)(tile->centre[k] - location->frac[k]) / (float)tile->half[k];
        planes->low[k] = middle - (float)(GG_TILE_PADDING - 0.001);
        planes->high[k] = middle + (float)(GG_TILE_PADDING - 0.001);
    }
    gg_load_short_list(&planes->atoms, space, tile, 0, location->point);
    GG_FOR_LIST_GROUPS (group, &planes->atoms) {
        const gg_vectors centre = gg_listed_centres(&planes->atoms, group);
        const gg_floats distance = gg_lanes_sqrt(gg_dots(centre, centre));
        const gg_floats outward = -1 / (distance + 1e-20f);
        for (int k = 0; k < 3; k++)
            planes->slope[k][group] = gg_dots_with(centre, planes->axes.row[k]) * outward;
        planes->height[group] = distance - planes->atoms.radius[group];
    }
}

/* Returns the first of the planes that are lowest at `at`, and sets their height. */
GG_SHARED uint32_t gg_lowest_plane_f32(const gg_planes_f32 *planes, const float at[3],
                                       float *height)
{
    gg_floats heights[GG_SHORT_GROUPS], lowest = gg_splat(INFINITY);
    GG_FOR_LIST_GROUPS (group, &planes->atoms) {
        heights[group] = (planes->height[group] + planes->slope[0][group] * at[0]) +
                         (planes->slope[1][group] * at[1] + planes->slope[2][group] * at[2]);
        lowest = gg_lanes_min(lowest, heights[group]);
    }
    *height = gg_lowest_lane(lowest);
    uint32_t bits = 0;
    GG_FOR_LIST_GROUPS (group, &planes->atoms)
        bits |= gg_group_bits(heights[group] == *height, group);
    return (uint32_t)gg_lowest_bit(bits | 1u << 31);
}

/* As gg_vertex, but edge[k][i] is component k for constraint i, so that the four vectorise. */
typedef struct {
    float at[4], edge[4][4];
    uint32_t atoms; /* byte i: the atom whose plane constraint i is, or GG_NO_ATOM */
} gg_vertex_f32;

/* As gg_pivot. `atom` is the one whose plane the new constraint is, or GG_NO_ATOM. */
GG_SHARED bool gg_pivot_f32(gg_vertex_f32 *vertex, const float normal[4], float excess,
                            uint32_t atom)
{
    float along[4], ratio[4];
    GG_EACH_LANE
    for (int i = 0; i < 4; i++) {
        along[i] = (normal[0] * vertex->edge[0][i] + normal[1] * vertex->edge[1][i]) +
                   (normal[2] * vertex->edge[2][i] + normal[3] * vertex->edge[3][i]);
        ratio[i] = along[i] / (fabsf(vertex->edge[3][i]) + GG_F32_ERROR);
    }
    const int lower = ratio[1] > ratio[0], upper = 2 + (ratio[3] > ratio[2]);
    const int leaving =
        lower + (upper - lower) * (gg_max_f32(ratio[2], ratio[3]) > gg_max_f32(ratio[0], ratio[1]));
    const float pivot = gg_one_of_four(along, leaving);
    if (!(pivot > GG_F32_ERROR))
        return false;
    const float scale = 1 / pivot;
    for (int k = 0; k < 4; k++) {
        const float entering = gg_one_of_four(vertex->edge[k], leaving) * scale;
        vertex->at[k] -= excess * entering;
        GG_EACH_LANE
        for (int i = 0; i < 4; i++)
            vertex->edge[k][i] -= (along[i] - (float)(i == leaving)) * entering;
    }
    vertex->atoms = (vertex->atoms & ~(0xFFu << 8 * leaving)) | atom << 8 * leaving;
    return true;
}

typedef struct {
    float move[3];           /* Å, from the planes' point */
    float clearance, height; /* of the lowest plane, before and after the move */
    uint32_t atoms;          /* as in gg_vertex_f32 */
    int faces;               /* how many faces of the padded tile it ends on */
} gg_optimum_f32;

/* The move in Å that the variables `at` stand for. */
GG_SHARED void gg_move_of(const gg_planes_f32 *planes, const float at[3], float move[3])
{
    for (int k = 0; k < 3; k++)
        move[k] = at[0] * planes->axes.row[0][k] + at[1] * planes->axes.row[1][k] +
                  at[2] * planes->axes.row[2][k];
}

/* As gg_excess_over_box, or 0 where the vertex is in the box but for rounding. */
GG_SHARED float gg_excess_over_box_f32(const gg_planes_f32 *planes, const float at[4],
                                       float normal[4])
{
    float excess[3];
    for (int k = 0; k < 3; k++)
        excess[k] = gg_max_f32(at[k] - planes->high[k], planes->low[k] - at[k]);
    const float largest = gg_max_f32(excess[0], gg_max_f32(excess[1], excess[2]));
    if (largest <= 1e-4f)
        return 0;
    const int axis = excess[0] == largest ? 0 : excess[1] == largest ? 1 : 2;
    for (int k = 0; k < 3; k++)
        normal[k] = k == axis ? copysignf(1, at[k] - planes->high[k]) : 0;
    normal[3] = 0;
    return largest;
}

/* As gg_excess_over_cone, or 0 where that is within its tolerance. */
GG_SHARED float gg_excess_over_cone_f32(const gg_planes_f32 *planes, const float covered[3],
                                        const float at[4], float normal[4])
{
    float away[3];
    gg_move_of(planes, at, away);
    for (int k = 0; k < 3; k++)
        away[k] -= covered[k];
    const float distance = sqrtf(gg_dot_f32(away, away)), inverse = 1 / (distance + 1e-20f);
    for (int k = 0; k < 3; k++)
        normal[k] = gg_dot_f32(away, planes->axes.row[k]) * inverse;
    normal[3] = -1;
    return distance - at[3] > 1e-3f ? distance - at[3] : 0;
}

/* gg_maximise_lowest_plane within the padded tile. False if it finds no solution. */
GG_SHARED bool gg_maximise_lowest_plane_f32(const gg_planes_f32 *planes, const float *covered,
                                            gg_optimum_f32 *step)
{
    gg_vertex_f32 vertex = {
        {0, 0, 0, 0}, {{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1}}, 0};
    const uint32_t first = gg_lowest_plane_f32(planes, vertex.at, &step->clearance);
    vertex.atoms = first << 24 | GG_NO_ATOM * 0x010101u;
    vertex.at[3] = step->clearance;
    for (int k = 0; k < 3; k++) {
        const float slope = gg_float_at(planes->slope[k], first);
        vertex.at[k] = slope > 0 ? planes->high[k] : planes->low[k];
        vertex.at[3] += slope * vertex.at[k];
        vertex.edge[k][k] = slope > 0 ? 1 : -1;
        vertex.edge[3][k] = fabsf(slope);
    }

    /* Each turn pivots on the first that is violated of the box, the planes and the cone. */
    for (int pivots = 0; pivots < GG_MAX_PIVOTS_F32; pivots++) {
        float normal[4], excess = gg_excess_over_box_f32(planes, vertex.at, normal);
        uint32_t atom = GG_NO_ATOM;
        if (excess == 0) {
            atom = gg_lowest_plane_f32(planes, vertex.at, &step->height);
            excess = vertex.at[3] - step->height;
            for (int k = 0; k < 3; k++)
                normal[k] = -gg_float_at(planes->slope[k], atom);
            normal[3] = 1;
        }
        if (atom != GG_NO_ATOM && excess <= planes->noise) {
            atom = GG_NO_ATOM;
            excess = covered ? gg_excess_over_cone_f32(planes, covered, vertex.at, normal) : 0;
        }
        if (excess == 0) {
            step->faces = 0;
            for (int k = 0; k < 3; k++)
                step->faces += gg_min_f32(vertex.at[k] - planes->low[k],
                                          planes->high[k] - vertex.at[k]) <= 1e-4f;
            gg_move_of(planes, vertex.at, step->move);
            step->atoms = vertex.atoms;
            return true;
        }
        if (!gg_pivot_f32(&vertex, normal, excess, atom))
            break;
    }
    return false;
}

#endif
