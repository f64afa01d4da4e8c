/* Growing arrays. */
#ifndef GG_BASE_ARRAY_H
#define GG_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the malloc'ed array whose pointer is at `array` hold at least `needed` items.
 * False when memory runs out; the array is then as it was. */
bool gg_array_grow(void *array, size_t *capacity, size_t needed, size_t item_size);

#define gg_array_reserve(array, capacity, needed)                                                  \
    ((needed) <= (capacity) || gg_array_grow(&(array), &(capacity), needed, sizeof *(array)))

#endif
