#include "kernels/values/search.hpp"

#include <algorithm>
#include <utility>

#include "core/rounding.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

// Each searcher takes every `searchers`th element, so that neighbouring threads read neighbouring elements.
struct SearchNotFinite {
    Scalars values;
    std::int64_t count, searchers;
    std::int64_t* found;

    WARPGLASS_HD void operator()(std::size_t searcher) const {
        auto index = static_cast<std::int64_t>(searcher);
        for (; index < count; index += searchers) {
            const std::byte* element = values.array.at_flat(index);
            if (!is_finite(values.load<double>(element)) && !is_gap(values.array.type, element)) break;
        }
        found[searcher] = index;
    }
};

}  // namespace

std::optional<ArrayShape> first_not_finite(const Stream& stream, const Scalars& values) {
    const std::int64_t count = values.array.count(), searchers = stream.is_cuda() ? 1 << 18 : 1;
    Array<std::int64_t> found(stream, static_cast<std::size_t>(searchers));
    for_each(stream, found.size(), SearchNotFinite{values, count, searchers, found.data()});
    std::int64_t first = std::ranges::min(found.download(stream));
    if (first >= count) return std::nullopt;
    ArrayShape indices = values.array.lengths();
    for (auto axis = indices.rbegin(); axis != indices.rend(); ++axis) {
        const std::int64_t length = std::exchange(*axis, first % *axis);
        first /= length;
    }
    return indices;
}

}  // namespace warpglass
