/* How much memory pore analysis needs, and what to say when that is more than there is. */
#ifndef GG_PORES_MEMORY_H
#define GG_PORES_MEMORY_H

#include <stdbool.h>

#include "base/progress.h"

/* Fails if the least that so many atoms need is more than there is. It is checked before the work,
 * since Linux would sooner kill the process than fail an allocation. */
gridgen_status gg_pores_check_memory(size_t atom_count, gridgen_error *err);

/* The message for a failed allocation, made while `held` bytes were in use. */
void gg_pores_memory_message(size_t atom_count, size_t held, gridgen_error *err);

#define gg_pores_out_of_memory(atom_count, held, err)                                              \
    (gg_pores_memory_message(atom_count, held, err), GRIDGEN_OUT_OF_MEMORY)

/* The status for a stage that has stopped, which only cancelling or a lack of memory can cause. */
#define gg_pores_stopped(progress, atom_count, held, err)                                          \
    (gg_is_cancelled(progress) ? gg_cancelled(err) : gg_pores_out_of_memory(atom_count, held, err))

#endif
