#include "pores/loops.h"

#include <stdlib.h>
#include <string.h>

#include "base/machine.h"
#include "kernels/geometry/scalar.h"

enum {
    MIN_CHUNK_SIZE = 16,
    MAX_CHUNKS = 1024,
    MIN_SHARED_CHUNKS = 4, /* fewer are done before another thread has woken */
    SORTED_RUN = 1 << 16,  /* items that qsort takes some 10 ms over */
};

/* A loop, cut into chunks of consecutive indices. */
typedef struct {
    const gg_progress *progress;
    size_t count, chunk_count;
    gg_collect_body *body;
    void *data;
    gg_array *outputs; /* one for each chunk if threads share the loop, else one for all */
    bool is_shared;
} chunked_loop;

static bool run_chunk(void *data, size_t chunk, int thread)
{
    (void)thread;
    const chunked_loop *loop = data;
    gg_array *output = &loop->outputs[loop->is_shared ? chunk : 0];
    gg_array own = *output; /* neighbours in `outputs` share cache lines */
    const size_t end = (chunk + 1) * loop->count / loop->chunk_count;
    bool done = true;
    for (size_t index = chunk * loop->count / loop->chunk_count; done && index < end; index++)
        done = !gg_is_cancelled(loop->progress) && loop->body(loop->data, index, &own);
    *output = own;
    return done;
}

static bool append_outputs(const chunked_loop *loop, size_t output_count, gg_array *out)
{
    if (!loop->is_shared && !out->items) {
        *out = loop->outputs[0];
        loop->outputs[0].items = NULL;
        return true;
    }
    size_t total = 0;
    for (size_t n = 0; n < output_count; n++)
        total += loop->outputs[n].count;
    char *end = gg_array_room(out, total);
    if (!end)
        return false;
    for (size_t n = 0; n < output_count; n++) {
        if (gg_is_cancelled(loop->progress))
            return false;
        if (loop->outputs[n].count > 0)
            end = mempcpy(end, loop->outputs[n].items, loop->outputs[n].count * out->item_size);
    }
    out->count += total;
    return true;
}

bool gg_parallel_collect(gg_thread_pool *pool, const char *stage, size_t count,
                         gg_collect_body *body, void *data, gg_array *out)
{
    if (count == 0)
        return true;
    size_t chunk_count = GG_DIVIDE_UP(count, MIN_CHUNK_SIZE);
    chunk_count = chunk_count < MAX_CHUNKS ? chunk_count : MAX_CHUNKS;
    const bool is_shared = pool->threads > 1 && chunk_count >= MIN_SHARED_CHUNKS;
    const size_t output_count = is_shared ? chunk_count : 1;
    gg_array *outputs = calloc(output_count, sizeof *outputs);
    if (!outputs)
        return false;
    for (size_t n = 0; out && n < output_count; n++)
        outputs[n].item_size = out->item_size;

    chunked_loop loop = {.progress = pool->progress,
                         .count = count,
                         .chunk_count = chunk_count,
                         .body = body,
                         .data = data,
                         .outputs = outputs,
                         .is_shared = is_shared};
    gg_thread_pool alone = {.progress = pool->progress};
    bool done = gg_parallel_for(is_shared ? pool : &alone, stage, chunk_count, run_chunk, &loop) &&
                (!out || append_outputs(&loop, output_count, out));
    if (done && stage)
        gg_progress_report(pool->progress, stage, 1);
    for (size_t n = 0; n < output_count; n++)
        free(outputs[n].items);
    free(outputs);
    return done;
}

/* A merge sort, whose sorted runs double in length from pass to pass. */
typedef struct {
    const gg_progress *progress;
    char *from, *to;
    size_t count, item_size, run_length;
    int (*compare)(const void *, const void *);
} merge_sort;

/* In bytes; the end of the items for a run beyond the last. */
static size_t run_start(const merge_sort *sort, size_t run)
{
    const size_t first = run * sort->run_length;
    return (first < sort->count ? first : sort->count) * sort->item_size;
}

static bool sort_run(void *data, size_t run, int thread)
{
    (void)thread;
    const merge_sort *sort = data;
    const size_t bytes = run_start(sort, run + 1) - run_start(sort, run);
    qsort(sort->from + run_start(sort, run), bytes / sort->item_size, sort->item_size,
          sort->compare);
    return true;
}

static bool merge_pair(void *data, size_t pair, int thread)
{
    (void)thread;
    const merge_sort *sort = data;
    const size_t middle = run_start(sort, 2 * pair + 1), end = run_start(sort, 2 * pair + 2);
    size_t left = run_start(sort, 2 * pair), right = middle;
    for (size_t next = left; next < end; next += sort->item_size) {
        if (gg_is_cancelled(sort->progress))
            return false;
        const bool takes_left =
            right == end ||
            (left < middle && sort->compare(sort->from + left, sort->from + right) <= 0);
        size_t *taken = takes_left ? &left : &right;
        memcpy(sort->to + next, sort->from + *taken, sort->item_size);
        *taken += sort->item_size;
    }
    return true;
}

bool gg_parallel_sort(gg_thread_pool *pool, void *items, size_t count, size_t item_size,
                      int (*compare)(const void *, const void *))
{
    merge_sort sort = {.progress = pool->progress,
                       .from = items,
                       .count = count,
                       .item_size = item_size,
                       .run_length = SORTED_RUN,
                       .compare = compare};
    if (!gg_parallel_for(pool, NULL, GG_DIVIDE_UP(count, SORTED_RUN), sort_run, &sort))
        return false;
    if (count <= SORTED_RUN)
        return true;

    const size_t bytes = count * item_size;
    char *spare = sort.to = gg_machine_has_memory((double)bytes) ? malloc(bytes) : NULL;
    bool done = spare != NULL;
    for (; done && sort.run_length < count; sort.run_length *= 2) {
        const size_t pairs = GG_DIVIDE_UP(count, 2 * sort.run_length);
        done = gg_parallel_for(pool, NULL, pairs, merge_pair, &sort);
        char *merged = sort.to;
        sort.to = sort.from;
        sort.from = merged;
    }
    if (done && sort.from == spare)
        memcpy(items, spare, bytes);
    free(spare);
    return done;
}
