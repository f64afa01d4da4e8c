/* pores_call FILE
 *
 * Does in C what Python's pores(atoms, threads=1) asks of the library: makes the file's structure
 * from arrays, and analyses its pores. For each line of input it does so once, and prints the
 * seconds and the PLD, so that its caller can take turns with it. */
#include <stdio.h>

#include "base/clock.h"
#include "bench/harness.h"

enum { MOST_ATOMS = 1 << 16, ARRAYS = 3 };

/* The cell, positions and atomic numbers. They point into `atoms` and a static array. */
static void list_arrays(const gridgen_result *atoms, gridgen_array arrays[ARRAYS])
{
    static double numbers[MOST_ATOMS];
    const gridgen_value cell = gridgen_result_value(gridgen_result_find(atoms, "cell"));
    const gridgen_value position = gridgen_result_value(gridgen_result_find(atoms, "position"));
    const gridgen_value number = gridgen_result_value(gridgen_result_find(atoms, "number"));
    const size_t count = number.shape[0];
    if (count > MOST_ATOMS)
        must(gg_bad_input(&failure, "too many atoms"));
    for (size_t n = 0; n < count; n++)
        numbers[n] = ((const int32_t *)number.data)[n];
    arrays[0] = (gridgen_array){.name = "cell", .values = cell.data, .count = 9};
    arrays[1] = (gridgen_array){.name = "position", .values = position.data, .count = 3 * count};
    arrays[2] = (gridgen_array){.name = "number", .values = numbers, .count = count};
}

static void time_call(const gridgen_array arrays[ARRAYS], gridgen_context *context,
                      const gridgen_options *options)
{
    gridgen_structure *structure;
    gridgen_result *result;
    const double start = gg_now();
    must(gridgen_structure_new(NULL, arrays, ARRAYS, options, &structure, &failure));
    must(gridgen_analyse(context, structure, options, &result, &failure));
    const double pld = gridgen_result_number(result, "pores/pld");
    gridgen_result_free(result);
    gridgen_structure_free(structure);
    printf("%.9f %.17g\n", gg_now() - start, pld);
    fflush(stdout);
}

int main(int count, char **words)
{
    if (count != 2)
        must(gg_bad_input(&failure, "usage: pores_call FILE"));
    gridgen_structure *structure;
    gridgen_result *atoms;
    gridgen_array arrays[ARRAYS];
    must(gridgen_structure_read(words[1], NULL, &structure, &failure));
    must(gridgen_structure_arrays(structure, &atoms, &failure));
    list_arrays(atoms, arrays);

    gridgen_context *context = gridgen_context_new(NULL, NULL);
    gridgen_options *options = gridgen_options_new(NULL);
    must(gridgen_options_set(options, "pores", "true", &failure));
    must(gridgen_options_set(options, "threads", "1", &failure));
    for (char line[8]; fgets(line, sizeof line, stdin);)
        time_call(arrays, context, options);

    gridgen_result_free(atoms);
    gridgen_structure_free(structure);
    gridgen_options_free(options);
    gridgen_context_free(context);
    return GRIDGEN_OK;
}
