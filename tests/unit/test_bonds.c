/* Bonds against a search over all pairs and images, and fragments whose dimensionality is known. */
#include "check.h"

#include <stdlib.h>

#include "crystal/bonds.h"

enum { ATOMS = 40, IMAGES = 7 };

/* Sums that do not depend on the direction in which a bond is found. */
typedef struct {
    int count[ATOMS];
    double length[ATOMS];
} bond_sums;

static void add_bond(void *context, uint32_t from, const gg_neighbour *to)
{
    bond_sums *sums = context;
    sums->count[from]++;
    sums->count[to->id]++;
    sums->length[from] += to->distance;
    sums->length[to->id] += to->distance;
}

/* `cell` is nearly reduced, and at least 1 Å thick. */
static void compare_with_all_pairs(const gg_matrix *cell, const gg_atom *atoms, int from,
                                   const bond_sums *found)
{
    const int side = 2 * IMAGES + 1;
    int count = 0;
    double length = 0;
    for (int n = 0; n < ATOMS * side * side * side; n++) {
        const gg_atom *a = &atoms[from], *b = &atoms[n % ATOMS];
        double offset[3];
        for (int k = 0, image = n / ATOMS; k < 3; k++, image /= side)
            offset[k] = b->frac[k] - a->frac[k] + image % side - IMAGES;
        gg_transform(offset, cell, offset);
        const double distance = gg_length(offset);
        if (a->number && b->number && distance > 0 &&
            distance < gg_elements[a->number].covalent_radius +
                           gg_elements[b->number].covalent_radius + 0.4) {
            count++;
            length += distance;
        }
    }
    assert_int_equal(found->count[from], count);
    assert_near(found->length[from], length, 1e-7);
}

static void bonds_in_thin_vast_and_unreduced_cells(void **state)
{
    (void)state;
    const double edges[][3] = {{9, 10, 11}, {1.3, 17, 6}, {3, 3, 3}, {900, 800, 700}, {2, 2, 5000}};
    const int elements[] = {0, 1, 1, 6, 6, 8, 30, 55};
    const gg_matrix shear = {{{1, 0, 0}, {7, 1, 0}, {-3, 5, 1}}},
                    unshear = gg_matrix_inverse(&shear);
    uint64_t seed = 5;
    for (size_t round = 0; round < GG_COUNT(edges); round++) {
        const double *edge = edges[round];
        const gg_matrix cell = {{{edge[0], 0, 0}, {0.3, edge[1], 0}, {-0.4, 0.5, edge[2]}}};
        gg_atom plain[ATOMS], sheared[ATOMS];
        for (int i = 0; i < ATOMS; i++) {
            plain[i] = sheared[i] = (gg_atom){.number = elements[i % (int)GG_COUNT(elements)]};
            for (int k = 0; k < 3; k++) /* around a corner of the cell */
                plain[i].frac[k] = random_between(&seed, -0.5, 0.5) * fmin(1, 9 / edge[k]);
            gg_transform(plain[i].frac, &unshear, sheared[i].frac);
        }
        const gg_framework framework = {
            .cell = gg_matrix_product(&shear, &cell), .atoms = sheared, .atom_count = ATOMS};
        bond_sums found = {0};
        assert_int_equal(gg_visit_bonds(&framework, add_bond, &found), GG_SEARCH_DONE);
        for (int i = 0; i < ATOMS; i++)
            compare_with_all_pairs(&cell, plain, i, &found);
    }
}

/* Carbons that are 1.5 Å apart along some axes and 6 Å along the others, and a lone oxygen if there
 * is room. */
static void molecules_chains_layers_and_nets(void **state)
{
    (void)state;
    for (int dimensions = 0; dimensions <= 3; dimensions++) {
        gg_atom atoms[4 * 4 * 4 + 1];
        size_t count = 0;
        for (int n = 0; n < 1 << 2 * dimensions; n++)
            atoms[count++] = (gg_atom){.frac = {(n & 3) / 4.0, (n >> 2 & 3) / 4.0, (n >> 4) / 4.0},
                                       .number = GG_CARBON};
        const size_t carbons = count;
        if (dimensions < 3)
            atoms[count++] = (gg_atom){.frac = {0, 0, 0.5}, .number = GG_OXYGEN};
        const gg_framework framework = {
            .cell = {{{6, 0, 0}, {0, 6, 0}, {0, 0, 6}}}, .atoms = atoms, .atom_count = count};
        gg_fragments fragments;
        int32_t shift[3];
        assert_int_equal(gg_find_fragments(&framework, &fragments), GG_SEARCH_DONE);
        const gg_periodic_node *root =
            &fragments.nodes[gg_periodic_root(fragments.nodes, 0, shift)];
        assert_int_equal(root->size, carbons);
        assert_int_equal(root->dimensionality, dimensions);
        assert_true(dimensions == 0 || fabs(fragments.shortest_bond - 1.5) < 1e-12);
        free(fragments.nodes);
    }
}

static void too_many_atoms_at_one_place_end_the_search(void **state)
{
    (void)state;
    gg_framework framework = {.cell = {{{6, 0, 0}, {0, 6, 0}, {0, 0, 6}}}, .atom_count = 200000};
    framework.atoms = calloc(framework.atom_count, sizeof *framework.atoms);
    for (size_t i = 0; framework.atoms && i < framework.atom_count; i++)
        framework.atoms[i].number = GG_CARBON;
    gg_fragments fragments;
    assert_int_equal(gg_find_fragments(&framework, &fragments), GG_SEARCH_TOO_CROWDED);
    free(fragments.nodes);
    gg_framework_free(&framework);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bonds_in_thin_vast_and_unreduced_cells),
        cmocka_unit_test(molecules_chains_layers_and_nets),
        cmocka_unit_test(too_many_atoms_at_one_place_end_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
