#pragma once

#include "kernels/for_each_reporting.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::nbody {

// Combines many values in an order that depends only on their number, so that even sums of floats are repeatable.
// A value-initialised T is the identity of its merge().
template <class T>
class Reduction {
public:
    explicit Reduction(const Stream& stream) : stream_(stream), partials_(stream, fold * fold * fold) {}

    // Merges load(0) to load(count - 1). Returns the result's place on the device.
    template <class Load>
    const T* queue(std::size_t count, const Load& load, Progress& progress) {
        T* partials = partials_.data();
        // Only many values are worth enough threads to fill a card.
        std::size_t threads = count < fold * fold * fold ? fold * fold : fold * fold * fold;
        for_each(stream_, threads, Strided<Load>{load, count, threads, partials}, progress);
        for (; threads > 1; threads /= fold)
            for_each(stream_, threads / fold, Strided<Partial>{{partials}, threads, threads / fold, partials});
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
    static constexpr std::size_t fold = 40;

    const Stream& stream_;
    Array<T> partials_;
};

}  // namespace warpglass::nbody
