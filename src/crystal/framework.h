/* A crystal as everything after the readers sees it: one full cell of atoms with radii. */
#ifndef GG_CRYSTAL_FRAMEWORK_H
#define GG_CRYSTAL_FRAMEWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "crystal/cell.h"
#include "crystal/elements.h"

typedef struct {
    double frac[3];   /* each in [0, 1) */
    double radius;    /* Å */
    double occupancy; /* weights the mass, never the size */
    double mass; /* g/mol that it adds to the cell: its isotope, occupancy and hydrogens included */
    /* What its energy terms are multiplied by: its occupancy, plus those of the minor sites that it
     * stands for, or a fraction of 1 if it is a doubled atom. 0 unless it blocks. */
    double weight;
    double charge;       /* e, of a full atom, if the framework `has_charges`; NaN if unknown */
    int32_t number;      /* atomic number; 0 for X */
    uint32_t label;      /* where its label starts in the framework's `labels`; 0 for none */
    uint32_t site;       /* while reading, the listed site that it is a copy of */
    bool blocks;         /* it takes up space; the minor forms of a disordered part do not */
    bool is_doubled;     /* it is one of the `overlaps` below */
    bool has_own_radius; /* from the file or by its label, not by its element */
    /* Set where reading the elements, positions and occupancies again would not give the same
     * value, so that a writer has to store it. */
    bool has_own_blocks, has_own_mass, has_own_weight;
} gg_atom;

/* What reading did to the file's list of sites. */
typedef struct {
    char symmetry[128]; /* where the operators came from, in words */
    size_t operator_count;
    size_t site_count;     /* as listed, the dropped ones included */
    size_t dropped;        /* sites: dummies, without coordinates, or under the least occupancy */
    size_t merged;         /* atoms that fell on another, exact symmetry copies aside */
    size_t partial;        /* atoms with an occupancy under 1 */
    size_t overlapping;    /* atoms under 0.5 Å from another */
    size_t overlaps;       /* full atoms other than H within 0.9 Å of another such */
    size_t sized_by_label; /* atoms whose radius is their label's or type's */
    size_t fragments[4];   /* bonded ones, by dimensionality, before any guest is removed */
    int dimensionality; /* the highest of the host's bonded fragments; -1 if bonds were not found */
} gg_provenance;

typedef struct {
    char *name;     /* owned; UTF-8 */
    gg_matrix cell; /* has passed gg_cell_check */
    gg_atom *atoms; /* owned; at least one of them blocks */
    size_t atom_count;
    bool has_charges; /* they are unchecked; see charges.h */
    char *source;     /* owned; the citation, or NULL */
    char *labels;     /* owned; strings end to end, in the file's bytes; NULL without any */
    gg_provenance provenance;
} gg_framework;

enum { GG_LABEL_BYTES = 40 }; /* the most of a label that arrays carry */

/* Safe on a zeroed struct. */
void gg_framework_free(gg_framework *framework);

/* Mass of one cell in g/mol; 0 if no atom has an element. */
double gg_framework_mass(const gg_framework *framework);

/* In g/cm³; NaN without masses. */
double gg_framework_density(const gg_framework *framework);

/* The density in g/cm³ of `mass` g/mol in this cell. */
double gg_density_of(double mass, const gg_matrix *cell);

enum { GG_FORMULA_SIZE = 10 * GG_ELEMENT_COUNT };

/* The atoms of one cell in Hill order, without 1s. Each counts as one, whatever its occupancy. */
void gg_framework_formula(const gg_framework *framework, char formula[GG_FORMULA_SIZE]);

/* The same for atoms counted by element. It sets the counts to 0. */
void gg_formula_of(size_t count[GG_ELEMENT_COUNT], char formula[GG_FORMULA_SIZE]);

#endif
