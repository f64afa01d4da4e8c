/* Has the backend sample one probe's pore sizes, and turns its counts into a distribution. */
#include <stdlib.h>

#include "pores/analysis.h"

/* About COVERED_SAMPLES fall in the occupiable volume, whatever share of the cell that is. A bin is
 * then good to some 0.1 % of the whole. MAX_BLOCKS makes them fewer where the share is under 1.6
 * %. */
static const double COVERED_SAMPLES = 32768, MAX_BLOCKS = 8192;

/* Blocks are as near to cubes as the cell allows. */
static void choose_blocks(const gg_lattice *lattice, double occupiable_fraction, gg_size_task *task)
{
    const double wanted = COVERED_SAMPLES / (GG_BLOCK_SAMPLES * occupiable_fraction + GG_TINY);
    task->blocks[0] = task->blocks[1] = task->blocks[2] = 1;
    while (gg_block_count(task) < gg_min_f64(wanted, MAX_BLOCKS)) {
        int longest = 0;
        for (int k = 1; k < 3; k++)
            if (gg_length(lattice->cell.row[k]) * task->blocks[longest] >
                gg_length(lattice->cell.row[longest]) * task->blocks[k])
                longest = k;
        task->blocks[longest]++;
    }
}

/* Shares out `total` in proportion to the counts. If a channel is so thin that no sample fell in
 * it, all goes to the last bin. */
static void normalise(const int64_t *counts, size_t bin_count, double total, double *shares)
{
    int64_t samples = 0;
    for (size_t n = 0; n < bin_count; n++)
        samples += counts[n];
    for (size_t n = 0; n < bin_count; n++)
        shares[n] =
            total * (samples > 0 ? (double)counts[n] / (double)samples : n + 1 == bin_count);
}

static bool take_counts(const gg_size_task *task, gg_probe_result *result)
{
    gg_distribution *made = &result->distribution;
    size_t count = (size_t)task->bin_count;
    made->diameter = calloc(count, sizeof *made->diameter);
    made->fraction = calloc(count, sizeof *made->fraction);
    made->centre_fraction = calloc(count, sizeof *made->centre_fraction);
    if (!made->diameter || !made->fraction || !made->centre_fraction)
        return false;
    made->bin_count = count;
    for (size_t n = 0; n < count; n++) /* dividing gives the double nearest to the decimal */
        made->diameter[n] = ((double)n + 0.5) / GG_BINS_PER_ANGSTROM;
    normalise(task->covered, count, result->occupiable_fraction, made->fraction);
    normalise(task->centres, count, result->accessible_fraction, made->centre_fraction);
    return true;
}

gridgen_status gg_measure_distribution(gg_analysis *analysis, gg_probe_result *result,
                                       gridgen_error *err)
{
    if (result->channels == 0)
        return GRIDGEN_OK;
    double lcd = 0;
    for (size_t n = 0; n < result->region_count; n++)
        if (result->regions[n].dimensionality > 0)
            lcd = gg_max_f64(lcd, result->regions[n].lcd);
    gg_size_task task = {.bin_count = gg_size_bin(lcd / 2) + 1};
    choose_blocks(&analysis->atoms.cell_list.lattice, result->occupiable_fraction, &task);
    task.covered = calloc(2 * (size_t)task.bin_count, sizeof *task.covered);
    if (!task.covered)
        return gg_analysis_stopped(analysis, err);
    task.centres = task.covered + task.bin_count;

    gridgen_status status =
        (analysis->backend->gpu ? gg_gpu_count_sizes : gg_cpu_count_sizes)(analysis, &task, err);
    if (status == GRIDGEN_OK && !take_counts(&task, result))
        status = gg_analysis_stopped(analysis, err);
    free(task.covered);
    return status;
}
