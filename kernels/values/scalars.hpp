#pragma once

#include "core/array_view.hpp"
#include "core/interval.hpp"

namespace warpglass {

// One number for each element of an array: the element itself, its square, or what is made of the parts of a vector.
struct Scalars {
    enum class Of : std::uint8_t { element, magnitude, angle, square, magnitude_of_three };

    ArrayView array;  // never complex; for a vector, its first parts
    Of of = Of::element;
    std::int64_t to_second_part = 0;  // in bytes

    Scalars() = default;
    // A complex array gives its magnitudes.
    Scalars(const ArrayView& elements) : array(elements) {
        if (!is_complex(elements.type)) return;
        array.type = part_type(elements.type);
        of = Of::magnitude;
        to_second_part = static_cast<std::int64_t>(size_of(array.type));
    }
    // The last axis holds the parts. Angles are in radians, from -pi to pi.
    Scalars(const ArrayView& vectors, Of wanted)
        : array(vectors.select(vectors.rank - 1, 0)), of(wanted), to_second_part(vectors.strides[vectors.rank - 1]) {}

    // The same numbers from a slice or a reordering of `array`.
    Scalars over(const ArrayView& part) const {
        Scalars scalars = *this;
        scalars.array = part;
        return scalars;
    }

    bool is_plain_float() const { return of == Of::element && array.type == ElementType::float32; }

    template <class Real>
    WARPGLASS_HD Real load(const std::byte* element) const {
        const Real first = load_real<Real>(array.type, element);
        if (of == Of::element || is_nan(first)) return first;
        if (of == Of::square) return first * first;
        const Real second = load_real<Real>(array.type, element + to_second_part);
        if (of == Of::magnitude_of_three)
            return magnitude_of(magnitude_of(first, second), load_real<Real>(array.type, element + 2 * to_second_part));
        return of == Of::magnitude ? magnitude_of(first, second) : std::atan2(second, first);
    }
};

}  // namespace warpglass
