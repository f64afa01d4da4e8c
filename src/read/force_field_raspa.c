#include "read/force_field_raspa.h"

#include <string.h>

#include "base/option.h"
#include "base/text.h"

void gg_refuse_entry(gridgen_error *refused, const char *name, const char *value)
{
    const size_t length = strlen(refused->message);
    if (length < 1500)
        snprintf(refused->message + length, sizeof refused->message - length, "%s%.80s (%.40s)",
                 length ? ", " : "", name, value);
}

gridgen_status gg_check_refused(const gridgen_error *refused, gridgen_error *err)
{
    if (!refused->message[0])
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "gridgen cannot obey %.1700s; it takes plain Lennard-Jones sites with "
                        "Lorentz-Berthelot mixing, so remove or replace these",
                        refused->message);
}

gridgen_status gg_add_raspa_entry(gg_force_field *field, const char *name, const char *partner,
                                  const char *form, const double *parameters, int count,
                                  gridgen_error *refused, gridgen_error *err)
{
    if (gg_text_find(form, GG_CHOICES("none", "zero_potential", "zero-potential")) >= 0)
        return gg_force_field_assign(field, name, partner, (gg_lj_site){0, 0}, err);
    if (gg_text_find(form, GG_CHOICES("lennard-jones", "lennard_jones")) < 0) {
        char both[96];
        snprintf(both, sizeof both, "%.40s%s%.40s", name, partner ? " with " : "",
                 partner ? partner : "");
        gg_refuse_entry(refused, both, form);
        return GRIDGEN_OK;
    }
    if (count != 2)
        return gg_bad_input(err, "%.40s needs two numbers, epsilon and sigma", name);
    return gg_force_field_assign(field, name, partner, (gg_lj_site){parameters[1], parameters[0]},
                                 err);
}
