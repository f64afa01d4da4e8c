/* Which format a file has, and what reads it. */
#ifndef GG_READ_FORMAT_H
#define GG_READ_FORMAT_H

#include "read/formats.h"
#include "read/splitter.h"

typedef struct {
    const char *name; /* also the extension */
    gg_text_reader *reader;
    const gg_splitter *splitter; /* NULL unless its lines may hold several structures */
} gg_format;

/* The format that `name` gives, or where that is NULL the one that the path tells. */
gridgen_status gg_format_find(const char *path, const char *name, const gg_format **format,
                              gridgen_error *err);

/* As gridgen_format_of. */
const char *gg_format_of(const char *path, size_t *stem_end);

static inline bool gg_format_is_json(const gg_format *format)
{
    return format->reader == gg_list_json;
}

/* The most bytes of one structure. `format` may be NULL. */
static inline size_t gg_format_size_limit(const gg_format *format)
{
    return format && gg_format_is_json(format) ? GG_MAX_JSON_BYTES : GG_MAX_STRUCTURE_BYTES;
}

#endif
