#include "core/array_kind.hpp"

#include <algorithm>
#include <array>

#include "core/input_error.hpp"

namespace warpglass {
namespace {

bool is_channel_count(std::int64_t length) {
    return length >= 2 && length <= 4;
}

bool is_point_list(std::int64_t rows, std::int64_t columns) {
    return rows > 4 && (columns == 2 || columns == 3);
}

ArrayShape without_ones(ArrayShape shape) {
    std::erase(shape, 1);
    return shape;
}

// Drops axes of length 1, from the front, while there are more than this many axes.
ArrayView squeezed_to(ArrayView array, int rank) {
    for (int axis = 0; axis < array.rank && array.rank > rank;) {
        if (array.shape[axis] == 1) {
            array = array.select(axis, 0);
        } else {
            ++axis;
        }
    }
    return array;
}

ArrayView padded_to(ArrayView array, int rank) {
    while (array.rank < rank) array = array.with_new_axis(0);
    return array;
}

ArrayView as_curves(const ArrayView& given) {
    const ArrayView array = padded_to(given.squeezed(), 1);
    if (is_complex(array.type)) return array.with_parts_apart();
    const int last = array.rank - 1;
    if (last == 0 || std::min(array.shape[last - 1], array.shape[last]) > max_curves)
        return array.with_new_axis(array.rank);
    return array.shape[last] <= array.shape[last - 1] ? array : array.with_axis_moved(last, last - 1);
}

ArrayView as_points(const ArrayView& given) {
    const ArrayView array = padded_to(squeezed_to(given.with_parts_apart(), 2), 2);
    const auto fits = [](std::int64_t columns) { return is_channel_count(columns) || columns == 6; };
    const int last = array.rank - 1;
    if (fits(array.shape[last])) return array;
    if (fits(array.shape[last - 1])) return array.with_axis_moved(last, last - 1);
    if (last > 1 && array.shape[last - 2] == 3) return array.with_axis_moved(last - 2, last);
    throw InputError("shape " + shape_text(given.lengths()) +
                     " is not that of points: use Nx2, Nx3, Nx4 with a value, or Nx6 with a colour");
}

// Of a batch of pictures, or else -1.
int channel_axis_of(const ArrayShape& shape) {
    if (shape.size() != 4 || shape[0] < 2) return -1;
    const auto is_grey_or_rgb = [](std::int64_t length) { return length == 1 || length == 3; };
    if (is_grey_or_rgb(shape[1]) && shape[2] > 1 && shape[3] > 1) return 1;
    return is_grey_or_rgb(shape[3]) && shape[1] > 1 && shape[2] > 4 ? 3 : -1;
}

// The axis of the batch must not be taken for channels, however short it is.
bool is_grey_batch(const ArrayShape& shape) {
    const int axis = channel_axis_of(shape);
    return axis >= 0 && shape[axis] == 1 && shape[axis == 1 ? 3 : 2] > 4;
}

ArrayView as_grid(const ArrayView& given) {
    const ArrayShape lengths = given.lengths();
    // Further axes in front get sliders.
    const int first = std::max(given.rank - 4, 0);
    ArrayShape last_four(lengths.begin() + first, lengths.end());
    if (last_four.size() == 4) last_four[0] = 2;
    const int axis = is_complex(given.type) ? -1 : channel_axis_of(last_four);
    if (axis >= 0) return given.with_axis_moved(first + axis, given.rank - 1);
    const ArrayView cells = padded_to(squeezed_to(given, 3), 3);
    const bool has_channels_last = cells.rank > 3 && !is_complex(given.type) &&
                                   is_channel_count(cells.shape[cells.rank - 1]) && cells.shape[cells.rank - 2] > 4;
    return has_channels_last ? cells : cells.with_new_axis(cells.rank);
}

ArrayLayout as_vectors(const ArrayView& given) {
    ArrayView array = squeezed_to(given.with_parts_apart(), 3);
    const int last = array.rank - 1;
    const auto has_parts = [&](int axis) { return axis >= 0 && (array.shape[axis] == 2 || array.shape[axis] == 3); };
    if (last > 2 && !has_parts(last) && !has_parts(last - 2) && array.shape[last - 3] == 3)
        return {array.with_axis_moved(last - 3, last), last - 3};
    if (last >= 2 && !has_parts(last) && has_parts(last - 2)) return {array.with_axis_moved(last - 2, last), last - 2};
    if (last >= 2 && has_parts(last)) return {array, last > 2 && array.shape[last] == 3 ? last - 3 : last - 2};
    throw InputError("shape " + shape_text(given.lengths()) +
                     " is not that of a field of vectors: use (H, W, 2), (2, H, W), (D, H, W, 3) or (3, D, H, W)");
}

ArrayView as_boxes(const ArrayView& given) {
    const ArrayView array = padded_to(squeezed_to(given, 2), 2);
    if (const std::int64_t columns = array.shape[array.rank - 1];
        (columns == 4 || columns == 6) && !is_complex(array.type))
        return array;
    throw InputError("shape " + shape_text(given.lengths()) +
                     " is not that of boxes: use (N, 4) as x0, y0, x1, y1, or (N, 6)");
}

ArrayView as_image(const ArrayView& given) {
    if (is_grey_batch(given.lengths())) return given.with_axis_moved(channel_axis_of(given.lengths()), 3);
    // A single row or column of colours keeps its shape.
    const bool has_channels_last =
        given.rank == 3 && given.shape[2] >= 3 && given.shape[2] <= 4 && !is_complex(given.type);
    const ArrayView array = has_channels_last ? given : padded_to(squeezed_to(given, 2), 2);
    const int last = array.rank - 1;
    if (array.rank > 2 && !is_complex(array.type)) {
        // A colour outranks a vector: (3, H, 2) is a narrow picture.
        const bool colour_first =
            array.shape[last] == 2 && array.shape[last - 2] != 2 && is_channel_count(array.shape[last - 2]);
        if (is_channel_count(array.shape[last]) && !colour_first) return array;
        if (is_channel_count(array.shape[last - 2])) return array.with_axis_moved(last - 2, last);
    }
    return array.with_new_axis(array.rank);
}

}  // namespace

std::string_view name_of(ArrayKind kind) {
    return std::array{"plot",   "points",  "image", "volume", "mesh",     "grid",
                      "labels", "vectors", "lines", "boxes",  "histogram"}
        .at(static_cast<std::size_t>(kind));
}

std::optional<ArrayKind> kind_named(std::string_view name) {
    const auto* found = std::ranges::find(all_array_kinds, name, [](ArrayKind kind) { return name_of(kind); });
    return found == all_array_kinds.end() ? std::nullopt : std::optional(*found);
}

ArrayKind usual_kind(const ArrayShape& given, ElementType type) {
    const ArrayShape shape = without_ones(given);
    const std::size_t rank = shape.size();
    if (rank < 2) return ArrayKind::plot;
    if (is_grey_batch(given)) return ArrayKind::image;
    if (is_complex(type)) return rank == 2 ? ArrayKind::image : ArrayKind::volume;
    if (rank == 2) return is_point_list(shape[0], shape[1]) ? ArrayKind::points : ArrayKind::image;
    return is_channel_count(shape[rank - 1]) || is_channel_count(shape[rank - 3]) ? ArrayKind::image
                                                                                  : ArrayKind::volume;
}

std::vector<ArrayKind> other_likely_kinds(const ArrayShape& given, ElementType type) {
    const ArrayShape shape = without_ones(given);
    const std::size_t rank = shape.size();
    if (rank < 2 || is_complex(type) || is_grey_batch(given)) return {};
    const std::int64_t rows = shape[rank - 2], columns = shape[rank - 1];
    const ArrayKind usual = usual_kind(given, type);
    if (usual == ArrayKind::points) return {ArrayKind::plot, ArrayKind::image};
    if (usual == ArrayKind::volume) return {};

    // One side of a picture is seldom ten times the other.
    std::vector<ArrayKind> kinds;
    const auto [shorter, longer] = std::minmax(rows, columns);
    if (rank == 2 && longer >= 10 * shorter) {
        if (shorter <= 4 || shorter == 6) kinds.push_back(ArrayKind::points);
        if (shorter <= max_curves) kinds.push_back(ArrayKind::plot);
    }
    if (rank > 2 && is_point_list(rows, columns) && rows >= 4 * shape[rank - 3]) kinds.push_back(ArrayKind::points);
    if (rank > 2 && !is_channel_count(columns) && shape[rank - 3] == 2) kinds.push_back(ArrayKind::vectors);
    if (rank > 2 && !is_channel_count(columns)) kinds.push_back(ArrayKind::volume);
    return kinds;
}

bool is_batch(const ArrayShape& shape, ElementType type) {
    return channel_axis_of(shape) >= 0 && !is_complex(type);
}

ArrayKind default_kind(const ArrayShape& shape, ElementType type, bool has_index) {
    return is_batch(shape, type) && !has_index ? ArrayKind::grid : usual_kind(shape, type);
}

ArrayLayout lay_out(const ArrayView& array, ArrayKind kind, ArrayFacts::Axes axes, bool takes_all) {
    const auto layout = [](const ArrayView& ordered, int own_axes) {
        return ArrayLayout{ordered, ordered.rank - own_axes};
    };
    const auto with_any_parts = [&](const ArrayView& ordered) {
        return layout(ordered, takes_all && ordered.rank > 2 ? 3 : 2);
    };
    switch (kind) {
        case ArrayKind::plot: return layout(as_curves(array), 2);
        case ArrayKind::points:
        case ArrayKind::lines: return with_any_parts(as_points(array));
        case ArrayKind::mesh: return layout(as_points(array), 2);
        case ArrayKind::grid: return layout(as_grid(array), 4);
        case ArrayKind::labels:
            if (is_complex(array.type)) throw InputError("labels cannot be complex numbers");
            return with_any_parts(padded_to(squeezed_to(array, 2), 2));
        case ArrayKind::vectors: return as_vectors(array);
        case ArrayKind::boxes: return layout(as_boxes(array), 2);
        case ArrayKind::histogram: return {padded_to(array, 1), 0};
        case ArrayKind::image:
            if (axes == ArrayFacts::Axes::by_shape) return layout(as_image(array), 3);
            return layout(padded_to(axes == ArrayFacts::Axes::grid ? array.with_new_axis(array.rank) : array, 3), 3);
        default: return layout(padded_to(squeezed_to(array, 3), 3), 3);
    }
}

}  // namespace warpglass
