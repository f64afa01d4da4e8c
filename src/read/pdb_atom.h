/* One ATOM or HETATM record of a PDB file. */
#ifndef GG_READ_PDB_ATOM_H
#define GG_READ_PDB_ATOM_H

#include "read/listing.h"
#include "read/scan.h"

/* `text` is a line without its leading blanks. */
static inline bool gg_pdb_is_atom(const char *text)
{
    return (gg_starts_with(text, "ATOM") && !gg_is_letter(text[4])) ||
           gg_starts_with(text, "HETATM");
}

/* Reads it by its columns or, where a writer has not kept to them, by its words. */
gridgen_status gg_pdb_list_atom(const char *line, size_t line_number, gg_listing *listing,
                                gridgen_error *err);

/* Copies columns `first` to `last`, counted from 1, and returns them without blanks around them.
 * `field` has room for them and a NUL. */
char *gg_pdb_field(const char *line, size_t first, size_t last, char *field);

#endif
