/* Progress on standard error: a bar on a terminal, an occasional line elsewhere. */
#ifndef GG_CLI_METER_H
#define GG_CLI_METER_H

#include <stdbool.h>

#include "base/progress.h"

/* Do not move it once started. */
typedef struct {
    gg_progress progress;
    bool is_terminal, is_shown;
    const char *stage;
    double stage_start, next_showing; /* on gg_now's clock */
} gg_meter;

/* What to give to the work: NULL when `is_quiet`. Nothing shows in the first second. */
const gg_progress *gg_meter_start(gg_meter *meter, bool is_quiet);

/* For work that words its own `amount` and makes its own estimate, which need not be finite. */
void gg_meter_show(gg_meter *meter, const char *stage, double share, const char *amount,
                   double seconds_left);

/* Takes the bar off the terminal. */
void gg_meter_clear(gg_meter *meter);

#endif
