#include "read/site_radii.h"

#include <stdio.h>

#include "base/text.h"

/* The radius for the site's label, type symbol or type number, tried in this order; or NULL. Marks
 * each of the three that has one in `is_met`. */
static const gg_label_radius *find_label(const gg_listing *listing, const gg_site *site,
                                         const gg_radii *radii, bool *is_met)
{
    char type[16] = "";
    if (site->type > 0)
        snprintf(type, sizeof type, "%u", site->type);
    const uint64_t keys[] = {gg_label_key(gg_site_label(listing, site)), site->type_key,
                             gg_label_key(type)};
    const gg_label_radius *first = NULL;
    for (size_t n = 0; n < GG_COUNT(keys); n++) {
        const gg_label_radius *label = gg_radii_find_label(radii, keys[n]);
        if (label)
            is_met[label - radii->labels] = true;
        first = first ? first : label;
    }
    return first;
}

static void warn_of_absent_labels(const gg_radii *radii, const bool *is_met, gg_warnings *warnings)
{
    const char *example = NULL;
    size_t count = 0;
    for (size_t n = 0; n < radii->label_count; n++)
        if (radii->labels[n].is_expected && !is_met[n] && count++ == 0)
            example = radii->labels[n].name;
    if (count > 0)
        gg_warn(warnings,
                "ignored the radius of %zu name%s that no atom has as its element, label or type, "
                "such as %s",
                count, gg_plural(count), example);
}

void gg_give_radii(gg_listing *listing, const gg_radii *radii, gg_warnings *warnings)
{
    bool is_met[GG_MOST_RADIUS_LABELS] = {false}, has_own_radii = false;
    for (gg_site *site = listing->sites; site < listing->sites + listing->site_count; site++) {
        const gg_label_radius *label =
            radii->label_count > 0 ? find_label(listing, site, radii, is_met) : NULL;
        has_own_radii |= site->has_own_radius;
        if (site->has_own_radius)
            continue;
        site->radius = label ? label->radius : radii->of[site->number];
        site->has_own_radius = site->is_sized_by_label = label != NULL;
    }
    /* Atoms that come back from ASE have the radii that their labels gave, but no labels, and
     * deserve no warning. */
    if (listing->labels || !has_own_radii)
        warn_of_absent_labels(radii, is_met, warnings);
}
