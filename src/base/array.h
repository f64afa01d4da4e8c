/* Growing arrays. */
#ifndef GG_BASE_ARRAY_H
#define GG_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the malloc'ed array whose pointer is at `array` hold at least `needed` items.
 * False when memory runs out; the array is then as it was. */
bool gg_array_grow(void *array, size_t *capacity, size_t needed, size_t item_size);

/* The same for a pointer and its capacity, but it does nothing if there is room already. */
#define gg_array_reserve(array, capacity, needed)                                                  \
    ((needed) <= (capacity) || gg_array_grow(&(array), &(capacity), needed, sizeof *(array)))

/* An array with its counts, for code that passes one around or does not know the items' type.
 * Start from {.item_size = ...}, and free `items`. */
typedef struct {
    void *items;
    size_t count, capacity, item_size;
} gg_array;

/* Room for `more` items after the last, which the caller adds to `count`. NULL without memory. */
void *gg_array_room(gg_array *array, size_t more);

static inline size_t gg_array_bytes(const gg_array *array)
{
    return array->capacity * array->item_size;
}

#endif
