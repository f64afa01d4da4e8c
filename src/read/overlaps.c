#include "read/overlaps.h"

#include <stdlib.h>

#include "read/nearby.h"

typedef struct {
    const gg_framework *framework;
    gg_nearby apart;   /* atoms that keep their distance from each other */
    uint32_t *atom_of; /* the index of each of those among the framework's atoms */
    bool *crowded;     /* for each atom: it is too close to one of them */
    bool *touched;     /* for each of them: a crowded atom is too close */
} overlap_search;

/* Sorts the atoms, in their order, into those that are apart from all picked so far and the crowded
 * ones. */
static void pick_atoms_apart(overlap_search *work, bool only_full)
{
    for (size_t i = 0; i < work->framework->atom_count; i++) {
        const gg_atom *atom = &work->framework->atoms[i];
        if (only_full && (atom->occupancy < 1 || atom->number == GG_HYDROGEN))
            continue;
        gg_nearby_point place = gg_nearby_locate(&work->apart, atom->frac, 0);
        gg_nearby_hit hits[GG_NEARBY_MOST_HITS];
        work->crowded[i] = gg_nearby_find(&work->apart, &place, hits) > 0;
        if (!work->crowded[i]) {
            work->atom_of[work->apart.count] = (uint32_t)i;
            gg_nearby_add(&work->apart, &place);
        }
    }
}

/* Counts the crowded atoms, and the others that they touch. That finds all, since no two of the
 * others overlap. Pairs are never listed: a heap of atoms at one point has too many. */
static void count_crowded(overlap_search *work, gg_overlaps *overlaps)
{
    for (size_t i = 0; i < work->framework->atom_count; i++) {
        if (!work->crowded[i])
            continue;
        gg_nearby_point place = gg_nearby_locate(&work->apart, work->framework->atoms[i].frac, 0);
        gg_nearby_hit hits[GG_NEARBY_MOST_HITS];
        size_t hit_count = gg_nearby_find(&work->apart, &place, hits);
        if (overlaps->count++ == 0 && hit_count > 0) {
            overlaps->pair[0] = work->atom_of[hits[0].point];
            overlaps->pair[1] = i;
        }
        for (size_t h = 0; h < hit_count; h++) {
            overlaps->count += !work->touched[hits[h].point];
            work->touched[hits[h].point] = true;
        }
    }
}

static void mark_doubled(const overlap_search *work, gg_atom *atoms)
{
    for (size_t i = 0; i < work->framework->atom_count; i++)
        atoms[i].is_doubled = work->crowded[i];
    for (size_t n = 0; n < work->apart.count; n++)
        atoms[work->atom_of[n]].is_doubled = work->touched[n];
}

gridgen_status gg_count_overlaps(gg_framework *framework, double reach, bool only_full,
                                 gg_overlaps *overlaps, gridgen_error *err)
{
    const size_t count = framework->atom_count;
    overlap_search work = {
        .framework = framework,
        .atom_of = calloc(count, sizeof *work.atom_of),
        .crowded = calloc(count, sizeof *work.crowded),
        .touched = calloc(count, sizeof *work.touched),
    };
    bool has_memory = gg_nearby_init(&work.apart, &framework->cell, reach, count) && work.atom_of &&
                      work.crowded && work.touched;
    *overlaps = (gg_overlaps){0};
    if (has_memory) {
        pick_atoms_apart(&work, only_full);
        count_crowded(&work, overlaps);
        if (only_full)
            mark_doubled(&work, framework->atoms);
    }
    gg_nearby_free(&work.apart);
    free(work.atom_of);
    free(work.crowded);
    free(work.touched);
    return has_memory ? GRIDGEN_OK : gg_out_of_memory(err);
}
