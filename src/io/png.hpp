#pragma once

#include <filesystem>
#include <span>

#include "core/progress.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass::io {

struct Raster;

// Its samples are u1 or u2.
std::string encode_png(const Raster& raster, Progress& progress = unwatched());

// Top row first.
std::string encode_png(Size size, std::span<const uchar4> pixels);
void write_png(const std::filesystem::path& path, Size size, std::span<const uchar4> pixels);

}  // namespace warpglass::io
