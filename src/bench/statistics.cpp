#include "bench/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass::bench {

double median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double percentile(std::vector<double> samples, double fraction) {
    std::ranges::sort(samples);
    const auto rank = static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(samples.size())));
    return samples[std::clamp<std::size_t>(rank, 1, samples.size()) - 1];
}

double noise(std::vector<double> samples) {
    // The number of samples below the true median is binomial, with a deviation of sqrt(n) / 2.
    std::ranges::sort(samples);
    const auto count = static_cast<double>(samples.size());
    const auto outside = static_cast<std::size_t>(std::max(0.0, std::round((count - 1.96 * std::sqrt(count)) / 2) - 1));
    return (samples[samples.size() - 1 - outside] - samples[outside]) / 2 / median(samples);
}

}  // namespace warpglass::bench
