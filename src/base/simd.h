/* The one choice of vector instructions. An inner loop is written once, compiled for every set
 * through GG_FOR_EACH_SIMD, and picked from an array indexed by gg_simd. */
#ifndef GG_BASE_SIMD_H
#define GG_BASE_SIMD_H

#include "base/error.h"

/* Calls DEFINE(name, attributes for __attribute__, float32 lanes) for each set, widest first. */
#ifdef __x86_64__
#define GG_FOR_EACH_SIMD(DEFINE)                                                                   \
    DEFINE(avx512, (target("avx512f,avx512vl,avx512dq,fma")), 16)                                  \
    DEFINE(avx2, (target("avx2,fma")), 8)                                                          \
    DEFINE(baseline, (), 4)
#else
#define GG_FOR_EACH_SIMD(DEFINE) DEFINE(baseline, (), 4)
#endif

/* Marks such a loop. It is inlined into a wrapper for each set, and takes on its instructions. */
#define GG_SIMD_LOOP static inline __attribute__((always_inline))

#define GG_SIMD_CONSTANT(name, attributes, lanes) GG_SIMD_##name,
typedef enum { GG_FOR_EACH_SIMD(GG_SIMD_CONSTANT) GG_SIMD_COUNT } gg_simd;

const char *gg_simd_name(gg_simd simd);
bool gg_simd_is_supported(gg_simd simd);

/* The set that the variable GRIDGEN_VECTOR names, or else the widest that the processor has. */
gridgen_status gg_simd_choose(gg_simd *simd, gridgen_error *err);

#endif
