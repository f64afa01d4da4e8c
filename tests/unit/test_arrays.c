/* Frameworks from a caller's arrays, and the weights that energies use. */
#include "check.h"

#include "read/read.h"

#define ARRAY(name, ...)                                                                           \
    {                                                                                              \
        name, (const double[]){__VA_ARGS__}, GG_COUNT(((const double[]){__VA_ARGS__}))             \
    }
#define BOX ARRAY("cell", 10, 0, 0, 0, 10, 0, 0, 0, 10)

static gridgen_status read_arrays(const gridgen_array *arrays, size_t count,
                                  gg_read_options options, gg_framework *framework,
                                  gridgen_error *err)
{
    gg_radii radii;
    gg_warnings warnings = {0};
    gg_radii_from_set("ccdc", &radii);
    options.radii = &radii;
    gridgen_status status =
        gg_read_arrays("mine", arrays, count, &options, framework, &warnings, err);
    gg_warnings_free(&warnings);
    return status;
}

enum { COUNT = 9 };

/* Zinc; a doubled oxygen; a split carbon, each half with its hydrogen; and a site that silicon and
 * aluminium share equally. */
static const gridgen_array DISORDERED[] = {
    BOX,
    ARRAY("position", 5, 5, 5, 7, 5.3, 5, 7, 4.7, 5, 3, 5.4, 5, 3, 4.6, 5, 2.6, 6.3, 5, 2.6, 3.7, 5,
          5, 5, 7.3, 5, 5, 7.3),
    ARRAY("number", 30, 8, 8, 6, 6, 1, 1, 14, 13),
    ARRAY("occupancy", NAN, 1, 1, 0.7, 0.3, 0.7, 0.3, 0.5, 0.5),
};

static void weights_stand_for_the_lesser_forms(void **state)
{
    (void)state;
    const double major[COUNT] = {1, 0.5, 0.5, 1, 0, 1, 0, 0.5, 0.5};
    const double all[COUNT] = {1, 1, 1, 0.7, 0.3, 0.7, 0.3, 0.5, 0.5};
    for (gg_disorder rule = GG_DISORDER_MAJOR; rule <= GG_DISORDER_ALL; rule++) {
        gg_framework framework = {0};
        gridgen_error err;
        assert_ok(read_arrays(DISORDERED, GG_COUNT(DISORDERED), (gg_read_options){.disorder = rule},
                              &framework, &err),
                  err);
        for (int i = 0; i < COUNT; i++) {
            const double weight = rule == GG_DISORDER_ALL ? all[i] : major[i];
            assert_near(framework.atoms[i].weight, weight, 1e-12);
            assert_int_equal(framework.atoms[i].blocks, weight > 0);
        }
        const double oxygens = rule == GG_DISORDER_ALL ? 2 : 1;
        assert_near(gg_framework_mass(&framework),
                    65.38 + oxygens * 15.999 + 12.011 + 1.008 + (28.085 + 26.981538) / 2, 1e-9);
        assert_int_equal(framework.provenance.overlaps, 2);
        gg_framework_free(&framework);
    }
}

static void a_frameworks_own_arrays_give_it_again(void **state)
{
    (void)state;
    for (gg_disorder rule = GG_DISORDER_MAJOR; rule <= GG_DISORDER_ALL; rule++) {
        gg_framework first = {0}, second = {0};
        gridgen_error err;
        assert_ok(read_arrays(DISORDERED, GG_COUNT(DISORDERED), (gg_read_options){.disorder = rule},
                              &first, &err),
                  err);
        double frac[COUNT][3], columns[6][COUNT];
        for (int i = 0; i < COUNT; i++) {
            const gg_atom *atom = &first.atoms[i];
            const double row[] = {atom->number, atom->radius, atom->occupancy,
                                  atom->blocks, atom->mass,   atom->weight};
            memcpy(frac[i], atom->frac, sizeof frac[i]);
            for (size_t k = 0; k < GG_COUNT(row); k++)
                columns[k][i] = row[k];
        }
        const gridgen_array arrays[] = {
            BOX,
            {"frac", (const double *)frac, 3 * (size_t)COUNT},
            {"number", columns[0], COUNT},
            {"radius", columns[1], COUNT},
            {"occupancy", columns[2], COUNT},
            {"blocks", columns[3], COUNT},
            {"mass", columns[4], COUNT},
            {"weight", columns[5], COUNT},
        };
        assert_ok(read_arrays(arrays, GG_COUNT(arrays), (gg_read_options){0}, &second, &err), err);
        assert_int_equal(second.atom_count, COUNT);
        for (int i = 0; i < COUNT; i++) {
            const gg_atom *a = &first.atoms[i], *b = &second.atoms[i];
            assert_memory_equal(a->frac, b->frac, sizeof a->frac);
            assert_true(a->number == b->number && a->radius == b->radius &&
                        a->occupancy == b->occupancy && a->blocks == b->blocks &&
                        a->mass == b->mass && a->weight == b->weight);
        }
        gg_framework_free(&first);
        gg_framework_free(&second);
    }
}

static void the_users_cell_serves_a_molecule(void **state)
{
    (void)state;
    const gridgen_array arrays[] = {ARRAY("cell", 0, 0, 0, 0, 0, 0, 0, 0, 0),
                                    ARRAY("periodic", 0, 0, 0), ARRAY("position", 1, 2, 3),
                                    ARRAY("radius", 1.5)};
    const gg_cell_parameters cell = {{4, 8, 12}, {90, 90, 90}};
    gg_framework framework = {0};
    gridgen_error err;
    assert_ok(
        read_arrays(arrays, GG_COUNT(arrays), (gg_read_options){.cell = &cell}, &framework, &err),
        err);
    for (int k = 0; k < 3; k++)
        assert_near(framework.atoms[0].frac[k], 0.25, 1e-15);
    assert_string_equal(framework.name, "mine");
    gg_framework_free(&framework);
}

static void faults_name_the_array_and_atom(void **state)
{
    (void)state;
    const gridgen_array box = BOX, places = ARRAY("frac", 0, 0, 0, 0.5, 0.5, 0.5),
                        numbers = ARRAY("number", 6, 8);
    const struct {
        gridgen_array arrays[4];
        const char *words;
    } faults[] = {
        {{box, places, numbers, ARRAY("radii", 1, 1)}, "the nearest is \"radius\""},
        {{box, places, numbers, numbers}, "\"number\" is repeated"},
        {{box, places, numbers, {NULL, NULL, 0}}, "array 4 has no name"},
        {{box, places, numbers, {"mass", NULL, 2}}, "\"mass\" are NULL"},
        {{box, places, numbers, ARRAY("radius", 1)}, "\"radius\" has 1 values; give 2"},
        {{box, places, numbers, ARRAY("radius", 1, -1)}, "atom 2: the array \"radius\""},
        {{box, places, numbers, ARRAY("blocks", 0.5, 1)}, "atom 1: the array \"blocks\""},
        {{box, places, numbers, ARRAY("occupancy", 1, INFINITY)},
         "atom 2: the array \"occupancy\""},
        {{box, places, numbers, ARRAY("weight", -1, 1)}, "atom 1: the array \"weight\""},
        {{box, places, numbers, ARRAY("periodic", 1, 1, 0)}, "not periodic"},
        {{box, places, numbers, ARRAY("position", 0, 0, 0, 1, 1, 1)}, "either"},
        {{box, places, ARRAY("number", 6, 119), ARRAY("mass", 1, 1)},
         "atom 2: the array \"number\""},
        {{box, places, ARRAY("number", 6.5, 8), ARRAY("mass", 1, 1)}, "whole number"},
        {{box, ARRAY("frac", 0, 0, 0, 0, NAN, 0), numbers, ARRAY("mass", 1, 1)},
         "atom 2: the array \"frac\""},
        {{box, ARRAY("frac", 0, 0, 0, 0), numbers, ARRAY("mass", 1, 1)}, "3 for each atom"},
        {{ARRAY("cell", 9, 0, 0, 0, 9, 0, 0, 0, NAN), places, numbers, ARRAY("mass", 1, 1)},
         "finite"},
        {{places, numbers, ARRAY("mass", 1, 1), ARRAY("radius", 1, 1)}, "there is no cell"},
        {{box, {"frac", NULL, 0}, {"number", NULL, 0}, {"label", NULL, 0}}, "there are no atoms"},
    };
    for (size_t i = 0; i < GG_COUNT(faults); i++) {
        gg_framework framework = {0};
        gridgen_error err;
        assert_int_equal(read_arrays(faults[i].arrays, 4, (gg_read_options){0}, &framework, &err),
                         GRIDGEN_BAD_INPUT);
        assert_contains(err.message, faults[i].words);
        gg_framework_free(&framework);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_stand_for_the_lesser_forms),
        cmocka_unit_test(a_frameworks_own_arrays_give_it_again),
        cmocka_unit_test(the_users_cell_serves_a_molecule),
        cmocka_unit_test(faults_name_the_array_and_atom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
