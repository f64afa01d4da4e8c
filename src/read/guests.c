#include "read/guests.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum { FORMULAS_SHOWN = 12, SUMMARY_SIZE = 1024 };

typedef struct {
    uint64_t composition; /* a hash of its elements */
    int32_t root, size;
    int32_t first;  /* the atom that messages name; -1 if none of its atoms blocks */
    size_t repeats; /* fragments of this composition, once they have been counted */
    bool is_periodic, is_guest;
    bool is_loose;            /* it blocks, and all its sites are mostly absent */
    bool has_firm_minor_site; /* a site that is not mostly absent does not block */
} fragment;

typedef struct {
    const gg_listing *listing;
    gg_atom *atoms;
    const gg_periodic_node *nodes;
    fragment *fragments; /* owned */
    size_t count, capacity;
} fragment_list;

/* True if atom `a` is the better one to name: a heavy atom before a hydrogen, and then the first.
 * `b` may be -1. */
static bool comes_before(const gg_atom *atoms, int32_t a, int32_t b)
{
    bool is_light = atoms[a].number == GG_HYDROGEN;
    return b < 0 || (is_light == (atoms[b].number == GG_HYDROGEN) ? a < b : !is_light);
}

/* Hydrogens decide whether a fragment is loose only if it has no other atoms. */
static fragment describe(const fragment_list *work, int32_t root, const bool *is_mostly_absent)
{
    fragment found = {.root = root,
                      .size = work->nodes[root].size,
                      .first = -1,
                      .is_periodic = work->nodes[root].dimensionality > 0};
    bool has_present[2] = {false, false}, has_heavy = false; /* of heavy atoms, and of hydrogens */
    int32_t n = root;
    do {
        const gg_atom *atom = &work->atoms[n];
        found.composition += gg_mix((uint64_t)atom->number);
        has_heavy |= atom->number != GG_HYDROGEN;
        has_present[atom->number == GG_HYDROGEN] |= !is_mostly_absent[n];
        found.has_firm_minor_site |= !is_mostly_absent[n] && !atom->blocks;
        if (atom->blocks && comes_before(work->atoms, n, found.first))
            found.first = n;
    } while ((n = work->nodes[n].next) != root);
    found.is_loose = found.first >= 0 && !has_present[!has_heavy];
    return found;
}

/* The host is the fragments that run through the crystal, or without any, the molecules with at
 * least half the atoms of the largest. A loose fragment is never part of it, unless there is
 * nothing else. All others are guests. */
static void mark_guests(fragment_list *work, bool has_blocking_x)
{
    fragment *const end = work->fragments + work->count;
    bool has_firm = has_blocking_x, has_periodic = false;
    int32_t largest = 0;
    for (const fragment *each = work->fragments; each < end; each++)
        has_firm |= !each->is_loose && each->first >= 0;
    for (const fragment *each = work->fragments; each < end; each++) {
        if (each->first < 0 || (each->is_loose && has_firm))
            continue;
        has_periodic |= each->is_periodic;
        largest = each->size > largest ? each->size : largest;
    }
    for (fragment *each = work->fragments; each < end; each++)
        each->is_guest = (each->is_loose && has_firm) ||
                         (!each->is_periodic && (has_periodic || 2 * each->size < largest));
}

static bool find_guests(fragment_list *work, size_t atom_count, const bool *is_mostly_absent)
{
    bool has_blocking_x = false; /* X, which has no bonds and is never a guest */
    for (int32_t n = 0; n < (int32_t)atom_count; n++) {
        has_blocking_x |= work->atoms[n].number == 0 && work->atoms[n].blocks;
        if (work->nodes[n].parent != n || work->atoms[n].number == 0)
            continue;
        if (!gg_array_reserve(work->fragments, work->capacity, work->count + 1))
            return false;
        work->fragments[work->count++] = describe(work, n, is_mostly_absent);
    }
    if (work->count > 0)
        mark_guests(work, has_blocking_x);
    return true;
}

static void count_fragments(const fragment_list *work, gg_provenance *provenance)
{
    for (size_t i = 0; i < work->count; i++) {
        const fragment *each = &work->fragments[i];
        const int dimensionality = work->nodes[each->root].dimensionality;
        provenance->fragments[dimensionality]++;
        if (!each->is_guest && each->first >= 0)
            provenance->dimensionality = gg_max_int(provenance->dimensionality, dimensionality);
    }
}

static int by_composition(const void *left, const void *right)
{
    const fragment *a = left, *b = right;
    return (a->composition > b->composition) - (a->composition < b->composition);
}

static int commonest_first(const void *left, const void *right)
{
    const fragment *a = left, *b = right;
    return a->repeats != b->repeats ? (a->repeats < b->repeats ? 1 : -1) : by_composition(a, b);
}

/* Writes a text such as "8 H2O, 2 C3H7NO". Overwrites `fragments`. */
static void summarise(const fragment_list *work, fragment *fragments, size_t count,
                      char text[SUMMARY_SIZE])
{
    size_t kinds = 0, length = 0;
    qsort(fragments, count, sizeof *fragments, by_composition);
    for (size_t i = 0; i < count; i++) {
        if (kinds == 0 || fragments[i].composition != fragments[kinds - 1].composition)
            fragments[kinds++] = fragments[i];
        fragments[kinds - 1].repeats++;
    }
    qsort(fragments, kinds, sizeof *fragments, commonest_first);
    for (size_t i = 0; i < kinds && i < FORMULAS_SHOWN; i++) {
        size_t elements[GG_ELEMENT_COUNT] = {0};
        char formula[GG_FORMULA_SIZE];
        int32_t n = fragments[i].root;
        do
            elements[work->atoms[n].number]++;
        while ((n = work->nodes[n].next) != fragments[i].root);
        gg_formula_of(elements, formula);
        length += (size_t)snprintf(text + length, SUMMARY_SIZE - length, "%s%zu %.60s",
                                   i > 0 ? ", " : "", fragments[i].repeats, formula);
    }
    if (kinds > FORMULAS_SHOWN)
        snprintf(text + length, SUMMARY_SIZE - length, " and %zu more kinds",
                 kinds - FORMULAS_SHOWN);
}

/* What a message says of some guests. */
typedef struct {
    size_t count;
    const gg_atom *example;
    char name[GG_SITE_NAME_SIZE], formulas[SUMMARY_SIZE];
} guest_list;

/* Moves the guests that block, either the loose ones or the others, out of `work` and describes
 * them in `list`. */
static void take_guests(fragment_list *work, bool are_loose, guest_list *list)
{
    size_t kept = work->count;
    int32_t first = -1;
    for (size_t i = kept; i-- > 0;) {
        const fragment each = work->fragments[i];
        if (!each.is_guest || each.first < 0 || each.is_loose != are_loose)
            continue;
        first = comes_before(work->atoms, each.first, first) ? each.first : first;
        work->fragments[i] = work->fragments[--kept];
        work->fragments[kept] = each;
    }
    list->count = work->count - kept;
    work->count = kept;
    if (list->count == 0)
        return;
    list->example = &work->atoms[first];
    gg_site_name(work->listing, &work->listing->sites[list->example->site], list->name);
    summarise(work, work->fragments + kept, list->count, list->formulas);
}

static gridgen_status report_guests(fragment_list *work, bool is_lenient, gg_warnings *warnings,
                                    gridgen_error *err)
{
    guest_list list;
    take_guests(work, true, &list);
    if (list.count > 0) {
        gg_error_set(err,
                     "%s (occupancy %.3g) belongs to a guest that is mostly absent (%s in the "
                     "cell); give `solvent=remove` for the empty crystal, or `solvent=keep` for "
                     "the filled one",
                     list.name, list.example->occupancy, list.formulas);
        if (!is_lenient)
            return GRIDGEN_BAD_INPUT;
        gg_error_to_warning(err, warnings);
    }
    take_guests(work, false, &list);
    if (list.count > 0)
        gg_warn(warnings,
                "guests block the pores: %s in the cell, such as %s; `solvent=remove` drops them, "
                "and `solvent=keep` accepts them",
                list.formulas, list.name);
    return GRIDGEN_OK;
}

/* Marks the atoms to remove. Also gives mostly absent atoms their own `blocks`, so that a written
 * file is not refused for a loose guest when it is read back: either the user has answered that
 * question, or the fragment is firm only through a site that does not block. */
static void mark_atoms(fragment_list *work, gg_solvent solvent, const bool *is_mostly_absent,
                       bool *is_removed)
{
    for (size_t i = 0; i < work->count; i++) {
        const fragment *each = &work->fragments[i];
        bool removes = each->is_guest && solvent == GG_SOLVENT_REMOVE;
        bool is_settled =
            each->is_loose ? solvent != GG_SOLVENT_UNSTATED : each->has_firm_minor_site;
        if (!removes && !is_settled)
            continue;
        int32_t n = each->root;
        do {
            is_removed[n] = removes;
            work->atoms[n].has_own_blocks |= is_mostly_absent[n];
        } while ((n = work->nodes[n].next) != each->root);
    }
}

gridgen_status gg_settle_guests(const gg_listing *listing, const gg_read_options *options,
                                gg_framework *framework, const gg_periodic_node *fragments,
                                const bool *is_mostly_absent, bool *is_removed,
                                gg_warnings *warnings, gridgen_error *err)
{
    fragment_list work = {.listing = listing, .atoms = framework->atoms, .nodes = fragments};
    gridgen_status status = find_guests(&work, framework->atom_count, is_mostly_absent)
                                ? GRIDGEN_OK
                                : gg_out_of_memory(err);
    if (status == GRIDGEN_OK) {
        count_fragments(&work, &framework->provenance);
        mark_atoms(&work, options->solvent, is_mostly_absent, is_removed);
    }
    if (status == GRIDGEN_OK && options->solvent == GG_SOLVENT_UNSTATED)
        status = report_guests(&work, options->is_lenient, warnings, err);
    free(work.fragments);
    return status;
}
