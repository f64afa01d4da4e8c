/* JSON as people type it, on top of cJSON.
 *
 * cJSON_GetObjectItem already matches keys in any letter case. Messages here name neither the file
 * nor the key: the caller adds both with gg_at. */
#ifndef GG_BASE_JSON_H
#define GG_BASE_JSON_H

#include <cjson/cJSON.h>
#include <stdbool.h>

#include "base/error.h"

/* The caller deletes `*document`. A syntax error gives line, column and likely cause.
 * Python's NaN and Infinity are read as empty lists. */
gridgen_status gg_json_parse(const char *text, cJSON **document, gridgen_error *err);
gridgen_status gg_json_read(const char *path, cJSON **document, gridgen_error *err);

/* A finite number, in quotes or not. `item` may be NULL. */
gridgen_status gg_json_number(const cJSON *item, double *value, gridgen_error *err);

/* An array of exactly `count` such numbers. */
gridgen_status gg_json_numbers(const cJSON *item, int count, double *values, gridgen_error *err);

/* Refuses an object in which the key of `member` comes again later. */
gridgen_status gg_json_check_not_repeated(const cJSON *member, gridgen_error *err);

/* Adds `item` to an object, or to an array when `key` is NULL. Takes `item`, which may be NULL,
 * also on failure. Returns it, or NULL without memory. */
cJSON *gg_json_add(cJSON *parent, const char *key, cJSON *item);

/* The item as text that the caller frees, or NULL without memory. cJSON loses bits when it prints a
 * number, so this changes each number in `item` into raw text, which it then stays. */
char *gg_json_print_exactly(cJSON *item);

#endif
