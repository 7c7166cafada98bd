// Parameters that several layers have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "state/settings.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<float> line_width{"line_width"};
inline constexpr Key<float> opacity{"opacity"};
inline constexpr Key<std::string> parts{"parts"};
inline constexpr Key<std::string> classes{"classes"};
}  // namespace keys

Parameter line_width_parameter();
Parameter opacity_parameter();
Parameter parts_parameter();
Parameter classes_parameter();
Parameter field_of_view_parameter();

// The name that `classes` gives a label, or else its number.
std::string class_name(const std::string& classes, std::int64_t label);

}  // namespace warpglass
