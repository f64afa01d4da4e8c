/* Stands in for the CUDA code in a build without nvcc. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#include "kernels/distance/device.h"
#include "kernels/energy/charges.h"
#include "kernels/energy/device.h"
#include "kernels/pores/device.h"
#include "kernels/pores/labels.h"

static bool not_compiled_in(gg_cuda_fault *fault)
{
    *fault = (gg_cuda_fault){.cause = "this gridgen was built without nvcc, for the CPU only"};
    return false;
}

int gg_cuda_runtime_version(void)
{
    return 0;
}

bool gg_cuda_count_devices(int *count, gg_cuda_fault *fault)
{
    *count = 0;
    return not_compiled_in(fault);
}

bool gg_cuda_describe_device(int device, gg_cuda_device *description, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_enter(int device, void **earlier, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

void gg_cuda_leave(void *earlier)
{
}

bool gg_cuda_field_open(gg_cuda_field **field, gg_cuda_fault *fault)
{
    *field = NULL;
    return not_compiled_in(fault);
}

void gg_cuda_field_close(gg_cuda_field *field)
{
}

void gg_cuda_field_unload(gg_cuda_field *field)
{
}

bool gg_cuda_field_load(gg_cuda_field *field, const gg_field_args *args, const int32_t tile[3],
                        bool wants_symbol, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_field_launch(gg_cuda_field *field, const gg_slab *slab,
                          const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_field_clear(gg_cuda_field *field, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_field_wait(gg_cuda_field *field, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_field_finish(gg_cuda_field *field, float *min, float *max, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_fields_launch(gg_cuda_field *field, const gg_field_job *jobs, size_t count, float *out,
                           const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_field_at_points(gg_cuda_field *field, const gg_field_args *args, const double *points,
                             size_t count, float *distances, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_buffer_reserve(gg_cuda_buffer **buffer, size_t bytes, void **address,
                            gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

void gg_cuda_buffer_close(gg_cuda_buffer *buffer)
{
}

void *gg_cuda_energy_stream(const gg_cuda_energy *workspace)
{
    return NULL;
}

bool gg_cuda_potential_load(gg_cuda_energy *workspace, gg_cuda_buffer **buffer, gg_ewald_args *args,
                            gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_potential_fill(gg_cuda_energy *workspace, const gg_ewald_args *args,
                            int32_t first_plane, int32_t planes, float *volts,
                            const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_table_launch(gg_cuda_energy *workspace, const gg_table_job *job, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_molecules_launch_bricks(const gg_molecule_args *args, const gg_cuda_bricks *bricks,
                                     gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_molecules_fill(gg_cuda_energy *workspace, const gg_molecule_args *args,
                            const gg_energy_slab *slab, const gridgen_gpu_memory *memory,
                            gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_labels_open(const gg_label_source *source, gg_cuda_labels **labels,
                         gg_cuda_fault *fault)
{
    *labels = NULL;
    return not_compiled_in(fault);
}

void gg_cuda_labels_close(gg_cuda_labels *labels)
{
}

bool gg_cuda_labels_fill(gg_cuda_labels *labels, size_t probe, const gg_label_rows *rows,
                         void *stream, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_pores_open(gg_cuda_pores **pores, gg_cuda_fault *fault)
{
    *pores = NULL;
    return not_compiled_in(fault);
}

void gg_cuda_pores_close(gg_cuda_pores *pores)
{
}

bool gg_cuda_pores_link(gg_cuda_pores *pores, const gg_pore_space *space, const gg_link **links,
                        size_t *count, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_pores_fetch_octree(gg_cuda_pores *pores, gg_cuda_octree *octree, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_pores_measure(gg_cuda_pores *pores, const gg_probe_task *task, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_pores_count_sizes(gg_cuda_pores *pores, const gg_size_task *task, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_energy_open(gg_cuda_energy **workspace, bool sleeps, gg_cuda_fault *fault)
{
    *workspace = NULL;
    return not_compiled_in(fault);
}

void gg_cuda_energy_close(gg_cuda_energy *workspace)
{
}

bool gg_cuda_energy_load(gg_cuda_energy *workspace, const gg_energy_args *args,
                         gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_energy_fill(gg_cuda_energy *workspace, const gg_energy_slab *slab,
                         const gg_tile_shape *tile, const gridgen_gpu_memory *memory,
                         gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_energy_send_bricks(gg_cuda_energy *workspace, const gg_brick_job *job,
                                gg_cuda_bricks *bricks, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_energy_launch_bricks(gg_cuda_energy *workspace, const gg_cuda_bricks *bricks,
                                  gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}

bool gg_cuda_energy_summarise(gg_cuda_energy *workspace, const gg_cuda_bricks *bricks,
                              const gg_brick_summary **summaries, gg_cuda_fault *fault)
{
    return not_compiled_in(fault);
}
