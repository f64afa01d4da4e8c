/* One warp's Lennard-Jones sum over a tile or a brick. It finds the atoms 32 at a time, queues them
 * by zone in shared memory, and adds each full queue to the points that its threads hold in
 * registers. The order of the atoms is fixed, so every run gives the same bits. */
#ifndef GG_KERNELS_ENERGY_WARP_SUM_CUH
#define GG_KERNELS_ENERGY_WARP_SUM_CUH

#include "kernels/energy/workspace.cuh"

constexpr int GG_WARP = 32, GG_ENERGY_WARPS = 2;
constexpr unsigned GG_ALL_LANES = 0xFFFFFFFFu;

/* Å. A first sum with this short cut-off shows whether all the points lie in atoms' repulsive
 * cores, which saves the full sum. */
constexpr float GG_CORE_CUTOFF = 2.5f;

/* Offsets from the centre, with the bits of the type in w. */
struct gg_atom_queues {
    float4 atoms[GG_OUTSIDE][2 * GG_WARP];
};

/* A thread's points: `Columns` columns along z, of `Rows` points each. The warp's lanes form
 * `Stride` groups, which take the atoms in turn. */
template <int Guests, bool IsQuantum, int Columns, int Rows, int Stride = 1>
struct gg_thread_points {
    float x[Columns], y[Columns], z[Columns], rise[Rows];
    float sums[Guests][Columns][Rows];

    /* `j` and `k` are in steps from the centre. */
    __device__ __forceinline__ void place_column(const gg_matrix &step, float scale, int column,
                                                 float j, float k)
    {
        x[column] = scale * (j * float(step.row[1][0]) + k * float(step.row[2][0]));
        y[column] = scale * (j * float(step.row[1][1]) + k * float(step.row[2][1]));
        z[column] = scale * (j * float(step.row[1][2]) + k * float(step.row[2][2]));
    }

    template <typename Visit> __device__ __forceinline__ void for_each(Visit visit)
    {
#pragma unroll
        for (int g = 0; g < Guests; g++)
#pragma unroll
            for (int column = 0; column < Columns; column++)
#pragma unroll
                for (int row = 0; row < Rows; row++)
                    visit(g, column, row, sums[g][column][row]);
    }

    /* True if every point of the warp is above `level` for every guest. */
    __device__ __forceinline__ bool are_all_above(const gg_energy_args &args, float level)
    {
        bool is_above = true;
        for_each(
            [&](int g, int, int, float sum) { is_above &= g >= args.guest_count || sum > level; });
        return __all_sync(GG_ALL_LANES, is_above);
    }

    template <bool IsCut, bool IsShifted>
    __device__ __forceinline__ void add_atom(float4 atom, const gg_pair_terms &terms, float limit)
    {
#pragma unroll
        for (int column = 0; column < Columns; column++) {
            const float dx = x[column] - atom.x, dy = y[column] - atom.y, dz = z[column] - atom.z;
            const float flat = fmaf(dx, dx, fmaf(dy, dy, GG_LEAST_SQUARE));
#pragma unroll
            for (int row = 0; row < Rows; row++) {
                const float square = fmaf(dz + rise[row], dz + rise[row], flat);
                float second;
                asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(second) : "f"(square));
                const bool counts = !IsCut || square < limit;
                /* One guest's sum takes a predicate; several share one selection. */
                const float sixth = counts || Guests == 1 ? second * second * second : 0;
#pragma unroll
                for (int g = 0; g < Guests; g++) {
                    float repulsion = terms.repulsion[g], attraction = terms.attraction[g];
                    if (IsQuantum) {
                        repulsion = fmaf(second, terms.quantum_repulsion[g], repulsion);
                        attraction = fmaf(second, terms.quantum_attraction[g], attraction);
                    }
                    float &sum = sums[g][column][row];
                    if (counts || Guests > 1)
                        sum = fmaf(sixth, fmaf(sixth, repulsion, -attraction), sum);
                    if (IsShifted && counts)
                        sum -= terms.shift[g];
                }
            }
        }
    }

    template <bool IsCut, bool IsShifted>
    __device__ __forceinline__ void add_atoms(const gg_energy_args &args, const float4 *atoms,
                                              int count, float limit)
    {
#pragma unroll(Columns *Rows <= 2 ? 4 : 1)
        for (int n = threadIdx.x % GG_WARP / (GG_WARP / Stride); n < count; n += Stride) {
            const float4 atom = atoms[n];
            const gg_pair_terms terms = args.terms[__float_as_int(atom.w)];
            add_atom<IsCut, IsShifted>(atom, terms, limit);
        }
    }

    template <bool IsCut>
    __device__ __forceinline__ void add(const gg_energy_args &args, const float4 *atoms, int count,
                                        float cutoff)
    {
        if (args.is_shifted)
            add_atoms<IsCut, true>(args, atoms, count, cutoff * cutoff);
        else
            add_atoms<IsCut, false>(args, atoms, count, cutoff * cutoff);
    }
};

/* A run of consecutive binned atoms, and the shift, as a sum of two floats, that turns their
 * positions into offsets from the centre. */
struct gg_lane_run {
    int32_t begin, end;
    float high[3], low[3];

    __device__ __forceinline__ gg_lane_run of_lane(int lane) const
    {
        gg_lane_run run;
        run.begin = __shfl_sync(GG_ALL_LANES, begin, lane);
        run.end = __shfl_sync(GG_ALL_LANES, end, lane);
        for (int k = 0; k < 3; k++) {
            run.high[k] = __shfl_sync(GG_ALL_LANES, high[k], lane);
            run.low[k] = __shfl_sync(GG_ALL_LANES, low[k], lane);
        }
        return run;
    }
};

/* Numbers the runs of a box of bins, so that the lanes can compute 32 of them at once. */
struct gg_run_numbers {
    gg_bin_box box;
    int32_t first_image, per_row, count;

    __device__ __forceinline__ gg_run_numbers(const gg_lattice &lattice, gg_bin_box bins)
        : box(bins)
    {
        const int32_t along = lattice.bins[2], last = box.first[2] + box.count[2] - 1;
        first_image = (box.first[2] - (box.first[2] < 0 ? along - 1 : 0)) / along;
        per_row = last / along - first_image + 1; /* the centre is in the cell, so last >= 0 */
        count = box.count[0] * box.count[1] * per_row;
    }

    __device__ __forceinline__ gg_lane_run at(const gg_energy_args &args, const double frac[3],
                                              int32_t number) const
    {
        if (number >= count)
            return {};
        const int32_t row = number / per_row, image = first_image + number % per_row;
        const int32_t k = max(box.first[2], image * args.lattice.bins[2]);
        const gg_bin_run run =
            gg_bin_run_at(&args.lattice, args.table.start, frac, box.first[0] + row / box.count[1],
                          box.first[1] + row % box.count[1], k, box.first[2] + box.count[2] - k);
        gg_lane_run made = {run.begin, run.end, {}, {}};
        for (int axis = 0; axis < 3; axis++) {
            made.high[axis] = float(run.shift[axis]);
            made.low[axis] = float(run.shift[axis] - made.high[axis]);
        }
        return made;
    }
};

/* Calls add(zone, atoms, count) for all the atoms within `cutoff` of any point of the box around
 * `frac`. The whole warp calls this, and each `add`. */
template <typename Add>
__device__ __forceinline__ void gg_visit_atoms(const gg_device_sum &sum, const double frac[3],
                                               const gg_point_box &box, float near, float cutoff,
                                               gg_atom_queues &queues, Add add)
{
    const gg_energy_args &args = sum.args;
    const gg_run_numbers runs(args.lattice,
                              gg_bins_within(&args.lattice, frac, cutoff + box.radius));
    const int lane = threadIdx.x % GG_WARP;
    int counts[GG_OUTSIDE] = {0, 0, 0};
    gg_lane_run own = {}, run = {};
    for (int32_t number = 0;;) {
        while (run.begin >= run.end && number < runs.count) {
            if (number % GG_WARP == 0)
                own = runs.at(args, frac, number + lane);
            run = own.of_lane(number++ % GG_WARP);
        }
        const bool is_last = run.begin >= run.end;
        float4 atom = {};
        int32_t zone = GG_OUTSIDE;
        if (run.begin + lane < run.end) {
            const gg_split_atom given = sum.split_atoms[run.begin + lane];
            atom = {(given.high.x + run.high[0]) + (given.low.x + run.low[0]),
                    (given.high.y + run.high[1]) + (given.low.y + run.low[1]),
                    (given.high.z + run.high[2]) + (given.low.z + run.low[2]), given.high.w};
            zone = gg_zone_of_atom(&box, atom.x, atom.y, atom.z, near, cutoff);
        }
        run.begin += GG_WARP;
#pragma unroll
        for (int queue = 0; queue < GG_OUTSIDE; queue++) {
            const unsigned lanes = __ballot_sync(GG_ALL_LANES, zone == queue);
            if (zone == queue)
                queues.atoms[queue][counts[queue] + __popc(lanes & ((1u << lane) - 1))] = atom;
            counts[queue] += __popc(lanes);
            if (counts[queue] > GG_WARP || is_last) {
                __syncwarp();
                add(queue, queues.atoms[queue], counts[queue]);
                counts[queue] = 0;
                __syncwarp();
            }
        }
        if (is_last)
            return;
    }
}

/* Launches `Kernel<Guests, IsQuantum>` for the loaded sum, with a warp for each of `count`. */
#define GG_LAUNCH_FOR_GUESTS(Kernel, workspace, count, stream, ...)                                \
    ((workspace)->sum.args.is_quantum ? Kernel<1, true>                                            \
     : (workspace)->sum.args.guest_count == 1                                                      \
         ? Kernel<1, false>                                                                        \
         : Kernel<GG_PASS_GUESTS, false>)<<<unsigned(GG_DIVIDE_UP(count, GG_ENERGY_WARPS)),        \
                                            GG_ENERGY_WARPS * GG_WARP, 0, stream>>>(               \
        (workspace)->sum, __VA_ARGS__)

__device__ __forceinline__ size_t gg_warp_number()
{
    return size_t(blockIdx.x) * GG_ENERGY_WARPS + threadIdx.x / GG_WARP;
}

#endif
