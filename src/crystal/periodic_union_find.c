#include "crystal/periodic_union_find.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/geometry/vector.h"

gg_periodic_node *gg_periodic_nodes(int32_t count)
{
    gg_periodic_node *nodes = calloc((size_t)count + 1, sizeof *nodes);
    for (int32_t n = 0; nodes && n < count; n++)
        nodes[n] = (gg_periodic_node){.parent = n, .next = n, .size = 1};
    return nodes;
}

/* Union by size keeps the paths short, so they are not compressed. */
int32_t gg_periodic_root(const gg_periodic_node *nodes, int32_t n, int32_t shift[3])
{
    shift[0] = shift[1] = shift[2] = 0;
    for (; nodes[n].parent != n; n = nodes[n].parent)
        for (int k = 0; k < 3; k++)
            shift[k] += nodes[n].shift[k];
    return n;
}

/* Raises the set's dimensionality if `shift` is independent of the periods that it has. */
static void add_period(gg_periodic_node *root, const int32_t shift[3])
{
    double first[3], second[3], added[3], normal[3];
    if (root->dimensionality == 3 || !(shift[0] | shift[1] | shift[2]))
        return;
    for (int k = 0; k < 3; k++) {
        first[k] = root->period[0][k];
        second[k] = root->period[1][k];
        added[k] = shift[k];
    }
    gg_cross(first, added, normal);
    /* The length, area and volume that `shift` spans with 0, 1 and 2 periods; the first two
     * squared. */
    double spans[3] = {gg_dot(added, added), gg_dot(normal, normal), gg_dot(normal, second)};
    if (spans[root->dimensionality] == 0)
        return;
    if (root->dimensionality < 2)
        memcpy(root->period[root->dimensionality], shift, sizeof root->period[0]);
    root->dimensionality++;
}

gg_root_edge gg_periodic_root_edge(const gg_periodic_node *nodes, int32_t from, int32_t to,
                                   const int32_t shift[3])
{
    gg_root_edge edge;
    int32_t to_shift[3];
    edge.roots[0] = gg_periodic_root(nodes, from, edge.shift);
    edge.roots[1] = gg_periodic_root(nodes, to, to_shift);
    for (int k = 0; k < 3; k++)
        edge.shift[k] += shift[k] - to_shift[k];
    return edge;
}

void gg_periodic_unite(gg_periodic_node *nodes, gg_root_edge edge)
{
    const int32_t *roots = edge.roots;
    if (roots[0] == roots[1]) {
        add_period(&nodes[roots[0]], edge.shift);
        return;
    }
    int larger = nodes[roots[1]].size > nodes[roots[0]].size;
    gg_periodic_node *root = &nodes[roots[larger]], *other = &nodes[roots[!larger]];
    other->parent = roots[larger];
    for (int k = 0; k < 3; k++)
        other->shift[k] = larger ? -edge.shift[k] : edge.shift[k];
    root->size += other->size;
    for (int n = 0; n < other->dimensionality && n < 2; n++)
        add_period(root, other->period[n]);
    if (other->dimensionality == 3)
        root->dimensionality = 3;
    int32_t next = root->next;
    root->next = other->next;
    other->next = next;
}
