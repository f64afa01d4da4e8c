/* Choosing where a job runs. */
#ifndef GG_JOB_HARDWARE_H
#define GG_JOB_HARDWARE_H

#include "job/job.h"

/* The variable that limits the CPU backend to one set of vector instructions. */
#define GG_VECTOR_VARIABLE "GRIDGEN_VECTOR"

/* The `threads` setting, or else the processors that this process may use. */
int gg_hardware_threads(const gg_settings *settings);

/* True if the job's planned grid is enough work to pay for starting CUDA. */
bool gg_hardware_is_large(const gg_job *job, const gg_settings *settings);

/* Turns a backend of "auto" into "cpu" or "cuda". Returns why, as static text, or NULL if the user
 * has chosen. */
const char *gg_hardware_choose(gg_settings *settings, bool is_large);

/* Of a backend that has been chosen. */
static inline const char *gg_hardware_name(const gg_settings *settings)
{
    return settings->backend == GG_BACKEND_CUDA ? "cuda" : "cpu";
}

/* Opens the chosen backend. On success the caller closes it. */
gg_status gg_hardware_open(const gg_settings *settings, gg_backend **backend, gg_error *err);

#endif
