/* The pore size at a point is the diameter of the largest free sphere, centred in a channel, that
 * covers it (Gelb and Gubbins, Langmuir 15, 305, 1999). That sphere is a cavity's, or else has the
 * point on its surface and its centre on a Voronoi edge, or on a face next to one. Growing a sphere
 * finds only a local optimum. So the point is first compared with all the edges, and a sphere is
 * then grown from the best place.
 *
 * For each batch of samples a backend calls gg_begin_sizes; then, if that returns true,
 * gg_compare_with_segment for every segment in any order; and last gg_count_sizes. */
#ifndef GG_KERNELS_GEOMETRY_PORES_SIZES_H
#define GG_KERNELS_GEOMETRY_PORES_SIZES_H

#include "kernels/geometry/pores/cover.h"
#include "kernels/geometry/pores/size_starts.h"

enum {
    GG_BINS_PER_ANGSTROM = 10, /* of diameter */
    GG_BLOCK_SAMPLES = 256,
};

/* The cell is cut into equal blocks, each with GG_BLOCK_SAMPLES points. The sums start at zero. */
typedef struct {
    int32_t blocks[3]; /* along each axis */
    int32_t bin_count; /* the last holds the channels' largest cavity */
    int64_t *covered;  /* per bin: samples that a probe in a channel covers */
    int64_t *centres;  /* per bin: those of them that its centre can reach */
} gg_size_task;

static_assert(sizeof(gg_size_task) == 32, "it must be as large on host and device");

GG_SHARED int32_t gg_size_bin(double radius)
{
    return (int32_t)(radius * (2 * GG_BINS_PER_ANGSTROM));
}

GG_SHARED int32_t gg_block_count(const gg_size_task *task)
{
    return task->blocks[0] * task->blocks[1] * task->blocks[2];
}

/* Some of a block's samples; only those in the void are kept. */
typedef struct {
    gg_tile block;
    gg_size_starts starts;
    gg_floats clearance[GG_SAMPLE_GROUPS];
} gg_size_batch;

/* False if no probe in a channel covers any of the block. */
GG_SHARED bool gg_channel_is_near(const gg_pore_space *space, const gg_probe_surface *probe,
                                  const gg_tile *block)
{
    gg_tile_stack stack;
    gg_tile_walk walk;
    gg_tile_walk_start(&walk, stack, &space->lattice, block->centre, block->half,
                       probe->map.radius);
    while (gg_tile_walk_next(&walk, space))
        if (gg_tile_may_hold_channel(space, probe, &space->tiles[walk.tile]))
            return true;
    return false;
}

GG_SHARED float gg_clearance_at(const gg_pore_space *space, const double point[3])
{
    const gg_location location = gg_locate(space, point, GG_TILE_SAMPLED);
    return gg_clearance_in_tile(space, location.tile, location.point);
}

GG_SHARED void gg_take_void_samples(const gg_pore_space *space, int32_t first, gg_size_batch *batch)
{
    const gg_box box = gg_tile_box(space, &batch->block, 1);
    gg_size_starts *starts = &batch->starts;
    const gg_sampler sampler = gg_sampler_of(&batch->block, &box);
    for (int group = 0; group < GG_SAMPLE_GROUPS; group++) {
        const gg_vectors samples = gg_samples_from(&sampler, first + group * GG_LANES);
        gg_floats clearance = gg_splat(0);
        for (uint32_t lane = 0; lane < GG_LANES; lane++) {
            double point[3];
            gg_sample_point(&samples, lane, box.centre, point);
            clearance = gg_select(gg_lane_numbers() == lane,
                                  gg_splat(gg_clearance_at(space, point)), clearance);
        }
        const uint32_t in_void = gg_flag_bits(clearance > 0);
        gg_append_floats(starts->x, starts->count, GG_SAMPLE_BATCH, samples.x, in_void);
        gg_append_floats(starts->y, starts->count, GG_SAMPLE_BATCH, samples.y, in_void);
        gg_append_floats(starts->z, starts->count, GG_SAMPLE_BATCH, samples.z, in_void);
        gg_append_floats(batch->clearance, starts->count, GG_SAMPLE_BATCH, clearance, in_void);
        starts->count += gg_bit_count(in_void);
    }
}

/* Takes the batch that starts at sample `first` of block `number`, and compares it with the
 * channels' cavities. False if no segment could change its sizes. */
GG_SHARED bool gg_begin_sizes(const gg_pore_space *space, const gg_probe_surface *probe,
                              const gg_size_task *task, int32_t number, int32_t first,
                              gg_size_batch *batch)
{
    const gg_probe_map *map = &probe->map;
    gg_size_starts *starts = &batch->starts;
    batch->block = gg_regular_tile(space, task->blocks, number);
    gg_clear_starts(starts, &space->lattice, &batch->block);
    if (gg_channel_is_near(space, probe, &batch->block))
        gg_take_void_samples(space, first, batch);
    if (starts->count == 0)
        return false;

    for (int32_t n = 0; n < map->cavities.count; n++)
        if (gg_is_channel(map, map->region[n]))
            gg_compare_with_cavity(starts, &space->lattice, &map->cavities.spheres[n]);
    starts->min_known = INFINITY;
    for (int n = 0; n < starts->count; n++)
        starts->min_known = gg_min_f32(starts->min_known, gg_float_at(starts->known, n));
    return gg_size_bin(starts->min_known) < task->bin_count - 1;
}

/* A step of an ascent in which the sphere must hold the point at the offset `covered`. */
GG_SHARED_CALL gg_optimum gg_growth_step_f64(const gg_pore_space *space,
                                             const gg_location *location, const double covered[3],
                                             double *clearance)
{
    return gg_ascent_step_covering(space, location, covered, clearance);
}

/* The same, but in float32 if the tile's list is short. That is precise enough for the bins. */
GG_SHARED gg_optimum gg_growth_step(const gg_pore_space *space, const gg_location *location,
                                    const double covered[3], double *clearance)
{
    if (location->tile->count > GG_SHORT_LIST)
        return gg_growth_step_f64(space, location, covered, clearance);
    gg_planes_f32 planes;
    gg_optimum_f32 step;
    float point[3];
    gg_to_f32(covered, point);
    gg_planes_at_f32(&planes, space, location);
    gg_optimum optimum = {{0, 0, 0}, -INFINITY, false, 0};
    if (gg_maximise_lowest_plane_f32(&planes, point, &step)) {
        for (int k = 0; k < 3; k++)
            optimum.move[k] = step.move[k];
        optimum.height = step.height;
        optimum.faces = step.faces;
    }
    *clearance = step.clearance;
    return optimum;
}

/* Moves a sphere from `centre` until it covers `point`, and then on for as long as it grows.
 * Updates `centre` and returns the radius, or 0 if the sphere could not cover the point. */
GG_SHARED_CALL double gg_grow_sphere(const gg_pore_space *space, const double point[3],
                                     double centre[3])
{
    const double min_growth = 1e-3; /* Å; a fiftieth of a bin */
    const int max_approaches = 3;
    double radius = 0;
    for (int steps = 0; steps < GG_MAX_ASCENT_STEPS; steps++) {
        const gg_location location = gg_locate(space, centre, GG_TILE_ASCENDED);
        double covered[3], clearance;
        gg_subtract(point, centre, covered);
        const gg_optimum optimum = gg_growth_step(space, &location, covered, &clearance);
        const double distance = gg_length(covered), gap = distance - clearance;
        if (radius == 0 && !(optimum.height > 0) && gap > 0 && steps < max_approaches) {
            /* No sphere in this tile covers the point, but one in the next may. */
            gg_add_scaled(centre, gg_min_f64(2 * gap / distance, 1), covered, centre);
            continue;
        }
        const double growth = optimum.height - radius;
        if (!(growth > 0))
            break;
        gg_add_scaled(centre, 1, optimum.move, centre);
        radius = optimum.height;
        /* After a step that the tile did not cut short, the radius can gain less than the step's
         * length squared, per Å. If that stays in the same bin, it is done. */
        const double at_most = radius + gg_dot(optimum.move, optimum.move);
        if (growth < min_growth ||
            (optimum.faces == 0 && gg_size_bin(at_most) == gg_size_bin(radius)))
            break;
    }
    return radius;
}

/* For a free point. */
GG_SHARED bool gg_is_in_channel(const gg_pore_space *space, const gg_probe_surface *probe,
                                const double point[3])
{
    gg_location location = gg_locate(space, point, GG_TILE_SAMPLED);
    gg_region_cache cache = gg_empty_cache();
    int32_t region = gg_region_in_tile(space, probe, location.tile, location.point, &cache);
    return gg_is_channel(&probe->map, region);
}

/* Whether a probe in a channel covers a point, given that none on an arc does. */
GG_SHARED_CALL bool gg_is_covered_radially(const gg_pore_space *space,
                                           const gg_probe_surface *probe, const double point[3],
                                           double clearance)
{
    if (clearance > probe->map.radius)
        return gg_is_in_channel(space, probe, point);
    const gg_location location = gg_locate(space, point, GG_TILE_SAMPLED);
    const int32_t nearest = gg_nearest_listed(space, location.tile, location.point);
    const gg_sphere_f64 atom = gg_tile_atom(space, location.tile, nearest, location.point);
    const double touch = (atom.radius + probe->map.radius) * (1 + 2 * GG_F32_ERROR);
    double above[3];
    gg_add_scaled(location.point, 1 - touch / (gg_length(atom.centre) + GG_TINY), atom.centre,
                  above);
    gg_region_cache cache = gg_empty_cache();
    return gg_cover_from(space, probe, above, &cache) == GG_CHANNEL_COVERED;
}

/* The radius that a sphere grows to from `centre`, if it ends in a channel and is larger than
 * `known`. Otherwise `known`. */
GG_SHARED double gg_larger_radius(const gg_pore_space *space, const gg_probe_surface *probe,
                                  const double point[3], double centre[3], double known)
{
    const double radius = gg_grow_sphere(space, point, centre);
    const bool is_larger = radius > known && radius > probe->map.radius;
    return is_larger && gg_is_in_channel(space, probe, centre) ? radius : known;
}

/* The bin of sample n, which is at `point` and which a probe in a channel covers. */
GG_SHARED int32_t gg_bin_of_sample(const gg_pore_space *space, const gg_probe_surface *probe,
                                   const gg_size_task *task, const gg_segment *segments,
                                   const gg_size_starts *starts, int n, const double point[3])
{
    const int32_t last = task->bin_count - 1;
    const float estimate = gg_float_at(starts->estimate, n);
    double radius = gg_float_at(starts->known, n), centre[3];
    if (estimate > 0 && estimate >= radius && gg_size_bin(radius) < last) {
        gg_point_on_segment(&space->lattice, &segments[gg_word_at(starts->segment, n)],
                            gg_float_at(starts->share, n), point, centre);
        radius = gg_larger_radius(space, probe, point, centre, radius);
    }
    if (radius == 0) { /* so close to an atom that no sphere on an edge reaches it */
        gg_copy(point, centre);
        radius = gg_larger_radius(space, probe, point, centre, 0);
    }
    return gg_min_int(gg_size_bin(gg_max_f64(radius, probe->map.radius)), last);
}

/* Adds the batch to the histograms. A point that no known sphere covers counts only if it passes
 * the tests of cover.h. */
GG_SHARED void gg_count_sizes(const gg_pore_space *space, const gg_probe_surface *probe,
                              const gg_size_task *task, const gg_segment *segments,
                              const gg_size_batch *batch)
{
    const gg_size_starts *starts = &batch->starts;
    const gg_tile *block = &batch->block;
    gg_shell_samples shell;
    gg_clear_shell(&shell, starts->count);
    GG_FOR_START_GROUPS (group, starts) {
        const gg_vectors points = {starts->x[group], starts->y[group], starts->z[group]};
        gg_add_to_shell(&shell, points,
                        gg_flag_bits(starts->known[group] == 0) &
                            gg_lanes_in_use(starts->count, group));
    }
    if (shell.count > 0)
        gg_cover_by_arcs(space, probe, block, &shell);

    const gg_box box = gg_tile_box(space, block, 1);
    for (int n = 0, in_shell = 0; n < starts->count; n++) {
        const double point[3] = {box.centre[0] + gg_float_at(starts->x, n),
                                 box.centre[1] + gg_float_at(starts->y, n),
                                 box.centre[2] + gg_float_at(starts->z, n)};
        const float clearance = gg_float_at(batch->clearance, n);
        if (gg_float_at(starts->known, n) == 0 &&
            gg_float_at(shell.cover, in_shell++) != GG_CHANNEL_COVERED &&
            !gg_is_covered_radially(space, probe, point, clearance))
            continue;
        const int32_t bin = gg_bin_of_sample(space, probe, task, segments, starts, n, point);
        gg_atomic_add(&task->covered[bin], 1);
        if (clearance > probe->map.radius && gg_is_in_channel(space, probe, point))
            gg_atomic_add(&task->centres[bin], 1);
    }
}

#endif
