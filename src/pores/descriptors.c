/* The names and units of the scalar descriptors, for JSON, HDF5 and CSV alike. */
#include <string.h>

#include "pores/pores.h"

// clang-format off
#define NUMBER(record, name, unit) {#name, unit, offsetof(record, name), 1, false, {#name}}
#define COUNT(record, name) {#name, NULL, offsetof(record, name), 1, true, {#name}}
// clang-format on

const gg_descriptor gg_crystal_descriptors[] = {
    NUMBER(gg_pores, lcd, "angstrom"),
    NUMBER(gg_pores, pld, "angstrom"),
    NUMBER(gg_pores, lcd_along_path, "angstrom"),
    {"pld_by_axis",
     "angstrom",
     offsetof(gg_pores, pld_by_axis),
     3,
     false,
     {"pld_a", "pld_b", "pld_c"}},
    NUMBER(gg_pores, void_fraction, NULL),
    {0},
};

const gg_descriptor gg_probe_descriptors[] = {
    {"radius", "angstrom", offsetof(gg_probe_result, radius), 1, false, {"probe_radius"}},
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
    {0},
};

const gg_descriptor gg_region_descriptors[] = {
    COUNT(gg_region, dimensionality),      NUMBER(gg_region, lcd, "angstrom"),
    NUMBER(gg_region, pld, "angstrom"),    NUMBER(gg_region, fraction, NULL),
    NUMBER(gg_region, area, "angstrom^2"), {0},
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
