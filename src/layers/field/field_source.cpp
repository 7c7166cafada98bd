#include "layers/field/field_source.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"

namespace warpglass {

using field::VectorPart;

FieldSource::FieldSource(const ArrayView& array, const FieldTraits& traits, VectorPart part) : given_(array) {
    if (array.rank != 3 || array.shape[2] > (is_complex(array.type) ? 1 : 4))
        throw InputError("shape " + shape_text(array.lengths()) +
                         " is not that of an image: it needs rows, columns and at most four channels");
    if (array.shape[0] > max_side || array.shape[1] > max_side)
        throw InputError(fmt::format("a {}x{} image is too large: the limit is {} pixels a side", array.shape[1],
                                     array.shape[0], max_side));
    channels_ = is_complex(array.type) ? array.select(2, 0).with_parts_apart() : array;
    is_vector_ = channels_.shape[2] == 2 && traits.facts.axes != ArrayFacts::Axes::picture;
    if (!is_vector_) {
        plane_ = {channels_, static_cast<field::Form>(channels_.shape[2] - 1)};
    } else if (part_ = part; part == VectorPart::x || part == VectorPart::y) {
        plane_ = {channels_.slice(2, part == VectorPart::x ? 0 : 1, 1), field::Form::scalar};
    } else {
        plane_ = {channels_, part == VectorPart::magnitude ? field::Form::magnitude : field::Form::direction};
    }
    const float white = array.type == ElementType::uint8 ? 255 : array.type == ElementType::uint16 ? 65535 : 1;
    if (has_alpha()) opaque_ = traits.facts.opaque.value_or(white);
    if (traits.is_backdrop) channels_ = channels_.slice(2, 0, 3);
}

Scalars FieldSource::windowed() const {
    return has_colour() ? Scalars(channels_.slice(2, 0, 3)) : series().front();
}

std::vector<Scalars> FieldSource::series() const {
    if (has_colour()) return {channels_.select(2, 0), channels_.select(2, 1), channels_.select(2, 2)};
    if (!plane_.is_vector()) return {channels_.select(2, part_ == VectorPart::y ? 1 : 0)};
    return {Scalars(channels_, part_ == VectorPart::phase ? Scalars::Of::angle : Scalars::Of::magnitude)};
}

std::optional<Interval> FieldSource::nominal_range() const {
    constexpr double half_turn = 3.1415928;  // A float's pi is a little over a double's.
    if (part_ == VectorPart::phase) return Interval{-half_turn, half_turn};
    return given_.type == ElementType::boolean ? std::optional(Interval{0, 1}) : std::nullopt;
}

ColourMap FieldSource::usual_map() const {
    if (has_colour() || part_ == VectorPart::hue) return ColourMap::none;
    return part_ == VectorPart::phase ? ColourMap::cyclic : ColourMap::viridis;
}

}  // namespace warpglass
