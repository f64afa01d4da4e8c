/* Pore descriptors of a framework. docs/pores.md defines them and gives the method.
 * There is no global state: analyses may run side by side. */
#ifndef GG_PORES_PORES_H
#define GG_PORES_PORES_H

#include <assert.h>
#include <stdbool.h>

#include "base/error.h"
#include "base/limits.h"
#include "crystal/framework.h"
#include "crystal/sphere_cover.h"
#include "field/backend.h"

/* An area per volume of 1 Å²/Å³, in m²/cm³. */
#define GG_M2_CM3_PER_INVERSE_ANGSTROM 1e4

typedef struct {
    double probes[GG_MAX_PROBES]; /* radii in Å, 0 to GG_MAX_RADIUS */
    size_t probe_count;           /* with none, only the diameters and the graph are found */
    bool graph;
    bool distribution, blocking;
    bool keeps_regions; /* fill gg_pores.region_maps, which labels need */
} gg_pore_options;

/* Diameters are in Å, areas in Å² per cell, and fractions are of the cell. NaN stands for null. */
typedef struct {
    int32_t dimensionality; /* 0 for a pocket */
    int32_t number;         /* in the probe's map */
    double lcd, pld, fraction, area;
    double lcd_along_path; /* as for the crystal, but within this channel */
} gg_region;

/* Bin n holds diameters from n to n + 1 times 0.1 Å. Without a channel there are no bins. */
typedef struct {
    size_t bin_count;
    double *diameter;        /* owned; the bins' centres */
    double *fraction;        /* owned; sums to occupiable_fraction */
    double *centre_fraction; /* owned; over probe centres, as Zeo++; sums to accessible_fraction */
} gg_distribution;

typedef struct {
    double radius;
    int32_t channels, pockets, dimensionality;
    double accessible_fraction, pocket_fraction, occupiable_fraction;
    double accessible_area, pocket_area;
    double accessible_cm3_g, occupiable_cm3_g, accessible_m2_g, accessible_m2_cm3;
    double pocket_cm3_g, pocket_m2_g, pocket_m2_cm3;
    double pocket_occupiable_fraction; /* covered from a pocket but from no channel */
    gg_region *regions;                /* owned; largest first */
    size_t region_count;
    gg_distribution distribution;
    gg_blocking_sphere *blocking; /* owned */
    size_t blocking_count;
} gg_probe_result;

/* A free sphere. */
typedef struct {
    double frac[3]; /* of the given cell */
    double diameter;
} gg_place;

static_assert(sizeof(gg_place) == 4 * sizeof(double), "the path is written as rows");

typedef struct {
    gg_place place;
    int32_t is_cage; /* 0 for a smooth channel */
} gg_pore_cavity;

typedef struct {
    gg_place place;
    int32_t cavities[2], shift[3]; /* the shift is the second cavity's cell */
} gg_pore_window;

/* As docs/pore-graph.md defines it. All the arrays are owned. */
typedef struct {
    gg_pore_cavity *cavities;
    gg_pore_window *windows;
    gg_place *path;
    size_t cavity_count, window_count, path_length;
    int32_t *lining;       /* the atoms of each cavity and then of each window, end to end */
    size_t *lining_counts; /* how many each has */
} gg_pore_graph;

typedef struct {
    double lcd, pld, lcd_along_path, pld_by_axis[3], lcd_along_path_by_axis[3], void_fraction;
    double lcd_frac[3], pld_frac[3];
    gg_pore_graph graph;     /* zeros unless it is wanted */
    gg_probe_result *probes; /* owned; in the order asked for */
    size_t probe_count;
    bool has_distribution, has_blocking;
    struct gg_region_maps *region_maps; /* owned; NULL unless kept */
} gg_pores;

/* The caller frees `pores`, after a failure too. The results do not depend on the thread count.
 * Returns GRIDGEN_CANCELLED soon after the backend's progress is cancelled. */
gridgen_status gg_pores_analyse(const gg_framework *framework, const gg_pore_options *options,
                                gg_backend *backend, gg_pores *pores, gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_pores_free(gg_pores *pores);

#endif
