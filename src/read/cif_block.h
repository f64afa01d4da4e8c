/* One pass over a CIF data block that notes where the things gridgen needs are. */
#ifndef GG_READ_CIF_BLOCK_H
#define GG_READ_CIF_BLOCK_H

#include "read/cif_tag.h"

typedef struct {
    gg_cif_scanner values; /* stands on the first */
    size_t column_count;   /* 0 if there is no such loop */
    size_t value_count;
    uint32_t line;
} gg_cif_loop;

typedef struct {
    gg_cif_loop loop;
    size_t column; /* from 0 */
} gg_cif_operators;

typedef struct {
    gg_cif_loop loop;
    size_t name_column, charge_column; /* from 1 */
    bool is_by_label;                  /* and not by type */
} gg_cif_charge_loop;

enum { GG_CIF_MOST_OPERATOR_LISTS = 4, GG_CIF_COPY_TAG_COUNT = 13 };

/* Tokens and loops point into the text. Each member that ends in _line is 0 if there is no such
 * thing. */
typedef struct {
    gg_cif_token name;
    gg_cif_token items[GG_CIF_ITEM_COUNT]; /* the atom tags too, if they stand outside a loop */
    gg_cif_loop atoms, types, copies;      /* atom_site, atom_type and struct_ncs_oper */
    gg_cif_charge_loop charges;            /* a loop other than the atoms' */
    gg_cif_operators operators[GG_CIF_MOST_OPERATOR_LISTS]; /* under the old and the new tag */
    size_t operator_list_count;
    size_t copy_columns[GG_CIF_COPY_TAG_COUNT]; /* from 1; 0 if absent */
    size_t atom_columns[GG_CIF_ATOM_TAG_COUNT]; /* from 1; 0 if absent */
    size_t type_column;                         /* from 0 */
    uint32_t other_symmetry_line;               /* of magnetic or superspace operators */
    uint32_t cell_conflict_line;                /* of a second, different value in the cell */
    uint32_t symbol_conflict_line;              /* the same for a name of the space group */
    uint32_t empty_atoms_line;                  /* of an atom_site loop without values */
    uint32_t interrupted_atoms_line;            /* of a tag in the middle of the atoms' rows */
    uint32_t second_atoms_line;                 /* of another list of atoms */
    uint32_t excess_operators_line;             /* of a list that `operators` has no room for */
    uint32_t unread_symmetry_line; /* of symmetry in a place or form that is not read */
    bool is_macromolecular;        /* its atoms have the tags of mmCIF */
} gg_cif_block;

/* Reads up to the next "data_" or the end. What stands before the first one is a block too.
 * A save frame's tags are not its block's. */
void gg_cif_read_block(gg_cif_scanner *scanner, gg_cif_block *block);

/* True if it lists coordinates. */
bool gg_cif_block_has_atoms(const gg_cif_block *block);

/* Where a position stands outside a loop; 0 if none does. */
uint32_t gg_cif_single_atom_line(const gg_cif_block *block);

#endif
