// The array is read once, in the order of memory, by warps that each keep eight loads in flight. Totals stay in
// registers, so bandwidth is the limit. Only outliers and values that are not finite touch an atomic.
#include "kernels/values/scanner.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "core/vec3.hpp"
#include "kernels/atomic_add.hpp"
#include "kernels/values/outliers.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

constexpr int max_workers = 1024;  // blocks on CUDA, and pieces of the array on the CPU
constexpr int group = 8;           // elements that one thread loads at once

// Zeros mean that nothing has been seen. Each extreme is the ordered bits of a maximum, so a minimum is negated.
struct Totals {
    std::uint64_t nan, infinite;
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
    std::uint64_t samples[max_samples];
    std::uint64_t sorted[max_samples];
};

constexpr std::uint64_t no_sample = UINT64_MAX;

// One from each stretch of the array, at a place that no period in the data can lock on to.
struct TakeSample {
    Scalars values;
    std::int64_t count;
    ScanState* state;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const auto stretch = static_cast<std::int64_t>(index);
        const std::int64_t first = count * stretch / max_samples, end = count * (stretch + 1) / max_samples;
        double value = NAN;
        if (first < end) {
            const auto offset = static_cast<std::int64_t>(random_bits(0, index) >> 1) % (end - first);
            const std::byte* element = values.array.at_flat(first + offset);
            value = fits_float(values.array.type) ? values.load<float>(element) : values.load<double>(element);
        }
        state->samples[index] = is_finite(value) ? ordered_bits(value + 0.0) : no_sample;
        auto* totals = reinterpret_cast<std::uint64_t*>(&state->result.totals);
        static_assert(sizeof(Totals) <= max_samples * sizeof(std::uint64_t));
        if (index < sizeof(Totals) / sizeof(std::uint64_t)) totals[index] = 0;
    }
};

// Each sample finds its place by counting those before it.
struct SortSample {
    ScanState* state;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const std::uint64_t own = state->samples[index];
        int place = 0;
        for (std::size_t other = 0; other < max_samples; ++other)
            place += state->samples[other] < own || (state->samples[other] == own && other < index) ? 1 : 0;
        state->sorted[place] = own;
    }
};

struct FindCore {
    ScanState* state;

    WARPGLASS_HD void operator()(std::size_t /*index*/) const {
        int count = max_samples;
        while (count > 0 && state->sorted[count - 1] == no_sample) --count;
        state->result.core = CoreFinder(state->sorted, count).find();
    }
};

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
        if (value != repeated && !(is_nan(value) && is_nan(repeated))) flush_repeats();
        repeated = value;
        ++repeats;
        return 0;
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
            atomic_add(is_nan(repeated) ? &totals.nan : &totals.infinite, repeats);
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
            for (; at + (group - 1) * lanes < end; at += group * lanes) {
                float loaded[group];
                for (int i = 0; i < group; ++i) loaded[i] = stored_at<float>(first + (at + i * lanes) * stride);
                // One addition of doubles to a group, since a GeForce has few. An eighth of each cannot overflow.
                float eighths = 0;
                for (const float value : loaded) eighths += accumulator.add(value) * (1.0F / group);
                accumulator.sum += static_cast<double>(eighths) * group;
            }
        }
        for (; at < end; at += lanes) {
            const std::byte* element = first + at * stride;
            const Real inner = accumulator.add(is_plain_float ? stored_at<float>(element) : values.load<Real>(element));
            accumulator.sum += inner;
        }
    }
};

#ifdef __CUDACC__
constexpr int scan_threads = 256;

template <class Real, bool is_plain_float>
__global__ void __launch_bounds__(scan_threads)
    scan_segments(const WARPGLASS_GRID_CONSTANT Segments segments, ScanResult* result) {
    constexpr int warps = scan_threads / 32, words = sizeof(Totals) / sizeof(std::uint64_t);
    __shared__ Totals own;
    __shared__ double sums[warps];
    if (threadIdx.x < words) reinterpret_cast<std::uint64_t*>(&own)[threadIdx.x] = 0;
    __syncthreads();

    Accumulator<Real> accumulator{result->core, own};
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (std::int64_t segment = blockIdx.x * warps + warp; segment < segments.count; segment += gridDim.x * warps)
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
        if (from.count[lane] == 0) return;
        atomic_add(&to.count[lane], from.count[lane]);
        atomic_max(&to.farthest[lane], from.farthest[lane]);
    } else if (threadIdx.x == 2 * tail_bins) {
        if (own.nan != 0) atomic_add(&whole.nan, own.nan);
        if (own.infinite != 0) atomic_add(&whole.infinite, own.infinite);
        atomic_max(&whole.inner_min, own.inner_min);
        atomic_max(&whole.inner_max, own.inner_max);
        atomic_max(&whole.min_positive, own.min_positive);
        double sum = 0;
        for (const double part : sums) sum += part;
        result->sums[blockIdx.x] = sum;
    }
}
#endif

template <class Real, bool is_plain_float>
void scan_all([[maybe_unused]] const Stream& stream, int workers, const Segments& segments, ScanResult* result) {
#ifdef __CUDACC__
    if (stream.is_cuda()) {
        const DeviceScope scope(stream.device());
        scan_segments<Real, is_plain_float><<<workers, scan_threads, 0, stream.handle()>>>(segments, result);
        return check_launch("scan_segments");
    }
#endif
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
}

// The greater of a value and all that a tail holds.
double farthest_of(const Tail& tail, double value) {
    const std::uint64_t farthest = std::ranges::max(tail.farthest);
    return farthest == 0 ? value : from_ordered_bits(farthest);
}

ValueSummary summarise(const ScanResult& result, std::int64_t count, int workers) {
    const Totals& totals = result.totals;
    ValueSummary summary{.nan = static_cast<std::int64_t>(totals.nan),
                         .infinite = static_cast<std::int64_t>(totals.infinite)};
    summary.finite = count - summary.not_finite();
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

ValueScanner::ValueScanner(const Stream& stream)
    : stream_(stream),
      workers_(std::min(6 * stream.device().info().multiprocessors, max_workers)),
      state_(stream.device(), Memory::Kind::device, sizeof(ScanState)),
      landing_(stream.device(), Memory::Kind::pinned, sizeof(ScanResult)),
      arrived_(stream.device()) {}

void ValueScanner::request(const Scalars& values) {
    if (is_pending_) arrived_.synchronize();
    auto* state = reinterpret_cast<ScanState*>(state_.data());
    count_ = values.array.count();
    for_each(stream_, max_samples, TakeSample{values.over(values.array.in_memory_order()), count_, state});
    for_each(stream_, max_samples, SortSample{state});
    for_each(stream_, 1, FindCore{state});
    const Segments segments(values);
    if (values.is_plain_float()) {
        scan_all<float, true>(stream_, workers_, segments, &state->result);
    } else if (fits_float(values.array.type)) {
        scan_all<float, false>(stream_, workers_, segments, &state->result);
    } else {
        scan_all<double, false>(stream_, workers_, segments, &state->result);
    }
    stream_.copy(landing_.data(), &state->result, offsetof(ScanResult, sums) + workers_ * sizeof(double));
    arrived_.record(stream_.handle());
    is_pending_ = true;
}

std::optional<ValueSummary> ValueScanner::take() {
    if (!is_pending_ || !arrived_.reached()) return std::nullopt;
    is_pending_ = false;
    return summarise(*reinterpret_cast<const ScanResult*>(landing_.data()), count_, workers_);
}

ValueSummary ValueScanner::scan_now(const Scalars& values) {
    request(values);
    arrived_.synchronize();
    return take().value();
}

}  // namespace warpglass
