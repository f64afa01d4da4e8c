/* Defines the table GG_ROUTINES, for the vector instructions that the including file is compiled
 * for. The lanes' types depend on those, so a function attribute would not do. */
#include "pores/routines.h"

static void compare_with_near_segments(const gg_segment_runs *runs, gg_size_starts *starts)
{
    gg_near_images images;
    for (int32_t first = 0; first < runs->count; first += GG_SEGMENT_RUN)
        if (gg_find_near_images(&starts->block, &runs->run_bounds[first / GG_SEGMENT_RUN], &images))
            for (int32_t n = first; n < gg_min_int(first + GG_SEGMENT_RUN, runs->count); n++)
                gg_compare_with_segment(starts, &runs->segments[n], n);
}

static void count_block(const gg_pore_space *space, const gg_probe_surface *probe,
                        const gg_size_task *task, const gg_segment_runs *runs, int32_t number)
{
    gg_size_batch batch;
    for (int32_t first = 0; first < GG_BLOCK_SAMPLES; first += GG_SAMPLE_BATCH) {
        if (gg_begin_sizes(space, probe, task, number, first, &batch))
            compare_with_near_segments(runs, &batch.starts);
        gg_count_sizes(space, probe, task, runs->segments, &batch);
    }
}

const gg_pore_routines GG_ROUTINES = {
    .root_list = gg_root_list,
    .child_list = gg_child_list,
    .tile_plan = gg_tile_plan,
    .tile_windows = gg_tile_windows,
    .maximum_beside = gg_maximum_beside,
    .tile_arcs = gg_tile_arcs,
    .label_surface = gg_label_surface,
    .region_at = gg_region_at,
    .region_by_ascent = gg_region_by_ascent,
    .count_centres = gg_count_centres,
    .count_cover = gg_count_cover,
    .box_segments = gg_box_segments,
    .count_block = count_block,
};
