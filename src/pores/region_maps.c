#include "pores/region_maps.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        uint64_t bits;
        memcpy(&bits, &numbers[n], sizeof bits);
        hash = gg_mix(hash + bits) + 1;
    }
    return hash;
}

uint64_t gg_region_maps_key(const gg_framework *framework, const gg_pore_options *options)
{
    uint64_t hash = hash_numbers(options->probe_count, options->probes, options->probe_count);
    for (int k = 0; k < 3; k++)
        hash = hash_numbers(hash, framework->cell.row[k], 3);
    for (size_t n = 0; n < framework->atom_count; n++) {
        const gg_atom *atom = &framework->atoms[n];
        if (atom->blocks)
            hash = hash_numbers(hash_numbers(hash, atom->frac, 3), &atom->radius, 1);
    }
    return hash;
}

static void *copy_of(const void *items, size_t count, size_t item_size)
{
    void *copy = calloc(count + 1, item_size);
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static bool start_maps(gg_region_maps **maps, gg_cavities cavities)
{
    if (!(*maps = calloc(1, sizeof **maps)))
        return false;
    const size_t count = (size_t)cavities.count;
    cavities.spheres = copy_of(cavities.spheres, count, sizeof *cavities.spheres);
    cavities.head = copy_of(cavities.head, (size_t)cavities.bucket_mask + 1, sizeof *cavities.head);
    cavities.next = copy_of(cavities.next, count, sizeof *cavities.next);
    (*maps)->maps[0].cavities = cavities;
    return cavities.spheres && cavities.head && cavities.next;
}

bool gg_region_maps_add(gg_region_maps **maps, const gg_probe_map *map,
                        const gg_probe_result *result)
{
    if (!*maps && !start_maps(maps, map->cavities))
        return false;
    int32_t *sorted_index = calloc(result->region_count + 1, sizeof *sorted_index);
    int32_t *region = sorted_index ? calloc((size_t)map->cavities.count + 1, sizeof *region) : NULL;
    if (region) {
        for (size_t n = 0; n < result->region_count; n++)
            sorted_index[result->regions[n].number] = (int32_t)n;
        for (int32_t n = 0; n < map->cavities.count; n++)
            region[n] = map->region[n] < 0 ? GG_NO_REGION : sorted_index[map->region[n]];
        gg_probe_map sorted = *map;
        sorted.cavities = (*maps)->maps[0].cavities;
        sorted.region = region;
        sorted.widest = map->widest < 0 ? GG_NO_REGION : sorted_index[map->widest];
        (*maps)->maps[(*maps)->probe_count++] = sorted;
    }
    free(sorted_index);
    return region != NULL;
}

void gg_region_maps_free(gg_region_maps *maps)
{
    if (!maps)
        return;
    const gg_cavities *cavities = &maps->maps[0].cavities;
    free((void *)cavities->spheres);
    free((void *)cavities->head);
    free((void *)cavities->next);
    for (size_t n = 0; n < maps->probe_count; n++)
        free((void *)maps->maps[n].region);
    free(maps);
}
