/* Makes the table of each site of a molecule: its Lennard-Jones energy plus its charge times the
 * potential, as the coefficients of splines. */
#include <stdlib.h>

#include "base/limits.h"
#include "base/machine.h"
#include "energy/cuda.h"
#include "energy/molecules.h"
#include "energy/potential.h"
#include "kernels/energy/charges.h"

/* Å. Interpolating then moves a Henry coefficient by about 0.2 % at most, from 77 K up. */
static const double TABLE_SPACING = 0.25;

static const double FARADAY = 96.48533212; /* kJ/mol of 1 e at 1 V */

typedef struct {
    const gg_host *host;
    gg_kernel kernel;
    gg_backend *backend;
    gridgen_grid grid; /* over the reduced cell */
    gg_table_layout layout;

    gg_guest_site sites[GG_PASS_GUESTS]; /* each molecule's ends, and then its centre */
    int site_count;
    float *tables, *scratch; /* `size` values each */
    size_t size;
    const gridgen_gpu_memory *memory; /* where the two are; NULL for the CPU */
} table_maker;

/* Chooses the tables' points and margins. Fails if they would not fit in memory. */
static gridgen_status lay_out(table_maker *work, const gg_guest *guests, int count,
                              gg_molecules *molecules, gridgen_error *err)
{
    const gg_matrix cell = gg_cell_reduce(&work->host->framework->cell);
    const gg_matrix *to_cell = &molecules->to_cell;
    gg_table_layout *layout = &work->layout;
    molecules->to_cell = gg_matrix_inverse(&cell);
    double size = 1;
    for (int k = 2; k >= 0; k--) {
        const int32_t points = (int32_t)ceil(gg_length(cell.row[k]) / TABLE_SPACING);
        const double steps_per_angstrom[3] = {
            points * to_cell->row[0][k], points * to_cell->row[1][k], points * to_cell->row[2][k]};
        double longest = 0;
        for (int n = 0; n < count; n++) {
            longest = fmax(longest, guests[n].half_length);
            for (int axis = 0; axis < 3; axis++)
                molecules->args.molecules[n].reach[3 * axis + k] =
                    (float)(guests[n].half_length * steps_per_angstrom[axis]);
        }
        work->grid.shape[k] = layout->shape[k] = points;
        gg_add_scaled(work->grid.step[k], 1.0 / points, cell.row[k], work->grid.step[k]);
        layout->margin[k] =
            (int32_t)(longest * gg_length(steps_per_angstrom)) + 3 + GG_FILTER_REACH;
        layout->stride[k] = (int32_t)fmin(size, GG_MAX_PLANE_POINTS);
        size *= gg_table_extent(layout, k);
    }
    const double bytes = size * (work->site_count + 1) * sizeof(float);
    if (layout->stride[0] == GG_MAX_PLANE_POINTS ||
        (!work->backend->gpu && !gg_machine_has_memory(bytes))) {
        gg_error_set(err, "%s in a cell of %.4g Å³ needs %.1f GiB of memory; use a smaller cell",
                     guests[0].name, gg_cell_volume(&cell), bytes / (1 << 30));
        return GRIDGEN_OUT_OF_MEMORY;
    }
    work->size = (size_t)size;
    molecules->args.layout = *layout;
    return GRIDGEN_OK;
}

static gridgen_status allocate(table_maker *work, gg_molecules *molecules,
                               gridgen_gpu_memory *memory, gridgen_error *err)
{
    const size_t bytes = (size_t)(work->site_count + 1) * work->size * sizeof(float);
    gg_gpu *gpu = work->backend->gpu;
    void *address;
    if (gpu) {
        gg_cuda_fault fault;
        GG_TRY(gg_open_energy_gpu(gpu, err));
        molecules->on_gpu = gg_take_gpu_buffer(gpu, GG_TABLES_BUFFER);
        if (!gg_cuda_buffer_reserve(&molecules->on_gpu, bytes, &address, &fault))
            return gg_cuda_failure(&fault, err);
        *memory = (gridgen_gpu_memory){gpu->device, gg_cuda_energy_stream(gpu->energy)};
        work->memory = memory;
    } else if (!(address = molecules->on_host = malloc(bytes))) {
        return gg_out_of_memory(err);
    }
    work->tables = address;
    work->scratch = work->tables + (size_t)work->site_count * work->size;
    return GRIDGEN_OK;
}

/* A site without an epsilon, such as the middle of N2, may still have pairs in a file. */
static bool has_energy(const table_maker *work, const gg_guest_site *site)
{
    return site->site.epsilon > 0 ||
           gg_force_field_find(&work->host->options->force_field, site->name);
}

/* Lennard-Jones energies go to the start of each table, and the potential into the scratch. */
static gridgen_status sum_atoms(table_maker *work, gg_energy_grid *energies,
                                gg_potential *potential, gridgen_error *err)
{
    const gg_host *host = work->host;
    const gridgen_grid *grid = &work->grid;
    gg_guest guests[GG_PASS_GUESTS] = {0};
    float *tables[GG_PASS_GUESTS];
    int count = 0;
    for (int n = 0; n < work->site_count; n++) {
        if (!has_energy(work, &work->sites[n]))
            continue;
        strncpy(guests[count].name, work->sites[n].name, sizeof guests->name - 1);
        guests[count].site = work->sites[n].site;
        tables[count++] = work->tables + (size_t)n * work->size;
    }
    GG_TRY(gg_energy_grid_build(energies, host, guests, count, grid, work->kernel, err));
    if (host->charges.values)
        GG_TRY(gg_potential_open(potential, host->framework, host->charges.values, grid,
                                 work->kernel, work->backend, err));
    const int32_t slab = 4 * gg_energy_slab_planes(grid, 1, work->backend);
    for (int32_t first = 0; first < grid->shape[0]; first += slab) {
        const int32_t planes = gg_min_int(slab, grid->shape[0] - first);
        const size_t skipped = (size_t)first * gg_grid_plane_points(grid);
        void *arrays[GG_PASS_GUESTS];
        for (int n = 0; n < count; n++)
            arrays[n] = tables[n] + skipped;
        gg_progress_report(work->backend->pool.progress, "sites", (double)first / grid->shape[0]);
        GG_TRY(
            gg_energy_grid_fill(energies, work->backend, first, planes, arrays, work->memory, err));
        if (host->charges.values)
            GG_TRY(gg_potential_fill(potential, work->backend, first, planes,
                                     work->scratch + skipped, work->memory, err));
    }
    return GRIDGEN_OK;
}

#define DEFINE_PLANE(set, attributes, lanes)                                                       \
    __attribute__(attributes) static bool set##_do_plane(void *data, size_t plane, int thread)     \
    {                                                                                              \
        (void)thread;                                                                              \
        const gg_table_job job = *(const gg_table_job *)data;                                      \
        for (int32_t j = 0; j < gg_stage_extent(&job, 1); j++)                                     \
            gg_table_row(&job, (int32_t)plane, j, 0, gg_stage_extent(&job, 2));                    \
        return true;                                                                               \
    }
#define LIST_PLANE(set, attributes, lanes) set##_do_plane,

GG_FOR_EACH_SIMD(DEFINE_PLANE)

static gg_loop_body *const DO_PLANE[] = {GG_FOR_EACH_SIMD(LIST_PLANE)};

static gridgen_status run_stage(const table_maker *work, gg_table_job job, gridgen_error *err)
{
    gg_backend *backend = work->backend;
    gg_cuda_fault fault;
    job.layout = work->layout;
    if (backend->gpu)
        return gg_cuda_table_launch(backend->gpu->energy, &job, &fault)
                   ? GRIDGEN_OK
                   : gg_cuda_failure(&fault, err);
    return gg_parallel_for(&backend->pool, NULL, (size_t)gg_stage_extent(&job, 0),
                           DO_PLANE[backend->simd], &job)
               ? GRIDGEN_OK
               : gg_cancelled(err);
}

/* First adds each site's electrostatic energy, which frees the scratch. The four later stages then
 * go from a table to the scratch and back, twice. */
static gridgen_status make_splines(const table_maker *work, gridgen_error *err)
{
    for (int n = 0; n < work->site_count; n++) {
        const gg_table_job job = {.stage = GG_ADD_CHARGE,
                                  .from = work->host->charges.values ? work->scratch : NULL,
                                  .to = work->tables + (size_t)n * work->size,
                                  .per_volt = (float)(FARADAY * work->sites[n].charge),
                                  .has_energy = has_energy(work, &work->sites[n])};
        GG_TRY(run_stage(work, job, err));
    }
    for (int n = 0; n < work->site_count; n++) {
        float *const arrays[] = {work->tables + (size_t)n * work->size, work->scratch};
        for (int turn = 0; turn < 4; turn++) {
            const gg_table_job job = {.stage = (gg_table_stage)(GG_ADD_MARGIN + turn),
                                      .from = arrays[turn % 2],
                                      .to = arrays[1 - turn % 2]};
            GG_TRY(run_stage(work, job, err));
        }
    }
    return GRIDGEN_OK;
}

gridgen_status gg_molecules_open(gg_molecules *molecules, const gg_host *host,
                                 const gg_guest *guests, int count, gg_kernel kernel,
                                 gg_backend *backend, gridgen_error *err)
{
    const gg_energy_options *options = host->options;
    const double usual_limit = 100; /* kJ/mol */
    *molecules = (gg_molecules){0};
    molecules->args.count = count;
    molecules->args.beta = (float)(1 / (GG_GAS_CONSTANT * options->temperature));
    molecules->args.exact_below =
        (float)fmax(usual_limit, isinf(options->access_limit) ? 0 : options->access_limit);

    table_maker work = {
        .host = host, .kernel = kernel, .backend = backend, .site_count = 2 * count};
    gridgen_gpu_memory memory;
    for (int n = 0; n < work.site_count; n++)
        work.sites[n] = n % 2 ? guests[n / 2].centre : guests[n / 2].ends;
    GG_TRY(lay_out(&work, guests, count, molecules, err));
    GG_TRY(allocate(&work, molecules, &memory, err));
    for (int n = 0; n < count; n++) {
        molecules->args.molecules[n].ends = work.tables + (size_t)(2 * n) * work.size;
        molecules->args.molecules[n].centre = work.tables + (size_t)(2 * n + 1) * work.size;
    }
    gg_energy_grid energies = {0};
    gg_potential potential = {0};
    const gridgen_status status = sum_atoms(&work, &energies, &potential, err);
    gg_energy_grid_free(&energies);
    gg_potential_close(&potential, backend);
    return status == GRIDGEN_OK ? make_splines(&work, err) : status;
}

void gg_molecules_close(gg_molecules *molecules, gg_backend *backend)
{
    gg_return_gpu_buffer(backend->gpu, GG_TABLES_BUFFER, molecules->on_gpu);
    free(molecules->on_host);
    *molecules = (gg_molecules){0};
}
