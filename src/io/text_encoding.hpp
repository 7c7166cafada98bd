#pragma once

#include <string>
#include <string_view>

namespace warpglass::io {

// It starts with a byte-order mark.
bool is_utf16(std::string_view bytes);
// Throws InputError if it is broken. A character that the end cuts short is left out.
std::string to_utf8(std::string_view bytes, const char* encoding = "UTF-16");

}  // namespace warpglass::io
