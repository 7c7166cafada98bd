#pragma once

#include "kernels/for_each_reporting.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::nbody {

// Combines many values in an order that depends only on their number, so that even sums of floats are repeatable.
// A value-initialised T is the identity of its merge().
template <class T>
class Reduction {
public:
    explicit Reduction(const Stream& stream) : stream_(stream), partials_(stream, fold * fold) {}

    // Merges load(0) to load(count - 1). Returns the result's place on the device.
    template <class Load>
    const T* queue(std::size_t count, const Load& load, Progress& progress) {
        T* partials = partials_.data();
        for_each(stream_, fold * fold, Strided<Load>{load, count, fold * fold, partials}, progress);
        for_each(stream_, fold, Strided<Partial>{{partials}, fold * fold, fold, partials});
        for_each(stream_, 1, Strided<Partial>{{partials}, fold, 1, partials});
        return partials;
    }

    struct Partial {
        const T* partials;

        WARPGLASS_HD T operator()(std::size_t i) const { return partials[i]; }
    };

    template <class Load>
    struct Strided {
        Load load;
        std::size_t count, stride;
        T* results;

        WARPGLASS_HD void operator()(std::size_t first) const {
            T result{};
            for (std::size_t i = first; i < count; i += stride) result.merge(load(i));
            results[first] = result;
        }
    };

private:
    static constexpr std::size_t fold = 128;

    const Stream& stream_;
    Array<T> partials_;
};

}  // namespace warpglass::nbody
