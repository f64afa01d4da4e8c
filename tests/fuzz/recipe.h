/* Well-formed HDF5 files from lines of text, so that a fuzzer decides their names, types, shapes
 * and values. A line is
 *
 *     NAME TYPE SHAPE VALUES
 *
 * NAME is a path, or @ and the name of a root attribute. TYPE is a number's such as f8, "text",
 * "chars" (of fixed length), "pair" (a compound), "group", "link" or "none"; a "z" before it
 * compresses as gridgen does. SHAPE is such as 3x3, or - for a scalar. VALUES repeat until the
 * shape is full. */
#ifndef GG_TESTS_FUZZ_RECIPE_H
#define GG_TESTS_FUZZ_RECIPE_H

/* The first line with a name wins, and lines that HDF5 refuses are passed over. Parts of gridgen's
 * format that the recipe does not name get sound values. Writes into `recipe`. */
void recipe_write(const char *path, char *recipe);

#endif
