#pragma once

#include <exception>
#include <new>
#include <string>

namespace warpglass {

// What to tell the user of a failure. The message of std::bad_alloc is only its own name.
inline std::string cause_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "not enough host memory" : error.what();
}

}  // namespace warpglass
