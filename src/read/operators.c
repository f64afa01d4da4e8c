#include "read/operators.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "crystal/operator_list.h"
#include "read/expand.h"
#include "read/missing_angles.h"
#include "read/symmetry_fit.h"

/* Replaces any origin or axes in the file's names for its group by the user's `setting`. */
static void add_setting(gg_group_names *names, const char *setting)
{
    gg_group_names bare = {0};
    for (size_t i = 0; i < GG_COUNT(names->symbols); i++) {
        names->symbols[i][strcspn(names->symbols[i], ":")] = '\0';
        if (strlen(setting) > 1) /* it gives the axes too, so only the group's number counts */
            gg_group_names_add_number_of(&bare, names->symbols[i]);
        else
            gg_group_names_add(&bare, names->symbols[i]);
    }
    if (!gg_group_names_first(&bare))
        gg_group_names_add_number_of(&bare, names->hall);
    snprintf(bare.setting, sizeof bare.setting, "%s", setting);
    *names = bare;
}

gridgen_status gg_override_symmetry(gg_listing *listing, const char *space_group,
                                    gg_warnings *warnings, gridgen_error *err)
{
    if (!space_group)
        return GRIDGEN_OK;
    if (space_group[0] == ':') {
        if (!gg_space_group_has_setting(&listing->group, space_group + 1)) {
            gg_warn(warnings, "ignored `space_group`: the file names no group with a setting %.20s",
                    space_group + 1);
            return GRIDGEN_OK;
        }
        add_setting(&listing->group, space_group + 1);
    } else {
        listing->group = (gg_group_names){0};
        gg_group_names_add(&listing->group, space_group);
        if (!gg_group_names_first(&listing->group))
            return gg_bad_input(err,
                                "`space_group` needs a symbol such as \"P 21/c\", or a number");
        listing->doubtful_name.message[0] = '\0';
    }
    if (listing->operator_count > 1)
        gg_warn(warnings, "used `space_group` in place of the %zu operators that the file lists",
                listing->operator_count);
    listing->has_users_group = true;
    listing->operator_count = 0;
    listing->broken_operator.message[0] = listing->differing_list.message[0] = '\0';
    return GRIDGEN_OK;
}

/* Turns a fault that the reader noted, if there is one, into an error. */
static gridgen_status raise_fault(const gridgen_error *fault, gridgen_error *err)
{
    return fault->message[0] ? gg_bad_input(err, "%s", fault->message) : GRIDGEN_OK;
}

/* Puts where the group was named before a failure's message. */
static gridgen_status at_name(gridgen_status status, const gg_listing *listing, gridgen_error *err)
{
    if (listing->has_users_group)
        return gg_at(status, "`space_group`", err);
    return listing->group_line > 0 ? gg_at_line(status, listing->group_line, err) : status;
}

/* For a group whose names allow several settings that fit the cell. If it has only a number and
 * they give different atoms, a file's number is refused, and the user's means the standard
 * setting. */
static gridgen_status check_other_settings(const gg_listing *listing, const gg_space_group *group,
                                           gg_warnings *warnings, gridgen_error *err)
{
    gg_space_group other;
    for (size_t i = 0; i < group->other_count; i++) {
        GG_TRY(gg_space_group_load(group->others[i], &other, err));
        GG_TRY(gg_check_missing_angles(listing, other.operators, other.count, err));
        if (!group->is_only_numbered || gg_settings_give_same_atoms(listing, group, &other))
            continue;
        if (!listing->has_users_group)
            return gg_bad_input(err,
                                "the space group is given only by its number, and the settings %s "
                                "and %s both fit the cell but give different atoms; give "
                                "`space_group` the symbol",
                                group->name, other.name);
        gg_warn(warnings,
                "`space_group` is only a number, so its standard setting %s is assumed; a symbol "
                "picks another",
                group->name);
        break;
    }
    return GRIDGEN_OK;
}

static gridgen_status use_named_group(gg_listing *listing, gg_provenance *provenance,
                                      gg_warnings *warnings, gridgen_error *err)
{
    gg_space_group group;
    GG_TRY(raise_fault(&listing->doubtful_name, err));
    GG_TRY(at_name(gg_space_group_look_up(&listing->group, &listing->cell, &group, err), listing,
                   err));
    GG_TRY(at_name(gg_space_group_check(&group, err), listing, err));
    GG_TRY(at_name(check_other_settings(listing, &group, warnings, err), listing, err));
    listing->operator_count = 0;
    for (size_t i = 0; i < group.count; i++)
        GG_TRY(gg_listing_add_operator(listing, &group.operators[i], err));
    snprintf(provenance->symmetry, sizeof provenance->symmetry, "space group %s, %s", group.name,
             listing->has_users_group ? "chosen by the user" : "named in the file");
    return GRIDGEN_OK;
}

/* The named group that a list of operators is compared with. It is looked up by all names together
 * if `uses_all_names` and they agree, else by the first symbol or number that is known, else by the
 * Hall symbol. `*is_found` is false if none is. */
static gridgen_status find_group_beside_list(const gg_listing *listing, bool uses_all_names,
                                             gg_space_group *group, bool *is_found,
                                             gridgen_error *err)
{
    const gg_group_names *names = &listing->group;
    gridgen_status status = uses_all_names && gg_group_names_first(names)
                                ? gg_space_group_look_up(names, &listing->cell, group, err)
                                : GRIDGEN_BAD_INPUT;
    for (size_t i = 0; status == GRIDGEN_BAD_INPUT && i <= GG_COUNT(names->symbols); i++) {
        gg_group_names one = {0};
        if (i < GG_COUNT(names->symbols))
            gg_group_names_add(&one, names->symbols[i]);
        else
            memcpy(one.hall, names->hall, sizeof one.hall);
        if (gg_group_names_first(&one))
            status = gg_space_group_look_up(&one, &listing->cell, group, err);
    }
    *is_found = status == GRIDGEN_OK;
    return status == GRIDGEN_BAD_INPUT ? GRIDGEN_OK : status;
}

/* True if the list has fewer operators than the group. If the group does not fit the cell, the list
 * may be for the primitive cell, and then need not have the centring. */
static bool is_short(const gg_listing *listing, const gg_space_group *group)
{
    size_t centrings = 0;
    for (size_t i = 0; i < group->count; i++)
        centrings += memcmp(group->operators[i].rotation, gg_identity.rotation,
                            sizeof gg_identity.rotation) == 0;
    return listing->operator_count * (group->misfit > GG_MOST_MISFIT ? centrings : 1) <
           group->count;
}

/* Names a site whose copy, under the named group, would fall on another site; that is a sign that
 * the file lists them all already. `site` is empty if there is none.
 *
 * Where the names allow several settings, a wrong one may collide by chance. So either all of them
 * must collide, or one must with most of its copies. */
static gridgen_status find_colliding_site(const gg_listing *listing, char site[GG_SITE_NAME_SIZE],
                                          gridgen_error *err)
{
    gg_space_group group;
    bool is_found, all_collide = true;
    site[0] = '\0';
    GG_TRY(find_group_beside_list(listing, true, &group, &is_found, err));
    if (!is_found)
        return GRIDGEN_OK;
    const size_t others = group.is_only_numbered || group.has_two_origins ? group.other_count : 0;
    for (size_t i = 0; i <= others; i++) {
        gg_collisions found;
        if (i > 0)
            GG_TRY(gg_space_group_load(group.others[i - 1], &group, err));
        GG_TRY(gg_find_collisions(listing, &group, &found, err));
        all_collide = all_collide && found.colliding > 0;
        if (2 * found.colliding > found.tried || (all_collide && i == others)) {
            memcpy(site, found.first, GG_SITE_NAME_SIZE);
            break;
        }
    }
    return GRIDGEN_OK;
}

/* Says in `fault` why the listed operators cannot be used. It stays empty if they are a group that
 * fits the cell, even one that is smaller than the named group. */
static void find_fault(const gg_listing *listing, gridgen_error *fault)
{
    const gg_operator *ops = listing->operators;
    size_t count = listing->operator_count;
    gg_error_set(fault, "%s", listing->broken_operator.message);
    if (fault->message[0])
        return;
    if (gg_operators_misfit(ops, count, &listing->cell) > GG_MOST_MISFIT)
        gg_error_set(fault,
                     "the listed symmetry operators do not fit the cell's lengths and angles");
    else if (!gg_operators_are_group(ops, count))
        gg_error_set(fault, "the %zu listed symmetry operators do not form a group", count);
}

/* Keeps the listed operators, or replaces them by the named group's if they are faulty or too few
 * and that group puts no site on another. */
static gridgen_status choose_list_or_name(gg_listing *listing, gg_provenance *provenance,
                                          gg_warnings *warnings, gridgen_error *err)
{
    const char *name = gg_group_names_first(&listing->group);
    const size_t count = listing->operator_count;
    gg_space_group group;
    gridgen_error fault;
    bool is_named;
    GG_TRY(find_group_beside_list(listing, false, &group, &is_named, err));
    find_fault(listing, &fault);
    snprintf(provenance->symmetry, sizeof provenance->symmetry, "listed in the file");
    const bool is_sound = !fault.message[0];
    if (is_sound && !(is_named && is_short(listing, &group)))
        return GRIDGEN_OK;
    if (!name)
        return gg_bad_input(err, "%s; correct the list, or give `space_group`", fault.message);
    if (is_sound)
        gg_error_set(&fault, "the file lists %zu operator%s, but its space group has %zu", count,
                     gg_plural(count), group.count);

    char site[GG_SITE_NAME_SIZE];
    GG_TRY(find_colliding_site(listing, site, err));
    if (site[0] && !is_sound)
        return gg_bad_input(err,
                            "%s, and the space group \"%s\" would put a copy of %s within %g Å of "
                            "another site; correct the list, or give `space_group` (P1 if every "
                            "atom is listed)",
                            fault.message, name, site, GG_DOUBLING_DISTANCE);
    if (site[0]) {
        gg_warn(warnings, "%s; kept the list, since \"%s\" would put a copy of %s on another site",
                fault.message, name, site);
        return GRIDGEN_OK;
    }
    gridgen_status status = use_named_group(listing, provenance, warnings, err);
    if (status == GRIDGEN_OK)
        gg_warn(warnings, "%s; used the named group \"%s\" instead", fault.message, name);
    return status == GRIDGEN_BAD_INPUT ? gg_at(status, fault.message, err) : status;
}

static gridgen_status check_image_count(const gg_listing *listing, gridgen_error *err)
{
    if (listing->site_count * listing->operator_count <= GG_MAX_SITE_IMAGES)
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "%zu sites times %zu symmetry operators is over the limit of %d; list only "
                        "the asymmetric unit, or no operators",
                        listing->site_count, listing->operator_count, GG_MAX_SITE_IMAGES);
}

gridgen_status gg_settle_operators(gg_listing *listing, gg_provenance *provenance,
                                   gg_warnings *warnings, gridgen_error *err)
{
    GG_TRY(raise_fault(&listing->differing_list, err));
    GG_TRY(check_image_count(listing, err));
    if (listing->operator_count > 0 || listing->broken_operator.message[0]) {
        GG_TRY(gg_listing_tidy_operators(listing, err));
        GG_TRY(choose_list_or_name(listing, provenance, warnings, err));
    } else if (gg_group_names_first(&listing->group)) {
        GG_TRY(use_named_group(listing, provenance, warnings, err));
    } else {
        GG_TRY(raise_fault(&listing->doubtful_name, err));
        snprintf(provenance->symmetry, sizeof provenance->symmetry, "none given");
    }
    GG_TRY(gg_listing_tidy_operators(listing, err));
    provenance->operator_count = listing->operator_count;
    GG_TRY(gg_check_missing_angles(listing, listing->operators, listing->operator_count, err));
    return check_image_count(listing, err);
}
