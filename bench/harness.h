/* What the benchmarks' C programs share. */
#ifndef GG_BENCH_HARNESS_H
#define GG_BENCH_HARNESS_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"

/* The error that every call fills, and that `must` prints. */
static gridgen_error failure;

/* Ends the program with the message of a call that failed. */
static inline void must(gridgen_status status)
{
    if (status != GRIDGEN_OK) {
        fprintf(stderr, "%s\n", failure.message);
        exit((int)status);
    }
}

/* This thread's time on a CPU. Its system calls count; other programs on the same core do not. */
static inline double cpu_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

#endif
