/* The built-in force fields, and which of them suits a framework. */
#include <math.h>
#include <stdlib.h>

#include "crystal/bonds.h"
#include "energy/force_field.h"

/* The Universal Force Field (Rappé et al., 1992), from hydrogen on: the distance of each well in Å,
 * and its depth in kcal/mol. */
/* clang-format off */
static const double UFF[][2] = {
    {2.886, 0.044}, /* H */  {2.362, 0.056}, /* He */ {2.451, 0.025}, /* Li */ {2.745, 0.085}, /* Be */
    {4.083, 0.180}, /* B */  {3.851, 0.105}, /* C */  {3.660, 0.069}, /* N */  {3.500, 0.060}, /* O */
    {3.364, 0.050}, /* F */  {3.243, 0.042}, /* Ne */ {2.983, 0.030}, /* Na */ {3.021, 0.111}, /* Mg */
    {4.499, 0.505}, /* Al */ {4.295, 0.402}, /* Si */ {4.147, 0.305}, /* P */  {4.035, 0.274}, /* S */
    {3.947, 0.227}, /* Cl */ {3.868, 0.185}, /* Ar */ {3.812, 0.035}, /* K */  {3.399, 0.238}, /* Ca */
    {3.295, 0.019}, /* Sc */ {3.175, 0.017}, /* Ti */ {3.144, 0.016}, /* V */  {3.023, 0.015}, /* Cr */
    {2.961, 0.013}, /* Mn */ {2.912, 0.013}, /* Fe */ {2.872, 0.014}, /* Co */ {2.834, 0.015}, /* Ni */
    {3.495, 0.005}, /* Cu */ {2.763, 0.124}, /* Zn */ {4.383, 0.415}, /* Ga */ {4.280, 0.379}, /* Ge */
    {4.230, 0.309}, /* As */ {4.205, 0.291}, /* Se */ {4.189, 0.251}, /* Br */ {4.141, 0.220}, /* Kr */
    {4.114, 0.040}, /* Rb */ {3.641, 0.235}, /* Sr */ {3.345, 0.072}, /* Y */  {3.124, 0.069}, /* Zr */
    {3.165, 0.059}, /* Nb */ {3.052, 0.056}, /* Mo */ {2.998, 0.048}, /* Tc */ {2.963, 0.056}, /* Ru */
    {2.929, 0.053}, /* Rh */ {2.899, 0.048}, /* Pd */ {3.148, 0.036}, /* Ag */ {2.848, 0.228}, /* Cd */
    {4.463, 0.599}, /* In */ {4.392, 0.567}, /* Sn */ {4.420, 0.449}, /* Sb */ {4.470, 0.398}, /* Te */
    {4.500, 0.339}, /* I */  {4.404, 0.332}, /* Xe */ {4.517, 0.045}, /* Cs */ {3.703, 0.364}, /* Ba */
    {3.522, 0.017}, /* La */ {3.556, 0.013}, /* Ce */ {3.606, 0.010}, /* Pr */ {3.575, 0.010}, /* Nd */
    {3.547, 0.009}, /* Pm */ {3.520, 0.008}, /* Sm */ {3.493, 0.008}, /* Eu */ {3.368, 0.009}, /* Gd */
    {3.451, 0.007}, /* Tb */ {3.428, 0.007}, /* Dy */ {3.409, 0.007}, /* Ho */ {3.391, 0.007}, /* Er */
    {3.374, 0.006}, /* Tm */ {3.355, 0.228}, /* Yb */ {3.640, 0.041}, /* Lu */ {3.141, 0.072}, /* Hf */
    {3.170, 0.081}, /* Ta */ {3.069, 0.067}, /* W */  {2.954, 0.066}, /* Re */ {3.120, 0.037}, /* Os */
    {2.840, 0.073}, /* Ir */ {2.754, 0.080}, /* Pt */ {3.293, 0.039}, /* Au */ {2.705, 0.385}, /* Hg */
    {4.347, 0.680}, /* Tl */ {4.297, 0.663}, /* Pb */ {4.370, 0.518}, /* Bi */ {4.709, 0.325}, /* Po */
    {4.750, 0.284}, /* At */ {4.765, 0.248}, /* Rn */ {4.900, 0.050}, /* Fr */ {3.677, 0.404}, /* Ra */
    {3.478, 0.033}, /* Ac */ {3.396, 0.026}, /* Th */ {3.424, 0.022}, /* Pa */ {3.395, 0.022}, /* U */
    {3.424, 0.019}, /* Np */ {3.424, 0.016}, /* Pu */ {3.381, 0.014}, /* Am */ {3.326, 0.013}, /* Cm */
    {3.339, 0.013}, /* Bk */ {3.313, 0.013}, /* Cf */ {3.299, 0.012}, /* Es */ {3.286, 0.012}, /* Fm */
    {3.274, 0.011}, /* Md */ {3.248, 0.011}, /* No */ {3.236, 0.011}, /* Lr */
};
/* clang-format on */

static const double KELVIN_PER_KCAL = 503.2195335;

/* TraPPE-zeo (Bai, Tsapatsis and Siepmann, 2013). Silicon's site also serves Al, P and Ge. */
static const gg_lj_site ZEOLITE_OXYGEN = {3.30, 53.0}, ZEOLITE_SILICON = {2.30, 22.0};

static bool is_tetrahedral(int number)
{
    enum { ALUMINIUM = 13, SILICON = 14, PHOSPHORUS = 15, GERMANIUM = 32 };
    return number == ALUMINIUM || number == SILICON || number == PHOSPHORUS || number == GERMANIUM;
}

gg_lj_site gg_built_in_site(gg_force_field_kind kind, int number)
{
    if (kind == GG_FORCE_FIELD_ZEOLITE && number == GG_OXYGEN)
        return ZEOLITE_OXYGEN;
    if (kind == GG_FORCE_FIELD_ZEOLITE && is_tetrahedral(number))
        return ZEOLITE_SILICON;
    if (number < 1 || number > (int)GG_COUNT(UFF))
        return (gg_lj_site){NAN, NAN};
    return (gg_lj_site){UFF[number - 1][0] / pow(2, 1.0 / 6), UFF[number - 1][1] * KELVIN_PER_KCAL};
}

typedef struct {
    const gg_atom *atoms;
    gg_periodic_node *fragments;
    double *bridged; /* for each oxygen, the tetrahedral atoms that it is bonded to */
} bond_count;

/* Joins bonded atoms into fragments, and counts each oxygen's tetrahedral neighbours. Those count
 * by their weights, so that a site shared by Si and Al counts once. */
static void count_bond(void *context, uint32_t from, const gg_neighbour *to)
{
    const bond_count *count = context;
    const gg_atom *first = &count->atoms[from], *second = &count->atoms[to->id];
    if (!first->blocks || !second->blocks)
        return;
    gg_periodic_unite(count->fragments, gg_periodic_root_edge(count->fragments, (int32_t)from,
                                                              (int32_t)to->id, to->shift));
    if (first->number == GG_OXYGEN && is_tetrahedral(second->number))
        count->bridged[from] += second->weight;
    if (second->number == GG_OXYGEN && is_tetrahedral(first->number))
        count->bridged[to->id] += first->weight;
}

/* True if over half of the oxygens bridge two tetrahedral atoms, and no fragment with such an
 * oxygen holds carbon. `is_framework` is zeroed scratch, one for each atom. */
static bool is_zeolite(const gg_framework *framework, const bond_count *count, bool *is_framework)
{
    const gg_atom *atoms = framework->atoms;
    int32_t oxygens = 0, bridges = 0, shift[3];
    for (int32_t n = 0; n < (int32_t)framework->atom_count; n++) {
        oxygens += atoms[n].blocks && atoms[n].number == GG_OXYGEN;
        if (count->bridged[n] > 1.25) {
            bridges++;
            is_framework[gg_periodic_root(count->fragments, n, shift)] = true;
        }
    }
    for (int32_t n = 0; n < (int32_t)framework->atom_count; n++)
        if (atoms[n].number == GG_CARBON &&
            is_framework[gg_periodic_root(count->fragments, n, shift)])
            return false;
    return 2 * bridges > oxygens;
}

gridgen_status gg_force_field_choose(const gg_force_field *field, const gg_framework *framework,
                                     gg_force_field_kind *kind, gridgen_error *err)
{
    const size_t atom_count = framework->atom_count;
    bool has_tetrahedral_atoms = false;
    for (size_t n = 0; n < atom_count; n++)
        has_tetrahedral_atoms |= is_tetrahedral(framework->atoms[n].number);
    *kind = field->kind == GG_FORCE_FIELD_AUTO ? GG_FORCE_FIELD_UFF : field->kind;
    if (field->kind != GG_FORCE_FIELD_AUTO || !has_tetrahedral_atoms)
        return GRIDGEN_OK;

    bond_count count = {framework->atoms, gg_periodic_nodes((int32_t)atom_count),
                        calloc(atom_count, sizeof *count.bridged)};
    bool *is_framework = calloc(atom_count, sizeof *is_framework);
    const gg_search_outcome outcome = count.fragments && count.bridged && is_framework
                                          ? gg_visit_bonds(framework, count_bond, &count)
                                          : GG_SEARCH_OUT_OF_MEMORY;
    if (outcome == GG_SEARCH_DONE && is_zeolite(framework, &count, is_framework))
        *kind = GG_FORCE_FIELD_ZEOLITE;
    free(count.fragments);
    free(count.bridged);
    free(is_framework);
    return outcome == GG_SEARCH_OUT_OF_MEMORY ? gg_out_of_memory(err) : GRIDGEN_OK;
}
