// What a shape means. One rule serves files and running programs.
#pragma once

#include <array>
#include <optional>

#include "core/array_facts.hpp"
#include "core/array_view.hpp"

namespace warpglass {

// Each has the name of the scene that shows it.
enum class ArrayKind { plot, points, image, volume, mesh };

inline constexpr std::array all_array_kinds{ArrayKind::plot, ArrayKind::points, ArrayKind::image, ArrayKind::volume,
                                            ArrayKind::mesh};

inline constexpr int max_curves = 10;

std::string_view name_of(ArrayKind kind);
std::optional<ArrayKind> kind_named(std::string_view name);

// The kind that a shape is taken for when the user has not said.
ArrayKind usual_kind(const ArrayShape& given, ElementType type);
// The kinds besides that one which the shape could well be meant as.
std::vector<ArrayKind> other_likely_kinds(const ArrayShape& given, ElementType type);

// An array with its last axes in the order that a view takes them:
//   plot    (samples, curves)
//   points  (points, 2 or 3 coordinates, and then 1 value or 3 colours if there are 4 or 6 columns)
//   mesh    as points
//   image   (rows, columns, channels), where 1 is a scalar, 2 a vector, and 3 or 4 a colour
//   volume  (z, y, x)
struct ArrayLayout {
    ArrayView array;
    int leading_axes = 0;  // before those. Each gets a slider.
};

// Throws InputError if the shape cannot be of that kind.
ArrayLayout lay_out(const ArrayView& array, ArrayKind kind, ArrayFacts::Axes axes = ArrayFacts::Axes::by_shape);

}  // namespace warpglass
