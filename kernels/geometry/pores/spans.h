/* What is left of an interval after parts of it are cut away: the free stretches of a line, or the
 * free arcs of a circle.
 *
 * There is room for only so many pieces. If more are left, the upper part of the interval is put
 * off, and the caller makes the same cuts again on that part:
 *     gg_spans_start(&spans, from, to);
 *     do {
 *         (make the cuts, and use the pieces)
 *     } while (gg_spans_resume(&spans)); */
#ifndef GG_KERNELS_GEOMETRY_PORES_SPANS_H
#define GG_KERNELS_GEOMETRY_PORES_SPANS_H

#include "kernels/geometry/scalar.h"

enum { GG_MAX_SPANS = 16 };

/* The pieces, in no order. */
typedef struct {
    int count;
    double from[GG_MAX_SPANS], to[GG_MAX_SPANS];
    double resume_at, end; /* the part that is put off; empty if they are equal */
} gg_spans;

GG_SHARED void gg_spans_start(gg_spans *spans, double from, double to)
{
    spans->count = 1;
    spans->from[0] = from;
    spans->to[0] = to;
    spans->resume_at = spans->end = to;
}

/* Starts on the part that was put off. False if there is none. */
GG_SHARED bool gg_spans_resume(gg_spans *spans)
{
    if (!(spans->resume_at < spans->end))
        return false;
    gg_spans_start(spans, spans->resume_at, spans->end);
    return true;
}

/* Cuts away what lies between `from` and `to`. */
GG_SHARED void gg_spans_cut(gg_spans *spans, double from, double to)
{
    for (int n = spans->count; n-- > 0;) {
        if (to <= spans->from[n] || from >= spans->to[n])
            continue;
        if (from > spans->from[n]) {
            if (to < spans->to[n] && spans->count == GG_MAX_SPANS) {
                /* No room for another piece: start over, and cut away all above as well. */
                spans->resume_at = to;
                to = INFINITY;
                n = spans->count;
                continue;
            }
            if (to < spans->to[n]) {
                spans->from[spans->count] = to;
                spans->to[spans->count++] = spans->to[n];
            }
            spans->to[n] = from;
        } else if (to < spans->to[n]) {
            spans->from[n] = to;
        } else {
            spans->count--;
            spans->from[n] = spans->from[spans->count];
            spans->to[n] = spans->to[spans->count];
        }
    }
}

#endif
