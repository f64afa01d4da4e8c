#include "field/field_plan.h"

#include <stdlib.h>

gg_matrix gg_frame_along(const double along_z[3], const double in_yz[3])
{
    gg_matrix axes;
    double *x = axes.row[0], *y = axes.row[1], *z = axes.row[2];
    gg_copy(along_z, z);
    gg_cross(in_yz, z, x);
    gg_cross(z, x, y);
    gg_cross(y, z, x); /* again, for right angles even if the two are nearly parallel */
    for (int i = 0; i < 3; i++) {
        double length = gg_length(axes.row[i]);
        for (int k = 0; k < 3; k++)
            axes.row[i][k] /= length;
    }
    return gg_matrix_transpose(&axes);
}

static gg_sampling sampling_of(const gridgen_grid *grid, const gg_matrix *frame,
                               const gg_lattice *lattice)
{
    static const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    gg_sampling sampling = {0};
    const gg_matrix given = gg_grid_steps(grid), step = gg_matrix_product(&given, frame);
    sampling.frac_step = gg_matrix_product(&step, &lattice->inverse);
    gg_transform(grid->origin, frame, sampling.frac_origin);
    gg_transform(sampling.frac_origin, &lattice->inverse, sampling.frac_origin);
    for (int i = 0; i < 3; i++) {
        sampling.shape[i] = grid->shape[i];
        for (int k = 0; k < 3; k++)
            sampling.step[i][k] = (float)step.row[i][k];
    }
    for (int n = 0; n < 6; n++)
        sampling.gram[n] = (float)gg_dot(step.row[pairs[n][0]], step.row[pairs[n][1]]);
    return sampling;
}

static gg_grid_tile first_tile(const gg_constants *constants, const int32_t size[3])
{
    return gg_tile_at(&constants->grid, (const int32_t[3]){0}, size);
}

/* How many images a tile gathers where the atoms are evenly spread. */
static double typical_images(const gg_constants *constants, const gg_grid_tile *tile)
{
    const gg_lattice *lattice = &constants->lattice;
    double extent[3], reach = lattice->first_reach + 2 * tile->radius, images = lattice->atom_count;
    gg_tile_extent(&constants->grid, tile, extent);
    for (int k = 0; k < 3; k++)
        images *=
            2 * fmin(reach * lattice->inverse_height[k], extent[k] + lattice->voronoi_extent[k]);
    return images;
}

bool gg_keeps_precision(const gg_constants *constants, const gg_grid_tile *tile)
{
    return tile->radius <= fmax(32, gg_length(constants->lattice.cell.row[2]) / 6);
}

/* False if the grid is so coarse that the points of a leaf share few atoms. */
static bool is_worth_tiling(const gg_constants *constants)
{
    gg_grid_tile leaf = gg_first_leaf(&constants->grid);
    gg_grid_tile point = first_tile(constants, (const int32_t[]){1, 1, 1});
    return gg_keeps_precision(constants, &leaf) &&
           typical_images(constants, &leaf) <= 200 * typical_images(constants, &point);
}

/* Fills gg_field_args.direct_atoms, for all `count` atoms of the framework. */
static gridgen_status list_direct_atoms(gg_field_plan *plan, size_t count, gridgen_error *err)
{
    const gg_lattice *lattice = &plan->bins.lattice;
    plan->direct_atoms = calloc(count, sizeof *plan->direct_atoms);
    if (!plan->direct_atoms)
        return gg_out_of_memory(err);
    for (size_t n = 0; n < count; n++)
        plan->direct_atoms[n].radius = -INFINITY;
    for (int32_t n = 0; n < lattice->atom_count; n++) {
        const gg_binned_atom *atom = &plan->bins.atoms[n];
        double frac[3];
        gg_transform(atom->position, &lattice->inverse, frac);
        plan->direct_atoms[atom->index] = (gg_sphere_f32){
            (float)(frac[0] - 0.5), (float)(frac[1] - 0.5), (float)(frac[2] - 0.5), atom->radius};
    }
    return GRIDGEN_OK;
}

gridgen_status gg_field_plan_build(const gg_framework *framework, const gridgen_grid *grid,
                                   gg_kernel kernel, bool wants_nearest, gg_field_plan *plan,
                                   gridgen_error *err)
{
    *plan = (gg_field_plan){0};
    gg_matrix frame = gg_frame_along(grid->step[1], grid->step[2]),
              cell = gg_matrix_product(&framework->cell, &frame);
    GG_TRY(gg_cell_list_build(framework, &cell, &plan->bins, err));
    if (kernel == GG_KERNEL_DIRECT)
        GG_TRY(list_direct_atoms(plan, framework->atom_count, err));
    else
        gg_cell_list_drop_buried(&plan->bins, framework, GG_DROP_IN_CROWDED_BINS, NULL);

    gg_constants constants = {plan->bins.lattice, sampling_of(grid, &frame, &plan->bins.lattice)};
    plan->args = (gg_field_args){
        .constants = constants,
        .table = gg_cell_list_table(&plan->bins),
        .bin_count = gg_bin_count(&plan->bins),
        .direct_atoms = plan->direct_atoms,
        .direct_count = (int32_t)framework->atom_count,
        .method = kernel == GG_KERNEL_DIRECT    ? GG_METHOD_DIRECT
                  : is_worth_tiling(&constants) ? GG_METHOD_TILED
                                                : GG_METHOD_POINTWISE,
        .wants_nearest = wants_nearest,
    };
    return GRIDGEN_OK;
}

void gg_field_plan_free(gg_field_plan *plan)
{
    gg_cell_list_free(&plan->bins);
    free(plan->direct_atoms);
    *plan = (gg_field_plan){0};
}

/* The axis along which the tile is shortest and can still grow, or -1. Near ties go to c, the axis
 * along which memory runs. */
static int axis_to_double(const gg_sampling *grid, const int32_t size[3])
{
    int chosen = -1;
    double shortest = INFINITY;
    for (int axis = 2; axis >= 0; axis--) {
        double length = size[axis] * sqrt((double)grid->gram[axis]);
        if (size[axis] < grid->shape[axis] && length < 0.9 * shortest) {
            shortest = length;
            chosen = axis;
        }
    }
    return chosen;
}

void gg_field_plan_tile(const gg_field_plan *plan, int32_t most_points, double most_images,
                        int32_t size[3])
{
    const gg_constants *constants = &plan->args.constants;
    size[0] = size[1] = size[2] = GG_LEAF;
    if (plan->args.method != GG_METHOD_TILED)
        return;
    for (int32_t points = GG_LEAF_POINTS; 2 * points <= most_points; points *= 2) {
        int axis = axis_to_double(&constants->grid, size);
        if (axis < 0)
            return;
        size[axis] *= 2;
        gg_grid_tile tile = first_tile(constants, size);
        if (!gg_keeps_precision(constants, &tile) ||
            typical_images(constants, &tile) > most_images) {
            size[axis] /= 2;
            return;
        }
    }
}

void gg_field_plan_shrink_tile(const gg_field_plan *plan, int32_t size[3])
{
    const gg_constants *constants = &plan->args.constants;
    for (int32_t edge = GG_LEAF; plan->args.method == GG_METHOD_POINTWISE && edge > 1; edge /= 2) {
        const gg_grid_tile tile = first_tile(constants, (const int32_t[]){edge, edge, edge});
        if (gg_keeps_precision(constants, &tile)) {
            size[0] = size[1] = size[2] = edge;
            return;
        }
    }
}

int32_t gg_field_plan_slab_planes(const gg_field_plan *plan, int32_t tile_planes,
                                  size_t wanted_bytes)
{
    const size_t most_bytes = (size_t)64 << 20;
    const int32_t *shape = plan->args.constants.grid.shape;
    size_t plane_bytes = (size_t)shape[1] * (size_t)gg_whole_leaves(shape[2]) * sizeof(float) *
                         (plan->args.wants_nearest ? 2 : 1);
    size_t layer = (size_t)tile_planes;
    if (plan->args.method != GG_METHOD_TILED) { /* slow, so small slabs show progress */
        layer =
            plane_bytes * layer > wanted_bytes || plan->args.method == GG_METHOD_DIRECT ? 1 : layer;
        wanted_bytes /= 8;
    }
    while (layer > 1 && layer * plane_bytes > most_bytes)
        layer /= 2;
    size_t layers = (wanted_bytes < most_bytes ? wanted_bytes : most_bytes) / (layer * plane_bytes);
    size_t planes = layers > 1 ? layers * layer : layer;
    return planes < (size_t)shape[0] ? (int32_t)planes : shape[0];
}
