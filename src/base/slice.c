#include "base/slice.h"

#include <stdlib.h>
#include <strings.h>

#include "base/ascii.h"

/* More frames than any file has, yet far from overflowing. */
static const int64_t BEYOND = INT64_C(1) << 48;

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

gridgen_status gg_slice_read(const char *text, gg_slice *slice, gridgen_error *err)
{
    int64_t numbers[3];
    bool is_given[3] = {false};
    int parts = 0;
    const char *c = strcasecmp(text, "all") == 0 ? ":" : text;
    for (;; c++) {
        char *end;
        numbers[parts] = clamp(strtoll(c, &end, 10), -BEYOND, BEYOND);
        is_given[parts++] = end != c;
        c = gg_skip_blanks(end);
        if (*c != ':' || parts == 3)
            break;
    }
    if (*c || parts == 1)
        return gg_bad_input(err,
                            "\"%.40s\" is neither all nor START:STOP[:STEP]; 5:6 is frame 5 alone, "
                            "and ::10 every tenth",
                            text);
    const int64_t step = is_given[2] ? numbers[2] : 1;
    if (step == 0)
        return gg_bad_input(err, "the step cannot be 0");
    const int64_t first = step > 0 ? 0 : BEYOND, after_last = step > 0 ? BEYOND : -BEYOND;
    *slice =
        (gg_slice){is_given[0] ? numbers[0] : first, is_given[1] ? numbers[1] : after_last, step};
    return GRIDGEN_OK;
}

gg_slice gg_slice_resolve(gg_slice slice, int64_t count)
{
    const int64_t least = slice.step > 0 ? 0 : -1;
    const int64_t start = clamp(slice.start + (slice.start < 0 ? count : 0), least, count + least);
    const int64_t stop = clamp(slice.stop + (slice.stop < 0 ? count : 0), least, count + least);
    if (slice.step > 0)
        return (gg_slice){start, stop, slice.step};
    if (start <= stop)
        return (gg_slice){0, 0, 1};
    return (gg_slice){stop + 1 + (start - stop - 1) % -slice.step, start + 1, -slice.step};
}
