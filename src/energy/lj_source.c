#include "energy/lj_source.h"

#include "energy/cpu_sums.h"

/* The bricks share one list of atoms, which is gathered for the box around them. */
static bool fill_bricks(void *data, int thread, const gg_brick *bricks, size_t count, float ceiling,
                        float *values)
{
    const gg_lj_source *state = data;
    const gg_energy_args *args = &state->sum.args;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double first[3], last[3], centre[3];
    for (size_t n = 0; n < count; n++) {
        gg_brick_place(&bricks[n], 0, 0, 0, first);
        gg_brick_place(&bricks[n], 3, 3, 3, last);
        for (int k = 0; k < 3; k++) {
            low[k] = gg_min_f64(low[k], first[k]);
            high[k] = gg_max_f64(high[k], last[k]);
        }
    }
    gg_subtract(high, low, last);
    gg_add_scaled(low, 0.5, last, centre);
    const gg_point_box box = gg_point_box_of(&args->step, last);
    if (!gg_gather_atoms(state->simd, args, centre, &box, &state->lists[thread]))
        return false;
    for (size_t n = 0; n < count; n++, values += args->guest_count * GG_BRICK_POINTS) {
        double between[3];
        gg_brick_centre(&bricks[n], between);
        gg_subtract(between, centre, between);
        gg_transform(between, &args->step, between);
        const float offset[3] = {(float)between[0], (float)between[1], (float)between[2]};
        gg_energy_loop_sets[state->simd].sum_brick(args, &state->lists[thread], offset,
                                                   bricks[n].level, ceiling, values);
    }
    return true;
}

static bool launch_bricks(void *data, gg_cuda_energy *gpu, const gg_cuda_bricks *bricks,
                          gg_cuda_fault *fault)
{
    gg_lj_source *state = data;
    if (!state->is_on_gpu && !gg_cuda_energy_load(gpu, &state->sum.args, fault))
        return false;
    state->is_on_gpu = true;
    return gg_cuda_energy_launch_bricks(gpu, bricks, fault);
}

gg_landscape gg_lj_landscape(gg_lj_source *state)
{
    return (gg_landscape){&state->sum.args, state->simd, state->lists, .guest = 0};
}

static double descend(void *data, int32_t guest, double place[3])
{
    gg_landscape landscape = gg_lj_landscape(data);
    const gg_energy_args *args = landscape.args;
    landscape.guest = guest;
    const gg_matrix to_steps = gg_matrix_inverse(&args->step);
    gg_transform(place, &args->step, place);
    gg_add_scaled(place, 1, args->origin, place);
    const gg_path_point bottom = gg_descend(&landscape, place, INFINITY);
    gg_subtract(bottom.position, args->origin, place);
    gg_transform(place, &to_steps, place);
    return landscape.has_failed ? NAN : bottom.energy;
}

gridgen_status gg_lj_source_open(gg_lj_source *state, const gg_host *host, const gg_guest *guests,
                                 int count, gg_sampler *sampler, gridgen_error *err)
{
    const int threads = sampler->backend->pool.threads;
    *state = (gg_lj_source){
        .simd = sampler->backend->simd, .lists = gg_atom_lists_new(threads), .threads = threads};
    sampler->source = (gg_energy_source){state, count, fill_bricks, launch_bricks, descend};
    if (!state->lists)
        return gg_out_of_memory(err);
    return gg_lj_sum_build(&state->sum, host, guests, count, sampler->lattice->origin,
                           &sampler->lattice->step, false, err);
}

void gg_lj_source_free(gg_lj_source *state)
{
    gg_lj_sum_free(&state->sum);
    gg_atom_lists_free(state->lists, state->threads);
}
