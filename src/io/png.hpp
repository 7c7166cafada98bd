#pragma once

#include <filesystem>
#include <span>

#include "warpglass/compute/types.hpp"

namespace warpglass::io {

struct Raster;

// Its samples are u1 or u2.
std::string encode_png(const Raster& raster);

// Top row first.
void write_png(const std::filesystem::path& path, Size size, std::span<const uchar4> pixels);

}  // namespace warpglass::io
