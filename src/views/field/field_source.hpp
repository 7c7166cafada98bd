#pragma once

#include <optional>

#include "kernels/field/shading.hpp"

namespace warpglass {

// What a source knows of its array besides the elements.
struct FieldTraits {
    bool second_is_alpha = false;    // Two channels are grey and alpha, not a vector.
    bool fourth_is_padding = false;  // It is opaque alpha, which stats and files leave out.
    bool fills_picture = false;      // To fit is to leave no border, rather than to show it all.
    std::optional<float> opaque{};   // the alpha that hides what is behind; by default 255 for bytes, and 1 for floats
    // The denoisers take their strength from this range, and sum around the origin. By default both follow the values.
    std::optional<Interval> usual{};
    std::optional<double> origin{};
};

// An array of rows, columns and channels, and what its channels are taken for.
class FieldSource {
public:
    static constexpr int max_side = 1 << 18;

    FieldSource() = default;
    // Throws InputError for a shape that is not a field's.
    FieldSource(const ArrayView& array, const FieldTraits& traits, field::VectorPart part);

    explicit operator bool() const { return static_cast<bool>(given_); }
    const ArrayView& given() const { return given_; }
    // With complex numbers as two channels, and without padding.
    const ArrayView& channels() const { return channels_; }
    const field::Plane& plane() const { return plane_; }
    Size size() const { return plane_.size(); }

    bool is_vector() const { return is_vector_; }
    bool has_colour() const { return channels_.shape[2] >= 3; }
    bool has_alpha() const { return !is_vector_ && channels_.shape[2] % 2 == 0; }
    // Magnitude for all but a vector.
    field::VectorPart part() const { return part_; }
    float opaque() const { return opaque_; }

    // What the window spans: every colour, or the scalar.
    Scalars windowed() const;
    // Red, green and blue, or the scalar, each as rows and columns.
    std::vector<Scalars> series() const;
    // The range that such values usually have, if there is one.
    std::optional<Interval> nominal_range() const;
    ColourMap usual_map() const;

private:
    ArrayView given_, channels_;
    field::Plane plane_;
    bool is_vector_ = false;
    field::VectorPart part_ = field::VectorPart::magnitude;
    float opaque_ = 1;
};

}  // namespace warpglass
