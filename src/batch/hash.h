/* 64-bit FNV-1a. Journals store these hashes and outputs are named after them, so the function is
 * part of the format. It notices accidents; it does not resist forgery. */
#ifndef GG_BATCH_HASH_H
#define GG_BATCH_HASH_H

#include <stdint.h>

#include "base/error.h"

#define GG_HASH_START UINT64_C(0xCBF29CE484222325)

uint64_t gg_hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* Takes in the final NUL too, which keeps one text apart from the next. */
uint64_t gg_hash_text(uint64_t hash, const char *text);

/* Hashes a regular file's bytes. Of a file over the limit on size, from which at most one frame is
 * read, it hashes the size and the time of change instead. A failure leaves 0, and its message
 * starts with `path`. */
gridgen_status gg_hash_file(const char *path, uint64_t *hash, gridgen_error *err);

static inline uint64_t gg_hash_frame(const gridgen_frame *frame)
{
    return gg_hash_text(GG_HASH_START, frame->text);
}

#endif
