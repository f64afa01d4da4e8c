#include "read/symmetry_fit.h"

#include "crystal/neighbours.h"
#include "read/expand.h"

static const double LONGEST_OH_BOND = 1.2; /* Å */

/* Enough copies to tell what share of them collides. */
enum { SAMPLE = 4096 };

/* True if one of the operators takes the site to within the merging distance of `frac`. */
static bool has_copy_at(const gg_listing *listing, const gg_site *site, const gg_operator *ops,
                        size_t count, const double frac[3])
{
    for (size_t i = 0; i < count; i++) {
        double offset[3];
        gg_operator_apply(&ops[i], site->position, offset);
        for (int k = 0; k < 3; k++)
            offset[k] = offset[k] - frac[k] - rint(offset[k] - frac[k]);
        gg_transform(offset, &listing->cell, offset);
        if (gg_length(offset) < GG_MERGE_DISTANCE)
            return true;
    }
    return false;
}

static const double *pick_full(const void *sites, size_t index)
{
    const gg_site *site = (const gg_site *)sites + index;
    return site->occupancy == 1 && !site->is_named_water ? site->position : NULL;
}

typedef struct {
    const gg_site *sites, *copied;
    bool is_hit;
} copy_search;

/* A hydrogen and another element do not count, since a bond between them is about that short. */
static void note_collision(void *context, const gg_neighbour *neighbour)
{
    copy_search *search = context;
    const gg_site *other = &search->sites[neighbour->id];
    search->is_hit |= other != search->copied &&
                      (other->number == GG_HYDROGEN) == (search->copied->number == GG_HYDROGEN);
}

static void try_copies(const gg_listing *listing, const gg_site *site, const gg_space_group *added,
                       gg_neighbours *full_sites, gg_collisions *found)
{
    for (size_t i = 0; i < added->count; i++) {
        double frac[3];
        copy_search search = {.sites = listing->sites, .copied = site};
        gg_operator_apply(&added->operators[i], site->position, frac);
        gg_neighbours_visit(full_sites, frac, GG_DOUBLING_DISTANCE, note_collision, &search);
        found->tried++;
        bool collides = full_sites->is_too_crowded ||
                        (search.is_hit && !has_copy_at(listing, site, listing->operators,
                                                       listing->operator_count, frac));
        if (collides && found->colliding++ == 0)
            gg_site_name(listing, site, found->first);
    }
}

gridgen_status gg_find_collisions(const gg_listing *listing, const gg_space_group *group,
                                  gg_collisions *found, gridgen_error *err)
{
    *found = (gg_collisions){0};
    gg_space_group added;
    added.count = 0;
    for (size_t i = 0; i < group->count; i++)
        if (!gg_operators_contain(listing->operators, listing->operator_count,
                                  &group->operators[i]))
            added.operators[added.count++] = group->operators[i];

    gg_neighbours full_sites;
    bool has_memory = gg_neighbours_build(&full_sites, &listing->cell, listing->sites,
                                          listing->site_count, pick_full);
    /* More copies than the limit on atoms would be refused anyway. */
    for (uint32_t n = 0;
         n < full_sites.count && found->tried < (found->colliding ? SAMPLE : GG_MAX_ATOMS); n++)
        try_copies(listing, &listing->sites[full_sites.points[n].id], &added, &full_sites, found);
    gg_neighbours_finish(&full_sites, has_memory);
    return has_memory ? GRIDGEN_OK : gg_out_of_memory(err);
}

/* True if `cover` makes every copy of the site that `covered` makes. */
static bool covers(const gg_listing *listing, const gg_site *site, const gg_space_group *cover,
                   const gg_space_group *covered)
{
    for (size_t i = 0; i < covered->count; i++) {
        double frac[3];
        gg_operator_apply(&covered->operators[i], site->position, frac);
        if (!has_copy_at(listing, site, cover->operators, cover->count, frac))
            return false;
    }
    return true;
}

bool gg_settings_give_same_atoms(const gg_listing *listing, const gg_space_group *first,
                                 const gg_space_group *second)
{
    for (size_t i = 0; i < listing->site_count; i++)
        if (!covers(listing, &listing->sites[i], first, second) ||
            !covers(listing, &listing->sites[i], second, first))
            return false;
    return true;
}

static const double *pick_oxygen(const void *sites, size_t index)
{
    const gg_site *site = (const gg_site *)sites + index;
    return site->number == GG_OXYGEN && !site->is_named_water ? site->position : NULL;
}

static void note_any(void *is_found, const gg_neighbour *neighbour)
{
    (void)neighbour;
    *(bool *)is_found = true;
}

gridgen_status gg_tell_water_from_hydrogen(gg_listing *listing, gridgen_error *err)
{
    size_t first = 0;
    while (first < listing->site_count && !listing->sites[first].is_named_water)
        first++;
    if (first == listing->site_count)
        return GRIDGEN_OK;

    gg_neighbours oxygens;
    bool has_memory = gg_neighbours_build(&oxygens, &listing->cell, listing->sites,
                                          listing->site_count, pick_oxygen);
    for (size_t i = first; has_memory && i < listing->site_count; i++) {
        gg_site *site = &listing->sites[i];
        bool is_bonded = false;
        for (size_t n = 0; site->is_named_water && !is_bonded && n < listing->operator_count; n++) {
            double frac[3];
            gg_operator_apply(&listing->operators[n], site->position, frac);
            gg_neighbours_visit(&oxygens, frac, LONGEST_OH_BOND, note_any, &is_bonded);
        }
        if (is_bonded)
            site->number = GG_HYDROGEN;
    }
    if (gg_neighbours_finish(&oxygens, has_memory) == GG_SEARCH_TOO_CROWDED)
        return gg_bad_input(err, "the oxygens are too crowded to tell whether sites named H2O are "
                                 "water or hydrogen; give those a type symbol");
    return has_memory ? GRIDGEN_OK : gg_out_of_memory(err);
}
