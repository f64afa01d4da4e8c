/* Each worker takes the next frame from the one open file, and then parses it by itself. The number
 * of frames is not known, so the workers get rounds of tasks until none is left. */
#include "batch/trajectories.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/geometry/scalar.h"

enum { ROUND_TASKS = 4096, MOST_BYTES_AHEAD = 16 << 20, BYTES_OF_A_FRAMEWORK = 16 << 10 };

typedef struct {
    const gg_input *input;
    gridgen_frame *frame; /* owned; NULL for a task that has none yet, or is done */
} slot;

typedef struct {
    gg_task_context *tasks;
    gridgen_context *context;
    double all_bytes;
    pthread_mutex_t lock; /* over the next three */
    size_t input;         /* the index of the file that is being read */
    double earlier_bytes; /* of the inputs before it */
    gridgen_frames *file;
    atomic_bool is_paused; /* read no more frames in this round: one has been postponed */
    slot slots[ROUND_TASKS];
} frame_feed;

static void close_file(frame_feed *feed)
{
    gridgen_frames_free(feed->file);
    feed->file = NULL;
    feed->earlier_bytes += (double)feed->tasks->inputs->items[feed->input++].size;
}

static gridgen_status open_file(frame_feed *feed, const gg_input *input, gridgen_error *err)
{
    const gg_settings *settings = feed->tasks->settings;
    if (input->is_unnamed_pipe)
        return gg_bad_input(err, "%s: not a regular file; to read a pipe, name it", input->source);
    return gridgen_frames_open(input->source, settings->frames.text, settings->options, &feed->file,
                               err);
}

/* The current file's next frame, of any shard. Where there is none, it goes on to the next file. */
static gridgen_status advance(frame_feed *feed, gridgen_frame **frame, gridgen_error *err)
{
    gg_input *input = &feed->tasks->inputs->items[feed->input];
    *frame = NULL;
    gridgen_status status = feed->file ? GRIDGEN_OK : open_file(feed, input, err);
    if (status == GRIDGEN_OK)
        GG_TRY(gridgen_frames_next(feed->context, feed->file, frame, err));
    if (*frame) {
        if (input->frame_count++ == 0)
            input->first_frame = (*frame)->number;
        feed->tasks->commits.counts->share_found =
            (feed->earlier_bytes + (*frame)->share * (double)input->size) / feed->all_bytes;
        return GRIDGEN_OK;
    }
    close_file(feed);
    if (status == GRIDGEN_OK && input->frame_count == 0)
        status = gg_bad_input(err, "%s: it has no frame in %s; they count from 0", input->source,
                              feed->tasks->settings->frames.text);
    if (status == GRIDGEN_OK || status == GRIDGEN_OUT_OF_MEMORY)
        return status;
    feed->tasks->commits.counts->total++;
    return gg_task_refuse_file(feed->tasks, input, err);
}

/* Leaves `next` empty after the shard's last frame. */
static gridgen_status take_next_frame(frame_feed *feed, slot *next, gridgen_error *err)
{
    const gg_settings *settings = feed->tasks->settings;
    while (!next->frame && feed->input < feed->tasks->inputs->count) {
        const size_t input = feed->input;
        gridgen_frame *frame;
        GG_TRY(advance(feed, &frame, err));
        if (frame && gg_shard_has(settings->shard,
                                  gg_frame_turn(input, frame->number, settings->frames.slice)))
            *next = (slot){&feed->tasks->inputs->items[input], frame};
        else
            gridgen_frame_free(frame);
    }
    feed->tasks->commits.counts->total += next->frame != NULL;
    return GRIDGEN_OK;
}

static gridgen_status do_frame(void *data, size_t index, gridgen_context *worker,
                               const gridgen_options *options, gridgen_error *err)
{
    frame_feed *feed = data;
    slot *own = &feed->slots[index];
    gridgen_status status = GRIDGEN_OK;
    if (!own->frame) {
        pthread_mutex_lock(&feed->lock);
        if (!feed->is_paused && (status = take_next_frame(feed, own, err)) != GRIDGEN_OK)
            feed->is_paused = true;
        pthread_mutex_unlock(&feed->lock);
    }
    if (!own->frame)
        return status;
    bool is_postponed;
    status = gg_task_do(feed->tasks, own->input, own->frame, (gg_job_hardware){worker, options},
                        &is_postponed, err);
    if (is_postponed) {
        feed->is_paused = true;
    } else {
        gridgen_frame_free(own->frame);
        own->frame = NULL;
    }
    return status;
}

/* Reads a frame for each thread first. If the frames run out or are large, the round has only
 * those, and they share all the threads. Otherwise its other tasks read their own. */
static gridgen_status run_round(frame_feed *feed, gridgen_error *err)
{
    const gg_settings *settings = feed->tasks->settings;
    const double threads = fmin(ROUND_TASKS, gridgen_options_number(settings->options, "threads"));
    size_t count = 0, bytes = 0;
    for (; (double)count < threads && bytes < MOST_BYTES_AHEAD; count++) {
        GG_TRY(take_next_frame(feed, &feed->slots[count], err));
        if (!feed->slots[count].frame)
            break;
        bytes += strlen(feed->slots[count].frame->text);
    }
    feed->is_paused = false;
    return gridgen_for_each(feed->context, settings->options,
                            (double)count < threads ? count : ROUND_TASKS, settings->grids,
                            do_frame, feed, err);
}

gridgen_status gg_trajectories_run(gg_task_context *tasks, gridgen_context *context,
                                   gridgen_error *err)
{
    frame_feed *feed = calloc(1, sizeof *feed);
    if (!feed)
        return gg_out_of_memory(err);
    feed->tasks = tasks;
    feed->context = context;
    feed->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    feed->all_bytes = 1;
    for (size_t n = 0; n < tasks->inputs->count; n++)
        feed->all_bytes += (double)tasks->inputs->items[n].size;
    gridgen_status status = GRIDGEN_OK;
    while (status == GRIDGEN_OK && feed->input < tasks->inputs->count)
        status = run_round(feed, err);
    for (size_t n = 0; n < ROUND_TASKS; n++)
        gridgen_frame_free(feed->slots[n].frame);
    gridgen_frames_free(feed->file);
    free(feed);
    return status;
}

size_t gg_trajectories_estimate(const gg_inputs *inputs, gg_slice slice)
{
    const int64_t many = INT32_MAX, step = llabs(slice.step);
    const gg_slice widest = gg_slice_resolve(slice, many);
    const int64_t most = GG_DIVIDE_UP(widest.stop - widest.start, step);
    size_t sum = 0;
    for (size_t n = 0; n < inputs->count; n++) {
        const size_t size = inputs->items[n].size; /* a pipe has none */
        const int64_t count = size ? (int64_t)(size / BYTES_OF_A_FRAMEWORK) / step : many;
        sum += (size_t)fmax(1, fmin((double)count, (double)most));
    }
    return sum;
}
