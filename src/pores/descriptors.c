/* The names and units of the scalar descriptors, for JSON, HDF5 and CSV alike. */
#include <string.h>

#include "pores/pores.h"

// clang-format off
#define NUMBER(record, name, unit) {#name, unit, offsetof(record, name), 1, false, {#name}}
#define COUNT(record, name) {#name, "", offsetof(record, name), 1, true, {#name}}
// clang-format on

const gg_descriptor gg_crystal_descriptors[] = {
    NUMBER(gg_pores, lcd, "Å"),
    NUMBER(gg_pores, pld, "Å"),
    NUMBER(gg_pores, lcd_along_path, "Å"),
    {"pld_by_axis", "Å", offsetof(gg_pores, pld_by_axis), 3, false, {"pld_a", "pld_b", "pld_c"}},
    NUMBER(gg_pores, void_fraction, ""),
    {0},
};

const gg_descriptor gg_probe_descriptors[] = {
    {"radius", "Å", offsetof(gg_probe_result, radius), 1, false, {"probe_radius"}},
    COUNT(gg_probe_result, channels),
    COUNT(gg_probe_result, dimensionality),
    NUMBER(gg_probe_result, accessible_fraction, ""),
    NUMBER(gg_probe_result, pocket_fraction, ""),
    NUMBER(gg_probe_result, occupiable_fraction, ""),
    NUMBER(gg_probe_result, accessible_area, "Å²"),
    NUMBER(gg_probe_result, pocket_area, "Å²"),
    NUMBER(gg_probe_result, accessible_cm3_g, "cm³/g"),
    NUMBER(gg_probe_result, occupiable_cm3_g, "cm³/g"),
    NUMBER(gg_probe_result, accessible_m2_g, "m²/g"),
    NUMBER(gg_probe_result, accessible_m2_cm3, "m²/cm³"),
    {0},
};

const gg_descriptor gg_region_descriptors[] = {
    COUNT(gg_region, dimensionality), NUMBER(gg_region, lcd, "Å"),   NUMBER(gg_region, pld, "Å"),
    NUMBER(gg_region, fraction, ""),  NUMBER(gg_region, area, "Å²"), {0},
};

double gg_descriptor_value(const gg_descriptor *descriptor, const void *record, int index)
{
    const char *place = (const char *)record + descriptor->offset;
    if (descriptor->is_count) {
        int32_t count;
        memcpy(&count, place, sizeof count);
        return count;
    }
    double value;
    memcpy(&value, place + (size_t)index * sizeof value, sizeof value);
    return value;
}
