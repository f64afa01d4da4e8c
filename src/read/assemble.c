#include "read/assemble.h"

#include <stdlib.h>

#include "base/text.h"
#include "crystal/charges.h"
#include "read/disorder.h"
#include "read/expand.h"
#include "read/guests.h"
#include "read/missing_angles.h"
#include "read/occupancies.h"
#include "read/operators.h"
#include "read/overlaps.h"
#include "read/site_radii.h"
#include "read/species.h"
#include "read/symmetry_fit.h"

/* If a file states this many times the density of its atoms, they are only part of the cell. */
static const double SUSPECT_DENSITY_RATIO = 1.8;

typedef struct {
    gg_listing *listing;
    const gg_read_options *options;
    gg_framework *framework;
    gg_warnings *warnings;
    gg_site_tally empty;
    gg_loss merged, under_min_occupancy, guests;
    gg_fragments fragments;
    bool *is_mostly_absent, *is_dropped; /* owned; one for each atom */
} assembler;

static const char *name_of(const assembler *work, size_t atom, char name[GG_SITE_NAME_SIZE])
{
    const gg_site *site = &work->listing->sites[work->framework->atoms[atom].site];
    return gg_site_name(work->listing, site, name);
}

static void make_fractional(gg_listing *listing)
{
    gg_matrix inverse = gg_matrix_inverse(&listing->cell);
    for (gg_site *site = listing->sites; site < listing->sites + listing->site_count; site++) {
        if (site->is_cartesian)
            gg_transform(site->position, &inverse, site->position);
        site->is_cartesian = false;
    }
}

/* Leaves each site with its element, occupancy, radius and fractional position, and the listing
 * with its operators. A radius that the table lacks is NaN, since the site may yet be dropped. */
static gridgen_status complete_listing(assembler *work, gridgen_error *err)
{
    gg_listing *listing = work->listing;
    gg_provenance *provenance = &work->framework->provenance;
    GG_TRY(gg_fill_missing_angles(listing, work->warnings, err));
    GG_TRY(gg_resolve_species(listing, work->options->types, work->warnings, err));
    provenance->site_count = listing->site_count + listing->placeholders.count;
    if (listing->site_count == 0)
        return gg_bad_input(
            err, "there are no atoms%s; list at least one",
            provenance->site_count > 0 ? ", only dummies and sites without coordinates" : "");
    gg_settle_occupancies(listing, &work->empty, work->warnings);
    if (listing->way_to_cartesian)
        GG_TRY(gg_listing_check_fractions(listing, err));
    make_fractional(listing);
    GG_TRY(gg_settle_operators(listing, provenance, work->warnings, err));
    GG_TRY(gg_tell_water_from_hydrogen(listing, err));
    gg_give_radii(listing, work->options->radii, work->warnings);
    return GRIDGEN_OK;
}

/* For a file without symmetry, whose stated density may show that it has lost its symmetry. */
static gridgen_status check_density(const assembler *work, gridgen_error *err)
{
    double stated = work->listing->density, found = gg_framework_density(work->framework);
    if (!(stated >= SUSPECT_DENSITY_RATIO * found))
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "no symmetry is given, but the file's density of %g g/cm³ is %.1f times "
                        "its atoms'; give `space_group` (P1 if every atom is listed)",
                        stated, stated / found);
}

static void warn_of_missing_hydrogen(const assembler *work)
{
    const gg_listing *listing = work->listing;
    if (!listing->formula_has_hydrogen)
        return;
    for (size_t i = 0; i < listing->site_count; i++)
        if (listing->sites[i].number == GG_HYDROGEN)
            return;
    gg_warn(work->warnings, "the formula has hydrogen, but no site does, so pores may come out "
                            "too wide and the density too low");
}

/* Drops the marked atoms, and clears the marks. */
static void drop_atoms(assembler *work, gg_loss *loss)
{
    gg_framework *framework = work->framework;
    size_t kept = 0;
    for (size_t i = 0; i < framework->atom_count; i++) {
        const gg_atom *atom = &framework->atoms[i];
        if (work->is_dropped[i]) {
            gg_tally_site(&loss->tally, work->listing, &work->listing->sites[atom->site]);
            loss->mass += atom->mass;
        } else if (kept++ != i) {
            framework->atoms[kept - 1] = *atom;
        }
        work->is_dropped[i] = false;
    }
    framework->atom_count = kept;
}

/* The atoms of one site are consecutive. */
static size_t count_sites_with_atoms(const gg_framework *framework)
{
    size_t count = 0;
    for (size_t i = 0; i < framework->atom_count; i++)
        count += i == 0 || framework->atoms[i].site != framework->atoms[i - 1].site;
    return count;
}

static gridgen_status apply_min_occupancy(assembler *work, gridgen_error *err)
{
    gg_framework *framework = work->framework;
    const double least = work->options->min_occupancy;
    for (size_t i = 0; i < framework->atom_count; i++)
        work->is_dropped[i] = framework->atoms[i].occupancy < least;
    drop_atoms(work, &work->under_min_occupancy);
    if (framework->atom_count == 0)
        return gg_bad_input(err, "no atom has an occupancy of %g or more; lower `min_occupancy`",
                            least);
    return GRIDGEN_OK;
}

/* Takes the message in `err` as an error, or as a warning if the caller is lenient. */
static gridgen_status refuse_or_warn(const assembler *work, gridgen_error *err)
{
    if (!work->options->is_lenient)
        return GRIDGEN_BAD_INPUT;
    gg_error_to_warning(err, work->warnings);
    return GRIDGEN_OK;
}

static void let_all_block(gg_framework *framework)
{
    for (gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count;
         atom++) {
        atom->blocks = true;
        atom->weight = atom->occupancy;
        atom->has_own_weight = false;
    }
}

/* For atoms that are too crowded for the neighbour search: undoes any rules on disorder, so that
 * each blocks with its listed mass. */
static gridgen_status take_heap_as_listed(assembler *work, gridgen_error *err)
{
    gg_framework *framework = work->framework;
    let_all_block(framework);
    for (gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count;
         atom++) {
        const gg_site *site = &work->listing->sites[atom->site];
        atom->has_own_blocks = false;
        atom->mass = atom->has_own_mass ? atom->mass : gg_site_mass(site, atom->occupancy);
    }
    framework->provenance.dimensionality = -1;
    work->fragments.shortest_bond = work->fragments.shortest_heavy_bond = 0;
    if (work->options->disorder == GG_DISORDER_ALL && work->options->solvent != GG_SOLVENT_REMOVE)
        return GRIDGEN_OK;
    gg_error_set(err,
                 "thousands of atoms overlap in a heap, too dense to find their bonds; check "
                 "the coordinates and their units, or give `disorder=all` and keep any solvent");
    return refuse_or_warn(work, err);
}

/* The rules that need a neighbour search: those on disorder, doubled atoms and guests. */
static gridgen_status apply_bond_rules(assembler *work, gridgen_error *err)
{
    gg_framework *framework = work->framework;
    gg_search_outcome outcome = gg_find_fragments(framework, &work->fragments);
    if (work->options->disorder == GG_DISORDER_ALL) {
        let_all_block(framework);
    } else {
        if (outcome == GG_SEARCH_DONE)
            outcome = gg_keep_major_form(work->listing, framework, work->is_mostly_absent);
        if (outcome == GG_SEARCH_DONE && work->fragments.shortest_heavy_bond < GG_DOUBLING_DISTANCE)
            outcome = gg_share_doubled_atoms(work->listing, framework);
    }
    if (outcome == GG_SEARCH_OUT_OF_MEMORY)
        return gg_out_of_memory(err);
    if (outcome == GG_SEARCH_TOO_CROWDED)
        return take_heap_as_listed(work, err);
    GG_TRY(gg_settle_guests(work->listing, work->options, framework, work->fragments.nodes,
                            work->is_mostly_absent, work->is_dropped, work->warnings, err));
    drop_atoms(work, &work->guests);
    return GRIDGEN_OK;
}

/* Refuses an atom without a radius, and a cell in which nothing blocks. Also counts the radii that
 * labels gave. */
static gridgen_status check_atoms(const assembler *work, gridgen_error *err)
{
    bool any_blocks = false;
    for (size_t i = 0; i < work->framework->atom_count; i++) {
        const gg_atom *atom = &work->framework->atoms[i];
        any_blocks |= atom->blocks;
        work->framework->provenance.sized_by_label +=
            work->listing->sites[atom->site].is_sized_by_label;
        if (isnan(atom->radius)) {
            const char *symbol = gg_elements[atom->number].symbol;
            gg_error_set(err, "the element %s has no radius; give `radius=%s=R`", symbol, symbol);
            gg_listing_blame(work->listing, &work->listing->sites[atom->site], err);
            return GRIDGEN_BAD_INPUT;
        }
    }
    return any_blocks ? GRIDGEN_OK
                      : gg_bad_input(err, "no atom blocks; let one, or give `disorder=all`");
}

/* `*before` is the cell's mass before this loss, and becomes that after it. */
static void warn_of_loss(const assembler *work, const gg_loss *loss, const char *verb,
                         const char *noun, const char *reason, double *before)
{
    const gg_matrix *cell = &work->framework->cell;
    const double after = fmax(0, *before - loss->mass);
    if (loss->tally.count > 0)
        gg_warn(work->warnings,
                "%s %zu %s%s %s, such as %s; the density was %.4f g/cm³ and is %.4f", verb,
                loss->tally.count, noun, gg_plural(loss->tally.count), reason, loss->tally.first,
                gg_density_of(*before, cell), gg_density_of(after, cell));
    *before = after;
}

static void warn_of_losses(const assembler *work)
{
    double mass = gg_framework_mass(work->framework) + work->merged.mass +
                  work->under_min_occupancy.mass + work->guests.mass;
    warn_of_loss(work, &work->merged, "merged", "duplicate atom",
                 "closer than 0.05 Å to one of the same element", &mass);
    warn_of_loss(work, &(gg_loss){.tally = work->listing->placeholders}, "dropped", "site",
                 "without coordinates or flagged as dummy", &mass);
    warn_of_loss(work, &(gg_loss){.tally = work->empty}, "dropped", "site",
                 "with an occupancy of 0 or less", &mass);
    warn_of_loss(work, &work->under_min_occupancy, "dropped", "atom",
                 "with an occupancy under `min_occupancy`", &mass);
    warn_of_loss(work, &work->guests, "dropped", "atom", "of guests", &mass);
}

static void warn_of_partial_atoms(const assembler *work)
{
    gg_framework *framework = work->framework;
    gg_site_tally partial = {0}, minor = {0};
    for (const gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count;
         atom++) {
        if (atom->occupancy < 1)
            gg_tally_site(&partial, work->listing, &work->listing->sites[atom->site]);
        if (!atom->blocks)
            gg_tally_site(&minor, work->listing, &work->listing->sites[atom->site]);
    }
    framework->provenance.partial = partial.count;
    if (partial.count > 0)
        gg_warn(work->warnings,
                "kept %zu atom%s with partial occupancy, such as %s; `min_occupancy` drops those "
                "below it",
                partial.count, gg_plural(partial.count), partial.first);
    if (minor.count > 0)
        gg_warn(work->warnings,
                "gave no space to %zu atom%s of the less likely forms, such as %s; with "
                "`disorder=all` every atom blocks",
                minor.count, gg_plural(minor.count), minor.first);
}

/* Warns of the mass that doubled atoms lose by sharing it. Losing over a third of the cell's is an
 * error. */
static gridgen_status check_shared_mass(const assembler *work, const gg_overlaps *doubled,
                                        gridgen_error *err)
{
    gg_framework *framework = work->framework;
    double kept = gg_framework_mass(framework), listed = 0;
    for (const gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count;
         atom++) {
        const gg_site *site = &work->listing->sites[atom->site];
        listed +=
            atom->occupancy == 1 && !site->has_own_blocks ? gg_site_mass(site, 1) : atom->mass;
    }
    if (!(kept < listed * (1 - 1e-9)))
        return GRIDGEN_OK;
    char names[2][GG_SITE_NAME_SIZE];
    gg_error_set(err,
                 "%zu full atoms lie under %g Å apart, such as %s and %s; sharing one atom's mass "
                 "takes the density from %.4f to %.4f g/cm³",
                 doubled->count, GG_DOUBLING_DISTANCE, name_of(work, doubled->pair[0], names[0]),
                 name_of(work, doubled->pair[1], names[1]), gg_density_of(listed, &framework->cell),
                 gg_density_of(kept, &framework->cell));
    if (3 * kept >= 2 * listed * (1 - 1e-9)) {
        gg_error_to_warning(err, work->warnings);
        return GRIDGEN_OK;
    }
    const gridgen_error facts = *err;
    gg_error_set(err,
                 "%s. With so much overlap the file is broken: check for lost occupancies, "
                 "symmetry applied to a full cell, or fractions given as Å; `disorder=all` takes "
                 "it as listed",
                 facts.message);
    return refuse_or_warn(work, err);
}

/* Skips the search where the shortest bond shows that nothing overlaps, as in most structures. X
 * has no bonds, so it always needs the search. */
static gridgen_status count_overlaps(assembler *work, gridgen_error *err)
{
    gg_framework *framework = work->framework;
    gg_overlaps close = {0}, doubled = {0};
    char names[2][GG_SITE_NAME_SIZE];
    bool has_x = false;
    for (size_t i = 0; i < framework->atom_count; i++)
        has_x |= framework->atoms[i].number == 0;
    if (has_x || work->fragments.shortest_bond < GG_OVERLAP_DISTANCE)
        GG_TRY(gg_count_overlaps(framework, GG_OVERLAP_DISTANCE, false, &close, err));
    if (has_x || work->fragments.shortest_heavy_bond < GG_DOUBLING_DISTANCE)
        GG_TRY(gg_count_overlaps(framework, GG_DOUBLING_DISTANCE, true, &doubled, err));
    framework->provenance.overlapping = close.count;
    framework->provenance.overlaps = doubled.count;
    if (close.count > 0)
        gg_warn(work->warnings, "%zu atoms overlap, under %g Å apart, such as %s and %s",
                close.count, GG_OVERLAP_DISTANCE, name_of(work, close.pair[0], names[0]),
                name_of(work, close.pair[1], names[1]));
    return doubled.count > 0 ? check_shared_mass(work, &doubled, err) : GRIDGEN_OK;
}

/* Gives the atoms that the default rules on disorder would change their own `blocks`, so that a
 * written file reads back the same. */
static void mark_as_listed(gg_framework *framework)
{
    for (gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count; atom++)
        atom->has_own_blocks = atom->occupancy < 1 || framework->provenance.overlaps > 0;
}

/* Charges that are all 0 count as not given. */
static void note_charges(const assembler *work)
{
    gg_framework *framework = work->framework;
    for (const gg_atom *atom = framework->atoms; atom < framework->atoms + framework->atom_count;
         atom++)
        framework->has_charges |= atom->charge != 0 && work->listing->sites[atom->site].has_charge;
}

static gridgen_status assemble(assembler *work, gridgen_error *err)
{
    gg_listing *listing = work->listing;
    gg_framework *framework = work->framework;
    gg_provenance *provenance = &framework->provenance;
    if (work->options->cell && !listing->has_users_cell)
        gg_warn(work->warnings,
                "ignored `cell`, since the structure has a periodic cell of its own");
    GG_TRY(gg_override_symmetry(listing, work->options->space_group, work->warnings, err));
    const bool has_symmetry = listing->operator_count > 0 || gg_group_names_first(&listing->group);
    GG_TRY(complete_listing(work, err));
    warn_of_missing_hydrogen(work);

    framework->cell = listing->cell;
    GG_TRY(gg_expand_sites(listing, framework, &work->merged, err));
    if (!has_symmetry)
        GG_TRY(check_density(work, err));
    const size_t expanded_sites = count_sites_with_atoms(framework);
    work->is_mostly_absent = calloc(framework->atom_count, sizeof *work->is_mostly_absent);
    work->is_dropped = calloc(framework->atom_count, sizeof *work->is_dropped);
    if (!work->is_mostly_absent || !work->is_dropped)
        return gg_out_of_memory(err);
    GG_TRY(apply_min_occupancy(work, err));
    GG_TRY(apply_bond_rules(work, err));
    GG_TRY(check_atoms(work, err));

    provenance->merged = work->merged.tally.count;
    provenance->dropped = listing->placeholders.count + work->empty.count + expanded_sites -
                          count_sites_with_atoms(framework);
    warn_of_losses(work);
    warn_of_partial_atoms(work);
    GG_TRY(count_overlaps(work, err));
    if (work->options->disorder == GG_DISORDER_ALL)
        mark_as_listed(framework);
    note_charges(work);
    return GRIDGEN_OK;
}

gridgen_status gg_assemble(gg_listing *listing, const gg_read_options *options,
                           gg_framework *framework, gg_warnings *warnings, gridgen_error *err)
{
    assembler work = {
        .listing = listing, .options = options, .framework = framework, .warnings = warnings};
    gridgen_status status = assemble(&work, err);
    free(work.fragments.nodes);
    free(work.is_mostly_absent);
    free(work.is_dropped);
    framework->name = listing->name;
    framework->source = listing->source;
    framework->labels = listing->labels;
    listing->name = listing->source = listing->labels = NULL;
    if (status == GRIDGEN_OK && options->is_lenient)
        gg_warn_of_charges(framework, warnings);
    return status;
}
