#include "store/block.h"

#include "base/guest_list.h"
#include "base/path.h"

void gg_block_print(FILE *out, const double *rows, size_t count)
{
    fprintf(out, "%zu\n", count);
    /* Ten decimals place a centre within 1e-6 Å in the largest cell. */
    for (const double *row = rows; count > 0; count--, row += 4)
        fprintf(out, "%.10f %.10f %.10f %.6f\n", row[0], row[1], row[2], row[3]);
}

char *gg_block_path(const char *path, size_t probe, size_t probe_count)
{
    char extension[48] = GG_BLOCK_EXTENSION;
    if (probe_count > 1)
        snprintf(extension, sizeof extension, ".probe_%zu" GG_BLOCK_EXTENSION, probe);
    return gg_path_with_extension(path, extension);
}

char *gg_guest_block_path(const char *path, const char *guests, size_t guest)
{
    char extension[64];
    const gg_guest_entry entry = gg_guest_list_at(guests, guest);
    snprintf(extension, sizeof extension, ".%.*s" GG_BLOCK_EXTENSION, entry.name_length,
             entry.text);
    return gg_path_with_extension(path, extension);
}
