#include "crystal/symmetry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "crystal/cell.h"

const gg_operator gg_identity = {.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n'\"");
}

/* Turns a rounded decimal back into its fraction: thirds from two decimals, and twelfths from three
 * or more. `unit` is the value of the last digit written. */
static double restore_fraction(double value, double unit)
{
    double parts = unit < 0.005 ? 12 : 3;
    double fraction = rint(value * parts) / parts;
    return unit < 0.05 && fabs(value - fraction) < 0.9 * unit ? fraction : value;
}

/* Reads 2, 0.25 or .5. Returns what follows, or NULL if there is no digit. */
static const char *read_decimal(const char *text, double *value)
{
    double digits = 0, scale = 1;
    int count = 0;
    for (; gg_is_digit(*text); text++, count++)
        digits = 10 * digits + (*text - '0');
    if (*text == '.') {
        for (text++; gg_is_digit(*text); text++, count++) {
            digits = 10 * digits + (*text - '0');
            scale *= 10;
        }
    }
    *value = restore_fraction(digits / scale, 1 / scale);
    return count > 0 ? skip_blanks(text) : NULL;
}

/* Reads a divisor such as "/3", if one follows. Returns what follows that, or NULL. */
static const char *divide(const char *text, double *value)
{
    double divisor = 1;
    if (text && *text == '/')
        text = read_decimal(skip_blanks(text + 1), &divisor);
    *value *= 1 / divisor;
    return fabs(*value) < 1000 ? text : NULL;
}

/* Adds one term, such as "-x", "+1/2", "2*y" or "x/2", to a row. Returns what follows, or NULL. */
static const char *read_term(const char *text, double row[3], double *translation)
{
    double sign = 1, value = 1;
    for (; *text == '+' || *text == '-'; text = skip_blanks(text + 1))
        sign = *text == '-' ? -sign : sign;
    if (!gg_is_letter(*text)) {
        if (!(text = divide(read_decimal(text, &value), &value)))
            return NULL;
        if (*text == '*')
            text = skip_blanks(text + 1);
    }
    int axis = tolower((unsigned char)*text) - 'x';
    if (axis < 0 || axis > 2) {
        *translation += sign * value;
        return text;
    }
    text = divide(skip_blanks(text + 1), &value);
    row[axis] += sign * value;
    return text;
}

bool gg_triplet_parse(const char *text, gg_matrix *matrix, double shift[3])
{
    *matrix = (gg_matrix){0};
    for (int i = 0; i < 3; i++) {
        shift[i] = 0;
        text = skip_blanks(text);
        do
            text = read_term(text, matrix->row[i], &shift[i]);
        while (text && (*text == '+' || *text == '-'));
        if (!text || (i < 2 && *text++ != ','))
            return false;
    }
    return *text == '\0';
}

bool gg_operator_set_rotation(gg_operator *op, const gg_matrix *matrix)
{
    for (int n = 0; n < 9; n++) {
        const double entry = matrix->row[n / 3][n % 3];
        if (!(fabs(entry) < 1000 && fabs(entry - rint(entry)) < 1e-9))
            return false;
        op->rotation[n / 3][n % 3] = (int)rint(entry);
    }
    return true;
}

/* The operator's rotation, as it acts on row vectors. */
static gg_matrix row_matrix(const gg_operator *op)
{
    gg_matrix matrix;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            matrix.row[i][k] = op->rotation[k][i];
    return matrix;
}

gridgen_status gg_operator_parse(const char *text, gg_operator *op, gridgen_error *err)
{
    *op = (gg_operator){0};
    gg_matrix matrix;
    if (!gg_triplet_parse(text, &matrix, op->translation) || !gg_operator_set_rotation(op, &matrix))
        return gg_bad_input(err, "\"%.60s\" is not a symmetry operator such as \"-x, y+1/2, -z\"",
                            text);
    matrix = row_matrix(op);
    if (fabs(gg_matrix_determinant(&matrix)) != 1)
        return gg_bad_input(err, "the symmetry operator \"%.60s\" changes the volume", text);
    return GRIDGEN_OK;
}

void gg_operator_apply(const gg_operator *op, const double frac[3], double out[3])
{
    for (int i = 0; i < 3; i++) {
        const int *row = op->rotation[i];
        out[i] = row[0] * frac[0] + row[1] * frac[1] + row[2] * frac[2] + op->translation[i];
    }
}

gg_operator gg_operator_product(const gg_operator *second, const gg_operator *first)
{
    gg_operator product = {0};
    gg_operator_apply(second, first->translation, product.translation);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                product.rotation[i][j] += second->rotation[i][k] * first->rotation[k][j];
    return product;
}

bool gg_operator_near(const gg_operator *a, const gg_operator *b, double tolerance)
{
    if (memcmp(a->rotation, b->rotation, sizeof a->rotation) != 0)
        return false;
    for (int k = 0; k < 3; k++) {
        double shift = a->translation[k] - b->translation[k];
        if (fabs(shift - rint(shift)) > tolerance)
            return false;
    }
    return true;
}

bool gg_operator_equal(const gg_operator *a, const gg_operator *b)
{
    return gg_operator_near(a, b, 1e-3);
}

bool gg_operators_contain(const gg_operator *ops, size_t count, const gg_operator *op)
{
    for (size_t i = 0; i < count; i++)
        if (gg_operator_equal(&ops[i], op))
            return true;
    return false;
}

double gg_operators_misfit(const gg_operator *ops, size_t count, const gg_matrix *cell)
{
    const double length[3] = {gg_length(cell->row[0]), gg_length(cell->row[1]),
                              gg_length(cell->row[2])};
    double worst = 0;
    for (size_t n = 0; n < count; n++) {
        gg_matrix matrix = row_matrix(&ops[n]);
        gg_matrix image = gg_matrix_product(&matrix, cell);
        for (int i = 0; i < 3; i++) {
            for (int k = 0; k <= i; k++) {
                double change =
                    gg_dot(image.row[i], image.row[k]) - gg_dot(cell->row[i], cell->row[k]);
                worst = fmax(worst, fabs(change) / (length[i] * length[k]));
            }
        }
    }
    return worst;
}

int gg_unique_axis(const gg_matrix *cell)
{
    const double right = 0.03; /* degrees; an angle this close to 90 tells nothing */
    const gg_cell_parameters parameters = gg_cell_to_parameters(cell);
    const double *angle = parameters.angle;
    for (int k = 0; k < 3; k++)
        if (fabs(angle[k] - 90) >
            right + fmax(fabs(angle[(k + 1) % 3] - 90), fabs(angle[(k + 2) % 3] - 90)))
            return k;
    return -1;
}
