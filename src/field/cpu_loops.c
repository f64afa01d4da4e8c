#include "field/cpu_loops.h"

#include "kernels/point.h"

#define LOOP static inline __attribute__((always_inline))

enum { SHEET = GG_LEAF * GG_LEAF };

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

LOOP gg_sphere sphere_at(const gg_candidates *list, int32_t n)
{
    return (gg_sphere){list->x[n], list->y[n], list->z[n], list->radius[n]};
}

LOOP void put(const gg_candidates *list, int32_t n, gg_sphere sphere, int32_t index)
{
    list->x[n] = sphere.x;
    list->y[n] = sphere.y;
    list->z[n] = sphere.z;
    list->radius[n] = sphere.radius;
    list->index[n] = index;
}

LOOP void gather(const gg_binned_atom *atoms, const gg_bin_run *bins, gg_candidates *to)
{
    const gg_bin_run run = *bins;
    const gg_candidates list = *to;
    for (int32_t n = run.begin; n < run.end; n++)
        put(&list, list.count + n - run.begin, gg_image_in_run(&atoms[n], &run), atoms[n].index);
    to->count += run.end - run.begin;
}

/* Fills the list's last vector with atoms too far away to win, so that no loop needs a tail. */
LOOP int32_t pad(const gg_candidates *list, int32_t lanes)
{
#pragma omp simd
    for (int32_t n = 0; n < lanes; n++) {
        list->x[list->count + n] = 1e15f;
        list->y[list->count + n] = list->z[list->count + n] = list->radius[list->count + n] = 0;
    }
    return (list->count + lanes - 1) & -lanes;
}

LOOP void cull(const gg_constants *constants, const gg_tile *tile, const float offset[3],
               gg_candidates *from, gg_candidates *to, int32_t lanes)
{
    const float *x = from->x, *y = from->y, *z = from->z, *radius = from->radius;
    const float ox = offset[0], oy = offset[1], oz = offset[2];
    const float largest_radius = constants->lattice.largest_radius;
    const gg_tile shape = *tile; /* a copy cannot alias the lists */
    const int32_t padded = pad(from, lanes);
    const int32_t index_mask = (int32_t)(UINT32_MAX >> __builtin_clz((unsigned)padded));

    int32_t key = INT32_MAX;
    for (int32_t n = 0; n < padded; n++)
        key =
            gg_min_int(key, gg_nearness_key((gg_sphere){x[n] - ox, y[n] - oy, z[n] - oz, radius[n]},
                                            largest_radius, n, index_mask));
    const gg_rival rival =
        gg_rival_in(&shape, gg_seen_from(sphere_at(from, key & index_mask), offset));

    int32_t *restrict can_win = from->scratch, *restrict kept = to->scratch;
    for (int32_t n = 0; n < padded; n++)
        can_win[n] =
            gg_can_win(&shape, &rival, (gg_sphere){x[n] - ox, y[n] - oy, z[n] - oz, radius[n]});

    int32_t count = 0;
    for (int32_t n = 0; n < padded; n += 4) {
        for (int32_t m = n; m < n + 4; m++) {
            kept[count] = m;
            count += can_win[m];
        }
    }
    for (int32_t n = 0; n < count; n++)
        put(to, n, sphere_at(from, kept[n]), from->index[kept[n]]);
    to->count = count;
}

LOOP float squared_distance(const gg_leaf_sheet *sheet, int32_t lane, float rise, float x, float y,
                            float z)
{
    float dx = sheet->x[lane] - x, dy = sheet->y[lane] - y, dz = sheet->z[lane] - z + rise;
    return dx * dx + dy * dy + dz * dz;
}

/* Moves the atoms that have the radius of the one at `first` next to it. Returns their end. */
LOOP int32_t group_by_radius(gg_candidates *atoms, int32_t first)
{
    int32_t end = first + 1;
    for (int32_t n = end; n < atoms->count; n++) {
        if (atoms->radius[n] == atoms->radius[first]) {
            gg_sphere held = sphere_at(atoms, n);
            put(atoms, n, sphere_at(atoms, end), 0);
            put(atoms, end++, held, 0);
        }
    }
    return end;
}

/* Roots cost most, so atoms of one radius are compared by squared distance and share one. */
LOOP void find_distances(const gg_leaf_sheet *sheet, const float rise[GG_LEAF],
                         const float corner[3], gg_candidates *atoms, plane_span planes,
                         leaf_values *values, int32_t lanes)
{
    for (int32_t first = 0, end; first < atoms->count; first = end) {
        end = group_by_radius(atoms, first);
        const float radius = atoms->radius[first];
        for (int32_t base = planes.begin * GG_LEAF & -lanes; base < planes.end * GG_LEAF;
             base += lanes) {
            float least[GG_LEAF][GG_WIDEST_VECTOR];
#pragma GCC unroll 8
            for (int j = 0; j < GG_LEAF; j++)
#pragma omp simd
                for (int32_t lane = 0; lane < lanes; lane++)
                    least[j][lane] = INFINITY;
            for (int32_t n = first; n < end; n++) {
                const float x = atoms->x[n] - corner[0], y = atoms->y[n] - corner[1],
                            z = atoms->z[n] - corner[2];
#pragma omp simd
                for (int32_t lane = 0; lane < lanes; lane++)
#pragma GCC unroll 8
                    for (int j = 0; j < GG_LEAF; j++)
                        least[j][lane] = gg_min(
                            least[j][lane], squared_distance(sheet, base + lane, rise[j], x, y, z));
            }
#pragma GCC unroll 8
            for (int j = 0; j < GG_LEAF; j++) {
                float *distance = &values->distance[j][base];
#pragma omp simd
                for (int32_t lane = 0; lane < lanes; lane++)
                    distance[lane] = gg_min(distance[lane], sqrtf(least[j][lane]) - radius);
            }
        }
    }
}

/* The same distances, bit for bit, and whose they are. */
LOOP void find_nearest(const gg_leaf_sheet *sheet, const float rise[GG_LEAF], const float corner[3],
                       const gg_candidates *atoms, leaf_values *values)
{
    memset(values->nearest, 0, sizeof values->nearest);
    for (int32_t n = 0; n < atoms->count; n++) {
        const float x = atoms->x[n] - corner[0], y = atoms->y[n] - corner[1],
                    z = atoms->z[n] - corner[2], radius = atoms->radius[n];
        const int32_t index = atoms->index[n];
        for (int j = 0; j < GG_LEAF; j++)
#pragma omp simd
            for (int32_t lane = 0; lane < SHEET; lane++)
                gg_nearest_try(&values->distance[j][lane], &values->nearest[j][lane],
                               sqrtf(squared_distance(sheet, lane, rise[j], x, y, z)) - radius,
                               index);
    }
}

/* Where a leaf's rows go in the slab's arrays. */
typedef struct {
    size_t first, row_pitch, plane_pitch;
    int32_t rows;
} leaf_place;

LOOP leaf_place place_of(const gg_sampling *grid, const int32_t leaf[3], plane_span planes,
                         const gg_slab *slab)
{
    size_t row = (size_t)grid->shape[2], plane = row * (size_t)grid->shape[1];
    size_t first = (size_t)(leaf[0] + planes.begin - slab->first_plane) * plane +
                   (size_t)leaf[1] * row + (size_t)leaf[2];
    return (leaf_place){first, row, plane, gg_min_int(GG_LEAF, grid->shape[1] - leaf[1])};
}

/* The rows lie too far apart for the processor to foresee them. */
LOOP void prefetch_rows(const float *distance, leaf_place place, plane_span planes)
{
    const float *plane = distance + place.first + GG_LEAF - 1;
    for (int32_t i = planes.begin; i < planes.end; i++, plane += place.plane_pitch)
        for (int32_t j = 0; j < place.rows; j++)
            __builtin_prefetch(plane + j * place.row_pitch, 1);
}

/* Copies four-byte values. With constant `rows` and `length`, each row is one vector. */
LOOP void store_rows(void *array, const void *values, leaf_place place, plane_span planes,
                     int32_t rows, int32_t length)
{
    const size_t size = sizeof(float);
    char *plane = (char *)array + size * place.first;
    for (int32_t i = planes.begin; i < planes.end; i++, plane += size * place.plane_pitch)
        for (int32_t j = 0; j < rows; j++)
            memcpy(plane + size * j * place.row_pitch,
                   (const char *)values + size * (j * SHEET + i * GG_LEAF), size * length);
}

LOOP void widen_range(const leaf_values *values, plane_span planes, int32_t rows, int32_t length,
                      gg_slab *slab)
{
    float low = slab->min, high = slab->max;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int32_t lane = planes.begin * GG_LEAF; lane < planes.end * GG_LEAF; lane++) {
        float least = values->distance[0][lane], most = least;
        for (int32_t j = 1; j < GG_LEAF; j++) {
            least = gg_min(least, values->distance[j < rows ? j : 0][lane]);
            most = gg_max(most, values->distance[j < rows ? j : 0][lane]);
        }
        low = gg_min(low, lane % GG_LEAF < length ? least : low);
        high = gg_max(high, lane % GG_LEAF < length ? most : high);
    }
    slab->min = low;
    slab->max = high;
}

LOOP void fill_leaf(const gg_sampling *grid, const gg_leaf_sheet *sheet, const int32_t leaf[3],
                    const float corner[3], gg_candidates *atoms, gg_slab *slab, int32_t lanes)
{
    plane_span planes = {gg_max_int(0, slab->first_plane - leaf[0]),
                         gg_min_int(GG_LEAF, slab->first_plane + slab->planes - leaf[0])};
    leaf_place place = place_of(grid, leaf, planes, slab);
    prefetch_rows(slab->distance, place, planes);
    float rise[GG_LEAF];
    leaf_values values;
    for (int j = 0; j < GG_LEAF; j++) {
        rise[j] = (float)j * grid->step[1][2];
#pragma omp simd
        for (int lane = 0; lane < SHEET; lane++)
            values.distance[j][lane] = INFINITY;
    }

    const int32_t length = gg_min_int(GG_LEAF, grid->shape[2] - leaf[2]);
    if (slab->nearest) {
        find_nearest(sheet, rise, corner, atoms, &values);
        store_rows(slab->nearest, values.nearest, place, planes, place.rows, length);
    } else {
        find_distances(sheet, rise, corner, atoms, planes, &values, lanes);
    }
    widen_range(&values, planes, place.rows, length, slab);
    if (place.rows == GG_LEAF && length == GG_LEAF)
        store_rows(slab->distance, values.distance, place, planes, GG_LEAF, GG_LEAF);
    else
        store_rows(slab->distance, values.distance, place, planes, place.rows, length);
}

#define DEFINE_LOOPS(set, attributes, lanes, test)                                                 \
    static bool set##_is_supported(void)                                                           \
    {                                                                                              \
        return test;                                                                               \
    }                                                                                              \
    __attribute__(attributes) static void set##_gather(const gg_binned_atom *atoms,                \
                                                       const gg_bin_run *run, gg_candidates *to)   \
    {                                                                                              \
        gather(atoms, run, to);                                                                    \
    }                                                                                              \
    __attribute__(attributes) static void set##_cull(const gg_constants *constants,                \
                                                     const gg_tile *tile, const float offset[3],   \
                                                     gg_candidates *from, gg_candidates *to)       \
    {                                                                                              \
        cull(constants, tile, offset, from, to, lanes);                                            \
    }                                                                                              \
    __attribute__(attributes) static void set##_fill_leaf(                                         \
        const gg_sampling *grid, const gg_leaf_sheet *sheet, const int32_t leaf[3],                \
        const float corner[3], gg_candidates *atoms, gg_slab *slab)                                \
    {                                                                                              \
        fill_leaf(grid, sheet, leaf, corner, atoms, slab, lanes);                                  \
    }
#define LIST_LOOPS(set)                                                                            \
    {                                                                                              \
#set, set##_is_supported, set##_gather, set##_cull, set##_fill_leaf                        \
    }

#ifdef __x86_64__
DEFINE_LOOPS(avx512, (target("avx512f,avx512vl,avx512dq,fma")), 16,
             __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
DEFINE_LOOPS(avx2, (target("avx2,fma")), 8,
             __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#endif
DEFINE_LOOPS(baseline, (), 4, true)

const gg_cpu_loops gg_cpu_loop_sets[] = {
#ifdef __x86_64__
    LIST_LOOPS(avx512),
    LIST_LOOPS(avx2),
#endif
    LIST_LOOPS(baseline),
    {0},
};
