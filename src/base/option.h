/* Rows of a table of options, and the kinds of value that they have. The library has one table and
 * the program another; each describes the members of a struct of plain data, its `values`. */
#ifndef GG_BASE_OPTION_H
#define GG_BASE_OPTION_H

#include <float.h>
#include <limits.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/result.h"

typedef struct gg_option gg_option;

/* How one kind of value is read and described. `member` is the option's place in the values. */
typedef struct {
    /* A flag's text arrives as a JSON string. `config` is the file that the value stands in, or
     * NULL. The message names neither the option nor the file. */
    gridgen_status (*read)(const gg_option *option, const cJSON *value, const char *config,
                           void *member, gridgen_error *err);

    /* Adds the value to `section`, unless it is unset. NULL for one that is never described. */
    void (*describe)(const gg_option *option, const void *member, gridgen_result *section,
                     const char *name);
} gg_option_type;

struct gg_option {
    gridgen_option about; /* the member and the key of a switch no_X are true for X */
    const gg_option_type *type;
    size_t offset, size;        /* of its member */
    double least, most;         /* for numbers */
    const char *const *choices; /* for named values; ends with NULL */
    bool shapes_result;         /* it is stored with the result */
    char letter;                /* of a short flag, or 0 */
};

#define GG_OPTION_MEMBER(values_type, member)                                                      \
    .offset = offsetof(values_type, member), .size = sizeof(((values_type *)0)->member)
#define GG_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* As `least`: anything over 0. */
#define GG_POSITIVE DBL_TRUE_MIN

typedef struct {
    int32_t count;
    double values[GG_MAX_PROBES];
} gg_number_list;

extern const gg_option_type gg_switch_option;   /* bool */
extern const gg_option_type gg_number_option;   /* double; 0 is unset */
extern const gg_option_type gg_integer_option;  /* int32_t */
extern const gg_option_type gg_numbers_option;  /* double[3]; one value serves for all three */
extern const gg_option_type gg_integers_option; /* int32_t[3]; the same */
extern const gg_option_type gg_list_option;     /* gg_number_list */
extern const gg_option_type gg_choice_option;   /* int32_t, an index; an empty choice is unset */
extern const gg_option_type gg_text_option;     /* char[]; a JSON list is joined by commas */
extern const gg_option_type gg_path_option;     /* char[], relative to the config */

/* Stores the path `value`, which is relative to `config`, as seen from the working folder. */
gridgen_status gg_option_read_path(const cJSON *value, const char *config, char *path, size_t size,
                                   gridgen_error *err);

/* The row whose name is the first `length` bytes of `name`, or NULL. A table ends with a row that
 * has no name. */
const gg_option *gg_option_named(const gg_option *table, const char *name, size_t length);

/* Gives zeroed `values` their presets. */
void gg_options_preset(const gg_option *table, void *values);

/* True if the option is a switch, and is off among `values`. */
static inline bool gg_option_is_off(const gg_option *option, const void *values)
{
    return option->type == &gg_switch_option &&
           !*(const bool *)((const char *)values + option->offset);
}

/* Reads a value. Unless that turns a switch off, it also turns on the switch that is its section:
 * "pores.probes" implies "pores". The message starts with the option's name, or with its key if
 * there is a `config`. */
gridgen_status gg_option_read(const gg_option *table, const gg_option *option, const cJSON *value,
                              const char *config, void *values, gridgen_error *err);

/* A flag's text as a JSON value for gg_option_read. It borrows `text`. */
static inline cJSON gg_option_text(const char *text)
{
    return (cJSON){.type = cJSON_String, .valuestring = (char *)text};
}

/* Adds the options of `groups` that shape results to `settings`, under their keys. Unless
 * `defaults` is NULL, those that are the same there are left out. */
void gg_options_describe(const gg_option *table, const void *values, const void *defaults,
                         unsigned groups, gridgen_result *settings);

#endif
