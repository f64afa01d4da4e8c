#include "batch/rows.h"

#include <stdlib.h>

#include "base/table.h"
#include "base/text.h"
#include "store/csv.h"
#include "store/field_file.h"
#include "store/ownership.h"

/* The cells before `atoms`. False without memory. */
static bool print_start(FILE *out, const gg_record *record, const char *name, const char *message)
{
    char output[NAME_MAX + 1] = "";
    if (cJSON_HasObjectItem(record->files, GG_FIELD_EXTENSION))
        snprintf(output, sizeof output, "%s" GG_FIELD_EXTENSION, record->stem);
    return gg_csv_print_text(out, "", name ? name : "") &&
           gg_csv_print_path(out, ",", record->source) &&
           gg_csv_print_text(out, record->kind == GG_RECORD_OK ? ",ok," : ",error,",
                             message ? message : "") &&
           gg_csv_print_path(out, ",", output);
}

static bool print_cells(FILE *out, const gridgen_result *result, const cJSON *paths, size_t probe)
{
    const cJSON *path;
    cJSON_ArrayForEach (path, paths) {
        const gg_table_cell cell = gg_table_cell_at(result, path->valuestring, probe);
        if (!cell.text)
            gg_csv_print_number(out, ",", cell.number);
        else if (!gg_csv_print_text(out, ",", cell.text))
            return false;
    }
    return true;
}

/* The columns `stem` and `frame`, if the run has them. False without memory. */
static bool print_end(FILE *out, const gg_record *record, const gg_record *run)
{
    if (run->has_stems &&
        !gg_csv_print_path(out, ",", record->kind == GG_RECORD_OK ? record->stem : ""))
        return false;
    if (run->slice)
        putc(',', out);
    if (record->has_frame)
        fprintf(out, "%zu", (size_t)record->frame);
    putc('\n', out);
    return true;
}

static gridgen_status parse_result(const gg_record *record, gridgen_result **root,
                                   gridgen_error *err)
{
    char *text = strndup(record->result, (size_t)record->result_bytes);
    cJSON *document = NULL;
    gridgen_status status = text ? gg_json_parse(text, &document, err) : gg_out_of_memory(err);
    if (status == GRIDGEN_BAD_INPUT)
        gg_error_set(err, "the journal's result for %.1000s is damaged; run the batch with --force",
                     record->source);
    gridgen_result *made = gg_result_new(GRIDGEN_LIST);
    if (status == GRIDGEN_OK)
        gg_add_json(made, NULL, document);
    cJSON_Delete(document);
    free(text);
    return gg_result_finish(status, made, root, err);
}

static gridgen_status print_result(FILE *out, const gg_record *record, const gg_record *run,
                                   gridgen_error *err)
{
    gridgen_result *root;
    GG_TRY(parse_result(record, &root, err));
    const gridgen_result *result = root->first;
    char *message = gg_table_message(result);
    bool is_whole = message != NULL;
    for (size_t probe = 0; is_whole && probe < gg_table_row_count(result); probe++)
        is_whole = print_start(out, record, gg_result_text(result, "name"), message) &&
                   print_cells(out, result, run->paths, probe) && print_end(out, record, run);
    free(message);
    gridgen_result_free(root);
    return is_whole ? GRIDGEN_OK : gg_out_of_memory(err);
}

/* Its cells from `atoms` on are empty. False without memory. */
static bool print_error(FILE *out, const gg_record *record, const gg_record *run)
{
    if (!print_start(out, record, record->name, record->message))
        return false;
    putc(',', out);
    for (const char *letter = run->columns; *letter; letter++)
        if (*letter == ',')
            putc(',', out);
    return print_end(out, record, run);
}

void gg_print_table_header(FILE *out, const gg_record *run)
{
    fprintf(out, GG_TABLE_START "%s%s%s\n", run->columns, run->has_stems ? ",stem" : "",
            run->slice ? ",frame" : "");
}

gridgen_status gg_print_rows(FILE *out, const gg_record *record, const gg_record *run,
                             gridgen_error *err)
{
    if (record->result)
        return print_result(out, record, run, err);
    if (record->kind == GG_RECORD_ERROR)
        return print_error(out, record, run) ? GRIDGEN_OK : gg_out_of_memory(err);
    const cJSON *row; /* a journal of version 1 holds its rows as text */
    cJSON_ArrayForEach (row, record->rows) {
        if (!print_start(out, record, record->name, record->message))
            return gg_out_of_memory(err);
        fprintf(out, ",%s\n", row->valuestring);
    }
    return GRIDGEN_OK;
}

bool gg_print_result_line(FILE *out, const gg_record *record)
{
    char *source = strdup(record->source);
    if (!source)
        return false;
    gg_text_keep_utf8(source);
    fputs(GG_RESULTS_START, out);
    gg_print_json_string(out, source);
    if (record->has_frame)
        fprintf(out, ",\"frame\":%zu", (size_t)record->frame);
    fprintf(out, ",%.*s\n", (int)record->result_bytes - 1, record->result + 1);
    free(source);
    return true;
}
