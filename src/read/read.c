#include "read/read.h"

#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "read/assemble.h"
#include "read/formats.h"

bool gg_read_is_json(const char *path, const gg_read_options *options)
{
    return options->format ? strcasecmp(options->format, "json") == 0
                           : strcasecmp(gg_path_extension(path), ".json") == 0;
}

gg_status gg_read_framework_json(const cJSON *object, const char *path,
                                 const gg_read_options *options, gg_framework *framework,
                                 gg_warnings *warnings, gg_error *err)
{
    gg_listing listing = {0};
    gg_status status = gg_list_framework_json(object, &listing, warnings, err);
    if (status == GG_OK && !listing.name && !(listing.name = gg_path_stem(path)))
        status = gg_out_of_memory(err);
    if (status == GG_OK) {
        gg_text_keep_utf8(listing.name);
        status = gg_assemble(&listing, options, framework, warnings, err);
    }
    if (status != GG_OK)
        gg_error_prefix(err, "%s", path);
    gg_listing_free(&listing);
    return status;
}

gg_status gg_read_framework(const char *path, const gg_read_options *options,
                            gg_framework *framework, gg_warnings *warnings, gg_error *err)
{
    cJSON *document;
    gg_status status = gg_json_read(path, &document, err);
    if (status == GG_OK)
        status = gg_read_framework_json(document, path, options, framework, warnings, err);
    else
        gg_error_prefix(err, "%s", path);
    cJSON_Delete(document);
    return status;
}
