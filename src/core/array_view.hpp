#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/element_type.hpp"

namespace warpglass {

using ArrayShape = std::vector<std::int64_t>;

// "(64, 7)"
std::string shape_text(std::span<const std::int64_t> shape);

// Borrowed memory, as NumPy describes it. Strides count bytes, and may be negative or zero. Kernels take it by value.
struct ArrayView {
    static constexpr int max_rank = 8;

    const std::byte* data = nullptr;  // the element whose indices are all 0; null for no array
    ElementType type = ElementType::float32;
    int rank = 0;
    std::int64_t shape[max_rank]{};
    std::int64_t strides[max_rank]{};
    int device = -1;  // the CUDA device that holds it, or -1 for the host

    // With the last axis fastest and no gaps. Throws InputError for more than max_rank axes.
    static ArrayView dense(const void* data, ElementType type, const ArrayShape& shape, int device = -1);

    WARPGLASS_HD explicit operator bool() const { return data != nullptr; }
    ArrayShape lengths() const { return {shape, shape + rank}; }
    std::int64_t count() const;
    // Of its elements, without any gaps.
    std::size_t bytes() const { return data != nullptr ? static_cast<std::size_t>(count()) * size_of(type) : 0; }

    // The element at these indices of the first axes, and at 0 of the others. They are not checked.
    template <class... Index>
    WARPGLASS_HD const std::byte* at(Index... indices) const {
        const std::byte* element = data;
        int axis = 0;
        ((element += static_cast<std::int64_t>(indices) * strides[axis++]), ...);
        return element;
    }

    // The element at this place in an order with the last axis fastest.
    WARPGLASS_HD const std::byte* at_flat(std::int64_t index) const {
        const std::byte* element = data;
        for (int axis = rank - 1; axis > 0; --axis) {
            element += index % shape[axis] * strides[axis];
            index /= shape[axis];
        }
        return element + index * strides[0];
    }

    // These give other views of the same memory, and throw UsageError for an axis or index that there is not.
    ArrayView select(int axis, std::int64_t index) const;
    ArrayView slice(int axis, std::int64_t first, std::int64_t length, std::int64_t step = 1) const;
    ArrayView with_new_axis(int axis) const;
    ArrayView with_axis_moved(int from, int to) const;
    // With its first two axes as one. Nothing if no single stride leads through them.
    std::optional<ArrayView> with_first_axes_merged() const;
    // Without the axes of length 1.
    ArrayView squeezed() const;
    // A complex array gets a last axis for its two parts. Any other is unchanged.
    ArrayView with_parts_apart() const;
    // The same elements in the order that reads fastest, on as few axes as it takes, and at least one.
    ArrayView in_memory_order() const;

    // Throws InputError unless it has elements, each of them aligned, and lies on this device.
    void require_readable_on(int reading_device) const;
};

// An array that owns its elements, in host memory, with the last axis fastest.
struct HostArray {
    ElementType type = ElementType::float32;
    ArrayShape shape;
    std::vector<std::byte> bytes;

    ArrayView view() const { return ArrayView::dense(bytes.data(), type, shape); }
};

}  // namespace warpglass
