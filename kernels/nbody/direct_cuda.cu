// All pairs, each used twice: one distance gives both the pull on a target and the reaction on its source.
//
// Bodies are cut into tiles, and a job is one pair of tiles. A block keeps the target tile in registers and streams the
// source tile through shared memory. The lanes of a warp work on 32 different sources, and after each one pass its
// reaction to the next lane. Every job writes its sums to a place of its own, and a second kernel adds them in a fixed
// order, so there are no atomics.
//
// A pair in float takes 17 instructions, where two one-sided pulls take 26. Bound by the register file: reading their
// 35 operands holds instruction issue to 80% of its peak.
#include <algorithm>

#include "kernels/nbody/direct.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody {
namespace {

constexpr int warps = 4;
constexpr int threads = 32 * warps;

// Job k * tiles + t pairs tile t with the one k places on, wrapping round. The first `count()` cover each pair once.
struct Jobs {
    std::uint32_t bodies, tile_size, tiles;
    std::uint32_t first = 0, last = 0;  // of this launch

    std::uint32_t count() const { return tiles * (tiles + 1) / 2; }
};

// A job's sums are six rows of tile_size: x, y and z for its targets, and then for its sources.
constexpr int rows = 6;
constexpr int first_source_row = 3;

__device__ __forceinline__ float inverse_cube(float square) {
    const float inverse = inverse_root(square);
    return inverse * inverse * inverse;
}

// Corrects the cube of the hardware's 20-bit estimate in one go, by the series of (1 - error)^-1.5.
__device__ __forceinline__ double inverse_cube(double square) {
    double estimate;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(square));
    const double squared = estimate * estimate;
    const double cubed = squared * estimate;
    const double error = fma(-square, squared, 1.0);
    return fma(cubed * error, fma(1.875, error, 1.5), cubed);
}

template <class Real, int targets>
__global__ void __launch_bounds__(threads, 3)
    sum_tile_pairs(const Point<Real>* positions, Jobs jobs, Real softening_squared, Real* sums) {
    constexpr int tile_size = threads * targets;
    // Each batch of 32 is stored twice over, so that a lane can read on from its own place without wrapping.
    __shared__ Point<Real> batches[warps][64];
    __shared__ Real reactions[warps][3][threads];

    const std::uint32_t job = jobs.first + blockIdx.x;
    const std::uint32_t first_target = job % jobs.tiles * tile_size;
    const std::uint32_t first_source = (job + job / jobs.tiles) % jobs.tiles * tile_size;
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    sums += std::size_t{blockIdx.x} * rows * tile_size + threadIdx.x;
    const auto load = [&](std::uint32_t first) {
        return first + threadIdx.x < jobs.bodies ? positions[first + threadIdx.x] : Point<Real>{};
    };

    Point<Real> target[targets];
    Real ax[targets]{}, ay[targets]{}, az[targets]{};
#pragma unroll
    for (int t = 0; t < targets; ++t) target[t] = load(first_target + t * threads);

    for (int done = 0; done < tile_size && first_source + done < jobs.bodies; done += threads) {
        batches[warp][lane] = batches[warp][lane + 32] = load(first_source + done);
        __syncthreads();
#pragma unroll 1
        for (int batch = 0; batch < warps; ++batch) {
            Real rx = 0, ry = 0, rz = 0;
#pragma unroll 2
            for (int turn = 0; turn < 32; ++turn) {
                const Point<Real> source = batches[batch][lane + turn];
#pragma unroll
                for (int t = 0; t < targets; ++t) {
                    const Real dx = source.x - target[t].x;
                    const Real dy = source.y - target[t].y;
                    const Real dz = source.z - target[t].z;
                    const Real strength = inverse_cube(softened_square(dx, dy, dz, softening_squared));
                    const Real pull = strength * source.w;
                    const Real reaction = strength * target[t].w;
                    ax[t] += pull * dx;
                    ay[t] += pull * dy;
                    az[t] += pull * dz;
                    rx += reaction * dx;
                    ry += reaction * dy;
                    rz += reaction * dz;
                }
                rx = __shfl_sync(~0U, rx, lane + 1);
                ry = __shfl_sync(~0U, ry, lane + 1);
                rz = __shfl_sync(~0U, rz, lane + 1);
            }
            reactions[warp][0][batch * 32 + lane] = rx;
            reactions[warp][1][batch * 32 + lane] = ry;
            reactions[warp][2][batch * 32 + lane] = rz;
        }
        __syncthreads();
        for (int axis = 0; axis < 3; ++axis) {
            Real sum = 0;
            for (int from = 0; from < warps; ++from) sum -= reactions[from][axis][threadIdx.x];
            sums[(first_source_row + axis) * tile_size + done] = sum;
        }
    }
#pragma unroll
    for (int t = 0; t < targets; ++t) {
        sums[t * threads] = ax[t];
        sums[tile_size + t * threads] = ay[t];
        sums[2 * tile_size + t * threads] = az[t];
    }
}

template <class Real>
__global__ void __launch_bounds__(threads) collect_sums(const Real* sums, Jobs jobs, Point<Real>* accelerations) {
    const std::uint32_t body = blockIdx.x * threads + threadIdx.x;
    if (body >= jobs.bodies) return;
    const std::uint32_t tile = body / jobs.tile_size;
    Point<Real> total = jobs.first == 0 ? Point<Real>{} : accelerations[body];
    const auto add = [&](std::uint32_t job, int row) {
        if (job < jobs.first || job >= jobs.last) return;
        const Real* sum = sums + (std::size_t{job - jobs.first} * rows + row) * jobs.tile_size + body % jobs.tile_size;
        total.x += sum[0];
        total.y += sum[jobs.tile_size];
        total.z += sum[2 * jobs.tile_size];
    };
    for (std::uint32_t apart = jobs.first / jobs.tiles; apart * jobs.tiles < jobs.last; ++apart) {
        add(apart * jobs.tiles + tile, 0);
        // A tile paired with itself has met each pair from both ends already.
        if (apart > 0) add(apart * jobs.tiles + (tile + jobs.tiles - apart) % jobs.tiles, first_source_row);
    }
    accelerations[body] = total;
}

template <class Real, int targets>
class CudaDirectSolver final : public DirectSolver<Real> {
public:
    CudaDirectSolver(const Stream& stream, std::uint32_t bodies, std::uint32_t multiprocessors)
        : DirectSolver<Real>(stream, bodies),
          jobs_{bodies, tile_size, divide_up(bodies, tile_size)},
          jobs_per_launch_(std::min(jobs_.count(), jobs_per_multiprocessor * multiprocessors)),
          sums_(stream, std::size_t{jobs_per_launch_} * rows * tile_size) {}

    void accelerate(const Field<Real>& field, Progress& progress) override {
        const StreamHandle stream = this->stream_.handle();
        for (Jobs jobs = jobs_; jobs.first < jobs.count(); jobs.first = jobs.last) {
            if (progress.is_watched()) {
                this->stream_.synchronize();
                progress.report(jobs.first, jobs.count());
            }
            jobs.last = std::min(jobs.first + jobs_per_launch_, jobs.count());
            sum_tile_pairs<Real, targets><<<jobs.last - jobs.first, threads, 0, stream>>>(
                field.positions, jobs, field.softening.squared, sums_.data());
            collect_sums<<<divide_up<std::uint32_t>(jobs.bodies, threads), threads, 0, stream>>>(sums_.data(), jobs,
                                                                                                 field.accelerations);
        }
        check_launch("direct gravity");
    }

private:
    static constexpr std::uint32_t tile_size = threads * targets;
    // Bounds both the time of a launch and the memory for its sums.
    static constexpr std::uint32_t jobs_per_multiprocessor = 36;

    Jobs jobs_;
    std::uint32_t jobs_per_launch_;
    Array<Real> sums_;
};

}  // namespace

template <class Real>
std::unique_ptr<Solver<Real>> make_cuda_direct_solver(const Stream& stream, std::uint32_t bodies) {
    const std::uint32_t multiprocessors = stream.device().info().multiprocessors;
    if constexpr (sizeof(Real) == sizeof(float)) {
        // Large tiles spend the fewest instructions on moving data, but need enough jobs to fill the card evenly.
        const std::uint32_t tiles = bodies / (16 * threads);
        if (tiles * tiles / 2 >= 12 * multiprocessors)
            return std::make_unique<CudaDirectSolver<Real, 16>>(stream, bodies, multiprocessors);
    }
    return std::make_unique<CudaDirectSolver<Real, 4>>(stream, bodies, multiprocessors);
}

template std::unique_ptr<Solver<float>> make_cuda_direct_solver(const Stream&, std::uint32_t);
template std::unique_ptr<Solver<double>> make_cuda_direct_solver(const Stream&, std::uint32_t);

}  // namespace warpglass::nbody
