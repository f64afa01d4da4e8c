/* spglib's table of the 530 settings of the 230 space groups. */
#ifndef GG_CRYSTAL_SPACE_GROUP_TABLE_H
#define GG_CRYSTAL_SPACE_GROUP_TABLE_H

#include "crystal/space_group.h"

enum { GG_GROUP_SETTING_COUNT = 530 };

typedef struct {
    int number;      /* 1 to 230 */
    char symbol[32]; /* Hermann-Mauguin, such as "P n m a"; in full if monoclinic: "P 1 21/c 1" */
    char choice[8];  /* origin, axes or cell choice: "", "2", "1cab", "H", "-b2" */
} gg_group_setting;

/* All of them, in order of number, each group's standard setting first. Built on first use. */
const gg_group_setting *gg_group_settings(void);

/* Returns the count of operators; 0 without memory. */
size_t gg_group_setting_operators(int index, gg_operator operators[GG_MOST_GROUP_OPERATORS]);

/* '1' or '2' in a group with two origins, else 0. */
static inline char gg_group_setting_origin(const gg_group_setting *setting)
{
    return setting->choice[0] == '1' || setting->choice[0] == '2' ? setting->choice[0] : '\0';
}

#endif
