#include "cli/meter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

#define ERASE_LINE "\r\033[K"

static void describe_time_left(double seconds, char *text, size_t size)
{
    if (!isfinite(seconds))
        text[0] = '\0';
    else if (seconds < 120)
        snprintf(text, size, ", %.0f s left", ceil(seconds));
    else if (seconds < 7200)
        snprintf(text, size, ", %.0f min left", seconds / 60);
    else
        snprintf(text, size, ", %.1f h left", seconds / 3600);
}

void gg_meter_show(gg_meter *meter, const char *stage, double share, const char *amount,
                   double seconds_left)
{
    double now = gg_now();
    if (now < meter->next_showing)
        return;
    meter->next_showing = now + (meter->is_terminal ? 0.1 : 10);

    char left[64];
    describe_time_left(seconds_left, left, sizeof left);
    if (!meter->is_terminal) {
        fprintf(stderr, "gridgen: %s: %s%s\n", stage, amount, left);
        return;
    }
    const char bar[] = "####################"; /* with a batch's counts, within 80 columns */
    const int width = sizeof bar - 1;
    fprintf(stderr, ERASE_LINE "%s [%-*.*s] %4s%s", stage, width, (int)(share * width), bar, amount,
            left);
    meter->is_shown = true;
}

static void report(void *context, const char *stage, double share)
{
    gg_meter *meter = context;
    if (!meter->stage || strcmp(stage, meter->stage) != 0) {
        meter->stage = stage;
        meter->stage_start = gg_now();
    }
    char percent[16];
    snprintf(percent, sizeof percent, "%.0f%%", 100 * share);
    gg_meter_show(meter, stage, share, percent,
                  (gg_now() - meter->stage_start) * (1 - share) / share);
}

const gg_progress *gg_meter_start(gg_meter *meter, bool is_quiet)
{
    const char *terminal = getenv("TERM");
    *meter = (gg_meter){
        .progress = {report, meter},
        .is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .next_showing = gg_now() + 1,
    };
    return is_quiet ? NULL : &meter->progress;
}

void gg_meter_clear(gg_meter *meter)
{
    if (meter->is_shown)
        fputs(ERASE_LINE, stderr);
    meter->is_shown = false;
}
