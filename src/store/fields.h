/* The datasets that can be viewed and exported: the distance, the energies and the potential. */
#ifndef GG_STORE_FIELDS_H
#define GG_STORE_FIELDS_H

#include <stdbool.h>

#include "base/limits.h"

enum { GG_FIELD_PATH_SIZE = 64 };

/* Start from zeros. The distance is first. */
typedef struct {
    size_t count;
    char paths[GG_MAX_GUESTS + 2][GG_FIELD_PATH_SIZE]; /* such as "/energy/CH4" */
} gg_field_list;

/* Adds "distance", "potential" or "energy/NAME", and passes over any other array. */
void gg_field_list_add(gg_field_list *list, const char *array);

bool gg_is_energy(const char *path);

/* Such as "energy_CH4", which ParaView can take for a variable. */
void gg_field_view_name(const char *path, char name[GG_FIELD_PATH_SIZE]);

/* Such as "energy of CH4 in kJ/mol". */
void gg_field_caption(const char *path, char *caption, size_t size);

#endif
