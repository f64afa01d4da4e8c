/* Sets of the table's settings: those that a group's names and its setting code still allow. */
#ifndef GG_CRYSTAL_SPACE_GROUP_SETTING_H
#define GG_CRYSTAL_SPACE_GROUP_SETTING_H

#include "crystal/space_group_table.h"

typedef struct {
    bool has[GG_GROUP_SETTING_COUNT];
} gg_setting_set;

/* The index of the setting with the group's operators, or -1. */
int gg_setting_with_operators(const gg_space_group *group);

/* Keeps in `set` what is also in `other`. If that is nothing, leaves it and returns false. */
bool gg_setting_set_narrow(gg_setting_set *set, const gg_setting_set *other);

/* The index of its first setting. It must not be empty. */
int gg_setting_set_first(const gg_setting_set *set);

/* The settings of the group `number` that a code such as "2" or "b1" picks. */
gg_setting_set gg_setting_set_with_code(int number, const char *code);

bool gg_setting_set_is_empty(const gg_setting_set *set);

/* Narrows `allowed` by the names' setting code. A symbol in the group's reference axes only names
 * the group, so the code may pick other axes; any other conflict is an error. A code that the group
 * does not have is ignored. `*axes` is NULL, or a permutation of the axes that the caller has to
 * apply. */
gridgen_status gg_setting_set_obey_code(const gg_group_names *names, gg_setting_set *allowed,
                                        const char **axes, gridgen_error *err);

/* True if one of the settings has the group's operators. */
bool gg_setting_set_has_operators(const gg_setting_set *set, const gg_space_group *group);

/* True if `code` picks a setting of the group with that number. */
bool gg_group_has_code(int number, const char *code);

#endif
