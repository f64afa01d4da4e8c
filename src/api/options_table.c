/* Every option of the library. The program's flags and config keys, its help and manual, and the
 * keywords of Python all come from these rows. */
#include <assert.h>

#include "api/options.h"

#define AT(member) GG_OPTION_MEMBER(gridgen_options, member)

/* An option that changes results, and so is stored with them. */
#define SHAPING(kind, member) .type = &gg_##kind##_option, AT(member), .shapes_result = true

#define NUMBERS "float | Sequence[float]"
#define INTEGERS "int | Sequence[int]"

static gridgen_status read_cell(const gg_option *option, const cJSON *value, const char *config,
                                void *member, gridgen_error *err)
{
    GG_TRY(gg_list_option.read(option, value, config, member, err));
    const int count = ((const gg_number_list *)member)->count;
    if (count != 3 && count != 6)
        return gg_bad_input(err, "needs three lengths, or those and three angles; not %d numbers",
                            count);
    return GRIDGEN_OK;
}

/* C allows no `gg_list_option.describe` in a static initialiser. */
static void describe_cell(const gg_option *option, const void *member, gridgen_result *section,
                          const char *name)
{
    gg_list_option.describe(option, member, section, name);
}

static const gg_option_type cell_option = {read_cell, describe_cell};

/* clang-format off */
const gg_option gg_library_options[] = {
    {{.name = "spacing", .key = "grid.spacing", .argument = "H", .preset = "0.2", .excludes = "shape",
      .help = "largest step along each axis, in Å",
      .type = "float", .groups = GRIDGEN_GRID},
     SHAPING(number, grid.spacing), .least = GG_POSITIVE, .most = INFINITY},
    {{.name = "shape", .key = "grid.shape", .argument = "N|NA,NB,NC", .excludes = "spacing",
      .help = "points along each axis of the whole grid, instead of a spacing",
      .type = INTEGERS, .groups = GRIDGEN_GRID},
     SHAPING(integers, grid.shape), .least = 1, .most = GG_MAX_AXIS_POINTS},
    {{.name = "cells", .key = "grid.cells", .argument = "N|NA,NB,NC", .preset = "1,1,1", .excludes = "size",
      .help = "span a supercell",
      .type = INTEGERS, .groups = GRIDGEN_GRID},
     SHAPING(integers, grid.cells), .least = 1, .most = GG_MAX_COORDINATE},
    {{.name = "size", .key = "grid.size", .argument = "L|X,Y,Z", .excludes = "cells",
      .help = "span a Cartesian box, in Å, instead of cells",
      .type = NUMBERS, .groups = GRIDGEN_GRID},
     SHAPING(numbers, grid.size), .least = 1e-6, .most = GG_MAX_EDGE},
    {{.name = "origin", .key = "grid.origin", .argument = "X,Y,Z", .preset = "0,0,0",
      .help = "place of the first point, in Å",
      .type = NUMBERS, .groups = GRIDGEN_GRID},
     SHAPING(numbers, grid.origin), .least = -GG_MAX_COORDINATE, .most = GG_MAX_COORDINATE},
    {{.name = "nearest", .key = "nearest",
      .help = "also give each point's nearest atom",
      .type = "bool", .groups = GRIDGEN_GRID},
     SHAPING(switch, nearest)},
    {{.name = "potential", .key = "potential",
      .help = "also give the electrostatic potential of the atoms' charges, in V",
      .type = "bool", .groups = GRIDGEN_GRID},
     SHAPING(switch, potential)},
    {{.name = "kernel", .key = "kernel", .argument = "tiled|direct", .preset = "tiled",
      .help = "direct tries every atom at every point: the plain reference",
      .type = "str", .groups = GRIDGEN_GRID},
     SHAPING(choice, kernel), .choices = GG_CHOICES("tiled", "direct")},

    {{.name = "pores", .key = "pores",
      .help = "describe the pores; every option of theirs implies it",
      .type = "bool", .groups = GRIDGEN_PORES},
     .type = &gg_switch_option, AT(pores)},
    {{.name = "probe", .key = "pores.probes", .argument = "R[,R...]", .preset = "1.2",
      .help = "probe radii, in Å",
      .type = NUMBERS, .groups = GRIDGEN_PORES | GRIDGEN_GRID},
     SHAPING(list, probes), .most = GG_MAX_RADIUS},
    {{.name = "graph", .key = "pores.graph",
      .help = "also give the cavities, their windows and the widest path",
      .type = "bool", .groups = GRIDGEN_PORES},
     SHAPING(switch, graph)},
    {{.name = "labels", .key = "pores.labels",
      .help = "also give each point's channel or pocket, for each probe",
      .type = "bool", .groups = GRIDGEN_GRID},
     SHAPING(switch, labels)},
    {{.name = "distribution", .key = "pores.distribution",
      .help = "also give the pore size distribution",
      .type = "bool", .groups = GRIDGEN_PORES},
     SHAPING(switch, distribution)},
    {{.name = "blocking", .key = "pores.blocking",
      .help = "also give spheres that keep a guest out of the pockets",
      .type = "bool", .groups = GRIDGEN_PORES | GRIDGEN_ADSORPTION},
     SHAPING(switch, blocking)},
    {{.name = "diameters_only", /* in no group, so only a C client sets it */
      .help = "try no probe, unless another option needs one",
      .type = "bool"},
     .type = &gg_switch_option, AT(diameters_only)},

    {{.name = "guest", .key = "adsorption.guests", .argument = "G[,G...]",
      .help = "He, H2, CH4, Ar, Kr, Xe, CO2, N2, a name in the force field's file, or NAME:SIGMA:EPSILON",
      .type = "str | Sequence[str]", .groups = GRIDGEN_ADSORPTION},
     SHAPING(guests, energy.guests)},
    {{.name = "temperature", .key = "adsorption.temperature", .argument = "T", .preset = "298",
      .help = "the temperature, in K",
      .type = "float", .groups = GRIDGEN_ADSORPTION},
     SHAPING(number, energy.temperature), .least = 1, .most = 1e4},
    {{.name = "force_field", .key = "adsorption.force_field", .argument = "NAME|FILE", .preset = "auto",
      .help = "auto, uff, zeolite, a file of `element sigma epsilon` lines, or RASPA's",
      .type = "str | PathLike[str] | Mapping[str, Sequence[float]]", .groups = GRIDGEN_ADSORPTION},
     .type = &gg_force_field_option, .offset = offsetof(gridgen_options, energy.force_field),
     .size = offsetof(gg_force_field, cutoff), .shapes_result = true},
    {{.name = "cutoff", .key = "adsorption.cutoff", .argument = "R", .preset = "12.8",
      .help = "range of the Lennard-Jones sum, in Å; it also sets `repeats`",
      .type = "float", .groups = GRIDGEN_ADSORPTION | GRIDGEN_REPEATS},
     SHAPING(number, energy.cutoff), .least = GG_POSITIVE, .most = GG_MAX_CUTOFF},
    {{.name = "shifted", .key = "adsorption.shifted",
      .help = "shift each pair's energy to 0 at the cut-off",
      .type = "bool", .groups = GRIDGEN_ADSORPTION},
     SHAPING(switch, energy.shifted)},
    {{.name = "tail", .key = "adsorption.tail",
      .help = "add the atoms beyond the cut-off as an even density",
      .type = "bool", .groups = GRIDGEN_ADSORPTION},
     SHAPING(switch, energy.tail)},
    {{.name = "no_charges", .key = "adsorption.charges", .preset = "false",
      .help = "leave out the framework's charges, which CO2 and N2 otherwise need",
      .type = "bool", .groups = GRIDGEN_ADSORPTION},
     SHAPING(switch, energy.charges)},
    {{.name = "access_limit", .key = "adsorption.access_limit", .argument = "E|none", .preset = "100",
      .help = "count the pores that a guest can travel through below this many kJ/mol",
      .type = "float | str", .groups = GRIDGEN_ADSORPTION},
     SHAPING(access_limit, energy.access_limit), .least = -1000, .most = 5000},
    {{.name = "barrier", .key = "adsorption.barrier",
      .help = "also give the energy barrier to travel",
      .type = "bool", .groups = GRIDGEN_ADSORPTION},
     SHAPING(switch, energy.barrier)},
    {{.name = "guest_blocking", .key = "adsorption.blocking",
      .help = "as `blocking`, but only for the guests, never for a probe",
      .type = "bool", .groups = GRIDGEN_ADSORPTION},
     SHAPING(switch, energy.blocking)},

    {{.name = "radii", .key = "radii", .argument = "SET|FILE", .preset = "ccdc",
      .help = "ccdc, uff, iza, zero, or a file of `element radius` lines",
      .type = "str | PathLike[str] | Mapping[str, float | str]", .groups = GRIDGEN_READING},
     .type = &gg_radii_option, .offset = offsetof(gridgen_options, radii),
     .size = offsetof(gg_radii_choice, listed), .shapes_result = true},
    {{.name = "radius", .argument = "NAME=R",
      .help = "the radius of an element, label or type, in Å; may be repeated",
      .type = "str | Mapping[str, float]", .groups = GRIDGEN_READING},
     .type = &gg_radius_option, AT(radii)},
    {{.name = "format", .key = "format", .argument = "NAME",
      .help = "the structure's format, whatever its file is called",
      .type = "str", .groups = GRIDGEN_READING},
     SHAPING(text, format)},
    {{.name = "block", .key = "block", .argument = "NAME|N",
      .help = "which of a file's several structures, from 1",
      .type = "str | int", .groups = GRIDGEN_READING},
     SHAPING(text, block)},
    {{.name = "space_group", .key = "space-group", .argument = "SYMBOL",
      .help = "the space group, in place of the file's symmetry",
      .type = "str | int", .groups = GRIDGEN_READING},
     SHAPING(text, space_group)},
    {{.name = "cell", .key = "cell", .argument = "A,B,C[,ALPHA,BETA,GAMMA]",
      .help = "the cell of a file that has none or is not periodic, in Å and degrees",
      .type = "Sequence[float]", .groups = GRIDGEN_READING},
     .type = &cell_option, AT(cell), .shapes_result = true, .least = GG_POSITIVE, .most = GG_MAX_EDGE},
    {{.name = "types", .key = "types", .argument = "EL[,EL...]",
      .help = "the elements that a file's type numbers 1, 2, ... stand for",
      .type = "str | Sequence[str]", .groups = GRIDGEN_READING},
     SHAPING(text, types)},
    {{.name = "min_occupancy", .key = "min-occupancy", .argument = "X",
      .help = "drop sites whose occupancy is below this",
      .type = "float", .groups = GRIDGEN_READING},
     SHAPING(number, min_occupancy), .most = 1},
    {{.name = "disorder", .key = "disorder", .argument = "major|all", .preset = "major",
      .help = "let the likeliest form of a disordered crystal block space, or every site",
      .type = "str", .groups = GRIDGEN_READING},
     SHAPING(choice, disorder), .choices = GG_CHOICES("major", "all")},
    {{.name = "solvent", .key = "solvent", .argument = "keep|remove",
      .help = "let every guest block space, or drop the guests",
      .type = "str", .groups = GRIDGEN_READING},
     SHAPING(choice, solvent), .choices = GG_CHOICES("", "keep", "remove")},
    {{.name = "lenient", /* in no group either */
      .help = "only warn of a loose guest or doubled atoms, as `gridgen info` does",
      .type = "bool", .groups = 0},
     .type = &gg_switch_option, AT(lenient)},

    {{.name = "backend", .key = "backend", .argument = "auto|cpu|cuda", .preset = "auto",
      .help = "where to compute; auto takes a GPU for large jobs",
      .type = "str", .groups = GRIDGEN_HARDWARE},
     SHAPING(choice, backend), .choices = GG_CHOICES("auto", "cpu", "cuda")},
    {{.name = "device", .key = "device", .argument = "N", .preset = "0",
      .help = "which GPU, as `gridgen devices` numbers them",
      .type = "int", .groups = GRIDGEN_HARDWARE},
     .type = &gg_integer_option, AT(device), .most = INT32_MAX},
    {{.name = "threads", .key = "threads", .argument = "N",
      .help = "CPU threads (default: all that are allowed)",
      .type = "int", .groups = GRIDGEN_HARDWARE},
     .type = &gg_integer_option, AT(threads), .least = 1, .most = GG_MAX_THREADS},
    {{0}, .type = NULL},
};
/* clang-format on */

static_assert(GG_COUNT(gg_library_options) <= 64, "each row needs a bit of `given`");

const gridgen_option *gridgen_option_at(size_t index)
{
    return index < GG_COUNT(gg_library_options) - 1 ? &gg_library_options[index].about : NULL;
}
