#include "cli/pores_summary.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/report.h"

enum { MOST_ROWS = 8, MOST_BARS = 16 };

/* ", VALUE UNIT", or nothing for a framework without masses. */
static const char *per_gram(char text[32], int decimals, double value, const char *unit)
{
    text[0] = '\0';
    if (!isnan(value))
        snprintf(text, 32, ", %.*f %s", decimals, value, unit);
    return text;
}

static void print_rest(size_t count)
{
    if (count > MOST_ROWS)
        gg_print_line("", "and %zu more, which --json lists", count - MOST_ROWS);
}

static void print_regions(const gg_probe_result *probe)
{
    gg_print_line("regions", "kind          lcd/Å     pld/Å  fraction     area/Å²");
    for (size_t n = 0; n < probe->region_count && n < MOST_ROWS; n++) {
        const gg_region *region = &probe->regions[n];
        char kind[32] = "pocket", pld[32] = "";
        if (region->dimensionality > 0) {
            snprintf(kind, sizeof kind, "%dD channel", region->dimensionality);
            snprintf(pld, sizeof pld, "%.4f", region->pld);
        }
        gg_print_line("", "%-10s %8.4f %9s %9.4f %11.2f", kind, region->lcd, pld, region->fraction,
                      region->area);
    }
    print_rest(probe->region_count);
}

/* The fewest bins, of 1, 2, 5, 10, 20 and so on, that a bar can join for all bars to fit. */
static size_t bins_per_bar(size_t first, size_t last)
{
    size_t joined = 1;
    for (int step = 0; last / joined - first / joined >= MOST_BARS; step++)
        joined = step % 3 == 1 ? joined / 2 * 5 : joined * 2;
    return joined;
}

static void print_histogram(const gg_distribution *sizes)
{
    size_t first = 0, last = sizes->bin_count - 1;
    while (first < last && sizes->fraction[first] == 0)
        first++;
    size_t joined = bins_per_bar(first, last);
    double bars[MOST_BARS] = {0}, longest = 1e-300, width = 2 * sizes->diameter[0] * (double)joined;
    for (size_t n = first; n <= last; n++) {
        double *bar = &bars[n / joined - first / joined];
        longest = fmax(longest, *bar += sizes->fraction[n]);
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

static void print_blocking(const gg_probe_result *probe)
{
    gg_print_line("blocking", "%zu sphere%s", probe->blocking_count,
                  gg_plural(probe->blocking_count));
    for (size_t n = 0; n < probe->blocking_count && n < MOST_ROWS; n++) {
        const gg_blocking_sphere *sphere = &probe->blocking[n];
        gg_print_line("", "%.4f Å around fractional %.4f, %.4f, %.4f", sphere->radius,
                      sphere->frac[0], sphere->frac[1], sphere->frac[2]);
    }
    print_rest(probe->blocking_count);
}

static void print_probe(const gg_probe_result *probe, bool has_blocking)
{
    size_t channels = (size_t)probe->channels, pockets = probe->region_count - channels;
    putchar('\n');
    if (probe->region_count == 0) {
        gg_print_line("probe", "radius %g Å: fits nowhere", probe->radius);
        return;
    }
    gg_print_line("probe", "radius %g Å: %zu channel%s, %zu pocket%s; dimensionality %d",
                  probe->radius, channels, gg_plural(channels), pockets, gg_plural(pockets),
                  probe->dimensionality);
    char text[32];
    gg_print_line("accessible", "%.4f of the cell%s", probe->accessible_fraction,
                  per_gram(text, 4, probe->accessible_cm3_g, "cm³/g"));
    gg_print_line("occupiable", "%.4f of the cell%s", probe->occupiable_fraction,
                  per_gram(text, 4, probe->occupiable_cm3_g, "cm³/g"));
    gg_print_line("area", "%.2f Å² a cell, %.1f m²/cm³%s", probe->accessible_area,
                  probe->accessible_m2_cm3, per_gram(text, 1, probe->accessible_m2_g, "m²/g"));
    if (pockets > 0)
        gg_print_line("pockets", "%.4f of the cell, %.2f Å² a cell", probe->pocket_fraction,
                      probe->pocket_area);
    if (probe->region_count > 1)
        print_regions(probe);
    if (probe->distribution.bin_count > 0)
        print_histogram(&probe->distribution);
    if (has_blocking)
        print_blocking(probe);
}

void gg_print_pores(const gg_pores *pores)
{
    const double *along = pores->pld_by_axis;
    gg_print_line("lcd", "%.4f Å, the largest cavity; %.4f Å along the widest path", pores->lcd,
                  pores->lcd_along_path);
    gg_print_line("pld", "%.4f Å, the limiting window; along a, b, c: %.4f, %.4f, %.4f Å",
                  pores->pld, along[0], along[1], along[2]);
    gg_print_line("void", "%.4f of the cell", pores->void_fraction);
    for (size_t n = 0; n < pores->probe_count; n++)
        print_probe(&pores->probes[n], pores->has_blocking);
}
