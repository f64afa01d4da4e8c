#include "read/expand.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "read/nearby.h"

/* Å. Copies of a site on a special position fall this close when it is given to four decimals.
 * That is how symmetry works, and merging them deserves no warning. */
static const double SAME_PLACE = 0.005;

/* How many places are located before the first is searched, to hide the wait for memory. */
enum { BATCH = 32 };

/* What is known of a kept atom, for the images that fall on it. */
typedef struct {
    uint32_t op;           /* the index of the operator that made it */
    uint32_t counted_site; /* from 1: the last site that was counted as merging into it */
} atom_origin;

typedef struct {
    const gg_listing *listing;
    gg_framework *framework;
    gg_nearby kept;
    atom_origin *origins;
    gg_loss *merged;
} expansion;

typedef struct {
    double frac[3];
    gg_nearby_point place;
    uint32_t site, op;
} site_image;

/* Only atoms of one kind merge: the same element and radius. The atomic number takes the place of
 * the radius's lowest seven bits. */
static uint64_t kind_of(const gg_site *site)
{
    double radius = fabs(site->radius);
    uint64_t bits;
    memcpy(&bits, &radius, sizeof bits);
    return (bits & ~(uint64_t)0x7F) | (uint64_t)site->number;
}

/* For two sites that coincide in the crystal: true if they are listed in different cells. */
static bool are_lattice_translates(const gg_site *a, const gg_site *b)
{
    for (int k = 0; k < 3; k++)
        if (fabs(a->position[k] - b->position[k]) > 0.5)
            return true;
    return false;
}

double gg_site_mass(const gg_site *site, double occupancy)
{
    if (site->has_own_mass)
        return site->is_mass_weighted ? site->mass : occupancy * site->mass;
    bool is_deuterium = site->is_deuterium && site->number == GG_HYDROGEN;
    return occupancy * ((is_deuterium ? GG_DEUTERIUM_MASS : gg_elements[site->number].mass) +
                        site->hydrogens * gg_elements[GG_HYDROGEN].mass);
}

static double charge_of(const gg_site *site)
{
    return site->has_charge && isfinite(site->charge) ? site->charge : NAN;
}

/* True if the image adds its occupancy to the atom that it falls on. Two sites listed at one place
 * do, as Fe(II) and Fe(III), and so do two disorder groups. A symmetry copy only repeats its site,
 * except in PDB and mmCIF. */
static bool adds_occupancy(const expansion *work, const site_image *image, gg_nearby_hit hit)
{
    const atom_origin *earlier = &work->origins[hit.point];
    const gg_site *sites = work->listing->sites, *site = &sites[image->site];
    const gg_site *first = &sites[work->framework->atoms[hit.point].site];
    if (site->group && first->group && site->group != first->group &&
        earlier->counted_site != image->site + 1)
        return true;
    if (earlier->op == image->op)
        return !are_lattice_translates(site, first);
    return work->listing->follows_pdb;
}

static void merge(expansion *work, const site_image *image, gg_nearby_hit hit)
{
    atom_origin *earlier = &work->origins[hit.point];
    gg_atom *atom = &work->framework->atoms[hit.point];
    const gg_site *site = &work->listing->sites[image->site];
    const double before = atom->mass, brought = gg_site_mass(site, site->occupancy);
    if (adds_occupancy(work, image, hit)) {
        const double sum = atom->occupancy + site->occupancy;
        atom->charge += (charge_of(site) - atom->charge) * (site->occupancy / sum);
        atom->occupancy = sum < 1 - 1e-9 ? sum : 1;
        atom->mass = atom->occupancy * ((before + brought) / sum);
    } else if (site->occupancy > atom->occupancy) {
        atom->occupancy = site->occupancy;
        atom->mass = brought;
        atom->charge = charge_of(site);
    }
    atom->blocks |= !site->has_own_blocks || site->blocks;

    bool is_own_copy = atom->site == image->site;
    if ((!is_own_copy || hit.distance > SAME_PLACE) && earlier->counted_site != image->site + 1) {
        earlier->counted_site = image->site + 1;
        gg_tally_site(&work->merged->tally, work->listing, site);
        work->merged->mass += before + brought - atom->mass;
    }
}

/* Sets the atom's final mass and weight, after all merging. A mass that only rounding parts from
 * the site's own becomes that. */
static void finish_mass_and_weight(gg_atom *atom, const gg_site *site)
{
    const double listed = gg_site_mass(site, atom->occupancy);
    if (fabs(atom->mass - listed) <= 1e-12 * listed)
        atom->mass = listed;
    atom->has_own_mass = atom->mass != atom->occupancy * gg_elements[atom->number].mass;
    atom->has_own_weight = site->has_own_weight;
    atom->weight = site->has_own_weight ? site->weight : atom->occupancy;
}

static gridgen_status place_image(expansion *work, const site_image *image, gridgen_error *err)
{
    gg_nearby_hit hits[GG_NEARBY_MOST_HITS];
    if (gg_nearby_find(&work->kept, &image->place, hits) > 0) {
        merge(work, image, hits[0]);
        return GRIDGEN_OK;
    }
    size_t index = work->framework->atom_count;
    GG_TRY(gg_check_atom_count(index + 1, err));
    const gg_site *site = &work->listing->sites[image->site];
    gg_nearby_add(&work->kept, &image->place);
    work->origins[index] = (atom_origin){.op = image->op};
    work->framework->atoms[index] = (gg_atom){
        .frac = {image->frac[0], image->frac[1], image->frac[2]},
        .radius = site->radius,
        .occupancy = site->occupancy,
        .number = site->number,
        .label = site->label,
        .blocks = !site->has_own_blocks || site->blocks,
        .has_own_blocks = site->has_own_blocks,
        .mass = gg_site_mass(site, site->occupancy),
        .charge = charge_of(site),
        .site = image->site,
        .has_own_radius = site->has_own_radius,
    };
    work->framework->atom_count++;
    return GRIDGEN_OK;
}

static gridgen_status place_all_images(expansion *work, gridgen_error *err)
{
    const gg_listing *listing = work->listing;
    uint32_t site = 0, op = 0;
    while (site < listing->site_count) {
        site_image batch[BATCH];
        size_t count = 0;
        for (; count < BATCH && site < listing->site_count; count++) {
            site_image *image = &batch[count];
            gg_operator_apply(&listing->operators[op], listing->sites[site].position, image->frac);
            for (int k = 0; k < 3; k++)
                image->frac[k] = gg_wrap(image->frac[k]);
            image->place =
                gg_nearby_locate(&work->kept, image->frac, kind_of(&listing->sites[site]));
            image->site = site;
            image->op = op;
            if (++op == listing->operator_count) {
                op = 0;
                site++;
            }
        }
        for (size_t i = 0; i < count; i++)
            GG_TRY(place_image(work, &batch[i], err));
    }
    gg_atom *atoms = work->framework->atoms;
    for (size_t i = 0; i < work->framework->atom_count; i++)
        finish_mass_and_weight(&atoms[i], &listing->sites[atoms[i].site]);
    return GRIDGEN_OK;
}

gridgen_status gg_expand_sites(const gg_listing *listing, gg_framework *framework, gg_loss *merged,
                               gridgen_error *err)
{
    size_t images = listing->site_count * listing->operator_count;
    size_t capacity = images < GG_MAX_ATOMS ? images : GG_MAX_ATOMS;
    expansion work = {.listing = listing, .framework = framework, .merged = merged};
    bool has_memory = gg_nearby_init(&work.kept, &listing->cell, GG_MERGE_DISTANCE, capacity);
    work.origins = calloc(capacity, sizeof *work.origins);
    framework->atoms = reallocarray(NULL, capacity, sizeof *framework->atoms);
    gridgen_status status = has_memory && work.origins && framework->atoms
                                ? place_all_images(&work, err)
                                : gg_out_of_memory(err);
    gg_nearby_free(&work.kept);
    free(work.origins);
    return status;
}
