#include "crystal/space_group_setting.h"

#include <stdio.h>
#include <string.h>

#include "base/ascii.h"
#include "crystal/operator_list.h"
#include "crystal/space_group_symbol.h"

static bool has_operators_of(int setting, const gg_space_group *group)
{
    gg_operator operators[GG_MOST_GROUP_OPERATORS];
    return gg_group_setting_operators(setting, operators) == group->count &&
           gg_operators_are_same(group->operators, operators, group->count);
}

int gg_setting_with_operators(const gg_space_group *group)
{
    for (int index = 0; index < GG_GROUP_SETTING_COUNT; index++)
        if (has_operators_of(index, group))
            return index;
    return -1;
}

bool gg_setting_set_narrow(gg_setting_set *set, const gg_setting_set *other)
{
    gg_setting_set both;
    bool any = false;
    for (int i = 0; i < GG_GROUP_SETTING_COUNT; i++) {
        both.has[i] = set->has[i] && other->has[i];
        any = any || both.has[i];
    }
    if (any)
        *set = both;
    return any;
}

int gg_setting_set_first(const gg_setting_set *set)
{
    int index = 0;
    while (!set->has[index])
        index++;
    return index;
}

gg_setting_set gg_setting_set_with_code(int number, const char *code)
{
    const gg_group_setting *settings = gg_group_settings();
    gg_setting_set set;
    for (int i = 0; i < GG_GROUP_SETTING_COUNT; i++)
        set.has[i] = settings[i].number == number && gg_group_setting_has_code(&settings[i], code);
    return set;
}

bool gg_setting_set_is_empty(const gg_setting_set *set)
{
    return !memchr(set->has, true, sizeof set->has);
}

/* True if the set has the group's reference axes, in either origin. */
static bool has_reference_axes(const gg_setting_set *set)
{
    const gg_group_setting *first = &gg_group_settings()[gg_setting_set_first(set)];
    return first->number == 1 || first[-1].number != first->number ||
           strcmp(first->choice, "2") == 0;
}

/* The table leaves out the axes that give the same symbol again, and most monoclinic codes that
 * start with a minus. For such a code, sets `tabled` to settings that the table has, and returns
 * the permutation that leads from them to the code's axes. NULL for any other code. */
static const char *untabled_axes(int number, const char *code, gg_setting_set *tabled)
{
    static const char *const SWAPS[] = {"-acb", "c-ba", "ba-c"};
    if (number <= 15 && code[0] == '-' && code[1] >= 'a' && code[1] <= 'c') {
        *tabled = gg_setting_set_with_code(number, code + 1);
        return gg_setting_set_is_empty(tabled) ? NULL : SWAPS[code[1] - 'a'];
    }
    const char *axes = code + gg_is_digit(code[0]);
    char reference[8];
    snprintf(reference, sizeof reference, "%.*sabc", (int)(axes - code), code);
    *tabled = gg_setting_set_with_code(number, reference);
    bool is_orthorhombic = number >= 16 && number <= 74;
    return is_orthorhombic && !gg_setting_set_is_empty(tabled) &&
                   gg_operators_permute_axes(NULL, 0, axes)
               ? axes
               : NULL;
}

/* For a symbol that has the code's axes already, as P n m m has those of 2-cba. The code then only
 * picks the origin. */
static void keep_permuted(gg_setting_set *allowed, int setting, const char *axes)
{
    gg_space_group permuted;
    gg_setting_set same = {0};
    permuted.count = gg_group_setting_operators(setting, permuted.operators);
    gg_operators_permute_axes(permuted.operators, permuted.count, axes);
    const int index = gg_setting_with_operators(&permuted);
    if (index >= 0)
        same.has[index] = true;
    gg_setting_set_narrow(allowed, &same);
}

gridgen_status gg_setting_set_obey_code(const gg_group_names *names, gg_setting_set *allowed,
                                        const char **axes, gridgen_error *err)
{
    const gg_group_setting *named = &gg_group_settings()[gg_setting_set_first(allowed)];
    gg_setting_set coded = gg_setting_set_with_code(named->number, names->setting);
    *axes = NULL;
    if (gg_setting_set_is_empty(&coded)) {
        *axes = untabled_axes(named->number, names->setting, &coded);
        if (*axes && !has_reference_axes(allowed)) {
            keep_permuted(allowed, gg_setting_set_first(&coded), *axes);
            *axes = NULL;
        } else if (*axes && !gg_setting_set_narrow(allowed, &coded)) {
            *allowed = coded;
        }
        return GRIDGEN_OK;
    }
    if (gg_setting_set_narrow(allowed, &coded))
        return GRIDGEN_OK;
    const char *code = names->setting;
    bool permutes_axes = named->number <= 74 && code[gg_is_digit(code[0])] != '\0';
    if (!permutes_axes || !has_reference_axes(allowed))
        return gg_bad_input(err,
                            "the space group \"%s\" and the code %s are different settings; choose "
                            "with `space_group`",
                            names->symbols[0], names->setting);
    *allowed = coded;
    return GRIDGEN_OK;
}

bool gg_setting_set_has_operators(const gg_setting_set *set, const gg_space_group *group)
{
    for (int i = 0; i < GG_GROUP_SETTING_COUNT; i++)
        if (set->has[i] && has_operators_of(i, group))
            return true;
    return false;
}

bool gg_group_has_code(int number, const char *code)
{
    gg_setting_set set = gg_setting_set_with_code(number, code);
    return !gg_setting_set_is_empty(&set) || untabled_axes(number, code, &set);
}
