/* The framework of a stored field: its name, /cell and /atoms. */
#ifndef GG_STORE_STORED_FRAMEWORK_H
#define GG_STORE_STORED_FRAMEWORK_H

#include "crystal/framework.h"
#include "store/h5.h"

/* Fills a zeroed `framework`, but not its charges. The caller frees it, after a failure too. The
 * message does not name the file. */
gridgen_status gg_stored_read_framework(gg_h5 *h5, gg_framework *framework, gridgen_error *err);

#endif
