/* The sampler gets the energies of bricks from a source, and reduces each brick to a summary
 * (kernels/geometry/energy/brick.h), on either backend. The averages, the open pores, the lowest
 * site and the blocking spheres are built on those summaries, so they work alike for guests of one
 * site and for molecules. */
#ifndef GG_ENERGY_SAMPLER_H
#define GG_ENERGY_SAMPLER_H

#include "base/array.h"
#include "energy/lattice.h"
#include "field/backend.h"
#include "kernels/energy/device.h"

/* Computes the energies at the points of bricks, for up to GG_PASS_GUESTS guests.
 *
 * For each brick in turn it writes `array_count` arrays of GG_BRICK_POINTS values, in kJ/mol and at
 * most GG_ENERGY_CAP. If all values of a brick are above `ceiling`, they may be rough. */
typedef struct {
    void *data;
    int32_t array_count;

    /* Fills `values` on one of the backend's threads, for a run: up to GG_RUN_BRICKS bricks that
     * lie close together. Small jobs come here even with a GPU, unless this is NULL. False without
     * memory. */
    bool (*fill)(void *data, int thread, const gg_brick *bricks, size_t count, float ceiling,
                 float *values);

    /* Starts the same work on the GPU. If this is NULL, the CPU does everything. */
    bool (*launch)(void *data, gg_cuda_energy *gpu, const gg_cuda_bricks *bricks,
                   gg_cuda_fault *fault);

    /* Moves `place`, in steps of level 0, to the bottom of its well, and gives the energy there,
     * or NaN without memory. NULL for a source without derivatives. */
    double (*descend)(void *data, int32_t array, double place[3]);
} gg_energy_source;

enum { GG_RUN_BRICKS = 128, GG_MOST_WEIGHTINGS = 32 };

/* Set the first three members and zero the rest. */
typedef struct {
    const gg_brick_lattice *lattice;
    gg_energy_source source;
    gg_backend *backend;

    float ceiling; /* kJ/mol, for the source; 0 for none */
    gg_weighting weightings[GG_MOST_WEIGHTINGS];
    int32_t weighting_count;

    gg_array bricks, requests, targets, runs; /* the queue, until gg_sampler_finish */
    float *values;                            /* owned; a run's energies for each thread */
} gg_sampler;

void gg_sampler_free(gg_sampler *sampler);

/* The ceiling as a source takes it: infinite for none. */
static inline float gg_sampler_ceiling(const gg_sampler *sampler)
{
    return sampler->ceiling > 0 ? sampler->ceiling : INFINITY;
}

/* Adds a weighting, and returns the number by which requests name it. The caller keeps their count
 * within GG_MOST_WEIGHTINGS. */
int32_t gg_sampler_add_weighting(gg_sampler *sampler, gg_weighting weighting);

/* Queues a request for a summary of the points in `mask`. It is in `*target` after
 * gg_sampler_finish. Consecutive requests for one brick share its energies, and consecutive bricks
 * should lie close together. */
gridgen_status gg_sampler_request(gg_sampler *sampler, gg_brick brick, int32_t weighting,
                                  uint64_t mask, gg_brick_summary *target, gridgen_error *err);
gridgen_status gg_sampler_finish(gg_sampler *sampler, gridgen_error *err);

/* Computes one of the source's arrays for each brick, on the CPU, without summarising it. The queue
 * must be empty. */
gridgen_status gg_sampler_values(gg_sampler *sampler, const gg_brick *bricks, size_t count,
                                 int32_t array, float *values, gridgen_error *err);

typedef struct {
    /* `key` is as in gg_brick_of_key, and `mask` has the points that count. */
    uint64_t key, mask;
    bool is_known; /* `summary` has been computed */
    gg_brick_summary summary;
} gg_listed_brick;

/* Bricks of one level, in the order of their keys. Start from zeros, and free `items`. */
typedef struct {
    int32_t level, weighting;
    gg_listed_brick *items;
    size_t count, capacity;
} gg_brick_list;

/* Appends a brick and returns it; NULL without memory. */
gg_listed_brick *gg_brick_list_add(gg_brick_list *list, uint64_t key, uint64_t mask);

/* Computes the summaries that the lists lack. A brick that is in several lists gets its energies
 * once. The lists must be of one level, and at most GG_MOST_WEIGHTINGS. */
gridgen_status gg_sample_lists(gg_sampler *sampler, gg_brick_list *const *lists, int count,
                               gridgen_error *err);

#endif
