#include "base/result.h"

#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct block {
    struct block *earlier;
    size_t used, size;
    alignas(16) char bytes[];
} block;

/* The memory of one tree, which is freed all at once. This struct lies in its own first block. */
struct gg_arena {
    block *latest;
    struct gg_arena *owner;  /* the arena of the tree that this one was given to, or NULL */
    struct gg_arena *joined; /* the first of the arenas that this one owns */
    struct gg_arena *next;   /* among those that have the same owner */
    bool is_incomplete;      /* memory ran out for some node */
};

enum { FIRST_BLOCK_BYTES = 4096 - sizeof(block), LARGEST_BLOCK_BYTES = 1 << 16 };

/* Returns NULL, for a failed allocation to pass on. */
static void *mark_incomplete(struct gg_arena *arena)
{
    for (; arena; arena = arena->owner)
        arena->is_incomplete = true;
    return NULL;
}

static void *allocate(struct gg_arena *arena, size_t bytes)
{
    block *latest = arena->latest;
    bytes = (bytes + 15) & ~(size_t)15;
    if (!latest || latest->used + bytes > latest->size) {
        size_t size = latest ? 2 * latest->size : FIRST_BLOCK_BYTES;
        size = size < LARGEST_BLOCK_BYTES ? size : LARGEST_BLOCK_BYTES;
        size = size > bytes ? size : bytes;
        if (!(latest = malloc(sizeof *latest + size)))
            return mark_incomplete(arena);
        *latest = (block){.earlier = arena->latest, .size = size};
        arena->latest = latest;
    }
    latest->used += bytes;
    return latest->bytes + latest->used - bytes;
}

static void free_arena(struct gg_arena *arena)
{
    for (struct gg_arena *joined = arena->joined, *next; joined; joined = next) {
        next = joined->next;
        free_arena(joined);
    }
    for (block *latest = arena->latest, *earlier; latest; latest = earlier) {
        earlier = latest->earlier;
        free(latest);
    }
}

void gridgen_result_free(gridgen_result *root)
{
    if (root)
        free_arena(root->arena);
}

gridgen_result *gg_result_new(gridgen_kind kind)
{
    struct gg_arena start = {0}, *arena = allocate(&start, sizeof *arena);
    if (!arena)
        return NULL;
    *arena = start;
    gridgen_result *root = allocate(arena, sizeof *root);
    *root = (gridgen_result){.value = {.name = "", .kind = kind}, .arena = arena};
    return root;
}

gridgen_status gg_result_finish(gridgen_status status, gridgen_result *root, gridgen_result **out,
                                gridgen_error *err)
{
    if (status == GRIDGEN_OK && (!root || root->arena->is_incomplete))
        status = gg_out_of_memory(err);
    if (status != GRIDGEN_OK)
        gridgen_result_free(root);
    *out = status == GRIDGEN_OK ? root : NULL;
    return status;
}

static void append(gridgen_result *parent, const char *name, gridgen_result *child)
{
    child->value.name = name ? name : "";
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->value.shape[0]++;
}

/* Adds a last child, with room for `bytes` of data right after it. */
static gridgen_result *add(gridgen_result *parent, const char *name, gridgen_kind kind,
                           size_t bytes)
{
    gridgen_result *child = parent ? allocate(parent->arena, sizeof *child + bytes) : NULL;
    if (!child)
        return NULL;
    *child = (gridgen_result){.value = {.kind = kind, .data = child + 1}, .arena = parent->arena};
    append(parent, name, child);
    return child;
}

gridgen_result *gg_add_record(gridgen_result *parent, const char *name)
{
    return add(parent, name, GRIDGEN_RECORD, 0);
}

gridgen_result *gg_add_list(gridgen_result *parent, const char *name, const char *item_name)
{
    gridgen_result *list = add(parent, name, GRIDGEN_LIST, 0);
    if (list)
        list->item_name = item_name;
    return list;
}

gridgen_result *gg_add_table(gridgen_result *parent, const char *name)
{
    return add(parent, name, GRIDGEN_TABLE, 0);
}

static gridgen_result *add_data(gridgen_result *parent, const char *name, gridgen_kind kind,
                                const void *data, size_t bytes, const char *units)
{
    gridgen_result *child = add(parent, name, kind, bytes);
    if (child && data)
        memcpy(child + 1, data, bytes);
    if (child)
        child->value.units = units;
    return child;
}

gridgen_result *gg_add_number(gridgen_result *parent, const char *name, double number,
                              const char *units)
{
    return add_data(parent, name, GRIDGEN_FLOAT64, &number, sizeof number, units);
}

gridgen_result *gg_add_integer(gridgen_result *parent, const char *name, int32_t integer)
{
    return add_data(parent, name, GRIDGEN_INT32, &integer, sizeof integer, NULL);
}

gridgen_result *gg_add_boolean(gridgen_result *parent, const char *name, bool is_true)
{
    return add_data(parent, name, GRIDGEN_BOOLEAN, &(int32_t){is_true}, sizeof(int32_t), NULL);
}

gridgen_result *gg_add_text(gridgen_result *parent, const char *name, const char *text)
{
    if (!text)
        return gg_add_number(parent, name, NAN, NULL);
    gridgen_result *child = add_data(parent, name, GRIDGEN_TEXT, text, strlen(text) + 1, NULL);
    if (child)
        gg_text_keep_utf8((char *)(child + 1));
    return child;
}

void *gg_add_array(gridgen_result *parent, const char *name, gridgen_kind kind, size_t rows,
                   size_t columns, const void *values, const char *units)
{
    const size_t size = kind == GRIDGEN_FLOAT64 ? sizeof(double) : sizeof(int32_t);
    gridgen_result *child =
        add_data(parent, name, kind, values, rows * (columns ? columns : 1) * size, units);
    if (!child)
        return NULL;
    child->value.rank = columns ? 2 : 1;
    child->value.shape[0] = rows;
    child->value.shape[1] = columns;
    return child + 1;
}

void gg_add_ragged(gridgen_result *table, const char *name, size_t rows, const size_t *lengths,
                   const int32_t **values)
{
    size_t count = 0;
    for (size_t n = 0; n < rows; n++)
        count += lengths[n];
    gridgen_result *list =
        add(table, name, GRIDGEN_LIST, rows * sizeof *list + count * sizeof **values);
    if (!list || rows == 0)
        return;
    int32_t *data = memcpy(list + 1 + rows, *values, count * sizeof **values);
    *values += count;
    for (size_t n = 0; n < rows; data += lengths[n++]) {
        list[1 + n] = (gridgen_result){
            .value = {.kind = GRIDGEN_INT32, .rank = 1, .shape = {lengths[n]}, .data = data},
            .arena = list->arena};
        append(list, NULL, &list[1 + n]);
    }
}

bool gg_result_keep(gridgen_result *parent, gridgen_result *root)
{
    if (parent && (!root || root->arena->is_incomplete))
        mark_incomplete(parent->arena);
    if (!parent || !root) {
        gridgen_result_free(root);
        return false;
    }
    root->arena->owner = parent->arena;
    root->arena->next = parent->arena->joined;
    parent->arena->joined = root->arena;
    return true;
}

void gg_add_tree(gridgen_result *parent, const char *name, gridgen_result *root)
{
    if (gg_result_keep(parent, root))
        append(parent, name, root);
}

void gg_add_children(gridgen_result *parent, gridgen_result *root)
{
    if (gg_result_keep(parent, root))
        for (gridgen_result *child = root->first; child; child = child->next)
            append(parent, child->value.name, child);
}

void gg_add_reference(gridgen_result *parent, const char *name, const gridgen_result *node)
{
    gridgen_result *child = parent && node ? allocate(parent->arena, sizeof *child) : NULL;
    if (!child)
        return;
    *child = *node;
    child->next = NULL;
    append(parent, name, child);
}

static const char *copy_name(gridgen_result *node, const char *name)
{
    char *copy = node && name ? allocate(node->arena, strlen(name) + 1) : NULL;
    return copy ? memcpy(copy, name, strlen(name) + 1) : NULL;
}

void gg_add_json(gridgen_result *parent, const char *name, const cJSON *item)
{
    if (cJSON_IsObject(item) || cJSON_IsArray(item)) {
        gridgen_result *node =
            add(parent, name, cJSON_IsObject(item) ? GRIDGEN_RECORD : GRIDGEN_LIST, 0);
        for (const cJSON *child = item->child; node && child; child = child->next)
            gg_add_json(node, copy_name(node, child->string), child);
    } else if (cJSON_IsBool(item)) {
        gg_add_boolean(parent, name, cJSON_IsTrue(item));
    } else if (cJSON_IsString(item)) {
        gg_add_text(parent, name, item->valuestring);
    } else {
        gg_add_number(parent, name, cJSON_GetNumberValue(item), NULL);
    }
}

void gg_add_warnings(gridgen_result *record, const gg_warnings *warnings)
{
    gridgen_result *list = gg_result_at(record, "warnings");
    if (!list)
        list = gg_add_list(record, "warnings", NULL);
    for (size_t n = 0; n < warnings->count; n++)
        gg_add_text(list, NULL, warnings->text[n]);
    if (list && warnings->is_incomplete)
        mark_incomplete(list->arena);
}

const char *gg_result_format(gridgen_result *node, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = node ? allocate(node->arena, size) : NULL;
    if (!text)
        return "";
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}
