#include "crystal/space_group_hall.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crystal/cell.h"

static const char *const BLANKS = " \t_";

/* Room for the centrings, an inversion and the rotations. A change of basis adds three more. */
enum { MOST_GENERATORS = 8 };

typedef struct {
    gg_operator ops[MOST_GENERATORS + 3];
    size_t count;
    int rotation_count;
    int last_order, last_axis; /* of the rotation before; axes count from 0 */
} generators;

static gg_operator from_triplet(const char *triplet)
{
    gg_operator op;
    gridgen_error unused;
    gg_operator_parse(triplet, &op, &unused);
    return op;
}

static bool add_centring(generators *found, char lattice)
{
    static const struct {
        char lattice;
        const char *shift;
    } CENTRINGS[] = {
        {'p', "x,y,z"},         {'a', "x,y+1/2,z+1/2"},     {'b', "x+1/2,y,z+1/2"},
        {'c', "x+1/2,y+1/2,z"}, {'i', "x+1/2,y+1/2,z+1/2"}, {'r', "x+2/3,y+1/3,z+1/3"},
        {'f', "x,y+1/2,z+1/2"}, {'f', "x+1/2,y,z+1/2"},
    };
    size_t before = found->count;
    for (size_t i = 0; i < GG_COUNT(CENTRINGS); i++)
        if (CENTRINGS[i].lattice == lattice)
            found->ops[found->count++] = from_triplet(CENTRINGS[i].shift);
    return found->count > before;
}

/* `diagonal` is 0 for a rotation about the axis itself, ' or " for a twofold one across it, and *
 * for the body diagonal. */
static bool make_rotation(int order, int axis, char diagonal, gg_operator *op)
{
    static const char *const ABOUT_Z[] = {NULL,     "x,y,z", "-x,-y,z", "-y,x-y,z",
                                          "-y,x,z", NULL,    "x-y,x,z"};
    const char *triplet = diagonal == '*'    ? (order == 3 ? "z,x,y" : NULL)
                          : diagonal == '\'' ? (order == 2 ? "-y,-x,-z" : NULL)
                          : diagonal == '"'  ? (order == 2 ? "y,x,-z" : NULL)
                                             : ABOUT_Z[order];
    if (!triplet)
        return false;
    gg_operator about_z = from_triplet(triplet);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            op->rotation[(i + axis + 1) % 3][(k + axis + 1) % 3] = about_z.rotation[i][k];
    return true;
}

/* a, b, c and n are halves along one axis or all three, and u, v, w and d are quarters. */
static bool add_translation(char letter, double translation[3])
{
    const char *const letters = "abcnuvwd", *at = strchr(letters, letter);
    if (!at)
        return false;
    int index = (int)(at - letters);
    for (int k = 0; k < 3; k++)
        if (index % 4 == k || index % 4 == 3)
            translation[k] += index < 4 ? 0.5 : 0.25;
    return true;
}

/* Reads one word such as "-4bw", "31" or "2x". Without an axis, the first rotation is about c, a
 * second one across the first, and a third about the body diagonal. */
static bool add_rotation(generators *found, const char *word)
{
    bool is_improper = *word == '-';
    word += is_improper;
    int order = *word - '0', axis = -1, screw = 0;
    if (order < 1 || order > 6 || found->count == MOST_GENERATORS)
        return false;
    gg_operator op = {0};
    char diagonal = '\0';
    for (word++; *word; word++) {
        if (*word >= 'x' && *word <= 'z')
            axis = *word - 'x';
        else if (strchr("'\"*", *word))
            diagonal = *word;
        else if (order > 2 && *word > '0' && *word < '0' + order)
            screw = *word - '0';
        else if (!add_translation(*word, op.translation))
            return false;
    }
    if (axis < 0 && !diagonal && order > 1 && found->rotation_count > 0) {
        if (found->rotation_count == 2 && order == 3)
            diagonal = '*';
        else if (found->rotation_count > 1 || order != 2)
            return false;
        else if (found->last_order % 3 == 0)
            diagonal = '\'';
        else
            axis = 0;
    }
    if (axis < 0)
        axis = diagonal ? found->last_axis : 2;
    if (!make_rotation(order, axis, diagonal, &op))
        return false;
    op.translation[axis] += (double)screw / order;
    for (int i = 0; is_improper && i < 9; i++)
        op.rotation[i / 3][i % 3] *= -1;
    found->ops[found->count++] = op;
    found->rotation_count++;
    found->last_order = order;
    found->last_axis = axis;
    return true;
}

/* x' = matrix x + shift, with x as a column. */
typedef struct {
    gg_matrix matrix;
    double shift[3];
} basis_change;

static const gg_matrix SAME_AXES = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/* Reads the change of basis in the symbol's brackets, if it has any: a shift of three numbers in
 * twelfths, or a triplet. */
static bool read_basis(const char *symbol, basis_change *basis)
{
    char text[GG_GROUP_NAME_SIZE];
    const char *open = strchr(symbol, '('), *rest = text;
    *basis = (basis_change){.matrix = SAME_AXES};
    if (!open)
        return true;
    if (!strchr(open, ')') && strlen(symbol) + 1 >= sizeof text)
        return false; /* the name was too long to be kept whole */
    snprintf(text, sizeof text, "%.*s", (int)strcspn(open + 1, ")"), open + 1);
    if (strchr(text, ','))
        return gg_triplet_parse(text, &basis->matrix, basis->shift);
    for (int k = 0; k < 3; k++) {
        char *end;
        basis->shift[k] = (double)(strtol(rest, &end, 10) % 12) / 12;
        if (end == rest)
            return false;
        rest = end;
    }
    return !rest[strspn(rest, BLANKS)];
}

bool gg_hall_changes_axes(const char *symbol)
{
    basis_change basis;
    bool differs = false;
    read_basis(symbol, &basis);
    for (int n = 0; n < 9; n++)
        differs |= basis.matrix.row[n / 3][n % 3] != SAME_AXES.row[n / 3][n % 3];
    return differs;
}

/* Rewrites the generators for the new basis, and adds the old cell's edges, which are centring
 * translations in a larger cell. False if a rotation does not fit the new lattice. */
static bool change_basis(generators *found, const basis_change *basis)
{
    const gg_matrix inverse = gg_matrix_inverse(&basis->matrix);
    for (int k = 0; k < 3; k++) {
        found->ops[found->count] = gg_identity;
        found->ops[found->count++].translation[k] = 1;
    }
    for (gg_operator *op = found->ops; op < found->ops + found->count; op++) {
        const gg_operator old = *op;
        gg_matrix rotation;
        for (int i = 0; i < 3; i++)
            for (int k = 0; k < 3; k++)
                rotation.row[i][k] = old.rotation[i][k];
        rotation = gg_matrix_product(&rotation, &inverse);
        rotation = gg_matrix_product(&basis->matrix, &rotation);
        if (!gg_operator_set_rotation(op, &rotation))
            return false;
        for (int k = 0; k < 3; k++)
            op->translation[k] = gg_dot(basis->matrix.row[k], old.translation) + basis->shift[k] -
                                 gg_dot(rotation.row[k], basis->shift);
    }
    return true;
}

/* The closure of the generators. Returns its count, or 0 if it is no space group. */
static size_t generate(const generators *found, gg_operator operators[GG_MOST_GROUP_OPERATORS])
{
    size_t count = 1;
    operators[0] = gg_identity;
    for (size_t i = 0; i < count; i++) {
        for (size_t g = 0; g < found->count; g++) {
            gg_operator product = gg_operator_product(&found->ops[g], &operators[i]);
            for (int k = 0; k < 3; k++)
                product.translation[k] = gg_wrap(product.translation[k]);
            if (gg_operators_contain(operators, count, &product))
                continue;
            /* Generators of no finite group would let the entries overflow. */
            for (int n = 0; n < 9; n++)
                if (abs(product.rotation[n / 3][n % 3]) > 1000)
                    return 0;
            if (count == GG_MOST_GROUP_OPERATORS)
                return 0;
            operators[count++] = product;
        }
    }
    return count;
}

size_t gg_hall_operators(const char *symbol, bool shifts_origin,
                         gg_operator operators[GG_MOST_GROUP_OPERATORS])
{
    char text[GG_GROUP_NAME_SIZE] = "";
    for (size_t i = 0; symbol[i] && symbol[i] != '(' && i + 1 < sizeof text; i++)
        text[i] = (char)tolower((unsigned char)symbol[i]);

    generators found = {.last_axis = 2};
    char *rest = text + strspn(text, BLANKS), *position;
    if (*rest == '-') {
        found.ops[found.count++] = from_triplet("-x,-y,-z");
        rest++;
    }
    if (!add_centring(&found, *rest))
        return 0;
    for (char *word = strtok_r(rest + 1, BLANKS, &position); word;
         word = strtok_r(NULL, BLANKS, &position))
        if (!add_rotation(&found, word))
            return 0;
    basis_change basis;
    if (found.rotation_count == 0 || !read_basis(symbol, &basis))
        return 0;
    const size_t old_count = generate(&found, operators);
    if (!strchr(symbol, '('))
        return old_count;
    if (!shifts_origin)
        memset(basis.shift, 0, sizeof basis.shift);
    /* The count of operators grows with the cell's volume. If it has not, the new edges are no
     * lattice translations, and the symbol is refused. */
    const size_t count = change_basis(&found, &basis) ? generate(&found, operators) : 0;
    const double volume_ratio = fabs(gg_matrix_determinant(&basis.matrix));
    return fabs((double)count * volume_ratio - (double)old_count) < 1e-6 ? count : 0;
}
