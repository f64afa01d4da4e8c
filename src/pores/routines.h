/* The geometry that works in SIMD lanes, as a table of functions that is compiled once with AVX2
 * and once without. The build fuses no multiply with an add here, so both give the same results. */
#ifndef GG_PORES_ROUTINES_H
#define GG_PORES_ROUTINES_H

#include "kernels/geometry/pores/sizes.h"
#include "kernels/geometry/pores/volumes.h"

/* Segments are found tile by tile, so a run of this many in a row lies close together. A bounding
 * sphere around each run spares a block from looking at every segment of a large cell. */
enum { GG_SEGMENT_RUN = 32 };

typedef struct {
    const gg_segment *segments;
    const gg_segment *run_bounds; /* for each run: its first segment, with the reach of all */
    int32_t count;                /* of segments */
} gg_segment_runs;

typedef struct gg_pore_routines {
    __typeof__(gg_root_list) *root_list;
    __typeof__(gg_child_list) *child_list;
    __typeof__(gg_tile_plan) *tile_plan;
    __typeof__(gg_tile_windows) *tile_windows;
    __typeof__(gg_maximum_beside) *maximum_beside;
    __typeof__(gg_tile_arcs) *tile_arcs;
    __typeof__(gg_label_surface) *label_surface;
    __typeof__(gg_region_at) *region_at;
    __typeof__(gg_region_by_ascent) *region_by_ascent;
    __typeof__(gg_count_centres) *count_centres;
    __typeof__(gg_count_cover) *count_cover;
    __typeof__(gg_box_segments) *box_segments;
    /* Adds all the samples of block `number` to the task's histograms. */
    void (*count_block)(const gg_pore_space *space, const gg_probe_surface *probe,
                        const gg_size_task *task, const gg_segment_runs *runs, int32_t number);
} gg_pore_routines;

/* The second exists on x86-64 only. It also serves for AVX-512, since lists are too short to fill
 * wider vectors. */
extern const gg_pore_routines gg_routines_baseline, gg_routines_avx2;

#endif
