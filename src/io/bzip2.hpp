#pragma once

#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace warpglass::io {

// Unpacks bzip2 streams that follow each other. Throws InputError if one is broken or they hold more than `most_bytes`.
std::string bunzip2(std::string_view bytes, std::size_t max_bytes, Progress& progress);

}  // namespace warpglass::io
