#include "base/clock.h"
#include "cli/command.h"
#include "cli/meter.h"
#include "cli/pores_summary.h"
#include "cli/report.h"
#include "job/hardware.h"

static gg_status compute(gg_job *job, const char *argument, gg_settings *settings, gg_error *err)
{
    GG_TRY(gg_job_read(job, argument, settings, err));
    if (settings->backend == GG_BACKEND_CUDA)
        return gg_failed(err, "pore analysis has no CUDA backend; use --backend cpu");
    gg_meter meter;
    const gg_progress *progress = gg_meter_start(&meter, settings->quiet);
    gg_status status =
        gg_job_analyse_pores(job, settings, gg_hardware_threads(settings), progress, err);
    gg_meter_clear(&meter);
    return status;
}

static gg_status pores(gg_invocation *call, gg_error *err)
{
    double start = gg_now();
    gg_job job = {0};
    gg_status status = compute(&job, call->arguments[0], &call->settings, err);
    gg_print_warnings(&job.warnings, job.structure, &call->settings);
    if (status == GG_OK && call->settings.json) {
        cJSON *report = gg_framework_report(&job.framework, &job.warnings);
        status =
            gg_print_json(report, gg_add_work_report(report, &job, "cpu", gg_now() - start), err);
    } else if (status == GG_OK) {
        gg_print_framework(&job.framework);
        gg_print_pores(&job.pores);
    }
    gg_job_free(&job);
    return status;
}

const gg_command gg_pores_command = {
    .name = "pores",
    .usage = "CONFIG|STRUCTURE [FLAGS]",
    .summary = "print pore diameters, channels, volumes and areas",
    .example = "gridgen pores data/ZIF-8.json --probe 1.2,1.655 --distribution",
    .flags = GG_FOR_PORES,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = pores,
};
