#pragma once

#include <memory>
#include <span>
#include <string>

#include "warpglass/compute/stream.hpp"

namespace warpglass::live {

// Compiled code, loaded on a device.
class Module {
public:
    // The stream's device must be current, and the stream must outlive the module.
    static std::unique_ptr<Module> load(const Stream& stream, const std::string& code);
    virtual ~Module() = default;

    // The device memory of a variable at namespace scope; empty if there is none of that name.
    virtual std::span<std::byte> variable(const std::string& name) const = 0;
    // One thread or more for each point of the grid, in blocks of 256.
    virtual void launch(const char* kernel, Size grid, std::span<void*> arguments) const = 0;
};

}  // namespace warpglass::live
