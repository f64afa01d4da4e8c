/* The stored blocking spheres, in one file for each probe and each guest. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "store/block.h"
#include "store/export/formats.h"

typedef void sphere_printer(FILE *out, const double *rows, size_t count);

/* A member of a component, in RASPA3's simulation.json or its molecule's file. */
static void print_json(FILE *out, const double *rows, size_t count)
{
    fputs("{\n  \"BlockingPockets\": [", out);
    for (const double *row = rows; row < rows + 4 * count; row += 4)
        fprintf(out, "%s\n    [%.10f, %.10f, %.10f, %.6f]", row == rows ? "" : ",", row[0], row[1],
                row[2], row[3]);
    fputs(count > 0 ? "\n  ]\n}\n" : "]\n}\n", out);
}

/* A set gets the output's own name if it is the only one written, or is that of the only probe.
 * The others get the guest's name or the probe's number before the extension. */
static char *path_for(const gg_export *export, size_t set, size_t set_count)
{
    const char *guest = gg_stored_blocked_guest(&export->stored, set);
    char extension[96];
    if (set_count == 1 || (!guest && export->stored.blocked_probes == 1))
        return strdup(export->output);
    if (guest)
        snprintf(extension, sizeof extension, ".%s%s", guest, gg_path_extension(export->output));
    else
        snprintf(extension, sizeof extension, ".probe_%zu%s", set,
                 gg_path_extension(export->output));
    return gg_path_with_extension(export->output, extension);
}

static gridgen_status write_set(gg_export *export, size_t set, size_t set_count,
                                sphere_printer *print, gridgen_error *err)
{
    double *rows;
    size_t count;
    gg_pending *file = NULL;
    gridgen_status status = gg_stored_read_blocking(&export->stored, set, &rows, &count, err);
    if (status == GRIDGEN_OK)
        status = gg_export_open_file(export, path_for(export, set, set_count), 0, &file, err);
    if (status == GRIDGEN_OK)
        print(file->stream, rows, count);
    free(rows);
    return status;
}

/* The spheres of the distance are the probes', and those of an energy its guest's. */
static gridgen_status write_sets(gg_export *export, sphere_printer *print, gridgen_error *err)
{
    const gg_stored *stored = &export->stored;
    size_t first = 0, count = stored->blocked_probes + (export->field ? 0 : stored->blocked_guests);
    if (stored->chosen > 0) {
        first = stored->blocked_probes + stored->chosen - 1;
        count = stored->chosen <= stored->blocked_guests;
    }
    if (count == 0)
        return gg_bad_input(err,
                            "%s: it holds no blocking spheres%s%.100s; make it again with "
                            "`gridgen run --blocking`",
                            export->input, export->field ? " for " : "",
                            export->field ? export->field : "");
    for (size_t set = first; set < first + count; set++)
        GG_TRY(write_set(export, set, count, print, err));
    return GRIDGEN_OK;
}

gridgen_status gg_export_block(gg_export *export, gridgen_error *err)
{
    return write_sets(export, gg_block_print, err);
}

gridgen_status gg_export_block_json(gg_export *export, gridgen_error *err)
{
    return write_sets(export, print_json, err);
}
