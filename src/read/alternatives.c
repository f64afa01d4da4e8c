#include "read/alternatives.h"

#include <stdlib.h>

/* In thousandths of an occupancy: a full site, and two tolerances for a sum that should be one. */
enum { WHOLE = 1000, TIGHT = 11, LOOSE = 50 };

/* These bound the work. An assembly with more parts is taken in runs of neighbouring groups. */
enum { MOST_PARTS = 256, MOST_FORMS = 12, MOST_STEPS = 1024 };

/* A partly occupied atom of a disorder group. */
typedef struct {
    uint32_t assembly, group;
    uint32_t share; /* its occupancy in thousandths */
    uint32_t atom;
} member;

/* The atoms of one group that have one occupancy. */
typedef struct {
    const member *members; /* the first is the first in the file */
    size_t count;
    double occupancy;
    double gain; /* the occupancies of its alternatives, if it is the major form */
    gg_form form;
} part;

/* What counts as a set of alternatives in one round. */
typedef struct {
    size_t least_parts, most_parts; /* in the set */
    int most_ranked;                /* of those, how many may belong to an earlier set too */
    int tolerance;                  /* of the sum of their shares */
} round_rule;

/* The strictest rules come first, so that a chance sum does not take a part from its true
 * alternative. The last two let a part join a second set, because unrelated atoms with the same
 * group and occupancy have been lumped into one part. */
static const round_rule ROUNDS[] = {
    {2, 2, 0, TIGHT},          {3, MOST_FORMS, 0, TIGHT}, {2, 2, 0, LOOSE},
    {3, MOST_FORMS, 0, LOOSE}, {3, MOST_FORMS, 1, TIGHT}, {2, 2, 1, LOOSE},
};

static int order_of(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_part(const void *left, const void *right)
{
    const member *a = left, *b = right;
    return a->assembly != b->assembly ? order_of(a->assembly, b->assembly)
           : a->group != b->group     ? order_of(a->group, b->group)
           : a->share != b->share     ? order_of(a->share, b->share)
                                      : order_of(a->atom, b->atom);
}

static int fullest_first(const void *left, const void *right)
{
    const member *a = ((const part *)left)->members, *b = ((const part *)right)->members;
    return a->share != b->share ? order_of(b->share, a->share) : order_of(a->group, b->group);
}

/* A set has one part of each group. Only its first may be a major form already, and then no other
 * may tie with it. */
static bool may_join(const part *parts, const size_t *chosen, size_t count, const part *candidate,
                     int most_ranked)
{
    int ranked = candidate->form != GG_ONLY_FORM;
    for (size_t i = 0; i < count; i++) {
        const part *other = &parts[chosen[i]];
        ranked += other->form != GG_ONLY_FORM;
        bool is_tie = other->members->share == candidate->members->share;
        if (other->members->group == candidate->members->group ||
            (is_tie && other->form == GG_MAJOR_FORM))
            return false;
    }
    return candidate->form != GG_MAJOR_FORM && ranked <= most_ranked;
}

/* A depth-first search for later parts whose occupancies, with that of chosen[0], add up to 1. The
 * parts are sorted, fullest first. Returns how many are then in `chosen`, or 0. */
static size_t find_alternatives(const part *parts, size_t part_count, const round_rule *rule,
                                size_t chosen[MOST_FORMS])
{
    int missing = WHOLE - (int)parts[chosen[0]].members->share;
    size_t count = 1, next = chosen[0] + 1;
    for (int step = 0; step < MOST_STEPS; step++, next++) {
        int share = next < part_count ? (int)parts[next].members->share : 0;
        bool can_fill = share * (int)(rule->most_parts - count) >= missing - rule->tolerance;
        int most = count + 1 < rule->least_parts ? missing - rule->tolerance - 1
                                                 : missing + rule->tolerance;
        if (next >= part_count || count == rule->most_parts || !can_fill) {
            if (count == 1)
                return 0;
            next = chosen[--count];
            missing += (int)parts[next].members->share;
        } else if (share <= most &&
                   may_join(parts, chosen, count, &parts[next], rule->most_ranked)) {
            chosen[count++] = next;
            missing -= share;
            if (missing <= rule->tolerance)
                return count;
        }
    }
    return 0;
}

/* The fullest part becomes the major form; on a tie, the first in the file. */
static void rank_set(part *parts, const size_t *chosen, size_t count)
{
    part *major = &parts[chosen[0]];
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        part *other = &parts[chosen[i]];
        if (other->form == GG_ONLY_FORM && other->members->share == major->members->share &&
            other->members->atom < major->members->atom)
            major = other;
        sum += other->occupancy;
    }
    for (size_t i = 0; i < count; i++)
        parts[chosen[i]].form = GG_MINOR_FORM;
    major->form = GG_MAJOR_FORM;
    major->gain = fmax(major->gain, sum - major->occupancy);
}

/* Finds the sets among the parts of one assembly, and passes the outcome on to their atoms. */
static void rank_parts(part *parts, size_t count, gg_atom *atoms, uint8_t *forms)
{
    qsort(parts, count, sizeof *parts, fullest_first);
    for (const round_rule *rule = ROUNDS; rule < ROUNDS + GG_COUNT(ROUNDS); rule++) {
        for (size_t first = 0; first < count; first++) {
            if (parts[first].form == GG_MINOR_FORM ||
                (parts[first].form == GG_MAJOR_FORM && rule->most_ranked == 0))
                continue;
            size_t chosen[MOST_FORMS] = {first}, found;
            do {
                found = find_alternatives(parts, count, rule, chosen);
                if (found > 0)
                    rank_set(parts, chosen, found);
            } while (found > 0 && rule->most_ranked > 0 && parts[first].form == GG_MAJOR_FORM);
        }
    }
    for (const part *ranked = parts; ranked < parts + count; ranked++) {
        for (size_t i = 0; i < ranked->count; i++) {
            gg_atom *atom = &atoms[ranked->members[i].atom];
            forms[ranked->members[i].atom] = (uint8_t)ranked->form;
            atom->weight += atom->has_own_weight ? 0 : ranked->gain;
        }
    }
}

/* Gathers the members into parts, and ranks those of each assembly. */
static void rank_members(member *members, size_t count, gg_atom *atoms, uint8_t *forms)
{
    part parts[MOST_PARTS];
    size_t part_count = 0;
    qsort(members, count, sizeof *members, by_part);
    for (size_t i = 0; i < count; i++) {
        const member *own = &members[i], *last = &members[i - (i > 0)];
        bool starts_assembly = own->assembly != last->assembly;
        bool starts_part =
            i == 0 || starts_assembly || own->group != last->group || own->share != last->share;
        if (starts_assembly || (starts_part && part_count == MOST_PARTS)) {
            rank_parts(parts, part_count, atoms, forms);
            part_count = 0;
        }
        if (starts_part)
            parts[part_count++] = (part){.members = own, .occupancy = atoms[own->atom].occupancy};
        parts[part_count - 1].count++;
    }
    rank_parts(parts, part_count, atoms, forms);
}

/* Counts the partly occupied atoms of disorder groups that are in no set yet, and lists them unless
 * `members` is NULL. Without `keeps_assemblies`, all count as one assembly. */
static size_t list_members(const gg_listing *listing, const gg_framework *framework,
                           const uint8_t *forms, bool keeps_assemblies, member *members)
{
    size_t count = 0;
    for (size_t i = 0; i < framework->atom_count; i++) {
        const gg_atom *atom = &framework->atoms[i];
        const gg_site *site = &listing->sites[atom->site];
        if (atom->occupancy == 1 || !site->group || forms[i] != GG_ONLY_FORM)
            continue;
        if (members)
            members[count] = (member){keeps_assemblies ? site->assembly : 0, site->group,
                                      (uint32_t)lround(WHOLE * atom->occupancy), (uint32_t)i};
        count++;
    }
    return count;
}

bool gg_rank_alternatives(const gg_listing *listing, gg_framework *framework, uint8_t *forms)
{
    size_t count = list_members(listing, framework, forms, true, NULL);
    if (count == 0)
        return true;
    member *members = calloc(count, sizeof *members);
    if (!members)
        return false;
    /* In PDB and mmCIF, each residue is an assembly. A second pass over the atoms that are left
     * matches them across residues. */
    for (int pass = 0; pass < (listing->follows_pdb ? 2 : 1); pass++)
        rank_members(members, list_members(listing, framework, forms, pass == 0, members),
                     framework->atoms, forms);
    free(members);
    return true;
}
