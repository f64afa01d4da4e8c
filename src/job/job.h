/* One framework's way from its file to its results, for `run`, `pores`, `batch` and `network`. */
#ifndef GG_JOB_JOB_H
#define GG_JOB_JOB_H

#include "crystal/structure.h"
#include "job/settings.h"
#include "store/outputs.h"

typedef struct {
    double read, field, pores, write;
} gg_job_seconds;

/* Start from {0}. */
typedef struct {
    const char *argument;          /* borrowed; the config or structure that was named */
    char structure_path[PATH_MAX]; /* the file that holds the framework */
    const gridgen_frame *frame;    /* borrowed; NULL for a whole file */
    gridgen_structure *structure;
    gridgen_grid grid;
    gridgen_result *result; /* what --json prints; NULL until gg_job_analyse */
    char hardware[320];     /* the device or vector code that computed the field */
    bool has_sidecar;
    gg_job_seconds seconds;
} gg_job;

/* Reads a structure, or a config and its framework. A config's keys go into `settings`, except
 * where a flag has set them. The caller frees `job`, after a failure too. */
gridgen_status gg_job_read(gg_job *job, const char *argument, gg_settings *settings,
                           gridgen_error *err);

/* The same for a file that must be a structure, since its settings are shared with other jobs. */
gridgen_status gg_job_read_structure(gg_job *job, const char *path, const gg_settings *settings,
                                     gridgen_error *err);

/* The same for one frame of the file at `path`. */
gridgen_status gg_job_read_frame(gg_job *job, const char *path, const gridgen_frame *frame,
                                 const gg_settings *settings, gridgen_error *err);

/* Returns `status`, with the job's file and any frame before the message if it is a failure. */
gridgen_status gg_in_job(gridgen_status status, const gg_job *job, gridgen_error *err);

/* Bad input if `output` is the same file as `input`, which may be NULL. */
gridgen_status gg_refuse_to_overwrite(const char *input, const char *output, gridgen_error *err);

/* The same for every file that the job or its settings read. */
gridgen_status gg_job_check_output(const gg_job *job, const gg_settings *settings,
                                   const char *output, gridgen_error *err);

/* Sets the job's grid. */
gridgen_status gg_job_plan_grid(gg_job *job, const gg_settings *settings, gridgen_error *err);

/* Where a job computes. The options are the settings', or a worker's share of them. */
typedef struct {
    gridgen_context *context;
    const gridgen_options *options;
} gg_job_hardware;

/* Spells the library's warnings with flags, and adds the generator and the settings of `groups`. */
void gg_job_annotate_result(gridgen_result *result, const gg_settings *settings, unsigned groups);

/* Sets the job's result: the descriptors that the options ask for, and how they were made. The
 * settings' backend must have been chosen. */
gridgen_status gg_job_analyse(gg_job *job, const gg_settings *settings, bool has_grid,
                              gg_job_hardware hardware, gridgen_error *err);

/* How many arrays on the grid its file will have. */
size_t gg_job_array_count(const gg_settings *settings);

/* Refuses an output that is an input or someone else's file, or cannot fit its disk, so that no
 * long work comes first. */
gridgen_status gg_job_check_field(const gg_job *job, const gg_settings *settings,
                                  const char *output, gridgen_error *err);

/* Computes the planned grid of an analysed job into the file `output`, with its sidecar, and adds
 * both to `outputs`, which the caller commits. The result gains the field's shape and range. */
gridgen_status gg_job_write_field(gg_job *job, const gg_settings *settings,
                                  gg_job_hardware hardware, const char *output, gg_outputs *outputs,
                                  gridgen_error *err);

/* Safe on a zeroed struct. */
void gg_job_free(gg_job *job);

#endif
