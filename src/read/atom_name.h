/* What the letters of a type symbol or label can mean, taken alone. */
#ifndef GG_READ_ATOM_NAME_H
#define GG_READ_ATOM_NAME_H

#include <stdbool.h>

#include "base/ascii.h"

enum {
    GG_NO_ELEMENT = -1,
    GG_LAST_IN_CRYSTALS = 98, /* californium; so NO and HS are no superheavy elements */
};

typedef struct {
    char letters[8]; /* those that the name starts with */
    int one, two;    /* the element of the first letter and of the first two, or GG_NO_ELEMENT */
    bool is_dummy;
    bool is_bare; /* nothing but letters, and perhaps a charge */
} gg_atom_name;

gg_atom_name gg_read_atom_name(const char *name);

/* True for a capital and then exactly one small letter, as in Zn. */
static inline bool gg_is_proper_case(const gg_atom_name *name)
{
    return !gg_is_lower(name->letters[0]) && gg_is_lower(name->letters[1]) &&
           !gg_is_lower(name->letters[2]);
}

/* True for "Si/Al" and "Si0.75Al0.25", but not for VASP's "Si/0af3" or Sybyl's "C.ar". */
bool gg_names_a_mixture(const char *symbol);

/* True if it starts with H2O or D2O. */
bool gg_names_water(const char *name);

#endif
