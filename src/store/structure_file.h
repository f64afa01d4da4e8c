/* A framework as the structure files of other programs: one full cell, of the atoms that block.
 * Atoms are named by their elements, which is how force fields and Zeo++ find them. */
#ifndef GG_STORE_STRUCTURE_FILE_H
#define GG_STORE_STRUCTURE_FILE_H

#include <stdio.h>

#include "crystal/framework.h"

/* Write errors stay in the stream. The warnings tell what the format cannot hold, and are marked
 * as incomplete if memory runs out. */
typedef void gg_structure_printer(FILE *out, const gg_framework *framework, gg_warnings *warnings);

gg_structure_printer gg_print_cif, gg_print_cssr, gg_print_xyz;

/* A sphere that is no part of the crystal, such as a cavity. */
typedef struct {
    int kind; /* from 1; a real atom's is 0 */
    double frac[3];
    double radius; /* Å */
} gg_dummy_atom;

/* Extended XYZ with the dummies after the atoms, as element X. If there are any, it has the
 * columns `radius` and `kind`. */
void gg_print_xyz_with_dummies(FILE *out, const gg_framework *framework,
                               const gg_dummy_atom *dummies, size_t dummy_count);

/* Writes the format that the extension names, or framework JSON if it names none. */
gridgen_status gg_write_structure(const gg_framework *framework, const char *path,
                                  gg_warnings *warnings, gridgen_error *err);

#endif
