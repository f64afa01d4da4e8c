#include "cli/pores_summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/report.h"

enum { MOST_ROWS = 8, MOST_BARS = 16, MOST_SIZES = 7 };

static double at(const gridgen_result *node, const char *path)
{
    return gridgen_result_number(node, path);
}

/* ", VALUE UNIT", or nothing for a framework without masses. */
static const char *per_gram(char text[32], int decimals, double value, const char *unit)
{
    text[0] = '\0';
    if (!isnan(value))
        snprintf(text, 32, ", %.*f %s", decimals, value, unit);
    return text;
}

/* Counts the rows that a list has left out. */
static void print_rest(size_t count)
{
    if (count > MOST_ROWS)
        gg_print_line("", "and %zu more, which --json lists", count - MOST_ROWS);
}

static void print_regions(const gridgen_result *regions)
{
    const size_t count = gg_result_length(regions, "");
    gg_print_line("regions", "kind          lcd/Å     pld/Å  fraction     area/Å²");
    for (size_t n = 0; n < count && n < MOST_ROWS; n++) {
        char kind[32] = "pocket", pld[32] = "";
        if (gg_result_cell(regions, "dimensionality", n) > 0) {
            snprintf(kind, sizeof kind, "%gD channel",
                     gg_result_cell(regions, "dimensionality", n));
            snprintf(pld, sizeof pld, "%.4f", gg_result_cell(regions, "pld", n));
        }
        gg_print_line("", "%-10s %8.4f %9s %9.4f %11.2f", kind, gg_result_cell(regions, "lcd", n),
                      pld, gg_result_cell(regions, "fraction", n),
                      gg_result_cell(regions, "area", n));
    }
    print_rest(count);
}

/* The fewest bins, of 1, 2, 5, 10, 20 and so on, that a bar can join for all bars to fit. */
static size_t bins_per_bar(size_t first, size_t last)
{
    size_t joined = 1;
    for (int step = 0; last / joined - first / joined >= MOST_BARS; step++)
        joined = step % 3 == 1 ? joined / 2 * 5 : joined * 2;
    return joined;
}

static void print_histogram(const gridgen_result *sizes)
{
    const double *fraction = gg_result_numbers(sizes, "fraction");
    size_t first = 0, last = gg_result_length(sizes, "fraction") - 1;
    while (first < last && fraction[first] == 0)
        first++;
    size_t joined = bins_per_bar(first, last);
    double bars[MOST_BARS] = {0}, longest = 1e-300,
           width = 2 * at(sizes, "diameter/0") * (double)joined;
    for (size_t n = first; n <= last; n++) {
        double *bar = &bars[n / joined - first / joined];
        longest = fmax(longest, *bar += fraction[n]);
    }

    const char full[] = " ########################################";
    gg_print_line("sizes", "     diameter/Å  fraction");
    for (size_t n = first / joined; n <= last / joined; n++) {
        double bar = bars[n - first / joined];
        int marks = (int)rint(bar / longest * (double)(sizeof full - 2));
        gg_print_line("", "%6.1f to %5.1f %9.4f%.*s", (double)n * width, (double)(n + 1) * width,
                      bar, marks + (marks > 0), full);
    }
}

static void print_blocking(const gridgen_result *blocking)
{
    const size_t count = gg_result_length(blocking, "");
    const double *sphere = gg_result_numbers(blocking, "");
    gg_print_line("blocking", "%zu sphere%s", count, gg_plural(count));
    for (size_t n = 0; n < count && n < MOST_ROWS; n++, sphere += 4)
        gg_print_line("", "%.4f Å around fractional %.4f, %.4f, %.4f", sphere[3], sphere[0],
                      sphere[1], sphere[2]);
    print_rest(count);
}

static void print_probe(const gridgen_result *probe)
{
    const size_t regions = gg_result_length(probe, "regions");
    const size_t channels = (size_t)at(probe, "channels"), pockets = regions - channels;
    putchar('\n');
    if (regions == 0) {
        gg_print_line("probe", "radius %g Å: fits nowhere", at(probe, "radius"));
        return;
    }
    gg_print_line("probe", "radius %g Å: %zu channel%s, %zu pocket%s; dimensionality %g",
                  at(probe, "radius"), channels, gg_plural(channels), pockets, gg_plural(pockets),
                  at(probe, "dimensionality"));
    char text[32];
    gg_print_line("accessible", "%.4f of the cell%s", at(probe, "accessible_fraction"),
                  per_gram(text, 4, at(probe, "accessible_cm3_g"), "cm³/g"));
    gg_print_line("occupiable", "%.4f of the cell%s", at(probe, "occupiable_fraction"),
                  per_gram(text, 4, at(probe, "occupiable_cm3_g"), "cm³/g"));
    gg_print_line("area", "%.2f Å² a cell, %.1f m²/cm³%s", at(probe, "accessible_area"),
                  at(probe, "accessible_m2_cm3"),
                  per_gram(text, 1, at(probe, "accessible_m2_g"), "m²/g"));
    if (pockets > 0)
        gg_print_line("pockets", "%.4f of the cell, %.2f Å² a cell%s", at(probe, "pocket_fraction"),
                      at(probe, "pocket_area"),
                      per_gram(text, 1, at(probe, "pocket_m2_g"), "m²/g"));
    if (regions > 1)
        print_regions(gridgen_result_find(probe, "regions"));
    if (gg_result_length(probe, "distribution/fraction") > 0)
        print_histogram(gridgen_result_find(probe, "distribution"));
    if (gridgen_result_find(probe, "blocking"))
        print_blocking(gridgen_result_find(probe, "blocking"));
}

/* The rows of the graph's cavities or windows that go by one name. */
typedef struct {
    const char *table, *name;
    int is_cage; /* the value that this column must have; -1 for windows, which lack it */
} place_kind;

/* Appends "; 4 cages of 13.2 Å, 8 of 5.6 Å", or nothing if there are none. */
static size_t add_sizes(const gridgen_result *graph, place_kind kind, char *text, size_t room)
{
    const gridgen_result *table = gridgen_result_find(graph, kind.table);
    const double *diameter = gg_result_numbers(table, "diameter");
    struct {
        double tenths;
        size_t count;
    } sizes[MOST_SIZES + 1] = {{0}};
    size_t listed = 0, length = 0;
    for (size_t n = 0, rows = gg_result_length(table, ""); n < rows; n++) {
        if (kind.is_cage >= 0 && gg_result_cell(table, "is_cage", n) != kind.is_cage)
            continue;
        const double tenths = rint(10 * diameter[n]);
        if (listed == 0 || (listed <= MOST_SIZES && tenths != sizes[listed - 1].tenths))
            sizes[listed++].tenths = tenths;
        sizes[listed - 1].count++;
    }
    for (size_t n = 0; n < listed; n++) {
        const size_t count = sizes[n].count;
        char *end = text + length;
        if (n == 0)
            snprintf(end, room, "; %zu %s%s of %.1f Å", count, kind.name, gg_plural(count),
                     sizes[n].tenths / 10);
        else if (n < MOST_SIZES)
            snprintf(end, room - length, ", %zu of %.1f Å", count, sizes[n].tenths / 10);
        else
            snprintf(end, room - length, ", %zu smaller", count);
        length += strlen(end);
    }
    return length;
}

static void print_graph(const gridgen_result *graph)
{
    static const place_kind KINDS[] = {
        {"cavities", "channel", 0}, {"cavities", "cage", 1}, {"windows", "window", -1}};
    char text[1024];
    size_t length = 0;
    for (size_t n = 0; n < GG_COUNT(KINDS); n++)
        length += add_sizes(graph, KINDS[n], text + length, sizeof text - length);
    gg_print_line("graph", "%s", length > 0 ? text + 2 : "no cavity is wider than the probe");
}

void gg_print_pores(const gridgen_result *pores)
{
    const double *along = gg_result_numbers(pores, "pld_by_axis");
    gg_print_line("lcd", "%.4f Å, the largest cavity; %.4f Å along the widest path",
                  at(pores, "lcd"), at(pores, "lcd_along_path"));
    gg_print_line("pld", "%.4f Å, the limiting window; along a, b, c: %.4f, %.4f, %.4f Å",
                  at(pores, "pld"), along[0], along[1], along[2]);
    gg_print_line("void", "%.4f of the cell", at(pores, "void_fraction"));
    if (gridgen_result_find(pores, "graph"))
        print_graph(gridgen_result_find(pores, "graph"));
    for (const gridgen_result *probe = gridgen_result_find(pores, "probes/0"); probe;
         probe = probe->next)
        print_probe(probe);
}
