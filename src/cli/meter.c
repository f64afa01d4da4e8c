#include "cli/meter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

#define ERASE_LINE "\r\033[K"

static void describe_time_left(double elapsed, double share, char *text, size_t size)
{
    double seconds = ceil(elapsed * (1 - share) / share);
    if (!(share > 0))
        text[0] = '\0';
    else if (seconds < 120)
        snprintf(text, size, ", %.0f s left", seconds);
    else if (seconds < 7200)
        snprintf(text, size, ", %.0f min left", seconds / 60);
    else
        snprintf(text, size, ", %.1f h left", seconds / 3600);
}

static void report(void *context, const char *stage, double share)
{
    gg_meter *meter = context;
    double now = gg_now();
    if (!meter->stage || strcmp(stage, meter->stage) != 0) {
        meter->stage = stage;
        meter->stage_start = now;
    }
    if (now < meter->next_showing)
        return;
    meter->next_showing = now + (meter->is_terminal ? 0.1 : 10);

    char left[64];
    describe_time_left(now - meter->stage_start, share, left, sizeof left);
    if (!meter->is_terminal) {
        fprintf(stderr, "gridgen: %s: %.0f%%%s\n", stage, 100 * share, left);
        return;
    }
    const char bar[] = "##############################";
    const int width = sizeof bar - 1;
    fprintf(stderr, ERASE_LINE "%s [%-*.*s] %3.0f%%%s", stage, width, (int)(share * width), bar,
            100 * share, left);
    meter->is_shown = true;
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
