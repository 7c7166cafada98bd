#pragma once

#include "warpglass/compute/error.hpp"

namespace warpglass {

// The user gave a wrong option, value or file. The app exits with status 2, or shows it and goes on.
class InputError : public Error {
public:
    using Error::Error;
};

}  // namespace warpglass
