#include "read/read.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "read/assemble.h"
#include "read/choice.h"
#include "read/frames.h"

/* A slice that starts at the frame which `block` numbers, or at the first without one. If `block`
 * is no such number, it starts beyond any file's end. The step is as large, so that asking for
 * another frame counts them all. */
static gg_slice slice_for(const char *block)
{
    size_t number = 1;
    const bool is_number = !block || (gg_is_count(block, &number) && number > 0);
    return (gg_slice){is_number ? (int64_t)number - 1 : INT64_MAX / 2, INT64_MAX, INT64_MAX / 2};
}

/* Without `block`, it looks beyond the first frame, so as to refuse a file with several. */
static gridgen_status list_chosen_frame(gridgen_frames *frames, const gg_read_options *options,
                                        gg_listing *listing, gg_warnings *warnings,
                                        gridgen_error *err)
{
    gg_frame *chosen, *beyond = NULL;
    gridgen_status status = gg_frames_next(frames, NULL, &chosen, err);
    if (status == GRIDGEN_OK && !options->block)
        status = gg_frames_next(frames, NULL, &beyond, err);
    const gg_choice choice = {
        .wanted = options->block, .count = gg_frames_seen(frames), .has_number_match = chosen};
    if (status == GRIDGEN_OK)
        status = gg_choice_check(&choice, err);
    if (status == GRIDGEN_OK && chosen)
        status = gg_list_frame(chosen, options, listing, warnings, err);
    free(chosen);
    free(beyond);
    return status;
}

/* True if the file is split into frames first, so that only the chosen one is parsed and counts for
 * the limit on size. The readers of XDATCAR and dumps take only one frame. A CIF's blocks have
 * names, so its reader does the choosing. */
static bool is_split_first(const gg_format *format, const char *block)
{
    const gg_splitter *splitter = format->splitter;
    return splitter == &gg_xdatcar_splitter || splitter == &gg_lammps_dump_splitter ||
           (block && splitter && splitter != &gg_cif_splitter);
}

/* `given` is the file's text, or NULL to read it. */
static gridgen_status list_file(const char *path, const char *given, const gg_read_options *options,
                                gg_listing *listing, gg_warnings *warnings, gridgen_error *err)
{
    const gg_format *format;
    gridgen_status status = gg_format_find(path, options->format, &format, err);
    if (status != GRIDGEN_OK)
        return given || gg_is_standard_input(path) || access(path, R_OK) == 0
                   ? status
                   : gg_file_cannot_read(err);
    const bool by_frames = is_split_first(format, options->block);
    const gg_slice slice = slice_for(options->block);
    const size_t limit = gg_format_size_limit(format);
    gridgen_frames *frames = NULL;
    char *text;
    if (by_frames && options->block && !given) {
        status = gg_frames_open(path, format, slice, &frames, err);
    } else {
        GG_TRY(given ? gg_file_copy_text(given, limit, &text, err)
                     : gg_file_read_text(path, limit, &text, err));
        if (!by_frames) {
            status = format->reader(text, options, listing, warnings, err);
            free(text);
            return status;
        }
        status = gg_frames_of_text(text, path, format, slice, &frames, err);
    }
    if (status == GRIDGEN_OK)
        status = list_chosen_frame(frames, options, listing, warnings, err);
    gg_frames_free(frames);
    return status;
}

/* Messages go on into JSON and HDF5, and may quote a file in any encoding. */
gridgen_status gg_in_file(gridgen_status status, const char *path, gridgen_error *err)
{
    if (status != GRIDGEN_OK)
        gg_text_make_printable(err->message);
    return gg_at(status, gg_input_place(path), err);
}

/* Unless `status` is a failure, names the listing and assembles it. Frees it either way. */
static gridgen_status finish(gridgen_status status, gg_listing *listing, const char *path,
                             const gg_read_options *options, gg_framework *framework,
                             gg_warnings *warnings, gridgen_error *err)
{
    if (status == GRIDGEN_OK && !listing->name) {
        size_t stem_end;
        const char *name = gg_input_name(path);
        gg_format_of(name, &stem_end);
        listing->name = strndup(name, stem_end);
        status = listing->name ? GRIDGEN_OK : gg_out_of_memory(err);
    }
    if (status == GRIDGEN_OK) {
        gg_text_keep_utf8(listing->name);
        status = gg_assemble(listing, options, framework, warnings, err);
    }
    gg_listing_free(listing);
    return status == GRIDGEN_OK && warnings->is_incomplete ? gg_out_of_memory(err) : status;
}

gridgen_status gg_read_text(const char *text, const char *path, const gg_read_options *options,
                            gg_framework *framework, gg_warnings *warnings, gridgen_error *err)
{
    gg_listing listing = {0};
    const gridgen_status status = list_file(path, text, options, &listing, warnings, err);
    return gg_in_file(finish(status, &listing, path, options, framework, warnings, err), path, err);
}

gridgen_status gg_read_framework(const char *path, const gg_read_options *options,
                                 gg_framework *framework, gg_warnings *warnings, gridgen_error *err)
{
    return gg_read_text(NULL, path, options, framework, warnings, err);
}

gridgen_status gg_read_frame(const gridgen_frame *frame, const gg_read_options *options,
                             gg_framework *framework, gg_warnings *warnings, gridgen_error *err)
{
    const gg_frame *whole = (const gg_frame *)frame;
    gg_listing listing = {0};
    gridgen_status status = gg_list_frame(whole, options, &listing, warnings, err);
    status = finish(status, &listing, whole->path, options, framework, warnings, err);
    if (status == GRIDGEN_OK)
        return status;
    if (gg_starts_with(err->message, "line ") || !whole->format->splitter)
        gg_error_prefix(err, "frame %zu", frame->number);
    else
        gg_error_prefix(err, "frame %zu, from line %zu", frame->number, frame->line);
    return gg_in_file(status, whole->path, err);
}

gridgen_status gg_read_arrays(const char *name, const gridgen_array *arrays, size_t array_count,
                              const gg_read_options *options, gg_framework *framework,
                              gg_warnings *warnings, gridgen_error *err)
{
    name = name && *name ? name : "structure";
    gg_listing listing = {.name = strdup(name)};
    gridgen_status status = listing.name
                                ? gg_list_arrays(arrays, array_count, options, &listing, err)
                                : gg_out_of_memory(err);
    return gg_in_file(finish(status, &listing, name, options, framework, warnings, err), name, err);
}
