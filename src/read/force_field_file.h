/* Force-field files: lines of `name sigma epsilon`, RASPA2's force_field_mixing_rules.def, and
 * RASPA3's force_field.json. The content tells which. */
#ifndef GG_READ_FORCE_FIELD_FILE_H
#define GG_READ_FORCE_FIELD_FILE_H

#include "energy/force_field.h"

/* Fills a zeroed `field`. The message starts with `path`. */
gridgen_status gg_read_force_field(const char *path, gg_force_field *field, gridgen_error *err);

#endif
