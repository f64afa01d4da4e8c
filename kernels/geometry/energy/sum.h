/* The atoms within the cut-off of a point or of a box of points, and the plain sum over them. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_SUM_H
#define GG_KERNELS_GEOMETRY_ENERGY_SUM_H

#include "kernels/geometry/energy/args.h"

/* Å², added to each squared distance so that a point on an atom divides by no zero. It moves an
 * energy under the cap by less than 1e-5 of itself. */
#define GG_LEAST_SQUARE 1e-6f

/* The fractional position of a point of the grid, wrapped into the reduced cell. */
GG_SHARED void gg_energy_point(const gg_energy_args *args, const double index[3], double frac[3])
{
    gg_transform(index, &args->step, frac);
    gg_add_scaled(frac, 1, args->origin, frac);
    gg_transform(frac, &args->lattice.inverse, frac);
    for (int k = 0; k < 3; k++)
        frac[k] -= floor(frac[k]);
}

/* The bins of every image within `reach` Å. Unlike a distance, a sum needs far images too. */
GG_SHARED gg_bin_box gg_bins_within(const gg_lattice *lattice, const double frac[3], double reach)
{
    const double every_image[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    return gg_bins_around(lattice, frac, every_image, reach);
}

GG_SHARED float gg_capped(float energy)
{
    return energy < GG_ENERGY_CAP ? energy : GG_ENERGY_CAP;
}

/* Each guest's energy at one point, summed in float64. */
GG_SHARED_CALL void gg_sum_at(const gg_energy_args *args, const double index[3],
                              float energies[GG_PASS_GUESTS])
{
    double frac[3], offset[3], sums[GG_PASS_GUESTS] = {0, 0, 0, 0};
    gg_energy_point(args, index, frac);
    gg_bin_walk walk = gg_bin_walk_over(gg_bins_within(&args->lattice, frac, args->cutoff));
    while (gg_bin_walk_next(&walk, &args->lattice, args->table.start, frac))
        for (int32_t n = walk.run.begin; n < walk.run.end; n++) {
            const gg_binned_atom *atom = &args->table.atoms[n];
            gg_add_scaled(atom->position, 1, walk.run.shift, offset);
            const double square = gg_max_f64(gg_dot(offset, offset), GG_LEAST_SQUARE);
            if (square >= (double)args->cutoff * args->cutoff)
                continue;
            const gg_pair_terms *terms = &args->terms[atom->index];
            const double second = 1 / square, sixth = second * second * second;
            for (int g = 0; g < GG_PASS_GUESTS; g++)
                sums[g] +=
                    sixth * (sixth * (terms->repulsion[g] + second * terms->quantum_repulsion[g]) -
                             (terms->attraction[g] + second * terms->quantum_attraction[g])) -
                    terms->shift[g];
        }
    for (int g = 0; g < GG_PASS_GUESTS; g++)
        energies[g] = (float)gg_min_f64(sums[g] + args->tail[g], GG_ENERGY_CAP);
}

GG_SHARED size_t gg_slab_points(const gg_energy_slab *slab)
{
    return (size_t)slab->planes * (size_t)slab->shape[1] * (size_t)slab->shape[2];
}

/* The plain way to a grid: point `n` of a slab, on its own. */
GG_SHARED void gg_fill_point(const gg_energy_args *args, const gg_energy_slab *slab, size_t n)
{
    const size_t row = n / (size_t)slab->shape[2], plane = row / (size_t)slab->shape[1];
    const double index[3] = {(double)(plane + (size_t)slab->first_plane),
                             (double)(row % (size_t)slab->shape[1]),
                             (double)(n % (size_t)slab->shape[2])};
    float energies[GG_PASS_GUESTS];
    gg_sum_at(args, index, energies);
    for (int g = 0; g < args->guest_count; g++)
        slab->values[g][n] = energies[g];
}

/* A parallelepiped of points around its centre, in Å. */
typedef struct {
    float half[3][3]; /* half of each edge */
    float radius;     /* to its farthest corner */
} gg_point_box;

/* `spans` are its edges, in steps. */
GG_SHARED gg_point_box gg_point_box_of(const gg_matrix *step, const double spans[3])
{
    gg_point_box box;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            box.half[i][k] = (float)(step->row[i][k] * spans[i] / 2);
    float farthest = 0;
    for (int corner = 0; corner < 4; corner++) {
        float square = 0;
        for (int k = 0; k < 3; k++) {
            const float x = box.half[0][k] + (corner & 1 ? -1 : 1) * box.half[1][k] +
                            (corner & 2 ? -1 : 1) * box.half[2][k];
            square += x * x;
        }
        farthest = gg_max_f32(farthest, square);
    }
    box.radius = sqrtf(farthest) * 1.0001f;
    return box;
}

/* The zones around a box of points in which an atom can lie. */
enum {
    GG_NEAR,    /* within the cut-off of all, and within a given distance of the centre */
    GG_INSIDE,  /* within the cut-off of all */
    GG_AT_EDGE, /* within the cut-off of some */
    GG_OUTSIDE,
};

/* The zone of an atom at the offset a = (x, y, z) from the box's centre. Its squared distance from
 * a point p is a² - 2 a·p + p², and `spread` bounds the middle term. */
GG_SHARED int32_t gg_zone_of_atom(const gg_point_box *box, float x, float y, float z, float near,
                                  float cutoff)
{
    const float square = x * x + y * y + z * z;
    float spread = 0;
    for (int i = 0; i < 3; i++)
        spread += 2 * fabsf(x * box->half[i][0] + y * box->half[i][1] + z * box->half[i][2]);
    const float reach = cutoff + box->radius;
    const bool is_outside = (square - spread >= cutoff * cutoff) | (square >= reach * reach);
    const bool is_at_edge = square + spread + box->radius * box->radius >= cutoff * cutoff;
    return is_outside             ? GG_OUTSIDE
           : is_at_edge           ? GG_AT_EDGE
           : square < near * near ? GG_NEAR
                                  : GG_INSIDE;
}

#endif
