/* The graph of every maximum of d and every window between two, and the diameters and regions that
 * follow from it. It is the part of the Voronoi network (Willems et al., Microporous Mesoporous
 * Mater. 149, 134, 2012) that decides where a sphere can go.
 *
 * Here each maximum is a cavity. The graph that results give merges them (pore_graph.h). */
#ifndef GG_PORES_GRAPH_H
#define GG_PORES_GRAPH_H

#include "kernels/geometry/pores/regions.h"
#include "pores/pores.h"

/* A window between cavity `from` and the image of cavity `to` that is `shift` cells away. */
typedef struct {
    double radius;
    int32_t from, to, shift[3];
} gg_edge;

typedef struct {
    gg_sphere_f64 *spheres; /* the cavities */
    int32_t *head, *next;   /* their hash table */
    gg_cavities cavities;   /* borrows the three above */
    gg_edge *edges;         /* widest first */
    size_t edge_count;
    /* The largest radius that can travel without end: from each cavity, and from any along each
     * axis of the given cell. */
    double *percolation_radius, axis_percolation_radius[3];
    double axis_cavity_radius[3]; /* the largest that such travel along each axis reaches */
} gg_graph;

/* Sorts `links`, widest first, so that link n is edge n. `cell` is the given cell. False without
 * memory, or if cancelled. The caller frees `graph` either way. */
bool gg_graph_build(const gg_lattice *lattice, const gg_matrix *cell, gg_link *links,
                    size_t link_count, gg_thread_pool *pool, gg_graph *graph);

/* Safe on a zeroed struct. */
void gg_graph_free(gg_graph *graph);

/* Sets lcd, pld, lcd_along_path, and the last two by axis. */
void gg_graph_diameters(const gg_graph *graph, gg_pores *pores);

/* Finds the regions of a probe of result->radius. Sets result's channels, dimensionality and
 * regions, the last in the map's order and without fractions or areas. `map` borrows `region`,
 * which has room for one number a cavity. False without memory, or if cancelled. */
bool gg_graph_regions(const gg_graph *graph, const gg_progress *progress, int32_t *region,
                      gg_probe_map *map, gg_probe_result *result);

#endif
