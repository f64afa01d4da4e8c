/* Checks on how a stored field is cut into chunks. HDF5 trusts that a chunk unpacks to the size
 * that the file claims, and after damage would read past its end. */
#ifndef GG_STORE_STORED_CHUNKS_H
#define GG_STORE_STORED_CHUNKS_H

#include "store/h5.h"

typedef struct {
    hsize_t shape[3]; /* of a chunk; 0 if the field has none */
    hsize_t bytes;    /* of a chunk, unpacked */
    bool is_ours;     /* whole rows of one plane, shuffled and deflated, as gridgen writes them */
    hsize_t checked;  /* identifies the chunk that was checked last; 0 for none */
} gg_chunk_layout;

/* Fills a zeroed `layout` from a dataset of rank 3. False if the parts of it do not agree. */
bool gg_chunk_layout_read(gg_h5 *h5, hid_t dataset, gg_chunk_layout *layout);

/* Fails if the dataset needs a filter that this HDF5 lacks, which is no fault of the file. */
gridgen_status gg_chunk_check_filters(gg_h5 *h5, hid_t dataset, gridgen_error *err);

/* For a layout that is ours. GRIDGEN_BAD_INPUT, without a message, if the chunk that holds this row
 * is missing or unpacks to another size. */
gridgen_status gg_chunk_check(gg_chunk_layout *layout, hid_t dataset, hsize_t plane, hsize_t row,
                              gridgen_error *err);

#endif
