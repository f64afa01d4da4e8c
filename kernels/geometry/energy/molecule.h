/* The free energy of a rigid linear molecule with a centre and two equal ends: -RT ln of the mean
 * of exp(-U/RT) over its orientations. On the GPU, a whole warp makes each call.
 *
 * The mean is an adaptive sum over patches of directions (axes.h). While only a few patches carry
 * the weight, all those with significant weight are split. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_MOLECULE_H
#define GG_KERNELS_GEOMETRY_ENERGY_MOLECULE_H

#include "kernels/geometry/energy/axes.h"
#include "kernels/geometry/energy/brick.h"

/* Each molecule has two tables, and each table takes one guest's place in a pass. */
enum { GG_PASS_MOLECULES = GG_PASS_GUESTS / 2 };

enum {
    GG_LAST_AXIS_LEVEL = 4, /* where axes are 2° apart */
    GG_FEWEST_SPLIT = 8,    /* so that a well too narrow to show in its neighbours is not lost */
};

/* A level is good to about 0.1 % if the effective number of its axes is this large. */
#define GG_ENOUGH_AXES 14.0f
#define GG_SPLIT_SPAN 14.0f /* patches are split up to this many RT above the lowest */

typedef struct {
    const float *ends, *centre; /* in the GPU's memory for a kernel */
    float reach[9];             /* as in gg_molecule_pose */
} gg_molecule_tables;

/* Point (i, j, k) lies at origin + (i, j, k) @ step, in fractions of the tables' cell. */
typedef struct {
    gg_molecule_tables molecules[GG_PASS_MOLECULES];
    int32_t count;
    gg_table_layout layout;
    double origin[3];
    gg_matrix step;
    float beta;        /* 1 / RT */
    float exact_below; /* kJ/mol; well above it, axes are not split */
} gg_molecule_args;

/* Over some of the orientations, in kJ/mol. */
typedef struct {
    float free_energy; /* infinite for none */
    float mean_energy; /* weighted by Boltzmann's factor */
} gg_orientations;

/* Adds the patches that are not split, those with an energy of `level` or more, to `total`. */
GG_SHARED void gg_add_orientations(gg_orientations *total, const gg_axis_list *list, int count,
                                   float lowest, float level, float beta)
{
    float weight = 0, excess = 0;
    GG_FOR_AXES (n, gg_padded_axes(count), reduction(+ : weight, excess)) {
        const float own = list->energies[n] >= level ? list->weights[n] : 0;
        weight += own;
        excess += own * (list->energies[n] - lowest);
    }
    weight = gg_warp_sum(weight);
    excess = gg_warp_sum(excess);
    if (!(weight > 0))
        return;
    const gg_orientations added = {lowest - logf(weight) / beta, lowest + excess / weight};
    const bool is_lower = added.free_energy < total->free_energy;
    const gg_orientations more = is_lower ? added : *total, less = is_lower ? *total : added;
    const float ratio = gg_exp_minus(beta * (less.free_energy - more.free_energy));
    total->free_energy = more.free_energy - (ratio > 0 ? logf(1 + ratio) / beta : 0);
    total->mean_energy = (more.mean_energy + ratio * less.mean_energy) / (1 + ratio);
}

/* Multiplies each patch's share by its Boltzmann factor relative to `*lowest`, which it sets.
 * Returns the effective number of axes, (Σw)² / Σw². */
GG_SHARED float gg_weigh_axes(gg_axis_list *list, int count, float beta, float *lowest)
{
    float least = GG_NO_AXIS, sum = 0, squares = 0;
    GG_FOR_AXES (n, gg_padded_axes(count), reduction(min : least))
        least = gg_min_f32(least, list->energies[n]);
    *lowest = least = gg_warp_min(least);
    GG_FOR_AXES (n, gg_padded_axes(count), reduction(+ : sum, squares)) {
        const float weight = list->weights[n] * gg_exp_minus(beta * (list->energies[n] - least));
        const float share = gg_max_f32(weight, 1e-15f); /* a subnormal square would be slow */
        list->weights[n] = weight;
        sum += share;
        squares += share * share;
    }
    sum = gg_warp_sum(sum);
    return sum * sum / gg_warp_sum(squares);
}

GG_SHARED int gg_count_axes_below(const gg_axis_list *list, int count, float level)
{
    float below = 0;
    GG_FOR_AXES (n, gg_padded_axes(count), reduction(+ : below))
        below += list->energies[n] < level ? 1.0f : 0.0f;
    return (int)gg_warp_sum(below);
}

/* The energy under which patches are split. */
GG_SHARED float gg_splitting_level(const gg_axis_list *list, int count, float lowest, float beta)
{
    float span = GG_SPLIT_SPAN / beta;
    int below = gg_count_axes_below(list, count, lowest + span);
    while (below < gg_min_int(GG_FEWEST_SPLIT, count))
        below = gg_count_axes_below(list, count, lowest + (span *= 1.5f));
    while (below > GG_MOST_SPLIT)
        below = gg_count_axes_below(list, count, lowest + (span *= 0.85f));
    return lowest + span;
}

/* Averages over all orientations of one of the molecules, centred on a point of the grid. Both
 * energies are capped. If the centre's energy alone is over `ceiling`, both are just that
 * energy. */
GG_SHARED gg_orientations gg_molecule_at(const gg_molecule_args *args, int molecule,
                                         const double point[3], float ceiling, gg_axis_list *list)
{
    const gg_molecule_tables *tables = &args->molecules[molecule];
    const gg_table_layout *layout = &args->layout;
    gg_molecule_pose pose = {layout, NULL, tables->reach, {0, 0, 0}};
    double frac[3];
    size_t origin = 0;
    gg_transform(point, &args->step, frac);
    GG_UNROLL
    for (int k = 0; k < 3; k++) {
        const double place = gg_wrap(frac[k] + args->origin[k]) * layout->shape[k];
        const int32_t whole = gg_min_int((int32_t)place, layout->shape[k] - 1);
        pose.place[k] = (float)(place - whole);
        origin += (size_t)(whole + layout->margin[k]) * (size_t)layout->stride[k];
    }
    pose.origin = tables->ends + origin;
    const float centre = gg_site_energy(layout, tables->centre + origin, pose.place[0],
                                        pose.place[1], pose.place[2]);

    const bool is_buried = centre > gg_min_f32(ceiling, 0.99f * GG_ENERGY_CAP);
    gg_orientations total = {is_buried ? 0 : INFINITY, 0};
    if (!is_buried)
        gg_list_first_axes(list);
    for (int level = 0, count = is_buried ? 0 : GG_FIRST_AXES; count > 0; level++) {
        float lowest;
        gg_try_axes(&pose, 2.0f / (float)(GG_FIRST_SIDE << level), count, list);
        /* In a tight window, the nearest of the first axes may be several times as high. */
        const bool is_done = gg_weigh_axes(list, count, args->beta, &lowest) >= GG_ENOUGH_AXES ||
                             level == GG_LAST_AXIS_LEVEL ||
                             centre + lowest > args->exact_below * (level == 0 ? 5 : 1.5f);
        const float split = is_done ? lowest : gg_splitting_level(list, count, lowest, args->beta);
        gg_add_orientations(&total, list, count, lowest, split, args->beta);
        count = is_done ? 0 : gg_split_axes(list, count, split);
    }
    const float top = centre > 0.99f * GG_ENERGY_CAP ? GG_ENERGY_CAP : centre;
    total.free_energy = gg_min_f32(top + total.free_energy, GG_ENERGY_CAP);
    total.mean_energy = gg_min_f32(top + total.mean_energy, GG_ENERGY_CAP);
    return total;
}

/* Sets one point of a brick's arrays: each molecule's free energy, and then its mean energy. */
GG_SHARED void gg_molecule_in_brick(const gg_molecule_args *args, int molecule,
                                    const gg_brick *brick, int point, float ceiling,
                                    gg_axis_list *list, float *arrays)
{
    double place[3];
    gg_brick_point(brick, point, place);
    const gg_orientations found = gg_molecule_at(args, molecule, place, ceiling, list);
    if (gg_is_first_lane()) {
        arrays[2 * molecule * GG_BRICK_POINTS + point] = found.free_energy;
        arrays[(2 * molecule + 1) * GG_BRICK_POINTS + point] = found.mean_energy;
    }
}

/* Sets point `k` of one of a slab's rows to the free energy. */
GG_SHARED void gg_molecule_in_slab(const gg_molecule_args *args, int molecule,
                                   const gg_energy_slab *slab, uint32_t row, uint32_t k,
                                   gg_axis_list *list)
{
    const uint32_t plane = row / (uint32_t)slab->shape[1];
    const double place[3] = {(double)plane + slab->first_plane,
                             (double)(row % (uint32_t)slab->shape[1]), (double)k};
    const gg_orientations found = gg_molecule_at(args, molecule, place, GG_ENERGY_CAP, list);
    if (gg_is_first_lane())
        slab->values[molecule][(size_t)row * (size_t)slab->shape[2] + k] = found.free_energy;
}

#endif
