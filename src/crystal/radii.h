/* Which radius each element gets, and the labels and types that have their own. */
#ifndef GG_CRYSTAL_RADII_H
#define GG_CRYSTAL_RADII_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "crystal/elements.h"

enum { GG_MOST_RADIUS_LABELS = 256, GG_RADIUS_LABEL_SIZE = 23 };

typedef struct {
    uint64_t key;  /* gg_label_key of the name */
    double radius; /* Å */
    char name[GG_RADIUS_LABEL_SIZE];
    bool is_expected; /* warn if no atom has it, since it may be mistyped */
} gg_label_radius;

/* Holds no pointers, and all its bytes are set. */
typedef struct {
    double of[GG_ELEMENT_COUNT]; /* Å, by atomic number; NaN where there is none */
    gg_label_radius labels[GG_MOST_RADIUS_LABELS]; /* by rising key; none is an element's symbol */
    size_t label_count;
} gg_radii;

/* A hash that stands for a label or type in any letter case. */
uint64_t gg_label_key(const char *label);

/* NULL if the label has no radius. */
const gg_label_radius *gg_radii_find_label(const gg_radii *radii, uint64_t key);

/* A table in which no element has a radius. */
gg_radii gg_radii_none(void);

/* Fills `radii` from "ccdc", "uff", "iza" or "zero", in any letter case. False otherwise. */
bool gg_radii_from_set(const char *name, gg_radii *radii);

/* Replaces the radii for which `overrides` has one. */
gridgen_status gg_radii_lay_over(gg_radii *radii, const gg_radii *overrides, gridgen_error *err);

/* Gives an element its radius, after checking both. A name that is no symbol is a label. */
gridgen_status gg_radii_assign(gg_radii *radii, const char *name, double radius,
                               gridgen_error *err);

/* Refuses a radius that is negative or over the limit. */
gridgen_status gg_radius_check(double radius, gridgen_error *err);

#endif
