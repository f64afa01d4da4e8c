/* The values of the library's options. options_table.c describes each. */
#ifndef GG_API_OPTIONS_H
#define GG_API_OPTIONS_H

#include "base/grid.h"
#include "base/option.h"
#include "energy/options.h"
#include "field/field_plan.h"
#include "read/read.h"

typedef enum { GG_BACKEND_AUTO, GG_BACKEND_CPU, GG_BACKEND_CUDA } gg_backend_choice;

/* What the options `radii` and `radius` give. A result depends only on `used` and `set`. */
typedef struct {
    gg_radii used;       /* `listed` with `overrides` laid over it */
    char set[8];         /* the name of the set; empty for a file */
    gg_radii listed;     /* by `radii`: a set's or a file's, and those that replace them */
    gg_radii overrides;  /* by `radius`; they win */
    char file[PATH_MAX]; /* empty for a set */
} gg_radii_choice;

/* Plain data: it can be copied, and needs no freeing. Text is empty where it is not given. */
struct gridgen_options {
    gg_radii_choice radii;
    char format[64], block[256], space_group[256], types[1024];
    gg_number_list cell;
    double min_occupancy;
    int32_t disorder, solvent; /* a gg_disorder and a gg_solvent */
    bool lenient;

    gg_grid_request grid;
    bool nearest, potential;
    int32_t kernel; /* a gg_kernel */

    bool pores, graph, labels, distribution, blocking, diameters_only;
    gg_number_list probes;

    gg_energy_options energy;
    struct {
        bool pores, blocking, guest_blocking;
    } asked; /* as they were given; gg_settle_energy_options derives the switches above */

    int32_t backend; /* a gg_backend_choice */
    int32_t device;
    int32_t threads; /* 0 for all that are allowed */

    uint64_t given; /* a bit for each row of the table */
};

extern const gg_option gg_library_options[];
extern const gg_option_type gg_radii_option, gg_radius_option;
extern const gg_option_type gg_guests_option, gg_force_field_option, gg_access_limit_option;

/* After `latest` has been set: takes what is not given from the force field's file, and decides
 * what `blocking` applies to. */
void gg_settle_energy_options(gridgen_options *options, const gg_option *latest);

/* `options`, or for NULL the defaults. */
const gridgen_options *gg_options_or_defaults(const gridgen_options *options);

/* The count that was given, or else all that the machine allows. */
int gg_options_threads(const gridgen_options *options);

#endif
