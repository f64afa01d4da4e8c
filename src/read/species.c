#include "read/species.h"

#include <string.h>

#include "base/text.h"
#include "read/scan.h"
#include "read/type_numbers.h"
#include "read/type_symbol.h"

enum { NONE = GG_NO_ELEMENT };

/* What all of a file's labels show. */
typedef struct {
    bool has_proper_case; /* some symbol is written like Zn */
    bool all_are_symbols;
    bool is_aligned; /* as the PDB format asks: " CA " is carbon, and "CA  " calcium */
    bool has_formula;
    bool is_named[GG_ELEMENT_COUNT]; /* by a symbol, or a label that can mean nothing else */
    /* A bit for each small letter that follows the element's and makes no element, as in Cb. */
    uint32_t suffixes[GG_ELEMENT_COUNT];
    const bool *in_formula;
} evidence;

/* True for the symbols that nobody uses for the element of their first letter: SI1 is never a
 * sulphur. Others, such as CA, HO and NB, are common names for C, H and N. */
static bool is_plainly_two_letters(int number)
{
    static const char *const PLAIN[] = {"Si", "Cl", "Br", "Fe", "Cu", "Ni", "Cr", "In", "Ir", "Kr",
                                        "Sr", "Sn", "Sm", "Pt", "Pr", "Bi", "Yb", "Dy", NULL};
    return gg_text_find(gg_elements[number].symbol, PLAIN) >= 0;
}

/* True if a PDB name starts in the first column of its field, which marks a two-letter element. A
 * name of four characters fills the field whatever its element, and so marks nothing. */
static bool starts_in_first_column(const gg_site *site, const char *label)
{
    return !site->is_indented && strlen(label) < 4;
}

static uint32_t suffix_bit(const gg_atom_name *name)
{
    return 1u << (name->letters[1] - 'a');
}

static evidence gather_evidence(const gg_listing *listing)
{
    evidence seen = {.all_are_symbols = true, .in_formula = listing->in_formula};
    for (int number = 1; number < GG_ELEMENT_COUNT; number++)
        seen.has_formula |= listing->in_formula[number];
    bool has_indented = false, has_flush_pair = false, has_flush_letter = false;
    for (size_t i = 0; i < listing->site_count; i++) {
        const gg_site *site = &listing->sites[i];
        if (site->number > 0)
            seen.is_named[site->number] = true;
        if (!site->label)
            continue;
        gg_atom_name name = gg_read_atom_name(listing->labels + site->label);
        if (name.one > 0 && name.two == NONE && !name.is_dummy) {
            seen.is_named[name.one] = true;
            if (gg_is_proper_case(&name))
                seen.suffixes[name.one] |= suffix_bit(&name);
        }
        bool is_flush = starts_in_first_column(site, listing->labels + site->label);
        has_indented |= site->is_indented;
        has_flush_pair |= is_flush && name.two != NONE;
        has_flush_letter |= is_flush && name.two == NONE;
        seen.has_proper_case |= name.two != NONE && gg_is_proper_case(&name);
        seen.all_are_symbols &= name.is_bare && gg_element_number(name.letters) >= 0;
    }
    seen.is_aligned = has_indented && has_flush_pair && !has_flush_letter;
    return seen;
}

/* The element of a name like Ca1, or NONE. That is calcium unless the formula or the other labels
 * say otherwise. */
static int choose_in_proper_case(const gg_atom_name *name, const evidence *seen, bool *is_guess)
{
    bool has_one = seen->in_formula[name->one],
         is_light = name->one == GG_HYDROGEN || name->one == GG_OXYGEN;
    uint32_t suffixes = seen->suffixes[name->one], own = suffix_bit(name);
    bool is_in_series = suffixes & (own << 1 | own >> 1); /* Ca and Cb, or Hd and He */
    if (seen->in_formula[name->two])
        return name->two;
    /* Ho1 and Os1 often name H and O. Na1 is sodium even if a stale formula lacks it. */
    if (has_one && (is_light || is_in_series)) {
        *is_guess = true;
        return name->one;
    }
    bool may_be_suffix = is_in_series || (is_light && suffixes != 0 && !seen->has_formula);
    return may_be_suffix && !is_plainly_two_letters(name->two) ? NONE : name->two;
}

/* The element of a name whose first letter and first two letters are both symbols, or NONE if
 * nothing settles it. gridgen-framework(5) lists these rules under ELEMENTS. */
static int choose_one_or_two(const gg_site *site, const char *label, const gg_atom_name *name,
                             const evidence *seen, bool *is_guess)
{
    bool has_one = seen->in_formula[name->one], has_two = seen->in_formula[name->two];
    if (name->two > GG_LAST_IN_CRYSTALS && !has_two)
        return name->one;
    if (gg_is_proper_case(name))
        return choose_in_proper_case(name, seen, is_guess);
    if (has_two && !has_one)
        return name->two;
    if (seen->is_aligned && (site->is_indented || starts_in_first_column(site, label)))
        return site->is_indented ? name->one : name->two;
    *is_guess = true;
    if (seen->all_are_symbols && !seen->has_proper_case && !site->is_indented &&
        (has_two || !has_one))
        return name->two;
    if (is_plainly_two_letters(name->two))
        return name->two;
    if (has_one && !has_two)
        return name->one;
    bool has_capital_suffix = seen->has_proper_case && !gg_is_lower(name->letters[1]);
    return has_capital_suffix && !has_two && seen->is_named[name->one] ? name->one : NONE;
}

/* Force fields put a word before the element, as in Mof_Zn, which is not molybdenum. */
static bool has_prefix(const char *label, const gg_atom_name *name)
{
    const char *underscore = strchr(label, '_');
    return gg_is_lower(name->letters[1]) && gg_is_lower(name->letters[2]) && underscore &&
           gg_element_number(gg_read_atom_name(underscore).letters) > 0;
}

/* The element of a label, or NONE with the reason in `err`. */
static int element_of_label(const gg_site *site, const char *label, const gg_atom_name *name,
                            const evidence *seen, bool *is_guess, gridgen_error *err)
{
    if ((name->one == NONE && name->two == NONE) || has_prefix(label, name)) {
        gg_error_set(err, "the label names no element; give the atom a type symbol or element, or "
                          "a label such as Si1");
        return NONE;
    }
    if (name->two == NONE || (site->is_group_centre && name->one == site->fallback))
        return name->one;
    int chosen =
        name->one == NONE ? name->two : choose_one_or_two(site, label, name, seen, is_guess);
    if (chosen == NONE) {
        const char *one = gg_elements[name->one].symbol, *two = gg_elements[name->two].symbol;
        gg_error_set(err,
                     "the label could be the element %s or %s; give the atom a type symbol or "
                     "element, or a label such as %s1 or %s1",
                     one, two, one, two);
    }
    return chosen;
}

/* Gives the site the element of its label, or else its fallback. */
static gridgen_status resolve_label(gg_site *site, const char *label, const evidence *seen,
                                    bool *is_guess, gridgen_error *err)
{
    gg_atom_name name = gg_read_atom_name(label);
    if (name.is_dummy && !site->fallback) {
        site->number = GG_SPECIES_DUMMY;
        return GRIDGEN_OK;
    }
    if (gg_names_water(label)) {
        gg_set_element(site, GG_HYDROGEN, &name); /* notes D, in case it proves a hydrogen */
        site->number = GG_OXYGEN;
        site->is_named_water = true;
        return GRIDGEN_OK;
    }
    *is_guess = gg_names_a_mixture(label);
    int chosen = element_of_label(site, label, &name, seen, is_guess, err);
    bool is_water = chosen == GG_TUNGSTEN && site->fallback == GG_OXYGEN;
    if (site->fallback && (chosen <= 0 || is_water || name.is_dummy))
        chosen = site->fallback;
    if (chosen == NONE)
        return site->type || (*label && !label[strspn(label, "0123456789")])
                   ? gg_species_are_numbers(err)
                   : GRIDGEN_BAD_INPUT;
    gg_set_element(site, chosen, &name);
    return GRIDGEN_OK;
}

/* Mineralogists name water W. So a tungsten becomes oxygen if its label is like OW1, Wat1, H2O1 or
 * W1O, or if the formula has oxygen but no tungsten. */
static gridgen_status tell_water_from_tungsten(gg_site *site, const char *label, bool is_by_label,
                                               const evidence *seen, bool *is_guess,
                                               gridgen_error *err)
{
    static const char *const TUNGSTATES[] = {"WO3", "WO4", "WO6", NULL};
    const gg_atom_name name = gg_read_atom_name(label);
    const bool is_listed = seen->in_formula[GG_TUNGSTEN],
               is_lacking = seen->has_formula && !is_listed;
    const bool ends_in_oxygen =
        is_by_label && !is_listed && name.one == GG_TUNGSTEN &&
        gg_is_in_either_case(label[1 + strspn(label + 1, "0123456789_")], 'o');
    if ((name.one == GG_OXYGEN && !(name.two != NONE && gg_is_proper_case(&name))) ||
        gg_names_water(label)) {
        site->number = GG_OXYGEN;
    } else if (is_lacking ? seen->in_formula[GG_OXYGEN]
                          : ends_in_oxygen && gg_text_find(label, TUNGSTATES) < 0) {
        site->number = GG_OXYGEN;
        *is_guess = true;
    } else if (is_by_label && (is_lacking || ends_in_oxygen)) {
        return gg_bad_input(err, "the label could be tungsten or water; give the atom a type "
                                 "symbol, or a label such as O1");
    }
    return GRIDGEN_OK;
}

static gridgen_status settle_site(gg_site *site, const char *label, const evidence *seen,
                                  bool *is_guess, gridgen_error *err)
{
    const bool is_by_label = site->number == GG_SPECIES_FROM_LABEL;
    if (is_by_label)
        GG_TRY(resolve_label(site, label, seen, is_guess, err));
    if (site->number == GG_TUNGSTEN)
        GG_TRY(tell_water_from_tungsten(site, label, is_by_label, seen, is_guess, err));
    if (site->lacks_position && site->number != GG_HYDROGEN && site->number != GG_SPECIES_DUMMY)
        return gg_bad_input(err, "the site lacks a coordinate; give all three, or remove its row");
    return GRIDGEN_OK;
}

/* True if settle_site may change or refuse the site. */
static bool is_unsettled(const gg_site *site)
{
    return site->number == GG_SPECIES_FROM_LABEL || site->number == GG_TUNGSTEN ||
           site->lacks_position;
}

/* A label of digits alone is a type number, unless the site has another. */
static void note_numbered_labels(gg_listing *listing)
{
    for (size_t i = 0; i < listing->site_count; i++) {
        gg_site *site = &listing->sites[i];
        size_t type;
        if (site->number == GG_SPECIES_FROM_LABEL && !site->type && !site->fallback &&
            gg_is_count(gg_site_label(listing, site), &type))
            site->type = gg_type_number(type);
    }
}

gridgen_status gg_resolve_species(gg_listing *listing, const char *types, gg_warnings *warnings,
                                  gridgen_error *err)
{
    if (types) {
        note_numbered_labels(listing);
        GG_TRY(gg_apply_types(listing, types, err));
    }
    size_t kept = 0;
    while (kept < listing->site_count && !is_unsettled(&listing->sites[kept]))
        kept++;
    if (kept == listing->site_count)
        return GRIDGEN_OK;

    evidence seen = gather_evidence(listing);
    gg_site_tally guesses = {0};
    int example = 0;
    for (size_t i = kept; i < listing->site_count; i++) {
        gg_site site = listing->sites[i];
        bool is_guess = false;
        if (settle_site(&site, gg_site_label(listing, &site), &seen, &is_guess, err) !=
            GRIDGEN_OK) {
            gg_listing_blame(listing, &site, err);
            return GRIDGEN_BAD_INPUT;
        }
        if (is_guess) {
            gg_tally_site(&guesses, listing, &site);
            example = guesses.count == 1 ? site.number : example;
        }
        if (site.number == GG_SPECIES_DUMMY || site.lacks_position)
            gg_tally_site(&listing->placeholders, listing, &site);
        else
            listing->sites[kept++] = site;
    }
    listing->site_count = kept;
    if (guesses.count > 0)
        gg_warn(warnings,
                "judged the element of %zu site%s from the label alone, such as %s as %s; check "
                "the formula",
                guesses.count, gg_plural(guesses.count), guesses.first,
                gg_elements[example].symbol);
    return GRIDGEN_OK;
}
