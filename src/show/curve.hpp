#pragma once

#include <span>
#include <vector>

#include "show/protocol.hpp"

namespace warpglass::client {

// A name's numbers from its first, in bounded memory. The newest quarter of the capacity holds every number. When it is
// full, the older ones are parted into runs, and each run keeps its first, last, least and greatest number and its
// first that is not finite. A line through those covers the same pixels as one through them all. Early
// runs are shorter, so that a curve which starts again at any step keeps the shape of what came before.
class Curve {
public:
    using Sample = protocol::Sample;

    struct Totals {
        std::uint64_t count = 0, not_finite = 0;
        double sum = 0;  // of the finite ones
    };

    // The capacity is at least 512 samples.
    explicit Curve(std::size_t capacity) : capacity_(capacity) {}

    static Sample sample_of(std::int64_t step, double value);
    // Its step is not before the last one's.
    void add(const Sample& sample);
    // Drops the samples at this step and after it. Numbers that were thinned out go with the sample that follows them.
    void forget_from(std::int64_t step);

    std::span<const Sample> samples() const { return samples_; }
    // Of every number, whether or not it was kept.
    const Totals& totals() const { return totals_; }
    // It rises whenever samples change otherwise than by one more at the end.
    std::uint64_t revision() const { return revision_; }

private:
    void thin();
    void add_to_totals(const Sample& sample);

    std::size_t capacity_;
    std::vector<Sample> samples_;
    Totals totals_;
    std::uint64_t revision_ = 0;
};

}  // namespace warpglass::client
