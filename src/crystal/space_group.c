#include "crystal/space_group.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/text.h"
#include "crystal/operator_list.h"
#include "crystal/space_group_hall.h"
#include "crystal/space_group_setting.h"
#include "crystal/space_group_symbol.h"

static const char *const UNKNOWN[] = {"",          "?",    ".",   "0", "unknown",
                                      "(unknown)", "none", "n/a", NULL};

void gg_group_names_add(gg_group_names *names, const char *symbol)
{
    symbol += strspn(symbol, " \t");
    if (gg_text_find(symbol, UNKNOWN) >= 0)
        return;
    for (size_t i = 0; i < GG_COUNT(names->symbols); i++) {
        if (names->symbols[i][0] == '\0') {
            snprintf(names->symbols[i], sizeof names->symbols[i], "%s", symbol);
            return;
        }
    }
}

const char *gg_group_names_first(const gg_group_names *names)
{
    return names->symbols[0][0] ? names->symbols[0] : names->hall[0] ? names->hall : NULL;
}

static size_t symbol_count(const gg_group_names *names)
{
    size_t count = 0;
    while (count < GG_COUNT(names->symbols) && names->symbols[count][0])
        count++;
    return count;
}

/* Most files say P1, and should not wait for the table. */
static bool all_say_p1(const gg_group_names *names)
{
    for (size_t i = 0; i < symbol_count(names); i++)
        if (!gg_symbol_is_p1(names->symbols[i]))
            return false;
    return gg_text_find(names->hall, UNKNOWN) >= 0 || gg_symbol_is_p1(names->hall);
}

static void name_setting(int index, gg_space_group *group)
{
    const gg_group_setting *setting = &gg_group_settings()[index];
    bool shows_choice =
        gg_group_setting_origin(setting) || isupper((unsigned char)*setting->choice);
    snprintf(group->name, sizeof group->name, "%s%s%.*s", setting->symbol, shows_choice ? ":" : "",
             (int)shows_choice, setting->choice);
}

/* Sets the group's operators and name from a Hall symbol. Returns the index of that setting, or -1
 * if the table lacks it or `symbol` is no Hall symbol; in the last case the count of operators is
 * 0. */
static int read_hall(const char *symbol, gg_space_group *group)
{
    group->count = gg_hall_operators(symbol, true, group->operators);
    int index = group->count > 0 ? gg_setting_with_operators(group) : -1;
    if (index >= 0)
        name_setting(index, group);
    else
        snprintf(group->name, sizeof group->name, "%s", symbol);
    return index;
}

/* Marks the settings that a name of any kind can mean; false if there are none. A Hall symbol
 * counts only if it gives one of the table's settings, or else a mistyped Hermann-Mauguin symbol
 * could pass for one. */
static bool match_name(const char *symbol, gg_setting_set *matches)
{
    /* Hall symbols that would read as screw axes, such as P32, once blanks and quotes are gone. */
    static const char *const ONLY_HALL[] = {"P 3 2", "P 3 2\"", "P 31 2\"", "P 4 2", "P 6 2", NULL};
    *matches = (gg_setting_set){0};
    if (gg_text_find(symbol, ONLY_HALL) < 0 && gg_symbol_match(symbol, matches->has))
        return true;
    char derived[GG_GROUP_NAME_SIZE];
    if (gg_symbol_to_hall(symbol, -1, derived) || gg_hall_changes_axes(symbol))
        return false; /* as a Hall symbol, B 1 2 1 would mean B 1 1 2 */
    gg_space_group group;
    int index = read_hall(symbol, &group);
    if (index >= 0)
        matches->has[index] = true;
    return index >= 0;
}

void gg_group_names_add_number_of(gg_group_names *names, const char *symbol)
{
    char number[16];
    gg_setting_set matches;
    if (!gg_symbol_is_p1(symbol) && match_name(symbol, &matches)) {
        snprintf(number, sizeof number, "%d",
                 gg_group_settings()[gg_setting_set_first(&matches)].number);
        symbol = number;
    }
    gg_group_names_add(names, symbol);
}

/* Leaves in `allowed` the settings on which all the symbols agree. */
static gridgen_status match_symbols(const gg_group_names *names, gg_setting_set *allowed,
                                    gridgen_error *err)
{
    gg_setting_set matches;
    memset(allowed->has, true, sizeof allowed->has);
    for (size_t i = 0; i < symbol_count(names); i++) {
        if (!match_name(names->symbols[i], &matches))
            return gg_bad_input(err,
                                "the space group \"%s\" is not known; list its operators, or give "
                                "`space_group` a full symbol such as \"P 1 21/c 1\"",
                                names->symbols[i]);
        if (!gg_setting_set_narrow(allowed, &matches))
            return gg_bad_input(err,
                                "the space group is given both as \"%s\" and as \"%s\"; choose "
                                "with `space_group`",
                                names->symbols[0], names->symbols[i]);
    }
    return GRIDGEN_OK;
}

static bool only_numbers_given(const gg_group_names *names)
{
    for (size_t i = 0; i < symbol_count(names); i++)
        if (!gg_is_digit(names->symbols[i][0]))
            return false;
    return true;
}

gridgen_status gg_space_group_load(int setting, gg_space_group *group, gridgen_error *err)
{
    name_setting(setting, group);
    group->count = gg_group_setting_operators(setting, group->operators);
    return group->count > 0 ? GRIDGEN_OK : gg_out_of_memory(err);
}

/* The cell tells hexagonal from rhombohedral axes, and which axis of a monoclinic group is the
 * unique one. Among settings that fit equally, the first is the standard one. */
static gridgen_status choose_setting(const gg_setting_set *allowed, const gg_matrix *cell,
                                     gg_space_group *group, gridgen_error *err)
{
    const double tie = 1e-3;
    const gg_group_setting *settings = gg_group_settings();
    int best = gg_setting_set_first(allowed), loaded = best;
    double least = INFINITY;
    for (int i = best; i < GG_GROUP_SETTING_COUNT; i++) {
        if (!allowed->has[i])
            continue;
        GG_TRY(gg_space_group_load(loaded = i, group, err));
        double misfit = gg_operators_misfit(group->operators, group->count, cell);
        if (misfit < least - tie) {
            least = misfit;
            best = i;
            group->other_count = 0;
        } else if (misfit < least + tie && group->other_count < GG_MOST_GROUP_SETTINGS) {
            group->others[group->other_count++] = i;
        }
        group->has_two_origins |=
            gg_group_setting_origin(&settings[i]) != gg_group_setting_origin(&settings[best]);
    }
    return loaded == best ? GRIDGEN_OK : gg_space_group_load(best, group, err);
}

static gridgen_status look_up_symbols(const gg_group_names *names, const gg_matrix *cell,
                                      gg_space_group *group, gridgen_error *err)
{
    gg_setting_set allowed;
    const char *axes = NULL;
    GG_TRY(match_symbols(names, &allowed, err));
    if (names->setting[0])
        GG_TRY(gg_setting_set_obey_code(names, &allowed, &axes, err));
    GG_TRY(choose_setting(&allowed, cell, group, err));
    group->is_only_numbered = only_numbers_given(names);
    if (axes) {
        size_t length = strlen(group->name);
        snprintf(group->name + length, sizeof group->name - length, " in the axes %s", axes);
        gg_operators_permute_axes(group->operators, group->count, axes);
        group->other_count = 0;
    }
    return GRIDGEN_OK;
}

/* Refuses a Hall symbol that contradicts the other names or the setting code. If the table lacks
 * its setting, a symbol is compared without the shift of the origin, and a number without the whole
 * change of basis, since those names cannot express them. */
static gridgen_status check_hall(const gg_group_names *names, bool is_tabled,
                                 const gg_space_group *group, gridgen_error *err)
{
    gg_space_group bare = *group, unshifted = *group;
    if (!is_tabled) {
        char hall[GG_GROUP_NAME_SIZE];
        snprintf(hall, sizeof hall, "%.*s", (int)strcspn(names->hall, "("), names->hall);
        if (read_hall(hall, &bare) < 0)
            return GRIDGEN_OK;
        unshifted.count = gg_hall_operators(names->hall, false, unshifted.operators);
    }
    gg_setting_set matches;
    const char *other = NULL;
    for (size_t i = 0; !other && i < symbol_count(names); i++)
        if (match_name(names->symbols[i], &matches) &&
            !gg_setting_set_has_operators(&matches,
                                          gg_is_digit(*names->symbols[i]) ? &bare : &unshifted))
            other = names->symbols[i];
    if (!other && is_tabled && names->setting[0]) {
        int number = gg_group_settings()[gg_setting_with_operators(group)].number;
        matches = gg_setting_set_with_code(number, names->setting);
        other = gg_setting_set_is_empty(&matches) || gg_setting_set_has_operators(&matches, group)
                    ? NULL
                    : names->setting;
    }
    if (other)
        return gg_bad_input(err,
                            "the space group or its setting is given both as \"%s\" and, by its "
                            "Hall symbol, as %s; choose with `space_group`",
                            other, group->name);
    return GRIDGEN_OK;
}

/* Returns the first name that the table lacks but that has a Hall symbol, such as C -1, or NULL. */
static const char *find_untabled(const gg_group_names *names, const gg_matrix *cell,
                                 char hall[GG_GROUP_NAME_SIZE])
{
    for (size_t i = 0; i < symbol_count(names); i++)
        if (gg_symbol_to_hall(names->symbols[i], gg_unique_axis(cell), hall))
            return names->symbols[i];
    return NULL;
}

/* Turns the axes after a symbol's colon, as in Pnnn:2cab, into a setting code if the table lacks
 * that setting. */
static void detach_code(gg_group_names *names)
{
    gg_setting_set matches;
    char *colon = strchr(names->symbols[0], ':');
    if (!colon || names->setting[0] || match_name(names->symbols[0], &matches))
        return;
    const char *code = gg_skip_blanks(colon + 1);
    *colon = '\0';
    if (strlen(code) >= strlen("cab") && gg_space_group_has_setting(names, code))
        snprintf(names->setting, sizeof names->setting, "%.15s", code);
    else
        *colon = ':';
}

static gridgen_status look_up(const gg_group_names *names, const gg_matrix *cell,
                              gg_space_group *group, gridgen_error *err)
{
    if (all_say_p1(names)) {
        group->operators[0] = gg_identity;
        group->count = 1;
        snprintf(group->name, sizeof group->name, "P 1");
        return GRIDGEN_OK;
    }
    const char *hall = names->hall;
    int index = read_hall(hall, group);
    if (group->count > 0)
        return check_hall(names, index >= 0, group, err);

    char derived[GG_GROUP_NAME_SIZE];
    const char *untabled = strchr(hall, '(') ? NULL : find_untabled(names, cell, derived);
    if (untabled) {
        group->count = gg_hall_operators(derived, true, group->operators);
        snprintf(group->name, sizeof group->name, "%s", untabled);
        return GRIDGEN_OK;
    }

    /* The Hall symbol is absent or cannot be read. Writers garble it, or put another kind of symbol
     * in its place, so it is tried as one if there is no other name. With a change of basis it is
     * tried too, and so refused, because the other names alone would give the wrong axes. */
    gg_group_names symbols = *names;
    if (symbol_count(names) == 0 || strchr(hall, '('))
        gg_group_names_add(&symbols, hall);
    detach_code(&symbols);
    return look_up_symbols(&symbols, cell, group, err);
}

gridgen_status gg_space_group_look_up(const gg_group_names *names, const gg_matrix *cell,
                                      gg_space_group *group, gridgen_error *err)
{
    group->other_count = 0;
    group->has_two_origins = group->is_only_numbered = false;
    GG_TRY(look_up(names, cell, group, err));
    group->misfit = gg_operators_misfit(group->operators, group->count, cell);
    return GRIDGEN_OK;
}

gridgen_status gg_space_group_check(const gg_space_group *group, gridgen_error *err)
{
    const int length = (int)strcspn(group->name, ":");
    if (group->has_two_origins)
        return gg_bad_input(err,
                            "the space group %.*s has two origin choices, and neither the choice "
                            "nor all operators are given; give `space_group` \"%.*s:1\" or "
                            "\"%.*s:2\" (2 has an inversion centre at the origin)",
                            length, group->name, length, group->name, length, group->name);
    if (group->misfit > GG_MOST_MISFIT)
        return gg_bad_input(err,
                            "the cell's lengths and angles do not fit the space group %s; correct "
                            "them, or give `space_group` (P1 if every atom is listed)",
                            group->name);
    return GRIDGEN_OK;
}

bool gg_space_group_has_setting(const gg_group_names *names, const char *code)
{
    gg_setting_set set;
    const char *name = gg_group_names_first(names);
    if (!name || !match_name(name, &set))
        return false;
    return gg_group_has_code(gg_group_settings()[gg_setting_set_first(&set)].number, code);
}

bool gg_space_group_is_known(const char *symbol)
{
    char derived[GG_GROUP_NAME_SIZE];
    gg_setting_set matches;
    return gg_symbol_is_p1(symbol) || gg_symbol_to_hall(symbol, 1, derived) ||
           gg_symbol_to_hall(symbol, 2, derived) || match_name(symbol, &matches);
}
