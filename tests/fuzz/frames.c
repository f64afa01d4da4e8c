/* A trajectory, whose format the first byte picks and whose slice the second. */
#include <stdlib.h>
#include <string.h>

#include "crystal/structure.h"
#include "fuzz.h"

enum { FIRST_READ = 128 << 10 }; /* bytes */

/* Reads the frames of a slice. Returns how many there are, or -1 if the file is refused. */
static long go_through(const char *path, const char *slice, bool parses)
{
    gridgen_error err = {0};
    gridgen_frames *frames;
    if (!is_accepted(gridgen_frames_open(path, slice, NULL, &frames, &err), &err, path))
        return -1;
    long count = 0;
    for (size_t least_number = 0, least_line = 1;; count++) {
        gridgen_frame *frame;
        REQUIRE(gridgen_frames_next(NULL, frames, &frame, &err) == GRIDGEN_OK);
        if (!frame)
            break;
        REQUIRE(frame->number >= least_number && frame->line >= least_line);
        REQUIRE(frame->share >= 0 && frame->share <= 1);
        least_number = frame->number + 1;
        least_line = frame->line;
        gridgen_structure *structure = NULL;
        if (parses && is_accepted(gridgen_frame_read(frame, NULL, &structure, &err), &err, path))
            require_sound_framework(&structure->framework);
        require_utf8(err.message);
        gridgen_structure_free(structure);
        gridgen_frame_free(frame);
    }
    gridgen_frames_free(frames);
    return count;
}

/* Pads the text with blanks in front, so that the reader's first piece ends in its middle. That
 * must not change the count of frames. */
static void require_same_across_reads(const char *name, const char *text, size_t size, long count)
{
    const size_t blanks = FIRST_READ - size / 2;
    char *padded = malloc(blanks + size);
    REQUIRE(padded);
    memset(padded, ' ', blanks - 1);
    padded[blanks - 1] = '\n';
    memcpy(padded + blanks, text, size);
    REQUIRE(go_through(scratch_write(name, padded, blanks + size).text, NULL, false) == count);
    free(padded);
}

void fuzz_frames(const char *target, char *text, size_t size)
{
    static const char *const NAMES[] = {"a.xyz", "XDATCAR", "a.dump", "a.pdb", "a.cif", "a.json"};
    static const char *const SLICES[] = {"all", "1::2", "-2:", "::-1"};
    (void)target;
    if (size < 3)
        return;
    const char *name = NAMES[(unsigned char)text[0] % GG_COUNT(NAMES)];
    const size_t slice = (unsigned char)text[1] % GG_COUNT(SLICES);
    const scratch_path path = scratch_write(name, text + 2, size - 2);
    const long all = go_through(path.text, NULL, false);
    const long picked = go_through(path.text, SLICES[slice], true);
    if (all < 0 || text[2] == '\x1F') /* gzip, whose damage may add a frame to a slice */
        return;
    const long expected[] = {all, all / 2, all < 2 ? all : 2, all};
    REQUIRE(picked == expected[slice]);
    if (size % 16 == 0)
        require_same_across_reads(name, text + 2, size - 2, all);
}
