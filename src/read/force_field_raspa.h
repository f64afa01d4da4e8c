/* The readers of RASPA2's and RASPA3's force fields, and what they share. */
#ifndef GG_READ_FORCE_FIELD_RASPA_H
#define GG_READ_FORCE_FIELD_RASPA_H

#include "base/json.h"
#include "energy/force_field.h"

#define GG_MOST_FORCE_FIELD_BYTES ((size_t)4 << 20)

/* Å; the default of both RASPA2 and RASPA3. */
#define GG_RASPA_CUTOFF 12.0

/* Each adds the entries and rules to `field`. Their messages do not name the file. */
gridgen_status gg_parse_raspa2(char *text, gg_force_field *field, gridgen_error *err);
gridgen_status gg_parse_raspa3(const cJSON *document, gg_force_field *field, gridgen_error *err);

/* Fails if a force_field.def beside the mixing rules at `path` would make RASPA2 change them. */
gridgen_status gg_check_raspa2_overrides(const char *path, gridgen_error *err);

/* Adds the potential of the site `name`, or of its pair with `partner` unless that is NULL. `form`
 * is RASPA's name for the potential, which has `count` parameters, epsilon first. A form that
 * gridgen lacks is only listed in `refused`, so that one error can name them all. */
gridgen_status gg_add_raspa_entry(gg_force_field *field, const char *name, const char *partner,
                                  const char *form, const double *parameters, int count,
                                  gridgen_error *refused, gridgen_error *err);

/* Lists a setting and its value, or a name and its form, in `refused`. */
void gg_refuse_entry(gridgen_error *refused, const char *name, const char *value);

/* Fails if `refused` lists anything. */
gridgen_status gg_check_refused(const gridgen_error *refused, gridgen_error *err);

#endif
