/* Lists of symmetry operators as sets, in which lattice translations make no difference. */
#ifndef GG_CRYSTAL_OPERATOR_LIST_H
#define GG_CRYSTAL_OPERATOR_LIST_H

#include "crystal/symmetry.h"

/* Keeps each operator once, and returns how many are left. The first stays first. The others keep
 * their order unless there are thousands, which come out sorted. */
size_t gg_operators_drop_repeats(gg_operator *ops, size_t count);

/* True if these distinct operators, which start with the identity, are closed under products. A
 * list of over 4,096 can only describe a supercell, and passes unchecked. */
bool gg_operators_are_group(const gg_operator *ops, size_t count);

/* True if two lists of `count` distinct operators hold the same ones. */
bool gg_operators_are_same(const gg_operator *first, const gg_operator *second, size_t count);

/* Rewrites the operators for new axes, given in terms of the old as in "ba-c". False, with nothing
 * changed, if that is no permutation of a, b and c. */
bool gg_operators_permute_axes(gg_operator *ops, size_t count, const char *axes);

#endif
