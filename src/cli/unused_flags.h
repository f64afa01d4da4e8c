/* Flags that a command takes but that do nothing on this command line. They get a warning and not
 * an error, so that a script can pass the same flags to every call. A config's keys get neither,
 * since one config serves several commands. */
#ifndef GG_CLI_UNUSED_FLAGS_H
#define GG_CLI_UNUSED_FLAGS_H

#include "job/settings.h"

/* For `run` and `batch`, once any config has been applied: a guest's flags without a guest, and
 * the grid's flags without grids. */
void gg_warn_of_unused_flags(const gg_settings *settings);

/* Warns of each flag that belongs only to the library's `groups`. `reason` ends the sentence. */
void gg_warn_of_flags_in(const gg_settings *settings, unsigned groups, const char *reason);

#endif
