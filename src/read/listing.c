#include "read/listing.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "crystal/operator_list.h"
#include "read/scan.h"

void gg_listing_free(gg_listing *listing)
{
    free(listing->name);
    free(listing->source);
    free(listing->sites);
    free(listing->labels);
    free(listing->operators);
    *listing = (gg_listing){0};
}

/* Bytes. A file may give one long label to all its atoms, and each gets a copy. */
enum { LONGEST_LABEL = 255 };
static_assert((LONGEST_LABEL + 1ull) * GG_MAX_ATOMS < UINT32_MAX, "offsets of labels have 32 bits");

/* Appends the label to `labels`, where offset 0 holds the empty one. False without memory. */
static bool keep_label(gg_listing *listing, const char *label, uint32_t *offset)
{
    const size_t start = listing->labels_size > 0 ? listing->labels_size : 1;
    const size_t length = strnlen(label, LONGEST_LABEL);
    if (!gg_array_reserve(listing->labels, listing->labels_capacity, start + length + 1))
        return false;
    listing->labels[0] = '\0';
    memcpy(listing->labels + start, label, length);
    listing->labels[start + length] = '\0';
    listing->labels_size = start + length + 1;
    *offset = (uint32_t)start;
    return true;
}

gridgen_status gg_listing_add_site(gg_listing *listing, const gg_site *site, const char *label,
                                   gridgen_error *err)
{
    if (site->number == GG_SPECIES_DUMMY) {
        gg_tally_site(&listing->placeholders, listing, site);
        if (listing->placeholders.count == 1 && label && *label)
            snprintf(listing->placeholders.first, GG_SITE_NAME_SIZE, "%.40s", label);
        return GRIDGEN_OK;
    }
    for (int k = 0; k < 3; k++)
        if (!(fabs(site->position[k]) <= GG_MAX_COORDINATE))
            return gg_bad_input(err, "the coordinate %g is beyond the limit of %g; correct it",
                                site->position[k], GG_MAX_COORDINATE);
    GG_TRY(gg_check_atom_count(listing->site_count + 1, err));
    if (!gg_array_reserve(listing->sites, listing->site_capacity, listing->site_count + 1))
        return gg_out_of_memory(err);
    gg_site *kept = &listing->sites[listing->site_count++];
    *kept = *site;
    kept->label = 0;
    if (label && *label && !keep_label(listing, label, &kept->label))
        return gg_out_of_memory(err);
    return GRIDGEN_OK;
}

gridgen_status gg_listing_add_copy(gg_listing *listing, size_t count, const gg_matrix *matrix,
                                   const double shift[3], gridgen_error *err)
{
    bool moves = false;
    for (int i = 0; i < 3; i++)
        moves |= matrix->row[i][i] != 1 || shift[i] != 0;
    const gg_matrix rotation = gg_matrix_transpose(matrix);
    for (size_t i = 0; moves && i < count; i++) {
        gg_site copy = listing->sites[i];
        if (!copy.is_cartesian)
            gg_transform(copy.position, &listing->cell, copy.position);
        copy.is_cartesian = true;
        gg_transform(copy.position, &rotation, copy.position);
        for (int k = 0; k < 3; k++)
            copy.position[k] += shift[k];
        GG_TRY(gg_listing_add_site(listing, &copy, NULL, err));
        listing->sites[listing->site_count - 1].label = copy.label;
    }
    return GRIDGEN_OK;
}

void gg_warn_of_copies(const gg_listing *listing, size_t listed, const char *records,
                       gg_warnings *warnings)
{
    char name[GG_SITE_NAME_SIZE];
    const size_t added = listing->site_count - listed;
    if (added > 0)
        gg_warn(warnings, "added %zu site%s that the %s generate, such as a copy of %s", added,
                gg_plural(added), records, gg_site_name(listing, listing->sites, name));
}

gridgen_status gg_listing_add_operator(gg_listing *listing, const gg_operator *op,
                                       gridgen_error *err)
{
    if (listing->operator_count == GG_MAX_SITE_IMAGES)
        return gg_bad_input(
            err, "there are more symmetry operators than the limit of %d; list each once",
            GG_MAX_SITE_IMAGES);
    if (!gg_array_reserve(listing->operators, listing->operator_capacity,
                          listing->operator_count + 1))
        return gg_out_of_memory(err);
    listing->operators[listing->operator_count++] = *op;
    return GRIDGEN_OK;
}

gridgen_status gg_listing_add_triplet(gg_listing *listing, const char *text, size_t line,
                                      gridgen_error *err)
{
    gg_operator op;
    if (gg_operator_parse(text, &op, err) == GRIDGEN_OK)
        return gg_listing_add_operator(listing, &op, err);
    if (listing->broken_operator.message[0])
        return GRIDGEN_OK;
    if (line > 0)
        gg_error_prefix(err, "line %zu", line);
    listing->broken_operator = *err;
    return GRIDGEN_OK;
}

/* With the identity first, a site's listed position is the one that is kept when its copies
 * merge. */
gridgen_status gg_listing_tidy_operators(gg_listing *listing, gridgen_error *err)
{
    size_t at = 0;
    while (at < listing->operator_count &&
           !gg_operator_near(&listing->operators[at], &gg_identity, 1e-6))
        at++;
    if (at == listing->operator_count)
        GG_TRY(gg_listing_add_operator(listing, &gg_identity, err));
    memmove(listing->operators + 1, listing->operators, at * sizeof *listing->operators);
    listing->operators[0] = gg_identity;
    listing->operator_count =
        gg_operators_drop_repeats(listing->operators, listing->operator_count);
    return GRIDGEN_OK;
}

void gg_listing_apply_scale(gg_listing *listing, const gg_matrix *matrix, const double shift[3])
{
    const double rounding = 2e-3; /* such matrices have about four significant digits */
    gg_matrix to_fractional = gg_matrix_transpose(matrix);
    /* If the matrix fits the cell, this is a rotation: from the file's axes to the usual ones. */
    gg_matrix rotation = gg_matrix_product(&to_fractional, &listing->cell);
    bool is_usual = shift[0] == 0 && shift[1] == 0 && shift[2] == 0;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            if (!(fabs(gg_dot(rotation.row[i], rotation.row[k]) - (i == k)) < 5 * rounding))
                return;
            is_usual = is_usual && fabs(rotation.row[i][k] - (i == k)) < rounding;
        }
    }
    for (size_t i = 0; !is_usual && i < listing->site_count; i++) {
        gg_site *site = &listing->sites[i];
        if (!site->is_cartesian)
            continue;
        gg_transform(site->position, &to_fractional, site->position);
        for (int k = 0; k < 3; k++)
            site->position[k] += shift[k];
        site->is_cartesian = false;
    }
}

void gg_listing_measure_spans(const gg_listing *listing, bool of_cartesian, const gg_matrix *matrix,
                              double spans[3])
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < listing->site_count; i++) {
        double moved[3];
        gg_transform(listing->sites[i].position, matrix, moved);
        for (int k = 0; k < 3 && listing->sites[i].is_cartesian == of_cartesian; k++) {
            low[k] = moved[k] < low[k] ? moved[k] : low[k];
            high[k] = moved[k] > high[k] ? moved[k] : high[k];
        }
    }
    for (int k = 0; k < 3; k++)
        spans[k] = high[k] - low[k];
}

gridgen_status gg_listing_check_fractions(const gg_listing *listing, gridgen_error *err)
{
    const double many_cells = 5;
    const double one_cell = 1.25; /* molecules may stick out of it */
    double as_listed[3], as_cartesian[3];
    gg_listing_measure_spans(listing, false, &(gg_matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                             as_listed);
    if ((as_listed[0] > many_cells) + (as_listed[1] > many_cells) + (as_listed[2] > many_cells) < 2)
        return GRIDGEN_OK;
    const gg_matrix inverse = gg_matrix_inverse(&listing->cell);
    gg_listing_measure_spans(listing, false, &inverse, as_cartesian);
    bool fits_as_cartesian = true, fits_along_edges = true;
    for (int k = 0; k < 3; k++) {
        fits_as_cartesian &= as_cartesian[k] <= one_cell;
        fits_along_edges &= as_listed[k] <= one_cell * gg_length(listing->cell.row[k]);
    }
    if (!fits_as_cartesian && !fits_along_edges)
        return GRIDGEN_OK;
    const gg_site *farthest = listing->sites;
    for (const gg_site *site = farthest; site < listing->sites + listing->site_count; site++)
        if (gg_length(site->position) > gg_length(farthest->position))
            farthest = site;
    gg_error_set(err,
                 "the fractional coordinates span %.1f, %.1f and %.1f cells, and look like "
                 "Cartesian ones in Å; turn them into fractions, or if all are in Å, %s",
                 as_listed[0], as_listed[1], as_listed[2], listing->way_to_cartesian);
    gg_listing_blame(listing, farthest, err);
    return GRIDGEN_BAD_INPUT;
}

uint32_t gg_disorder_key(uint32_t key, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        key = 131 * key + (unsigned char)name[i];
    return key;
}

gridgen_status gg_read_occupancy(const char *word, gg_site *site, gridgen_error *err)
{
    if (strchr(word, '/') && gg_is_ratio(word, &site->occupancy))
        return GRIDGEN_OK;
    if (gg_is_digit(word[strspn(word, "+-.,")]))
        return gg_expect_number(word, "an occupancy", &site->occupancy, err);
    site->occupancy = word[strspn(word, "?.-")] ? INFINITY : NAN;
    return GRIDGEN_OK;
}

void gg_read_charge(const char *word, gg_site *site)
{
    site->has_charge = word[strspn(word, "?.-")] != '\0';
    if (!gg_is_number(word, &site->charge))
        site->charge = NAN;
}

const char *gg_site_name(const gg_listing *listing, const gg_site *site,
                         char name[GG_SITE_NAME_SIZE])
{
    if (site->label)
        snprintf(name, GG_SITE_NAME_SIZE, "%.40s", gg_site_label(listing, site));
    else
        snprintf(name, GG_SITE_NAME_SIZE, "%s (%s %u)",
                 site->number >= 0 ? gg_elements[site->number].symbol : "one",
                 listing->place_name ? listing->place_name : "line", site->place);
    return name;
}

void gg_tally_site(gg_site_tally *tally, const gg_listing *listing, const gg_site *site)
{
    if (tally->count++ == 0)
        gg_site_name(listing, site, tally->first);
}

void gg_listing_blame(const gg_listing *listing, const gg_site *site, gridgen_error *err)
{
    const char *place_name = listing->place_name ? listing->place_name : "line";
    if (site->label)
        gg_error_prefix(err, "%s %u (%.40s)", place_name, site->place,
                        listing->labels + site->label);
    else
        gg_error_prefix(err, "%s %u", place_name, site->place);
}
