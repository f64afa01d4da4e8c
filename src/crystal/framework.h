/* A crystal as everything after the readers sees it: one full cell of atoms with radii. */
#ifndef GG_CRYSTAL_FRAMEWORK_H
#define GG_CRYSTAL_FRAMEWORK_H

#include <stddef.h>
#include <stdint.h>

#include "crystal/cell.h"
#include "crystal/elements.h"

typedef struct {
    double frac[3];   /* each in [0, 1) */
    double radius;    /* Å */
    double occupancy; /* weights the mass, never the size */
    int32_t number;   /* atomic number; 0 for X */
} gg_atom;

typedef struct {
    char *name;     /* owned; UTF-8 */
    gg_matrix cell; /* has passed gg_cell_check */
    gg_atom *atoms; /* owned; at least one */
    size_t atom_count;
} gg_framework;

/* Safe on a zeroed struct. */
void gg_framework_free(gg_framework *framework);

/* Mass of one cell in g/mol; 0 if no atom has an element. */
double gg_framework_mass(const gg_framework *framework);

/* In g/cm³; NaN without masses. */
double gg_framework_density(const gg_framework *framework);

enum { GG_FORMULA_SIZE = 10 * GG_ELEMENT_COUNT };

/* The atoms of one cell in Hill order, without 1s. Each counts as one, whatever its occupancy. */
void gg_framework_formula(const gg_framework *framework, char formula[GG_FORMULA_SIZE]);

#endif
