/* Many structures in, the rows of a table out. */
#include <stdio.h>
#include <stdlib.h>

#include "api/context.h"
#include "api/entry.h"
#include "base/file.h"
#include "base/table.h"
#include "read/frames.h"

typedef struct {
    const char *const *paths;
    const gridgen_structure *const *structures;
    const gridgen_frame *const *frames; /* instead of paths and structures */
    gridgen_result *columns;
    bool has_arrays;       /* the rows point into the results, which are then kept */
    gridgen_result **rows; /* a list for each input */
} screening;

static gridgen_result *add_row(const screening *work, gridgen_result *rows, size_t input,
                               const char *name, bool is_ok, const char *message)
{
    gridgen_result *row = gg_add_record(rows, NULL);
    gg_add_number(row, "input", (double)input, NULL);
    gg_add_text(row, "name", name);
    gg_add_text(row, "status", is_ok ? "ok" : "error");
    gg_add_text(row, "message", message);
    if (work->frames)
        gg_add_number(row, "frame", (double)work->frames[input]->number, NULL);
    return row;
}

/* `result` is NULL for empty cells. */
static void add_cells(gridgen_result *row, const gridgen_result *columns,
                      const gridgen_result *result, size_t probe)
{
    for (const gridgen_result *column = columns->first; column; column = column->next) {
        const gg_table_cell cell = gg_table_cell_at(result, column->value.data, probe);
        if (cell.text)
            gg_add_text(row, column->value.name, cell.text);
        else
            gg_add_number(row, column->value.name, cell.number, NULL);
    }
}

static bool has_arrays(const gridgen_options *options)
{
    return options->graph || options->distribution || options->blocking || options->energy.blocking;
}

/* Adds what fits no column, where it was computed. The row then points into `result`. */
static void add_arrays(gridgen_result *row, const gridgen_result *result, size_t probe)
{
    char path[64];
    snprintf(path, sizeof path, "pores/probes/%zu", probe);
    const gridgen_result *of_probe = gridgen_result_find(result, path);
    gg_add_reference(row, "graph", gridgen_result_find(result, "pores/graph"));
    gg_add_reference(row, "distribution", gridgen_result_find(of_probe, "distribution"));
    gg_add_reference(row, "blocking", gridgen_result_find(of_probe, "blocking"));
    const gridgen_result *guests = gridgen_result_find(result, "adsorption/guests");
    for (const gridgen_result *guest = guests ? guests->first : NULL; guest; guest = guest->next)
        gg_add_reference(row, gg_result_format(row, "%s_blocking", gg_result_text(guest, "name")),
                         gridgen_result_find(guest, "blocking"));
}

static gridgen_status add_results(const screening *work, size_t input, const gridgen_result *result,
                                  gridgen_result *rows, gridgen_error *err)
{
    char *message = gg_table_message(result);
    if (!message)
        return gg_out_of_memory(err);
    for (size_t probe = 0; probe < gg_table_row_count(result); probe++) {
        gridgen_result *row =
            add_row(work, rows, input, gg_result_text(result, "name"), true, message);
        add_cells(row, work->columns, result, probe);
        if (work->has_arrays)
            add_arrays(row, result, probe);
    }
    free(message);
    return GRIDGEN_OK;
}

/* What an input is called that could not be read. The text belongs to `rows`. */
static const char *file_stem(const screening *work, size_t input, gridgen_result *rows)
{
    const char *file = gg_input_name(work->frames ? ((const gg_frame *)work->frames[input])->path
                                                  : work->paths[input]);
    size_t stem_end = 0;
    gridgen_format_of(file, &stem_end);
    return gg_result_format(rows, "%.*s", (int)stem_end, file);
}

static void add_failure(const screening *work, size_t input, const gridgen_structure *structure,
                        const char *message, gridgen_result *rows)
{
    const char *name = structure ? structure->framework.name : file_stem(work, input, rows);
    add_cells(add_row(work, rows, input, name, false, message), work->columns, NULL, 0);
}

static gridgen_status screen_one(void *data, size_t input, gridgen_context *worker,
                                 const gridgen_options *options, gridgen_error *err)
{
    const screening *work = data;
    const gridgen_structure *structure = work->structures ? work->structures[input] : NULL;
    gridgen_structure *read = NULL;
    gridgen_result *result = NULL;
    gridgen_status status = GRIDGEN_OK;
    if (!structure) {
        const gridgen_frame *frame = work->frames ? work->frames[input] : NULL;
        const size_t size = frame ? strlen(frame->text) : gg_file_unpacked_size(work->paths[input]);
        if (gridgen_postpone(worker, size, NULL, NULL))
            return GRIDGEN_OK;
        status = frame ? gridgen_frame_read(frame, options, &read, err)
                       : gridgen_structure_read(work->paths[input], options, &read, err);
        structure = read;
    }
    if (structure && gridgen_postpone(worker, 0, structure, NULL)) {
        gridgen_structure_free(read);
        return GRIDGEN_OK;
    }
    if (structure)
        status = gridgen_analyse(worker, structure, options, &result, err);

    gridgen_result *rows = gg_result_new(GRIDGEN_LIST);
    if (status == GRIDGEN_OK) {
        status = add_results(work, input, result, rows, err);
    } else if (status != GRIDGEN_DEVICE_ERROR && status != GRIDGEN_CANCELLED) {
        add_failure(work, input, structure, err->message, rows);
        status = GRIDGEN_OK;
    }
    if (result && work->has_arrays)
        gg_result_keep(rows, result);
    else
        gridgen_result_free(result);
    gridgen_structure_free(read);
    return gg_result_finish(status, rows, &work->rows[input], err);
}

static gridgen_status screen_all(gridgen_context *context, screening work, size_t count,
                                 const gridgen_options *options, gridgen_result **rows,
                                 gridgen_error *err)
{
    GG_TRY(gridgen_columns(options, &work.columns, err));
    work.has_arrays = has_arrays(gg_options_or_defaults(options));
    work.rows = calloc(count + 1, sizeof(gridgen_result *));
    gridgen_status status =
        work.rows ? gridgen_for_each(context, options, count, false, screen_one, &work, err)
                  : gg_out_of_memory(err);
    gridgen_result *all = gg_result_new(GRIDGEN_LIST);
    for (size_t n = 0; work.rows && n < count; n++)
        gg_add_children(all, work.rows[n]);
    gg_result_keep(all, work.columns); /* it holds the names in the rows */
    free(work.rows);
    return gg_result_finish(status, all, rows, err);
}

gridgen_status gridgen_screen(gridgen_context *context, const char *const *paths,
                              const gridgen_structure *const *structures, size_t count,
                              const gridgen_options *options, gridgen_result **rows,
                              gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(rows, err);
    for (size_t n = 0; n < count; n++)
        if (!(paths && paths[n]) && !(structures && structures[n]))
            return gg_bad_input(err, "input %zu has neither a path nor a structure", n);
    return screen_all(context, (screening){.paths = paths, .structures = structures}, count,
                      options, rows, err);
}

gridgen_status gridgen_screen_frames(gridgen_context *context, const gridgen_frame *const *frames,
                                     size_t count, const gridgen_options *options,
                                     gridgen_result **rows, gridgen_error *err)
{
    GG_ENTER(err);
    GG_REQUIRE_OUTPUT(rows, err);
    for (size_t n = 0; n < count; n++)
        GG_REQUIRE(frames && frames[n], err);
    return screen_all(context, (screening){.frames = frames}, count, options, rows, err);
}
