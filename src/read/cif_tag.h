/* The CIF tags that gridgen reads, in their old, new, dotted and unofficial spellings. */
#ifndef GG_READ_CIF_TAG_H
#define GG_READ_CIF_TAG_H

#include "read/cif_token.h"

/* Tags of one kind are consecutive. */
typedef enum {
    GG_CIF_FRACT, /* x, y, z */
    GG_CIF_CARTESIAN = GG_CIF_FRACT + 3,
    GG_CIF_FRACT_LIST = GG_CIF_CARTESIAN + 3, /* all three in one value */
    GG_CIF_CARTESIAN_LIST,
    GG_CIF_LABEL,
    GG_CIF_TYPE,
    GG_CIF_OCCUPANCY,
    GG_CIF_CALC_FLAG,
    GG_CIF_MODEL,
    GG_CIF_HYDROGENS,
    GG_CIF_CHARGE,
    GG_CIF_TYPE_CHARGE, /* which programs also put among the atoms' columns */
    GG_CIF_ASSEMBLY,
    GG_CIF_GROUP,
    GG_CIF_RESIDUE, /* three tags that together name a residue */
    GG_CIF_PDB_RECORD = GG_CIF_RESIDUE + 3,
    GG_CIF_ATOM_TAG_COUNT,

    GG_CIF_CELL = GG_CIF_ATOM_TAG_COUNT,   /* a, b, c, alpha, beta, gamma */
    GG_CIF_FRACT_MATRIX = GG_CIF_CELL + 6, /* three rows, then a shift */
    GG_CIF_CARTESIAN_MATRIX = GG_CIF_FRACT_MATRIX + 12,
    GG_CIF_SYMBOL = GG_CIF_CARTESIAN_MATRIX + 12, /* three tags */
    GG_CIF_REFERENCE_SYMBOL = GG_CIF_SYMBOL + 3,
    GG_CIF_GROUP_NUMBER,
    GG_CIF_HALL,
    GG_CIF_SETTING,
    GG_CIF_TRANSFORM,
    GG_CIF_INVERSE_TRANSFORM,
    GG_CIF_FORMULA,
    GG_CIF_MOIETY,
    GG_CIF_DENSITY,
    GG_CIF_MEASURED_DENSITY,
    GG_CIF_COPY_MATRIX, /* three rows, then a shift */
    GG_CIF_COPY_CODE = GG_CIF_COPY_MATRIX + 12,
    GG_CIF_ITEM_COUNT,

    GG_CIF_OPERATOR = GG_CIF_ITEM_COUNT,
    GG_CIF_OTHER_SYMMETRY,  /* magnetic or superspace operators */
    GG_CIF_UNREAD_SYMMETRY, /* such as generators, or a misspelt tag */
    GG_CIF_ATOM_TYPES,
    GG_CIF_UNKNOWN_TAG,
} gg_cif_tag;

/* The gg_cif_tag of a token that is a tag. */
int gg_cif_tag_of(const gg_cif_token *token);

#endif
