#include "read/occupancies.h"

#include "base/text.h"

/* True if the column does hold occupancies. Refinements put a site or two a little outside 0 to 1,
 * but a value well under 0, or many large ones or words, mean that it holds something else. */
static bool holds_occupancies(const gg_listing *listing, gg_warnings *warnings)
{
    gg_site_tally outside = {0}, over_one = {0};
    size_t given = 0, occupied = 0, negative = 0, large = 0;
    for (size_t i = 0; i < listing->site_count; i++) {
        const gg_site *site = &listing->sites[i];
        given += !isnan(site->occupancy);
        occupied += !(site->occupancy <= 0);
        negative += site->occupancy < -0.1;
        large += site->occupancy > 1.1;
        if (site->occupancy > 1.001)
            gg_tally_site(&over_one, listing, site);
        if (site->occupancy > 1.001 || site->occupancy < 0)
            gg_tally_site(&outside, listing, site);
    }
    if (negative > 0 || (large > 0 && 2 * large >= given)) {
        gg_warn(warnings,
                "%zu of %zu occupancies, such as that of %s, are not between 0 and 1 (are they "
                "charges?), so all are taken as 1",
                outside.count, given, outside.first);
        return false;
    }
    if (given > 0 && occupied == 0) {
        gg_warn(warnings, "no occupancy is above 0, so they count as not given and are taken as 1");
        return false;
    }
    if (over_one.count > 0)
        gg_warn(warnings,
                "took an occupancy that is over 1 or no number as 1, for %zu site%s such as %s",
                over_one.count, gg_plural(over_one.count), over_one.first);
    return true;
}

void gg_settle_occupancies(gg_listing *listing, gg_site_tally *empty, gg_warnings *warnings)
{
    const bool is_given = holds_occupancies(listing, warnings);
    size_t kept = 0;
    for (size_t i = 0; i < listing->site_count; i++) {
        gg_site *site = &listing->sites[i];
        if (!is_given || !(site->occupancy < 1))
            site->occupancy = 1;
        if (site->occupancy <= 0)
            gg_tally_site(empty, listing, site);
        else if (kept++ != i)
            listing->sites[kept - 1] = *site;
    }
    listing->site_count = kept;
}
