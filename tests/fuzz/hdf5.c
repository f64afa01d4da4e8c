/* Reading a field back and exporting it. The first line is the output's extension, and the others
 * are a recipe for the input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "recipe.h"
#include "store/export/export.h"

enum { MOST_EXPORTED_POINTS = 1 << 12 }; /* more are only slower */

static void require_sound_blocking(gg_stored *stored)
{
    for (size_t set = stored->blocked_probes + stored->blocked_guests; set-- > 0;) {
        double *rows;
        size_t count;
        gridgen_error err = {0};
        if (is_accepted(gg_stored_read_blocking(stored, set, &rows, &count, &err), &err,
                        stored->path))
            for (size_t n = 0; n < count; n++)
                REQUIRE(isfinite(gg_length(&rows[4 * n])) && rows[4 * n + 3] >= 0);
        free(rows);
    }
}

static bool is_worth_exporting(const char *path)
{
    gg_stored stored;
    gridgen_error err = {0};
    const bool is_read = is_accepted(gg_stored_open(path, &stored, &err), &err, path);
    if (is_read) {
        require_utf8(stored.generator);
        require_utf8(stored.settings);
        require_sound_framework(&stored.framework);
        require_sound_grid(&stored.grid);
        require_sound_blocking(&stored);
    }
    const bool is_small = is_read && gg_grid_points(&stored.grid) <= MOST_EXPORTED_POINTS;
    gg_stored_close(&stored);
    return is_small;
}

static void export_as(const char *input, const char *name, const char *field)
{
    const scratch_path output = scratch_name(name);
    gg_export export = {.input = input, .output = output.text, .field = field};
    gridgen_error err = {0};
    const bool is_written = is_accepted(gg_export_run(&export, &err), &err, field ? NULL : input);
    for (size_t n = 0; n < export.outputs.count; n++)
        REQUIRE((remove(export.outputs.files[n]->path) == 0) == is_written);
    gg_export_free(&export);
}

/* A picture takes as long as hundreds of other inputs, so after one, pictures are skipped for the
 * next 500 inputs. The first is never skipped, so that a failure can be repeated. */
static bool has_its_turn(const char *extension)
{
    static int inputs_to_wait;
    if (inputs_to_wait > 0) {
        inputs_to_wait--;
        return strcmp(extension, ".png") != 0;
    }
    inputs_to_wait = strcmp(extension, ".png") == 0 ? 500 : 0;
    return true;
}

void fuzz_hdf5(const char *name, char *text, size_t size)
{
    static const char *const OUTPUTS[] = {"out.block", "out.json", "out.cube",
                                          "out.png",   "out.xmf2", "out.xyz"};
    (void)size;
    const char *extension = strsep(&text, "\n");
    const scratch_path input = scratch_name(name);
    recipe_write(input.text, text);
    const ssize_t open_before = H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL);
    if (is_worth_exporting(input.text) && has_its_turn(extension))
        for (size_t n = 0; n < GG_COUNT(OUTPUTS); n++)
            if (strcmp(strchr(OUTPUTS[n], '.'), extension) == 0) {
                export_as(input.text, OUTPUTS[n], NULL);
                export_as(input.text, OUTPUTS[n], "CH4");
            }
    REQUIRE(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) == open_before);
    remove(input.text);
}
