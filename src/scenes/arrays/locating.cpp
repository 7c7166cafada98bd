#include "scenes/arrays/locating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "kernels/values/search.hpp"
#include "scenes/arrays/shown_part.hpp"

namespace warpglass {
namespace {

// A layout only moves, adds and drops axes, so each of its longer ones is the source's axis of that length and stride.
template <class Visit>
void for_each_shared_axis(const ArrayView& stored, const ArrayView& laid_out, Visit visit) {
    for (int axis = 0; axis < laid_out.rank; ++axis) {
        for (int own = 0; own < stored.rank; ++own) {
            if (stored.shape[own] > 1 && stored.shape[own] == laid_out.shape[axis] &&
                stored.strides[own] == laid_out.strides[axis])
                visit(own, axis);
        }
    }
}

}  // namespace

std::optional<FoundElement> element_at(const ArrayShape& indices, const ArrayView& stored, const ArrayLayout& layout) {
    const auto is_inside = [](std::int64_t index, std::int64_t length) { return index >= 0 && index < length; };
    if (!layout.array || !std::ranges::equal(indices, stored.lengths(), is_inside)) return std::nullopt;
    FoundElement found{indices, ArrayShape(layout.array.rank)};
    for_each_shared_axis(stored, layout.array, [&](int own, int axis) { found.laid_out[axis] = indices[own]; });
    return found;
}

ArrayShape stored_indices(const ArrayShape& laid_out, const ArrayView& stored, const ArrayLayout& layout) {
    ArrayShape indices(stored.rank);
    for_each_shared_axis(stored, layout.array, [&](int own, int axis) {
        indices[own] =
            axis < std::ssize(laid_out) ? std::clamp<std::int64_t>(laid_out[axis], 0, stored.shape[own] - 1) : -1;
    });
    return indices;
}

std::optional<FoundElement> find_not_finite(const StoredArray& stored, const ArrayLayout& layout,
                                            const Stream& stream) {
    const std::optional<ArrayShape> indices = first_not_finite(stream_for(stored.array, stream), stored.array);
    return indices ? element_at(*indices, stored.array, layout) : std::nullopt;
}

KeysAndValues settings_to_see(const FoundElement& element, const StoredArray& stored, const ArrayLayout& layout,
                              ArrayKind kind) {
    constexpr double samples_in_view = 48;
    KeysAndValues settings;
    for (int axis = 0; axis < layout.leading_axes; ++axis)
        settings.emplace_back(index_key(axis), std::to_string(element.laid_out[axis]));
    const std::int64_t* place = &element.laid_out[layout.leading_axes];
    const std::int64_t* lengths = &layout.array.shape[layout.leading_axes];
    if (kind == ArrayKind::image) {
        settings.emplace_back("view", "flat");
    } else if (kind == ArrayKind::volume) {
        settings.insert(settings.end(), {{"view", "slices"},
                                         {"slice_z", to_text(place[0])},
                                         {"slice_y", to_text(place[1])},
                                         {"slice_x", to_text(place[2])}});
    } else if (kind == ArrayKind::plot) {
        const auto step_of = [&](double sample) {
            sample = std::clamp(sample, 0.0, static_cast<double>(lengths[0] - 1));
            return stored.series ? stored.series->steps[static_cast<std::size_t>(sample)] : sample;
        };
        const auto sample = static_cast<double>(place[0]);
        settings.emplace_back(
            "camera", fmt::format("{},{}", step_of(sample - samples_in_view), step_of(sample + samples_in_view)));
    }
    return settings;
}

void look_at(const FoundElement& element, const ArrayLayout& layout, ArrayKind kind, PlaneSpace& plane) {
    const int row = layout.array.rank - (kind == ArrayKind::labels ? 2 : 3);
    if (row < layout.leading_axes) return;
    const auto index = [&](int axis) { return static_cast<int>(element.laid_out[axis]); };
    plane.look_at(row > layout.leading_axes ? index(row - 1) : 0, index(row + 1), index(row));
}

std::optional<glm::vec2> position_of(const FoundElement& element, const ArrayLayout& layout, ArrayKind kind,
                                     const PlaneSpace& plane) {
    const int row = layout.array.rank - (kind == ArrayKind::labels ? 2 : 3);
    if (row < layout.leading_axes) return std::nullopt;
    const auto share = [&](int axis) {
        return (static_cast<double>(element.laid_out[axis]) + 0.5) / static_cast<double>(layout.array.shape[axis]);
    };
    return plane.position_of(row > layout.leading_axes ? static_cast<int>(element.laid_out[row - 1]) : 0,
                             {share(row + 1), share(row)});
}

}  // namespace warpglass
