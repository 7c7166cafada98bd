#pragma once

#include <string_view>

namespace warpglass {

// A file built into the program: "shaders/..." and "assets/..." by their paths, and the fonts. Empty if there is none.
std::string_view embedded_file(std::string_view path);

}  // namespace warpglass
