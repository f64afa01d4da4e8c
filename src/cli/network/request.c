#include "cli/network/request.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "crystal/radii.h"
#include "store/block.h"
#include "store/cube.h"

#define SAMPLED "PROBE PROBE SAMPLES"

/* clang-format off */
const gg_network_option gg_network_options[] = {
    {.name = "-res", .arguments = "", .extension = ".res", .print = gg_zeopp_print_diameters,
     .help = "largest cavity, limiting diameter, largest cavity on its path"},
    {.name = "-resex", .arguments = "", .extension = ".res", .print = gg_zeopp_print_axis_diameters,
     .help = "the same, and the last two along a, b and c"},
    {.name = "-chan", .arguments = "PROBE", .number_count = 1, .extension = ".chan",
     .print = gg_zeopp_print_channels, .help = "the three diameters of each channel"},
    {.name = "-sa", .arguments = SAMPLED, .number_count = 3, .extension = ".sa",
     .print = gg_zeopp_print_areas, .help = "surface area"},
    {.name = "-vol", .arguments = SAMPLED, .number_count = 3, .extension = ".vol",
     .print = gg_zeopp_print_volumes, .help = "volume open to the probe's centre"},
    {.name = "-volpo", .arguments = SAMPLED, .number_count = 3, .extension = ".volpo",
     .print = gg_zeopp_print_occupiable,
     .help = "volume that the probe can cover"},
    {.name = "-psd", .arguments = SAMPLED, .number_count = 3, .extension = ".psd_histo",
     .print = gg_zeopp_print_distribution, .needs_distribution = true,
     .help = "pore size distribution"},
    {.name = "-block", .arguments = "PROBE SAMPLES", .number_count = 2,
     .extension = GG_BLOCK_EXTENSION, .print = gg_zeopp_print_blocking, .needs_blocking = true,
     .help = "spheres that fill the pockets, for RASPA"},
    {.name = "-gridG", .arguments = "", .extension = GG_CUBE_EXTENSION, .grid_unit = 1,
     .help = "the distance field as a cube file in Å"},
    {.name = "-gridGBohr", .arguments = "", .extension = GG_CUBE_EXTENSION, .grid_unit = GG_BOHR,
     .help = "the same with axes and atoms in bohr"},
    {.name = "-strinfo", .arguments = "", .extension = ".strinfo", .print = gg_zeopp_print_fragments,
     .needs_only_bonds = true, .help = "counts of molecules, chains, layers and nets"},
    {.name = "-cssr", .arguments = "", .extension = ".cssr", .print_structure = gg_print_cssr,
     .help = "the structure as CSSR"},
    {.name = "-cif", .arguments = "", .extension = ".cif", .print_structure = gg_print_cif,
     .help = "the structure as CIF"},
    {.name = "-xyz", .arguments = "", .extension = ".xyz", .print_structure = gg_print_xyz,
     .help = "the structure as XYZ"},
    {0},
};

enum { RADII, NO_RADII, MASSES, STRIP_NAMES };

const gg_network_modifier gg_network_modifiers[] = {
    [RADII] = {"-r", "[FILE]", "radii, by element or type"},
    [NO_RADII] = {"-nor", "", "atoms are points"},
    [MASSES] = {"-mass", "[FILE]", "masses, by element or label"},
    [STRIP_NAMES] = {"-stripatomnames", "", "radii and masses go by element alone"},
    {"-ha", "[LEVEL]", "accepted, and not needed"},
    {"-allowAdjustCoordsAndCell", "", "the same"},
    {0},
};
/* clang-format on */

/* An option and the words up to the next one. */
typedef struct {
    const char *name;
    char **words;
    int count;
} phrase;

static bool is_option(const char *word)
{
    double number;
    return word[0] == '-' && !gg_text_to_number(word, &number);
}

static size_t find_or_add_probe(gg_number_list *probes, double radius)
{
    int n = 0;
    while (n < probes->count && probes->values[n] != radius)
        n++;
    if (n == probes->count)
        probes->values[probes->count++] = radius;
    return (size_t)n;
}

static gridgen_status read_numbers(const phrase *given, gg_network_output *output,
                                   gg_number_list *probes, gridgen_error *err)
{
    const int count = output->option->number_count;
    double numbers[3] = {0};
    for (int n = 0; n < count; n++)
        if (!gg_text_to_number(given->words[n], &numbers[n]))
            return gg_bad_input(err, "\"%.200s\" is not a number; it takes %s", given->words[n],
                                output->option->arguments);
    GG_TRY(gg_radius_check(numbers[0], err));
    if (count == 3 && numbers[0] != numbers[1])
        return gg_bad_input(err,
                            "the channel probe (%s) differs from the probe (%s), which gridgen "
                            "does not support; give one radius twice",
                            given->words[0], given->words[1]);
    output->samples = count > 1 ? floor(numbers[count - 1]) : 0;
    if (output->samples < 0 || output->samples > INT32_MAX)
        return gg_bad_input(err, "the sample count must lie between 0 and %d", INT32_MAX);
    output->probe = find_or_add_probe(probes, numbers[0]);
    return GRIDGEN_OK;
}

/* As in `network -res *.cif`, where the first of two files would be taken for the output. */
static bool is_another_structure(const char *path, const char *structure)
{
    size_t stem_end;
    gridgen_format_of(path, &stem_end);
    const bool has_structure_name =
        path[stem_end] || (!*gg_path_extension(path) && gridgen_format_of(path, NULL));
    return (has_structure_name ||
            strcmp(gg_path_extension(path), gg_path_extension(structure)) == 0) &&
           access(path, F_OK) == 0 && !gg_path_same_file(path, structure);
}

static gridgen_status read_output(const phrase *given, const gg_network_option *option,
                                  gg_network_request *request, gridgen_error *err)
{
    const int extra = given->count - option->number_count;
    if (option->print == gg_zeopp_print_volumes && (extra == 2 || extra == 3))
        return gg_bad_input(err,
                            "gridgen does not have Zeo++'s range of distances; give %s [OUTFILE]",
                            option->arguments);
    if (extra < 0 || extra > 1)
        return gg_bad_input(err, "it takes %s%s[OUTFILE], and one structure ends the line",
                            option->arguments, option->number_count ? " " : "");
    if (request->output_count == GG_NETWORK_MOST_OUTPUTS)
        return gg_bad_input(err, "more outputs than the limit of %d; split the call",
                            GG_NETWORK_MOST_OUTPUTS);
    gg_network_output *output = &request->outputs[request->output_count++];
    output->option = option;
    if (option->number_count > 0)
        GG_TRY(read_numbers(given, output, &request->probes, err));
    request->needs_pores |= option->print && !option->needs_only_bonds;
    request->needs_distribution |= option->needs_distribution;
    request->needs_blocking |= option->needs_blocking;

    output->path = extra ? strdup(given->words[option->number_count])
                         : gg_path_with_extension(request->structure, option->extension);
    if (!output->path)
        return gg_out_of_memory(err);
    const bool is_own_format = option->print_structure &&
                               strcasecmp(gg_path_extension(output->path), option->extension) == 0;
    if (!is_own_format && is_another_structure(output->path, request->structure))
        return gg_bad_input(err,
                            "the output %s looks like another structure, and would be "
                            "overwritten; give one structure a call",
                            output->path);
    return GRIDGEN_OK;
}

/* Of -r and -nor, the last says whether atoms have a size. */
static gridgen_status read_modifier(const phrase *given, int row, gg_network_request *request,
                                    gridgen_error *err)
{
    const bool takes_word = gg_network_modifiers[row].arguments[0] != '\0';
    if (given->count > takes_word)
        return gg_bad_input(err, "it takes %s, and one structure ends the line",
                            takes_word ? "one word at most" : "no argument");
    if (row == RADII && given->count == 1)
        request->radii = given->words[0];
    if (row == MASSES && given->count == 1)
        request->masses = given->words[0];
    if (row == RADII || row == NO_RADII)
        request->has_no_radii = row == NO_RADII;
    request->strips_names |= row == STRIP_NAMES;
    return GRIDGEN_OK;
}

static gridgen_status read_phrase(const phrase *given, gg_network_request *request,
                                  gridgen_error *err)
{
    for (const gg_network_option *option = gg_network_options; option->name; option++)
        if (strcmp(given->name, option->name) == 0)
            return read_output(given, option, request, err);
    for (int row = 0; gg_network_modifiers[row].name; row++)
        if (strcmp(given->name, gg_network_modifiers[row].name) == 0)
            return read_modifier(given, row, request, err);
    return gg_bad_input(err, "gridgen does not have this option of Zeo++; "
                             "`gridgen help network` lists those it has");
}

/* Zeo++ does its options in turn, so of those that name one file the last leaves its result. */
static void drop_overwritten_outputs(gg_network_request *request)
{
    gg_network_output *outputs = request->outputs;
    size_t kept = 0;
    for (size_t n = 0; n < request->output_count; n++) {
        size_t later = n + 1;
        while (later < request->output_count &&
               !gg_path_same_place(outputs[later].path, outputs[n].path))
            later++;
        if (later == request->output_count) {
            outputs[kept++] = outputs[n];
            continue;
        }
        gg_warn(&request->warnings, "%s: a later %s replaces what %s gives; name a file for each",
                outputs[n].path, outputs[later].option->name, outputs[n].option->name);
        free(outputs[n].path);
    }
    request->output_count = kept;
}

gridgen_status gg_network_parse(int count, char **words, gg_network_request *request,
                                gridgen_error *err)
{
    if (count == 0 || is_option(words[count - 1]))
        return gg_bad_input(err, "a structure must end the line, as in `network -res MFI.cif`");
    request->structure = words[--count];
    for (int at = 0; at < count;) {
        phrase given = {words[at], &words[at + 1], 0};
        for (at++; at < count && !is_option(words[at]); at++)
            given.count++;
        gridgen_status status = read_phrase(&given, request, err);
        if (status != GRIDGEN_OK) {
            gg_error_prefix(err, "%.200s", given.name);
            return status;
        }
    }
    if (request->output_count == 0)
        return gg_bad_input(err, "nothing is asked for; add an option such as -res");
    drop_overwritten_outputs(request);
    return request->warnings.is_incomplete ? gg_out_of_memory(err) : GRIDGEN_OK;
}

void gg_network_request_free(gg_network_request *request)
{
    for (size_t n = 0; n < request->output_count; n++)
        free(request->outputs[n].path);
    gg_warnings_free(&request->warnings);
}
