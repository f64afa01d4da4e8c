/* From the names of a space group to its operators. Safe to call from several threads. */
#ifndef GG_CRYSTAL_SPACE_GROUP_H
#define GG_CRYSTAL_SPACE_GROUP_H

#include "crystal/symmetry.h"

enum { GG_MOST_GROUP_OPERATORS = 192, GG_MOST_GROUP_SETTINGS = 18, GG_GROUP_NAME_SIZE = 64 };

/* The ways in which a file names its space group. Each is empty if not given. */
typedef struct {
    char hall[GG_GROUP_NAME_SIZE];
    char symbols[5][GG_GROUP_NAME_SIZE]; /* Hermann-Mauguin symbols, numbers or Hall symbols */
    char setting[16];                    /* origin, axes or cell choice, such as 2, R or b1 */
} gg_group_names;

typedef struct {
    gg_operator operators[GG_MOST_GROUP_OPERATORS];
    size_t count;
    char name[GG_GROUP_NAME_SIZE + 16];
    double misfit; /* gg_operators_misfit, with the cell */
    /* The table's other settings that the names allow and that fit the cell as well. */
    int others[GG_MOST_GROUP_SETTINGS];
    size_t other_count;
    bool has_two_origins; /* and the names allow both */
    bool is_only_numbered;
} gg_space_group;

/* Adds a symbol or number, unless it is blank, stands for "unknown" or is one too many. */
void gg_group_names_add(gg_group_names *names, const char *symbol);

/* Adds only the number of the group that `symbol` names. This is for a symbol that says nothing of
 * the setting. */
void gg_group_names_add_number_of(gg_group_names *names, const char *symbol);

/* The first of the names, or NULL if there is none. */
const char *gg_group_names_first(const gg_group_names *names);

/* The group on which all names agree, in the setting that fits the cell best. Refuses only unknown
 * and conflicting names. */
gridgen_status gg_space_group_look_up(const gg_group_names *names, const gg_matrix *cell,
                                      gg_space_group *group, gridgen_error *err);

/* Refuses an unstated origin, and a cell without the group's symmetry. */
gridgen_status gg_space_group_check(const gg_space_group *group, gridgen_error *err);

/* Sets the operators and name to those of one of a group's `others`. */
gridgen_status gg_space_group_load(int setting, gg_space_group *group, gridgen_error *err);

/* True if the first of the names means a group in which `code` picks a setting. */
bool gg_space_group_has_setting(const gg_group_names *names, const char *code);

/* True if `symbol` names a group. */
bool gg_space_group_is_known(const char *symbol);

#endif
