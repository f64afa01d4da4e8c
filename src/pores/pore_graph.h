/* The pore graph that results give: cavities as a chemist counts them, the windows between them,
 * the atoms that line both, and a widest path. docs/pore-graph.md defines each. */
#ifndef GG_PORES_PORE_GRAPH_H
#define GG_PORES_PORE_GRAPH_H

#include "pores/saddles.h"

/* For the smallest probe. `pores` has its diameters, and `links` are those of analysis->graph. */
gridgen_status gg_find_pore_graph(gg_analysis *analysis, const gg_link *links, gg_pores *pores,
                                  gridgen_error *err);

/* If the graph was wanted and has no cavity, says why. */
void gg_warn_of_empty_graph(const gg_pore_options *options, const gg_pores *pores,
                            gg_warnings *warnings);

/* Safe on a zeroed struct. */
void gg_pore_graph_free(gg_pore_graph *graph);

/* The last steps of finding it. Each is false without memory, or if cancelled. */

/* path.c: a path with the fewest saddles among those through the limiting one. */
bool gg_find_path(const gg_critical_points *points, gg_pore_graph *graph);

/* lining.c: the atoms of each cavity and window. */
bool gg_find_linings(const gg_framework *framework, gg_thread_pool *pool, gg_pore_graph *graph);

#endif
