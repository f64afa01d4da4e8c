/* Zeo++'s command line, parsed. */
#ifndef GG_CLI_NETWORK_REQUEST_H
#define GG_CLI_NETWORK_REQUEST_H

#include "base/option.h"
#include "cli/network/tables.h"
#include "store/structure_file.h"

/* An option that writes a file. */
typedef struct {
    const char *name;
    const char *arguments; /* for help */
    const char *extension;
    const char *help;
    /* One of these three. */
    void (*print)(const gg_zeopp_table *table);
    gg_structure_printer *print_structure;
    double grid_unit; /* Å */
    int number_count; /* 1: a probe; 2: and samples; 3: and, before both, a channel probe */
    bool needs_only_bonds, needs_distribution, needs_blocking;
} gg_network_option;

/* Ends with a row that has no name. */
extern const gg_network_option gg_network_options[];

/* An option that says how to read the structure. It takes one word at most. */
typedef struct {
    const char *name, *arguments, *help;
} gg_network_modifier;

/* Ends with a row that has no name. */
extern const gg_network_modifier gg_network_modifiers[];

typedef struct {
    const gg_network_option *option;
    char *path;     /* owned */
    size_t probe;   /* index into the request's probes */
    double samples; /* only repeated in the files that state it */
} gg_network_output;

enum { GG_NETWORK_MOST_OUTPUTS = GG_MAX_PROBES };

/* Start from {0}. */
typedef struct {
    const char *structure, *radii, *masses; /* borrowed; NULL for the default tables */
    bool has_no_radii, strips_names;
    gg_network_output outputs[GG_NETWORK_MOST_OUTPUTS];
    size_t output_count;
    bool needs_pores, needs_distribution, needs_blocking;
    gg_number_list probes; /* empty if no option names one */
    gg_warnings warnings;
} gg_network_request;

/* The caller frees `request`, after a failure too. */
gridgen_status gg_network_parse(int count, char **words, gg_network_request *request,
                                gridgen_error *err);

void gg_network_request_free(gg_network_request *request);

#endif
