#pragma once

#include <string>
#include <string_view>

namespace warpglass::io {

// It starts with a byte-order mark.
bool is_utf16(std::string_view bytes);
// Throws InputError if it is broken. A character that the end cuts short is left out.
std::string from_utf16(std::string_view bytes);

}  // namespace warpglass::io
