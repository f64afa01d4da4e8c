/* Minima and saddle points of one guest's Lennard-Jones energy, off any grid. Positions are in Å,
 * in the frame of the sum. Energies are in the sum's units, and not capped. */
#ifndef GG_ENERGY_SADDLE_H
#define GG_ENERGY_SADDLE_H

#include "energy/atom_list.h"

/* Set the first four members and zero the rest. */
typedef struct {
    const gg_energy_args *args;
    gg_simd simd;
    gg_atom_list *list; /* borrowed; nothing else may use it meanwhile */
    int guest;          /* of the sum's pass; it may be changed */

    double centre[3]; /* of the list */
    bool has_list;
    bool has_failed; /* without memory; results are then meaningless */
} gg_landscape;

typedef struct {
    double position[3];
    double energy, gradient[3];
} gg_path_point;

/* Goes downhill from `start`, for at most `reach` Å. */
gg_path_point gg_descend(gg_landscape *landscape, const double start[3], double reach);

/* The highest energy along the valley that the points lead through, within `tolerance`. The two
 * ends stay, and need their energies and gradients. The points between need only positions, and are
 * overwritten. */
double gg_top_of_path(gg_landscape *landscape, gg_path_point *points, size_t count,
                      double tolerance);

#endif
