// The array is read once, in the order of memory, by warps that each keep sixteen loads in flight. Totals stay in
// registers, so bandwidth is the limit. Only outliers and values that are not finite touch an atomic.
// The last block writes the result to the host itself. A copy would go to another engine, and beside a busy program the
// wait for that gives the card away for a whole time slice.
#include "kernels/values/scanner.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "core/vec3.hpp"
#include "kernels/atomic_add.hpp"
#include "kernels/values/outliers.hpp"
#include "warpglass/compute/error.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

constexpr int max_workers = 1024;              // blocks on CUDA, and pieces of the array on the CPU
constexpr int workers_per_multiprocessor = 4;  // All of them fit on it at once.

// Zeros mean that nothing has been seen. Each extreme is the ordered bits of a maximum, so a minimum is negated.
struct Totals {
    std::uint64_t nan, infinite, gaps;
    std::uint64_t inner_min, inner_max, min_positive;
    Tail lower, upper;
};

struct ScanResult {
    Totals totals;
    Core core;
    double sums[max_workers];  // one for each worker, so that the order of adding them is fixed
};

struct ScanState {
    ScanResult result;
    unsigned finished_workers;
};

struct Landing {
    ScanResult result;
    std::uint64_t request;  // that the result answers; it is written last
};

constexpr std::uint64_t no_sample = UINT64_MAX;

// One from each stretch of the array, at a place that no period in the data can lock on to.
WARPGLASS_HD std::uint64_t take_sample(const Scalars& values, std::int64_t count, int stretch) {
    const std::int64_t first = count * stretch / max_samples, end = count * (stretch + 1) / max_samples;
    if (first == end) return no_sample;
    const auto offset =
        static_cast<std::int64_t>(random_bits(0, static_cast<std::size_t>(stretch)) >> 1) % (end - first);
    const std::byte* element = values.array.at_flat(first + offset);
    const double value = fits_float(values.array.type) ? values.load<float>(element) : values.load<double>(element);
    return is_finite(value) ? ordered_bits(value + 0.0) : no_sample;
}

// One thread's share of the totals.
template <class Real>
struct Accumulator {
    static constexpr Real endless = static_cast<Real>(INFINITY);
    static constexpr Real largest = std::numeric_limits<Real>::max();

    const Core& core;
    Totals& totals;
    Real inner_low = static_cast<Real>(max(core.inner.low, -static_cast<double>(largest)));
    Real inner_high = static_cast<Real>(min(core.inner.high, static_cast<double>(largest)));
    Real least = endless, greatest = -endless, least_positive = endless;
    double sum = 0;
    // A fill value comes in long runs, which are counted here first.
    Real repeated = 0;
    std::uint64_t repeats = 0;

    // Gives what the value adds to the sum, unless that has been taken care of.
    WARPGLASS_HD Real add(Real value) {
        if (value > 0) least_positive = min(least_positive, value);
        if (value >= inner_low && value <= inner_high) {
            least = min(least, value);
            greatest = max(greatest, value);
            return value;
        }
        if (value != repeated && !(is_nan(value) && is_nan(repeated) && is_gap(value) == is_gap(repeated)))
            flush_repeats();
        repeated = value;
        ++repeats;
        return 0;
    }

    // Some floats that are `step` bytes apart. Usually all are inner values, and then they take one branch and one
    // addition of doubles, of which a GeForce has few.
    template <int count>
    WARPGLASS_HD void add_floats(const std::byte* first, std::int64_t step) {
        float low = INFINITY, high = -INFINITY, positive = INFINITY, mean = 0;
        for (int i = 0; i < count; ++i) {
            const auto value = stored_at<float>(first + i * step);
            low = min(low, value);
            high = max(high, value);
            positive = min(positive, value > 0 ? value : INFINITY);
            mean += value * (1.0F / count);  // It cannot overflow, and it keeps a NaN.
        }
        if (low >= inner_low && high <= inner_high && !is_nan(mean)) {
            least = min(least, low);
            greatest = max(greatest, high);
            least_positive = min(least_positive, positive);
        } else {
            mean = 0;
            for (int i = 0; i < count; ++i) mean += add(stored_at<float>(first + i * step)) * (1.0F / count);
        }
        sum += static_cast<double>(mean) * count;
    }

    WARPGLASS_HD void flush_repeats() {
        if (repeats == 0) return;
        if (is_finite(repeated)) {
            const double value = repeated;
            const bool is_above = repeated > inner_high;
            Tail& tail = is_above ? totals.upper : totals.lower;
            const int bin = tail_bin(is_above ? value - core.range.high : core.range.low - value, core.range.width());
            atomic_add(&tail.count[bin], repeats);
            atomic_max(&tail.farthest[bin], ordered_bits(is_above ? value : -value));
            sum += value * static_cast<double>(repeats);
        } else {
            atomic_add(is_gap(repeated) ? &totals.gaps : is_nan(repeated) ? &totals.nan : &totals.infinite, repeats);
        }
        repeats = 0;
    }

    WARPGLASS_HD void flush_extremes() const {
        if (least_positive < endless)
            atomic_max(&totals.min_positive, ordered_bits(-static_cast<double>(least_positive)));
        if (least > greatest) return;
        atomic_max(&totals.inner_min, ordered_bits(-static_cast<double>(least)));
        atomic_max(&totals.inner_max, ordered_bits(static_cast<double>(greatest)));
    }
};

// The array as segments of its last axis.
struct Segments {
    static constexpr std::int64_t length = 1024;

    Scalars values;
    ArrayView rows;  // the first element of each
    std::int64_t row_length, stride, per_row, count;

    explicit Segments(const Scalars& given) : values(given) {
        ArrayView array = given.array.in_memory_order();
        // A row of a few elements would leave most of a warp idle.
        if (array.shape[array.rank - 1] < 32) {
            const auto longest = std::max_element(array.shape, array.shape + array.rank) - array.shape;
            array = array.with_axis_moved(static_cast<int>(longest), array.rank - 1);
        }
        rows = array.select(array.rank - 1, 0);
        row_length = array.shape[array.rank - 1];
        stride = array.strides[array.rank - 1];
        per_row = divide_up(row_length, length);
        count = rows.count() * per_row;
    }

    // Takes every `lanes`-th element of a segment, from `lane` on.
    template <class Real, bool is_plain_float>
    WARPGLASS_HD void scan(std::int64_t segment, int lane, int lanes, Accumulator<Real>& accumulator) const {
        const std::int64_t row = rows.rank == 0 ? 0 : segment / per_row;
        const std::int64_t start = (segment - row * per_row) * length;
        const std::byte* first = rows.at_flat(row) + start * stride;
        const int end = static_cast<int>(min(length, row_length - start));
        int at = lane;
        if constexpr (is_plain_float) {
            for (; at + 15 * lanes < end; at += 16 * lanes)
                accumulator.template add_floats<16>(first + at * stride, lanes * stride);
            for (; at + 3 * lanes < end; at += 4 * lanes)
                accumulator.template add_floats<4>(first + at * stride, lanes * stride);
        }
        for (; at < end; at += lanes) {
            const std::byte* element = first + at * stride;
            const Real inner = accumulator.add(is_plain_float ? stored_at<float>(element) : values.load<Real>(element));
            accumulator.sum += inner;
        }
    }
};

struct ScanJob {
    Scalars sampled;  // in the order of memory
    std::int64_t count;
    Segments segments;
    int workers;
    ScanState* state;
    Landing* landing;
    std::uint64_t request;
};

#ifdef __CUDACC__
constexpr int scan_threads = 256;
static_assert(scan_threads == max_samples && sizeof(Totals) <= scan_threads * sizeof(std::uint64_t));

// A launch has one job as its parameter, or a row of blocks for each job of a table.
__device__ __forceinline__ const ScanJob& job_in(const ScanJob& job) {
    return job;
}

__device__ __forceinline__ const ScanJob& job_in(const ScanJob* table) {
    return table[blockIdx.y];
}

template <class Jobs>
__global__ void __launch_bounds__(scan_threads) find_core(const WARPGLASS_GRID_CONSTANT Jobs jobs) {
    __shared__ std::uint64_t samples[max_samples], sorted[max_samples];
    const ScanJob& job = job_in(jobs);
    const std::uint64_t own = samples[threadIdx.x] = take_sample(job.sampled, job.count, threadIdx.x);
    if (threadIdx.x < sizeof(Totals) / sizeof(std::uint64_t))
        reinterpret_cast<std::uint64_t*>(&job.state->result.totals)[threadIdx.x] = 0;
    const int count = __syncthreads_count(own != no_sample);
    // Each sample finds its place by counting those before it.
    int place = 0;
    for (unsigned other = 0; other < max_samples; ++other)
        place += samples[other] < own || (samples[other] == own && other < threadIdx.x) ? 1 : 0;
    sorted[place] = own;
    __syncthreads();
    if (threadIdx.x != 0) return;
    job.state->result.core = CoreFinder(sorted, count).find();
    job.state->finished_workers = 0;
}

// Every thread of each block calls it, once it has added its share to the result.
__device__ void deliver_if_last(const ScanJob& job) {
    __threadfence();
    __syncthreads();
    const bool is_last = threadIdx.x == 0 && atomicAdd(&job.state->finished_workers, 1) == job.workers - 1;
    if (__syncthreads_or(is_last) == 0) return;
    __threadfence();
    const auto* from = reinterpret_cast<const volatile std::uint64_t*>(&job.state->result);
    const int words = offsetof(ScanResult, sums) / sizeof(std::uint64_t) + job.workers;
    for (int word = threadIdx.x; word < words; word += scan_threads)
        reinterpret_cast<std::uint64_t*>(&job.landing->result)[word] = from[word];
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) *static_cast<volatile std::uint64_t*>(&job.landing->request) = job.request;
}

template <class Real, bool is_plain_float, class Jobs>
__global__ void __launch_bounds__(scan_threads, workers_per_multiprocessor)
    scan_segments(const WARPGLASS_GRID_CONSTANT Jobs jobs) {
    constexpr int warps = scan_threads / 32, words = sizeof(Totals) / sizeof(std::uint64_t);
    const ScanJob& job = job_in(jobs);
    if (blockIdx.x >= job.workers) return;
    const Segments& segments = job.segments;
    ScanResult* const result = &job.state->result;
    __shared__ Totals own;
    __shared__ double sums[warps];
    if (threadIdx.x < words) reinterpret_cast<std::uint64_t*>(&own)[threadIdx.x] = 0;
    __syncthreads();

    Accumulator<Real> accumulator{result->core, own};
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (std::int64_t segment = blockIdx.x * warps + warp; segment < segments.count; segment += job.workers * warps)
        segments.scan<Real, is_plain_float>(segment, lane, 32, accumulator);
    accumulator.flush_repeats();
    for (int reach = 16; reach > 0; reach /= 2) {
        accumulator.least = min(accumulator.least, __shfl_xor_sync(~0U, accumulator.least, reach));
        accumulator.greatest = max(accumulator.greatest, __shfl_xor_sync(~0U, accumulator.greatest, reach));
        accumulator.least_positive =
            min(accumulator.least_positive, __shfl_xor_sync(~0U, accumulator.least_positive, reach));
        accumulator.sum += __shfl_xor_sync(~0U, accumulator.sum, reach);
    }
    if (lane == 0) {
        accumulator.flush_extremes();
        sums[warp] = accumulator.sum;
    }
    __syncthreads();

    Totals& whole = result->totals;
    if (threadIdx.x < 2 * tail_bins) {
        const Tail& from = warp == 0 ? own.lower : own.upper;
        Tail& to = warp == 0 ? whole.lower : whole.upper;
        if (from.count[lane] != 0) {
            atomic_add(&to.count[lane], from.count[lane]);
            atomic_max(&to.farthest[lane], from.farthest[lane]);
        }
    } else if (threadIdx.x == 2 * tail_bins) {
        if (own.nan != 0) atomic_add(&whole.nan, own.nan);
        if (own.gaps != 0) atomic_add(&whole.gaps, own.gaps);
        if (own.infinite != 0) atomic_add(&whole.infinite, own.infinite);
        atomic_max(&whole.inner_min, own.inner_min);
        atomic_max(&whole.inner_max, own.inner_max);
        atomic_max(&whole.min_positive, own.min_positive);
        double sum = 0;
        for (const double part : sums) sum += part;
        result->sums[blockIdx.x] = sum;
    }
    deliver_if_last(job);
}

template <class Real, bool is_plain_float, class Jobs>
void launch_scans(const Stream& stream, const Jobs& jobs, int count, int workers) {
    const DeviceScope scope(stream.device());
    find_core<<<dim3(1, count), scan_threads, 0, stream.handle()>>>(jobs);
    scan_segments<Real, is_plain_float><<<dim3(workers, count), scan_threads, 0, stream.handle()>>>(jobs);
    check_launch("scan_segments");
}

template <class Real, bool is_plain_float>
void launch_table(const Stream& stream, std::span<const std::byte> bytes, const std::byte* on_device) {
    const std::span<const ScanJob> jobs = LaunchQueue::as<ScanJob>(bytes);
    int workers = 0;
    for (const ScanJob& job : jobs) workers = std::max(workers, job.workers);
    launch_scans<Real, is_plain_float>(stream, reinterpret_cast<const ScanJob*>(on_device), jobs.size(), workers);
}
#endif

template <class Real, bool is_plain_float>
void scan([[maybe_unused]] const Stream& stream, [[maybe_unused]] LaunchQueue* queue, const ScanJob& job) {
#ifdef __CUDACC__
    // A large array is read faster with its description among the kernel's parameters.
    constexpr std::int64_t large = 1 << 20;
    if (queue != nullptr && queue->is_gathering() && job.count < large)
        return queue->add(0, launch_table<Real, is_plain_float>, job);
    if (stream.is_cuda()) return launch_scans<Real, is_plain_float>(stream, job, 1, job.workers);
#endif
    std::array<std::uint64_t, max_samples> samples{};
    for (int stretch = 0; stretch < max_samples; ++stretch)
        samples[stretch] = take_sample(job.sampled, job.count, stretch);
    std::sort(samples.begin(), samples.end());
    ScanResult* const result = &job.landing->result;
    result->totals = {};
    const auto finite = std::lower_bound(samples.begin(), samples.end(), no_sample) - samples.begin();
    result->core = CoreFinder(samples.data(), static_cast<int>(finite)).find();

    const Segments& segments = job.segments;
    const int workers = job.workers;
#pragma omp parallel for schedule(dynamic) if (segments.count > 16)
    for (int worker = 0; worker < workers; ++worker) {
        Accumulator<Real> accumulator{result->core, result->totals};
        const std::int64_t end = segments.count * (worker + 1) / workers;
        for (std::int64_t segment = segments.count * worker / workers; segment < end; ++segment)
            segments.scan<Real, is_plain_float>(segment, 0, 1, accumulator);
        accumulator.flush_repeats();
        accumulator.flush_extremes();
        result->sums[worker] = accumulator.sum;
    }
    job.landing->request = job.request;
}

// The greater of a value and all that a tail holds.
double farthest_of(const Tail& tail, double value) {
    const std::uint64_t farthest = std::ranges::max(tail.farthest);
    return farthest == 0 ? value : from_ordered_bits(farthest);
}

ValueSummary summarise(const ScanResult& result, std::int64_t count, int workers) {
    const Totals& totals = result.totals;
    ValueSummary summary{.nan = static_cast<std::int64_t>(totals.nan),
                         .infinite = static_cast<std::int64_t>(totals.infinite),
                         .gaps = static_cast<std::int64_t>(totals.gaps)};
    summary.finite = count - summary.not_finite() - summary.gaps;
    if (totals.inner_max == 0) return summary;
    const Interval inner{-from_ordered_bits(totals.inner_min), from_ordered_bits(totals.inner_max)};
    summary.extremes = {-farthest_of(totals.lower, -inner.low), farthest_of(totals.upper, inner.high)};
    summary.sum = std::accumulate(result.sums, result.sums + workers, 0.0);
    if (totals.min_positive != 0) summary.min_positive = -from_ordered_bits(totals.min_positive);

    const auto negated = [](Interval interval) { return Interval{-interval.high, -interval.low}; };
    const Core& core = result.core;
    const UsualEnd upper = grow_through(totals.upper, inner, core.range, core.fill_values.high);
    const UsualEnd lower = grow_through(totals.lower, negated(inner), negated(core.range), -core.fill_values.low);
    summary.usual = {-lower.value, upper.value};
    summary.below_usual = lower.outliers;
    summary.above_usual = upper.outliers;
    return summary;
}

}  // namespace

ValueScanner::ValueScanner(const Stream& stream, LaunchQueue* queue)
    : stream_(stream),
      queue_(queue),
      most_workers_(std::min(workers_per_multiprocessor * stream.device().info().multiprocessors, max_workers)),
      state_(stream.device(), Memory::Kind::device, sizeof(ScanState)),
      landing_(stream.device(), Memory::Kind::pinned, sizeof(Landing)) {
    reinterpret_cast<Landing*>(landing_.data())->request = 0;
}

void ValueScanner::request(const Scalars& values) {
    // The last request may still be in the queue, and the two must not run at once.
    if (is_pending_ && queue_ != nullptr) queue_->flush();
    const Segments segments(values);
    constexpr std::int64_t warps = 8;
    count_ = values.array.count();
    workers_ = stream_.is_cuda()
                   ? static_cast<int>(std::clamp<std::int64_t>(divide_up(segments.count, warps), 1, most_workers_))
                   : most_workers_;
    const ScanJob job{values.over(values.array.in_memory_order()),
                      count_,
                      segments,
                      workers_,
                      reinterpret_cast<ScanState*>(state_.data()),
                      reinterpret_cast<Landing*>(landing_.data()),
                      ++requests_};
    if (values.is_plain_float()) {
        scan<float, true>(stream_, queue_, job);
    } else if (fits_float(values.array.type)) {
        scan<float, false>(stream_, queue_, job);
    } else {
        scan<double, false>(stream_, queue_, job);
    }
    is_pending_ = true;
}

std::optional<ValueSummary> ValueScanner::take() {
    auto& landing = *reinterpret_cast<Landing*>(landing_.data());
    if (!is_pending_ || std::atomic_ref(landing.request).load(std::memory_order_acquire) != requests_)
        return std::nullopt;
    is_pending_ = false;
    return summarise(landing.result, count_, workers_);
}

ValueSummary ValueScanner::wait() {
    if (const std::optional<ValueSummary> arrived = take()) return *arrived;
    if (queue_ != nullptr) queue_->flush();
    stream_.synchronize();
    if (const std::optional<ValueSummary> arrived = take()) return *arrived;
    throw Error("a scan of values was not launched");
}

}  // namespace warpglass
