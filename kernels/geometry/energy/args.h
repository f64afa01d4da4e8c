/* A Lennard-Jones sum as every backend takes it. Energies are in kJ/mol. */
#ifndef GG_KERNELS_GEOMETRY_ENERGY_ARGS_H
#define GG_KERNELS_GEOMETRY_ENERGY_ARGS_H

#include "kernels/geometry/cell_list.h"
#include "kernels/geometry/scalar.h"

#define GG_ENERGY_CAP 1e4f

/* The guests that share one pass over the atoms. */
enum { GG_PASS_GUESTS = 4 };

/* The energy of one atom of a type with each guest, the atom's weight included:
 *
 *     (repulsion + quantum_repulsion / r²) / r¹²
 *       - (attraction + quantum_attraction / r²) / r⁶ - shift */
typedef struct {
    alignas(16) float repulsion[GG_PASS_GUESTS];
    float attraction[GG_PASS_GUESTS];
    float shift[GG_PASS_GUESTS];
    float quantum_repulsion[GG_PASS_GUESTS];
    float quantum_attraction[GG_PASS_GUESTS];
} gg_pair_terms;

GG_ASSERT_SIZE(gg_pair_terms, 80);
GG_ASSERT_OFFSET(gg_pair_terms, attraction, 16);
GG_ASSERT_OFFSET(gg_pair_terms, quantum_attraction, 64);

/* Point (i, j, k) lies at origin + (i, j, k) @ step, in Å. The frame, which `lattice` shares, is
 * rotated so that the first step lies along z. */
typedef struct {
    gg_lattice lattice;
    gg_matrix step;
    double origin[3];

    /* Both are in the GPU's memory for a kernel. A binned atom's `index` is its row of `terms`. */
    gg_bin_table table;
    const gg_pair_terms *terms;

    float cutoff;
    float tail[GG_PASS_GUESTS];
    int32_t guest_count, type_count;
    bool is_shifted, is_quantum;
    float brick_near; /* Å; see brick_nodes.h */
} gg_energy_args;

GG_ASSERT_SIZE(gg_energy_args, 384);
GG_ASSERT_OFFSET(gg_energy_args, step, 224);
GG_ASSERT_OFFSET(gg_energy_args, table, 320);
GG_ASSERT_OFFSET(gg_energy_args, cutoff, 344);
GG_ASSERT_OFFSET(gg_energy_args, is_quantum, 373);

/* Planes of a grid, and where each guest's values for them go. */
typedef struct {
    int32_t shape[3];
    int32_t first_plane, planes;
    float *values[GG_PASS_GUESTS];
} gg_energy_slab;

#endif
