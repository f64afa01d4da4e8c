#include "store/export/export.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "store/block.h"
#include "store/cube.h"
#include "store/export/formats.h"
#include "store/sidecar.h"

static const struct format {
    const char *extension;
    gridgen_status (*write)(gg_export *export, gridgen_error *err);
} FORMATS[] = {
    {".png", gg_export_picture},
    {GG_CUBE_EXTENSION, gg_export_cube},
    {GG_SIDECAR_EXTENSION, gg_export_view},
    {GG_BLOCK_EXTENSION, gg_export_block},
    {".json", gg_export_block_json},
    {".xyz", gg_export_xyz},
};

gridgen_status gg_export_name_file(gg_export *export, char *path, gg_pending **file,
                                   gridgen_error *err)
{
    GG_TRY(gg_outputs_add(&export->outputs, path, file, err));
    if (gg_path_same_file(path, export->input))
        return gg_bad_input(err, "%s: writing %s would overwrite this input; choose another output",
                            export->input, path);
    return GRIDGEN_OK;
}

gridgen_status gg_export_open_file(gg_export *export, char *path, uint64_t bytes, gg_pending **file,
                                   gridgen_error *err)
{
    GG_TRY(gg_export_name_file(export, path, file, err));
    return gg_pending_open(*file, path, bytes, err);
}

/* By its whole path, or else by its last part in any letter case. */
static gridgen_status choose_field(gg_export *export, gridgen_error *err)
{
    const gg_field_list *fields = &export->stored.fields;
    const char *wanted = export->field + (export->field[0] == '/');
    char held[sizeof fields->paths + 1];
    int length = 0;
    for (size_t n = 0; n < fields->count; n++)
        if (strcmp(fields->paths[n] + 1, wanted) == 0)
            return gg_stored_choose_field(&export->stored, n, err);
    for (size_t n = 0; n < fields->count; n++) {
        const char *name = gg_path_name(fields->paths[n]);
        if (strcasecmp(name, wanted) == 0)
            return gg_stored_choose_field(&export->stored, n, err);
        length += sprintf(held + length, "%s%s", n ? ", " : "", name);
    }
    return gg_bad_input(err,
                        "%s: it holds no field \"%.100s\", only %.1400s; make it again with "
                        "`gridgen run --guest` or `--potential`",
                        export->input, export->field, held);
}

gridgen_status gg_export_run(gg_export *export, gridgen_error *err)
{
    const struct format *format = NULL;
    for (size_t n = 0; n < GG_COUNT(FORMATS); n++)
        if (strcasecmp(gg_path_extension(export->output), FORMATS[n].extension) == 0)
            format = &FORMATS[n];
    if (!format)
        return gg_bad_input(err,
                            "%s: the extension names no format; end the output in .png, .cube, "
                            ".xmf2, .xyz, .block or .json",
                            export->output);
    if (export->slice && format->write != gg_export_picture)
        return gg_bad_input(err, "--slice is for pictures; drop it, or end the output in .png");
    if (export->field && format->write == gg_export_xyz)
        return gg_bad_input(err, "an .xyz file holds no field; drop --field");
    if (export->field && format->write == gg_export_view)
        gg_warn(&export->warnings, "--field has no effect, since a sidecar shows every field");

    GG_TRY(gg_stored_open(export->input, &export->stored, err));
    if (export->field)
        GG_TRY(choose_field(export, err));
    GG_TRY(format->write(export, err));
    return gg_outputs_commit(&export->outputs, err);
}

void gg_export_free(gg_export *export)
{
    gg_outputs_free(&export->outputs);
    gg_stored_close(&export->stored);
    gg_warnings_free(&export->warnings);
}
