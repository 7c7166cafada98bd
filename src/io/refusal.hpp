#pragma once

#include <fmt/format.h>

#include "core/input_error.hpp"

namespace warpglass::io {

// How a reader of binary data names a fault.
[[noreturn]] inline void refuse_at(std::size_t offset, std::string_view cause) {
    throw InputError(fmt::format("offset {}: {}", offset, cause));
}

}  // namespace warpglass::io
