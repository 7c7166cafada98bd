#include "show/curve.hpp"

#include <bit>
#include <utility>

#include "core/element_type.hpp"

namespace warpglass::client {
namespace {

using protocol::Sample;

// Writes the samples that a run keeps to `kept`, which may be the run's own start, and returns their end.
Sample* thin_run(std::span<const Sample> run, Sample* kept) {
    const Sample *least = nullptr, *greatest = nullptr, *not_finite = nullptr;
    for (const Sample& sample : run) {
        if (!is_finite(sample.value)) {
            if (not_finite == nullptr) not_finite = &sample;
            continue;
        }
        if (least == nullptr || sample.value < least->value) least = &sample;
        if (greatest == nullptr || sample.value > greatest->value) greatest = &sample;
    }
    const std::array chosen{&run.front(), least, greatest, not_finite, &run.back()};
    Sample merged;
    for (const Sample& sample : run) {
        merged = {sample.step, sample.value, merged.sum + sample.sum, merged.count + sample.count,
                  merged.not_finite + sample.not_finite};
        if (std::ranges::count(chosen, &sample) > 0) *kept++ = std::exchange(merged, {});
    }
    return kept;
}

}  // namespace

Sample Curve::sample_of(std::int64_t step, double value) {
    return is_finite(value) ? Sample{step, value, value, 1, 0} : Sample{step, value, 0, 1, 1};
}

void Curve::add(const Sample& sample) {
    if (samples_.size() >= capacity_) thin();
    samples_.push_back(sample);
    add_to_totals(sample);
}

void Curve::add_to_totals(const Sample& sample) {
    totals_.count += sample.count;
    totals_.not_finite += sample.not_finite;
    totals_.sum += sample.sum;
}

void Curve::forget_from(std::int64_t step) {
    if (samples_.empty() || samples_.back().step < step) return;
    samples_.erase(std::ranges::lower_bound(samples_, step, {}, &Sample::step), samples_.end());
    // Subtracting would leave the rounding errors of a run that blew up.
    totals_ = {};
    for (const Sample& sample : samples_) add_to_totals(sample);
    ++revision_;
}

void Curve::thin() {
    const std::span<Sample> older(samples_.data(), samples_.size() - capacity_ / 4);
    // Runs whose length is a power of two merge whole at the next thinning.
    const std::uint64_t longest_run = std::bit_ceil(totals_.count / (capacity_ / 16) + 1);
    const std::uint64_t fewest_runs_before = capacity_ / 512;
    Sample* kept = older.data();
    std::uint64_t numbers = 0;
    for (std::size_t first = 0, end = 0; first < older.size(); first = end) {
        const std::uint64_t position = numbers + older[first].count - 1;
        const std::uint64_t run_length = std::min(longest_run, std::bit_floor(position / fewest_runs_before | 1));
        const std::uint64_t run = position / run_length;
        while (end < older.size() && (numbers + older[end].count - 1) / run_length == run)
            numbers += older[end++].count;
        kept = thin_run(older.subspan(first, end - first), kept);
    }
    samples_.erase(samples_.begin() + (kept - older.data()), samples_.begin() + std::ssize(older));
    ++revision_;
}

}  // namespace warpglass::client
