/* How long work tells the command layer how far it has come. */
#ifndef GG_BASE_PROGRESS_H
#define GG_BASE_PROGRESS_H

typedef struct {
    /* `share` runs from 0 to 1 within each stage. Called by one thread at a time. */
    void (*report)(void *context, const char *stage, double share);
    void *context;
} gg_progress;

/* `progress` may be NULL. */
static inline void gg_progress_report(const gg_progress *progress, const char *stage, double share)
{
    if (progress)
        progress->report(progress->context, stage, share);
}

#endif
