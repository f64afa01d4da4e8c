/* The struct behind the handle gridgen_structure, and a framework as a tree of results. */
#ifndef GG_CRYSTAL_STRUCTURE_H
#define GG_CRYSTAL_STRUCTURE_H

#include "base/result.h"
#include "crystal/framework.h"

struct gridgen_structure {
    gg_framework framework;
    gg_warnings warnings; /* of reading it */
};

/* Adds the keys that every result about one framework has. */
void gg_describe_framework(const gg_framework *framework, const gg_warnings *warnings,
                           gridgen_result *record);

/* The same, and what reading found. */
void gg_describe_structure(const gridgen_structure *structure, gridgen_result *record);

/* Adds "repeats", as gg_cell_repeats gives them. */
void gg_describe_repeats(const gg_matrix *cell, double cutoff, gridgen_result *record);

/* Adds its cell and an array for each property of its atoms. */
void gg_describe_atoms(const gg_framework *framework, gridgen_result *record);

/* Adds the array "label", if any atom has one. */
void gg_describe_labels(const gg_framework *framework, gridgen_result *record);

#endif
