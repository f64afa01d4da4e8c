#include "energy/lattice.h"

#include <stdlib.h>

#include "base/machine.h"

enum { MOST_BRICKS = 1 << 28, LATTICE_BYTES_PER_BRICK = 40, ROTATIONS_TRIED = 400 };

/* Å. Bricks are listed by bins of this size, so that a run of them shares its atoms. */
static const double BIN_WIDTH = 6.4;

/* A way to tile the reduced cell with bricks. */
typedef struct {
    /* The rows of `counts` are the cell's vectors in whole bricks. Those of `edges` are a brick's,
     * in Å. */
    gg_matrix counts, edges;
    double bricks;
} tiling;

/* The rotation of a pseudo-random unit quaternion; a seed always gives the same. */
static gg_matrix random_rotation(uint64_t seed)
{
    double q[4], square = 0;
    for (int n = 0; n < 4; n++) {
        q[n] = (double)(gg_mix(4 * seed + (uint64_t)n + 1) >> 11) * 0x1p-52 - 1;
        square += q[n] * q[n];
    }
    const double w = q[0], x = q[1], y = q[2], z = q[3], s = 2 / square;
    return (gg_matrix){{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
}

static tiling tiling_of(const gg_matrix *cell, gg_matrix counts)
{
    tiling made = {counts, .bricks = fabs(rint(gg_matrix_determinant(&counts)))};
    if (made.bricks > 0) {
        const gg_matrix inverse = gg_matrix_inverse(&counts);
        made.edges = gg_matrix_product(&inverse, cell);
    }
    return made;
}

/* True if a brick's opposite faces are at most `edge` apart, and its edges are hardly longer and
 * nearly at right angles. */
static bool is_nearly_cubic(const tiling *tried, double edge)
{
    const gg_matrix inverse = gg_matrix_inverse(&tried->edges);
    const gg_matrix normals = gg_matrix_transpose(&inverse);
    for (int k = 0; k < 3; k++) {
        const double *own = tried->edges.row[k], *next = tried->edges.row[(k + 1) % 3];
        if (gg_length(normals.row[k]) * edge < 1 || gg_length(own) > 1.05 * edge ||
            fabs(gg_dot(own, next)) > 0.3 * gg_length(own) * gg_length(next))
            return false;
    }
    return true;
}

/* Tries rotated cubes, rounded so that they tile the cell. Rounding distorts them, the more so in a
 * small cell, so later tries use smaller cubes. If none fits, as in a cell thinner than a brick,
 * the bricks lie along the cell's own axes. */
static tiling choose_tiling(const gg_matrix *cell, double edge)
{
    gg_matrix counts = {{{0}}};
    for (int k = 0; k < 3; k++)
        counts.row[k][k] = ceil(gg_length(cell->row[k]) / edge);
    const tiling aligned = tiling_of(cell, counts);
    for (int n = 0; n < ROTATIONS_TRIED; n++) {
        const gg_matrix rotation = random_rotation((uint64_t)n);
        counts = gg_matrix_product(cell, &rotation);
        for (int k = 0; k < 9; k++)
            counts.row[k / 3][k % 3] =
                rint(counts.row[k / 3][k % 3] / edge * (1 + 0.25 * n / ROTATIONS_TRIED));
        const tiling tried = tiling_of(cell, counts);
        if (tried.bricks > 0 && is_nearly_cubic(&tried, edge))
            return tried;
    }
    return aligned;
}

/* The cell's periodicity in units of bricks, which tells which bricks are images of each other. */
typedef struct {
    gg_matrix counts, inverse;
    double nudge;           /* half the step between fractions; keeps them off the cell's faces */
    int64_t triangle[3][3]; /* `counts` as an upper triangular basis */
} brick_torus;

static brick_torus torus_of(const tiling *chosen)
{
    brick_torus torus = {
        chosen->counts, gg_matrix_inverse(&chosen->counts), 0.5 / chosen->bricks, {{0}}};
    int64_t(*rows)[3] = torus.triangle;
    for (int k = 0; k < 9; k++)
        rows[k / 3][k % 3] = (int64_t)chosen->counts.row[k / 3][k % 3];
    for (int column = 0; column < 3; column++) {
        for (int row = column + 1; row < 3; row++)
            while (rows[row][column] != 0) { /* Euclid's algorithm */
                const int64_t times = rows[column][column] / rows[row][column];
                for (int k = 0; k < 3; k++) {
                    const int64_t rest = rows[column][k] - times * rows[row][k];
                    rows[column][k] = rows[row][k];
                    rows[row][k] = rest;
                }
            }
        for (int k = 2; k >= 0 && rows[column][column] < 0; k--)
            rows[column][k] = -rows[column][k];
    }
    return torus;
}

/* A brick's slot: a number under the count of bricks, which it shares only with its periodic
 * images. */
static size_t slot_of(const brick_torus *torus, const int32_t place[3])
{
    int64_t rest[3] = {place[0], place[1], place[2]}, slot = 0;
    for (int row = 0; row < 3; row++) {
        const int64_t *period = torus->triangle[row];
        const int64_t times = rest[row] / period[row] - (rest[row] % period[row] < 0);
        for (int k = row; k < 3; k++)
            rest[k] -= times * period[k];
        slot = slot * period[row] + rest[row];
    }
    return (size_t)slot;
}

static void find_fraction(const brick_torus *torus, const int32_t place[3], double frac[3])
{
    gg_transform((const double[]){place[0], place[1], place[2]}, &torus->inverse, frac);
    for (int k = 0; k < 3; k++)
        frac[k] += torus->nudge;
}

/* Sets `place` to the image of a slot's brick that lies inside the cell, and returns its bin. */
static size_t place_slot(const brick_torus *torus, size_t slot, const int32_t bins[3],
                         int32_t place[3])
{
    double frac[3], cells[3];
    size_t bin = 0;
    for (int k = 2; k >= 0; k--) {
        place[k] = (int32_t)(slot % (size_t)torus->triangle[k][k]);
        slot /= (size_t)torus->triangle[k][k];
    }
    find_fraction(torus, place, frac);
    for (int k = 0; k < 3; k++) {
        cells[k] = gg_floor(frac[k]);
        bin = bin * (size_t)bins[k] + (size_t)((frac[k] - cells[k]) * bins[k]);
    }
    gg_transform(cells, &torus->counts, cells);
    for (int k = 0; k < 3; k++)
        place[k] -= (int32_t)cells[k];
    return bin;
}

static void link_bricks(gg_brick_lattice *lattice, const brick_torus *torus,
                        const int32_t *brick_in_slot)
{
    for (size_t n = 0; n < lattice->count; n++)
        for (int axis = 0; axis < 3; axis++) {
            int32_t place[3];
            double between[3];
            memcpy(place, lattice->places[n], sizeof place);
            place[axis]++;
            const int32_t next = lattice->links[n].next[axis] =
                brick_in_slot[slot_of(torus, place)];
            for (int k = 0; k < 3; k++)
                between[k] = place[k] - lattice->places[next][k];
            gg_transform(between, &torus->inverse, between);
            for (int k = 0; k < 3; k++)
                lattice->links[n].shift[axis][k] = (int8_t)gg_floor(between[k] + 0.5);
        }
}

/* Lists the bricks bin by bin, with a counting sort, and links them. False without memory. */
static bool list_bricks(gg_brick_lattice *lattice, const gg_matrix *cell, const tiling *chosen)
{
    const brick_torus torus = torus_of(chosen);
    int32_t bins[3], place[3];
    for (int k = 0; k < 3; k++)
        bins[k] = (int32_t)fmax(1, ceil(gg_length(cell->row[k]) / BIN_WIDTH - 0.2));
    const size_t bin_count = (size_t)bins[0] * (size_t)bins[1] * (size_t)bins[2];
    int32_t *starts = calloc(bin_count + 1, sizeof *starts);
    int32_t *brick_in_slot = calloc(lattice->count, sizeof *brick_in_slot);
    lattice->places = calloc(lattice->count, sizeof *lattice->places);
    lattice->links = calloc(lattice->count, sizeof *lattice->links);
    const bool has_memory = starts && brick_in_slot && lattice->places && lattice->links;
    if (has_memory) {
        for (size_t slot = 0; slot < lattice->count; slot++)
            starts[place_slot(&torus, slot, bins, place) + 1]++;
        for (size_t bin = 0; bin < bin_count; bin++)
            starts[bin + 1] += starts[bin];
        for (size_t slot = 0; slot < lattice->count; slot++) {
            brick_in_slot[slot] = starts[place_slot(&torus, slot, bins, place)]++;
            memcpy(lattice->places[brick_in_slot[slot]], place, sizeof place);
        }
        link_bricks(lattice, &torus, brick_in_slot);
    }
    free(starts);
    free(brick_in_slot);
    return has_memory;
}

gridgen_status gg_brick_lattice_build(gg_brick_lattice *lattice, const gg_matrix *cell,
                                      double spacing, double bytes_per_brick, gridgen_error *err)
{
    const gg_matrix reduced = gg_cell_reduce(cell);
    const tiling chosen = choose_tiling(&reduced, GG_BRICK_EDGE * spacing);
    const double bytes = chosen.bricks * (bytes_per_brick + LATTICE_BYTES_PER_BRICK);
    *lattice = (gg_brick_lattice){.step = chosen.edges};
    if (chosen.bricks > MOST_BRICKS || !gg_machine_has_memory(bytes)) {
        gg_error_set(err, "the averages over %.4g Å³ need %.1f GiB of memory; use a smaller cell",
                     gg_cell_volume(cell), bytes / (1 << 30));
        return GRIDGEN_OUT_OF_MEMORY;
    }
    lattice->count = (size_t)chosen.bricks;
    for (int k = 0; k < 3; k++)
        gg_scale(lattice->step.row[k], 1.0 / GG_BRICK_EDGE);
    /* Off the origin, where a centre of symmetry would make pairs of points alike. */
    gg_transform((const double[]){0.1374, 0.3117, 0.2236}, &lattice->step, lattice->origin);
    return list_bricks(lattice, &reduced, &chosen) ? GRIDGEN_OK : gg_out_of_memory(err);
}

void gg_brick_lattice_free(gg_brick_lattice *lattice)
{
    free(lattice->places);
    free(lattice->links);
}

gg_brick gg_brick_of_key(const gg_brick_lattice *lattice, uint64_t key, int32_t level)
{
    gg_brick brick = {.level = level};
    for (int k = 0; k < 3; k++) {
        int32_t place = lattice->places[key >> 3 * level][k];
        for (int32_t below = level - 1; below >= 0; below--)
            place = 2 * place + (int32_t)(key >> (3 * below + 2 - k) & 1);
        brick.first[k] = place * GG_BRICK_EDGE;
    }
    return brick;
}

void gg_lattice_position(const gg_brick_lattice *lattice, const double place[3], double position[3])
{
    gg_transform(place, &lattice->step, position);
    gg_add_scaled(position, 1, lattice->origin, position);
}

uint64_t gg_mask_of_child(uint64_t mask, int octant)
{
    uint64_t child = 0;
    if (mask == GG_EVERY_POINT)
        return mask;
    for (int voxel = 0; voxel < 8; voxel++)
        if (mask >> (gg_octant_start(octant) + gg_octant_start(voxel) / 2) & 1)
            child |= gg_octant_mask(voxel);
    return child;
}
