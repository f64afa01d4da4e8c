/* Whether a probe covers a point that its centre cannot reach, and whether from a channel or a
 * pocket. The covered points are the probe-occupiable volume (Ongari et al., Langmuir 33, 14529,
 * 2017).
 *
 * The nearest free place to such a point lies either on an arc (gg_cover_by_arcs), or straight out
 * from the point's nearest atom (gg_cover_from). */
#ifndef GG_KERNELS_GEOMETRY_PORES_COVER_H
#define GG_KERNELS_GEOMETRY_PORES_COVER_H

#include "kernels/geometry/pores/samples.h"
#include "kernels/geometry/pores/tile_surface.h"
#include "kernels/geometry/pores/tile_walk.h"

/* Whether a probe covers a point, and from where. Of two that apply, the greater counts. */
enum { GG_UNCOVERED, GG_POCKET_COVERED, GG_CHANNEL_COVERED };

/* The cover that a probe in `region` gives. */
GG_SHARED int32_t gg_cover_by(const gg_probe_map *map, int32_t region)
{
    if (region < 0)
        return GG_UNCOVERED;
    return region < map->channel_count ? GG_CHANNEL_COVERED : GG_POCKET_COVERED;
}

/* The cover that a probe at `above` gives, or GG_UNCOVERED if that place is not free. `above` lies
 * straight out from an atom. The caller puts it twice GG_F32_ERROR further out than the probe
 * touches, so that rounding does not let that atom block it. */
GG_SHARED_CALL int32_t gg_cover_from(const gg_pore_space *space, const gg_probe_surface *probe,
                                     const double above[3], gg_region_cache *cache)
{
    const gg_location location = gg_locate(space, above, GG_TILE_SAMPLED);
    const gg_tile *tile = location.tile;
    if (probe->surfaces[tile - space->tiles].region == GG_NO_REGION ||
        gg_lowest_power(space, tile, probe->map.radius, location.point) < 0)
        return GG_UNCOVERED;
    return gg_cover_by(&probe->map, gg_region_in_tile(space, probe, tile, location.point, cache));
}

/* Samples of the shell: the void that lies outside the space open to a probe's centre in the
 * channels. */
typedef struct {
    int count;
    gg_floats x[GG_SAMPLE_GROUPS], y[GG_SAMPLE_GROUPS], z[GG_SAMPLE_GROUPS];
    gg_floats cover[GG_SAMPLE_GROUPS]; /* the best so far */
} gg_shell_samples;

#define GG_FOR_SHELL_GROUPS(group, shell) GG_FOR_GROUPS (group, (shell)->count, GG_SAMPLE_BATCH)

/* Prepares for up to `count` points. */
GG_SHARED void gg_clear_shell(gg_shell_samples *shell, int32_t count)
{
    shell->count = 0;
    GG_FOR_GROUPS (group, count, GG_SAMPLE_BATCH) {
        shell->x[group] = shell->y[group] = shell->z[group] = gg_splat(0);
        shell->cover[group] = gg_splat(GG_UNCOVERED);
    }
}

GG_SHARED void gg_add_to_shell(gg_shell_samples *shell, gg_vectors points, uint32_t lanes)
{
    gg_append_floats(shell->x, shell->count, GG_SAMPLE_BATCH, points.x, lanes);
    gg_append_floats(shell->y, shell->count, GG_SAMPLE_BATCH, points.y, lanes);
    gg_append_floats(shell->z, shell->count, GG_SAMPLE_BATCH, points.z, lanes);
    shell->count += gg_bit_count(lanes);
}

GG_SHARED gg_vectors gg_shell_points(const gg_shell_samples *shell, int group)
{
    const gg_vectors points = {shell->x[group], shell->y[group], shell->z[group]};
    return points;
}

/* The lanes of a group whose points have less than `cover`. */
GG_SHARED uint32_t gg_lanes_below(const gg_shell_samples *shell, int group, int32_t cover)
{
    return gg_flag_bits(shell->cover[group] < (float)cover) & gg_lanes_in_use(shell->count, group);
}

/* The lanes whose cover could still rise. */
GG_SHARED uint32_t gg_open_lanes(const gg_shell_samples *shell, const gg_probe_map *map, int group)
{
    return gg_lanes_below(shell, group,
                          map->channel_count > 0 ? GG_CHANNEL_COVERED : GG_POCKET_COVERED);
}

/* Raises the flagged points of a group to at least `cover`. */
GG_SHARED void gg_mark_covered(gg_shell_samples *shell, int group, gg_flags flags, int32_t cover)
{
    shell->cover[group] = gg_lanes_max(
        shell->cover[group], gg_select(flags, gg_splat((float)cover), gg_splat(GG_UNCOVERED)));
}

/* Marks the points within `probe` of an arc, as in gg_arc_distance_squared. Adding `shift` to the
 * arc's position gives it as seen from where the points are. */
GG_SHARED void gg_cover_by_arc(gg_shell_samples *shell, float probe, gg_arc_f32 arc,
                               const float shift[3], int32_t cover)
{
    const float centre[3] = {arc.centre[0] + shift[0], arc.centre[1] + shift[1],
                             arc.centre[2] + shift[2]};
    const float diameter_squared = arc.diameter * arc.diameter,
                limit = probe * probe - diameter_squared / 4;
    GG_FOR_SHELL_GROUPS (group, shell) {
        const gg_vectors offset = gg_offsets_from(gg_shell_points(shell, group), centre);
        const gg_floats x = gg_dots_with(offset, arc.middle),
                        y = gg_lanes_abs(gg_dots_with(offset, arc.side));
        const gg_floats excess = gg_dots(offset, offset) - limit;
        const gg_flags is_near_end = excess <= arc.diameter * (x * arc.cos_half + y * arc.sin_half);
        const gg_flags is_near_circle =
            excess * gg_lanes_abs(excess) <= diameter_squared * (x * x + y * y);
        gg_mark_covered(shell, group,
                        is_near_end | (is_near_circle & (x * arc.sin_half >= y * arc.cos_half)),
                        cover);
    }
}

/* Marks the points that are within the probe's radius of any arc. They lie in `tile`, and are seen
 * from its centre. */
GG_SHARED void gg_cover_by_arcs(const gg_pore_space *space, const gg_probe_surface *probe,
                                const gg_tile *tile, gg_shell_samples *shell)
{
    const float radius = (float)probe->map.radius;
    gg_tile_stack stack;
    gg_tile_walk walk;
    gg_tile_walk_start(&walk, stack, &space->lattice, tile->centre, tile->half, probe->map.radius);
    while (gg_tile_walk_next(&walk, space)) {
        const gg_tile_surface *surface = &probe->surfaces[walk.tile];
        if (surface->arc_count == 0)
            continue;
        float shift[3];
        gg_to_f32(walk.shift, shift);
        const gg_arc *arc = &probe->arcs[surface->first_arc];
        for (int32_t left = surface->arc_count; left > 0; left--, arc++)
            gg_cover_by_arc(shell, radius, arc->rounded, shift,
                            gg_cover_by(&probe->map, arc->region));
        uint32_t open = 0;
        GG_FOR_SHELL_GROUPS (group, shell)
            open |= gg_open_lanes(shell, &probe->map, group);
        if (!open)
            return;
    }
}

#endif
