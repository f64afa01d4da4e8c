#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool gg_array_grow(void *array, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = needed + needed / 2 + 16;
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}
