#pragma once

#include <optional>

#include "core/array_facts.hpp"
#include "kernels/field/shading.hpp"

namespace warpglass {

struct FieldTraits {
    ArrayFacts facts{};
    bool is_backdrop = false;  // Its fourth channel is opaque alpha, which stats and files leave out.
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
