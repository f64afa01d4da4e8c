#include "energy/atom_list.h"

#include <stdlib.h>
#include <string.h>

enum { PADDING = 32 };

/* Å to the dummy atom. The product of two sixth powers of it still fits a float. */
static const float FAR_AWAY = 1000;

int32_t gg_set_bits[256][8];

__attribute__((constructor)) static void list_set_bits(void)
{
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                gg_set_bits[byte][count++] = bit;
}

gg_atom_list *gg_atom_lists_new(int threads)
{
    const size_t bytes = (size_t)gg_max_int(1, threads) * sizeof(gg_atom_list);
    gg_atom_list *lists = aligned_alloc(alignof(gg_atom_list), bytes);
    return lists ? memset(lists, 0, bytes) : NULL;
}

static void free_list(gg_atom_list *list)
{
    free(list->x);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track when a list is assigned whole */
    free(list->type_end);
}

void gg_atom_lists_free(gg_atom_list *lists, int threads)
{
    for (int n = 0; lists && n < gg_max_int(1, threads); n++)
        free_list(&lists[n]);
    free(lists);
}

/* Grows the list, and keeps the atoms that are in `found`. False without memory. */
static bool reserve_atoms(gg_atom_list *list, size_t needed, int32_t type_count)
{
    const size_t capacity = (2 * needed + 2048) & ~(size_t)15, stride = capacity + PADDING;
    if (needed <= (size_t)list->capacity && type_count <= list->type_capacity)
        return true;
    gg_atom_list grown = {.x = needed < INT32_MAX / 4 ? calloc(11 * stride, sizeof(float)) : NULL,
                          .type_end = calloc((size_t)type_count, sizeof *grown.type_end),
                          .count = list->count,
                          .capacity = (int32_t)capacity,
                          .type_capacity = type_count};
    if (!grown.x || !grown.type_end) {
        free_list(&grown);
        return false;
    }
    grown.y = grown.x + stride;
    grown.z = grown.y + stride;
    grown.found_type = (int32_t *)(grown.z + stride);
    grown.zones = (uint32_t *)(grown.found_type + stride);
    for (size_t k = 0; k < 3; k++) {
        grown.found[k] = grown.x + (5 + k) * stride;
        grown.picked[k] = (int32_t *)(grown.x + (8 + k) * stride);
        if (list->count > 0)
            memcpy(grown.found[k], list->found[k], (size_t)list->count * sizeof(float));
    }
    if (list->count > 0)
        memcpy(grown.found_type, list->found_type, (size_t)list->count * sizeof(int32_t));
    free_list(list);
    *list = grown;
    return true;
}

/* Drops the found atoms that are out of the box's reach, and sorts the rest by counting. */
GG_SIMD_LOOP void sort_by_type(const gg_energy_args *args, const gg_point_box *box,
                               gg_atom_list *list)
{
    int32_t counts[GG_OUTSIDE], *restrict end = list->type_end;
    gg_pick_atoms(list, list->found, list->count, (const float[3]){0}, box, 0, args->cutoff, true,
                  counts);
    const int32_t *kept = list->picked[0], count = counts[0];
    memset(end, 0, (size_t)args->type_count * sizeof *end);
    for (int32_t n = 0; n < count; n++)
        end[list->found_type[kept[n]]]++;
    for (int32_t type = 0, start = 0; type < args->type_count; type++) {
        start += end[type];
        end[type] = start - end[type];
    }
    for (int32_t n = 0; n < count; n++) {
        const int32_t to = end[list->found_type[kept[n]]]++;
        list->x[to] = list->found[0][kept[n]];
        list->y[to] = list->found[1][kept[n]];
        list->z[to] = list->found[2][kept[n]];
    }
    list->count = count;
    list->x[count] = list->y[count] = 0; /* the dummy atom */
    list->z[count] = FAR_AWAY;
}

GG_SIMD_LOOP bool gather(const gg_energy_args *args, const double centre[3],
                         const gg_point_box *box, gg_atom_list *list)
{
    double frac[3];
    gg_energy_point(args, centre, frac);
    gg_bin_walk walk =
        gg_bin_walk_over(gg_bins_within(&args->lattice, frac, args->cutoff + box->radius));
    list->count = 0;
    while (gg_bin_walk_next(&walk, &args->lattice, args->table.start, frac)) {
        const gg_bin_run run = walk.run;
        if (!reserve_atoms(list, (size_t)list->count + (size_t)(run.end - run.begin) + 1,
                           args->type_count))
            return false;
        const int32_t first = list->count - run.begin;
        float *x = list->found[0], *y = list->found[1], *z = list->found[2];
        int32_t *type = list->found_type;
        for (int32_t n = run.begin; n < run.end; n++) {
            const gg_sphere_f32 image = gg_image_in_run(&args->table.atoms[n], &run);
            x[first + n] = image.x;
            y[first + n] = image.y;
            z[first + n] = image.z;
            type[first + n] = args->table.atoms[n].index;
        }
        list->count = first + run.end;
    }
    sort_by_type(args, box, list);
    return true;
}

#define DEFINE_GATHER(set, attributes, lanes)                                                      \
    __attribute__(attributes) static bool set##_gather(                                            \
        const gg_energy_args *args, const double centre[3], const gg_point_box *box,               \
        gg_atom_list *list)                                                                        \
    {                                                                                              \
        return gather(args, centre, box, list);                                                    \
    }
#define LIST_GATHER(set, attributes, lanes) set##_gather,

GG_FOR_EACH_SIMD(DEFINE_GATHER)

bool gg_gather_atoms(gg_simd simd, const gg_energy_args *args, const double centre[3],
                     const gg_point_box *box, gg_atom_list *list)
{
    static bool (*const LOOPS[])(const gg_energy_args *, const double *, const gg_point_box *,
                                 gg_atom_list *) = {GG_FOR_EACH_SIMD(LIST_GATHER)};
    return LOOPS[simd](args, centre, box, list);
}
