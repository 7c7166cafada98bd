#pragma once

#include <string>

namespace warpglass::ui {

// A number as people type it, respelled for Parameter::parse: "2,5" is 2.5, and a whole "1,000,000" a million. Throws
// InputError where a comma could mean either.
std::string respell_number(const std::string& typed, bool is_whole);

}  // namespace warpglass::ui
