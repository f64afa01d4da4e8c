#include "batch/stems.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/guest_list.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/hash.h"
#include "batch/names.h"

/* The stem, a suffix and an ending must fit the 200 bytes that a temporary name keeps. */
enum { LONGEST_STEM = 170, SUFFIX_SIZE = sizeof "-01234567" };

/* Pairs the two, unless either is NULL or has a partner already. */
static void take(gg_input *input, gg_entry *entry)
{
    if (!input || !entry || input->entry || entry->is_taken)
        return;
    input->entry = entry;
    entry->is_taken = true;
}

/* An orphan is an entry of the history whose source is not among this run's inputs. Orphans are
 * sorted by file name, and then by the hash of their bytes. */

static int compare_file_names(const gg_entry *a, const gg_entry *b)
{
    return strcmp(gg_path_name(a->source), gg_path_name(b->source));
}

static int compare_orphans(const void *left, const void *right)
{
    const gg_entry *a = *(gg_entry *const *)left, *b = *(gg_entry *const *)right;
    int order = compare_file_names(a, b);
    if (order == 0)
        order = (a->input > b->input) - (a->input < b->input);
    return order ? order : strcmp(a->stem, b->stem);
}

/* The index of the first orphan that does not come before `wanted`. */
static size_t lower_bound(gg_entry *const *orphans, size_t count, const gg_entry *wanted)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (compare_orphans(&orphans[middle], &wanted) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void adopt_by_content(gg_input *input, gg_entry *const *orphans, size_t count)
{
    gg_entry wanted = {.stem = "", .source = input->source};
    size_t at = lower_bound(orphans, count, &wanted);
    gridgen_error unreadable; /* the input's task reports it */
    if (at == count || compare_file_names(orphans[at], &wanted) != 0 ||
        gg_hash_file(input->source, &wanted.input, &unreadable) != GRIDGEN_OK)
        return;
    for (at = lower_bound(orphans, count, &wanted);
         !input->entry && at < count && orphans[at]->input == wanted.input &&
         compare_file_names(orphans[at], &wanted) == 0;
         at++)
        take(input, orphans[at]);
}

/* Two simulations may start alike, so a trajectory is known by the last frame that was taken. */
static gridgen_status adopt_by_frame(gg_input *input, gg_entry *const *orphans, size_t count,
                                     const gg_settings *settings, gridgen_error *err)
{
    const gg_entry wanted = {.stem = "", .source = input->source};
    const size_t first = lower_bound(orphans, count, &wanted);
    size_t end = first;
    int64_t last = -1;
    for (; end < count && compare_file_names(orphans[end], &wanted) == 0; end++)
        if (!orphans[end]->is_taken && orphans[end]->last_frame &&
            orphans[end]->last_frame->frame > last)
            last = orphans[end]->last_frame->frame;
    if (last < 0 || input->size == 0 || gg_is_standard_input(input->source))
        return GRIDGEN_OK;
    gridgen_frames *file;
    gridgen_frame *frame;
    gridgen_status status = gridgen_frames_open(input->source, NULL, settings->options, &file, err);
    for (int64_t number = 0; status == GRIDGEN_OK && number <= last && !input->entry; number++) {
        if ((status = gridgen_frames_next(NULL, file, &frame, err)) != GRIDGEN_OK || !frame)
            break;
        for (size_t n = first; n < end; n++) {
            const gg_entry *known = orphans[n]->last_frame;
            if (known && known->frame == number && known->input == gg_hash_frame(frame))
                take(input, orphans[n]);
        }
        gridgen_frame_free(frame);
    }
    gridgen_frames_free(file);
    return status == GRIDGEN_OUT_OF_MEMORY ? status : GRIDGEN_OK; /* its task reports the rest */
}

/* An orphan passes to an input of the same file name that is the same file by another path, or has
 * the same bytes after a move. */
static gridgen_status adopt_orphans(gg_inputs *inputs, const gg_history *history,
                                    const gg_settings *settings, gridgen_error *err)
{
    gg_entry **orphans = calloc(history->entry_count + 1, sizeof(gg_entry *));
    if (!orphans)
        return gg_out_of_memory(err);
    size_t count = 0;
    for (size_t n = 0; n < history->entry_count; n++)
        if (!history->entries[n]->is_taken && history->entries[n]->frame < 0)
            orphans[count++] = history->entries[n];
    qsort(orphans, count, sizeof(gg_entry *), compare_orphans);
    for (size_t n = 0; n < count; n++)
        take(gg_inputs_find(inputs, orphans[n]->source, true), orphans[n]);
    gridgen_status status = GRIDGEN_OK;
    for (size_t n = 0; status == GRIDGEN_OK && n < inputs->count; n++) {
        if (!inputs->items[n].entry && gg_settings_has_frames(settings))
            status = adopt_by_frame(&inputs->items[n], orphans, count, settings, err);
        else if (!inputs->items[n].entry)
            adopt_by_content(&inputs->items[n], orphans, count);
    }
    free(orphans);
    return status;
}

static int stem_length(const char *name)
{
    size_t end;
    gridgen_format_of(name, &end);
    return (int)end;
}

static int compare_stems(const void *left, const void *right)
{
    const char *a = gg_input_name((*(gg_input *const *)left)->source);
    const char *b = gg_input_name((*(gg_input *const *)right)->source);
    int a_length = stem_length(a), b_length = stem_length(b);
    return a_length != b_length ? a_length - b_length : strncasecmp(a, b, (size_t)a_length);
}

/* As much of the input's stem as the table and the folder can hold. True if that is all of it. */
static bool copy_stem(const gg_input *input, char stem[LONGEST_STEM + 1])
{
    const char *name = gg_input_name(input->source);
    snprintf(stem, LONGEST_STEM + 1, "%.*s", stem_length(name), name);
    gg_text_make_printable(stem);
    return *stem && (int)strlen(stem) == stem_length(name) && !strncmp(stem, name, strlen(stem));
}

static gridgen_status give(gg_input *input, gg_history *history, const char *stem,
                           gridgen_error *err)
{
    take(input, gg_history_find_or_add(history, stem, strlen(stem)));
    return input->entry ? GRIDGEN_OK : gg_out_of_memory(err);
}

/* The file a.CH4.block is methane's for the stem a. The stem a.CH4 would write its probe's spheres
 * there, or remove the file as an outdated one of its own. */
static bool ends_in_blocked_guest(const char *stem, const gg_settings *settings)
{
    const char *ending = gg_path_extension(stem);
    const char *guests = gridgen_options_text(settings->options, "guest");
    const size_t count = *ending++ ? gg_settings_blocked_guests(settings) : 0;
    for (size_t n = 0; n < count; n++) {
        const gg_guest_entry guest = gg_guest_list_at(guests, n);
        if ((size_t)guest.name_length == strlen(ending) &&
            strncmp(guest.text, ending, strlen(ending)) == 0)
            return true;
    }
    return false;
}

static gridgen_status give_plain_stems(gg_inputs *inputs, gg_history *history,
                                       const gg_settings *settings, gridgen_error *err)
{
    const size_t count = inputs->count;
    gg_input **sorted = calloc(count, sizeof(gg_input *));
    if (!sorted)
        return gg_out_of_memory(err);
    memcpy(sorted, inputs->by_id, count * sizeof(gg_input *));
    qsort(sorted, count, sizeof(gg_input *), compare_stems);
    gridgen_status status = GRIDGEN_OK;
    for (size_t n = 0; status == GRIDGEN_OK && n < count; n++) {
        bool is_shared = (n > 0 && compare_stems(&sorted[n - 1], &sorted[n]) == 0) ||
                         (n + 1 < count && compare_stems(&sorted[n], &sorted[n + 1]) == 0);
        char stem[LONGEST_STEM + 1];
        if (!sorted[n]->entry && !is_shared && copy_stem(sorted[n], stem) &&
            !gg_ends_in_probe(stem) && !ends_in_blocked_guest(stem, settings) &&
            !gg_history_find_stem(history, stem))
            status = give(sorted[n], history, stem, err);
    }
    free(sorted);
    return status;
}

static gridgen_status give_suffixed_stem(gg_input *input, gg_history *history, gridgen_error *err)
{
    char stem[LONGEST_STEM + SUFFIX_SIZE];
    copy_stem(input, stem);
    char *suffix = stem + strlen(stem);
    uint64_t hash = GG_HASH_START;
    do {
        hash = gg_hash_text(hash, input->source);
        snprintf(suffix, SUFFIX_SIZE, "-%08x", (unsigned)(hash ^ hash >> 32));
    } while (gg_history_find_stem(history, stem));
    return give(input, history, stem, err);
}

/* Frame 1 of md.xyz and the whole of md.1.cif would both give md.1.h5, so whichever has come first
 * keeps the other from that stem. */
static gridgen_status reserve_stems(gg_history *history, bool has_frames, gridgen_error *err)
{
    for (size_t n = 0; n < history->entry_count; n++) {
        const gg_entry *earlier = history->entries[n];
        size_t length;
        if ((earlier->frame >= 0) == has_frames || !earlier->on_disk.text ||
            gg_frame_of_stem(earlier->stem, &length) < 0)
            continue;
        gg_entry *reserved = gg_history_find_or_add(history, earlier->stem,
                                                    has_frames ? length : strlen(earlier->stem));
        if (!reserved)
            return gg_out_of_memory(err);
        reserved->is_taken = true;
    }
    return GRIDGEN_OK;
}

/* Such a stem may have been given by an earlier run, without that guest. */
static gridgen_status check_blocking_names(const gg_input *input, const gg_history *history,
                                           const gg_settings *settings, gridgen_error *err)
{
    const char *stem = input->entry->stem;
    if (gg_settings_has_frames(settings) || !ends_in_blocked_guest(stem, settings))
        return GRIDGEN_OK;
    char shorter[NAME_MAX + 1];
    snprintf(shorter, sizeof shorter, "%.*s", gg_path_stem_end(stem), stem);
    if (!gg_history_find_stem(history, shorter))
        return GRIDGEN_OK;
    return gg_bad_input(err,
                        "%s: its %s.block is also the name of a guest's blocking spheres for %s; "
                        "rename this input, or give another `output`",
                        input->source, stem, shorter);
}

gridgen_status gg_stems_assign(gg_inputs *inputs, gg_history *history, const gg_settings *settings,
                               gridgen_error *err)
{
    GG_TRY(reserve_stems(history, gg_settings_has_frames(settings), err));
    for (gg_input *input = inputs->items; input < inputs->items + inputs->count; input++)
        take(input, gg_history_find_source(history, input->source));
    GG_TRY(adopt_orphans(inputs, history, settings, err));
    GG_TRY(give_plain_stems(inputs, history, settings, err));
    for (size_t n = 0; n < inputs->count; n++) {
        if (!inputs->items[n].entry)
            GG_TRY(give_suffixed_stem(&inputs->items[n], history, err));
        GG_TRY(check_blocking_names(&inputs->items[n], history, settings, err));
        inputs->items[n].entry->turn = n;
        inputs->items[n].entry->is_input = true;
    }
    return GRIDGEN_OK;
}
