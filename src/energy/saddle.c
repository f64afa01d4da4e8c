/* Each point of a path is minimised in the plane across the path, and a step is halved where it may
 * hide a higher point. The top is then a minimum across the path and a maximum along it: a
 * saddle. */
#include "energy/saddle.h"

#include "crystal/cell.h"

/* Å. A step is the distance between a path's points, and a move is one iteration of Newton's
 * method. No well or ridge is narrow enough to hide within the longest step. */
static const double LONGEST_STEP = 0.4, LONGEST_MOVE = 0.25, SHORTEST_MOVE = 1e-3;

/* Å from its centre, within which a list of atoms serves. */
#define LIST_REACH 1.5f

/* A descent ends when a move would gain less than this, in the sum's units. */
static const double LEAST_GAIN = 3e-4;

enum { MOST_MOVES = 200, MOST_HALVINGS = 14 };

typedef struct {
    gg_path_point point;
    gg_matrix hessian;
    double shifted; /* the energy without its jumps at the cut-off, which would stop a descent */
} taylor_expansion;

/* Adds the energy, gradient and Hessian from the atoms of one type. `slope` is U'(r) / r, and
 * `curvature` the derivative of that, again divided by r. */
static inline __attribute__((always_inline)) void
add_type(const gg_landscape *landscape, int32_t type, const float at[3], taylor_expansion *sum)
{
    const gg_atom_list *list = landscape->list;
    const gg_pair_terms *terms = &landscape->args->terms[type];
    const float c6 = -terms->attraction[landscape->guest],
                c8 = -terms->quantum_attraction[landscape->guest];
    const float c12 = terms->repulsion[landscape->guest],
                c14 = terms->quantum_repulsion[landscape->guest];
    const float limit = landscape->args->cutoff * landscape->args->cutoff, ax = at[0], ay = at[1],
                az = at[2];
    const int32_t first = type > 0 ? list->type_end[type - 1] : 0, end = list->type_end[type];
    const int32_t padded = first + ((end - first + 15) & -16);
    const float *xs = list->x, *ys = list->y, *zs = list->z;
    float count = 0, energy = 0, slopes = 0, gx = 0, gy = 0, gz = 0;
    float xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
#pragma omp simd reduction(+ : count, energy, slopes, gx, gy, gz, xx, yy, zz, xy, xz, yz)
    for (int32_t n = first; n < padded; n++) {
        const float x = ax - xs[n], y = ay - ys[n], z = az - zs[n], square = x * x + y * y + z * z;
        const float counts = ((square < limit) & (n < end)) ? 1.f : 0.f;
        const float second = counts / gg_max_f32(square, 0.01f), sixth = second * second * second;
        const float u6 = c6 * sixth, u8 = c8 * sixth * second;
        const float u12 = c12 * sixth * sixth, u14 = c14 * sixth * sixth * second;
        const float slope = -second * (6 * u6 + 8 * u8 + 12 * u12 + 14 * u14);
        const float curvature = second * second * (48 * u6 + 80 * u8 + 168 * u12 + 224 * u14);
        count += counts, energy += u6 + u8 + u12 + u14, slopes += slope;
        gx += slope * x, gy += slope * y, gz += slope * z;
        xx += curvature * x * x, yy += curvature * y * y, zz += curvature * z * z;
        xy += curvature * x * y, xz += curvature * x * z, yz += curvature * y * z;
    }
    const float sixth = 1 / (limit * limit * limit);
    sum->point.energy += energy - count * terms->shift[landscape->guest];
    sum->shifted += energy - count * sixth * (c6 + c8 / limit + sixth * (c12 + c14 / limit));
    const double rows[4][3] = {
        {xx + slopes, xy, xz}, {xy, yy + slopes, yz}, {xz, yz, zz + slopes}, {gx, gy, gz}};
    for (int k = 0; k < 3; k++)
        gg_add_scaled(sum->hessian.row[k], 1, rows[k], sum->hessian.row[k]);
    gg_add_scaled(sum->point.gradient, 1, rows[3], sum->point.gradient);
}

#define DEFINE_SUM(set, attributes, lanes)                                                         \
    __attribute__(attributes) static void set##_add_types(                                         \
        const gg_landscape *landscape, const float at[3], taylor_expansion *sum)                   \
    {                                                                                              \
        for (int32_t type = 0; type < landscape->args->type_count; type++)                         \
            add_type(landscape, type, at, sum);                                                    \
    }
#define LIST_SUM(set, attributes, lanes) set##_add_types,

GG_FOR_EACH_SIMD(DEFINE_SUM)

static void (*const ADD_TYPES[])(const gg_landscape *, const float *,
                                 taylor_expansion *) = {GG_FOR_EACH_SIMD(LIST_SUM)};

static void gather_around(gg_landscape *landscape, const double position[3])
{
    const gg_point_box box = {{{LIST_REACH, 0, 0}, {0, LIST_REACH, 0}, {0, 0, LIST_REACH}},
                              LIST_REACH};
    const gg_matrix to_steps = gg_matrix_inverse(&landscape->args->step);
    double index[3];
    gg_subtract(position, landscape->args->origin, index);
    gg_transform(index, &to_steps, index);
    gg_copy(position, landscape->centre);
    landscape->has_list =
        gg_gather_atoms(landscape->simd, landscape->args, index, &box, landscape->list);
    landscape->has_failed |= !landscape->has_list;
}

static taylor_expansion expand_at(gg_landscape *landscape, const double position[3])
{
    taylor_expansion sum = {.point.energy = landscape->args->tail[landscape->guest]};
    double at[3];
    gg_copy(position, sum.point.position);
    if (!landscape->has_list ||
        gg_distance_squared(position, landscape->centre) > LIST_REACH * LIST_REACH)
        gather_around(landscape, position);
    gg_subtract(position, landscape->centre, at);
    if (landscape->has_list && landscape->list->count > 0)
        ADD_TYPES[landscape->simd](landscape,
                                   (const float[]){(float)at[0], (float)at[1], (float)at[2]}, &sum);
    return sum;
}

static bool is_positive_definite(const gg_matrix *m)
{
    return m->row[0][0] > 0 && m->row[0][0] * m->row[1][1] > m->row[0][1] * m->row[1][0] &&
           gg_matrix_determinant(m) > 0;
}

/* A Newton step in the plane across the unit vector `normal`, or in any direction if that is 0. It
 * is damped, as by Levenberg and Marquardt, until it leads downhill and is at most `longest`. */
static void choose_move(const taylor_expansion *at, const double normal[3], double longest,
                        double move[3])
{
    gg_matrix across;
    double gradient[3];
    for (int k = 0; k < 9; k++)
        across.row[k / 3][k % 3] = (k / 3 == k % 3) - normal[k / 3] * normal[k % 3];
    const gg_matrix half = gg_matrix_product(&at->hessian, &across);
    const gg_matrix hessian = gg_matrix_product(&across, &half);
    gg_transform(at->point.gradient, &across, gradient);
    const double least = 1e-6 + 0.1 * gg_length(gradient) / longest;
    gg_copy((const double[3]){0}, move);
    for (int doublings = 0; doublings < 64; doublings++) {
        gg_matrix damped = hessian;
        for (int k = 0; k < 3; k++)
            damped.row[k][k] += ldexp(least, doublings);
        if (!is_positive_definite(&damped))
            continue;
        const gg_matrix inverse = gg_matrix_inverse(&damped);
        gg_transform(gradient, &inverse, move);
        gg_scale(move, -1);
        if (gg_length(move) <= longest)
            return;
    }
}

/* Goes downhill across `normal` for at most `reach` Å. It stops early once the energy is under
 * `low_enough`. */
static gg_path_point minimise(gg_landscape *landscape, const double start[3],
                              const double normal[3], double reach, double low_enough)
{
    taylor_expansion at = expand_at(landscape, start);
    double longest = LONGEST_MOVE, move[3], position[3];
    for (int n = 0;
         n < MOST_MOVES && fmin(reach, longest) > SHORTEST_MOVE && at.point.energy > low_enough;
         n++) {
        choose_move(&at, normal, fmin(reach, longest), move);
        const double length = gg_length(move);
        if (-gg_dot(move, at.point.gradient) < LEAST_GAIN)
            break;
        gg_add_scaled(at.point.position, 1, move, position);
        const taylor_expansion tried = expand_at(landscape, position);
        if (tried.shifted < at.shifted) {
            at = tried;
            reach -= length;
        } else {
            longest = length / 3;
        }
    }
    return at.point;
}

gg_path_point gg_descend(gg_landscape *landscape, const double start[3], double reach)
{
    return minimise(landscape, start, (const double[3]){0}, reach, -INFINITY);
}

/* Sets the unit vector from one point to the other, and returns their distance. */
static double find_direction(const gg_path_point *from, const gg_path_point *to, double unit[3])
{
    gg_subtract(to->position, from->position, unit);
    const double length = gg_length(unit);
    gg_scale(unit, length > 0 ? 1 / length : 0);
    return length;
}

typedef struct {
    gg_landscape *landscape;
    double top, tolerance;
} path_search;

/* Raises `top` to the highest energy between two points, by bisection. A maximum between them lies
 * under the tangents at both, which bounds it. */
static void search_step(path_search *search, const gg_path_point *from, const gg_path_point *to,
                        int halvings)
{
    double along[3], middle[3];
    const double length = find_direction(from, to, along);
    const double bound = fmin(from->energy + length * gg_dot(from->gradient, along),
                              to->energy - length * gg_dot(to->gradient, along));
    if (halvings == MOST_HALVINGS ||
        (length <= LONGEST_STEP && bound < search->top + search->tolerance))
        return;
    gg_add_scaled(from->position, length / 2, along, middle);
    const gg_path_point between =
        minimise(search->landscape, middle, along, 0.6 * length, search->top);
    search->top = fmax(search->top, between.energy);
    search_step(search, from, &between, halvings + 1);
    search_step(search, &between, to, halvings + 1);
}

double gg_top_of_path(gg_landscape *landscape, gg_path_point *points, size_t count,
                      double tolerance)
{
    path_search search = {landscape, fmax(points[0].energy, points[count - 1].energy), tolerance};
    for (size_t n = 1; n + 1 < count; n++) {
        double along[3];
        find_direction(&points[n - 1], &points[n + 1], along);
        points[n] = minimise(landscape, points[n].position, along, 1, search.top);
        search.top = fmax(search.top, points[n].energy);
    }
    for (size_t n = 1; n < count; n++)
        search_step(&search, &points[n - 1], &points[n], 0);
    return search.top;
}
