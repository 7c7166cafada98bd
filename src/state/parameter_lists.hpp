// Helpers for declaring parameters.
#pragma once

#include <string_view>

#include "core/text.hpp"
#include "state/parameter.hpp"

namespace warpglass {

// One list after another.
std::vector<Parameter> joined(std::initializer_list<std::vector<Parameter>> lists);

// For a scene that changes one of a view's declarations. Throws UsageError if there is none with that key.
Parameter& parameter_in(std::vector<Parameter>& parameters, std::string_view key);

// "1,2.5,-3", with this many significant digits.
std::string number_list_text(const std::vector<double>& numbers, int digits = 6);

}  // namespace warpglass
