/* A growing array that asks whether there is memory before it takes any. */
#ifndef GG_PORES_PILE_H
#define GG_PORES_PILE_H

#include <stddef.h>

/* Start from {.item_size = ...}, and free `items`. */
typedef struct {
    void *items;
    size_t count, capacity, item_size;
} gg_pile;

/* Room for `more` items after the last, which the caller adds to `count`. NULL without memory. */
void *gg_pile_room(gg_pile *pile, size_t more);

static inline size_t gg_pile_bytes(const gg_pile *pile)
{
    return pile->capacity * pile->item_size;
}

#endif
