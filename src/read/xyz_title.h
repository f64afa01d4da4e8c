/* A cell on the comment line of plain XYZ: in a Jmol script, as Chargemol writes it; after "CELL:"
 * or "LATTICE:"; or as nine numbers that start the line, as porE writes it. */
#ifndef GG_READ_XYZ_TITLE_H
#define GG_READ_XYZ_TITLE_H

#include "read/listing.h"

typedef struct {
    double values[9];
    int count;         /* 9 for vectors, 6 for lengths and angles, or 0 if there is no cell */
    bool is_unnamed;   /* the numbers start the line, with no word that calls them a cell */
    bool has_symmetry; /* the script applies more than x,y,z */
} gg_title_cell;

bool gg_is_jmol_script(const char *title);

gg_title_cell gg_find_title_cell(const char *title);

gridgen_status gg_use_title_cell(const gg_title_cell *found, bool is_periodic, gg_listing *listing,
                                 gridgen_error *err);

/* Once the atoms are listed: refuses unnamed numbers that do not fit them as a cell. */
gridgen_status gg_check_title_cell(const gg_title_cell *found, const gg_listing *listing,
                                   gridgen_error *err);

#endif
