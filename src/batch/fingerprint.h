#ifndef GG_BATCH_FINGERPRINT_H
#define GG_BATCH_FINGERPRINT_H

#include "job/settings.h"

/* A hash of the table's `columns` and of the settings that shape a batch's results. Those at their
 * default are left out, so that a release with more settings takes up an older folder as it is.
 * False without memory. */
bool gg_fingerprint(const gg_settings *settings, const char *columns, uint64_t *hash);

#endif
