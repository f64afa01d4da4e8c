#include "batch/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "batch/names.h"

#define KIND_KEY "record"

/* A result is the last member, and is kept as text, so that reading a journal need not parse it.
 * These bytes cannot stand inside a string, where every quote is escaped. */
#define RESULT_START ",\"result\":"

static const char *const KINDS[] = {"", "run", "list", "start", "ok", "error", "end", NULL};

/* Sets of kinds, as bits. */
enum {
    RUN = 1 << GG_RECORD_RUN,
    LIST = 1 << GG_RECORD_LIST,
    OK = 1 << GG_RECORD_OK,
    ERROR = 1 << GG_RECORD_ERROR,
    RESULT = OK | ERROR,
    FRAMEWORK = RESULT | 1 << GG_RECORD_START,
    EVERY = ~0,
};

enum { HASH_DIGITS = 16 };

typedef enum { COUNT, FRAME, HASH, TEXT, TEXTS, COUNTS, SIZES } member_type;

typedef struct {
    const char *key;
    size_t offset;
    member_type type;
    int required, optional; /* the kinds of record that must have it, and those that may */
} member;

#define NAMED(name) #name, offsetof(gg_record, name)

static const member MEMBERS[] = {
    {NAMED(version), COUNT, RUN, 0},
    {NAMED(run), COUNT, EVERY, 0},
    {NAMED(shard), COUNT, RUN, 0},
    {NAMED(shards), COUNT, RUN, 0},
    {NAMED(backend), TEXT, RUN, 0},
    {NAMED(list), HASH, RUN | LIST, 0},
    {NAMED(sources), TEXTS, LIST, 0},
    {NAMED(slice), TEXT, 0, RUN},
    {NAMED(format), TEXT, 0, RUN},
    {NAMED(ranges), COUNTS, 0, LIST},
    {NAMED(frame), FRAME, 0, FRAMEWORK},
    {NAMED(stem), TEXT, FRAMEWORK, 0},
    {NAMED(source), TEXT, FRAMEWORK, 0},
    {NAMED(input), HASH, FRAMEWORK, 0},
    {NAMED(settings), HASH, RUN | RESULT, 0},
    {NAMED(columns), TEXT, RUN, 0},
    {NAMED(paths), TEXTS, 0, RUN},
    {NAMED(config), TEXT, 0, RUN},
    {NAMED(has_results), COUNT, 0, RUN},
    {NAMED(has_stems), COUNT, 0, RUN},
    {NAMED(name), TEXT, ERROR, OK},
    {NAMED(message), TEXT, ERROR, OK},
    {NAMED(files), SIZES, OK, 0},
    {NAMED(rows), TEXTS, 0, OK},
    {NAMED(result_bytes), COUNT, 0, OK},
};

static bool is_count(const cJSON *item)
{
    return cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble < 1e15 &&
           item->valuedouble == (double)(int64_t)item->valuedouble;
}

static bool is_collection(const cJSON *item, member_type type)
{
    if (!(type == SIZES ? cJSON_IsObject(item) : cJSON_IsArray(item)))
        return false;
    for (const cJSON *part = item->child; part; part = part->next)
        if (!(type == TEXTS ? cJSON_IsString(part) : is_count(part)) ||
            (type == SIZES && strchr(part->string, '/')))
            return false;
    return true;
}

static bool read_member(const member *wanted, gg_record *record)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(record->document, wanted->key);
    const char *text = cJSON_GetStringValue(item);
    void *place = (char *)record + wanted->offset;
    switch (wanted->type) {
    case COUNT:
    case FRAME:
        record->has_frame |= wanted->type == FRAME;
        *(int64_t *)place = is_count(item) ? (int64_t)item->valuedouble : 0;
        return is_count(item);
    case HASH:
        *(uint64_t *)place = text ? strtoull(text, NULL, 16) : 0;
        return text && strspn(text, "0123456789abcdef") == HASH_DIGITS && !text[HASH_DIGITS];
    case TEXT:
        *(const char **)place = text;
        return text != NULL;
    default:
        *(const cJSON **)place = item;
        return is_collection(item, wanted->type);
    }
}

static bool read_members(gg_record *record, gg_record_kind kind)
{
    for (const member *wanted = MEMBERS; wanted < MEMBERS + GG_COUNT(MEMBERS); wanted++) {
        const bool is_expected = (wanted->required >> kind & 1) ||
                                 ((wanted->optional >> kind & 1) &&
                                  cJSON_GetObjectItemCaseSensitive(record->document, wanted->key));
        if (is_expected && !read_member(wanted, record))
            return false;
    }
    if (kind == GG_RECORD_RUN)
        return record->shard < record->shards && record->shards <= GG_MAX_SHARDS;
    if (record->stem && (record->stem[0] == '\0' || strchr(record->stem, '/')))
        return false;
    if (record->has_frame && gg_frame_of_stem(record->stem, NULL) != record->frame)
        return false;
    return kind != GG_RECORD_OK || record->result_bytes > 0 ||
           (record->rows && record->rows->child);
}

/* False if the line was torn within its result. */
static bool take_result(gg_record *record, const char *start, const char *line_end)
{
    if (!start)
        return record->result_bytes == 0;
    record->result = start + strlen(RESULT_START);
    return record->result_bytes > 2 && line_end - record->result == record->result_bytes + 1 &&
           record->result[0] == '{' && memcmp(line_end - 2, "}}", 2) == 0 &&
           !memchr(record->result, '\0', (size_t)record->result_bytes);
}

gridgen_status gg_record_parse(const char *line, size_t length, gg_record *record,
                               gridgen_error *err)
{
    *record = (gg_record){0};
    const char *result = memmem(line, length, RESULT_START, strlen(RESULT_START));
    /* The head is the line up to the result, with a brace in place of the comma before that. */
    const size_t head = result ? (size_t)(result - line) + 1 : length;
    char *text = strndup(line, head);
    if (!text)
        return gg_out_of_memory(err);
    if (result && strlen(text) == head)
        text[head - 1] = '}';
    gridgen_status status = gg_json_parse(text, &record->document, err);
    free(text);
    if (status != GRIDGEN_OK)
        return status == GRIDGEN_BAD_INPUT ? GRIDGEN_OK : status;

    const char *word =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(record->document, KIND_KEY));
    int kind = word ? gg_text_find(word, KINDS) : -1;
    if (kind > GG_RECORD_NONE && read_members(record, (gg_record_kind)kind) &&
        take_result(record, result, line + length))
        record->kind = (gg_record_kind)kind;
    if (record->version > GG_JOURNAL_VERSION)
        return gg_bad_input(err,
                            "this journal has version %" PRId64 ", from a later gridgen; update "
                            "gridgen, or choose another output folder",
                            record->version);
    return GRIDGEN_OK;
}

static bool add_member(cJSON *object, const member *wanted, const gg_record *record)
{
    const void *place = (const char *)record + wanted->offset;
    char digits[HASH_DIGITS + 1];
    switch (wanted->type) {
    case COUNT:
    case FRAME:
        return cJSON_AddNumberToObject(object, wanted->key, (double)*(const int64_t *)place);
    case HASH:
        snprintf(digits, sizeof digits, "%016" PRIx64, *(const uint64_t *)place);
        return cJSON_AddStringToObject(object, wanted->key, digits);
    case TEXT:
        return cJSON_AddStringToObject(object, wanted->key, *(const char *const *)place);
    default:
        return gg_json_add(object, wanted->key,
                           cJSON_Duplicate(*(const cJSON *const *)place, true));
    }
}

static bool is_written(const member *wanted, const gg_record *record)
{
    const void *place = (const char *)record + wanted->offset;
    if (!(wanted->optional >> record->kind & 1))
        return wanted->required >> record->kind & 1;
    if (wanted->type == FRAME)
        return record->has_frame;
    return wanted->type == COUNT ? *(const int64_t *)place != 0
                                 : *(const void *const *)place != NULL;
}

char *gg_record_format(const gg_record *record)
{
    cJSON *object = cJSON_CreateObject();
    bool is_whole = cJSON_AddStringToObject(object, KIND_KEY, KINDS[record->kind]);
    for (const member *wanted = MEMBERS; is_whole && wanted < MEMBERS + GG_COUNT(MEMBERS); wanted++)
        is_whole = !is_written(wanted, record) || add_member(object, wanted, record);
    char *line = is_whole ? cJSON_PrintUnformatted(object) : NULL;
    cJSON_Delete(object);
    if (!line || !record->result)
        return line;
    char *whole = gg_text_format("%.*s" RESULT_START "%.*s}", (int)strlen(line) - 1, line,
                                 (int)record->result_bytes, record->result);
    free(line);
    return whole;
}

void gg_record_free(gg_record *record)
{
    cJSON_Delete(record->document);
    *record = (gg_record){0};
}
