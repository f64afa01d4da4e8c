#include "cli/unused_flags.h"

#include <stdio.h>

#include "cli/report.h"

void gg_warn_of_flags_in(const gg_settings *settings, unsigned groups, const char *reason)
{
    const gridgen_option *option;
    for (size_t index = 0; !settings->quiet && (option = gg_setting_at(index)); index++) {
        if (!settings->is_given_by_flag[index] || (gg_setting_groups(index) & ~groups))
            continue;
        char message[256];
        snprintf(message, sizeof message, "`%s` %s", option->name, reason);
        gg_print_message("warning", NULL, message);
    }
}

void gg_warn_of_unused_flags(const gg_settings *settings)
{
    if (!gg_settings_want(settings, "guest"))
        gg_warn_of_flags_in(settings, GRIDGEN_ADSORPTION,
                            "has no effect without a guest; name one, as in `guest=CH4`");
    if (!settings->grids)
        gg_warn_of_flags_in(settings, GRIDGEN_GRID,
                            "concerns only the HDF5 files, and `no_grids` writes none");
}
