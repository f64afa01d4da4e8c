/* The host of host-guest adsorption: a framework whose atoms have types of a force field. Also its
 * Lennard-Jones sum for the guests of a pass, which are those that are computed together in one
 * loop over the atoms. */
#ifndef GG_ENERGY_HOST_H
#define GG_ENERGY_HOST_H

#include "energy/host_charges.h"
#include "energy/options.h"
#include "field/cell_list.h"
#include "kernels/geometry/energy/args.h"

/* Atoms with the same parameters and weight. */
typedef struct {
    const char *name; /* in the force field; static, or the options' */
    gg_lj_site site;
    double weight;
    size_t count;
} gg_atom_type;

/* Borrows the framework and the options. */
typedef struct {
    const gg_framework *framework;
    const gg_energy_options *options;
    gg_force_field_kind kind;
    gg_atom_type *types; /* owned */
    int32_t type_count;
    int32_t *type_of;        /* owned; by atom, and valid for those that block */
    gg_host_charges charges; /* only if there are molecules among the guests */
} gg_host;

/* Gives each atom its type, and for molecules its charge. Fails, naming them all, if types lack
 * parameters for one of the guests. The caller frees `host`, after a failure too. */
gridgen_status gg_host_build(gg_host *host, const gg_framework *framework,
                             const gg_energy_options *options, const gg_guests *guests,
                             gridgen_error *err);
void gg_host_free(gg_host *host);

/* "uff", "zeolite", or the file's name. */
const char *gg_host_force_field(const gg_host *host);

/* Owns what `args` points to, and borrows nothing. */
typedef struct {
    gg_energy_args args;
    gg_cell_list bins;
    gg_pair_terms *terms;
} gg_lj_sum;

/* How many of `count` guests, from the first on, can share a pass. A quantum guest needs a pass of
 * its own, and molecules share one only with other molecules. */
int gg_pass_size(const gg_guest *guests, int count);

/* Prepares the sum for the guests of one pass, at the points origin + (i, j, k) @ step, in Å in the
 * framework's frame. With `has_one_bin` there is no cell list to speak of: every point tries every
 * atom. The caller frees `sum`, after a failure too. */
gridgen_status gg_lj_sum_build(gg_lj_sum *sum, const gg_host *host, const gg_guest *guests,
                               int count, const double origin[3], const gg_matrix *step,
                               bool has_one_bin, gridgen_error *err);
void gg_lj_sum_free(gg_lj_sum *sum);

/* Multiplies every energy. */
void gg_lj_sum_scale(gg_lj_sum *sum, float factor);

/* How many atoms lie within the cut-off of a point, on average. */
double gg_lj_sum_neighbours(const gg_lj_sum *sum);

#endif
