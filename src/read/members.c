#include "read/members.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_KEY = 24 };

/* Copies the key in lower case, without its separators. False if it is too long to be near a known
 * key. */
static bool normalise(const char *key, char normalised[LONGEST_KEY])
{
    size_t length = 0;
    for (; *key && length < LONGEST_KEY - 1; key++)
        if (!strchr("_-. ", *key))
            normalised[length++] = (char)tolower((unsigned char)*key);
    normalised[length] = '\0';
    return *key == '\0';
}

/* True if at most `slips` letters are wrong, missing, extra or swapped. */
static bool is_within(const char *a, const char *b, int slips)
{
    for (; *a && *a == *b; a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)slips;
    return slips > 0 && (is_within(a + 1, b + 1, slips - 1) || is_within(a + 1, b, slips - 1) ||
                         is_within(a, b + 1, slips - 1) ||
                         (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, slips - 1)));
}

/* True if `key` is a typing error for `known`, an abbreviation of it, or another form of the
 * word. */
static bool is_near_miss(const char *key, const char *known)
{
    static const char *const FORMS[][2] = {
        {"radii", "radius"},
        {"occupancies", "occupancy"},
        {"occupation", "occupancy"},
        {"occupancy", "occu"},
        {"symops", "symmetry"},
        {"symmetries", "symmetry"},
        {"symmetryops", "symmetry"},
        {"symmetryoperations", "symmetry"},
        {"symmetryoperators", "symmetry"},
    };
    char typed[LONGEST_KEY], meant[LONGEST_KEY];
    if (!normalise(key, typed) || !normalise(known, meant))
        return false;
    for (size_t i = 0; i < GG_COUNT(FORMS); i++)
        if (*typed == *FORMS[i][0] && strcmp(typed, FORMS[i][0]) == 0 &&
            strcmp(meant, FORMS[i][1]) == 0)
            return true;
    const size_t length = strlen(meant);
    return (strlen(typed) >= 3 && strncmp(typed, meant, strlen(typed)) == 0 &&
            !strchr(known, '_')) ||
           is_within(typed, meant, length >= 8 ? 2 : length >= 4);
}

static bool is_charge(const char *key)
{
    return strcmp(key, "charge") == 0;
}

static gridgen_status check_near_misses(const cJSON *object, const char *const *keys,
                                        const cJSON **members, gridgen_error *err)
{
    for (const cJSON *member = object->child; member; member = member->next) {
        if (cJSON_IsNull(member) || gg_text_find(member->string, keys) >= 0)
            continue;
        for (int i = 0; keys[i]; i++)
            if (!members[i] && is_near_miss(member->string, keys[i]) && !is_charge(keys[i]))
                return gg_bad_input(err,
                                    "the key \"%.40s\" is not known, but close to \"%s\"; correct "
                                    "it, or remove it if it means something else",
                                    member->string, keys[i]);
    }
    return GRIDGEN_OK;
}

static void note_unknown(gg_unknown_keys *unknown, const char *key)
{
    unknown->latest = key;
    size_t count = 0;
    while (unknown->keys[count])
        count++;
    if (count + 1 < GG_COUNT(unknown->keys) && gg_text_find(key, unknown->keys) < 0)
        unknown->keys[count] = key;
}

gridgen_status gg_pick_members(const cJSON *object, const char *const *keys, const cJSON **members,
                               gg_unknown_keys *unknown, gridgen_error *err)
{
    if (!cJSON_IsObject(object))
        return gg_bad_input(err, "must be an object, in { }, with keys such as \"%s\"", keys[0]);
    for (int i = 0; keys[i]; i++)
        members[i] = NULL;
    if (unknown)
        unknown->latest = NULL;
    bool has_unknown = false;
    for (const cJSON *member = object->child; member; member = member->next) {
        int index = gg_text_find(member->string, keys);
        if (index >= 0 && members[index] && !is_charge(keys[index]))
            return gg_bad_input(err, "the key \"%s\" is repeated; keep one", keys[index]);
        if (index >= 0 && !cJSON_IsNull(member))
            members[index] = member;
        if (index < 0 && unknown)
            note_unknown(unknown, member->string);
        has_unknown |= index < 0;
    }
    return has_unknown ? check_near_misses(object, keys, members, err) : GRIDGEN_OK;
}

void gg_json_charge(const cJSON *item, gg_site *site)
{
    site->has_charge = item && !cJSON_IsNull(item);
    const char *text = cJSON_GetStringValue(item);
    if (text)
        site->charge = gg_text_to_number(text, &site->charge) ? site->charge : NAN;
    else
        site->charge = cJSON_GetNumberValue(item);
}

gridgen_status gg_json_cell_vectors(const cJSON *rows, gg_matrix *cell, gridgen_error *err)
{
    if (!cJSON_IsArray(rows) || cJSON_GetArraySize(rows) != 3)
        return gg_bad_input(err, "must be three rows of three numbers: the vectors a, b and c");
    const char *const names[] = {"row a", "row b", "row c"};
    const cJSON *row = rows->child;
    for (int i = 0; i < 3; i++, row = row->next)
        GG_TRY(gg_at(gg_json_numbers(row, 3, cell->row[i], err), names[i], err));
    return GRIDGEN_OK;
}

bool gg_json_is_periodic(const cJSON *pbc)
{
    const bool is_list = cJSON_IsArray(pbc);
    for (const cJSON *axis = is_list ? pbc->child : pbc; axis; axis = is_list ? axis->next : NULL) {
        const char *text = cJSON_GetStringValue(axis);
        if (cJSON_IsFalse(axis) || cJSON_GetNumberValue(axis) == 0 ||
            (text && strpbrk(text, "Ff0")))
            return false;
    }
    return true;
}

gridgen_status gg_json_cell_parameters(const cJSON *const members[6], gg_matrix *cell,
                                       gridgen_error *err)
{
    gg_cell_parameters parameters = {.angle = {90, 90, 90}};
    for (int k = 0; k < 3; k++) {
        const cJSON *length = members[k], *angle = members[3 + k];
        if (!length)
            return gg_bad_input(err, "the length \"%c\" is missing; give a, b and c, or vectors",
                                'a' + k);
        GG_TRY(gg_at(gg_json_number(length, &parameters.length[k], err), length->string, err));
        if (angle)
            GG_TRY(gg_at(gg_json_number(angle, &parameters.angle[k], err), angle->string, err));
    }
    return gg_cell_from_parameters(&parameters, cell, err);
}
