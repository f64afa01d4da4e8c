/* What the command line does not show of pore analysis. */
#include <pthread.h>
#include <stdlib.h>

#include "check.h"
#include "crystals.h"
#include "pores/analysis.h"
#include "pores/describe.h"
#include "pores/loops.h"
#include "pores/octree.h"

enum { WORKERS = 4 };

#define ONE_THREAD (&(gg_backend){.simd = GG_SIMD_baseline})

static gg_atom at_origin[] = {{.radius = 1.7, .occupancy = 1, .blocks = true}};
static const gg_framework CUBE = {
    .cell = {{{6, 0, 0}, {0, 6, 0}, {0, 0, 6}}}, .atoms = at_origin, .atom_count = 1};

/* The caller frees it. */
static gg_framework unequal_atoms(void)
{
    uint64_t seed = 3;
    const gg_matrix cell = {{{11, 0, 0}, {-3, 10, 0}, {2, -4, 9}}};
    const double radii[] = {1, 1.17, 1.39, 1.52, 1.7, 2};
    return scattered_atoms(&seed, cell, 40, radii, GG_COUNT(radii));
}

/* Every digit of the result, as text that the caller frees; NULL after a failure. */
static void *describe(void *framework)
{
    gg_pore_options options = {.probes = {0.5, 1.2}, .probe_count = 2, .blocking = true};
    gg_pores pores;
    gridgen_error err;
    bool done = gg_pores_analyse(framework, &options, ONE_THREAD, &pores, &err) == GRIDGEN_OK;
    gridgen_result *result = gg_result_new(GRIDGEN_RECORD);
    if (done)
        gg_describe_pores(&pores, result);
    char *text = done ? gg_result_json(result) : NULL;
    gridgen_result_free(result);
    gg_pores_free(&pores);
    return text;
}

static void analyses_run_side_by_side(void **state)
{
    (void)state;
    gg_framework framework = unequal_atoms();
    pthread_t workers[WORKERS];
    for (int n = 0; n < WORKERS; n++)
        assert_int_equal(pthread_create(&workers[n], NULL, describe, &framework), 0);
    char *expected = describe(&framework);
    for (int n = 0; n < WORKERS; n++) {
        void *found;
        assert_int_equal(pthread_join(workers[n], &found), 0);
        assert_string_equal(found, expected);
        free(found);
    }
    free(expected);
    gg_framework_free(&framework);
}

static void links_may_come_in_any_order(void **state)
{
    (void)state;
    gg_framework framework = unequal_atoms();
    gg_analysis analysis = {.framework = &framework, .backend = ONE_THREAD};
    gg_thread_pool *pool = &analysis.backend->pool;
    gridgen_error err;
    gg_link *links;
    size_t count;
    assert_true(gg_pore_atoms_build(&framework, pool, GG_SIMD_baseline, &analysis.atoms));
    assert_ok(gg_cpu_find_links(&analysis, &links, &count, &err), err);

    gg_graph graphs[2];
    for (int turn = 0; turn < 2; turn++) {
        assert_true(gg_graph_build(&analysis.atoms.cell_list.lattice, &framework.cell, links, count,
                                   pool, &graphs[turn]));
        for (size_t n = 0; n < count / 2; n++) {
            gg_link held = links[n];
            links[n] = links[count - 1 - n];
            links[count - 1 - n] = held;
        }
    }
    assert_int_equal(graphs[0].cavities.count, graphs[1].cavities.count);
    assert_memory_equal(graphs[0].spheres, graphs[1].spheres,
                        (size_t)graphs[0].cavities.count * sizeof *graphs[0].spheres);
    gg_graph_free(&graphs[0]);
    gg_graph_free(&graphs[1]);
    free(links);
    gg_octree_free(&analysis.octree);
    gg_pore_atoms_free(&analysis.atoms);
    gg_framework_free(&framework);
}

/* The sphere in the cube's middle, less the six caps that stick out of the cell. */
static double share_within(double radius)
{
    double cap = radius - 3;
    return M_PI * (4 * pow(radius, 3) / 3 - 6 * cap * cap * (radius - cap / 3)) / 216;
}

static void sizes_over_probe_centres(void **state)
{
    (void)state;
    gg_pore_options options = {.probes = {2.5}, .probe_count = 1, .distribution = true};
    gg_pores pores;
    gridgen_error err;
    assert_ok(gg_pores_analyse(&CUBE, &options, ONE_THREAD, &pores, &err), err);

    /* Every centre of so large a probe lies in the largest sphere. */
    const gg_probe_result *probe = pores.probes;
    const gg_distribution *sizes = &probe->distribution;
    assert_int_equal(sizes->bin_count, 70);
    assert_near(sizes->centre_fraction[69], probe->accessible_fraction, 1e-12);
    assert_true(sizes->fraction[69] > share_within(pores.lcd / 2) - 0.003);
    assert_true(sizes->fraction[69] < share_within(pores.lcd / 2 + 0.04));
    assert_near(probe->regions[0].lcd_along_path, 6 * sqrt(3) - 3.4, 1e-6);
    assert_near(probe->pocket_occupiable_fraction, 0, 0);
    gg_pores_free(&pores);
}

static void without_a_probe_only_diameters_are_found(void **state)
{
    (void)state;
    gg_pores pores;
    gridgen_error err;
    assert_ok(gg_pores_analyse(&CUBE, &(gg_pore_options){0}, ONE_THREAD, &pores, &err), err);
    assert_near(pores.lcd, 6 * sqrt(3) - 3.4, 1e-6);
    assert_near(pores.pld, 6 * sqrt(2) - 3.4, 1e-6);
    assert_near(pores.void_fraction, 0, 0);
    gg_pores_free(&pores);
}

static void what_a_probe_covers_from_a_pocket(void **state)
{
    (void)state;
    /* This one can hardly move. */
    double radius = 3 * sqrt(3) - 1.7 - 1e-4;
    gg_pore_options options = {.probes = {radius}, .probe_count = 1};
    gg_pores pores;
    gridgen_error err;
    assert_ok(gg_pores_analyse(&CUBE, &options, ONE_THREAD, &pores, &err), err);
    assert_near(pores.probes[0].pocket_occupiable_fraction, share_within(radius), 0.0015);
    assert_near(pores.probes[0].occupiable_fraction, 0, 0);
    gg_pores_free(&pores);
}

static void note_progress(void *context, const char *stage, double share)
{
    assert_true(*stage && share >= 0 && share <= 1);
    *(int *)context += share == 1;
}

static void every_stage_reports_its_end(void **state)
{
    (void)state;
    int ended = 0;
    gg_progress progress = {.report = note_progress, .data = &ended};
    gg_pore_options options = {.probes = {1, 2}, .probe_count = 2};
    gg_backend backend = {.pool.progress = &progress, .simd = GG_SIMD_baseline};
    gg_pores pores;
    gridgen_error err;
    assert_ok(gg_pores_analyse(&CUBE, &options, &backend, &pores, &err), err);
    assert_int_equal(ended, 3 + 2 * 2); /* tiles, windows, cavities; areas and volumes a probe */
    gg_pores_free(&pores);
}

typedef struct {
    int reports_left;
    atomic_bool is_cancelled;
} countdown;

static void count_down(void *context, const char *stage, double share)
{
    (void)stage, (void)share;
    countdown *state = context;
    if (--state->reports_left == 0)
        state->is_cancelled = true;
}

static void cancelling_stops_every_stage(void **state)
{
    (void)state;
    gg_framework framework = unequal_atoms();
    gridgen_status status = GRIDGEN_CANCELLED;
    int reports = 1;
    for (; status == GRIDGEN_CANCELLED; reports += 1 + reports / 8) {
        countdown counter = {.reports_left = reports};
        gg_progress progress = {count_down, &counter, &counter.is_cancelled};
        gg_backend backend = {.pool = {.threads = 1 + reports % 2, .progress = &progress},
                              .simd = GG_SIMD_baseline};
        gg_pore_options options = {
            .probes = {1.2}, .probe_count = 1, .distribution = true, .blocking = true};
        gg_pores pores;
        gridgen_error err;
        status = gg_pores_analyse(&framework, &options, &backend, &pores, &err);
        gg_thread_pool_stop(&backend.pool);
        gg_pores_free(&pores);
        assert_int_equal(status, counter.is_cancelled ? GRIDGEN_CANCELLED : GRIDGEN_OK);
        /* After cancelling, only the end of one stage and the start of the next may be reported. */
        assert_true(counter.reports_left >= -2);
    }
    assert_true(reports > 50);
    gg_framework_free(&framework);
}

static size_t tiles_across_slit(double width)
{
    enum { SIDE = 16 };
    gg_atom atoms[SIDE * SIDE];
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            atoms[i * SIDE + j] = (gg_atom){
                .frac = {(double)i / SIDE, (double)j / SIDE}, .radius = 1.7, .blocks = true};
    const gg_framework sheet = {
        .cell = box(24, 27, width), .atoms = atoms, .atom_count = GG_COUNT(atoms)};
    gg_thread_pool pool = {0};
    gg_pore_atoms prepared;
    gg_octree octree;
    assert_true(gg_pore_atoms_build(&sheet, &pool, GG_SIMD_baseline, &prepared));
    assert_true(gg_octree_build(&prepared, &pool, &octree));
    const size_t count = octree.tiles.count;
    gg_octree_free(&octree);
    gg_pore_atoms_free(&prepared);
    return count;
}

static void a_wide_slit_takes_few_more_tiles_than_a_narrow_one(void **state)
{
    (void)state;
    assert_true(tiles_across_slit(2000) < 4 * tiles_across_slit(20));
}

static int ascending(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static void long_arrays_are_sorted_in_runs(void **state)
{
    (void)state;
    gg_thread_pool pool = {.threads = 3};
    const int primes[] = {2, 65537, 200003, 300007};
    for (size_t n = 0; n < GG_COUNT(primes); n++) {
        int *items = calloc((size_t)primes[n], sizeof *items);
        for (int k = 0; k < primes[n]; k++)
            items[k] = (int)((7919L * k + 1) % primes[n]);
        assert_true(gg_parallel_sort(&pool, items, (size_t)primes[n], sizeof *items, ascending));
        for (int k = 0; k < primes[n]; k++)
            assert_int_equal(items[k], k);
        free(items);
    }
    gg_thread_pool_stop(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(analyses_run_side_by_side),
        cmocka_unit_test(links_may_come_in_any_order),
        cmocka_unit_test(sizes_over_probe_centres),
        cmocka_unit_test(without_a_probe_only_diameters_are_found),
        cmocka_unit_test(what_a_probe_covers_from_a_pocket),
        cmocka_unit_test(every_stage_reports_its_end),
        cmocka_unit_test(cancelling_stops_every_stage),
        cmocka_unit_test(a_wide_slit_takes_few_more_tiles_than_a_narrow_one),
        cmocka_unit_test(long_arrays_are_sorted_in_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
