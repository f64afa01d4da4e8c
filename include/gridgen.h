/* gridgen: the geometry of porous crystals.
 *
 * Lengths are in angstroms, and text is UTF-8. Link with `pkg-config --libs gridgen`.
 *
 * Failures. A function that can fail returns a gridgen_status and fills the caller's gridgen_error.
 * The library never prints or exits. A message names an option in backticks, as `space_group` or
 * `solvent=keep`, so that a client can spell it its own way.
 *
 * Ownership. A handle that a function makes is the caller's, who frees it with the matching _free
 * function; after a failure it is NULL. Each _free function accepts NULL. Arguments are only
 * borrowed for the call, unless the function says otherwise. NULL for options means the defaults.
 *
 * Threads. Structures, options and results may be read by many threads at once. A context and its
 * plans serve one thread at a time, so give each thread a context. No thread outlives a call, so a
 * process may fork between calls; a child of one that has used a GPU computes on the CPU only.
 *
 * Versions. Handles are opaque, and options and results go by name, so a program built with this
 * header runs with every later libgridgen.so.1. */
#ifndef GRIDGEN_H
#define GRIDGEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Statuses ---- */

/* How a call ended. Later versions may add failures. */
typedef enum {
    GRIDGEN_OK = 0,
    GRIDGEN_BAD_INPUT = 1,      /* an option, a structure or an argument */
    GRIDGEN_FILE_NOT_FOUND = 2, /* bad input too, for clients that tell it apart */
    GRIDGEN_OUT_OF_MEMORY = 3,  /* on the host or the GPU */
    GRIDGEN_SYSTEM_ERROR = 4,   /* a disk, or another resource of the system */
    GRIDGEN_DEVICE_ERROR = 5,   /* there is no such GPU, or it has failed */
    GRIDGEN_CANCELLED = 6
} gridgen_status;

/* Why a call failed: the place, the cause and the way out. */
typedef struct {
    char message[2048];
} gridgen_error;

/* The library's version, such as "0.2.0". */
const char *gridgen_version(void);

/* A number that rises whenever a version gives other results for the same input and options. Keep
 * it with stored results, to know when they are out of date. */
int gridgen_rules_version(void);

/* ---- Results ---- */

/* A node in a tree of named, typed values. The names are the keys of the program's --json. */
typedef struct gridgen_result gridgen_result;

/* What a node holds. A table's column is an array, or a list of arrays that differ in length. */
typedef enum {
    GRIDGEN_RECORD = 0,  /* children with names */
    GRIDGEN_LIST = 1,    /* children in order */
    GRIDGEN_TABLE = 2,   /* children that are columns of one length; in JSON, an object a row */
    GRIDGEN_TEXT = 3,    /* char, ending in NUL */
    GRIDGEN_FLOAT64 = 4, /* double; NaN where a value does not apply */
    GRIDGEN_INT32 = 5,   /* int32_t */
    GRIDGEN_BOOLEAN = 6  /* int32_t, 0 or 1 */
} gridgen_kind;

/* A node, as gridgen_result_value shows it. The pointers last as long as the tree. */
typedef struct {
    const char *name;  /* empty for a root and in a list */
    const char *units; /* in ASCII; NULL for counts, fractions and text */
    gridgen_kind kind;
    int rank;         /* of numbers: 0 for one, 1 for an array, 2 for rows */
    size_t shape[2];  /* along each of those axes; for a node with children, their count */
    const void *data; /* the text or the numbers, row by row */
} gridgen_value;

/* What `node` holds. A NULL node looks like an empty record. */
gridgen_value gridgen_result_value(const gridgen_result *node);

/* The node at a path such as "pores/probes/0/accessible_area", or NULL. It belongs to the tree. */
const gridgen_result *gridgen_result_find(const gridgen_result *node, const char *path);

/* The child of `node` that follows `child`; with NULL the first, and after the last NULL. */
const gridgen_result *gridgen_result_next(const gridgen_result *node, const gridgen_result *child);

/* The number at a path, which may go on into an array, as "pores/pld_by_axis/2"; or NaN. */
double gridgen_result_number(const gridgen_result *node, const char *path);

/* A node as one line of JSON, whose numbers read back exactly. Free it with gridgen_text_free. */
gridgen_status gridgen_result_json(const gridgen_result *node, char **json, gridgen_error *err);

/* Frees text that the library has made. */
void gridgen_text_free(char *text);

/* Frees a whole tree, given its root. */
void gridgen_result_free(gridgen_result *root);

/* ---- Options ---- */

/* The values of all options. Each option that belongs to a group is also a flag of the program,
 * with _ for -. */
typedef struct gridgen_options gridgen_options;

/* What options apply to, as bits. The bits from 256 up are left to clients. */
enum {
    GRIDGEN_READING = 1,
    GRIDGEN_GRID = 2,
    GRIDGEN_PORES = 4,
    GRIDGEN_HARDWARE = 8,
    GRIDGEN_ADSORPTION = 16,
    GRIDGEN_REPEATS = 32, /* the result "repeats", which needs no computing */
    GRIDGEN_ALL_GROUPS = 255
};

/* A row of the table of options. Later versions may add members at the end. */
typedef struct {
    const char *name;     /* such as "space_group" */
    const char *key;      /* in a config file, such as "grid.spacing"; or NULL */
    const char *argument; /* the form of its text, such as "X,Y,Z"; NULL for a switch */
    const char *help;     /* one line */
    const char *preset;   /* the default, as text; or NULL */
    const char *excludes; /* the option that cannot be given with it; or NULL */
    const char *type;     /* of its JSON value, in the notation of Python's types */
    unsigned groups;
} gridgen_option;

/* Row `index` of that table, from 0, or NULL after the last. */
const gridgen_option *gridgen_option_at(size_t index);

/* A copy of `from`, or with NULL the defaults. NULL without memory. */
gridgen_options *gridgen_options_new(const gridgen_options *from);

/* Sets an option from text, as a flag gives it: "0.1", "1.2,1.655", "true". An option of the pores
 * also turns on "pores". After a failure the options are as they were. */
gridgen_status gridgen_options_set(gridgen_options *options, const char *name, const char *text,
                                   gridgen_error *err);

/* The same from JSON. If that stands in a config, `config` is the file: paths are then relative to
 * its folder, and messages name the key. Otherwise it is NULL. */
gridgen_status gridgen_options_set_json(gridgen_options *options, const char *name,
                                        const char *json, const char *config, gridgen_error *err);

/* The value of a number or a switch, or the length of a list such as "probe" or "guest"; otherwise
 * NaN. "threads" gives the count that would be used, and "radius" how many labels and types have a
 * radius. */
double gridgen_options_number(const gridgen_options *options, const char *name);

/* The value of a text or a choice, which lasts until it is set again; otherwise NULL. "radii" gives
 * the set or the file, and "guest" the list with commas. */
const char *gridgen_options_text(const gridgen_options *options, const char *name);

/* The options of `groups` that shape results, under their keys, as a config would give them. With
 * `changed_only`, those at their defaults are left out. */
gridgen_status gridgen_options_describe(const gridgen_options *options, unsigned groups,
                                        bool changed_only, gridgen_result **settings,
                                        gridgen_error *err);

/* Frees options. */
void gridgen_options_free(gridgen_options *options);

/* ---- Structures ---- */

/* One full cell of atoms with their radii. It never changes: the options of GRIDGEN_READING apply
 * when it is made. */
typedef struct gridgen_structure gridgen_structure;

/* The format that a file's name tells, such as "cif", or NULL. Unless `stem_end` is NULL, it gets
 * the length of `path` without that format's extension and without .gz. */
const char *gridgen_format_of(const char *path, size_t *stem_end);

/* Reads a structure file, which gzip may have packed. The path "-" is standard input. */
gridgen_status gridgen_structure_read(const char *path, const gridgen_options *options,
                                      gridgen_structure **structure, gridgen_error *err);

/* The same for a file's text. `path` is not opened: it gives the name, and tells the format. */
gridgen_status gridgen_structure_parse(const char *text, const char *path,
                                       const gridgen_options *options,
                                       gridgen_structure **structure, gridgen_error *err);

/* Numbers under a name. */
typedef struct {
    const char *name;
    const double *values;
    size_t count;
} gridgen_array;

/* Makes a structure of n atoms from arrays, under the same rules as from a file:
 *
 *     "cell"       9      the vectors a, b and c
 *     "periodic"   3      0 along an axis that is not
 *     "position"   3 n    Cartesian; or "frac", fractional
 *     "number"     n      atomic numbers; 0 for an atom that has only a radius
 *     "radius"     n      NaN for the radius that the options give
 *     "occupancy"  n      from 0 to 1
 *     "blocks"     n      1 or 0: whether it takes up space; NaN for the rules on disorder to say
 *     "mass"       n      g/mol that the atom adds to the cell; NaN for its element's
 *     "weight"     n      how many atoms it stands for; NaN for the rules to say
 *     "charge"     n      in e, at full occupancy; a structure without charges lacks this array
 *     "label"      w n    each label's bytes, filled up with 0 to one width w of at most 40
 *
 * It needs a cell, positions, and numbers or radii. `name` may be NULL. */
gridgen_status gridgen_structure_new(const char *name, const gridgen_array *arrays,
                                     size_t array_count, const gridgen_options *options,
                                     gridgen_structure **structure, gridgen_error *err);

/* Its name, atoms, formula, volume, density, cell and warnings. */
gridgen_status gridgen_structure_describe(const gridgen_structure *structure,
                                          gridgen_result **description, gridgen_error *err);

/* A record of its arrays, under the names above. "own_radius", "own_blocks", "own_mass" and
 * "own_weight" hold only what the input stated, and NaN where the options and the rules gave the
 * value. Pass those four to gridgen_structure_new as "radius", "blocks", "mass" and "weight" to
 * make the same structure again, or the same atoms under other options. */
gridgen_status gridgen_structure_arrays(const gridgen_structure *structure, gridgen_result **arrays,
                                        gridgen_error *err);

/* Frees a structure. */
void gridgen_structure_free(gridgen_structure *structure);

/* ---- Contexts ---- */

/* Keeps the GPU's streams and buffers from call to call. The options of each call say where it
 * runs. */
typedef struct gridgen_context gridgen_context;

/* Is told how far a call has come, on the thread that made it. `share` runs from 0 to 1 within each
 * stage. It may be called thousands of times a second. */
typedef void gridgen_progress(void *data, const char *stage, double share);

/* Makes a context, or returns NULL without memory. `progress` may be NULL; it is given `data`. */
gridgen_context *gridgen_context_new(gridgen_progress *progress, void *data);

/* While set, the context's calls end with GRIDGEN_CANCELLED. Any thread may call this. */
void gridgen_context_cancel(gridgen_context *context, bool is_cancelled);

/* Frees a context. Free its plans first. */
void gridgen_context_free(gridgen_context *context);

/* The processors and GPUs that can be used, as `gridgen devices --json` gives them. */
gridgen_status gridgen_devices(gridgen_result **devices, gridgen_error *err);

/* ---- Trajectories ---- */

/* An open file whose structures are taken one after another, in one pass. Only one thread at a time
 * may use it. */
typedef struct gridgen_frames gridgen_frames;

/* One structure of such a file, found but not yet parsed. It outlives the file's handle, and many
 * threads may read it. Only the library makes one: later versions may add members at the end. */
typedef struct {
    size_t number;    /* in the file, from 0 */
    size_t line;      /* where it starts, from 1 */
    const char *text; /* with what it needs from earlier frames, such as the cell */
    double share;     /* about how much of the slice has now been found, from 0 to 1 */
} gridgen_frame;

/* Opens a file of any format. `slice` is "START:STOP[:STEP]" as in Python, or "all" or NULL. Frames
 * always come in the file's order. Negative numbers cost a first pass, to count them. */
gridgen_status gridgen_frames_open(const char *path, const char *slice,
                                   const gridgen_options *options, gridgen_frames **frames,
                                   gridgen_error *err);

/* The next frame of the slice, or NULL after the last. A damaged frame is a frame too, and fails
 * only when it is read. `context` serves to cancel, and may be NULL. */
gridgen_status gridgen_frames_next(gridgen_context *context, gridgen_frames *frames,
                                   gridgen_frame **frame, gridgen_error *err);

/* Parses a frame. A message names the frame and a line of the file. */
gridgen_status gridgen_frame_read(const gridgen_frame *frame, const gridgen_options *options,
                                  gridgen_structure **structure, gridgen_error *err);

/* Frees a frame. */
void gridgen_frame_free(gridgen_frame *frame);

/* Closes the file. */
void gridgen_frames_free(gridgen_frames *frames);

/* ---- Descriptors ---- */

/* Gives the structure's description, its "repeats" and the "backend" that was used; "pores" if that
 * option is on; and "adsorption" if there is a "guest". With "diameters_only" on too, the pores are
 * found sooner, and have no probes, volumes or areas. */
gridgen_status gridgen_analyse(gridgen_context *context, const gridgen_structure *structure,
                               const gridgen_options *options, gridgen_result **result,
                               gridgen_error *err);

/* The columns of a table of such results, in order. Each child of the record has a column's name,
 * and as its text the path of that value in a result. A table has a row for each probe, and a * in
 * a path stands for that probe's number. */
gridgen_status gridgen_columns(const gridgen_options *options, gridgen_result **columns,
                               gridgen_error *err);

/* ---- Grids ---- */

/* Point (i, j, k) lies at origin + i step[0] + j step[1] + k step[2]. In an array k varies fastest,
 * and a plane is the points of one i. */
typedef struct {
    double origin[3];
    double step[3][3];
    int32_t shape[3];
    int32_t is_periodic; /* it spans whole cells, so the plane after the last equals the first */
} gridgen_grid;

/* The grid that the options of GRIDGEN_GRID give for a structure. */
gridgen_status gridgen_grid_for(const gridgen_structure *structure, const gridgen_options *options,
                                gridgen_grid *grid, gridgen_error *err);

/* Turns the backend "auto" into the one that suits a job of `count` structures like this, with this
 * grid; either may be NULL. Every call makes this choice for itself, so use this only to give
 * several calls the same one. Unless `reason` is NULL, it gets static text that says why, or NULL
 * if the backend was not "auto". Fails if the backend cannot be used. */
gridgen_status gridgen_choose_backend(gridgen_options *options, const gridgen_structure *structure,
                                      const gridgen_grid *grid, size_t count, const char **reason,
                                      gridgen_error *err);

/* Gives GRIDGEN_OUT_OF_MEMORY unless this process can fill new arrays of `bytes` in all, within the
 * free memory and its control group's limit. Ask before allocating a large grid: Linux may grant
 * the allocation, and kill the process while it is filled. */
gridgen_status gridgen_check_memory(double bytes, gridgen_error *err);

/* Says that arrays are in a GPU's memory. Wherever one is asked for, NULL means the host's. The
 * work is queued on the stream, after what is there, and has ended when the call returns. */
typedef struct {
    int device;
    void *stream; /* a cudaStream_t */
} gridgen_gpu_memory;

/* A structure, a grid, and the quantities to compute on it. */
typedef struct gridgen_plan gridgen_plan;

/* Makes a plan. `quantities` has names from this list, between commas; NULL asks for "distance" and
 * all that the options turn on. The context and the structure must outlive the plan.
 *
 *     "distance"   float    signed, to the nearest atom's surface: negative inside an atom
 *     "nearest"    int32_t  that atom's index; it brings "distance" with it
 *     "labels"     int32_t  for each probe, the index in its "regions", or -1 where the distance is
 *                           at most its radius. It brings "distance" too, and analyses the pores
 *                           unless gridgen_analyse just has, in this context and with "labels" on
 *     "energy"     float    for each guest, in kJ/mol
 *     "potential"  float    of the atoms' charges, in volts */
gridgen_status gridgen_plan_new(gridgen_context *context, const gridgen_structure *structure,
                                const gridgen_options *options, const gridgen_grid *grid,
                                const char *quantities, gridgen_plan **plan, gridgen_error *err);

/* A description that belongs to the plan. "arrays" lists what it fills, in order: each has a
 * "name", a "type" (float32 or int32) and perhaps "units"; the distance also has the "min" and
 * "max" of the planes filled so far. "planes" is a good number to fill at a time, and "backend" and
 * "hardware" say where it runs. */
const gridgen_result *gridgen_plan_describe(const gridgen_plan *plan);

/* Computes `plane_count` planes from `first_plane` on. `arrays` has a pointer for each of the
 * plan's arrays, with room for those planes. No value depends on how the grid is cut up. For a
 * GPU's memory, the plan must run on that GPU. */
gridgen_status gridgen_plan_fill(gridgen_plan *plan, int32_t first_plane, int32_t plane_count,
                                 void *const *arrays, const gridgen_gpu_memory *memory,
                                 gridgen_error *err);

/* Frees a plan. */
void gridgen_plan_free(gridgen_plan *plan);

/* One quantity of many structures, each grid after the one before in `out`, which has room for
 * `value_count` values. The options must give a "shape". `rotations` is NULL, or a 3 x 3 matrix for
 * each structure, along whose rows the steps of the box of "size" then lie. A GPU's memory is
 * filled by that GPU. */
gridgen_status gridgen_fill_grids(gridgen_context *context,
                                  const gridgen_structure *const *structures, size_t count,
                                  const gridgen_options *options, const char *quantity,
                                  const double *rotations, float *out, size_t value_count,
                                  const gridgen_gpu_memory *memory, gridgen_error *err);

/* The distance at `count` Cartesian points of three coordinates each. */
gridgen_status gridgen_distances(gridgen_context *context, const gridgen_structure *structure,
                                 const gridgen_options *options, const double *points, size_t count,
                                 float *distances, gridgen_error *err);

/* ---- Many structures ---- */

/* The work on one input, on one of several threads. It computes with the `worker` and the `options`
 * that it is given, which hold its share of the machine. A failure stops all tasks. */
typedef gridgen_status gridgen_task(void *data, size_t index, gridgen_context *worker,
                                    const gridgen_options *options, gridgen_error *err);

/* Runs tasks 0 to count - 1 side by side. `has_grids` says whether they will fill grids, which
 * decides how many workers share a GPU. */
gridgen_status gridgen_for_each(gridgen_context *context, const gridgen_options *options,
                                size_t count, bool has_grids, gridgen_task *task, void *data,
                                gridgen_error *err);

/* For a task to ask, before it reads a file of `file_bytes`, and again with its structure and grid;
 * what is not known is 0 or NULL. If true, the input is too large to share the machine: the task
 * returns GRIDGEN_OK at once, and is run again alone after the others. */
bool gridgen_postpone(gridgen_context *worker, size_t file_bytes,
                      const gridgen_structure *structure, const gridgen_grid *grid);

/* Analyses many inputs: input n is structures[n], or where that is NULL the file paths[n]. Either
 * array may be NULL. `*rows` lists a record for each input and probe, in order, with "input" (its
 * index), "name", "status" ("ok" or "error"), "message" and the columns of gridgen_columns. Where
 * the options ask for them, a row also has the "graph", its probe's "distribution" and "blocking",
 * and each guest's "NAME_blocking". A bad input is an error row, not a failure. */
gridgen_status gridgen_screen(gridgen_context *context, const char *const *paths,
                              const gridgen_structure *const *structures, size_t count,
                              const gridgen_options *options, gridgen_result **rows,
                              gridgen_error *err);

/* The same for frames, which are parsed side by side. Each row also has its "frame". */
gridgen_status gridgen_screen_frames(gridgen_context *context, const gridgen_frame *const *frames,
                                     size_t count, const gridgen_options *options,
                                     gridgen_result **rows, gridgen_error *err);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
