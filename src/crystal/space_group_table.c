#include "crystal/space_group_table.h"

#include <pthread.h>
#include <spglib.h>
#include <stdio.h>
#include <string.h>

/* Every call into spglib 2.0 writes one global error code. */
static pthread_mutex_t spglib_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_spglib(void)
{
    pthread_mutex_lock(&spglib_lock);
}

static void unlock_spglib(void)
{
    pthread_mutex_unlock(&spglib_lock);
}

/* A forked child must not inherit the lock from a thread that does not exist in it. */
__attribute__((constructor)) static void hold_lock_over_forks(void)
{
    pthread_atfork(lock_spglib, unlock_spglib, unlock_spglib);
}

static gg_group_setting settings[GG_GROUP_SETTING_COUNT];

static void fill_setting(const SpglibSpacegroupType *type, gg_group_setting *setting)
{
    bool is_monoclinic = type->number >= 3 && type->number <= 15;
    size_t length = 0;
    for (const char *c = is_monoclinic ? type->international_full : type->international; *c; c++)
        if (*c != '_')
            setting->symbol[length++] = *c;
    setting->number = type->number;
    snprintf(setting->choice, sizeof setting->choice, "%s", type->choice);
}

const gg_group_setting *gg_group_settings(void)
{
    lock_spglib();
    if (settings[0].number == 0) {
        for (int i = 0; i < GG_GROUP_SETTING_COUNT; i++) {
            SpglibSpacegroupType type = spg_get_spacegroup_type(i + 1);
            fill_setting(&type, &settings[i]);
        }
    }
    unlock_spglib();
    return settings;
}

size_t gg_group_setting_operators(int index, gg_operator operators[GG_MOST_GROUP_OPERATORS])
{
    int rotations[GG_MOST_GROUP_OPERATORS][3][3];
    double translations[GG_MOST_GROUP_OPERATORS][3];
    lock_spglib();
    int count = spg_get_symmetry_from_database(rotations, translations, index + 1);
    unlock_spglib();
    for (int i = 0; i < count; i++) {
        memcpy(operators[i].rotation, rotations[i], sizeof rotations[i]);
        memcpy(operators[i].translation, translations[i], sizeof translations[i]);
    }
    return (size_t)count;
}
