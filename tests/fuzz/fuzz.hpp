// A target includes this and defines fuzz(). An InputError is a right answer; any other way out is a finding.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "compute/input_error.hpp"
#include "io/progress.hpp"

namespace warpglass {

static void fuzz(std::string_view bytes, io::Progress& progress);

inline void require(bool holds) {
    if (!holds) std::abort();
}

}  // namespace warpglass

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        warpglass::io::Progress progress;
        warpglass::fuzz({reinterpret_cast<const char*>(data), size}, progress);
    } catch (const warpglass::InputError&) {
    }
    return 0;
}
