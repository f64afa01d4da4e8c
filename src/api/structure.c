/* Structures from files, text and arrays. */
#include "crystal/structure.h"

#include <stdlib.h>

#include "api/entry.h"
#include "api/options.h"
#include "read/format.h"

const char *gridgen_format_of(const char *path, size_t *stem_end)
{
    size_t unused;
    return gg_format_of(path ? path : "", stem_end ? stem_end : &unused);
}

/* A structure while it is read. This must not move in memory, since `options` points to `cell`. */
typedef struct {
    gridgen_structure *structure;
    gg_read_options options;
    gg_cell_parameters cell;
} reading;

static const char *null_if_empty(const char *text)
{
    return *text ? text : NULL;
}

static gridgen_status begin_reading(reading *work, const gridgen_options *options,
                                    gridgen_error *err)
{
    options = gg_options_or_defaults(options);
    for (int k = 0; k < 3; k++) {
        work->cell.length[k] = options->cell.values[k];
        work->cell.angle[k] = options->cell.count == 6 ? options->cell.values[3 + k] : 90;
    }
    work->options = (gg_read_options){
        .radii = &options->radii.used,
        .format = null_if_empty(options->format),
        .block = null_if_empty(options->block),
        .space_group = null_if_empty(options->space_group),
        .types = null_if_empty(options->types),
        .cell = options->cell.count > 0 ? &work->cell : NULL,
        .min_occupancy = options->min_occupancy,
        .disorder = options->disorder,
        .solvent = options->solvent,
        .is_lenient = options->lenient,
    };
    work->structure = calloc(1, sizeof *work->structure);
    return work->structure ? GRIDGEN_OK : gg_out_of_memory(err);
}

static gridgen_status finish_reading(gridgen_status status, reading *work,
                                     gridgen_structure **structure)
{
    if (status == GRIDGEN_OK)
        *structure = work->structure;
    else
        gridgen_structure_free(work->structure);
    return status;
}

gridgen_status gridgen_structure_read(const char *path, const gridgen_options *options,
                                      gridgen_structure **structure, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(structure, err);
    GG_REQUIRE(path, err);
    reading work;
    GG_TRY(begin_reading(&work, options, err));
    gridgen_status status = gg_read_framework(path, &work.options, &work.structure->framework,
                                              &work.structure->warnings, err);
    return finish_reading(status, &work, structure);
}

gridgen_status gridgen_structure_parse(const char *text, const char *path,
                                       const gridgen_options *options,
                                       gridgen_structure **structure, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(structure, err);
    GG_REQUIRE(text, err);
    GG_REQUIRE(path, err);
    reading work;
    GG_TRY(begin_reading(&work, options, err));
    gridgen_status status = gg_read_text(text, path, &work.options, &work.structure->framework,
                                         &work.structure->warnings, err);
    return finish_reading(status, &work, structure);
}

gridgen_status gridgen_frame_read(const gridgen_frame *frame, const gridgen_options *options,
                                  gridgen_structure **structure, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(structure, err);
    GG_REQUIRE(frame, err);
    reading work;
    GG_TRY(begin_reading(&work, options, err));
    gridgen_status status = gg_read_frame(frame, &work.options, &work.structure->framework,
                                          &work.structure->warnings, err);
    return finish_reading(status, &work, structure);
}

gridgen_status gridgen_structure_new(const char *name, const gridgen_array *arrays,
                                     size_t array_count, const gridgen_options *options,
                                     gridgen_structure **structure, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(structure, err);
    GG_REQUIRE(arrays, err);
    reading work;
    GG_TRY(begin_reading(&work, options, err));
    gridgen_status status =
        gg_read_arrays(name, arrays, array_count, &work.options, &work.structure->framework,
                       &work.structure->warnings, err);
    return finish_reading(status, &work, structure);
}

gridgen_status gridgen_structure_describe(const gridgen_structure *structure,
                                          gridgen_result **description, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(description, err);
    GG_REQUIRE(structure, err);
    gridgen_result *root = gg_result_new(GRIDGEN_RECORD);
    gg_describe_structure(structure, root);
    return gg_result_finish(GRIDGEN_OK, root, description, err);
}

gridgen_status gridgen_structure_arrays(const gridgen_structure *structure, gridgen_result **arrays,
                                        gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(arrays, err);
    GG_REQUIRE(structure, err);
    gridgen_result *root = gg_result_new(GRIDGEN_RECORD);
    gg_describe_atoms(&structure->framework, root);
    gg_describe_labels(&structure->framework, root);
    return gg_result_finish(GRIDGEN_OK, root, arrays, err);
}

void gridgen_structure_free(gridgen_structure *structure)
{
    if (!structure)
        return;
    gg_framework_free(&structure->framework);
    gg_warnings_free(&structure->warnings);
    free(structure);
}
