/* The text of the option `guest`: entries NAME or NAME:SIGMA:EPSILON, separated by commas. */
#ifndef GG_BASE_GUEST_LIST_H
#define GG_BASE_GUEST_LIST_H

#include <stddef.h>

typedef struct {
    const char *text; /* points into the list, so it does not end with the entry */
    int length;       /* of the whole entry */
    int name_length;  /* of its NAME */
} gg_guest_entry;

/* 0 for an empty list. The entries are not checked, so an empty one counts. */
size_t gg_guest_list_count(const char *list);

/* `index` must be under the list's count. */
gg_guest_entry gg_guest_list_at(const char *list, size_t index);

#endif
