/* One reader per format. Each fills a zeroed listing, which the caller frees, after a failure too.
 * Messages give the place but not the file's name. */
#ifndef GG_READ_FORMATS_H
#define GG_READ_FORMATS_H

#include "base/json.h"
#include "read/listing.h"
#include "read/read.h"

/* May write into `text`. */
typedef gridgen_status gg_text_reader(char *text, const gg_read_options *options,
                                      gg_listing *listing, gg_warnings *warnings,
                                      gridgen_error *err);

gg_text_reader gg_list_cif, gg_list_cssr, gg_list_json, gg_list_lammps_data, gg_list_lammps_dump,
    gg_list_pdb, gg_list_poscar, gg_list_xyz;

/* The lines of a reader's text, numbered as in its file. */
static inline gg_lines gg_lines_of(char *text, const gg_read_options *options)
{
    gg_lines lines = options->numbering;
    lines.rest = text;
    return lines;
}

gridgen_status gg_list_framework_json(const cJSON *object, const gg_read_options *options,
                                      gg_listing *listing, gg_warnings *warnings,
                                      gridgen_error *err);

/* The pymatgen Structure or Molecule that `object` is or wraps, or NULL if it is something else. */
const cJSON *gg_find_pymatgen(const cJSON *object);

gridgen_status gg_list_pymatgen(const cJSON *structure, const gg_read_options *options,
                                gg_listing *listing, gridgen_error *err);

gridgen_status gg_list_arrays(const gridgen_array *arrays, size_t array_count,
                              const gg_read_options *options, gg_listing *listing,
                              gridgen_error *err);

#endif
