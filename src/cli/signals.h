#ifndef GG_CLI_SIGNALS_H
#define GG_CLI_SIGNALS_H

#include "base/error.h"

/* From here on, a signal that ends the process first removes its unfinished files.
 * Call it before any other thread starts. */
gg_status gg_watch_signals(gg_error *err);

#endif
