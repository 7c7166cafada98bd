// Bare values, with x fastest.
#pragma once

#include "io/dataset.hpp"

namespace warpglass::io {

// "256x256x128" or "512x512"; nothing for any other text.
std::optional<ArrayShape> parse_raw_size(std::string_view text);

// Throws InputError if the size that the options or the name give is past a limit.
void check_raw_limits(std::string_view file_name, const ReadOptions& options);

// What the options leave open comes from a name like "skull_256x256x128_uint16.raw", or else from the length of a cube.
Dataset read_raw(std::string_view bytes, std::string_view file_name, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
