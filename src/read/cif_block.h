/* One pass over a CIF data block that notes where the things gridgen needs are. */
#ifndef GG_READ_CIF_BLOCK_H
#define GG_READ_CIF_BLOCK_H

#include "read/cif_token.h"

/* The tags that matter. Those of one kind are consecutive. */
typedef enum {
    GG_CIF_FRACT, /* x, y, z */
    GG_CIF_CARTESIAN = GG_CIF_FRACT + 3,
    GG_CIF_LABEL = GG_CIF_CARTESIAN + 3,
    GG_CIF_TYPE,
    GG_CIF_OCCUPANCY,
    GG_CIF_CALC_FLAG,
    GG_CIF_MODEL,
    GG_CIF_ATOM_TAG_COUNT,

    GG_CIF_CELL = GG_CIF_ATOM_TAG_COUNT,   /* a, b, c, alpha, beta, gamma */
    GG_CIF_FRACT_MATRIX = GG_CIF_CELL + 6, /* three rows, then a shift */
    GG_CIF_CARTESIAN_MATRIX = GG_CIF_FRACT_MATRIX + 12,
    GG_CIF_SYMBOL = GG_CIF_CARTESIAN_MATRIX + 12, /* three tags */
    GG_CIF_REFERENCE_SYMBOL = GG_CIF_SYMBOL + 3,
    GG_CIF_GROUP_NUMBER,
    GG_CIF_HALL,
    GG_CIF_SETTING,
    GG_CIF_FORMULA,
    GG_CIF_MOIETY,
    GG_CIF_ITEM_COUNT,

    GG_CIF_OPERATOR = GG_CIF_ITEM_COUNT,
    GG_CIF_OTHER_SYMMETRY, /* magnetic or superspace operators */
    GG_CIF_ATOM_TYPES,
    GG_CIF_UNKNOWN_TAG,
} gg_cif_tag;

typedef struct {
    gg_cif_scanner values; /* stands on the first */
    size_t column_count;   /* 0 if there is no such loop */
    size_t value_count;
    uint32_t line;
} gg_cif_loop;

typedef struct {
    gg_cif_token name;
    gg_cif_token items[GG_CIF_ITEM_COUNT]; /* the atom tags too, if they stand outside a loop */
    gg_cif_loop atoms, operators, types;
    size_t atom_columns[GG_CIF_ATOM_TAG_COUNT]; /* from 1; 0 if absent */
    size_t operator_column, type_column;        /* from 0 */
    uint32_t other_symmetry_line;               /* each line is 0 if there is no such thing */
    uint32_t cell_conflict_line;                /* of a second, different value in the cell */
    uint32_t symbol_conflict_line;
    uint32_t empty_atoms_line, interrupted_atoms_line, second_atoms_line, second_operators_line;
} gg_cif_block;

/* Reads up to the next "data_" or the end. What stands before the first one is a block too. */
void gg_cif_read_block(gg_cif_scanner *scanner, gg_cif_block *block);

/* True if it lists coordinates. */
bool gg_cif_block_has_atoms(const gg_cif_block *block);

#endif
