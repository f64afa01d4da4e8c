/* frames FILE
 *
 * Prints the seconds of CPU time that finding, parsing and assembling all frames took, and then how
 * many frames and atoms there were. Parsing runs from the text to a list of sites; assembling makes
 * a full cell of them, with its bonds and guests. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/harness.h"
#include "read/assemble.h"
#include "read/frames.h"

/* Adds the time since the last call to `sum`. */
static void add_time(double *sum)
{
    static double last;
    const double now = cpu_seconds();
    *sum += now - last;
    last = now;
}

int main(int count, char **words)
{
    if (count != 2)
        must(gg_bad_input(&failure, "usage: frames FILE"));
    gg_radii radii;
    gg_radii_from_set("ccdc", &radii);
    const gg_read_options options = {.radii = &radii};
    double finding = 0, parsing = 0, assembling = 0;
    size_t frame_count = 0, atoms = 0;
    gridgen_frames *frames;
    must(gridgen_frames_open(words[1], NULL, NULL, &frames, &failure));
    for (;; frame_count++) {
        gg_frame *frame;
        must(gg_frames_next(frames, NULL, &frame, &failure));
        if (!frame)
            break;
        gg_listing listing = {0};
        gg_framework framework = {0};
        gg_warnings warnings = {0};
        add_time(&finding);
        must(gg_list_frame(frame, &options, &listing, &warnings, &failure));
        add_time(&parsing);
        must(gg_assemble(&listing, &options, &framework, &warnings, &failure));
        atoms += framework.atom_count;
        gg_listing_free(&listing);
        gg_framework_free(&framework);
        gg_warnings_free(&warnings);
        free(frame);
        add_time(&assembling);
    }
    gridgen_frames_free(frames);
    printf("%.6f %.6f %.6f %zu %zu\n", finding, parsing, assembling, frame_count, atoms);
    return GRIDGEN_OK;
}
