// All pairs, each used twice: one distance gives both the pull on a target and the reaction on its source.
//
// A block keeps a job's target tile in registers and streams its source tile through shared memory. Every job writes
// its sums to a place of its own, and a second kernel adds them in a fixed order, so there are no atomics.
//
// A pair in float takes 17 instructions, where two one-sided pulls take 26. Bound by the register file: reading their
// 35 operands holds instruction issue to 80% of its peak.
//
// For many bodies in float, the kernel of direct_tensor_cuda.cu does the jobs where the card allows.
#include <algorithm>

#include "kernels/nbody/direct.hpp"
#include "kernels/nbody/hilbert_order.hpp"
#include "kernels/nbody/key_sort.hpp"
#include "kernels/nbody/tile_pairs.cuh"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody {
namespace {

using namespace tile_pairs;

template <class Real, int targets>
__global__ void __launch_bounds__(threads, 3)
    sum_tile_pairs(const Point<Real>* positions, Jobs jobs, Real softening_squared, const Real* /*heavy_mass*/,
                   Real* sums) {
    constexpr int tile_size = threads * targets;
    __shared__ Point<Real> batches[warps][64];
    __shared__ Real reactions[warps][3][threads];

    const std::uint32_t job = jobs.first + blockIdx.x;
    const std::uint32_t first_target = jobs.first_target(job);
    const std::uint32_t first_source = jobs.first_source(job);
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    sums += std::size_t{blockIdx.x} * rows * tile_size + threadIdx.x;
    const auto load = [&](std::uint32_t first) {
        return first + threadIdx.x < jobs.bodies ? positions[first + threadIdx.x] : Point<Real>{};
    };

    Point<Real> target[targets];
    Point<Real> pulls[targets]{};
#pragma unroll
    for (int t = 0; t < targets; ++t) target[t] = load(first_target + t * threads);

    for (int done = 0; done < tile_size && first_source + done < jobs.bodies; done += threads) {
        batches[warp][lane] = batches[warp][lane + 32] = load(first_source + done);
        __syncthreads();
#pragma unroll 1
        for (int batch = 0; batch < warps; ++batch) {
            const Point<Real> reaction = pull_with_batch(batches[batch], target, softening_squared, pulls);
            reactions[warp][0][batch * 32 + lane] = reaction.x;
            reactions[warp][1][batch * 32 + lane] = reaction.y;
            reactions[warp][2][batch * 32 + lane] = reaction.z;
        }
        __syncthreads();
        for (int axis = 0; axis < 3; ++axis) {
            Real sum = 0;
            for (int from = 0; from < warps; ++from) sum += reactions[from][axis][threadIdx.x];
            sums[(first_source_row + axis) * tile_size + done] = sum;
        }
    }
#pragma unroll
    for (int t = 0; t < targets; ++t) {
        sums[t * threads] = pulls[t].x;
        sums[tile_size + t * threads] = pulls[t].y;
        sums[2 * tile_size + t * threads] = pulls[t].z;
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

template <class Real>
class CudaDirectSolver : public DirectSolver<Real> {
public:
    CudaDirectSolver(const Stream& stream, std::uint32_t bodies, Kernel<Real> kernel)
        : DirectSolver<Real>(stream, bodies),
          kernel_(kernel),
          jobs_{bodies, kernel.tile_size, divide_up(bodies, kernel.tile_size)},
          jobs_per_launch_(std::min(jobs_.count(), jobs_per_multiprocessor * stream.device().info().multiprocessors)),
          sums_(stream, std::size_t{jobs_per_launch_} * rows * kernel.tile_size) {}

    void accelerate(const Field<Real>& field, Progress& progress) override {
        const StreamHandle stream = this->stream_.handle();
        for (Jobs jobs = jobs_; jobs.first < jobs.count(); jobs.first = jobs.last) {
            if (progress.is_watched()) {
                this->stream_.synchronize();
                progress.report(jobs.first, jobs.count());
            }
            jobs.last = std::min(jobs.first + jobs_per_launch_, jobs.count());
            kernel_.sum<<<jobs.last - jobs.first, threads, 0, stream>>>(field.positions, jobs, field.softening.squared,
                                                                        heavy_mass_, sums_.data());
            collect_sums<<<divide_up<std::uint32_t>(jobs.bodies, threads), threads, 0, stream>>>(sums_.data(), jobs,
                                                                                                 field.accelerations);
        }
        check_launch("direct gravity");
    }

protected:
    const Real* heavy_mass_ = nullptr;

private:
    // Bounds both the time of a launch and the memory for its sums.
    static constexpr std::uint32_t jobs_per_multiprocessor = 36;

    Kernel<Real> kernel_;
    Jobs jobs_;
    std::uint32_t jobs_per_launch_;
    Array<Real> sums_;
};

// The share of the total mass above which a body is too heavy for the tensor kernel's rounding.
struct HeavyMass {
    static constexpr float share = 1.0F / 32768;

    WARPGLASS_HD void merge(HeavyMass other) { mass += other.mass; }

    float mass = 0;
};

struct ShareOfBody {
    const Point<float>* positions;

    WARPGLASS_HD HeavyMass operator()(std::size_t i) const { return {positions[i].w * HeavyMass::share}; }
};

// Heavy bodies go last, so that they take few groups off the fast path.
struct MarkHeavy {
    const Point<float>* positions;
    const float* heavy_mass;
    std::uint64_t* keys;

    WARPGLASS_HD void operator()(std::size_t i) const {
        if (positions[i].w > *heavy_mass) keys[i] |= std::uint64_t{1} << 63;
    }
};

struct ScatterAccelerations {
    const Point<float>* results;
    const std::uint32_t* order;
    Point<float>* accelerations;

    WARPGLASS_HD void operator()(std::size_t i) const { accelerations[order[i]] = results[i]; }
};

// Sorts the bodies anew in each step, so that the result depends on nothing but where they are.
class SortingSolver final : public CudaDirectSolver<float> {
public:
    SortingSolver(const Stream& stream, std::uint32_t bodies, Kernel<float> kernel)
        : CudaDirectSolver(stream, bodies, kernel) {}

    void accelerate(const Field<float>& field, Progress& progress) override {
        heavy_mass_ = &masses_.queue(bodies_, ShareOfBody{field.positions}, unwatched())->mass;
        const KeyedOrder unsorted = keys_.make(field.positions, unwatched());
        for_each(stream_, bodies_, MarkHeavy{field.positions, heavy_mass_, unsorted.keys});
        const std::uint32_t* order = sort_.run(unsorted).order;
        for_each(stream_, bodies_, GatherBodies<float>{field.positions, order, positions_.data()});
        CudaDirectSolver::accelerate({positions_.data(), results_.data(), field.softening, field.theta}, progress);
        for_each(stream_, bodies_, ScatterAccelerations{results_.data(), order, field.accelerations});
    }

private:
    HilbertKeys<float> keys_{stream_, bodies_, unwatched()};
    Reduction<HeavyMass> masses_{stream_};
    KeySort sort_{stream_, bodies_};
    Array<Point<float>> positions_{stream_, bodies_}, results_{stream_, bodies_};
};

template <class Real, int targets>
std::unique_ptr<Solver<Real>> make_general_solver(const Stream& stream, std::uint32_t bodies) {
    return std::make_unique<CudaDirectSolver<Real>>(stream, bodies,
                                                    Kernel<Real>{sum_tile_pairs<Real, targets>, threads * targets});
}

}  // namespace

template <class Real>
std::unique_ptr<Solver<Real>> make_cuda_direct_solver(const Stream& stream, std::uint32_t bodies) {
    const std::uint32_t multiprocessors = stream.device().info().multiprocessors;
    if constexpr (sizeof(Real) == sizeof(float)) {
        // Large tiles spend the fewest instructions on moving data, but need enough jobs to fill the card evenly.
        const std::uint32_t tiles = bodies / (16 * threads);
        if (tiles * tiles / 2 >= 12 * multiprocessors) {
            const Kernel<float> tensor = tensor_kernel();
            if (tensor.sum != nullptr) return std::make_unique<SortingSolver>(stream, bodies, tensor);
            return make_general_solver<Real, 16>(stream, bodies);
        }
    }
    return make_general_solver<Real, 4>(stream, bodies);
}

template std::unique_ptr<Solver<float>> make_cuda_direct_solver(const Stream&, std::uint32_t);
template std::unique_ptr<Solver<double>> make_cuda_direct_solver(const Stream&, std::uint32_t);

}  // namespace warpglass::nbody
