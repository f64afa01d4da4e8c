/* The values of the option `force_field` that are not paths. The program needs them too, to know
 * which files a job reads. */
#ifndef GG_BASE_FORCE_FIELD_NAMES_H
#define GG_BASE_FORCE_FIELD_NAMES_H

#include <stddef.h>

/* In the order of gg_force_field_kind. */
static const char *const gg_force_field_names[] = {"auto", "uff", "zeolite", NULL};

#endif
