/* What the commands about one framework print alike. */
#ifndef GG_CLI_REPORT_H
#define GG_CLI_REPORT_H

#include "job/job.h"

/* Prints "gridgen: KIND: PLACE: MESSAGE" on standard error. Options in the message are spelt as
 * flags. `place` may be NULL. */
void gg_print_message(const char *kind, const char *place, const char *message);

/* Unless the settings ask for quiet. */
void gg_print_warnings(const gg_warnings *warnings, const char *path, const gg_settings *settings);
void gg_print_job_warnings(const gg_job *job, const gg_settings *settings);

/* One line of a summary: a label, then its value. Like a message, it lets no control character
 * through. */
void gg_print_line(const char *label, const char *format, ...) GG_PRINTF(2);

/* The first lines of a summary. */
void gg_print_framework(const gg_framework *framework);

void gg_print_repeats(const gg_settings *settings, const gg_framework *framework);

void gg_print_grid(const gridgen_grid *grid);

/* Which radii the settings give. `framework`, whose atoms may have their own, may be NULL. */
void gg_print_radii(const gg_settings *settings, const gg_framework *framework);

/* `hardware`, and the `reason` for which it was chosen, may be NULL. */
void gg_print_backend(const gg_settings *settings, const char *hardware, const char *reason);

/* To the microsecond. */
void gg_add_seconds(gridgen_result *record, const char *name, double seconds);

/* Prints a tree as JSON, unless memory ran out in making it, and frees it. */
gridgen_status gg_print_and_free(gridgen_result *report, gridgen_error *err);

/* The same for the job's result, with its times and their `total`. */
gridgen_status gg_print_job_json(gg_job *job, double total, gridgen_error *err);

#endif
