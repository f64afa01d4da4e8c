#include "crystal/bonds.h"

typedef struct {
    const gg_atom *atoms;
    uint32_t from;
    gg_bond_visitor *visit;
    void *context;
} bond_search;

/* True if the first shift that is not 0 is positive. That picks one of two opposite images. */
static bool is_positive(const int32_t shift[3])
{
    return (shift[0] ? shift[0] : shift[1] ? shift[1] : shift[2]) > 0;
}

/* A bond is reported from its larger atom, so that the many small atoms search only a short way.
 * Between equal radii it is reported from the lower index. */
static void visit_if_bonded(void *context, const gg_neighbour *to)
{
    const bond_search *search = context;
    int own = search->atoms[search->from].number, other = search->atoms[to->id].number;
    double excess = gg_elements[own].covalent_radius - gg_elements[other].covalent_radius;
    bool is_reporter = excess != 0              ? excess > 0
                       : to->id != search->from ? to->id > search->from
                                                : is_positive(to->shift);
    if (is_reporter && to->distance < gg_bond_limit(own, other) * (1 - 1e-9))
        search->visit(search->context, search->from, to);
}

static const double *pick_unless_x(const void *atoms, size_t index)
{
    const gg_atom *atom = (const gg_atom *)atoms + index;
    return atom->number > 0 ? atom->frac : NULL;
}

gg_search_outcome gg_visit_bonds(const gg_framework *framework, gg_bond_visitor *visit,
                                 void *context)
{
    const gg_atom *atoms = framework->atoms;
    bond_search search = {.atoms = atoms, .visit = visit, .context = context};
    gg_neighbours list;
    bool has_memory =
        gg_neighbours_build(&list, &framework->cell, atoms, framework->atom_count, pick_unless_x);
    for (uint32_t n = 0; n < list.count; n++) {
        search.from = list.points[n].id;
        const gg_atom *atom = &atoms[search.from];
        gg_neighbours_visit(&list, atom->frac, gg_bond_limit(atom->number, atom->number),
                            visit_if_bonded, &search);
    }
    return gg_neighbours_finish(&list, has_memory);
}

typedef struct {
    const gg_atom *atoms;
    gg_fragments *fragments;
} fragment_search;

static void add_bond(void *context, uint32_t from, const gg_neighbour *to)
{
    const fragment_search *search = context;
    gg_fragments *found = search->fragments;
    gg_periodic_unite(found->nodes, gg_periodic_root_edge(found->nodes, (int32_t)from,
                                                          (int32_t)to->id, to->shift));
    found->shortest_bond = gg_min_f64(found->shortest_bond, to->distance);
    if (search->atoms[from].number != GG_HYDROGEN && search->atoms[to->id].number != GG_HYDROGEN)
        found->shortest_heavy_bond = gg_min_f64(found->shortest_heavy_bond, to->distance);
}

gg_search_outcome gg_find_fragments(const gg_framework *framework, gg_fragments *fragments)
{
    *fragments =
        (gg_fragments){gg_periodic_nodes((int32_t)framework->atom_count), INFINITY, INFINITY};
    if (!fragments->nodes)
        return GG_SEARCH_OUT_OF_MEMORY;
    return gg_visit_bonds(framework, add_bond, &(fragment_search){framework->atoms, fragments});
}
