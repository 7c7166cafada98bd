// The units that tables of bodies name. Each is spelt in lower case, with only its letters and digits: "kms".
#pragma once

#include <optional>
#include <string>

namespace warpglass::io {

// "msol" becomes "msun", and "auperyear" "auyr". One that is not known stays as it is.
std::string usual_unit(const std::string& unit);
// "kms" becomes "km/s".
std::string speed_with_slash(const std::string& unit);

// The constant of gravity for units as Bodies has them. Nothing, unless all three are known.
std::optional<double> g_in_units(std::string_view units);

}  // namespace warpglass::io
