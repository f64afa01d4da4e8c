#include "read/frames.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"

enum {
    PIECE_BYTES = 128 << 10,
    LONGEST_LINE_END = 3,
};

/* How far the file has been gone through. Offsets count from its start, unpacked. */
typedef struct {
    gg_split split;
    size_t buffer_offset, buffer_size;
    gg_line_start next_line;
    size_t last_line; /* the last that is not blank */
    bool is_all_read, is_all_split, is_finished, ends_within_line;
    size_t frames_seen;
    size_t decimals; /* of the previous frame's last number */

    gg_line_start head_start, head_end; /* of the latest head; see gg_frame_bounds */

    gridgen_status fault; /* that has ended the reading */
    gridgen_error fault_error;
} position;

struct gridgen_frames {
    char *path;
    const gg_format *format;
    gg_slice slice;
    gg_file file; /* not open if the buffer was given */
    char *buffer; /* from the current frame's start on; a NUL follows its bytes */
    char *head;   /* a copy of the latest head */
    size_t buffer_capacity, head_capacity;
    cJSON *list; /* of a JSON file, the structures that are left */
    position at;
    bool has_failed; /* and may have lost a frame */
};

/* Where a frame lies in the buffer. */
typedef struct {
    gg_frame_bounds bounds;
    char *text;
    size_t size;
    bool is_last;
} span;

static void start_over(gridgen_frames *frames)
{
    const gg_line_start first = {0, 1};
    frames->at = (position){.split.current.start = first, .next_line = first};
}

static gridgen_status create(const char *path, const gg_format *format, gg_slice slice,
                             gridgen_frames **opened, gridgen_error *err)
{
    gridgen_frames *frames = *opened = calloc(1, sizeof *frames);
    if (!frames || !(frames->path = strdup(path)))
        return gg_out_of_memory(err);
    frames->format = format;
    frames->slice = slice;
    start_over(frames);
    return GRIDGEN_OK;
}

static char *in_buffer(const gridgen_frames *frames, size_t offset)
{
    return frames->buffer + (offset - frames->at.buffer_offset);
}

/* Drops what lies before the current frame, and reads another piece. The piece grows with the
 * unfinished line, so that a long line is not searched many times. A failure to read becomes the
 * `fault`. */
static gridgen_status read_more(gridgen_frames *frames, gridgen_error *err)
{
    position *at = &frames->at;
    const size_t unneeded = at->split.current.start.offset - at->buffer_offset;
    const size_t line_bytes = at->buffer_offset + at->buffer_size - at->next_line.offset;
    const size_t limit = gg_format_size_limit(frames->format);
    at->buffer_offset += unneeded;
    at->buffer_size -= unneeded;
    if (unneeded > 0)
        memmove(frames->buffer, frames->buffer + unneeded, at->buffer_size + 1);

    size_t got = 0;
    if (at->buffer_size > limit) {
        at->fault =
            gg_bad_input(&at->fault_error, "it is larger than the limit of %zu MiB", limit >> 20);
    } else {
        const size_t left = limit - at->buffer_size;
        const size_t piece = PIECE_BYTES + (line_bytes < left ? line_bytes : left);
        if (!gg_array_reserve(frames->buffer, frames->buffer_capacity, at->buffer_size + piece + 1))
            return gg_out_of_memory(err);
        at->fault = gg_file_read(&frames->file, frames->buffer + at->buffer_size, piece, &got,
                                 &at->fault_error);
    }
    frames->buffer[at->buffer_size += got] = '\0';
    at->is_all_read = got == 0;
    return at->fault == GRIDGEN_OUT_OF_MEMORY ? gg_out_of_memory(err) : GRIDGEN_OK;
}

gridgen_status gg_frames_open(const char *path, const gg_format *format, gg_slice slice,
                              gridgen_frames **opened, gridgen_error *err)
{
    GG_TRY(create(path, format, slice, opened, err));
    gridgen_frames *frames = *opened;
    GG_TRY(gg_file_open(path, &frames->file, err));
    GG_TRY(read_more(frames, err));
    if (frames->at.fault != GRIDGEN_OK) {
        *err = frames->at.fault_error;
        return frames->at.fault;
    }
    if (frames->at.is_all_read)
        return gg_file_is_empty(err);
    if (memchr(frames->buffer, '\0', frames->at.buffer_size < 16 ? frames->at.buffer_size : 16))
        return gg_file_is_no_text(err);
    if (gg_slice_counts_from_end(slice) && frames->file.size == 0)
        return gg_bad_input(err, "negative `frames` count from the end, which a pipe does not "
                                 "show; count from the start, or save it as a file");
    return GRIDGEN_OK;
}

gridgen_status gg_frames_of_text(char *text, const char *path, const gg_format *format,
                                 gg_slice slice, gridgen_frames **opened, gridgen_error *err)
{
    const gridgen_status status = create(path, format, slice, opened, err);
    if (status != GRIDGEN_OK) {
        free(text);
        return status;
    }
    (*opened)->buffer = text;
    (*opened)->at.buffer_size = strlen(text);
    (*opened)->at.is_all_read = true;
    return GRIDGEN_OK;
}

/* Passes the buffer's whole lines to the splitter, until one ends a frame. */
static void split_lines(gridgen_frames *frames)
{
    position *at = &frames->at;
    const gg_splitter *splitter = frames->format->splitter;
    const char *const buffer_end = frames->buffer + at->buffer_size;
    /* Until all is read, a line that ends in the last few bytes waits: the rest of its CR CR LF may
     * follow. */
    const char *const sure_end = buffer_end + (at->is_all_read ? LONGEST_LINE_END : 0);
    char *line = in_buffer(frames, at->next_line.offset);
    while (line < buffer_end && !at->split.has_ended) {
        char *end = *line == '\n' ? line : line + strcspn(line, "\r\n");
        /* NUL bytes within the buffer do not end a line. */
        while (*end == '\0' && end < buffer_end)
            end += end[1] ? 1 + strcspn(end + 1, "\r\n") : 1;
        if (end + LONGEST_LINE_END > sure_end)
            return;
        if (*line == GG_BYTE_ORDER_MARK[0] && strncmp(line, GG_BYTE_ORDER_MARK, 3) == 0)
            memset(line, ' ', 3); /* also of a file that was appended */
        char *text = line, *const next = gg_after_line_end(end), kept = *end;
        while (text < end && (unsigned char)*text <= ' ')
            text++;
        if (text < end) {
            at->last_line = at->next_line.number;
            at->ends_within_line = kept == '\0' && !gg_is_blank(end[-1]);
            const gg_split_line shown = {text, at->next_line, text > line, at->ends_within_line};
            *end = '\0';
            if (splitter)
                splitter->take_line(&at->split, &shown);
            *end = kept;
            at->split.previous = at->next_line;
            at->split.lines_seen++;
        }
        at->next_line.offset += (size_t)(next - line);
        at->next_line.number++;
        line = next;
    }
}

/* Reads on to the end of the current frame. */
static gridgen_status find_frame(gridgen_frames *frames, const gg_progress *progress, span *found,
                                 gridgen_error *err)
{
    position *at = &frames->at;
    gg_split *split = &at->split;
    const gg_splitter *splitter = frames->format->splitter;
    split->has_ended = false;
    while (!at->is_all_split) {
        split_lines(frames);
        if (split->has_ended)
            break;
        if (gg_is_cancelled(progress))
            return gg_cancelled(err);
        at->is_all_split = at->is_all_read;
        if (!at->is_all_read)
            GG_TRY(read_more(frames, err));
        else if (splitter && splitter->take_end)
            splitter->take_end(split);
    }
    const gg_frame_bounds bounds = split->has_ended ? split->ended : split->current;
    const size_t end = split->has_ended ? split->current.start.offset : at->next_line.offset;
    *found = (span){bounds, in_buffer(frames, bounds.start.offset), end - bounds.start.offset,
                    !split->has_ended};
    at->is_finished = found->is_last;
    at->frames_seen++;
    return GRIDGEN_OK;
}

/* Copies the frame's head, if it has one, for the later frames that have none. */
static gridgen_status keep_head(gridgen_frames *frames, const span *found, gridgen_error *err)
{
    const size_t size = found->bounds.head_end.offset - found->bounds.start.offset;
    if (found->bounds.head_end.number == 0 || size > found->size)
        return GRIDGEN_OK;
    if (!gg_array_reserve(frames->head, frames->head_capacity, size + 1))
        return gg_out_of_memory(err);
    memcpy(frames->head, found->text, size);
    frames->at.head_start = found->bounds.start;
    frames->at.head_end = found->bounds.head_end;
    return GRIDGEN_OK;
}

/* How many characters follow the point in the last word. */
static size_t count_last_decimals(const span *found)
{
    const char *end = found->text + found->size;
    while (end > found->text && (unsigned char)end[-1] <= ' ')
        end--;
    const char *c = end;
    while (c > found->text && c[-1] != '.' && (unsigned char)c[-1] > ' ')
        c--;
    return c > found->text && c[-1] == '.' ? (size_t)(end - c) : 0;
}

/* Finds damage that the frame's reader would miss: a failed read, NUL bytes, or a file that is cut
 * short. */
static gridgen_status find_fault(const gridgen_frames *frames, const span *found,
                                 gridgen_error *fault)
{
    const position *at = &frames->at;
    const gg_splitter *splitter = frames->format->splitter;
    if (found->is_last && at->fault != GRIDGEN_OK) {
        *fault = at->fault_error;
        return gg_at_line(at->fault, at->last_line ? at->last_line : 1, fault);
    }
    char *nul = memchr(found->text, '\0', found->size);
    if (nul) {
        gg_lines lines = {.rest = found->text, .number = found->bounds.start.number - 1};
        gg_skip_filled_lines(&lines, SIZE_MAX);
        const bool starts_line = nul == found->text || nul[-1] == '\n' || nul[-1] == '\r';
        return gg_bad_input(fault,
                            "line %zu: it holds NUL bytes, as after a crash; remove the frame",
                            lines.number + starts_line);
    }
    if (found->bounds.is_cut)
        return gg_bad_input(fault,
                            "line %zu: the file ends within this frame; complete or remove it",
                            at->last_line);
    if (found->is_last && at->ends_within_line && splitter && splitter->ends_in_number &&
        count_last_decimals(found) < at->decimals)
        return gg_bad_input(
            fault, "line %zu: the last number seems cut short; if it is whole, end the line",
            at->last_line);
    return at->last_line ? GRIDGEN_OK : gg_file_is_empty(fault);
}

/* For a progress bar: how much of the file has been split, or of the slice if that is more. */
static double share_done(const gridgen_frames *frames, size_t number)
{
    const position *at = &frames->at;
    const size_t bytes_read = at->buffer_offset + at->buffer_size;
    const double unsplit = (double)(bytes_read - at->next_line.offset);
    const double of_file = gg_file_share(&frames->file) * (1 - unsplit / (double)(bytes_read + 1));
    return fmin(fmax(of_file, (double)(number + 1) / (double)frames->slice.stop), 1);
}

/* Copies the frame out of the buffer, behind the latest head if it has none of its own. */
static gridgen_status make_frame(const gridgen_frames *frames, const span *found, size_t number,
                                 gg_frame **result, gridgen_error *err)
{
    const position *at = &frames->at;
    gridgen_error fault;
    fault.message[0] = '\0';
    const gridgen_status status = find_fault(frames, found, &fault);
    const bool takes_head = found->bounds.head_end.number == 0 && at->head_end.number > 0;
    const size_t head_size = takes_head ? at->head_end.offset - at->head_start.offset : 0;
    const size_t own_size = status == GRIDGEN_OK ? found->size : 0, size = head_size + own_size;
    gg_frame *frame = *result =
        malloc(sizeof *frame + size + strlen(frames->path) + strlen(fault.message) + 3);
    if (!frame)
        return gg_out_of_memory(err);
    char *text = (char *)(frame + 1), *path = text + size + 1;
    char *message = stpcpy(path, frames->path) + 1;
    memcpy(message, fault.message, strlen(fault.message) + 1);
    if (takes_head)
        memcpy(text, frames->head, head_size);
    memcpy(text + head_size, found->text, own_size);
    text[size] = '\0';

    const size_t line = found->bounds.start.number;
    const size_t head_lines_end = takes_head ? at->head_end.number - 1 : 0;
    *frame = (gg_frame){
        .shown = {number, line, text, share_done(frames, number)},
        .format = frames->format,
        .path = path,
        .numbering = {.number = takes_head ? at->head_start.number - 1 : 0,
                      .gap_after = head_lines_end,
                      .gap = line - 1 - head_lines_end},
        .fault = status,
        .fault_message = message,
    };
    return GRIDGEN_OK;
}

/* A JSON file is parsed whole. If it is a list, each object becomes a frame; if it cannot be
 * parsed, it is one frame, whose reader says why. */
static gridgen_status find_json_frame(gridgen_frames *frames, const gg_progress *progress,
                                      span *found, gridgen_error *err)
{
    position *at = &frames->at;
    if (at->frames_seen == 0) {
        GG_TRY(find_frame(frames, progress, found, err));
        const bool is_list = *gg_skip_blanks(found->text) == '[' && at->fault == GRIDGEN_OK;
        const gridgen_status status =
            is_list ? gg_json_parse(found->text, &frames->list, err) : GRIDGEN_BAD_INPUT;
        if (status != GRIDGEN_OK || !frames->list->child)
            return status == GRIDGEN_BAD_INPUT ? GRIDGEN_OK : status;
        at->frames_seen = 0;
    }
    free(frames->buffer);
    frames->buffer_capacity = 0;
    if (!(frames->buffer = gg_json_print_exactly(frames->list->child)))
        return gg_out_of_memory(err);
    cJSON_DeleteItemFromArray(frames->list, 0);
    *found = (span){{.start.number = 1}, frames->buffer, strlen(frames->buffer), false};
    at->is_finished = !frames->list->child;
    at->frames_seen++;
    return GRIDGEN_OK;
}

static gridgen_status find_any_frame(gridgen_frames *frames, const gg_progress *progress,
                                     span *found, gridgen_error *err)
{
    return gg_format_is_json(frames->format) ? find_json_frame(frames, progress, found, err)
                                             : find_frame(frames, progress, found, err);
}

/* For a slice that counts from the end: goes through the file once, and rewinds it. */
static gridgen_status count_frames(gridgen_frames *frames, const gg_progress *progress,
                                   gridgen_error *err)
{
    for (span found; !frames->at.is_finished;)
        GG_TRY(find_any_frame(frames, progress, &found, err));
    frames->slice = gg_slice_resolve(frames->slice, (int64_t)frames->at.frames_seen);
    cJSON_Delete(frames->list);
    frames->list = NULL;
    start_over(frames);
    GG_TRY(gg_file_rewind(&frames->file, err));
    return read_more(frames, err);
}

static gridgen_status find_next(gridgen_frames *frames, const gg_progress *progress,
                                gg_frame **frame, gridgen_error *err)
{
    if (gg_slice_counts_from_end(frames->slice))
        GG_TRY(count_frames(frames, progress, err));
    position *at = &frames->at;
    gg_slice *slice = &frames->slice;
    while (!*frame && !at->is_finished && slice->start < slice->stop) {
        span found;
        GG_TRY(find_any_frame(frames, progress, &found, err));
        GG_TRY(keep_head(frames, &found, err));
        /* A fault that hides the rest of the file goes to the next frame that is wanted. */
        if ((size_t)slice->start < at->frames_seen || (found.is_last && at->fault != GRIDGEN_OK)) {
            GG_TRY(make_frame(frames, &found, (size_t)slice->start, frame, err));
            slice->start += slice->step;
        }
        at->decimals = count_last_decimals(&found);
    }
    return GRIDGEN_OK;
}

gridgen_status gg_frames_next(gridgen_frames *frames, const gg_progress *progress, gg_frame **frame,
                              gridgen_error *err)
{
    *frame = NULL;
    if (frames->has_failed)
        return gg_bad_input(err, "reading it has failed before; open it again");
    const gridgen_status status = find_next(frames, progress, frame, err);
    frames->has_failed = status != GRIDGEN_OK && status != GRIDGEN_CANCELLED;
    return status;
}

gridgen_status gg_list_frame(const gg_frame *frame, const gg_read_options *options,
                             gg_listing *listing, gg_warnings *warnings, gridgen_error *err)
{
    if (frame->fault != GRIDGEN_OK) {
        gg_error_set(err, "%s", frame->fault_message);
        return frame->fault;
    }
    gg_read_options own = *options;
    own.block = NULL;
    own.numbering = frame->numbering;
    char *text = strdup(frame->shown.text);
    const gridgen_status status =
        text ? frame->format->reader(text, &own, listing, warnings, err) : gg_out_of_memory(err);
    free(text);
    return status;
}

size_t gg_frames_seen(const gridgen_frames *frames)
{
    return frames->at.frames_seen;
}

const char *gg_frames_path(const gridgen_frames *frames)
{
    return frames->path;
}

void gg_frames_free(gridgen_frames *frames)
{
    if (!frames)
        return;
    gg_file_close(&frames->file);
    cJSON_Delete(frames->list);
    free(frames->path);
    free(frames->buffer);
    free(frames->head);
    free(frames);
}
