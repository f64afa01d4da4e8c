/* Progress on standard error: a bar on a terminal, an occasional line elsewhere. */
#ifndef GG_CLI_PROGRESS_BAR_H
#define GG_CLI_PROGRESS_BAR_H

#include <stdbool.h>

#include "gridgen.h"

typedef struct {
    bool is_quiet, is_terminal, is_shown;
    const char *stage;
    double stage_start, next_showing; /* on gg_now's clock */
} gg_progress_bar;

/* Nothing shows in the first second, and nothing at all if `is_quiet`. */
void gg_progress_bar_start(gg_progress_bar *bar, bool is_quiet);

/* For the work to call, with the bar as its `data`. */
gridgen_progress gg_progress_bar_report;

/* Whether it is time to show anything. */
bool gg_progress_bar_is_due(const gg_progress_bar *bar);

/* For work that writes its own `amount` and makes its own estimate, which need not be finite. */
void gg_progress_bar_show(gg_progress_bar *bar, const char *stage, double share, const char *amount,
                          double seconds_left);

/* Takes the bar off the terminal. */
void gg_progress_bar_clear(gg_progress_bar *bar);

#endif
