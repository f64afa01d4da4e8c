#include "field/cpu_loops.h"

#include "kernels/geometry/distance/point.h"

enum {
    SHEET = GG_LEAF * GG_LEAF, /* points of a leaf that have the same j */
    GROUP = 4,                 /* the most atoms that share a square root */
};

/* A leaf's values as [j][i * GG_LEAF + k]: vectors run across a and c, and step b, which lies
 * along z, costs one addition. */
typedef struct {
    alignas(64) float distance[GG_LEAF][SHEET];
    int32_t nearest[GG_LEAF][SHEET];
} leaf_values;

/* The planes of a leaf that lie in the slab, from the leaf's first. */
typedef struct {
    int32_t begin, end;
} plane_span;

GG_SIMD_LOOP void put(const gg_candidates *list, int32_t n, gg_sphere_f32 sphere, int32_t index)
{
    list->x[n] = sphere.x;
    list->y[n] = sphere.y;
    list->z[n] = sphere.z;
    list->radius[n] = sphere.radius;
    list->index[n] = index;
}

GG_SIMD_LOOP void gather(const gg_binned_atom *atoms, const gg_bin_run *bins, gg_candidates *to)
{
    const gg_bin_run run = *bins;
    const gg_candidates list = *to;
    for (int32_t n = run.begin; n < run.end; n++)
        put(&list, list.count + n - run.begin, gg_image_in_run(&atoms[n], &run), atoms[n].index);
    to->count += run.end - run.begin;
}

/* Fills the list's last vector with atoms too far away to win, so that no loop needs a tail. */
GG_SIMD_LOOP int32_t pad(const gg_candidates *list, int32_t lanes)
{
#pragma omp simd
    for (int32_t n = 0; n < lanes; n++) {
        list->x[list->count + n] = 1e15f;
        list->y[list->count + n] = list->z[list->count + n] = list->radius[list->count + n] = 0;
    }
    return (list->count + lanes - 1) & -lanes;
}

GG_SIMD_LOOP void cull(const gg_constants *constants, const gg_grid_tile *tile,
                       const float offset[3], gg_candidates *from, gg_candidates *to, int32_t lanes)
{
    const float *x = from->x, *y = from->y, *z = from->z, *radius = from->radius;
    const float ox = offset[0], oy = offset[1], oz = offset[2];
    const float largest_radius = constants->lattice.largest_radius;
    const gg_grid_tile shape = *tile; /* a copy cannot alias the lists */
    const int32_t padded = pad(from, lanes);
    const int32_t index_mask = (int32_t)(UINT32_MAX >> __builtin_clz((unsigned)padded));

    int32_t key = INT32_MAX;
    for (int32_t n = 0; n < padded; n++)
        key = gg_min_int(
            key, gg_nearness_key((gg_sphere_f32){x[n] - ox, y[n] - oy, z[n] - oz, radius[n]},
                                 largest_radius, n, index_mask));
    const gg_reference_atom_f32 reference =
        gg_reference_atom_in(&shape, gg_seen_from(gg_candidate_at(from, key & index_mask), offset));

    int32_t *restrict may_be_nearest = from->scratch, *restrict kept = to->scratch;
    for (int32_t n = 0; n < padded; n++)
        may_be_nearest[n] = gg_may_be_nearest_f32(
            &shape, &reference, (gg_sphere_f32){x[n] - ox, y[n] - oy, z[n] - oz, radius[n]});

    /* Lists those that are kept, without branches and four at a time. */
    int32_t count = 0;
    for (int32_t n = 0; n < padded; n += 4) {
        for (int32_t m = n; m < n + 4; m++) {
            kept[count] = m;
            count += may_be_nearest[m];
        }
    }
    for (int32_t n = 0; n < count; n++)
        put(to, n, gg_candidate_at(from, kept[n]), from->index[kept[n]]);
    to->count = count;
}

/* From the point that lies `rise` Å along z from (x, y, z) to the atom's centre. */
GG_SIMD_LOOP float squared_distance(float x, float y, float z, float rise,
                                    const gg_sphere_f32 *atom)
{
    float dx = x - atom->x, dy = y - atom->y, dz = z - atom->z + rise;
    return dx * dx + dy * dy + dz * dz;
}

/* Takes up to GROUP atoms with the radius of the one at `first` into `group`. The atoms passed
 * over end up after the first `taken` places. Returns that count. */
GG_SIMD_LOOP int32_t take_group(gg_candidates *atoms, int32_t first, const float corner[3],
                                gg_sphere_f32 group[GROUP])
{
    int32_t taken = 1;
    group[0] = gg_seen_from(gg_candidate_at(atoms, first), corner);
    const float radius = atoms->radius[first];
    for (int32_t n = first + 1; n < atoms->count && taken < GROUP; n++) {
        if (atoms->radius[n] == radius) {
            group[taken] = gg_seen_from(gg_candidate_at(atoms, n), corner);
            put(atoms, n, gg_candidate_at(atoms, first + taken++), 0);
        }
    }
    return taken;
}

/* Square roots cost most, so atoms of one radius are compared by squared distance and share a root.
 * `count` is a constant, which leaves the loop over lanes as the only one. */
GG_SIMD_LOOP void try_group(const gg_leaf_sheet *sheet, const float rise[GG_LEAF],
                            const gg_sphere_f32 *group, int count, int32_t first_lane,
                            int32_t end_lane, leaf_values *values)
{
#pragma omp simd
    for (int32_t lane = first_lane; lane < end_lane; lane++) {
        const float x = sheet->x[lane], y = sheet->y[lane], z = sheet->z[lane];
#pragma GCC unroll 8
        for (int j = 0; j < GG_LEAF; j++) {
            float least = squared_distance(x, y, z, rise[j], &group[0]);
#pragma GCC unroll 4
            for (int n = 1; n < count; n++)
                least = gg_min_f32(least, squared_distance(x, y, z, rise[j], &group[n]));
            values->distance[j][lane] =
                gg_min_f32(sqrtf(least) - group[0].radius, values->distance[j][lane]);
        }
    }
}

GG_SIMD_LOOP void find_distances(const gg_leaf_sheet *sheet, const float rise[GG_LEAF],
                                 const float corner[3], gg_candidates *atoms, plane_span planes,
                                 leaf_values *values, int32_t lanes)
{
    const int32_t first_lane = planes.begin * GG_LEAF & -lanes;
    const int32_t end_lane = (planes.end * GG_LEAF + lanes - 1) & -lanes;
    gg_sphere_f32 group[GROUP];
    for (int32_t first = 0, count; first < atoms->count; first += count) {
        count = take_group(atoms, first, corner, group);
        if (count == 1)
            try_group(sheet, rise, group, 1, first_lane, end_lane, values);
        else if (count == 2)
            try_group(sheet, rise, group, 2, first_lane, end_lane, values);
        else if (count == 3)
            try_group(sheet, rise, group, 3, first_lane, end_lane, values);
        else
            try_group(sheet, rise, group, GROUP, first_lane, end_lane, values);
    }
}

/* The same distances, bit for bit, and whose they are. */
GG_SIMD_LOOP void find_nearest(const gg_leaf_sheet *sheet, const float rise[GG_LEAF],
                               const float corner[3], const gg_candidates *atoms,
                               leaf_values *values)
{
    memset(values->nearest, 0, sizeof values->nearest);
    for (int32_t n = 0; n < atoms->count; n++) {
        const gg_sphere_f32 atom = gg_seen_from(gg_candidate_at(atoms, n), corner);
        const int32_t index = atoms->index[n];
        for (int j = 0; j < GG_LEAF; j++) {
#pragma omp simd
            for (int32_t lane = 0; lane < SHEET; lane++) {
                float squared = squared_distance(sheet->x[lane], sheet->y[lane], sheet->z[lane],
                                                 rise[j], &atom);
                gg_nearest_try(&values->distance[j][lane], &values->nearest[j][lane],
                               sqrtf(squared) - atom.radius, index);
            }
        }
    }
}

/* Where a leaf's rows go in the slab's arrays, in values. */
typedef struct {
    size_t first, row_pitch, plane_pitch;
    plane_span planes;
    int32_t rows, length;
} leaf_place;

GG_SIMD_LOOP leaf_place place_of(const gg_sampling *grid, const int32_t leaf[3],
                                 const gg_slab *slab)
{
    plane_span planes = {gg_max_int(0, slab->first_plane - leaf[0]),
                         gg_min_int(GG_LEAF, slab->first_plane + slab->planes - leaf[0])};
    size_t row = (size_t)grid->shape[2], plane = row * (size_t)grid->shape[1];
    size_t first = (size_t)(leaf[0] + planes.begin - slab->first_plane) * plane +
                   (size_t)leaf[1] * row + (size_t)leaf[2];
    return (leaf_place){first,
                        row,
                        plane,
                        planes,
                        gg_min_int(GG_LEAF, grid->shape[1] - leaf[1]),
                        gg_min_int(GG_LEAF, grid->shape[2] - leaf[2])};
}

/* The rows lie too far apart for the processor's own prefetching. */
GG_SIMD_LOOP void prefetch_rows(const float *distance, leaf_place place)
{
    const float *plane = distance + place.first + place.length - 1;
    if (place.rows < GG_LEAF)
        return;
    for (int32_t i = place.planes.begin; i < place.planes.end; i++, plane += place.plane_pitch)
        for (int32_t j = 0; j < GG_LEAF; j++)
            __builtin_prefetch(plane + j * place.row_pitch, 1);
}

/* Copies `width` four-byte values of each row, from `column` on. */
GG_SIMD_LOOP void store_columns(void *array, const void *values, leaf_place place, int32_t rows,
                                int32_t column, int32_t width)
{
    typedef float __attribute__((may_alias)) value;
    typedef value row __attribute__((vector_size(GG_LEAF * sizeof(value)), aligned(4), may_alias));
    value *restrict plane = (value *)array + place.first + column;
    for (int32_t i = place.planes.begin; i < place.planes.end; i++, plane += place.plane_pitch)
        for (int32_t j = 0; j < rows; j++) {
            const value *from = (const value *)values + j * SHEET + i * GG_LEAF + column;
            if (width == GG_LEAF)
                *(row *)(plane + j * place.row_pitch) = *(const row *)from;
            else
                memcpy(plane + j * place.row_pitch, from, (size_t)width * sizeof(value));
        }
}

/* Constant widths make each piece of a row one instruction. */
GG_SIMD_LOOP void store_leaf(void *array, const void *values, leaf_place place)
{
    if (place.length == GG_LEAF && place.rows == GG_LEAF)
        store_columns(array, values, place, GG_LEAF, 0, GG_LEAF);
    else if (place.length == GG_LEAF)
        store_columns(array, values, place, place.rows, 0, GG_LEAF);
    if (place.length & 4)
        store_columns(array, values, place, place.rows, 0, 4);
    if (place.length & 2)
        store_columns(array, values, place, place.rows, place.length & 4, 2);
    if (place.length & 1)
        store_columns(array, values, place, place.rows, place.length & 6, 1);
}

GG_SIMD_LOOP void widen_range(const leaf_values *values, leaf_place place, gg_slab *slab)
{
    float low[GG_LEAF], high[GG_LEAF];
    for (int k = 0; k < GG_LEAF; k++)
        low[k] = high[k] = values->distance[0][place.planes.begin * GG_LEAF + k];
    for (int32_t i = place.planes.begin; i < place.planes.end; i++) {
#pragma omp simd
        for (int k = 0; k < GG_LEAF; k++) {
            float least = values->distance[0][i * GG_LEAF + k], most = least;
            for (int j = 1; j < GG_LEAF; j++) {
                least = gg_min_f32(least, values->distance[j][i * GG_LEAF + k]);
                most = gg_max_f32(most, values->distance[j][i * GG_LEAF + k]);
            }
            low[k] = gg_min_f32(low[k], least);
            high[k] = gg_max_f32(high[k], most);
        }
    }
    float least = slab->min, most = slab->max;
    for (int32_t k = 0; k < place.length; k++) {
        least = gg_min_f32(least, low[k]);
        most = gg_max_f32(most, high[k]);
    }
    slab->min = least;
    slab->max = most;
}

GG_SIMD_LOOP void fill_leaf(const gg_sampling *grid, const gg_leaf_sheet *sheet,
                            const int32_t leaf[3], const float corner[3], gg_candidates *atoms,
                            gg_slab *slab, int32_t lanes)
{
    const leaf_place place = place_of(grid, leaf, slab);
    prefetch_rows(slab->distance, place);
    float rise[GG_LEAF]; /* rows past the grid's end repeat the last, so the range may count them */
    leaf_values values;
    for (int j = 0; j < GG_LEAF; j++) {
        rise[j] = (float)gg_min_int(j, place.rows - 1) * grid->step[1][2];
#pragma omp simd
        for (int lane = 0; lane < SHEET; lane++)
            values.distance[j][lane] = INFINITY;
    }

    if (slab->nearest) {
        find_nearest(sheet, rise, corner, atoms, &values);
        store_leaf(slab->nearest, values.nearest, place);
    } else {
        find_distances(sheet, rise, corner, atoms, place.planes, &values, lanes);
    }
    widen_range(&values, place, slab);
    store_leaf(slab->distance, values.distance, place);
}

#define DEFINE_LOOPS(set, attributes, lanes)                                                       \
    __attribute__(attributes) static void set##_gather(const gg_binned_atom *atoms,                \
                                                       const gg_bin_run *run, gg_candidates *to)   \
    {                                                                                              \
        gather(atoms, run, to);                                                                    \
    }                                                                                              \
    __attribute__(attributes) static void set##_cull(                                              \
        const gg_constants *constants, const gg_grid_tile *tile, const float offset[3],            \
        gg_candidates *from, gg_candidates *to)                                                    \
    {                                                                                              \
        cull(constants, tile, offset, from, to, lanes);                                            \
    }                                                                                              \
    __attribute__(attributes) static void set##_fill_leaf(                                         \
        const gg_sampling *grid, const gg_leaf_sheet *sheet, const int32_t leaf[3],                \
        const float corner[3], gg_candidates *atoms, gg_slab *slab)                                \
    {                                                                                              \
        fill_leaf(grid, sheet, leaf, corner, atoms, slab, lanes);                                  \
    }
#define LIST_LOOPS(set, attributes, lanes) {set##_gather, set##_cull, set##_fill_leaf},

GG_FOR_EACH_SIMD(DEFINE_LOOPS)

const gg_cpu_loops gg_cpu_loop_sets[GG_SIMD_COUNT] = {GG_FOR_EACH_SIMD(LIST_LOOPS)};
