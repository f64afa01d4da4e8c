#include "kernels/energy/workspace.cuh"

#include <stdlib.h>

bool gg_cuda_energy_open(gg_cuda_energy **opened, bool sleeps, gg_cuda_fault *fault)
{
    if (!gg_host_allocate(*opened, 1, fault))
        return false;
    gg_cuda_energy *workspace = *opened;
    GG_CUDA(cudaStreamCreateWithFlags, &workspace->stream, cudaStreamNonBlocking);
    GG_CUDA(cudaEventCreateWithFlags, &workspace->finished,
            (sleeps ? cudaEventBlockingSync : 0) | cudaEventDisableTiming);
    return true;
}

/* Every result has been fetched and checked by now, so a failure here loses nothing. */
void gg_cuda_energy_close(gg_cuda_energy *workspace)
{
    if (!workspace)
        return;
    gg_cuda_fault fault;
    gg_release_all(&fault, workspace->atoms.host, workspace->atoms.device, workspace->job.host,
                   workspace->job.device, workspace->values, workspace->summaries,
                   workspace->fetched);
    if (workspace->finished)
        gg_cuda_succeeded(cudaEventDestroy(workspace->finished), "cudaEventDestroy", &fault);
    if (workspace->stream)
        gg_cuda_succeeded(cudaStreamDestroy(workspace->stream), "cudaStreamDestroy", &fault);
    free(workspace);
}

struct gg_cuda_buffer {
    gg_buffer<char> bytes;
};

bool gg_cuda_buffer_reserve(gg_cuda_buffer **buffer, size_t bytes, void **address,
                            gg_cuda_fault *fault)
{
    if (!*buffer && !gg_host_allocate(*buffer, 1, fault))
        return false;
    if (!(*buffer)->bytes.reserve(bytes, fault))
        return false;
    *address = (*buffer)->bytes.items;
    return true;
}

/* Every result has been fetched and checked by now, so a failure here loses nothing. */
void gg_cuda_buffer_close(gg_cuda_buffer *buffer)
{
    gg_cuda_fault fault;
    if (buffer)
        buffer->bytes.release(&fault);
    free(buffer);
}

void *gg_cuda_energy_stream(const gg_cuda_energy *workspace)
{
    return workspace->stream;
}

static gg_split_atom split(const gg_binned_atom &atom)
{
    const double *at = atom.position;
    float4 high = {float(at[0]), float(at[1]), float(at[2]), 0};
    memcpy(&high.w, &atom.index, sizeof high.w);
    return {high, {float(at[0] - high.x), float(at[1] - high.y), float(at[2] - high.z), 0}};
}

bool gg_cuda_energy_load(gg_cuda_energy *workspace, const gg_energy_args *args,
                         gg_cuda_fault *fault)
{
    const int32_t *bins = args->lattice.bins, count = args->lattice.atom_count;
    gg_staging_buffer &staging = workspace->atoms;
    gg_energy_args &sent = workspace->sum.args = *args;
    const auto pack = [&] {
        sent.table.start = staging.put(args->table.start, size_t(bins[0]) * bins[1] * bins[2] + 1);
        sent.table.atoms = staging.put(args->table.atoms, count);
        sent.terms = staging.put(args->terms, args->type_count);
        gg_split_atom *atoms = staging.put<gg_split_atom>(nullptr, count);
        for (int32_t n = 0; atoms && n < count; n++)
            staging.host_pointer(atoms)[n] = split(args->table.atoms[n]);
        workspace->sum.split_atoms = atoms;
    };
    return staging.send(pack, workspace->stream, fault);
}

bool gg_energy_wait(gg_cuda_energy *workspace, cudaStream_t stream, const char *stage,
                    gg_cuda_fault *fault)
{
    if (!gg_cuda_succeeded(cudaGetLastError(), stage, fault))
        return false;
    GG_CUDA(cudaEventRecord, workspace->finished, stream);
    return gg_cuda_succeeded(cudaEventSynchronize(workspace->finished), stage, fault);
}
