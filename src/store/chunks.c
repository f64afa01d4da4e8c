#include "store/chunks.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "kernels/geometry/scalar.h"

enum {
    LEVEL = 1,                   /* higher ones take much longer and gain little */
    MOST_CHUNK_POINTS = 1 << 20, /* a larger plane is cut into bands of rows */
    MOST_PACKED_BYTES = 64 << 20,
    PACKED_PER_THREAD = 8,
};

typedef struct {
    struct libdeflate_compressor *compressor;
    uint8_t *shuffled;
} worker;

typedef struct {
    hsize_t offset[3]; /* in the dataset */
    size_t array;
    uint8_t *bytes;
    size_t size;
} packed_chunk;

struct gg_chunks {
    size_t plane_rows, row_points, chunk_rows;
    size_t bands; /* chunks in a plane */
    size_t array_count;
    float rounder;
    worker *workers;
    int worker_count;
    gg_thread_pool pool;
    const gg_stored_slab *slab; /* the one being packed */
    size_t first;               /* the number in that slab of packed[0] */
    packed_chunk *packed;
    size_t packed_count, packed_capacity;
    size_t packed_bytes; /* the most that a chunk can take */
};

/* Distances are rounded to multiples of the largest power of two that changes none by more than
 * `precision`, which clears their low bits. This gives 2²³ times that unit: a float's last bit is
 * then worth the unit, so adding it to a smaller value and taking it away does the rounding. */
static float rounder_for(double precision)
{
    return precision > 0 ? (float)ldexp(0x1p23, ilogb(2 * fmin(precision, 0x1p40))) : 0;
}

static inline float round_with(float rounder, float value)
{
    float size = fabsf(value), sum = size + rounder;
    float rounded = copysignf(sum - rounder, value) + 0.0f; /* adding 0 turns -0 into 0 */
    return size < rounder ? rounded : value;
}

float gg_stored_distance(float distance, double precision)
{
    return round_with(rounder_for(precision), distance);
}

static size_t chunk_points(const gg_chunks *chunks)
{
    return chunks->chunk_rows * chunks->row_points;
}

static bool allocate(gg_chunks *chunks)
{
    chunks->workers = calloc((size_t)chunks->worker_count, sizeof *chunks->workers);
    chunks->packed = calloc(chunks->packed_capacity, sizeof *chunks->packed);
    if (!chunks->workers || !chunks->packed)
        return false;
    for (worker *w = chunks->workers; w < chunks->workers + chunks->worker_count; w++)
        if (!(w->compressor = libdeflate_alloc_compressor(LEVEL)) ||
            !(w->shuffled = calloc(chunk_points(chunks), GG_VALUE_BYTES)))
            return false;
    for (size_t n = 0; n < chunks->packed_capacity; n++)
        if (!(chunks->packed[n].bytes = malloc(chunks->packed_bytes)))
            return false;
    return true;
}

gg_chunks *gg_chunks_new(const gg_compression *compression, const gridgen_grid *grid,
                         size_t array_count)
{
    gg_chunks *chunks = malloc(sizeof *chunks);
    if (!chunks)
        return NULL;
    const size_t rows = (size_t)grid->shape[1], row_points = (size_t)grid->shape[2];
    const size_t bands = GG_DIVIDE_UP(rows, MOST_CHUNK_POINTS / row_points);
    *chunks = (gg_chunks){
        .plane_rows = rows,
        .row_points = row_points,
        .chunk_rows = GG_DIVIDE_UP(rows, bands),
        .bands = bands,
        .array_count = array_count,
        .rounder = rounder_for(compression->precision),
    };
    chunks->packed_bytes =
        libdeflate_zlib_compress_bound(NULL, chunk_points(chunks) * GG_VALUE_BYTES);
    int32_t room = (int32_t)fmin((double)MOST_PACKED_BYTES / (double)chunks->packed_bytes,
                                 grid->shape[0] * (double)(bands * array_count));
    chunks->pool.threads = chunks->worker_count = gg_min_int(compression->threads, room);
    chunks->packed_capacity = (size_t)gg_min_int(compression->threads * PACKED_PER_THREAD, room);
    if (allocate(chunks))
        return chunks;
    gg_chunks_free(chunks);
    return NULL;
}

hid_t gg_chunks_properties(const gg_chunks *chunks, gg_h5 *h5)
{
    hid_t properties = gg_h5_dataset_properties(h5);
    const hsize_t shape[3] = {1, chunks->chunk_rows, chunks->row_points};
    gg_h5_check(h5, H5Pset_chunk(properties, 3, shape));
    gg_h5_check(h5, H5Pset_shuffle(properties));
    gg_h5_check(h5, H5Pset_deflate(properties, LEVEL));
    return properties;
}

/* Byte k of value n goes to `out[k * stride + n]`. */
static inline void scatter(const void *value, uint8_t *out, size_t stride, size_t n)
{
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    const bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    bits = is_little ? bits : __builtin_bswap32(bits);
    out[n] = (uint8_t)bits;
    out[stride + n] = (uint8_t)(bits >> 8);
    out[2 * stride + n] = (uint8_t)(bits >> 16);
    out[3 * stride + n] = (uint8_t)(bits >> 24);
}

static void shuffle_distances(const float *values, size_t count, float rounder, uint8_t *out,
                              size_t stride)
{
#pragma omp simd
    for (size_t n = 0; n < count; n++)
        scatter(&(float){round_with(rounder, values[n])}, out, stride, n);
}

static void shuffle_exactly(const uint32_t *values, size_t count, uint8_t *out, size_t stride)
{
#pragma omp simd
    for (size_t n = 0; n < count; n++)
        scatter(&values[n], out, stride, n);
}

/* A slab's chunks are numbered by plane, then by array, then by band. */
static bool pack_one(void *data, size_t index, int thread)
{
    const gg_chunks *chunks = data;
    const gg_stored_slab *slab = chunks->slab;
    const worker *w = &chunks->workers[thread];
    packed_chunk *packed = &chunks->packed[index];
    const size_t number = chunks->first + index;
    const size_t plane = number / chunks->bands / chunks->array_count;
    const size_t row = number % chunks->bands * chunks->chunk_rows;
    packed->offset[0] = (size_t)slab->first_plane + plane;
    packed->offset[1] = row;
    packed->array = number / chunks->bands % chunks->array_count;

    const size_t start = (plane * chunks->plane_rows + row) * chunks->row_points;
    const size_t points = chunk_points(chunks);
    size_t count = (chunks->plane_rows - row) * chunks->row_points;
    if (count < points) /* HDF5 stores a chunk whole, even where it overhangs the plane */
        memset(w->shuffled, 0, points * GG_VALUE_BYTES);
    else
        count = points;
    const float *values = (const float *)slab->arrays[packed->array] + start;
    if (packed->array == 0)
        shuffle_distances(values, count, chunks->rounder, w->shuffled, points);
    else
        shuffle_exactly((const uint32_t *)values, count, w->shuffled, points);
    /* With room for the bound, this cannot fail. */
    packed->size = libdeflate_zlib_compress(w->compressor, w->shuffled, points * GG_VALUE_BYTES,
                                            packed->bytes, chunks->packed_bytes);
    return true;
}

size_t gg_chunks_pack(gg_chunks *chunks, const gg_stored_slab *slab, size_t first)
{
    const size_t left = (size_t)slab->planes * chunks->array_count * chunks->bands - first;
    const size_t count = left < chunks->packed_capacity ? left : chunks->packed_capacity;
    chunks->slab = slab;
    chunks->first = first;
    gg_parallel_for(&chunks->pool, NULL, count, pack_one, chunks);
    return chunks->packed_count = count;
}

void gg_chunks_store(const gg_chunks *chunks, gg_h5 *h5, const hid_t *datasets)
{
    const uint32_t no_filter_skipped = 0;
    for (size_t n = 0; n < chunks->packed_count && !h5->has_failed; n++) {
        const packed_chunk *packed = &chunks->packed[n];
        gg_h5_check(h5, H5Dwrite_chunk(datasets[packed->array], H5P_DEFAULT, no_filter_skipped,
                                       packed->offset, packed->size, packed->bytes));
    }
}

void gg_chunks_free(gg_chunks *chunks)
{
    if (!chunks)
        return;
    gg_thread_pool_stop(&chunks->pool);
    for (int n = 0; chunks->workers && n < chunks->worker_count; n++) {
        libdeflate_free_compressor(chunks->workers[n].compressor);
        free(chunks->workers[n].shuffled);
    }
    for (size_t n = 0; chunks->packed && n < chunks->packed_capacity; n++)
        free(chunks->packed[n].bytes);
    free(chunks->workers);
    free(chunks->packed);
    free(chunks);
}
