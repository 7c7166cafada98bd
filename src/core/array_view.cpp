#include "core/array_view.hpp"

#include <algorithm>
#include <numeric>

#include "core/input_error.hpp"

namespace warpglass {
namespace {

void require_axis(const ArrayView& array, int axis) {
    if (axis < 0 || axis >= array.rank) throw UsageError("the array has no axis " + std::to_string(axis));
}

void append_axis(ArrayView& array, std::int64_t length, std::int64_t stride) {
    if (array.rank == ArrayView::max_rank)
        throw InputError("an array can have at most " + std::to_string(ArrayView::max_rank) + " axes");
    array.shape[array.rank] = length;
    array.strides[array.rank++] = stride;
}

ArrayView without_axes(const ArrayView& array) {
    return {.data = array.data, .type = array.type, .device = array.device};
}

}  // namespace

std::string shape_text(std::span<const std::int64_t> shape) {
    std::string text;
    for (const std::int64_t length : shape) text += (text.empty() ? "" : ", ") + std::to_string(length);
    return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

ArrayView ArrayView::dense(const void* data, ElementType type, const ArrayShape& shape, int device) {
    ArrayView array{.data = static_cast<const std::byte*>(data), .type = type, .device = device};
    for (const std::int64_t length : shape) append_axis(array, length, 0);
    auto stride = static_cast<std::int64_t>(size_of(type));
    for (int axis = array.rank - 1; axis >= 0; --axis) {
        array.strides[axis] = stride;
        stride *= array.shape[axis];
    }
    return array;
}

std::int64_t ArrayView::count() const {
    return std::accumulate(shape, shape + rank, std::int64_t{1}, std::multiplies());
}

ArrayView ArrayView::select(int axis, std::int64_t index) const {
    ArrayView selected = without_axes(slice(axis, index, 1));
    for (int other = 0; other < rank; ++other) {
        if (other != axis) append_axis(selected, shape[other], strides[other]);
    }
    return selected;
}

ArrayView ArrayView::slice(int axis, std::int64_t first, std::int64_t length, std::int64_t step) const {
    require_axis(*this, axis);
    const std::int64_t last = first + (length - 1) * step;
    if (length < 1 || std::min(first, last) < 0 || std::max(first, last) >= shape[axis])
        throw UsageError("the range lies outside the array");
    ArrayView sliced = *this;
    sliced.data += first * strides[axis];
    sliced.shape[axis] = length;
    sliced.strides[axis] *= step;
    return sliced;
}

ArrayView ArrayView::with_new_axis(int axis) const {
    ArrayView longer = *this;
    append_axis(longer, 1, 0);
    return longer.with_axis_moved(rank, axis);
}

ArrayView ArrayView::with_axis_moved(int from, int to) const {
    require_axis(*this, from);
    require_axis(*this, to);
    ArrayView moved = *this;
    for (const int way = from < to ? 1 : -1; from != to; from += way) {
        std::swap(moved.shape[from], moved.shape[from + way]);
        std::swap(moved.strides[from], moved.strides[from + way]);
    }
    return moved;
}

std::optional<ArrayView> ArrayView::with_first_axes_merged() const {
    if (shape[1] == 1) return select(1, 0);
    if (shape[0] > 1 && strides[0] != shape[1] * strides[1]) return std::nullopt;
    ArrayView merged = select(0, 0);
    merged.shape[0] *= shape[0];
    return merged;
}

ArrayView ArrayView::squeezed() const {
    ArrayView shorter = without_axes(*this);
    for (int axis = 0; axis < rank; ++axis) {
        if (shape[axis] != 1) append_axis(shorter, shape[axis], strides[axis]);
    }
    return shorter;
}

ArrayView ArrayView::with_parts_apart() const {
    if (!is_complex(type)) return *this;
    ArrayView parts = *this;
    parts.type = part_type(type);
    append_axis(parts, 2, static_cast<std::int64_t>(size_of(parts.type)));
    return parts;
}

ArrayView ArrayView::in_memory_order() const {
    ArrayView sorted = squeezed();
    for (int axis = 0; axis < sorted.rank; ++axis) {
        if (sorted.strides[axis] < 0) sorted = sorted.slice(axis, sorted.shape[axis] - 1, sorted.shape[axis], -1);
        for (int at = axis; at > 0 && sorted.strides[at - 1] < sorted.strides[at]; --at)
            sorted = sorted.with_axis_moved(at, at - 1);
    }
    ArrayView joined = without_axes(sorted);
    for (int axis = 0; axis < sorted.rank; ++axis) {
        const int last = joined.rank - 1;
        if (last >= 0 && joined.strides[last] == sorted.shape[axis] * sorted.strides[axis]) {
            joined.shape[last] *= sorted.shape[axis];
            joined.strides[last] = sorted.strides[axis];
        } else {
            append_axis(joined, sorted.shape[axis], sorted.strides[axis]);
        }
    }
    return joined.rank == 0 ? joined.with_new_axis(0) : joined;
}

void ArrayView::require_readable_on(int reading_device) const {
    if (data == nullptr || std::any_of(shape, shape + rank, [](std::int64_t length) { return length < 1; }))
        throw InputError("the array of shape " + shape_text(lengths()) + " has no elements");
    auto offsets = reinterpret_cast<std::uintptr_t>(data);
    for (int axis = 0; axis < rank; ++axis) offsets |= shape[axis] > 1 ? static_cast<std::uintptr_t>(strides[axis]) : 0;
    if (const std::size_t size = size_of(part_type(type)); offsets % size != 0)
        throw InputError("the array's elements are not aligned to " + std::to_string(size) + " bytes");
    const auto place = [](int index) { return index < 0 ? "the host" : "CUDA device " + std::to_string(index); };
    if (device != reading_device)
        throw InputError("the array is on " + place(device) + ", and the view draws on " + place(reading_device));
}

}  // namespace warpglass
