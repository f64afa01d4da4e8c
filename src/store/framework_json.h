/* A framework in gridgen's own format; see gridgen-framework(5). */
#ifndef GG_STORE_FRAMEWORK_JSON_H
#define GG_STORE_FRAMEWORK_JSON_H

#include <stdio.h>

#include "base/error.h"
#include "crystal/framework.h"

/* A gg_structure_printer for the cell's vectors and every atom, which read back with the same bits.
 * Radii that came from a table are left to the table. Warns if the file is too large to be read. */
void gg_print_framework_json(FILE *out, const gg_framework *framework, gg_warnings *warnings);

#endif
