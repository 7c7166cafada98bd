#pragma once

#include <string_view>

namespace warpglass::io {

// Throws InputError, with the format's name and a way to convert it, if this is one that is known and is not read.
void refuse_other_formats(std::string_view extension, std::string_view start);

}  // namespace warpglass::io
