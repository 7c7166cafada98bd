#pragma once

#include <filesystem>
#include <span>

#include "compute/types.hpp"

namespace warpglass::io {

// Top row first.
std::string encode_png(Size size, std::span<const uchar4> pixels);
void write_png(const std::filesystem::path& path, Size size, std::span<const uchar4> pixels);

}  // namespace warpglass::io
