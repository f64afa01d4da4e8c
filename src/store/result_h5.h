/* A tree of results in HDF5: single values are attributes, arrays datasets, and records and tables
 * groups. A list has no group: its records are groups in its parent, called by their "name" or
 * else ITEM_0, ITEM_1 and so on. */
#ifndef GG_STORE_RESULT_H5_H
#define GG_STORE_RESULT_H5_H

#include "base/result.h"
#include "store/h5.h"

/* Writes `node` under its name in `parent`. Safe on NULL. */
void gg_h5_put_result(gg_h5 *h5, hid_t parent, const gridgen_result *node);

#endif
