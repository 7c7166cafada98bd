#include "kernels/values/middle_range.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/random.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

// One element of each of `count` equal stretches. A fixed place in them could fall into step with the array's rows.
struct TakeSample {
    Scalars values;
    std::int64_t elements, count;
    double* samples;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const auto sample = static_cast<std::int64_t>(index);
        const std::int64_t first = sample * elements / count, length = (sample + 1) * elements / count - first;
        const auto offset = static_cast<std::int64_t>(random_bits(0, index) % static_cast<std::uint64_t>(length));
        samples[index] = values.load<double>(values.array.at_flat(first + offset));
    }
};

}  // namespace

MiddleRange::MiddleRange(const Stream& stream, std::int64_t samples)
    : stream_(stream), capacity_(samples), samples_(stream.device(), Memory::Kind::pinned, samples * sizeof(double)) {}

void MiddleRange::request(const Scalars& values) {
    count_ = std::min(values.array.count(), capacity_);
    for_each(stream_, static_cast<std::size_t>(count_),
             TakeSample{values, values.array.count(), count_, reinterpret_cast<double*>(samples_.data())});
}

Interval MiddleRange::result() const {
    const auto* first = reinterpret_cast<const double*>(samples_.data());
    std::vector<double> finite(first, first + count_);
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    if (finite.empty()) return {0, 0};
    const auto ranked = [&](std::size_t rank) {
        std::nth_element(finite.begin(), finite.begin() + static_cast<std::ptrdiff_t>(rank), finite.end());
        return finite[rank];
    };
    const std::size_t hundredth = finite.size() / 100;
    return {ranked(hundredth), ranked(finite.size() - 1 - hundredth)};
}

}  // namespace warpglass
