#pragma once

#include <fmt/format.h>

#include <string>

namespace warpglass {

// One line on standard error, under the program's name.
inline void log_line(const std::string& text) {
    fmt::print(stderr, "warpglass: {}\n", text);
}

}  // namespace warpglass
