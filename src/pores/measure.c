/* Has the backend measure one probe, and turns its integer sums into descriptors. */
#include <stdlib.h>

#include "pores/analysis.h"

/* The samples' weights are rounded down, so an empty cell sums to just under 1. Twelve decimals
 * make that 1. */
static double fraction_of(int64_t sum)
{
    return rint((double)sum * GG_VOLUME_UNIT * 1e12) / 1e12;
}

static void take_sums(const gg_probe_task *task, double void_fraction, gg_probe_result *result)
{
    const gg_probe_sums *sums = &task->sums;
    int64_t in_channels = 0, in_pockets = 0;
    for (int32_t n = 0; n < task->map.region_count; n++) {
        gg_region *region = &result->regions[n];
        region->fraction = fraction_of(sums->volumes[n]);
        region->area = gg_max_f64((double)sums->areas[n] * GG_AREA_UNIT, 0);
        if (region->dimensionality > 0) {
            in_channels += sums->volumes[n];
            result->accessible_area += region->area;
        } else {
            in_pockets += sums->volumes[n];
            result->pocket_area += region->area;
        }
    }
    result->pocket_fraction = fraction_of(in_pockets);
    result->accessible_fraction = fraction_of(in_channels);

    /* The shell is the void less the space open to the probe's centre in the channels, so the dense
     * samples give its volume. Its own, sparser samples only say what share of it is covered. */
    double sampled = (double)(sums->shell[0] + sums->shell[1] + sums->shell[2]);
    double scale = sampled > 0 ? (void_fraction - result->accessible_fraction) / sampled : 0;
    result->occupiable_fraction =
        gg_min_f64(result->accessible_fraction + scale * (double)sums->shell[GG_CHANNEL_COVERED],
                   void_fraction);
    result->pocket_occupiable_fraction = scale * (double)sums->shell[GG_POCKET_COVERED];
}

static void convert_units(const gg_framework *framework, gg_probe_result *result)
{
    double density = gg_framework_density(framework);
    result->accessible_cm3_g = result->accessible_fraction / density;
    result->occupiable_cm3_g = result->occupiable_fraction / density;
    result->accessible_m2_cm3 =
        GG_M2_CM3_PER_INVERSE_ANGSTROM * result->accessible_area / gg_cell_volume(&framework->cell);
    result->accessible_m2_g = result->accessible_m2_cm3 / density;
    result->pocket_cm3_g = result->pocket_fraction / density;
    result->pocket_m2_cm3 =
        GG_M2_CM3_PER_INVERSE_ANGSTROM * result->pocket_area / gg_cell_volume(&framework->cell);
    result->pocket_m2_g = result->pocket_m2_cm3 / density;
}

gridgen_status gg_measure_probe(gg_analysis *analysis, const gg_probe_map *map, gg_pores *pores,
                                gg_probe_result *result, gridgen_error *err)
{
    gg_probe_task task = {
        .map = *map,
        .wants_void = result == pores->probes, /* it is the same for every probe */
        .wants_cover = map->region_count > 0,
    };
    const size_t regions = (size_t)map->region_count;
    int64_t *sums = calloc(4 + 2 * regions, sizeof *sums);
    if (!sums)
        return gg_analysis_stopped(analysis, err);
    task.sums = (gg_probe_sums){
        .void_volume = sums, .shell = sums + 1, .volumes = sums + 4, .areas = sums + 4 + regions};
    gridgen_status status =
        (analysis->backend->gpu ? gg_gpu_measure : gg_cpu_measure)(analysis, &task, err);
    if (status == GRIDGEN_OK) {
        if (task.wants_void)
            pores->void_fraction = fraction_of(*task.sums.void_volume);
        take_sums(&task, pores->void_fraction, result);
        convert_units(analysis->framework, result);
    }
    free(sums);
    return status;
}
