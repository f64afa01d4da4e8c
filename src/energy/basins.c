#include "energy/basins.h"

#include <stdlib.h>

/* Crossings between the same two basins are one if they are this near, in steps squared. */
enum { SAME_CROSSING = 6 };

enum { UNKNOWN = -2, OVER_CEILING = -1 };

/* The next point in a direction. If the step leaves the cell, `cells` gains the shift. */
static int32_t neighbour(const gg_basins *basins, int32_t point, int direction, int8_t cells[3])
{
    const int axis = direction / 2, is_up = direction % 2, bits = 4 - 2 * axis;
    const int32_t stride = (is_up ? 1 : -1) * (1 << bits), brick = point / GG_BRICK_POINTS;
    if ((point >> bits & 3) != 3 * is_up)
        return point + stride;
    const gg_brick_links *links = basins->lattice->links;
    const int32_t next = is_up ? links[brick].next[axis] : basins->previous[brick][axis];
    for (int k = 0; k < 3; k++)
        cells[k] = (int8_t)(cells[k] +
                            (is_up ? links[brick].shift[axis][k] : -links[next].shift[axis][k]));
    return next * GG_BRICK_POINTS + point % GG_BRICK_POINTS - 3 * stride;
}

int32_t gg_next_point(const gg_basins *basins, int32_t point, int direction, int32_t place[3])
{
    place[direction / 2] += direction % 2 ? 1 : -1;
    return neighbour(basins, point, direction, (int8_t[3]){0});
}

void gg_place_of_point(const gg_basins *basins, int32_t point, int32_t place[3])
{
    for (int k = 0; k < 3; k++)
        place[k] = GG_BRICK_EDGE * basins->lattice->places[point / GG_BRICK_POINTS][k] +
                   (point >> (4 - 2 * k) & 3);
}

float gg_margin_at(const gg_basins *basins, int32_t point)
{
    const float *energies = basins->energies;
    float margin = 0.1f;
    for (int down = 0; down < GG_NO_DIRECTION; down += 2)
        margin += fabsf(energies[neighbour(basins, point, down, (int8_t[3]){0})] +
                        energies[neighbour(basins, point, down + 1, (int8_t[3]){0})] -
                        2 * energies[point]) /
                  2;
    return margin;
}

/* Of equal points, that with the lower number counts as lower. */
static bool is_lower(const gg_basins *basins, int32_t point, int32_t other)
{
    const float *energies = basins->energies;
    return energies[point] < energies[other] ||
           (energies[point] == energies[other] && point < other);
}

static uint8_t way_down(const gg_basins *basins, int32_t point)
{
    uint8_t best = GG_NO_DIRECTION;
    for (int32_t lowest = point, direction = 0; direction < GG_NO_DIRECTION; direction++) {
        const int32_t next = neighbour(basins, point, direction, (int8_t[3]){0});
        if (is_lower(basins, next, lowest)) {
            lowest = next;
            best = (uint8_t)direction;
        }
    }
    return best;
}

/* Descends to a point whose basin is known, and gives that basin to every point on the way. */
static void follow_down(gg_basins *basins, int32_t start)
{
    gg_descent *descents = basins->descents;
    int8_t cells[3] = {0}, gone[3] = {0};
    int32_t end = start;
    while (descents[end].basin == UNKNOWN)
        end = neighbour(basins, end, descents[end].direction, cells);
    for (int32_t point = start; point != end;) {
        descents[point].basin = descents[end].basin;
        for (int k = 0; k < 3; k++)
            descents[point].shift[k] = (int8_t)(descents[end].shift[k] + cells[k] - gone[k]);
        point = neighbour(basins, point, descents[point].direction, gone);
    }
}

static bool find_descents(gg_basins *basins, int32_t count, float ceiling)
{
    for (int32_t point = 0; point < count; point++) {
        gg_descent *descent = &basins->descents[point];
        descent->basin = basins->energies[point] < ceiling ? UNKNOWN : OVER_CEILING;
        if (descent->basin == OVER_CEILING ||
            (descent->direction = way_down(basins, point)) != GG_NO_DIRECTION)
            continue;
        int32_t *bottom = gg_array_room(&basins->bottoms, 1);
        if (!bottom)
            return false;
        *bottom = point;
        descent->basin = (int32_t)basins->bottoms.count++;
    }
    for (int32_t point = 0; point < count; point++)
        follow_down(basins, point);
    return true;
}

/* True if a detour through lower points leads round `top`, from its neighbour in `direction` to the
 * neighbour that it descends to. `top` is then on a slope, and not near a saddle. */
static bool is_bypassed(const gg_basins *basins, int32_t top, int direction)
{
    int8_t cells[3] = {0};
    const int descent = basins->descents[top].direction;
    if (descent / 2 != direction / 2)
        return is_lower(basins,
                        neighbour(basins, neighbour(basins, top, direction, cells), descent, cells),
                        top);
    for (int side = 0; side < GG_NO_DIRECTION; side++) {
        const int32_t beside = neighbour(basins, top, side, cells);
        if (side / 2 != descent / 2 && is_lower(basins, beside, top) &&
            is_lower(basins, neighbour(basins, beside, descent, cells), top) &&
            is_lower(basins, neighbour(basins, beside, direction, cells), top))
            return true;
    }
    return false;
}

/* Lists the steps from a point into other basins. Each is listed from one side only: the basin with
 * the lower number, or the earlier of two images of one basin. False without memory. */
static bool list_crossings(gg_basins *basins, int32_t point)
{
    const gg_descent *own = &basins->descents[point];
    for (uint8_t direction = 0; own->basin >= 0 && direction < GG_NO_DIRECTION; direction++) {
        gg_crossing crossing = {.direction = direction, .point = point};
        const int32_t next = neighbour(basins, point, direction, crossing.shift);
        const gg_descent *other = &basins->descents[next];
        int32_t order = other->basin - own->basin;
        for (int k = 0; k < 3; k++) {
            crossing.shift[k] = (int8_t)(crossing.shift[k] + other->shift[k] - own->shift[k]);
            order = order ? order : crossing.shift[k];
        }
        if (order <= 0 ||
            (is_lower(basins, next, point) ? is_bypassed(basins, point, direction)
                                           : is_bypassed(basins, next, direction ^ 1)))
            continue;
        crossing.basins[0] = own->basin;
        crossing.basins[1] = other->basin;
        crossing.energy = fmaxf(basins->energies[point], basins->energies[next]);
        for (int32_t on = point; basins->descents[on].direction != GG_NO_DIRECTION;)
            on = gg_next_point(basins, on, basins->descents[on].direction, crossing.place);
        for (int k = 0; k < 3; k++)
            crossing.place[k] = -crossing.place[k];
        gg_crossing *room = gg_array_room(&basins->crossings, 1);
        if (!room)
            return false;
        *room = crossing;
        basins->crossings.count++;
    }
    return true;
}

static int compare_ends(const gg_crossing *a, const gg_crossing *b)
{
    const int order = memcmp(a->basins, b->basins, sizeof a->basins);
    return order ? order : memcmp(a->shift, b->shift, sizeof a->shift);
}

static int by_ends_and_energy(const void *left, const void *right)
{
    const gg_crossing *a = left, *b = right;
    const int order = compare_ends(a, b);
    if (order || a->energy != b->energy)
        return order ? order : a->energy < b->energy ? -1 : 1;
    return a->point != b->point ? a->point - b->point : a->direction - b->direction;
}

static bool has_lower_neighbour(const gg_crossing *first, const gg_crossing *own)
{
    for (const gg_crossing *lower = own - 1; lower >= first; lower--) {
        int64_t square = 0;
        for (int k = 0; k < 3; k++)
            square +=
                (int64_t)(own->place[k] - lower->place[k]) * (own->place[k] - lower->place[k]);
        if (square <= SAME_CROSSING)
            return true;
    }
    return false;
}

/* Keeps the crossings that have no lower one nearby between the same basins, and sets their
 * margins. */
static void keep_lowest_crossings(gg_basins *basins)
{
    gg_crossing *crossings = basins->crossings.items;
    const size_t count = basins->crossings.count;
    if (count > 0)
        qsort(crossings, count, sizeof *crossings, by_ends_and_energy);
    for (size_t n = 0, first = 0; n < count; n++) {
        gg_crossing *crossing = &crossings[n];
        first = compare_ends(&crossings[first], crossing) ? n : first;
        if (n > first && has_lower_neighbour(&crossings[first], crossing))
            continue;
        const int32_t next =
            neighbour(basins, crossing->point, crossing->direction, (int8_t[3]){0});
        crossing->margin = fmaxf(gg_margin_at(basins, crossing->point), gg_margin_at(basins, next));
    }
    basins->crossings.count = 0;
    for (size_t n = 0; n < count; n++)
        if (crossings[n].margin > 0)
            crossings[basins->crossings.count++] = crossings[n];
}

bool gg_find_basins(gg_basins *basins, float ceiling)
{
    const gg_brick_lattice *lattice = basins->lattice;
    if (lattice->count > INT32_MAX / GG_BRICK_POINTS)
        return false;
    const int32_t count = (int32_t)lattice->count * GG_BRICK_POINTS;
    basins->bottoms.item_size = sizeof(int32_t);
    basins->crossings.item_size = sizeof(gg_crossing);
    basins->previous = calloc(lattice->count, sizeof *basins->previous);
    basins->descents = calloc((size_t)count, sizeof *basins->descents);
    if (!basins->previous || !basins->descents)
        return false;
    for (int32_t brick = 0; (size_t)brick < lattice->count; brick++)
        for (int axis = 0; axis < 3; axis++)
            basins->previous[lattice->links[brick].next[axis]][axis] = brick;
    if (!find_descents(basins, count, ceiling))
        return false;
    for (int32_t point = 0; point < count; point++)
        if (!list_crossings(basins, point) || gg_is_cancelled(basins->progress))
            return false;
    keep_lowest_crossings(basins);
    return true;
}

void gg_basins_free(gg_basins *basins)
{
    free(basins->previous);
    free(basins->descents);
    free(basins->bottoms.items);
    free(basins->crossings.items);
}
