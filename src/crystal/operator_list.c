#include "crystal/operator_list.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INDEXED = 4096, CHAINS = 512, MOST_GENERATORS = 12 };

/* Translations that differ by less than this are the same. */
static const double EXACT = 1e-6;

/* A hash table over a list. Positions count from 1, and 0 ends a chain. */
typedef struct {
    const gg_operator *ops;
    uint16_t head[CHAINS], next[MOST_INDEXED];
} operator_index;

/* A translation as a whole number of 1/`parts` of the cell. Callers choose `parts` so that the
 * usual fractions are exact. */
static long quantise(double translation, long parts)
{
    long steps = (long)(gg_wrap(translation) * (double)parts + 0.5);
    return steps < parts ? steps : 0;
}

static size_t chain_of(const gg_operator *op)
{
    uint32_t hash = 0;
    for (int i = 0; i < 3; i++) {
        hash = 101 * hash + (uint32_t)quantise(op->translation[i], 96);
        for (int k = 0; k < 3; k++)
            hash = 5 * hash + (uint32_t)op->rotation[i][k];
    }
    return (hash * 0x9E3779B9u >> 16) % CHAINS;
}

static void add_to_index(operator_index *index, size_t at)
{
    uint16_t *head = &index->head[chain_of(&index->ops[at])];
    index->next[at] = *head;
    *head = (uint16_t)(at + 1);
}

static void index_all(operator_index *index, const gg_operator *ops, size_t count)
{
    index->ops = ops;
    memset(index->head, 0, sizeof index->head);
    for (size_t i = 0; i < count; i++)
        add_to_index(index, i);
}

/* The operator's position, from 1; or 0 if the list lacks it. */
static size_t find_exactly(const operator_index *index, const gg_operator *op)
{
    size_t at = index->head[chain_of(op)];
    while (at && !gg_operator_near(&index->ops[at - 1], op, EXACT))
        at = index->next[at - 1];
    return at;
}

/* The same, allowing for rounded translations. The tolerance shrinks in a long list, whose
 * translations may be as little as 1/`count` apart. */
static size_t find(const operator_index *index, size_t count, const gg_operator *op)
{
    size_t at = find_exactly(index, op);
    for (size_t i = 0; !at && i < count; i++)
        if (gg_operator_near(&index->ops[i], op, fmin(1e-3, 0.25 / (double)count)))
            at = i + 1;
    return at;
}

static int compare_operators(const void *first, const void *second)
{
    const long parts = 720720; /* divisible by 1 to 16 */
    const gg_operator *a = first, *b = second;
    int order = memcmp(a->rotation, b->rotation, sizeof a->rotation);
    for (int k = 0; order == 0 && k < 3; k++)
        order = (int)(quantise(a->translation[k], parts) - quantise(b->translation[k], parts));
    return order;
}

size_t gg_operators_drop_repeats(gg_operator *ops, size_t count)
{
    size_t kept = 1;
    if (count > MOST_INDEXED) {
        qsort(ops + 1, count - 1, sizeof *ops, compare_operators);
        for (size_t i = 1; i < count; i++)
            if (compare_operators(&ops[i], &ops[kept - 1]) && compare_operators(&ops[i], ops))
                ops[kept++] = ops[i];
        return kept;
    }
    operator_index index;
    index_all(&index, ops, 1);
    for (size_t i = 1; i < count; i++) {
        if (find_exactly(&index, &ops[i]))
            continue;
        ops[kept] = ops[i];
        add_to_index(&index, kept++);
    }
    return kept;
}

/* Grows a subgroup by one generator at a time, which at least doubles it, and fails at the first
 * product that is not listed. That takes a few products for each operator; trying all pairs would
 * take longer than the rest of reading. */
bool gg_operators_are_group(const gg_operator *ops, size_t count)
{
    if (count == 1 || count > MOST_INDEXED)
        return true;
    operator_index index;
    index_all(&index, ops, count);
    uint16_t members[MOST_INDEXED] = {0};
    bool is_member[MOST_INDEXED] = {true};
    size_t generators[MOST_GENERATORS], generator_count = 0, member_count = 1;
    for (size_t added = 1; added < count; added++) {
        if (is_member[added])
            continue;
        if (generator_count == MOST_GENERATORS)
            return false;
        generators[generator_count++] = added;
        for (size_t m = 0, earlier = member_count; m < member_count; m++) {
            for (size_t g = m < earlier ? generator_count - 1 : 0; g < generator_count; g++) {
                gg_operator product = gg_operator_product(&ops[generators[g]], &ops[members[m]]);
                size_t at = find(&index, count, &product);
                if (!at)
                    return false;
                if (!is_member[at - 1])
                    members[member_count++] = (uint16_t)(at - 1);
                is_member[at - 1] = true;
            }
        }
    }
    return true;
}

bool gg_operators_are_same(const gg_operator *first, const gg_operator *second, size_t count)
{
    operator_index index;
    index_all(&index, first, count > MOST_INDEXED ? 0 : count);
    for (size_t i = 0; i < count; i++)
        if (!gg_operator_equal(&first[i], &second[i]) &&
            (count > MOST_INDEXED || !find(&index, count, &second[i])))
            return false;
    return true;
}

bool gg_operators_permute_axes(gg_operator *ops, size_t count, const char *axes)
{
    gg_operator to_new = {0}, to_old = {0};
    unsigned used = 0;
    for (int i = 0; i < 3; i++) {
        int sign = *axes == '-' ? -1 : 1;
        axes += sign < 0;
        int old = tolower((unsigned char)*axes++) - 'a';
        if (old < 0 || old > 2)
            return false;
        to_new.rotation[i][old] = to_old.rotation[old][i] = sign;
        used |= 1u << old;
    }
    if (*axes || used != 7)
        return false;
    for (size_t i = 0; i < count; i++) {
        gg_operator half = gg_operator_product(&ops[i], &to_old);
        ops[i] = gg_operator_product(&to_new, &half);
    }
    return true;
}
