// What a shape means. One rule serves files and running programs.
#pragma once

#include <array>
#include <optional>

#include "core/array_facts.hpp"
#include "core/array_view.hpp"

namespace warpglass {

// The first five have the names of the scenes that show them. Saved states hold these numbers.
enum class ArrayKind { plot, points, image, volume, mesh, grid, labels, vectors, lines, boxes, histogram };

inline constexpr std::array all_array_kinds{
    ArrayKind::plot,   ArrayKind::points,  ArrayKind::image, ArrayKind::volume, ArrayKind::mesh,     ArrayKind::grid,
    ArrayKind::labels, ArrayKind::vectors, ArrayKind::lines, ArrayKind::boxes,  ArrayKind::histogram};
inline constexpr int max_curves = 10;

std::string_view name_of(ArrayKind kind);
std::optional<ArrayKind> kind_named(std::string_view name);

// The kind that a shape is taken for when the user has not said.
ArrayKind usual_kind(const ArrayShape& given, ElementType type);
// The kinds besides that one which the shape could well be meant as.
std::vector<ArrayKind> other_likely_kinds(const ArrayShape& given, ElementType type);

// It has the shape of a batch of pictures: (N, 1 or 3, H, W) or (N, H, W, 1 or 3).
bool is_batch(const ArrayShape& shape, ElementType type);
// The usual kind, except that a batch is a grid unless the user has picked one of its pictures by an index.
ArrayKind default_kind(const ArrayShape& shape, ElementType type, bool has_index);

// An array with its last axes in the order that a view takes them:
//   plot    (samples, curves)
//   points  (points, 2 or 3 coordinates, and then 1 value or 3 colours if there are 4 or 6 columns)
//   mesh    as points
//   image   (rows, columns, channels), where 1 is a scalar, 2 a vector, and 3 or 4 a colour
//   volume  (z, y, x)
//   grid    (cells, rows, columns, channels)
//   labels  (rows, columns)
//   vectors (rows, columns, 2 or 3), or in a volume (z, y, x, 3)
//   lines   as points
//   boxes   (boxes, 4 or 6)
//   histogram: any
// With `takes_all`, points, lines and labels keep one more axis in front of those, where the array has one.
struct ArrayLayout {
    ArrayView array;
    int leading_axes = 0;  // before those. Each gets a slider.
};

// Throws InputError if the shape cannot be of that kind.
ArrayLayout lay_out(const ArrayView& array, ArrayKind kind, ArrayFacts::Axes axes = ArrayFacts::Axes::by_shape,
                    bool takes_all = false);

}  // namespace warpglass
