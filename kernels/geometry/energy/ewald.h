/* Ewald's sum at a point: the screened charges within a cut-off, plus a smooth remainder that is
 * interpolated from a periodic mesh (smooth particle mesh Ewald).
 *
 * Lengths here are in units of that cut-off, in a frame whose x runs along the grid's step c. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_EWALD_H
#define GG_KERNELS_GEOMETRY_ENERGY_EWALD_H

#include "kernels/geometry/cell_list.h"
#include "kernels/geometry/scalar.h"

/* The screening parameter. Its erfc, 1.5e-6, is the share of a charge's potential that is cut. */
#define GG_EWALD_ALPHA 3.4
#define GG_MOST_VOLTS 100.0f

enum {
    GG_MESH_ORDER = 8, /* of the B-splines */
    GG_TILE_ROW = 16,  /* points of a tile along c */
    /* The mesh points that such a row reads, if its step is no longer than the mesh's. */
    GG_MESH_SPAN = GG_TILE_ROW + GG_MESH_ORDER,
};

typedef struct {
    gg_lattice lattice;
    gg_bin_table table; /* an atom's `radius` is its charge, in e */

    /* Coefficients of B-splines, in volts. Each row goes on periodically for GG_MESH_SPAN more. */
    const float *mesh;
    int32_t mesh_shape[3];

    /* The grid, as fractions of the lattice and in the mesh's points. */
    double frac_origin[3], mesh_origin[3];
    gg_matrix frac_step, mesh_step;
    float step[3][3];
    int32_t shape[3];

    float volts;     /* of 1 e at the cut-off */
    bool is_tiled;   /* else the grid is too coarse, and each point finds its own charges */
    bool is_aligned; /* each step lies along the mesh's, and step c is no longer */
} gg_ewald_args;

/* erfc(GG_EWALD_ALPHA r) / r within 3e-6, and 0 from r = 1 on. The polynomial is a minimax fit of
 * erf(GG_EWALD_ALPHA r) / r. */
GG_SHARED float gg_screened_inverse(float r_squared)
{
    const float t = gg_min_f32(r_squared, 1), v = 2 * t - 1;
    float smooth = -0.0095166415f;
    smooth = smooth * v + 0.021782415f;
    smooth = smooth * v - 0.0197286718f;
    smooth = smooth * v + 0.0364619754f;
    smooth = smooth * v - 0.0889807716f;
    smooth = smooth * v + 0.145610183f;
    smooth = smooth * v - 0.208471075f;
    smooth = smooth * v + 0.292583376f;
    smooth = smooth * v - 0.390847951f;
    smooth = smooth * v + 0.508547008f;
    smooth = smooth * v - 0.700698435f;
    smooth = smooth * v + 1.41325855f;
#ifdef __CUDA_ARCH__
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(t));
    return inverse - smooth;
#else
    return 1 / sqrtf(t) - smooth;
#endif
}

/* The square of a charge's distance from the line along x through (y, z). It is never quite 0, so
 * that a point on a charge gets a finite potential of the right sign. */
GG_SHARED float gg_off_line_squared(gg_sphere_f32 charge, float y, float z)
{
    const float dy = charge.y - y, dz = charge.z - z;
    return dy * dy + (dz * dz + 1e-24f);
}

GG_SHARED float gg_clipped_volts(const gg_ewald_args *args, float screened, float smooth)
{
    return gg_max_f32(-GG_MOST_VOLTS, gg_min_f32(args->volts * screened + smooth, GG_MOST_VOLTS));
}

/* ---- The mesh ---- */

GG_SHARED size_t gg_mesh_values(const int32_t shape[3])
{
    return (size_t)shape[0] * (size_t)shape[1] * ((size_t)shape[2] + GG_MESH_SPAN);
}

/* The weight of mesh point `first + n` at `first + t`, for t from 0 to 1. Charges are spread with
 * the same weights, so it does not matter that these are not centred. */
GG_SHARED float gg_mesh_weight(int n, float t)
{
    static const float POWERS[GG_MESH_ORDER][GG_MESH_ORDER] = {
        {-1, 7, -21, 35, -35, 21, -7, 1},      {7, -42, 105, -140, 105, -42, 7, 0},
        {-21, 84, -105, 0, 105, -84, 21, 0},   {35, 0, -315, 560, -315, 0, 35, 0},
        {-35, -280, 665, 0, -665, 280, 35, 0}, {21, 504, 315, -1680, 315, 504, 21, 0},
        {-7, -392, -1715, 0, 1715, 392, 7, 0}, {1, 120, 1191, 2416, 1191, 120, 1, 0}};
    float weight = POWERS[0][n];
    GG_UNROLL
    for (int power = 1; power < GG_MESH_ORDER; power++)
        weight = weight * t + POWERS[power][n];
    return weight * (1.0f / 5040);
}

/* The mesh points along one axis that a place reads. */
typedef struct {
    float weights[GG_MESH_ORDER];
    int32_t first; /* inside the mesh; the others follow it periodically */
} gg_mesh_stencil;

GG_SHARED gg_mesh_stencil gg_mesh_stencil_at(double place, int32_t count)
{
    gg_mesh_stencil stencil;
    const double below = floor(place);
    const float t = (float)(place - below);
    stencil.first = (int32_t)(below - count * floor((below + 0.5) / count));
    for (int n = 0; n < GG_MESH_ORDER; n++)
        stencil.weights[n] = gg_mesh_weight(n, t);
    return stencil;
}

GG_SHARED int32_t gg_next_periodic(int32_t index, int32_t count)
{
    return index + 1 < count ? index + 1 : 0;
}

GG_SHARED double gg_mesh_place(const gg_ewald_args *args, int axis, int32_t i, int32_t j, int32_t k)
{
    const gg_matrix *step = &args->mesh_step;
    return args->mesh_origin[axis] + i * step->row[0][axis] + j * step->row[1][axis] +
           k * step->row[2][axis];
}

/* Interpolates along a and b, for `length` mesh points along c from `first` on. */
GG_SHARED void gg_mesh_line(const gg_ewald_args *args, const gg_mesh_stencil *along_a,
                            const gg_mesh_stencil *along_b, int32_t first, int length, float *line)
{
    const int32_t *shape = args->mesh_shape;
    const size_t pitch = (size_t)shape[2] + GG_MESH_SPAN;
    for (int c = 0; c < length; c++)
        line[c] = 0;
    int32_t a = along_a->first;
    GG_UNROLL
    for (int m = 0; m < GG_MESH_ORDER; m++, a = gg_next_periodic(a, shape[0])) {
        const float *plane = args->mesh + (size_t)a * shape[1] * pitch + first;
        int32_t b = along_b->first;
        GG_UNROLL
        for (int n = 0; n < GG_MESH_ORDER; n++, b = gg_next_periodic(b, shape[1])) {
            const float weight = along_a->weights[m] * along_b->weights[n];
            GG_EACH_LANE
            for (int c = 0; c < length; c++)
                line[c] += weight * plane[b * pitch + c];
        }
    }
}

/* The smooth part at grid point (i, j, k), in volts. */
GG_SHARED float gg_smooth_potential(const gg_ewald_args *args, int32_t i, int32_t j, int32_t k)
{
    gg_mesh_stencil along[3];
    GG_UNROLL
    for (int axis = 0; axis < 3; axis++)
        along[axis] =
            gg_mesh_stencil_at(gg_mesh_place(args, axis, i, j, k), args->mesh_shape[axis]);
    float line[GG_MESH_ORDER], sum = 0;
    gg_mesh_line(args, &along[0], &along[1], along[2].first, GG_MESH_ORDER, line);
    for (int c = 0; c < GG_MESH_ORDER; c++)
        sum += along[2].weights[c] * line[c];
    return sum;
}

/* On an aligned grid, all rows of a tile that starts at point `first_k` read the same span of mesh
 * points along c. Sets the weights of those mesh points for point `k` of a row, and returns where
 * the span starts. */
GG_SHARED int32_t gg_span_weights(const gg_ewald_args *args, int32_t first_k, int k,
                                  float weights[GG_MESH_SPAN][GG_TILE_ROW])
{
    const double start = gg_mesh_place(args, 2, 0, 0, first_k);
    const double place = gg_mesh_place(args, 2, 0, 0, first_k + k);
    const gg_mesh_stencil stencil = gg_mesh_stencil_at(place, args->mesh_shape[2]);
    const int skipped = (int)(floor(place) - floor(start));
    for (int c = 0; c < GG_MESH_SPAN; c++)
        weights[c][k] = 0;
    GG_UNROLL
    for (int n = 0; n < GG_MESH_ORDER; n++)
        weights[skipped + n][k] = stencil.weights[n];
    return gg_mesh_stencil_at(start, args->mesh_shape[2]).first;
}

/* How many of a span's points have a weight. */
GG_SHARED int gg_span_length(const gg_ewald_args *args)
{
    return (int)((GG_TILE_ROW - 1) * args->mesh_step.row[2][2] + 1e-6) + 1 + GG_MESH_ORDER;
}

/* ---- The charges near a tile ---- */

typedef struct {
    double centre[3]; /* fractional, inside the cell */
    gg_bin_box bins;
    /* The tile's points lie around a segment of the x axis, and the charges that matter lie within
     * `reach` of that segment. */
    float half_length, reach;
} gg_charge_tile;

/* The tile of side × side × length points from `first` on. */
GG_SHARED gg_charge_tile gg_charge_tile_at(const gg_ewald_args *args, const int32_t first[3],
                                           int side, int length)
{
    gg_charge_tile tile;
    const double half[3] = {(side - 1) / 2.0, (side - 1) / 2.0, (length - 1) / 2.0};
    for (int k = 0; k < 3; k++) {
        double centre = args->frac_origin[k], extent = args->lattice.inverse_height[k];
        for (int axis = 0; axis < 3; axis++) {
            centre += (first[axis] + half[axis]) * args->frac_step.row[axis][k];
            extent += half[axis] * fabs(args->frac_step.row[axis][k]);
        }
        tile.centre[k] = gg_wrap(centre);
        tile.bins.first[k] = gg_floor((tile.centre[k] - extent) * args->lattice.bins[k]);
        tile.bins.count[k] =
            gg_floor((tile.centre[k] + extent) * args->lattice.bins[k]) - tile.bins.first[k] + 1;
    }
    const float *a = args->step[0], *b = args->step[1], across = (float)half[0];
    tile.half_length = (float)half[2] * args->step[2][0] + across * (fabsf(a[0]) + fabsf(b[0]));
    tile.reach = 1 + across * sqrtf(a[1] * a[1] + a[2] * a[2] + b[1] * b[1] + b[2] * b[2] +
                                    2 * fabsf(a[1] * b[1] + a[2] * b[2]));
    return tile;
}

/* Coordinate `k` of the first point of a tile's row (i, j), from the tile's centre. */
GG_SHARED float gg_row_start(const gg_ewald_args *args, int side, int i, int j, int k)
{
    const float middle = (float)(side - 1) / 2;
    return ((float)i - middle) * args->step[0][k] + ((float)j - middle) * args->step[1][k] -
           (GG_TILE_ROW - 1) / 2.0f * args->step[2][k];
}

/* Numbers the tile's charges in `bins` from `number` on, and returns the next number. Those from 0
 * to `capacity` - 1 go into `list`, as offsets from the tile's centre. */
GG_SHARED int32_t gg_gather_charges(const gg_ewald_args *args, const gg_charge_tile *tile,
                                    gg_bin_box bins, int32_t number, gg_sphere_f32 *list,
                                    int32_t capacity)
{
    for (gg_bin_walk walk = gg_bin_walk_over(bins);
         gg_bin_walk_next(&walk, &args->lattice, args->table.start, tile->centre);) {
        for (int32_t n = walk.run.begin; n < walk.run.end; n++) {
            const gg_sphere_f32 charge = gg_image_in_run(&args->table.atoms[n], &walk.run);
            const float beyond = gg_max_f32(fabsf(charge.x) - tile->half_length, 0);
            const bool is_near =
                beyond * beyond + gg_off_line_squared(charge, 0, 0) < tile->reach * tile->reach;
#ifdef __CUDA_ARCH__
            if (is_near) /* a stray write would hit the next thread's charges */
#endif
                if ((uint32_t)number < (uint32_t)capacity)
                    list[number] = charge;
            number += is_near;
        }
    }
    return number;
}

/* The potential at one point of the grid, in volts, with no help from its neighbours. */
GG_SHARED float gg_potential_at(const gg_ewald_args *args, int32_t i, int32_t j, int32_t k)
{
    const int32_t point[3] = {i, j, k};
    const gg_charge_tile tile = gg_charge_tile_at(args, point, 1, 1);
    float screened = 0;
    for (gg_bin_walk walk = gg_bin_walk_over(tile.bins);
         gg_bin_walk_next(&walk, &args->lattice, args->table.start, tile.centre);) {
        for (int32_t n = walk.run.begin; n < walk.run.end; n++) {
            const gg_sphere_f32 charge = gg_image_in_run(&args->table.atoms[n], &walk.run);
            const float r_squared = charge.x * charge.x + gg_off_line_squared(charge, 0, 0);
            if (r_squared < 1)
                screened += charge.radius * gg_screened_inverse(r_squared);
        }
    }
    return gg_clipped_volts(args, screened, gg_smooth_potential(args, i, j, k));
}

#endif
