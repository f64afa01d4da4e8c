/* A union-find over the nodes of a periodic graph, such as atoms or cavities. It knows which images
 * of the nodes are connected, and so in how many dimensions each set runs through the crystal. */
#ifndef GG_CRYSTAL_PERIODIC_UNION_FIND_H
#define GG_CRYSTAL_PERIODIC_UNION_FIND_H

#include <stdint.h>

typedef struct {
    int32_t parent, shift[3];     /* the image of this node that is connected to the parent */
    int32_t next;                 /* the nodes of a set form a ring */
    int32_t size, dimensionality; /* these and the periods are kept at the root */
    int32_t period[2][3]; /* the first two independent shifts that connect the set to itself */
} gg_periodic_node;

/* An edge, as it connects the roots of two sets or one root to its own image. */
typedef struct {
    int32_t roots[2];
    int32_t shift[3]; /* the image of the second that is connected to the first */
} gg_root_edge;

/* Each in a set of its own. The caller frees them; NULL without memory. */
gg_periodic_node *gg_periodic_nodes(int32_t count);

/* The root of node `n`'s set. `shift` is the image of `n` that is connected to the root. */
int32_t gg_periodic_root(const gg_periodic_node *nodes, int32_t n, int32_t shift[3]);

/* The edge from node `from` to the image of node `to` that is `shift` cells away, in terms of their
 * roots. */
gg_root_edge gg_periodic_root_edge(const gg_periodic_node *nodes, int32_t from, int32_t to,
                                   const int32_t shift[3]);

/* Joins the edge's two sets. An edge within one set may raise its dimensionality instead. */
void gg_periodic_unite(gg_periodic_node *nodes, gg_root_edge edge);

#endif
