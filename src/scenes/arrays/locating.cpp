#include "scenes/arrays/locating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "kernels/values/search.hpp"
#include "scenes/arrays/shown_part.hpp"

namespace warpglass {

// A layout only moves, adds and drops axes, so each of its longer ones is the source's axis of that length and stride.
std::optional<FoundElement> find_not_finite(const StoredArray& stored, const ArrayLayout& layout,
                                            const Stream& stream) {
    const ArrayView &given = stored.array, &laid_out = layout.array;
    const std::optional<ArrayShape> indices = first_not_finite(stream_for(given, stream), given);
    if (!indices) return std::nullopt;
    FoundElement found{*indices, ArrayShape(laid_out.rank)};
    for (int axis = 0; axis < laid_out.rank; ++axis) {
        for (int own = 0; own < given.rank; ++own) {
            if (given.shape[own] == laid_out.shape[axis] && given.strides[own] == laid_out.strides[axis])
                found.laid_out[axis] = indices->at(own);
        }
    }
    return found;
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

}  // namespace warpglass
