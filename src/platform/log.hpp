#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string>

namespace warpglass {

// One line on standard error, under the program's name. A terminal that has closed must not stop the work.
inline void log_line(const std::string& text) {
    std::fputs(fmt::format("warpglass: {}\n", text).c_str(), stderr);
}

}  // namespace warpglass
