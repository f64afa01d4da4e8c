/* What a plan can compute on a grid. Each quantity is one of these, and a row in plan.c. */
#ifndef GG_API_QUANTITY_H
#define GG_API_QUANTITY_H

#include "api/context.h"

typedef struct {
    gridgen_context *context;
    const gridgen_structure *structure; /* outlives the plan */
    const gridgen_options *options;     /* lasts only while the quantity is opened */
    const gridgen_grid *grid;           /* the plan's own copy */
    const char *names;                  /* as given to gridgen_plan_new */
    gridgen_result *arrays;             /* the list in the plan's description */
    int32_t slab_planes;                /* each quantity lowers it to what suits it */
} gg_plan_request;

/* Whether the caller has named `name`, or has named nothing and `is_turned_on`. */
bool gg_plan_wants(const gg_plan_request *request, const char *name, bool is_turned_on);

static inline bool gg_plan_wants_labels(const gg_plan_request *request)
{
    return gg_plan_wants(request, "labels", request->options->pores && request->options->labels);
}

/* Announces the next array, and returns its record. `name`, which is copied, is also its path in
 * HDF5. `units` may be NULL. */
gridgen_result *gg_plan_add_array(gg_plan_request *request, const char *name, bool holds_integers,
                                  const char *units);

/* The planes to fill, and a quantity's own arrays in the order that it announced them. */
typedef struct {
    int32_t first, count;
    void *const *arrays;
    const gridgen_gpu_memory *memory;
    const float *distance; /* these planes' distances, already filled; NULL if the plan has none */
} gg_planes_to_fill;

typedef struct {
    const char *const *names; /* by which a caller asks for it; ends with NULL */
    size_t state_size;

    /* Gets a zeroed state. Announces its arrays: none if it is not wanted. */
    gridgen_status (*open)(void *state, gg_plan_request *request, gg_backend *backend,
                           gridgen_error *err);
    gridgen_status (*fill)(void *state, gg_backend *backend, const gg_planes_to_fill *planes,
                           gridgen_error *err);

    /* Called after a failure too. In a forked child, the backend has lost its GPU. */
    void (*close)(void *state, gg_backend *backend);
} gg_quantity;

extern const gg_quantity gg_distance_quantity, gg_labels_quantity, gg_energy_quantity,
    gg_potential_quantity;

#endif
