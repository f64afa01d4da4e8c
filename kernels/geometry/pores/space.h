/* The space that pore analysis works in: an octree of tiles over the reduced cell, each listing the
 * atoms that can be nearest somewhere in it.
 *
 * In this folder lengths are in Å, and d is the signed distance to the nearest atom's surface. The
 * clearance of a point is d there. A position "as seen from" a point is the offset from that point.
 * A point is free for a probe if d exceeds the probe's radius. docs/pores.md outlines the
 * method. */
#ifndef GG_KERNELS_GEOMETRY_PORES_SPACE_H
#define GG_KERNELS_GEOMETRY_PORES_SPACE_H

#include "kernels/geometry/cell_list.h"
#include "kernels/geometry/scalar.h"

/* A tile's list is valid in the padded tile, which is larger by this factor, so that an ascent can
 * step across the tile's faces. */
#define GG_TILE_PADDING 1.1

/* Added to a divisor that may be 0. It is too small to change any other divisor. */
#define GG_TINY 1e-300

typedef struct {
    alignas(16) double centre[3];
    double radius;
} gg_sphere_f64;

GG_ASSERT_SIZE(gg_sphere_f64, 32);
GG_ASSERT_OFFSET(gg_sphere_f64, radius, 24);

/* A periodic image of an atom: the atom's number times GG_SHIFTS, plus the number of a lattice
 * shift of -3 to 4 cells along each axis. */
typedef uint32_t gg_image;
enum { GG_SHIFTS = 512, GG_MIN_SHIFT = -3 };

/* The roles of a tile. Its children inherit the first two, so a search down the octree can stop at
 * the first tile that has one. */
enum {
    GG_TILE_SAMPLED = 1,   /* small enough to measure volumes and areas in */
    GG_TILE_ASCENDED = 2,  /* lists few enough atoms for the steps of an ascent */
    GG_TILE_MEASURED = 4,  /* sampled, unlike its parent; such tiles fill the cell once */
    GG_TILE_SEARCHED = 8,  /* its windows are sought in it */
    GG_TILE_DEFERRED = 16, /* its windows are left to its children */
};

typedef struct {
    alignas(16) double centre[3]; /* fractional */
    double half[3];               /* fractional half-edges */
    double radius;                /* from the centre to the farthest corner */
    double clearance;             /* d at the centre */
    int64_t first;                /* where its list starts in gg_pore_space.images */
    int32_t count;                /* of atoms in its list */
    int32_t child;                /* the number of its first child; the others follow */
    int32_t split;                /* bit k: halved along axis k */
    int32_t roles;
} gg_tile;

GG_ASSERT_SIZE(gg_tile, 96);
GG_ASSERT_OFFSET(gg_tile, radius, 48);
GG_ASSERT_OFFSET(gg_tile, first, 64);
GG_ASSERT_OFFSET(gg_tile, roles, 84);

/* The roots of the octree come first among the tiles. They are the bins of the cell list, in the
 * same order. All the arrays are borrowed. */
typedef struct {
    gg_lattice lattice;
    double rounding;             /* a difference in d below this is noise */
    const int32_t *bin_start;    /* as gg_bin_table.start */
    const gg_sphere_f64 *atoms;  /* bin by bin; none lies inside another */
    const gg_sphere_f64 *shifts; /* GG_SHIFTS lattice vectors; radius 0 */
    const gg_tile *tiles;
    const gg_image *images; /* the tiles' lists */
} gg_pore_space;

GG_ASSERT_SIZE(gg_pore_space, 272);
GG_ASSERT_OFFSET(gg_pore_space, rounding, 224);
GG_ASSERT_OFFSET(gg_pore_space, images, 264);

GG_SHARED gg_image gg_image_of(int32_t atom, const int32_t shift[3])
{
    gg_image image = (gg_image)atom;
    for (int k = 0; k < 3; k++)
        image = image * 8 + (gg_image)(shift[k] - GG_MIN_SHIFT);
    return image;
}

/* The image's sphere, as seen from `origin`. */
GG_SHARED gg_sphere_f64 gg_image_from(const gg_pore_space *space, gg_image image,
                                      const double origin[3])
{
    gg_sphere_f64 sphere = space->atoms[image / GG_SHIFTS];
    gg_add_scaled(sphere.centre, 1, space->shifts[image % GG_SHIFTS].centre, sphere.centre);
    gg_subtract(sphere.centre, origin, sphere.centre);
    return sphere;
}

/* Atom n of the tile's list, as seen from `origin`. */
GG_SHARED gg_sphere_f64 gg_tile_atom(const gg_pore_space *space, const gg_tile *tile, int32_t n,
                                     const double origin[3])
{
    return gg_image_from(space, space->images[tile->first + n], origin);
}

/* A tile in Cartesian terms. */
typedef struct {
    double centre[3];
    gg_matrix edge; /* half-edges */
} gg_box;

/* `padding` is 1 for the tile itself, or GG_TILE_PADDING. */
GG_SHARED gg_box gg_tile_box(const gg_pore_space *space, const gg_tile *tile, double padding)
{
    gg_box box;
    gg_transform(tile->centre, &space->lattice.cell, box.centre);
    box.edge = space->lattice.cell;
    for (int k = 0; k < 3; k++)
        gg_scale(box.edge.row[k], tile->half[k] * padding);
    return box;
}

/* From the box's centre to its farthest corner. */
GG_SHARED double gg_box_radius(const gg_box *box)
{
    double longest = 0;
    for (int signs = 0; signs < 4; signs++) {
        double corner[3] = {signs & 1 ? 1.0 : -1.0, signs & 2 ? 1.0 : -1.0, 1};
        gg_transform(corner, &box->edge, corner);
        longest = gg_max_f64(longest, gg_dot(corner, corner));
    }
    return sqrt(longest);
}

/* The most that v . x changes between the box's centre and a corner. */
GG_SHARED double gg_box_reach(const gg_box *box, const double v[3])
{
    return fabs(gg_dot(v, box->edge.row[0])) + fabs(gg_dot(v, box->edge.row[1])) +
           fabs(gg_dot(v, box->edge.row[2]));
}

/* False only if the sphere misses the box. `centre` is as seen from the box's centre. */
GG_SHARED bool gg_may_reach(const gg_box *box, const double centre[3], double radius)
{
    double squared = gg_dot(centre, centre), gap = squared - gg_box_reach(box, centre);
    return gap * fabs(gap) <= radius * radius * squared;
}

GG_SHARED int gg_child_count(const gg_tile *tile)
{
    return tile->split ? 1 << ((tile->split & 1) + (tile->split >> 1 & 1) + (tile->split >> 2)) : 0;
}

/* A point that has been wrapped into the reduced cell, and a tile that holds it. */
typedef struct {
    const gg_tile *tile;
    double frac[3], point[3];
} gg_location;

/* The largest tile around `point` that has `role`: GG_TILE_SAMPLED or GG_TILE_ASCENDED. */
GG_SHARED gg_location gg_locate(const gg_pore_space *space, const double point[3], int32_t role)
{
    const gg_lattice *lattice = &space->lattice;
    gg_location location;
    int32_t root = 0;
    gg_transform(point, &lattice->inverse, location.frac);
    for (int k = 0; k < 3; k++) {
        location.frac[k] -= gg_floor(location.frac[k]);
        int32_t bin = (int32_t)(location.frac[k] * lattice->bins[k]);
        root = root * lattice->bins[k] + (bin < lattice->bins[k] ? bin : bin - 1);
    }
    gg_transform(location.frac, &lattice->cell, location.point);

    const gg_tile *tile = &space->tiles[root];
    while (!(tile->roles & role)) {
        int32_t child = 0;
        for (int k = 2; k >= 0; k--)
            if (tile->split >> k & 1)
                child = 2 * child + (location.frac[k] >= tile->centre[k]);
        tile = &space->tiles[tile->child + child];
    }
    location.tile = tile;
    return location;
}

/* d at a point of the padded tile. */
GG_SHARED double gg_signed_distance(const gg_pore_space *space, const gg_tile *tile,
                                    const double point[3])
{
    double clearance = INFINITY;
    for (int32_t n = 0; n < tile->count; n++) {
        gg_sphere_f64 atom = gg_tile_atom(space, tile, n, point);
        clearance = gg_min_f64(clearance, gg_length(atom.centre) - atom.radius);
    }
    return clearance;
}

/* The number in the list of the atom whose surface is nearest to a point. */
GG_SHARED int32_t gg_nearest_among(const gg_pore_space *space, const gg_image *list, int32_t count,
                                   const double point[3])
{
    int32_t nearest = 0;
    double min_clearance = INFINITY;
    for (int32_t n = 0; n < count; n++) {
        gg_sphere_f64 atom = gg_image_from(space, list[n], point);
        double clearance = gg_length(atom.centre) - atom.radius;
        nearest = clearance < min_clearance ? n : nearest;
        min_clearance = gg_min_f64(clearance, min_clearance);
    }
    return nearest;
}

/* The same among a tile's atoms, for a point of that tile. */
GG_SHARED int32_t gg_nearest_listed(const gg_pore_space *space, const gg_tile *tile,
                                    const double point[3])
{
    return gg_nearest_among(space, space->images + tile->first, tile->count, point);
}

/* Finds a point that is equally far from several atoms' surfaces. Their equations, less the first
 * atom's, put it at base + r * drift from the first atom's centre, where r is its distance from
 * that centre. So r solves |base + r * drift| = r. Returns the lesser root, which is the one that
 * can lie among the atoms, or -1 if there is none. */
GG_SHARED double gg_solve_equidistant(const double base[3], const double drift[3])
{
    const double linear = gg_dot(base, drift), constant = gg_dot(base, base);
    const double discriminant = linear * linear - (gg_dot(drift, drift) - 1) * constant;
    return discriminant >= 0 && sqrt(discriminant) > linear
               ? constant / (sqrt(discriminant) - linear)
               : -1;
}

/* The shortest Cartesian vector that equals the fractional `offset` up to a lattice vector. */
GG_SHARED void gg_shortest_image(const gg_lattice *lattice, const double offset[3], double out[3])
{
    const double slack = 1e-9; /* keeps an image that rounding puts just beyond the Voronoi cell */
    int32_t first[3], last[3];
    for (int k = 0; k < 3; k++) {
        first[k] = -gg_floor(lattice->voronoi_extent[k] + slack - offset[k]);
        last[k] = gg_floor(lattice->voronoi_extent[k] + slack + offset[k]);
    }
    gg_transform(offset, &lattice->cell, out);
    for (int32_t i = first[0]; i <= last[0]; i++)
        for (int32_t j = first[1]; j <= last[1]; j++)
            for (int32_t k = first[2]; k <= last[2]; k++) {
                double trial[3] = {offset[0] - i, offset[1] - j, offset[2] - k};
                gg_transform(trial, &lattice->cell, trial);
                if (gg_dot(trial, trial) < gg_dot(out, out))
                    gg_copy(trial, out);
            }
}

#endif
