/* The atoms that are far from a brick, but within the cut-off of all its points, add a smooth
 * function. It is summed at 14 nodes, and the quadratic that fits it best gives it at the points.
 *
 * The nodes lie on the six half-axes and eight diagonals. With their weights they have the points'
 * moments up to the fifth, so the error averages to 0 over a brick. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_BRICK_NODES_H
#define GG_KERNELS_GEOMETRY_ENERGY_BRICK_NODES_H

#include "kernels/geometry/energy/brick.h"

enum { GG_BRICK_NODES = 14, GG_NODE_LANES = 16 };

/* A node's coordinate, in steps from the centre. Lanes past the last node repeat other nodes. */
GG_SHARED float gg_node_place(int node, int axis)
{
    if (node < 8)
        return node >> axis & 1 ? 1.388512f : -1.388512f;
    return (node - 8) / 2 % 3 != axis ? 0 : node & 1 ? 1.508310f : -1.508310f;
}

/* The weight of a node's value in a point's. Each term is a product of orthonormal polynomials. */
GG_SHARED float gg_node_share(int node, int point)
{
    float linear[3], share = 1;
    GG_UNROLL
    for (int k = 0; k < 3; k++) {
        const float a = gg_node_place(node, k), b = (float)(point >> (4 - 2 * k) & 3) - 1.5f;
        linear[k] = a * b / 1.25f;
        share += linear[k] + (a * a - 1.25f) * (b * b - 1.25f);
    }
    share += linear[0] * linear[1] + linear[2] * (linear[0] + linear[1]);
    share += linear[0] * linear[1] * linear[2] * 0.648352f; /* by the nodes' own norm of xyz */
    return share * (node < 8 ? 0.0525450f : 0.0966067f);
}

/* Å from a brick's centre, beyond which atoms are summed at the nodes. The error goes as step³ /
 * r⁹, so finer levels can start nearer. */
GG_SHARED float gg_brick_near(const gg_energy_args *args, int32_t level)
{
    return args->brick_near * (level == 0 ? 1 : level == 1 ? 0.8f : 0.7f);
}

#endif
