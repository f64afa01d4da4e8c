/* A field's stream and buffers: uploading, launching, and delivering the values. */
#include <stdlib.h>

#include "kernels/cuda/staging.cuh"
#include "kernels/distance/launch.cuh"

struct gg_cuda_field {
    cudaStream_t own_stream;
    cudaStream_t stream; /* of the latest work: its own, or a caller's */

    const gg_field_args *args;
    int32_t tile[3];
    bool holds_symbol;  /* it has claimed gg_job_constants */
    gg_bin_table table; /* on the device */

    gg_staging_buffer staging; /* atoms, bins, jobs and points */
    gg_buffer<gg_range> range;
    gg_buffer<float> distance; /* where values go that cannot be written in place */
    gg_buffer<int32_t> nearest;
    gg_buffer<char> unpadded; /* the same values without the padding of their rows */
    size_t scratch_values;    /* how many the last launch wrote to `distance` */
};

namespace
{

/* Returns the cell list as the device will see it. */
gg_bin_table put_cell_list(gg_staging_buffer &staging, const gg_field_args *args)
{
    return {staging.put(args->table.start, args->bin_count + 1),
            staging.put(args->table.atoms, args->constants.lattice.atom_count)};
}

/* Work on one stream must end before work on another uses the same buffers. */
bool use_stream(gg_cuda_field *field, const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    cudaStream_t wanted = memory ? static_cast<cudaStream_t>(memory->stream) : field->own_stream;
    if (wanted != field->stream && !gg_cuda_field_wait(field, fault))
        return false;
    field->stream = wanted;
    return true;
}

bool reset_range(gg_cuda_field *field, gg_cuda_fault *fault)
{
    GG_CUDA(cudaMemsetAsync, field->range.items, GG_EMPTY_RANGE_BYTE, sizeof(gg_range),
            field->stream);
    return true;
}

/* Chooses where a kernel writes the rows that are to end up at `wanted`. A kernel writes whole
 * leaves, 16 bytes at a time. So it writes in place only into device memory whose rows are whole
 * leaves and aligned; otherwise into `scratch`, with padded rows. */
template <typename T>
bool choose_rows(T *wanted, const gridgen_gpu_memory *memory, size_t rows, int32_t width,
                 gg_buffer<T> &scratch, T **written, gg_cuda_fault *fault)
{
    bool in_place = memory && width % GG_LEAF == 0 && uintptr_t(wanted) % 16 == 0;
    if (!in_place && !scratch.reserve(rows * gg_whole_leaves(width), fault))
        return false;
    *written = in_place ? wanted : scratch.items;
    return true;
}

/* Copies rows that were not written in place to `wanted`. Their padding is dropped on the card,
 * since a copy row by row to the host's pageable memory is slow. */
template <typename T>
bool deliver_rows(gg_cuda_field *field, const T *written, T *wanted,
                  const gridgen_gpu_memory *memory, size_t rows, int32_t width,
                  gg_cuda_fault *fault)
{
    size_t row_bytes = width * sizeof(T), pitch = gg_whole_leaves(width) * sizeof(T);
    const void *source = written;
    if (!wanted || written == wanted)
        return true;
    if (memory || pitch != row_bytes) {
        if (!memory && !field->unpadded.reserve(rows * row_bytes, fault))
            return false;
        void *target = memory ? static_cast<void *>(wanted) : field->unpadded.items;
        GG_CUDA(cudaMemcpy2DAsync, target, row_bytes, written, pitch, row_bytes, rows,
                cudaMemcpyDeviceToDevice, field->stream);
        source = target;
    }
    if (!memory)
        GG_CUDA(cudaMemcpyAsync, wanted, source, rows * row_bytes, cudaMemcpyDeviceToHost,
                field->stream);
    return true;
}

bool launch_one(const gg_cuda_field *field, const gg_launch &launch, gg_cuda_fault *fault)
{
    const gg_field_args *args = field->args;
    if (args->method == GG_METHOD_DIRECT)
        return gg_launch_direct(launch, args, field->stream, fault);
    if (args->method == GG_METHOD_POINTWISE)
        return gg_launch_pointwise(launch, args->constants, field->stream, fault);
    return gg_launch_tiled(launch, args->constants, field->holds_symbol, field->tile, field->stream,
                           fault);
}

} // namespace

bool gg_cuda_field_open(gg_cuda_field **opened, gg_cuda_fault *fault)
{
    if (!gg_host_allocate(*opened, 1, fault))
        return false;
    gg_cuda_field *field = *opened;
    GG_CUDA(cudaStreamCreateWithFlags, &field->own_stream, cudaStreamNonBlocking);
    field->stream = field->own_stream;
    return field->range.reserve(1, fault);
}

/* Every result has been fetched and checked by now, so a failure here loses nothing. */
void gg_cuda_field_close(gg_cuda_field *field)
{
    if (!field)
        return;
    gg_cuda_fault fault;
    if (field->own_stream) {
        gg_cuda_field_unload(field);
        gg_cuda_succeeded(cudaStreamDestroy(field->own_stream), "cudaStreamDestroy", &fault);
    }
    gg_release_all(&fault, field->staging.host, field->staging.device, field->range,
                   field->distance, field->nearest, field->unpadded);
    free(field);
}

bool gg_cuda_field_load(gg_cuda_field *field, const gg_field_args *args, const int32_t tile[3],
                        bool wants_symbol, gg_cuda_fault *fault)
{
    field->args = args;
    memcpy(field->tile, tile, sizeof field->tile);
    field->holds_symbol = wants_symbol && gg_job_constants_claim();
    auto pack = [&] { field->table = put_cell_list(field->staging, args); };
    return field->staging.send(pack, field->stream, fault) &&
           (!field->holds_symbol ||
            gg_job_constants_upload(&args->constants, field->stream, fault)) &&
           reset_range(field, fault);
}

/* The symbol is let go only once no kernel can still read it. */
void gg_cuda_field_unload(gg_cuda_field *field)
{
    gg_cuda_fault fault;
    gg_cuda_field_wait(field, &fault);
    if (field->holds_symbol)
        gg_job_constants_release();
    field->holds_symbol = false;
}

bool gg_cuda_field_launch(gg_cuda_field *field, const gg_slab *slab,
                          const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    const int32_t *shape = field->args->constants.grid.shape, width = shape[2];
    const size_t rows = size_t(slab->planes) * shape[1];
    gg_launch launch = {field->table, slab->first_plane, slab->planes,      gg_whole_leaves(width),
                        nullptr,      nullptr,           field->range.items};
    field->scratch_values = rows * launch.pitch;
    return use_stream(field, memory, fault) &&
           choose_rows(slab->distance, memory, rows, width, field->distance, &launch.distance,
                       fault) &&
           (!field->args->wants_nearest || choose_rows(slab->nearest, memory, rows, width,
                                                       field->nearest, &launch.nearest, fault)) &&
           launch_one(field, launch, fault) &&
           deliver_rows(field, launch.distance, slab->distance, memory, rows, width, fault) &&
           deliver_rows(field, launch.nearest, slab->nearest, memory, rows, width, fault);
}

bool gg_cuda_field_clear(gg_cuda_field *field, gg_cuda_fault *fault)
{
    const int all_bits = 0xFF; /* NaN */
    GG_CUDA(cudaMemsetAsync, field->distance.items, all_bits, field->scratch_values * sizeof(float),
            field->stream);
    return true;
}

/* A caller's stream may be destroyed after the call, so it is not kept. */
bool gg_cuda_field_wait(gg_cuda_field *field, gg_cuda_fault *fault)
{
    cudaStream_t stream = field->stream;
    field->stream = field->own_stream;
    GG_CUDA(cudaStreamSynchronize, stream);
    return true;
}

bool gg_cuda_field_finish(gg_cuda_field *field, float *min, float *max, gg_cuda_fault *fault)
{
    gg_range range;
    GG_CUDA(cudaMemcpyAsync, &range, field->range.items, sizeof range, cudaMemcpyDeviceToHost,
            field->stream);
    if (!reset_range(field, fault) || !gg_cuda_field_wait(field, fault))
        return false;
    *min = fminf(*min, gg_from_ordered_bits(range.min));
    *max = fmaxf(*max, -gg_from_ordered_bits(range.negated_max));
    return true;
}

bool gg_cuda_fields_launch(gg_cuda_field *field, const gg_field_job *jobs, size_t count, float *out,
                           const gridgen_gpu_memory *memory, gg_cuda_fault *fault)
{
    const int32_t *shape = jobs[0].args->constants.grid.shape, width = shape[2];
    const size_t rows = count * shape[0] * shape[1];
    gg_launch launch = {{}, 0, shape[0], gg_whole_leaves(width), nullptr, nullptr, nullptr};
    gg_listed_job *listed = nullptr;
    int32_t most_tiles = 0;
    bool has_pointwise = false;
    gg_staging_buffer &staging = field->staging;
    auto pack = [&] {
        listed = staging.put<gg_listed_job>(nullptr, count);
        for (size_t n = 0; n < count; n++) {
            gg_bin_table table = put_cell_list(staging, jobs[n].args);
            if (!listed)
                continue;
            const gg_listed_job job = gg_list_job(jobs[n], table);
            staging.host_pointer(listed)[n] = job;
            most_tiles = std::max(most_tiles, job.tile_count);
            has_pointwise |= job.tile_count == 0;
        }
    };
    return gg_cuda_field_wait(field, fault) && use_stream(field, memory, fault) &&
           staging.send(pack, field->stream, fault) &&
           choose_rows(out, memory, rows, width, field->distance, &launch.distance, fault) &&
           (most_tiles == 0 ||
            gg_launch_tiled_jobs(launch, listed, count, most_tiles, field->stream, fault)) &&
           (!has_pointwise ||
            gg_launch_pointwise_jobs(launch, listed, count, shape, field->stream, fault)) &&
           deliver_rows(field, launch.distance, out, memory, rows, width, fault);
}

bool gg_cuda_field_at_points(gg_cuda_field *field, const gg_field_args *args, const double *points,
                             size_t count, float *distances, gg_cuda_fault *fault)
{
    const double *on_device = nullptr;
    auto pack = [&] {
        field->table = put_cell_list(field->staging, args);
        on_device = field->staging.put(points, 3 * count);
    };
    if (!field->staging.send(pack, field->stream, fault) ||
        !field->distance.reserve(count, fault) ||
        !gg_launch_points(args->constants.lattice, field->table, on_device, count,
                          field->distance.items, field->stream, fault))
        return false;
    GG_CUDA(cudaMemcpyAsync, distances, field->distance.items, count * sizeof(float),
            cudaMemcpyDeviceToHost, field->stream);
    return gg_cuda_field_wait(field, fault);
}
