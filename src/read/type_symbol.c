#include "read/type_symbol.h"

#include <string.h>

#include "base/text.h"
#include "crystal/radii.h"
#include "read/scan.h"

enum { NONE = GG_NO_ELEMENT };

/* The central atom of a group such as CH3, OH, ClO4 or HPO4, or NONE if the symbol is no such
 * formula. Force fields' types such as HO and OS are none. */
static int centre_of_group(const char *symbol)
{
    static const char *const WITHOUT_COUNT[] = {"OH", "CN", "CH", "NH", "SH", "SCN", "NCS", NULL};
    int centre = NONE, elements = 0;
    bool has_count = false;
    const char *c = symbol;
    for (; gg_is_letter(*c) && !gg_is_lower(*c); elements++) {
        const char letters[] = {c[0], (char)(gg_is_lower(c[1]) ? c[1] : '\0'), '\0'};
        const int number = gg_element_number(letters);
        if (number <= 0 || (centre > GG_HYDROGEN && (letters[1] || !strchr("HDCNOFS", *c))))
            return NONE;
        centre = centre > GG_HYDROGEN ? centre : number;
        c += strlen(letters);
        has_count |= *c >= '2' && *c <= '6';
        c += strspn(c, "0123456789");
    }
    const gg_atom_name name = gg_read_atom_name(symbol);
    return elements > 1 && !gg_is_letter(*c) &&
                   (has_count || gg_text_find(name.letters, WITHOUT_COUNT) >= 0)
               ? centre
               : NONE;
}

/* True if the symbol names a group, so that the label decides the element. The group's central atom
 * becomes the site's fallback, unless the letters are also an element, as CO is. */
static bool take_group(const char *symbol, const gg_atom_name *name, gg_site *site)
{
    static const char *const ALSO_ELEMENTS[] = {"CO", "PO", "CF", NULL};
    const int centre = name->letters[1] || gg_is_digit(symbol[1]) ? centre_of_group(symbol) : NONE;
    const bool is_also_element =
        name->two != NONE && name->two <= GG_LAST_IN_CRYSTALS && !name->letters[2];
    if (centre == NONE || (is_also_element &&
                           (gg_text_find(name->letters, ALSO_ELEMENTS) < 0 || strchr(symbol, '+'))))
        return false;
    site->is_group_centre = !is_also_element;
    site->fallback = is_also_element ? 0 : (uint8_t)centre;
    return true;
}

void gg_set_element(gg_site *site, int number, const gg_atom_name *name)
{
    site->number = (int16_t)number;
    site->is_deuterium = number == GG_HYDROGEN && gg_is_in_either_case(name->letters[0], 'd');
}

gridgen_status gg_species_of_symbol(const char *symbol, gg_site *site, gridgen_error *err)
{
    gg_atom_name name = gg_read_atom_name(symbol);
    size_t type;
    site->number = GG_SPECIES_FROM_LABEL;
    site->type_key = gg_label_key(symbol);
    if (gg_is_count(symbol, &type)) {
        site->type = gg_type_number(type);
        return GRIDGEN_OK;
    }
    if (gg_names_a_mixture(symbol))
        return gg_bad_input(
            err,
            "\"%.40s\" names several elements; list the site once for each, with its occupancy",
            symbol);
    if (name.is_dummy)
        site->number = GG_SPECIES_DUMMY;
    else if (name.one == NONE && name.two == NONE)
        return gg_not_an_element(symbol, err);
    else if (take_group(symbol, &name, site) || gg_names_water(symbol))
        return GRIDGEN_OK;
    else if (name.two == NONE || name.one == NONE)
        gg_set_element(site, name.two == NONE ? name.one : name.two, &name);
    else if (name.two > GG_LAST_IN_CRYSTALS && !gg_is_proper_case(&name))
        gg_set_element(site, name.one, &name); /* NO, HS */
    else if (name.letters[2] == '\0' || gg_is_proper_case(&name))
        gg_set_element(site, name.two, &name);
    return GRIDGEN_OK;
}

typedef struct {
    char name[32];
    double share;
} species_share;

/* A share has a decimal point, which tells it from a charge or a count. */
static const char *scan_share(const char *text, double *share)
{
    const char *end = gg_scan_number(text, share);
    return end && *text != '+' && *share >= 0 && memchr(text, '.', (size_t)(end - text)) ? end
                                                                                         : NULL;
}

/* Reads "0.8Si" or "Si0.8", and returns where the next one starts, or NULL. */
static const char *scan_species_share(const char *text, species_share *found)
{
    const bool leads = !gg_is_letter(*text);
    const char *name = leads ? scan_share(text, &found->share) : text;
    if (!name || !gg_is_letter(*(name = gg_skip_blanks(name))))
        return NULL;
    const char *end = name;
    double next;
    while (leads ? *end && !(*end == '+' && scan_share(gg_skip_blanks(end + 1), &next))
                 : gg_is_letter(*end))
        end++;
    snprintf(found->name, sizeof found->name, "%.*s", (int)(end - name), name);
    gg_trim(found->name);
    end = leads ? end : scan_share(end, &found->share);
    return end ? end + strspn(end, leads ? "+ \t" : " \t,/") : NULL;
}

/* NaN unless the symbol is nothing but shares. */
static double sum_shares(const char *symbol)
{
    double sum = 0;
    for (species_share each; *symbol; sum += each.share)
        if (!(symbol = scan_species_share(symbol, &each)))
            return NAN;
    return sum;
}

bool gg_gives_shares(const char *symbol)
{
    return (!gg_is_letter(*symbol) || gg_names_a_mixture(symbol)) && sum_shares(symbol) > 0;
}

/* Shares that add up to 1 divide the site's occupancy. Others are occupancies themselves. */
gridgen_status gg_list_shares(const char *symbol, const gg_site *site, const char *label,
                              gg_listing *listing, gridgen_error *err)
{
    const double rounding = 0.02, sum = sum_shares(symbol);
    const double occupancy = site->occupancy < 1 ? site->occupancy : 1;
    const bool is_whole = fabs(sum - 1) <= rounding;
    if (!is_whole && (sum > 1 || (occupancy < 1 && fabs(sum - occupancy) > rounding)))
        return gg_bad_input(err,
                            "the shares in \"%.40s\" add up to %g, on a site with an occupancy of "
                            "%g; list the site once for each element, with its occupancy",
                            symbol, sum, occupancy);
    for (species_share each; *symbol && (symbol = scan_species_share(symbol, &each));) {
        gg_site part = *site;
        part.occupancy = each.share * (is_whole ? occupancy : 1);
        GG_TRY(gg_species_of_symbol(each.name, &part, err));
        GG_TRY(gg_listing_add_site(listing, &part, part.number < 0 ? each.name : label, err));
    }
    return GRIDGEN_OK;
}

void gg_note_formula(const char *formula, bool in_formula[GG_ELEMENT_COUNT])
{
    bool has_blanks = strpbrk(formula, " \t") != NULL;
    for (const char *c = formula; *c; c++) {
        if (!gg_is_letter(*c))
            continue;
        gg_atom_name name = gg_read_atom_name(c);
        bool stands_alone = has_blanks && name.letters[1] && !name.letters[2];
        if (name.two != NONE)
            in_formula[name.two] = true;
        /* CO in a formula without blanks counts as cobalt, carbon and oxygen. */
        if (name.two != NONE && (stands_alone || gg_is_lower(c[1])))
            c++;
        else if (name.one != NONE)
            in_formula[name.one] = true;
    }
}
