/* One reader per format. Each fills a zeroed listing, which the caller frees, after a failure too.
 * Messages give the place but not the file's name. */
#ifndef GG_READ_FORMATS_H
#define GG_READ_FORMATS_H

#include "base/json.h"
#include "read/listing.h"

gg_status gg_list_framework_json(const cJSON *object, gg_listing *listing, gg_warnings *warnings,
                                 gg_error *err);

#endif
