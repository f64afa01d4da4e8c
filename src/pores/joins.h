/* Sets of cavities that windows join: a union-find that knows which periodic images are joined. */
#ifndef GG_PORES_JOINS_H
#define GG_PORES_JOINS_H

#include <stdint.h>

/* A window between cavity `from` and the image of cavity `to` that is `shift` cells away. */
typedef struct {
    double level;
    int32_t from, to, shift[3];
} gg_edge;

typedef struct {
    int32_t parent, shift[3]; /* the image of this cavity that is joined to the parent */
    int32_t next;             /* the members of a set form a ring */
    int32_t size, rank;       /* these and the loops are kept at the root */
    int32_t loop[2][3];       /* the first two independent shifts that join the set to itself */
} gg_member;

/* Each in a set of its own. The caller frees them; NULL without memory. */
gg_member *gg_separate_members(int32_t count);

/* Also gives the image of member `n` that is joined to the root. */
int32_t gg_root_of(const gg_member *members, int32_t n, int32_t shift[3]);

/* The roots of the edge's ends, and the image of the second that the edge joins to the first. */
void gg_ends_of(const gg_member *members, const gg_edge *edge, int32_t roots[2], int32_t jump[3]);

/* Takes what gg_ends_of gives. */
void gg_join(gg_member *members, const int32_t roots[2], const int32_t jump[3]);

#endif
