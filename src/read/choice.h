/* Picking one of the structures in a file, by the name or number that `block` gives. */
#ifndef GG_READ_CHOICE_H
#define GG_READ_CHOICE_H

#include <stdbool.h>

#include "base/error.h"

/* Start from {.wanted = the option's value, or NULL}. */
typedef struct {
    const char *wanted;
    size_t count;
    size_t name_matches;
    bool has_number_match;
    char names[240]; /* of the first few, for messages */
} gg_choice;

/* Counts one more structure, whose name may be empty. True if it is the best match so far: a name
 * wins over a number. */
bool gg_choice_offer(gg_choice *choice, const char *name, size_t name_length);

/* Call after the last offer. Fails unless exactly one structure is meant. A file without any
 * passes, since its reader has a better message. */
gridgen_status gg_choice_check(const gg_choice *choice, gridgen_error *err);

/* Both steps for a file that holds one structure without a name. */
gridgen_status gg_choice_check_single(const char *wanted, gridgen_error *err);

#endif
