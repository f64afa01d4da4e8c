#include "batch/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

static bool is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

bool gg_is_summary_name(const char *name)
{
    return gg_text_lists(GG_TABLE_NAME "," GG_SETTINGS_NAME "," GG_RESULTS_NAME, name);
}

int64_t gg_frame_of_stem(const char *stem, size_t *length)
{
    const char *dot = stem ? strrchr(stem, '.') : NULL;
    if (!dot || dot == stem || !is_digits(dot + 1))
        return -1;
    if (dot[1] == '0' && dot[2]) /* a frame's number has no leading zero */
        return -1;
    if (length)
        *length = (size_t)(dot - stem);
    return strtoll(dot + 1, NULL, 10);
}

bool gg_ends_in_probe(const char *stem)
{
    const char prefix[] = ".probe_", *ending = gg_path_extension(stem);
    return strncmp(ending, prefix, strlen(prefix)) == 0 && is_digits(ending + strlen(prefix));
}
