#include "read/disorder.h"

#include <stdlib.h>

#include "read/alternatives.h"
#include "read/expand.h"

static const double TIE = 1e-6; /* occupancies this close are equal */

/* Å. X-rays put a hydrogen 0.8 Å or more from its parent, the atom that it is bonded to. Two atoms
 * that are much closer share a site. */
static const double SHORTEST_BOND_TO_H = 0.65;
static const double LONGEST_BOND_TO_H = 2.0;

typedef struct {
    double occupancy;
    uint32_t atom;
} displaced_atom;

typedef struct {
    gg_atom *atoms;
    size_t count;
    gg_neighbours list;
    uint8_t *forms;            /* gg_form, by disorder group */
    bool *may_displace;        /* `blocks` before this step, so that order cannot matter */
    uint32_t *parent;          /* of each hydrogen, as an index from 1; 0 for none */
    displaced_atom *displaced; /* by a fuller site */
    size_t displaced_count;
} disorder;

/* What lies around one partly occupied atom. */
typedef struct {
    const disorder *work;
    uint32_t own;
    double total;   /* its occupancy and its alternatives' */
    double fullest; /* occupancy of the atoms that displace it; 0 without any */
    size_t fullest_count;
} surroundings;

static bool is_hydrogen(const gg_atom *atom)
{
    return atom->number == GG_HYDROGEN;
}

/* True if the neighbour is fuller than `own` and takes its place. Between a hydrogen and another
 * element that needs a distance too short for a bond. Even then a full hydrogen displaces nothing,
 * since many files give H no occupancy of its own. */
static bool displaces(const disorder *work, const gg_neighbour *neighbour, const gg_atom *own)
{
    const gg_atom *other = &work->atoms[neighbour->id];
    if (!work->may_displace[neighbour->id] || other->occupancy <= own->occupancy + TIE)
        return false;
    return is_hydrogen(own) == is_hydrogen(other) ||
           (neighbour->distance < SHORTEST_BOND_TO_H && (is_hydrogen(own) || other->occupancy < 1));
}

static void note_neighbour(void *context, const gg_neighbour *neighbour)
{
    surroundings *found = context;
    const gg_atom *own = &found->work->atoms[found->own];
    const gg_atom *other = &found->work->atoms[neighbour->id];
    if (other != own && is_hydrogen(own) == is_hydrogen(other))
        found->total += other->occupancy;
    if (!displaces(found->work, neighbour, own) || other->occupancy < found->fullest)
        return;
    found->fullest_count = other->occupancy > found->fullest ? 1 : found->fullest_count + 1;
    found->fullest = other->occupancy;
}

static surroundings look_around(disorder *work, size_t index)
{
    const gg_atom *atom = &work->atoms[index];
    surroundings found = {.work = work, .own = (uint32_t)index, .total = atom->occupancy};
    gg_neighbours_visit(&work->list, atom->frac, GG_ALTERNATIVE_DISTANCE, note_neighbour, &found);
    return found;
}

/* Stops each partly occupied atom that a fuller one displaces from blocking. Goes through either
 * the hydrogens or all other atoms. */
static void displace_by_fuller(disorder *work, bool takes_hydrogens, bool *is_mostly_absent)
{
    for (size_t i = 0; i < work->count; i++)
        if (is_hydrogen(&work->atoms[i]) || !takes_hydrogens)
            work->may_displace[i] = work->atoms[i].blocks;
    for (size_t i = 0; i < work->count; i++) {
        gg_atom *atom = &work->atoms[i];
        if (atom->occupancy == 1 || is_hydrogen(atom) != takes_hydrogens)
            continue;
        surroundings found = look_around(work, i);
        is_mostly_absent[i] = found.total < 0.5 - TIE && work->forms[i] == GG_ONLY_FORM &&
                              !(atom->has_own_blocks && atom->blocks);
        if (atom->blocks && !atom->has_own_blocks && found.fullest_count > 0) {
            atom->blocks = false;
            work->displaced[work->displaced_count++] =
                (displaced_atom){atom->occupancy, (uint32_t)i};
        }
    }
}

typedef struct {
    const disorder *work;
    uint32_t hydrogen, parent;
    double best;
} parent_search;

/* Keeps the best parent for a hydrogen. That is the nearest atom, except that one with the
 * hydrogen's own partial occupancy gets a head start of 1 Å, and a fuller one up to 0.2 Å. */
static void offer_parent(void *context, const gg_neighbour *neighbour)
{
    parent_search *search = context;
    const disorder *work = search->work;
    const gg_atom *own = &work->atoms[search->hydrogen], *other = &work->atoms[neighbour->id];
    if (is_hydrogen(other) || other->number == 0 || neighbour->distance < SHORTEST_BOND_TO_H ||
        neighbour->distance >= gg_bond_limit(GG_HYDROGEN, other->number) ||
        (work->forms[search->hydrogen] == GG_MAJOR_FORM &&
         work->forms[neighbour->id] == GG_MINOR_FORM))
        return;
    bool is_alike = own->occupancy < 1 && fabs(own->occupancy - other->occupancy) < 1e-3;
    double score = is_alike + 0.2 * other->occupancy + 1e-3 * other->blocks - neighbour->distance;
    if (score > search->best) {
        search->best = score;
        search->parent = neighbour->id + 1;
    }
}

/* A hydrogen blocks only if its parent does. */
static void follow_parents(disorder *work)
{
    for (size_t i = 0; i < work->count; i++) {
        gg_atom *atom = &work->atoms[i];
        if (!is_hydrogen(atom) || !atom->blocks || atom->has_own_blocks)
            continue;
        parent_search search = {.work = work, .hydrogen = (uint32_t)i, .best = -INFINITY};
        gg_neighbours_visit(&work->list, atom->frac, LONGEST_BOND_TO_H, offer_parent, &search);
        work->parent[i] = search.parent;
        atom->blocks = !search.parent || work->atoms[search.parent - 1].blocks;
    }
}

static void pass_weight(void *context, const gg_neighbour *neighbour)
{
    const surroundings *from = context;
    gg_atom *own = &from->work->atoms[from->own], *other = &from->work->atoms[neighbour->id];
    if (displaces(from->work, neighbour, own) && other->occupancy == from->fullest &&
        !other->has_own_weight)
        other->weight += own->weight / (double)from->fullest_count;
}

static int emptiest_first(const void *left, const void *right)
{
    const displaced_atom *a = left, *b = right;
    return a->occupancy != b->occupancy ? (a->occupancy > b->occupancy ? 1 : -1)
                                        : (a->atom > b->atom) - (a->atom < b->atom);
}

/* A displaced atom's weight goes to its fullest neighbours, and onwards if those are displaced too.
 * A hydrogen's weight then grows by the same factor as its parent's, up to 1. */
static void pass_weights_on(disorder *work)
{
    qsort(work->displaced, work->displaced_count, sizeof *work->displaced, emptiest_first);
    for (size_t n = 0; n < work->displaced_count; n++) {
        surroundings from = look_around(work, work->displaced[n].atom);
        gg_neighbours_visit(&work->list, work->atoms[from.own].frac, GG_ALTERNATIVE_DISTANCE,
                            pass_weight, &from);
    }
    for (size_t i = 0; i < work->count; i++) {
        gg_atom *atom = &work->atoms[i];
        if (!work->parent[i] || atom->has_own_weight || work->forms[i] == GG_MAJOR_FORM)
            continue;
        const gg_atom *parent = &work->atoms[work->parent[i] - 1];
        atom->weight =
            fmax(atom->weight, fmin(1, atom->occupancy * (parent->weight / parent->occupancy)));
    }
}

static void apply_rules(disorder *work, bool *is_mostly_absent)
{
    for (size_t i = 0; i < work->count; i++)
        work->atoms[i].blocks &= work->forms[i] != GG_MINOR_FORM;
    displace_by_fuller(work, false, is_mostly_absent);
    follow_parents(work);
    displace_by_fuller(work, true, is_mostly_absent);
    pass_weights_on(work);
    for (size_t i = 0; i < work->count; i++) {
        gg_atom *atom = &work->atoms[i];
        atom->has_own_blocks |= !atom->blocks || work->forms[i] != GG_ONLY_FORM;
        atom->has_own_weight =
            atom->blocks && (atom->has_own_weight || atom->weight != atom->occupancy);
        atom->weight = atom->blocks ? atom->weight : 0;
    }
}

static const double *pick_any(const void *atoms, size_t index)
{
    return ((const gg_atom *)atoms)[index].frac;
}

gg_search_outcome gg_keep_major_form(const gg_listing *listing, gg_framework *framework,
                                     bool *is_mostly_absent)
{
    const size_t count = framework->atom_count;
    /* Most crystals have no disorder, and need no search. */
    size_t first = 0;
    while (first < count && framework->atoms[first].occupancy == 1 &&
           framework->atoms[first].blocks)
        first++;
    if (first == count)
        return GG_SEARCH_DONE;

    disorder work = {
        .atoms = framework->atoms,
        .count = count,
        .forms = calloc(count, sizeof *work.forms),
        .may_displace = calloc(count, sizeof *work.may_displace),
        .parent = calloc(count, sizeof *work.parent),
        .displaced = calloc(count, sizeof *work.displaced),
    };
    bool has_memory =
        gg_neighbours_build(&work.list, &framework->cell, work.atoms, count, pick_any) &&
        work.forms && work.may_displace && work.parent && work.displaced &&
        gg_rank_alternatives(listing, framework, work.forms);
    if (has_memory)
        apply_rules(&work, is_mostly_absent);
    free(work.forms);
    free(work.may_displace);
    free(work.parent);
    free(work.displaced);
    return gg_neighbours_finish(&work.list, has_memory);
}

typedef struct {
    uint32_t own;
    size_t others;
} overlap_count;

static void count_overlap(void *context, const gg_neighbour *neighbour)
{
    overlap_count *count = context;
    count->others += neighbour->id != count->own;
}

static void share_mass(gg_atom *atom, const gg_site *site, size_t sharers)
{
    if (!site->is_mass_weighted)
        atom->mass /= (double)sharers;
    if (!site->has_own_weight)
        atom->weight /= (double)sharers;
    /* Its mass is final now, and must not be shared again when it is read back. */
    if (atom->has_own_mass || site->is_mass_weighted)
        atom->has_own_blocks = atom->has_own_mass = atom->has_own_weight = true;
}

static const double *pick_full_and_heavy(const void *atoms, size_t index)
{
    const gg_atom *atom = (const gg_atom *)atoms + index;
    return atom->number > GG_HYDROGEN && atom->occupancy == 1 && atom->blocks ? atom->frac : NULL;
}

gg_search_outcome gg_share_doubled_atoms(const gg_listing *listing, gg_framework *framework)
{
    gg_neighbours list;
    bool has_memory = gg_neighbours_build(&list, &framework->cell, framework->atoms,
                                          framework->atom_count, pick_full_and_heavy);
    for (uint32_t n = 0; n < list.count; n++) {
        overlap_count count = {.own = list.points[n].id};
        gg_atom *atom = &framework->atoms[count.own];
        if (!atom->has_own_blocks)
            gg_neighbours_visit(&list, atom->frac, GG_DOUBLING_DISTANCE, count_overlap, &count);
        if (count.others > 0)
            share_mass(atom, &listing->sites[atom->site], count.others + 1);
    }
    return gg_neighbours_finish(&list, has_memory);
}
