/* Atoms of one type differ only in their distances. So the powers of those are summed by type, and
 * each guest then costs two multiplications for a whole type. */
#include "energy/cpu_sums.h"

#include "kernels/geometry/energy/brick_nodes.h"

enum { ROWS = 4, MOST_LANES = 16, SHEET = GG_TILE_EDGE * GG_TILE_EDGE };

/* The r⁶ of an atom beyond the cut-off. It adds nothing, and its square still fits a float. */
static const float FAR_SIXTH = 1e18f;

GG_SIMD_LOOP float squared(float x)
{
    return x * x;
}

/* The positions of a brick's or tile's points, in Å. Vectors run across a sheet, which the last two
 * axes span. The first axis lies along z, so all sheets share x and y. */
typedef struct {
    alignas(64) float x[SHEET];
    float y[SHEET], z[GG_TILE_POINTS];
} point_cube;

/* Sums over atoms of 1/r⁶, 1/r¹², 1, 1/r⁸ and 1/r¹⁴, for the points that fit in registers. */
typedef struct {
    float sixth[ROWS][MOST_LANES], twelfth[ROWS][MOST_LANES], count[ROWS][MOST_LANES];
    float eighth[ROWS][MOST_LANES], fourteenth[ROWS][MOST_LANES];
} power_sums;

/* What a loop does. UNCUT sums 1/r⁶ and 1/r¹², CUT also tests the cut-off, COUNTED also counts the
 * atoms for the shift, and QUANTUM also sums 1/r⁸ and 1/r¹⁴. */
enum { UNCUT, CUT, COUNTED, QUANTUM };

/* These are constants at every call, so each combination is compiled as a loop of its own. */
typedef struct {
    int edge, lanes, sums_kept;
} loop_form;

/* `places` are in steps from the centre. */
GG_SIMD_LOOP void lay_out_cube(const gg_matrix *step, double scale, const float *places, int edge,
                               const float offset[3], point_cube *cube)
{
    float *const axes[3] = {cube->x, cube->y, cube->z};
    for (int axis = 0; axis < 3; axis++) {
        const float b = (float)(step->row[1][axis] * scale);
        const float c = (float)(step->row[2][axis] * scale);
        for (int j = 0; j < edge; j++)
            for (int k = 0; k < edge; k++)
                axes[axis][j * edge + k] = offset[axis] + places[j] * b + places[k] * c;
    }
    for (int i = edge - 1; i >= 0; i--)
        for (int n = 0; n < edge * edge; n++)
            cube->z[i * edge * edge + n] =
                cube->z[n] + places[i] * (float)(step->row[0][2] * scale);
}

/* Division costs most, so two atoms share one: 1/a + 1/b is (a + b) / ab, and 1/a² + 1/b² is its
 * square less 2 / ab. */
GG_SIMD_LOOP void add_two(float first, float second, float limit, int sums_kept, int row, int lane,
                          power_sums *sums)
{
    const float a = sums_kept == UNCUT || first < limit ? first * first * first : FAR_SIXTH;
    const float b = sums_kept == UNCUT || second < limit ? second * second * second : FAR_SIXTH;
    const float inverse = 1 / (a * b), sum = (a + b) * inverse;
    sums->sixth[row][lane] += sum;
    sums->twelfth[row][lane] = sums->twelfth[row][lane] + sum * sum + inverse * -2.f;
    if (sums_kept == COUNTED)
        sums->count[row][lane] += (first < limit ? 1.f : 0.f) + (second < limit ? 1.f : 0.f);
}

GG_SIMD_LOOP void add_quantum(float square, float limit, int row, int lane, power_sums *sums)
{
    const float second = square < limit ? 1 / square : 0, sixth = second * second * second;
    sums->sixth[row][lane] += sixth;
    sums->twelfth[row][lane] += sixth * sixth;
    sums->count[row][lane] += square < limit ? 1.f : 0.f;
    sums->eighth[row][lane] += sixth * second;
    sums->fourteenth[row][lane] += sixth * sixth * second;
}

/* For a vector of points from `first` on, and the rows above it. */
GG_SIMD_LOOP void sum_powers(const point_cube *cube, loop_form form, int first,
                             const gg_atom_list *list, const int32_t *picked, int32_t count,
                             float limit, power_sums *sums)
{
    const int sheet = form.edge * form.edge;
    const float *x = &cube->x[first % sheet], *y = &cube->y[first % sheet], *z = &cube->z[first];
    for (int32_t n = 0; n < count; n += 2) {
        const int32_t a = picked[n], b = picked[n + 1];
        const float ax = list->x[a], ay = list->y[a], az = list->z[a];
        const float bx = list->x[b], by = list->y[b], bz = list->z[b];
#pragma omp simd
        for (int lane = 0; lane < form.lanes; lane++) {
            const float flat_a = squared(ax - x[lane]) + (squared(ay - y[lane]) + GG_LEAST_SQUARE);
            const float flat_b = squared(bx - x[lane]) + (squared(by - y[lane]) + GG_LEAST_SQUARE);
#pragma GCC unroll 4
            for (int row = 0; row < ROWS; row++) {
                const float to_a = flat_a + squared(az - z[row * sheet + lane]);
                const float to_b = flat_b + squared(bz - z[row * sheet + lane]);
                if (form.sums_kept == QUANTUM) {
                    add_quantum(to_a, limit, row, lane, sums);
                    add_quantum(to_b, limit, row, lane, sums);
                } else {
                    add_two(to_a, to_b, limit, form.sums_kept, row, lane, sums);
                }
            }
        }
    }
}

GG_SIMD_LOOP void add_energies(const power_sums *sums, loop_form form, const gg_pair_terms *terms,
                               int g, int32_t count, float *restrict values)
{
    const float huge = 1e25f; /* keeps an infinite sum from making NaN of a term that is 0 */
    const float repulsion = terms->repulsion[g], attraction = terms->attraction[g];
    const float shift = terms->shift[g];
#pragma GCC unroll 4
    for (int row = 0; row < ROWS; row++) {
#pragma omp simd
        for (int lane = 0; lane < form.lanes; lane++) {
            float energy =
                repulsion * gg_min_f32(sums->twelfth[row][lane], huge) -
                attraction * sums->sixth[row][lane] -
                shift * (form.sums_kept >= COUNTED ? sums->count[row][lane] : (float)count);
            if (form.sums_kept == QUANTUM)
                energy +=
                    terms->quantum_repulsion[g] * gg_min_f32(sums->fourteenth[row][lane], huge) -
                    terms->quantum_attraction[g] * sums->eighth[row][lane];
            values[row * form.edge * form.edge + lane] += energy;
        }
    }
}

/* Adds `count` picked atoms of one type to each guest's values. */
GG_SIMD_LOOP void add_type(const gg_energy_args *args, const point_cube *cube, loop_form form,
                           const gg_atom_list *list, int32_t *picked, int32_t count,
                           const gg_pair_terms *terms, float *values)
{
    const int sheet = form.edge * form.edge, points = form.edge * sheet;
    const int32_t next = picked[count];
    picked[count] = list->count; /* the dummy atom pads an odd count */
    for (int rows = 0; rows < points; rows += ROWS * sheet)
        for (int first = rows; first < rows + sheet; first += form.lanes) {
            power_sums sums;
#pragma GCC unroll 4
            for (int row = 0; row < ROWS; row++) {
#pragma omp simd
                for (int lane = 0; lane < form.lanes; lane++)
                    sums.sixth[row][lane] = sums.twelfth[row][lane] = sums.count[row][lane] =
                        sums.eighth[row][lane] = sums.fourteenth[row][lane] = 0;
            }
            sum_powers(cube, form, first, list, picked, count, squared(args->cutoff), &sums);
            for (int g = 0; g < args->guest_count; g++)
                add_energies(&sums, form, terms, g, count, &values[g * points + first]);
        }
    picked[count] = next;
}

/* How many of the sorted `picked` are under `end`. */
static int32_t count_before(const int32_t *picked, int32_t count, int32_t end)
{
    int32_t low = 0;
    for (; count > 1; count -= count / 2)
        low += picked[low + count / 2 - 1] < end ? count / 2 : 0;
    return low + (count == 1 && picked[low] < end);
}

/* Adds the `count` picked atoms of a zone, type by type. */
GG_SIMD_LOOP void add_zone(const gg_energy_args *args, const point_cube *cube, int edge, int lanes,
                           const gg_atom_list *list, int zone, int32_t count, float *values)
{
    int32_t *picked = list->picked[zone];
    for (int32_t type = 0, taken; count > 0; type++, picked += taken, count -= taken) {
        const gg_pair_terms *terms = &args->terms[type];
        if ((taken = count_before(picked, count, list->type_end[type])) == 0)
            continue;
        if (args->is_quantum)
            add_type(args, cube, (loop_form){edge, lanes, QUANTUM}, list, picked, taken, terms,
                     values);
        else if (zone != GG_AT_EDGE)
            add_type(args, cube, (loop_form){edge, lanes, UNCUT}, list, picked, taken, terms,
                     values);
        else if (args->is_shifted)
            add_type(args, cube, (loop_form){edge, lanes, COUNTED}, list, picked, taken, terms,
                     values);
        else
            add_type(args, cube, (loop_form){edge, lanes, CUT}, list, picked, taken, terms, values);
    }
}

GG_SIMD_LOOP void start_values(const gg_energy_args *args, int points, float *values)
{
    for (int g = 0; g < args->guest_count; g++)
        for (int n = 0; n < points; n++)
            values[g * points + n] = args->tail[g];
}

GG_SIMD_LOOP bool is_all_above(const float *values, int count, float ceiling)
{
    int32_t below = 0;
    for (int n = 0; n < count; n++)
        below |= values[n] < ceiling;
    return !below;
}

GG_SIMD_LOOP void cap_values(float *values, int count)
{
    for (int n = 0; n < count; n++)
        values[n] = gg_capped(values[n]);
}

static float NODE_SHARES[GG_BRICK_NODES][GG_BRICK_POINTS];

__attribute__((constructor)) static void list_node_shares(void)
{
    for (int node = 0; node < GG_BRICK_NODES; node++)
        for (int point = 0; point < GG_BRICK_POINTS; point++)
            NODE_SHARES[node][point] = gg_node_share(node, point);
}

typedef struct {
    alignas(64) float place[3][GG_NODE_LANES];
    float energies[GG_PASS_GUESTS][GG_NODE_LANES];
} brick_nodes;

GG_SIMD_LOOP void add_type_to_nodes(const gg_energy_args *args, const gg_atom_list *list,
                                    int32_t *picked, int32_t count, const gg_pair_terms *terms,
                                    brick_nodes *nodes)
{
    const float *x = nodes->place[0], *y = nodes->place[1], *z = nodes->place[2];
    const int32_t next = picked[count];
    power_sums sums;
    picked[count] = list->count;
    for (int lane = 0; lane < GG_NODE_LANES; lane++)
        sums.sixth[0][lane] = sums.twelfth[0][lane] = 0;
    for (int32_t n = 0; n < count; n += 2) {
        const int32_t a = picked[n], b = picked[n + 1];
        const float ax = list->x[a], ay = list->y[a], az = list->z[a];
        const float bx = list->x[b], by = list->y[b], bz = list->z[b];
#pragma omp simd
        for (int lane = 0; lane < GG_NODE_LANES; lane++)
            add_two(squared(ax - x[lane]) + squared(ay - y[lane]) + squared(az - z[lane]),
                    squared(bx - x[lane]) + squared(by - y[lane]) + squared(bz - z[lane]), 0, UNCUT,
                    0, lane, &sums);
    }
    picked[count] = next;
    for (int g = 0; g < args->guest_count; g++) {
        const float repulsion = terms->repulsion[g], attraction = terms->attraction[g];
        const float shift = terms->shift[g] * (float)count;
#pragma omp simd
        for (int lane = 0; lane < GG_NODE_LANES; lane++)
            nodes->energies[g][lane] +=
                repulsion * sums.twelfth[0][lane] - attraction * sums.sixth[0][lane] - shift;
    }
}

/* Adds the atoms of the zone GG_INSIDE, as brick_nodes.h describes. */
GG_SIMD_LOOP void add_through_nodes(const gg_energy_args *args, const gg_atom_list *list,
                                    int32_t count, const float offset[3], int32_t level,
                                    float *restrict values)
{
    brick_nodes nodes = {0};
    for (int axis = 0; axis < 3; axis++) {
        float step[3];
        for (int k = 0; k < 3; k++)
            step[k] = (float)(args->step.row[k][axis] * gg_level_scale(level));
#pragma GCC unroll 16
        for (int node = 0; node < GG_NODE_LANES; node++)
            nodes.place[axis][node] = offset[axis] + gg_node_place(node, 0) * step[0] +
                                      gg_node_place(node, 1) * step[1] +
                                      gg_node_place(node, 2) * step[2];
    }
    int32_t *picked = list->picked[GG_INSIDE];
    for (int32_t type = 0, taken; count > 0; type++, picked += taken, count -= taken)
        if ((taken = count_before(picked, count, list->type_end[type])) > 0)
            add_type_to_nodes(args, list, picked, taken, &args->terms[type], &nodes);
    for (int g = 0; g < args->guest_count; g++)
        for (int node = 0; node < GG_BRICK_NODES; node++)
            for (int point = 0; point < GG_BRICK_POINTS; point++)
                values[g * GG_BRICK_POINTS + point] +=
                    NODE_SHARES[node][point] * nodes.energies[g][node];
}

/* Their atoms are summed at every point; those of GG_INSIDE are interpolated. */
static const int EXACT_ZONES[] = {GG_NEAR, GG_AT_EDGE};

GG_SIMD_LOOP void sum_brick(const gg_energy_args *args, gg_atom_list *list, const float offset[3],
                            int32_t level, float ceiling, float *values, int lanes)
{
    static const float PLACES[] = {-1.5f, -0.5f, 0.5f, 1.5f};
    const int value_count = args->guest_count * GG_BRICK_POINTS;
    const gg_point_box box = gg_brick_box(&args->step, level);
    int32_t counts[GG_OUTSIDE];
    point_cube cube;
    lay_out_cube(&args->step, gg_level_scale(level), PLACES, GG_BRICK_EDGE, offset, &cube);
    gg_pick_atoms(list, (float *[]){list->x, list->y, list->z}, list->count, offset, &box,
                  gg_brick_near(args, level), args->cutoff, false, counts);
    start_values(args, GG_BRICK_POINTS, values);
    bool is_buried = false;
    for (size_t n = 0; n < GG_COUNT(EXACT_ZONES) && !is_buried; n++) {
        const int zone = EXACT_ZONES[n];
        add_zone(args, &cube, GG_BRICK_EDGE, lanes, list, zone, counts[zone], values);
        is_buried = is_all_above(values, value_count, ceiling);
    }
    if (!is_buried)
        add_through_nodes(args, list, counts[GG_INSIDE], offset, level, values);
    cap_values(values, value_count);
}

/* Interpolates from a tile's nodes to its points, along one axis at a time from the last. */
GG_SIMD_LOOP void add_interpolated(const gg_tile_shape *shape, const float *nodes,
                                   float *restrict values)
{
    enum { N = GG_TILE_NODES, E = GG_TILE_EDGE };
    float rows[N * N][E] = {{0}}, sheets[N][SHEET] = {{0}};
    for (int row = 0; row < N * N; row++)
        for (int node = 0; node < N; node++)
            for (int k = 0; k < E; k++)
                rows[row][k] += shape->shares[k][node] * nodes[row * N + node];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < E; j++)
            for (int node = 0; node < N; node++)
                for (int k = 0; k < E; k++)
                    sheets[i][j * E + k] += shape->shares[j][node] * rows[i * N + node][k];
    for (int i = 0; i < E; i++)
        for (int node = 0; node < N; node++)
            for (int lane = 0; lane < SHEET; lane++)
                values[i * SHEET + lane] += shape->shares[i][node] * sheets[node][lane];
}

GG_SIMD_LOOP void sum_tile(const gg_energy_args *args, gg_atom_list *list, const float offset[3],
                           const gg_tile_shape *shape, float *values, int lanes)
{
    static const float PLACES[] = {-3.5f, -2.5f, -1.5f, -0.5f, 0.5f, 1.5f, 2.5f, 3.5f};
    const int value_count = args->guest_count * GG_TILE_POINTS;
    int32_t counts[GG_OUTSIDE];
    point_cube cube;
    lay_out_cube(&args->step, 1, PLACES, GG_TILE_EDGE, offset, &cube);
    gg_pick_atoms(list, (float *[]){list->x, list->y, list->z}, list->count, offset, &shape->box,
                  shape->near, args->cutoff, false, counts);
    start_values(args, GG_TILE_POINTS, values);
    bool is_buried = false;
    for (size_t n = 0; n < GG_COUNT(EXACT_ZONES) && !is_buried; n++) {
        const int zone = EXACT_ZONES[n];
        add_zone(args, &cube, GG_TILE_EDGE, lanes, list, zone, counts[zone], values);
        is_buried = is_all_above(values, value_count, GG_SURELY_CAPPED);
    }
    if (!is_buried && counts[GG_INSIDE] > 0) {
        float nodes[GG_PASS_GUESTS * GG_BRICK_POINTS] = {0};
        lay_out_cube(&args->step, 1, shape->nodes, GG_TILE_NODES, offset, &cube);
        add_zone(args, &cube, GG_TILE_NODES, lanes, list, GG_INSIDE, counts[GG_INSIDE], nodes);
        for (int g = 0; g < args->guest_count; g++)
            add_interpolated(shape, &nodes[g * GG_BRICK_POINTS], &values[g * GG_TILE_POINTS]);
    }
    cap_values(values, value_count);
}

#define DEFINE_LOOPS(set, attributes, lanes)                                                       \
    __attribute__(attributes) static void set##_sum_brick(                                         \
        const gg_energy_args *args, gg_atom_list *list, const float offset[3], int32_t level,      \
        float ceiling, float *values)                                                              \
    {                                                                                              \
        sum_brick(args, list, offset, level, ceiling, values, lanes);                              \
    }                                                                                              \
    __attribute__(attributes) static void set##_sum_tile(                                          \
        const gg_energy_args *args, gg_atom_list *list, const float offset[3],                     \
        const gg_tile_shape *shape, float *values)                                                 \
    {                                                                                              \
        sum_tile(args, list, offset, shape, values, lanes);                                        \
    }
#define LIST_LOOPS(set, attributes, lanes) {set##_sum_brick, set##_sum_tile},

GG_FOR_EACH_SIMD(DEFINE_LOOPS)

const gg_energy_loops gg_energy_loop_sets[GG_SIMD_COUNT] = {GG_FOR_EACH_SIMD(LIST_LOOPS)};
