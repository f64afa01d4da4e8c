/* From a listing to a framework, by the same rules for every format: what is dropped, expanded,
 * merged and warned about. */
#ifndef GG_READ_ASSEMBLE_H
#define GG_READ_ASSEMBLE_H

#include "read/listing.h"
#include "read/read.h"

/* Fills a zeroed `framework`, taking the listing's name, source and labels. The caller frees both,
 * after a failure too. */
gridgen_status gg_assemble(gg_listing *listing, const gg_read_options *options,
                           gg_framework *framework, gg_warnings *warnings, gridgen_error *err);

#endif
