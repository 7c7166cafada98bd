#pragma once

#include <algorithm>
#include <array>

#include "core/array_view.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/half.hpp"

namespace warpglass {

enum class Strides { dense, transposed, reversed, padded };

inline constexpr Strides all_strides[]{Strides::dense, Strides::transposed, Strides::reversed, Strides::padded};

inline std::vector<ElementType> all_element_types() {
    std::vector<ElementType> types;
    types.reserve(element_type_count);
    for (int type = 0; type < element_type_count; ++type) types.push_back(static_cast<ElementType>(type));
    return types;
}

// Numbers on a stream's device. Whole ones from 0 to 127 fit every type but bool. A complex element has no imaginary
// part.
class TestArray {
public:
    TestArray(const Stream& stream, const std::vector<double>& values, const ArrayShape& shape,
              ElementType type = ElementType::float32, Strides strides = Strides::dense) {
        ArrayShape stored = shape;
        if (strides == Strides::transposed) std::ranges::reverse(stored);
        for (std::int64_t& length : stored) length = strides == Strides::padded ? 2 * length + 1 : length;
        // What lies between the elements would spoil any result that it got into.
        std::vector<std::byte> bytes(ArrayView::dense(nullptr, type, stored).count() * size_of(type), std::byte{0x7b});
        view_ = ArrayView::dense(bytes.data(), type, stored);
        for (int axis = 0; axis < view_.rank; ++axis) {
            if (strides == Strides::transposed) view_ = view_.with_axis_moved(view_.rank - 1, axis);
            if (strides == Strides::reversed) view_ = view_.slice(axis, shape[axis] - 1, shape[axis], -1);
            if (strides == Strides::padded) view_ = view_.slice(axis, 1, shape[axis], 2);
        }
        for (std::int64_t i = 0; i < view_.count(); ++i)
            store(type, values.at(i), &bytes[view_.at_flat(i) - bytes.data()]);
        memory_ = Array<std::byte>(stream, std::span<const std::byte>(bytes));
        view_.data = memory_.data() + (view_.data - bytes.data());
        view_.device = stream.device().index();
    }

    const ArrayView& view() const { return view_; }
    // Overwrites it, in the order of the stream.
    void spoil(const Stream& stream) { memory_.clear(stream); }

private:
    static void store(ElementType type, double value, std::byte* element) {
        const auto put = [&](auto stored) { std::memcpy(element, &stored, std::min(sizeof stored, size_of(type))); };
        const auto narrow = static_cast<float>(value);
        switch (type) {
            case ElementType::float16: return put(to_half(narrow));
            case ElementType::bfloat16: return put(bits_as<std::uint32_t>(narrow) >> 16);
            case ElementType::float32:
            case ElementType::complex64: return put(std::array{narrow, 0.0F});
            case ElementType::float64:
            case ElementType::complex128: return put(std::array{value, 0.0});
            case ElementType::boolean: return put(value != 0);
            default: return put(static_cast<std::int64_t>(value));
        }
    }

    Array<std::byte> memory_;
    ArrayView view_;
};

}  // namespace warpglass
