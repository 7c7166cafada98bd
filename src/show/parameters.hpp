// The parameters of a call, in the views' spellings or in matplotlib's.
#pragma once

#include "show/parameter_rules.hpp"

namespace warpglass::client {

using Parameters = std::vector<std::pair<std::string, std::string>>;  // keys and values, as the program gave them

// Why none of these kinds of view takes a parameter, with the nearest name that one would; empty if one does. Without a
// value, only the key is checked. A number that is not finite is no fault, since it comes from the program's data.
std::string fault_in_parameter(std::string_view key, std::optional<std::string_view> value, Kinds kinds);

// In the views' spellings, less those that are not finite.
protocol::ParameterText text_for_viewer(const Parameters& parameters);

// These say how a call is checked, and are not for the viewer.
inline bool is_for_the_client(std::string_view key) {
    return key == "keep" || key == "limit";
}

}  // namespace warpglass::client
