#include "pores/pile.h"

#include "base/array.h"
#include "pores/memory.h"

void *gg_pile_room(gg_pile *pile, size_t more)
{
    size_t needed = pile->count + more;
    if (needed > pile->capacity || !pile->items) {
        /* The array grows by half, and on average half of that is used. */
        double used = ((double)more + (double)needed / 4) * (double)pile->item_size;
        if (!gg_pores_memory_allows(used) ||
            !gg_array_grow(&pile->items, &pile->capacity, needed, pile->item_size))
            return NULL;
    }
    return (char *)pile->items + pile->count * pile->item_size;
}
