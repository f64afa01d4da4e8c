/* A caller's arrays, as read.h lists them. */
#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "read/choice.h"
#include "read/formats.h"
#include "read/users_cell.h"

static const char *const NAMES[] = {"cell",   "periodic",  "position", "frac", "number",
                                    "radius", "occupancy", "blocks",   "mass", "weight",
                                    "charge", "label",     NULL};
enum {
    CELL,
    PERIODIC,
    POSITION,
    FRAC,
    NUMBER,
    RADIUS,
    OCCUPANCY,
    BLOCKS,
    MASS,
    WEIGHT,
    CHARGE,
    LABEL,
    KINDS
};

/* By kind; NULL where absent. */
typedef const gridgen_array *array_set[KINDS];

static gridgen_status sort_arrays(const gridgen_array *arrays, size_t count, array_set found,
                                  gridgen_error *err)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = arrays ? arrays[i].name : NULL;
        if (!name)
            return gg_bad_input(err, "array %zu has no name; give it one", i + 1);
        int kind = gg_text_find(name, NAMES);
        if (kind < 0)
            return gg_bad_input(err, "the array \"%.40s\" is not known; the nearest is \"%s\"",
                                name, gg_text_nearest(name, NAMES));
        if (found[kind])
            return gg_bad_input(err, "the array \"%s\" is repeated; keep one", NAMES[kind]);
        if (!arrays[i].values && arrays[i].count > 0)
            return gg_bad_input(err, "the values of the array \"%s\" are NULL; give %zu",
                                NAMES[kind], arrays[i].count);
        found[kind] = &arrays[i];
    }
    return GRIDGEN_OK;
}

static gridgen_status count_atoms(const array_set arrays, size_t *count, gridgen_error *err)
{
    if (!arrays[POSITION] == !arrays[FRAC])
        return gg_bad_input(err, "give either the array \"position\" or the array \"frac\"");
    const gridgen_array *places = arrays[FRAC] ? arrays[FRAC] : arrays[POSITION];
    if (places->count % 3 != 0)
        return gg_bad_input(err, "the array \"%s\" has %zu values; give 3 for each atom",
                            places->name, places->count);
    *count = places->count / 3;
    GG_TRY(gg_check_atom_count(*count, err));
    if (arrays[LABEL] && *count > 0 &&
        (arrays[LABEL]->count % *count != 0 || arrays[LABEL]->count / *count > GG_LABEL_BYTES))
        return gg_bad_input(err, "the array \"label\" needs one width for all atoms, of at most %d",
                            GG_LABEL_BYTES);
    for (int kind = 0; kind < LABEL; kind++) {
        size_t needed = kind == CELL ? 9 : kind == PERIODIC ? 3 : *count;
        if (arrays[kind] && arrays[kind] != places && arrays[kind]->count != needed)
            return gg_bad_input(err, "the array \"%s\" has %zu values; give %zu%s", NAMES[kind],
                                arrays[kind]->count, needed,
                                kind > PERIODIC ? ", one for each atom" : "");
    }
    if (!arrays[NUMBER] && !arrays[RADIUS])
        return gg_bad_input(err, "the atoms need the array \"number\" or the array \"radius\"");
    return GRIDGEN_OK;
}

static gridgen_status check_values(const array_set arrays, size_t atom, gridgen_error *err)
{
    static const struct {
        double least, most;
        bool is_whole, is_optional;
    } RANGES[KINDS] = {
        [POSITION] = {-GG_MAX_COORDINATE, GG_MAX_COORDINATE, false, false},
        [FRAC] = {-GG_MAX_COORDINATE, GG_MAX_COORDINATE, false, false},
        [NUMBER] = {0, GG_ELEMENT_COUNT - 1, true, false},
        [RADIUS] = {0, GG_MAX_RADIUS, false, true},
        [OCCUPANCY] = {-GG_MOST_AMOUNT, GG_MOST_AMOUNT, false, true},
        [BLOCKS] = {0, 1, true, true},
        [MASS] = {0, GG_MOST_AMOUNT, false, true},
        [WEIGHT] = {0, GG_MOST_AMOUNT, false, true},
    };
    for (int kind = POSITION; kind < CHARGE; kind++) { /* any charge is read */
        size_t width = kind <= FRAC ? 3 : 1;
        for (size_t k = 0; arrays[kind] && k < width; k++) {
            double value = arrays[kind]->values[width * atom + k];
            bool is_in_range = value >= RANGES[kind].least && value <= RANGES[kind].most &&
                               (!RANGES[kind].is_whole || value == rint(value));
            if (!is_in_range && !(isnan(value) && RANGES[kind].is_optional))
                return gg_bad_input(
                    err, "atom %zu: the array \"%s\" holds %g; give a %snumber from %g to %g",
                    atom + 1, NAMES[kind], value, RANGES[kind].is_whole ? "whole " : "",
                    RANGES[kind].least, RANGES[kind].most);
        }
    }
    return GRIDGEN_OK;
}

static double value_of(const gridgen_array *array, size_t atom)
{
    return array ? array->values[atom] : NAN;
}

static gg_site site_of(const array_set arrays, size_t atom)
{
    gg_site site = {
        .occupancy = value_of(arrays[OCCUPANCY], atom),
        .radius = value_of(arrays[RADIUS], atom),
        .mass = value_of(arrays[MASS], atom),
        .weight = value_of(arrays[WEIGHT], atom),
        .charge = value_of(arrays[CHARGE], atom),
        .place = (uint32_t)atom + 1,
        .number = (int16_t)(arrays[NUMBER] ? arrays[NUMBER]->values[atom] : 0),
        .is_cartesian = !arrays[FRAC],
        .has_own_blocks = !isnan(value_of(arrays[BLOCKS], atom)),
        .blocks = value_of(arrays[BLOCKS], atom) == 1,
    };
    site.has_own_radius = !isnan(site.radius);
    site.has_own_mass = site.is_mass_weighted = !isnan(site.mass);
    site.has_own_weight = !isnan(site.weight);
    site.has_charge = !isnan(site.charge);
    memcpy(site.position, arrays[arrays[FRAC] ? FRAC : POSITION]->values + 3 * atom,
           sizeof site.position);
    return site;
}

static gridgen_status read_label(const gridgen_array *array, size_t atom, size_t width,
                                 char label[GG_LABEL_BYTES + 1], gridgen_error *err)
{
    for (size_t k = 0; k < width; k++) {
        const double byte = array->values[width * atom + k];
        if (!(byte >= 0 && byte <= UCHAR_MAX))
            return gg_bad_input(err, "atom %zu: the array \"label\" holds %g, which is no byte",
                                atom + 1, byte);
        label[k] = (char)(unsigned char)byte;
    }
    return GRIDGEN_OK;
}

static gridgen_status read_cell(const array_set arrays, const gg_cell_parameters *users_cell,
                                gg_listing *listing, gridgen_error *err)
{
    gg_matrix vectors = {0};
    bool is_periodic = true;
    for (int kind = CELL; kind <= PERIODIC; kind++) {
        for (size_t i = 0; arrays[kind] && i < arrays[kind]->count; i++) {
            double value = arrays[kind]->values[i];
            if (!isfinite(value))
                return gg_bad_input(err, "the array \"%s\" holds %g; give finite numbers",
                                    NAMES[kind], value);
            if (kind == CELL)
                vectors.row[i / 3][i % 3] = value;
            else
                is_periodic &= value != 0;
        }
    }
    return gg_use_vectors(listing, &vectors, is_periodic, users_cell, err);
}

gridgen_status gg_list_arrays(const gridgen_array *arrays, size_t array_count,
                              const gg_read_options *options, gg_listing *listing,
                              gridgen_error *err)
{
    array_set found = {NULL};
    size_t count;
    GG_TRY(gg_choice_check_single(options->block, err));
    GG_TRY(sort_arrays(arrays, array_count, found, err));
    GG_TRY(count_atoms(found, &count, err));
    listing->place_name = "atom";
    for (size_t atom = 0; atom < count; atom++) {
        GG_TRY(check_values(found, atom, err));
        gg_site site = site_of(found, atom);
        char label[GG_LABEL_BYTES + 1] = "";
        if (found[LABEL])
            GG_TRY(read_label(found[LABEL], atom, found[LABEL]->count / count, label, err));
        GG_TRY(gg_listing_add_site(listing, &site, label, err));
    }
    return read_cell(found, options->cell, listing, err);
}
