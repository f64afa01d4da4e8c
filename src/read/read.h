/* Structure files in, frameworks out. Safe to call from several threads at once. */
#ifndef GG_READ_READ_H
#define GG_READ_READ_H

#include "base/error.h"
#include "base/json.h"
#include "crystal/framework.h"
#include "crystal/radii.h"
#include "read/scan.h"

typedef enum { GG_DISORDER_MAJOR, GG_DISORDER_ALL } gg_disorder;
typedef enum { GG_SOLVENT_UNSTATED, GG_SOLVENT_KEEP, GG_SOLVENT_REMOVE } gg_solvent;

/* The strings are borrowed, and NULL when not given. */
typedef struct {
    const gg_radii *radii;
    const char *format;      /* in place of what the file's name says */
    const char *block;       /* name or number, from 1, of one structure among several */
    const char *space_group; /* in place of the file's own name for it */
    const char *types;       /* elements for the type numbers 1, 2 and so on, between commas */
    const gg_cell_parameters *cell; /* for a file that has none or is not periodic */
    double min_occupancy;
    gg_disorder disorder;
    gg_solvent solvent;
    bool is_lenient;    /* a broken file's overlaps and a loose guest are warnings, not errors */
    gg_lines numbering; /* of the lines of a frame; zero for a whole file */
} gg_read_options;

/* Fills a zeroed `framework`, which the caller frees, after a failure too.
 * The message starts with `path`. */
gridgen_status gg_read_framework(const char *path, const gg_read_options *options,
                                 gg_framework *framework, gg_warnings *warnings,
                                 gridgen_error *err);

/* The same for a file whose `text` the caller holds. `path` gives the format and the name. With
 * NULL for `text`, the file is read. */
gridgen_status gg_read_text(const char *text, const char *path, const gg_read_options *options,
                            gg_framework *framework, gg_warnings *warnings, gridgen_error *err);

/* The same for one frame, whatever `block` says. */
gridgen_status gg_read_frame(const gridgen_frame *frame, const gg_read_options *options,
                             gg_framework *framework, gg_warnings *warnings, gridgen_error *err);

/* If `status` is a failure, makes its message printable and puts the file's name before it. Returns
 * `status`. */
gridgen_status gg_in_file(gridgen_status status, const char *path, gridgen_error *err);

/* As gg_read_framework, for a caller's arrays, of n atoms. `name` is the framework's, and starts
 * the message.
 *
 *   cell       9   rows a, b and c in Å; absent or 0 where the options give the cell
 *   periodic   3   0 is false
 *   position   3n  Cartesian, in Å; or else
 *   frac       3n
 *   number     n   atomic numbers; 0, or absent, for X
 *   radius     n   Å
 *   occupancy  n
 *   blocks     n   0 or 1; an atom that has one is exempt from the rules on disorder
 *   mass       n   as in gg_atom
 *   weight     n   as in gg_atom
 *   charge     n   e
 *   label      wn  each label's bytes, filled up with 0 to one width w
 *
 * From radius to charge, NaN means not given. A framework's own values give it again. */
gridgen_status gg_read_arrays(const char *name, const gridgen_array *arrays, size_t array_count,
                              const gg_read_options *options, gg_framework *framework,
                              gg_warnings *warnings, gridgen_error *err);

#endif
