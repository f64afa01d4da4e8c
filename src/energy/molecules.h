/* Rigid linear molecules in a framework, on any backend. Each site's energy is computed once, into
 * a table over the cell, and interpolated for every place and orientation. */
#ifndef GG_ENERGY_MOLECULES_H
#define GG_ENERGY_MOLECULES_H

#include "energy/host.h"
#include "energy/sampler.h"
#include "field/field_plan.h"
#include "kernels/geometry/energy/molecule.h"

/* The molecules of one pass. It must not move while a sampler has it. */
typedef struct {
    gg_molecule_args args;
    gg_matrix to_cell;             /* from Å to fractions of the tables' cell */
    float *on_host;                /* owned; the tables in the CPU's memory, or NULL */
    struct gg_cuda_buffer *on_gpu; /* or on the GPU; returned when they are closed */
} gg_molecules;

/* Makes the tables. The caller closes `molecules`, after a failure too. */
gridgen_status gg_molecules_open(gg_molecules *molecules, const gg_host *host,
                                 const gg_guest *guests, int count, gg_kernel kernel,
                                 gg_backend *backend, gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_molecules_close(gg_molecules *molecules, gg_backend *backend);

/* Opens them as the sampler's source. Each molecule has two arrays: its free energy, and its mean
 * energy. The caller closes `molecules`, after a failure too. */
gridgen_status gg_molecules_open_source(gg_molecules *molecules, const gg_host *host,
                                        const gg_guest *guests, int count, gg_sampler *sampler,
                                        gridgen_error *err);

/* Fills an array for each molecule, in `memory`, with its free energy on some planes of a grid. */
gridgen_status gg_molecules_fill(gg_molecules *molecules, const gridgen_grid *grid,
                                 gg_backend *backend, int32_t first_plane, int32_t planes,
                                 void *const *arrays, const gridgen_gpu_memory *memory,
                                 gridgen_error *err);

#endif
