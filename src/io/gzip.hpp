#pragma once

#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace warpglass::io {

bool is_gzip(std::string_view bytes);

// Unpacks every member of a gzip stream, and passes over whatever follows the last. Throws InputError if the stream is
// broken or holds more than `most_bytes`, and finds that out before it allocates.
std::string gunzip(std::string_view bytes, std::size_t max_bytes, Progress& progress);

// Up to `count` bytes from the start of a stream, which may be cut short or broken.
std::string gunzip_start(std::string_view bytes, std::size_t count);

}  // namespace warpglass::io
