/* What the program is told to do: the library's options, and its own about files and printing. The
 * two tables together drive flags, config keys, help and the stored settings. */
#ifndef GG_JOB_SETTINGS_H
#define GG_JOB_SETTINGS_H

#include "base/option.h"
#include "base/slice.h"

/* One of `count` equal parts of a batch, from 0. */
typedef struct {
    int index, count;
    bool is_given;
} gg_shard;

/* The frames of each file that a batch takes. */
typedef struct {
    char text[72]; /* empty if files are taken whole */
    gg_slice slice;
} gg_frame_choice;

enum { GG_MOST_SETTINGS = 96, GG_SETTINGS_FILE_COUNT = 4 };

/* Paths and text are empty when not given. */
typedef struct {
    gridgen_options *options; /* owned */

    char output[PATH_MAX];
    char framework_output[PATH_MAX]; /* of `info` */
    bool view, force;
    bool compress;    /* a precision implies it too */
    double precision; /* Å */
    char slice[128], field[128];

    char config[PATH_MAX], list[PATH_MAX]; /* these five are a batch's */
    gg_shard shard;
    gg_frame_choice frames;
    bool grids;

    bool json, quiet;

    bool is_given_by_flag[GG_MOST_SETTINGS];
} gg_settings;

/* The commands that take flags, as groups after the library's. */
enum {
    GG_FOR_RUN = 1 << 8,
    GG_FOR_INFO = 1 << 9,
    GG_FOR_LISTS = 1 << 10, /* `devices` and `help`, which list things */
    GG_FOR_PORES = 1 << 11, /* and `adsorption` */
    GG_FOR_EXPORT = 1 << 12,
    GG_FOR_BATCH = 1 << 13,
    GG_FOR_MERGE = 1 << 14,
    GG_FOR_EVERY_COMMAND = 0x7F << 8,
};

extern const gg_option gg_program_options[];

/* Row `index` of the program's table and then of the library's; NULL after the last. */
const gridgen_option *gg_setting_at(size_t index);

/* The index of the row in one of `groups` that has this name, with _ or -; or -1. */
int gg_setting_find(const char *name, unsigned groups);

/* Its groups, where the program's options that shape a stored field count as GRIDGEN_GRID. */
unsigned gg_setting_groups(size_t index);

/* The letter of its short flag, or 0. */
char gg_setting_letter(size_t index);

/* The caller frees `settings`, after a failure too. */
gridgen_status gg_settings_init(gg_settings *settings, gridgen_error *err);
void gg_settings_free(gg_settings *settings);

/* For a switch, `text` is "true" or "false". */
gridgen_status gg_settings_apply_flag(gg_settings *settings, size_t index, const char *text,
                                      gridgen_error *err);

/* Takes a value from the file `config`, unless a flag has decided; it is checked even then. This
 * turns the value's numbers into raw text. */
gridgen_status gg_settings_apply_key(gg_settings *settings, size_t index, cJSON *value,
                                     const char *config, gridgen_error *err);

static inline bool gg_settings_has_frames(const gg_settings *settings)
{
    return settings->frames.text[0] != '\0';
}

/* Whether a switch of the library is on, or a list such as "guest" has an item. */
static inline bool gg_settings_want(const gg_settings *settings, const char *name)
{
    return gridgen_options_number(settings->options, name) > 0;
}

/* How many probes, and how many guests, get blocking spheres. */
static inline size_t gg_settings_blocked_probes(const gg_settings *settings)
{
    return gg_settings_want(settings, "pores") && gg_settings_want(settings, "blocking")
               ? (size_t)gridgen_options_number(settings->options, "probe")
               : 0;
}

static inline size_t gg_settings_blocked_guests(const gg_settings *settings)
{
    return gg_settings_want(settings, "guest_blocking")
               ? (size_t)gridgen_options_number(settings->options, "guest")
               : 0;
}

/* How many blocking files a batch writes for each framework. */
static inline size_t gg_settings_blocking_files(const gg_settings *settings)
{
    return gg_settings_blocked_probes(settings) + gg_settings_blocked_guests(settings);
}

/* The file that the radii come from, or "". */
const char *gg_settings_radii_file(const gg_settings *settings);

/* The files that the settings name for reading: the radii, the force field, and a batch's config
 * and list. Each path is borrowed, or "". */
typedef struct {
    const char *paths[GG_SETTINGS_FILE_COUNT];
} gg_settings_files;

gg_settings_files gg_settings_input_files(const gg_settings *settings);

/* The one of those that is the same file as `path`, or NULL. */
const char *gg_settings_find_input(const gg_settings *settings, const char *path);

/* A new tree of the settings that shape results, as a config would give them. The program's
 * own count as GRIDGEN_GRID. NULL without memory. */
gridgen_result *gg_settings_describe(const gg_settings *settings, unsigned groups,
                                     bool changed_only);

/* The groups that shape a result that has a grid, or has none. */
static inline unsigned gg_groups_for(bool has_grid)
{
    return GRIDGEN_ALL_GROUPS & ~(has_grid ? 0 : GRIDGEN_GRID);
}

/* Rewrites each `name` or `name=value` of an option as --name or --name value, in place, since the
 * length stays the same. Returns `message`. */
char *gg_spell_flags(char *message);

#endif
