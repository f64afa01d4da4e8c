/* Finding where each frame of a file begins. A splitter sees each line that is not blank, once, and
 * parses as little as it can. It refuses nothing: that is for the frame's reader. It only has to
 * keep a damaged frame from spoiling its neighbours. */
#ifndef GG_READ_SPLITTER_H
#define GG_READ_SPLITTER_H

#include <stdbool.h>
#include <stddef.h>

/* Where a line starts, in the unpacked file. */
typedef struct {
    size_t offset;
    size_t number; /* from 1; 0 for no line */
} gg_line_start;

typedef struct {
    const char *text; /* after its leading blanks */
    gg_line_start start;
    bool is_indented;
    bool is_open; /* the file ends within it */
} gg_split_line;

typedef struct {
    gg_line_start start;

    /* The lines before this one are a head, such as a cell. Each later frame without a head gets a
     * copy of them. */
    gg_line_start head_end;

    bool is_cut; /* it lacks its end, though its reader could not tell */
} gg_frame_bounds;

enum { GG_RECENT_LINES = 8 };

/* Starts from zero, with the first frame on line 1. */
typedef struct {
    gg_frame_bounds current, ended;
    bool has_ended;         /* the latest line ended the frame in `ended` */
    gg_line_start previous; /* the last line before the latest that is not blank */
    size_t lines_seen;      /* such lines before the latest, in the whole file */

    /* The state of each format's splitter. */
    struct {
        size_t count, atoms; /* as stated, and as seen so far */
        size_t count_line;   /* the number of the line that stated it; 0 before the first */
        bool has_comment;
        bool follows_short_line; /* the previous line may be a damaged count */
    } xyz;
    struct {
        size_t count, atoms;            /* as stated, and as seen so far */
        size_t header_lines, new_count; /* of the header that is being passed */
        bool in_atoms;
        gg_line_start recent[GG_RECENT_LINES];  /* a ring of the latest lines */
        size_t recent_numbers[GG_RECENT_LINES]; /* how many start each of them, up to 3 */
    } xdatcar;
    struct {
        unsigned items; /* a bit for each that the frame has had */
        bool follows_units;
    } dump;
    struct {
        gg_line_start after_model;            /* where the next frame starts, if more atoms come */
        bool has_atoms, has_cell, has_copies; /* in the file so far; the last means MTRIX */
        bool in_model;                        /* within a run of atoms */
        bool has_new_cell;                    /* since the last run */
        bool has_end, had_end; /* an END record closed the latest run, and the one before */
        bool awaits_model;     /* a MODEL record has no atoms yet */
    } pdb;
    struct {
        gg_line_start after_structure;  /* where the next frame starts, if more atoms come */
        bool has_atoms, is_version_2;   /* in the file so far */
        bool has_symmetry;              /* before the first atoms */
        bool has_cell, has_reflections; /* in the current block */
        bool in_text;                   /* within a text field */
        char open_quote;                /* of the triple quotes that the line is within; or 0 */
    } cif;
} gg_split;

typedef struct {
    /* Ends at most one frame. */
    void (*take_line)(gg_split *split, const gg_split_line *line);

    /* The same at the end of the file; or NULL. */
    void (*take_end)(gg_split *split);

    bool ends_in_number; /* each frame does, so fewer decimals in the last mean it is cut */
} gg_splitter;

extern const gg_splitter gg_cif_splitter, gg_lammps_dump_splitter, gg_pdb_splitter,
    gg_xdatcar_splitter, gg_xyz_splitter;

#endif
