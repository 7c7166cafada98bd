#pragma once

#include <optional>

#include "kernels/field/shading.hpp"
#include "kernels/image/filters.hpp"
#include "state/settings.hpp"

namespace warpglass {

namespace field {

enum class Layout { flat, surface };

namespace keys {
inline constexpr Key<Layout> view{"view"};
inline constexpr Key<float> relief{"relief"};
inline constexpr Key<VectorPart> vector{"vector"};
inline constexpr Key<image::FilterKind> filter{"filter"};
inline constexpr Key<float> strength{"strength"};
inline constexpr Key<int> radius{"radius"};
inline constexpr Key<float> gain{"gain"};
inline constexpr Key<std::string> divider{"divider"};
inline constexpr Key<Sampling> sampling{"sampling"};
inline constexpr Key<Highlight> highlight{"highlight"};
inline constexpr Key<double> threshold{"threshold"};
inline constexpr Key<float> opacity{"opacity"};
inline constexpr Key<std::string> row_labels{"row_labels"};
}  // namespace keys

// What the text of `divider` says: a share of the picture's width, or nothing for a sweep. Throws InputError.
std::optional<double> divider_place(const std::string& text);

}  // namespace field

// The window is what `low` and `high` start as.
std::vector<Parameter> field_parameters(Interval initial_window = {0, 1});
// Those of them that suit many fields at once.
std::vector<Parameter> grid_parameters();

}  // namespace warpglass
