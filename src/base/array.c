#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#include "base/machine.h"

bool gg_array_grow(void *array, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = needed + needed / 2 + 16;
    /* On average only half of the added room is ever touched, and only that takes memory. */
    if (!gg_machine_has_memory((double)(grown - *capacity) * (double)item_size / 2))
        return false;
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *gg_array_room(gg_array *array, size_t more)
{
    size_t needed = array->count + more;
    if ((needed > array->capacity || !array->items) &&
        !gg_array_grow(&array->items, &array->capacity, needed, array->item_size))
        return NULL;
    return (char *)array->items + array->count * array->item_size;
}
