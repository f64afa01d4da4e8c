#include "crystal/radii.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "base/text.h"

/* Å, for every atom. It reproduces the spheres of the IZA's database of zeolite structures, which
 * the 1.35 Å that is stated there does not. */
static const double IZA_RADIUS = 1.32;

gg_radii gg_radii_none(void)
{
    gg_radii radii = {0};
    for (int number = 0; number < GG_ELEMENT_COUNT; number++)
        radii.of[number] = NAN;
    return radii;
}

bool gg_radii_from_set(const char *name, gg_radii *radii)
{
    enum { CCDC, UFF, ZERO, IZA };
    int set = gg_text_find(name, (const char *const[]){"ccdc", "uff", "zero", "iza", NULL});
    if (set < 0)
        return false;
    *radii = (gg_radii){0};
    for (int number = 0; number < GG_ELEMENT_COUNT; number++) {
        const gg_element *element = &gg_elements[number];
        double listed = set == CCDC ? element->ccdc_radius : element->uff_radius;
        radii->of[number] = set == ZERO ? 0 : set == IZA ? IZA_RADIUS : listed > 0 ? listed : NAN;
    }
    return true;
}

/* 64-bit FNV-1a. */
uint64_t gg_label_key(const char *label)
{
    uint64_t key = 0xCBF29CE484222325u;
    for (; *label; label++)
        key = (key ^ (uint8_t)(gg_is_letter(*label) ? *label | 0x20 : *label)) * 0x100000001B3u;
    return key;
}

/* The index of the key among the labels, or where it would be inserted. */
static size_t place_of(const gg_radii *radii, uint64_t key)
{
    size_t low = 0;
    for (size_t high = radii->label_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (radii->labels[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const gg_label_radius *gg_radii_find_label(const gg_radii *radii, uint64_t key)
{
    const size_t at = place_of(radii, key);
    return at < radii->label_count && radii->labels[at].key == key ? &radii->labels[at] : NULL;
}

static gridgen_status put_label(gg_radii *radii, const gg_label_radius *label, gridgen_error *err)
{
    const size_t at = place_of(radii, label->key);
    if (!gg_radii_find_label(radii, label->key)) {
        if (radii->label_count == GG_MOST_RADIUS_LABELS)
            return gg_bad_input(err,
                                "more labels have a radius than the limit of %d; give most by "
                                "their elements",
                                GG_MOST_RADIUS_LABELS);
        memmove(&radii->labels[at + 1], &radii->labels[at],
                (radii->label_count++ - at) * sizeof *label);
    }
    radii->labels[at] = *label;
    return GRIDGEN_OK;
}

gridgen_status gg_radii_lay_over(gg_radii *radii, const gg_radii *overrides, gridgen_error *err)
{
    for (int number = 0; number < GG_ELEMENT_COUNT; number++)
        if (!isnan(overrides->of[number]))
            radii->of[number] = overrides->of[number];
    for (size_t n = 0; n < overrides->label_count; n++)
        GG_TRY(put_label(radii, &overrides->labels[n], err));
    return GRIDGEN_OK;
}

gridgen_status gg_radius_check(double radius, gridgen_error *err)
{
    if (radius >= 0 && radius <= GG_MAX_RADIUS)
        return GRIDGEN_OK;
    return gg_bad_input(err, "a radius must lie between 0 and the limit of %g Å, not %g",
                        GG_MAX_RADIUS, radius);
}

/* A label becomes a key of the stored settings, where the key "set" is taken. */
static bool can_be_label(const char *name)
{
    size_t length = 0;
    while (name[length] > ' ' && name[length] <= '~')
        length++;
    return length > 0 && length < GG_RADIUS_LABEL_SIZE && !name[length] &&
           strcasecmp(name, "set") != 0;
}

gridgen_status gg_radii_assign(gg_radii *radii, const char *name, double radius, gridgen_error *err)
{
    const int number = gg_element_number(name);
    GG_TRY(gg_radius_check(radius, err));
    if (number >= 0) {
        radii->of[number] = radius;
        return GRIDGEN_OK;
    }
    if (!can_be_label(name))
        return gg_bad_input(err,
                            "\"%.40s\" is neither an element such as Zn, nor a label of up to %d "
                            "ASCII characters without blanks",
                            name, GG_RADIUS_LABEL_SIZE - 1);
    gg_label_radius label = {.key = gg_label_key(name), .radius = radius};
    memcpy(label.name, name, strlen(name) + 1);
    return put_label(radii, &label, err);
}
