/* read ROUNDS FILE...
 *
 * Prints a line for each file: the fewest seconds of CPU time that reading it took, and its atoms.
 * The time runs from opening the file to a full cell of atoms with radii. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/harness.h"
#include "read/read.h"

int main(int count, char **words)
{
    long rounds = count > 2 ? strtol(words[1], NULL, 10) : 0;
    if (rounds < 1)
        must(gg_bad_input(&failure, "usage: read ROUNDS FILE..."));
    gg_radii radii;
    gg_radii_from_set("ccdc", &radii);
    const gg_read_options options = {.radii = &radii, .is_lenient = true};

    for (int file = 2; file < count; file++) {
        double least = INFINITY;
        size_t atoms = 0;
        for (long round = 0; round < rounds; round++) {
            gg_framework framework = {0};
            gg_warnings warnings = {0};
            double start = cpu_seconds();
            must(gg_read_framework(words[file], &options, &framework, &warnings, &failure));
            least = fmin(least, cpu_seconds() - start);
            atoms = framework.atom_count;
            gg_framework_free(&framework);
            gg_warnings_free(&warnings);
        }
        printf("%.9f %zu\n", least, atoms);
    }
    return GRIDGEN_OK;
}
