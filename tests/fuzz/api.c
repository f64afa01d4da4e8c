/* The public header with any arguments. Each line is a call: its name, a number whose bits say
 * which pointers are NULL, and then its text and numbers. Arrays have exactly the size that the
 * header asks for, so that the sanitizer sees any overrun. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "fuzz.h"

enum { MOST_ARRAYS = 12, MOST_NUMBERS = 96, MOST_POINTS = 4096, MOST_FILLED = 64 };
static const double MOST_SECONDS = 0.05; /* then the calls are cancelled */

typedef struct {
    gridgen_context *context;
    gridgen_options *options;
    gridgen_structure *structure;
    gridgen_result *result;
    gridgen_array arrays[MOST_ARRAYS];
    size_t array_count;
    gridgen_grid grid;
    gridgen_error error;
    double deadline;
} client;

typedef struct {
    unsigned long nulls;
    const char *name, *text; /* the first word, and all after it */
    double *numbers;         /* of `text`; owned */
    size_t count;
} arguments;

#define OR_NULL(bit, pointer) (given->nulls >> (bit)&1 ? NULL : (pointer))
#define CONTEXT OR_NULL(0, caller->context)
#define STRUCTURE OR_NULL(1, caller->structure)
#define OPTIONS OR_NULL(2, caller->options)
#define NAME OR_NULL(3, given->name)
#define ERROR OR_NULL(4, &caller->error)
#define INPUT(pointer) OR_NULL(5, pointer)
#define OUTPUT(pointer) OR_NULL(6, pointer)

static bool succeeds(client *caller, const arguments *given, gridgen_status status)
{
    REQUIRE(status != GRIDGEN_SYSTEM_ERROR);
    REQUIRE(status == GRIDGEN_OK || !ERROR || caller->error.message[0] != '\0');
    caller->error.message[0] = '\0';
    return status == GRIDGEN_OK;
}

static void require_finite(const float *values, size_t count)
{
    for (size_t n = 0; n < count; n++)
        REQUIRE(isfinite(values[n]));
}

static int32_t integer(const arguments *given, size_t n)
{
    return n < given->count && fabs(given->numbers[n]) <= INT32_MAX ? (int32_t)given->numbers[n]
                                                                    : INT32_MIN;
}

static gridgen_result **fresh_result(client *caller)
{
    gridgen_result_free(caller->result);
    caller->result = NULL;
    return &caller->result;
}

static void set(client *caller, arguments *given)
{
    succeeds(caller, given, gridgen_options_set(OPTIONS, NAME, INPUT(given->text), ERROR));
    gridgen_options_number(OPTIONS, NAME);
    gridgen_options_text(OPTIONS, NAME);
}

static void set_json(client *caller, arguments *given)
{
    succeeds(caller, given,
             gridgen_options_set_json(OPTIONS, NAME, INPUT(given->text), NULL, ERROR));
}

static void add_array(client *caller, arguments *given)
{
    if (caller->array_count == MOST_ARRAYS)
        return;
    caller->arrays[caller->array_count++] =
        (gridgen_array){NAME, INPUT(given->numbers), given->count};
    given->numbers = INPUT(given->numbers) ? NULL : given->numbers;
}

static void make_structure(client *caller, arguments *given)
{
    gridgen_structure_free(caller->structure);
    caller->structure = NULL;
    const gridgen_status status =
        gridgen_structure_new(NAME, INPUT(caller->arrays), caller->array_count, OPTIONS,
                              OUTPUT(&caller->structure), ERROR);
    REQUIRE(succeeds(caller, given, status) == (caller->structure != NULL));
}

static void describe(client *caller, arguments *given)
{
    succeeds(caller, given,
             gridgen_structure_describe(STRUCTURE, OUTPUT(fresh_result(caller)), ERROR));
    succeeds(caller, given,
             gridgen_structure_arrays(STRUCTURE, OUTPUT(fresh_result(caller)), ERROR));
    succeeds(caller, given, gridgen_columns(OPTIONS, OUTPUT(fresh_result(caller)), ERROR));
    succeeds(caller, given,
             gridgen_options_describe(OPTIONS, (unsigned)integer(given, 0), integer(given, 1),
                                      OUTPUT(fresh_result(caller)), ERROR));
}

static void analyse(client *caller, arguments *given)
{
    succeeds(caller, given,
             gridgen_analyse(CONTEXT, STRUCTURE, OPTIONS, OUTPUT(fresh_result(caller)), ERROR));
}

static void screen(client *caller, arguments *given)
{
    const gridgen_structure *const structures[] = {STRUCTURE, NULL};
    const char *const paths[] = {NULL, NAME ? "absent.cif" : NULL};
    succeeds(caller, given,
             gridgen_screen(CONTEXT, OR_NULL(7, paths), INPUT(structures), 2, OPTIONS,
                            OUTPUT(fresh_result(caller)), ERROR));
}

static void look_up(client *caller, arguments *given)
{
    const gridgen_result *node = gridgen_result_find(caller->result, NAME);
    char *json = NULL;
    gridgen_result_number(caller->result, NAME);
    gridgen_result_value(gridgen_result_next(node, NULL));
    if (succeeds(caller, given, gridgen_result_json(node, OUTPUT(&json), ERROR)))
        require_utf8(json);
    gridgen_text_free(json);
}

/* From 15 numbers, or else from the options. */
static void make_grid(client *caller, arguments *given)
{
    if (given->count < 15) {
        if (succeeds(caller, given,
                     gridgen_grid_for(STRUCTURE, OPTIONS, OUTPUT(&caller->grid), ERROR)))
            require_sound_grid(&caller->grid);
        return;
    }
    memcpy(caller->grid.origin, given->numbers, sizeof caller->grid.origin);
    memcpy(caller->grid.step, given->numbers + 3, sizeof caller->grid.step);
    for (size_t k = 0; k < 3; k++)
        caller->grid.shape[k] = integer(given, 12 + k);
    caller->grid.is_periodic = integer(given, 15) == 1;
}

static void fill_planes(client *caller, const arguments *given, gridgen_plan *plan)
{
    const int32_t planes = integer(given, 1);
    const double points = fmax(planes, 0) * caller->grid.shape[1] * caller->grid.shape[2];
    const gridgen_result *described = gridgen_result_find(gridgen_plan_describe(plan), "arrays");
    const size_t count = gridgen_result_value(described).shape[0];
    void *arrays[MOST_FILLED];
    if (points > MOST_POINTS || count > MOST_FILLED)
        return;
    for (size_t n = 0; n < count; n++)
        arrays[n] = calloc((size_t)points, sizeof(float));
    const bool is_filled = succeeds(
        caller, given,
        gridgen_plan_fill(plan, integer(given, 0), planes, OR_NULL(7, arrays), NULL, ERROR));
    const gridgen_result *array = NULL;
    for (size_t n = 0; n < count; n++) {
        array = gridgen_result_next(described, array);
        const char *type = gridgen_result_value(gridgen_result_find(array, "type")).data;
        if (is_filled && strcmp(type, "float32") == 0)
            require_finite(arrays[n], (size_t)points);
        free(arrays[n]);
    }
}

static void plan(client *caller, arguments *given)
{
    gridgen_plan *made = NULL;
    if (succeeds(caller, given,
                 gridgen_plan_new(CONTEXT, STRUCTURE, OPTIONS, INPUT(&caller->grid), NAME,
                                  OUTPUT(&made), ERROR)))
        fill_planes(caller, given, made);
    gridgen_plan_free(made);
}

/* Zeroed, with no spare item, so that AddressSanitizer sees any overrun. Never NULL. */
static void *exact_array(size_t count, size_t size)
{
    void *array = count > 0 ? calloc(count, size) : calloc(1, 1);
    REQUIRE(array);
    return array;
}

/* The numbers are the room, and perhaps a rotation. */
static void fill_grids(client *caller, arguments *given)
{
    const size_t room = (uint32_t)integer(given, 0) % MOST_POINTS;
    float *values = exact_array(room, sizeof *values);
    const gridgen_structure *structure = STRUCTURE;
    const double *rotation = given->count == 10 ? given->numbers + 1 : NULL;
    if (succeeds(caller, given,
                 gridgen_fill_grids(CONTEXT, INPUT(&structure), 1, OPTIONS, NAME, rotation,
                                    OUTPUT(values), room, NULL, ERROR)))
        require_finite(values, room);
    free(values);
}

static void distances(client *caller, arguments *given)
{
    const size_t count = given->count / 3;
    float *values = exact_array(count, sizeof *values);
    if (succeeds(caller, given,
                 gridgen_distances(CONTEXT, STRUCTURE, OPTIONS, INPUT(given->numbers), count,
                                   OUTPUT(values), ERROR)))
        require_finite(values, count);
    free(values);
}

static const struct {
    const char *name;
    void (*run)(client *caller, arguments *given);
} CALLS[] = {
    {"set", set},           {"json", set_json},
    {"array", add_array},   {"structure", make_structure},
    {"describe", describe}, {"analyse", analyse},
    {"screen", screen},     {"find", look_up},
    {"grid", make_grid},    {"plan", plan},
    {"grids", fill_grids},  {"distances", distances},
};

static void read_numbers(arguments *given)
{
    double numbers[MOST_NUMBERS];
    char *end;
    for (const char *rest = given->text; given->count < MOST_NUMBERS; rest = end) {
        numbers[given->count] = strtod(rest, &end);
        if (end == rest)
            break;
        given->count++;
    }
    given->numbers = exact_array(given->count, sizeof *numbers);
    memcpy(given->numbers, numbers, given->count * sizeof *numbers);
}

static void run_line(client *caller, char *line)
{
    const char *call = strsep(&line, " "), *nulls = strsep(&line, " "), *name = strsep(&line, " ");
    arguments given = {nulls ? strtoul(nulls, NULL, 10) : 0, name, line ? line : "", NULL, 0};
    read_numbers(&given);
    gridgen_options_set(caller->options, "threads", "1", NULL);
    for (size_t n = 0; n < GG_COUNT(CALLS); n++)
        if (strcmp(call, CALLS[n].name) == 0)
            CALLS[n].run(caller, &given);
    free(given.numbers);
}

static void cancel_when_late(void *data, const char *stage, double share)
{
    client *caller = data;
    REQUIRE(stage && share >= 0 && share <= 1);
    gridgen_context_cancel(caller->context, gg_now() > caller->deadline);
}

void fuzz_api(const char *name, char *text, size_t size)
{
    (void)name, (void)size;
    /* Without a slash, an option cannot name a device or another's file. */
    if (strchr(text, '/') || strcasestr(text, "\\u002f"))
        return;
    client caller = {.options = gridgen_options_new(NULL), .deadline = gg_now() + MOST_SECONDS};
    caller.context = gridgen_context_new(cancel_when_late, &caller);
    while (text && gg_now() < caller.deadline)
        run_line(&caller, strsep(&text, "\n"));
    for (size_t n = 0; n < caller.array_count; n++)
        free((void *)caller.arrays[n].values);
    gridgen_result_free(caller.result);
    gridgen_structure_free(caller.structure);
    gridgen_options_free(caller.options);
    gridgen_context_free(caller.context);
}
