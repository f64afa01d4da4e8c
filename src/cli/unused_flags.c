#include "cli/unused_flags.h"

#include <stdio.h>

#include "cli/report.h"

/* `spared` is the index of a flag that has an effect all the same, or -1. */
static void warn_of_flags(const gg_settings *settings, unsigned groups, int spared,
                          const char *reason)
{
    const gridgen_option *option;
    for (size_t index = 0; !settings->quiet && (option = gg_setting_at(index)); index++) {
        if (!settings->is_given_by_flag[index] || (gg_setting_groups(index) & ~groups) ||
            (int)index == spared)
            continue;
        char message[256];
        snprintf(message, sizeof message, "`%s` %s", option->name, reason);
        gg_print_message("warning", NULL, message);
    }
}

void gg_warn_of_flags_in(const gg_settings *settings, unsigned groups, const char *reason)
{
    warn_of_flags(settings, groups, -1, reason);
}

void gg_warn_of_unused_flags(const gg_settings *settings)
{
    const int source_of_charges = gg_settings_want(settings, "potential")
                                      ? gg_setting_find("force_field", GRIDGEN_ADSORPTION)
                                      : -1;
    if (!gg_settings_want(settings, "guest"))
        warn_of_flags(settings, GRIDGEN_ADSORPTION, source_of_charges,
                      "has no effect without a guest; name one, as in `guest=CH4`");
    if (!settings->grids)
        gg_warn_of_flags_in(settings, GRIDGEN_GRID,
                            "concerns only the HDF5 files, and `no_grids` writes none");
}
