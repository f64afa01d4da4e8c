#include "base/guest_list.h"

#include <string.h>

size_t gg_guest_list_count(const char *list)
{
    size_t count = *list != '\0';
    for (; *list; list++)
        count += *list == ',';
    return count;
}

gg_guest_entry gg_guest_list_at(const char *list, size_t index)
{
    for (; index > 0; index--)
        list += strcspn(list, ",") + 1;
    return (gg_guest_entry){list, (int)strcspn(list, ","), (int)strcspn(list, ":,")};
}
