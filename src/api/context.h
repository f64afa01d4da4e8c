/* Contexts, and the backend that each call takes from one. */
#ifndef GG_API_CONTEXT_H
#define GG_API_CONTEXT_H

#include "api/options.h"
#include "crystal/structure.h"
#include "field/backend.h"

struct gridgen_context {
    gg_progress progress;
    atomic_bool is_cancelled;
    gg_gpu gpu;
    char gpu_name[256];             /* empty until asked for */
    struct gg_region_maps *regions; /* owned; left by an analysis, for a plan's labels to take */

    gridgen_context *workers; /* owned; those of gridgen_for_each, kept for its next call */
    int worker_count;
    struct gg_task_state *task; /* in a worker, while it may postpone its task */
};

/* How much work a call is, for the choice of a backend. What is not known is 0 or NULL. */
typedef struct {
    const gridgen_structure *structure;
    double points;
    size_t structure_count;
} gg_job_size;

/* GG_BACKEND_CPU or GG_BACKEND_CUDA. `reason` may be NULL. */
gg_backend_choice gg_choose_backend(const gridgen_options *options, gg_job_size size,
                                    const char **reason);

static inline const char *gg_backend_name(gg_backend_choice choice)
{
    return choice == GG_BACKEND_CUDA ? "cuda" : "cpu";
}

/* The threads and the GPU that one call of the library uses. It must not move in memory. */
typedef struct {
    gg_backend backend;
    void *earlier_device; /* what gg_cuda_leave restores */
} gg_call;

/* `choice` is not GG_BACKEND_AUTO. The caller ends the call, after a failure too. */
gridgen_status gg_call_begin(gg_call *call, gridgen_context *context, gg_backend_choice choice,
                             int device, int threads, gridgen_error *err);

/* Joins the call's threads, and gives the thread back its CUDA device. Returns `status`. */
gridgen_status gg_call_end(gg_call *call, gridgen_status status);

#endif
