/* The framework, with a dummy atom for each cavity and each window. */
#include <stdlib.h>
#include <string.h>

#include "store/export/formats.h"
#include "store/structure_file.h"

static gridgen_status print_graph(FILE *out, const gg_framework *framework,
                                  const gridgen_result *graph, gridgen_error *err)
{
    static const char *const TABLES[] = {"cavities", "windows"}; /* of kinds 1 and 2 */
    gg_dummy_atom *dummies =
        calloc(gg_result_length(graph, TABLES[0]) + gg_result_length(graph, TABLES[1]) + 1,
               sizeof *dummies);
    if (!dummies)
        return gg_out_of_memory(err);
    size_t count = 0;
    for (int kind = 1; kind <= 2; kind++) {
        const gridgen_result *table = gridgen_result_find(graph, TABLES[kind - 1]);
        const double *frac = gg_result_numbers(table, "frac");
        for (size_t n = 0; n < gg_result_length(table, ""); n++, frac += 3)
            dummies[count++] = (gg_dummy_atom){
                kind, {frac[0], frac[1], frac[2]}, gg_result_cell(table, "diameter", n) / 2};
    }
    gg_print_xyz_with_dummies(out, framework, dummies, count);
    free(dummies);
    return GRIDGEN_OK;
}

gridgen_status gg_export_xyz(gg_export *export, gridgen_error *err)
{
    gridgen_result *graph;
    GG_TRY(gg_stored_read_graph(&export->stored, &graph, err));
    if (!graph)
        return gg_bad_input(err,
                            "%s: it holds no pore graph; make it again with `gridgen run --graph`, "
                            "or for the atoms alone give its structure file to `gridgen info -o`",
                            export->input);
    gg_pending *file;
    gridgen_status status = gg_export_open_file(export, strdup(export->output), 0, &file, err);
    if (status == GRIDGEN_OK)
        status = print_graph(file->stream, &export->stored.framework, graph, err);
    gridgen_result_free(graph);
    return status;
}
