#include "crystal/rounded_images.h"

#include "kernels/geometry/scalar.h"

gg_rounding gg_rounding_in(const gg_matrix *cell)
{
    gg_rounding rounding = {*cell, gg_matrix_inverse(cell), INFINITY};
    const gg_matrix reciprocal = gg_matrix_transpose(&rounding.inverse);
    for (int k = 0; k < 3; k++)
        rounding.safe_radius = fmin(rounding.safe_radius, 0.5 / gg_length(reciprocal.row[k]));
    return rounding;
}

void gg_rounding_shift(const gg_rounding *rounding, const double point[3], const double centre[3],
                       double shift[3])
{
    gg_subtract(centre, point, shift);
    gg_transform(shift, &rounding->inverse, shift);
    for (int k = 0; k < 3; k++)
        shift[k] = gg_floor(shift[k] + 0.5);
    gg_transform(shift, &rounding->cell, shift);
}

/* For the offsets in the fractional box from `low` to `high` that round to the image `cells` away:
 * the most that their squared length grows by going to that image. The growth is linear in the
 * offset, so it is greatest at a corner. */
static double gain_by_image(const gg_rounding *rounding, const double low[3], const double high[3],
                            const double cells[3])
{
    double vector[3];
    gg_transform(cells, &rounding->cell, vector);
    double gain = gg_dot(vector, vector);
    for (int k = 0; k < 3; k++) {
        const double slope = -2 * gg_dot(rounding->cell.row[k], vector);
        gain += slope * (slope > 0 ? gg_min_f64(high[k], cells[k] + 0.5)
                                   : gg_max_f64(low[k], cells[k] - 0.5));
    }
    return gain;
}

double gg_radius_to_block(const gg_rounding *rounding, double (*corners)[3], size_t count,
                          const double centre[3])
{
    const double margin = 1e-9; /* for a centre that is rounded in its file */
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double max_squared = 0, max_gain = -INFINITY;
    for (size_t n = 0; n < count; n++) {
        double offset[3];
        gg_subtract(corners[n], centre, offset);
        max_squared = gg_max_f64(max_squared, gg_dot(offset, offset));
        gg_transform(offset, &rounding->inverse, offset);
        for (int k = 0; k < 3; k++) {
            low[k] = gg_min_f64(low[k], offset[k] - margin);
            high[k] = gg_max_f64(high[k], offset[k] + margin);
        }
    }
    for (int i = gg_floor(low[0] + 0.5); i <= gg_floor(high[0] + 0.5); i++)
        for (int j = gg_floor(low[1] + 0.5); j <= gg_floor(high[1] + 0.5); j++)
            for (int k = gg_floor(low[2] + 0.5); k <= gg_floor(high[2] + 0.5); k++)
                max_gain =
                    gg_max_f64(max_gain, gain_by_image(rounding, low, high, (double[]){i, j, k}));
    return sqrt(gg_max_f64(max_squared + max_gain, 0));
}
