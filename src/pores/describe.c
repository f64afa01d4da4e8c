#include "pores/describe.h"

#include <string.h>

/* One number of a struct, or three for the axes, under the name that every output gives it. */
typedef struct {
    const char *name;
    const char *units; /* in ASCII; NULL for counts and fractions */
    size_t offset;
    gridgen_kind kind;
    size_t length;         /* 0 for one number */
    const char *column[3]; /* in a table, one for each of its numbers */
} descriptor;

#define ANGSTROM "angstrom"

/* clang-format off */
#define NUMBER(type, name, units) {#name, units, offsetof(type, name), GRIDGEN_FLOAT64, 0, {#name}}
#define COUNT(type, name) {#name, NULL, offsetof(type, name), GRIDGEN_INT32, 0, {#name}}
#define ARRAY(type, name, kind, length) {#name, NULL, offsetof(type, name), kind, length, {NULL}}

static const descriptor OF_CRYSTAL[] = {
    NUMBER(gg_pores, lcd, ANGSTROM),
    NUMBER(gg_pores, pld, ANGSTROM),
    NUMBER(gg_pores, lcd_along_path, ANGSTROM),
    {"pld_by_axis", ANGSTROM, offsetof(gg_pores, pld_by_axis), GRIDGEN_FLOAT64, 3, {"pld_a", "pld_b", "pld_c"}},
    {"lcd_along_path_by_axis", ANGSTROM, offsetof(gg_pores, lcd_along_path_by_axis), GRIDGEN_FLOAT64, 3, {NULL}},
    NUMBER(gg_pores, void_fraction, NULL),
    ARRAY(gg_pores, lcd_frac, GRIDGEN_FLOAT64, 3),
    ARRAY(gg_pores, pld_frac, GRIDGEN_FLOAT64, 3),
    {0},
};

static const descriptor OF_PROBE[] = {
    {"radius", ANGSTROM, offsetof(gg_probe_result, radius), GRIDGEN_FLOAT64, 0, {"probe_radius"}},
    COUNT(gg_probe_result, channels),
    COUNT(gg_probe_result, dimensionality),
    NUMBER(gg_probe_result, accessible_fraction, NULL),
    NUMBER(gg_probe_result, pocket_fraction, NULL),
    NUMBER(gg_probe_result, occupiable_fraction, NULL),
    NUMBER(gg_probe_result, accessible_area, "angstrom^2"),
    NUMBER(gg_probe_result, pocket_area, "angstrom^2"),
    NUMBER(gg_probe_result, accessible_cm3_g, "cm^3/g"),
    NUMBER(gg_probe_result, occupiable_cm3_g, "cm^3/g"),
    NUMBER(gg_probe_result, accessible_m2_g, "m^2/g"),
    NUMBER(gg_probe_result, accessible_m2_cm3, "m^2/cm^3"),
    NUMBER(gg_probe_result, pocket_occupiable_fraction, NULL),
    COUNT(gg_probe_result, pockets),
    NUMBER(gg_probe_result, pocket_cm3_g, "cm^3/g"),
    NUMBER(gg_probe_result, pocket_m2_g, "m^2/g"),
    NUMBER(gg_probe_result, pocket_m2_cm3, "m^2/cm^3"),
    {0},
};

static const descriptor OF_REGION[] = {
    COUNT(gg_region, dimensionality),
    NUMBER(gg_region, lcd, ANGSTROM),
    NUMBER(gg_region, pld, ANGSTROM),
    NUMBER(gg_region, fraction, NULL),
    NUMBER(gg_region, area, "angstrom^2"),
    NUMBER(gg_region, lcd_along_path, ANGSTROM),
    {0},
};

/* gg_pore_cavity and gg_pore_window both start with a gg_place. */
static const descriptor OF_CAVITY[] = {
    ARRAY(gg_place, frac, GRIDGEN_FLOAT64, 3),
    NUMBER(gg_place, diameter, ANGSTROM),
    ARRAY(gg_pore_cavity, is_cage, GRIDGEN_BOOLEAN, 0),
    {0},
};

static const descriptor OF_WINDOW[] = {
    ARRAY(gg_place, frac, GRIDGEN_FLOAT64, 3),
    NUMBER(gg_place, diameter, ANGSTROM),
    ARRAY(gg_pore_window, cavities, GRIDGEN_INT32, 2),
    ARRAY(gg_pore_window, shift, GRIDGEN_INT32, 3),
    {0},
};
/* clang-format on */

static void add_descriptors(gridgen_result *record, const descriptor *table, const void *values)
{
    for (const descriptor *row = table; row->name; row++) {
        const void *value = (const char *)values + row->offset;
        if (row->length > 0)
            gg_add_array(record, row->name, row->kind, row->length, 0, value, row->units);
        else if (row->kind == GRIDGEN_INT32)
            gg_add_integer(record, row->name, *(const int32_t *)value);
        else
            gg_add_number(record, row->name, *(const double *)value, row->units);
    }
}

/* A column for each descriptor of `count` structs that are `stride` bytes apart. */
static gridgen_result *add_table(gridgen_result *parent, const char *name, const descriptor *table,
                                 const void *structs, size_t count, size_t stride)
{
    gridgen_result *columns = gg_add_table(parent, name);
    for (const descriptor *row = table; row->name; row++) {
        const size_t bytes = (row->kind == GRIDGEN_FLOAT64 ? sizeof(double) : sizeof(int32_t)) *
                             (row->length ? row->length : 1);
        char *column =
            gg_add_array(columns, row->name, row->kind, count, row->length, NULL, row->units);
        for (size_t n = 0; column && n < count; n++)
            memcpy(column + n * bytes, (const char *)structs + n * stride + row->offset, bytes);
    }
    return columns;
}

static void describe_distribution(const gg_distribution *sizes, gridgen_result *record)
{
    const size_t bins = sizes->bin_count;
    gg_add_array(record, "diameter", GRIDGEN_FLOAT64, bins, 0, sizes->diameter, ANGSTROM);
    gg_add_array(record, "fraction", GRIDGEN_FLOAT64, bins, 0, sizes->fraction, NULL);
    gg_add_array(record, "centre_fraction", GRIDGEN_FLOAT64, bins, 0, sizes->centre_fraction, NULL);
}

static void describe_graph(const gg_pore_graph *graph, gridgen_result *record)
{
    gridgen_result *cavities = add_table(record, "cavities", OF_CAVITY, graph->cavities,
                                         graph->cavity_count, sizeof *graph->cavities);
    gridgen_result *windows = add_table(record, "windows", OF_WINDOW, graph->windows,
                                        graph->window_count, sizeof *graph->windows);
    const int32_t *atoms = graph->lining;
    const size_t *counts = graph->lining_counts;
    gg_add_ragged(cavities, "atoms", graph->cavity_count, counts, &atoms);
    gg_add_ragged(windows, "atoms", graph->window_count, counts + graph->cavity_count, &atoms);
    gg_add_array(record, "path", GRIDGEN_FLOAT64, graph->path_length, 4, graph->path, NULL);
}

void gg_describe_pores(const gg_pores *pores, gridgen_result *record)
{
    add_descriptors(record, OF_CRYSTAL, pores);
    gridgen_result *probes = gg_add_list(record, "probes", "probe");
    for (size_t n = 0; n < pores->probe_count; n++) {
        const gg_probe_result *found = &pores->probes[n];
        gridgen_result *probe = gg_add_record(probes, NULL);
        add_descriptors(probe, OF_PROBE, found);
        add_table(probe, "regions", OF_REGION, found->regions, found->region_count,
                  sizeof *found->regions);
        if (pores->has_distribution)
            describe_distribution(&found->distribution, gg_add_record(probe, "distribution"));
        if (pores->has_blocking)
            gg_add_array(probe, "blocking", GRIDGEN_FLOAT64, found->blocking_count, 4,
                         found->blocking, NULL);
    }
    if (pores->graph.path)
        describe_graph(&pores->graph, gg_add_record(record, "graph"));
}

static void add_columns(gridgen_result *columns, const char *prefix, const descriptor *table)
{
    for (const descriptor *row = table; row->name; row++)
        for (size_t k = 0; k < GG_COUNT(row->column) && row->column[k]; k++)
            gg_add_text(columns, row->column[k],
                        row->length ? gg_result_format(columns, "%s/%s/%zu", prefix, row->name, k)
                                    : gg_result_format(columns, "%s/%s", prefix, row->name));
}

void gg_add_pore_columns(gridgen_result *columns)
{
    add_columns(columns, "pores", OF_CRYSTAL);
    add_columns(columns, "pores/probes/*", OF_PROBE);
}
